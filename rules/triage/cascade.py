"""The shop's cascade, and which of its providers is worth asking what."""

from importlib.util import find_spec

from rules.engine import Decisions, Engine, Provider, Question, accepted
from rules.learning.models import classifier
from rules.questions import ANSWER, INTENT, ORDER, QUESTIONS, REASON, WANTS_HUMAN
from rules.reading.message import ORDER_ROUTES, Message
from rules.settings import settings
from rules.shared import shared
from rules.triage.by_model import InContext
from rules.triage.by_rule import last_resort, rules

DECIDER_SHARE = 0.25  # of LLM_TIMEOUT_SECONDS; the rest is the agent's


@shared
def providers() -> list[Provider]:
    cascade: list[Provider | None] = [rules, InContext(model) if (model := classifier()) else None]
    if settings().gliner_model != "off" and find_spec("gliner") and find_spec("rules.engine.gliner"):
        from rules.engine.gliner import GLiNER

        cascade.append(GLiNER(settings().gliner_model, leave={INTENT.name, REASON.name, ANSWER.name}))
    if settings().llm_configured:
        from rules.engine.llm import LLMDecider
        from rules.llm import chat_model

        seconds = settings().llm_timeout_seconds * DECIDER_SHARE
        cascade.append(LLMDecider(chat_model(), settings().model_prices, seconds))
    return [provider for provider in (*cascade, last_resort) if provider]


engine = Engine(providers)


def decide(message: Message, use_llm: bool = True) -> Decisions:
    def matters(question: Question, decisions: Decisions, provider: Provider) -> bool:
        if provider.plane == "rule":
            return True
        # A "yes" can pay, so no model reads it; the intent covers "wants a person"; and in another
        # language the LLM agent should reply, which it does when nothing is decided.
        if question in (ANSWER, WANTS_HUMAN) or message.is_foreign:
            return False
        intent = accepted(decisions, INTENT)
        if provider.plane == "llm":
            return use_llm and intent is None  # otherwise, asking the customer is free and surer
        if question is REASON:
            return intent in (None, "refunds") and not accepted(decisions, ANSWER)
        if question is ORDER:
            return intent in ORDER_ROUTES and not (message.order_ids or message.focus)
        return True

    return engine.decide(message, QUESTIONS, matters)
