"""The classifier reads a message alone. The conversation can back its guess, or cast doubt on it."""

from collections.abc import Sequence
from typing import Any

from rules.engine import Answer, Provider, Question
from rules.policy import FAULTS
from rules.questions import INTENT, REASON
from rules.reading.message import ORDER_ROUTES, Message

BACKED_CONFIDENCE = 0.5  # enough for a guess that the conversation backs
CLAIM_CONFIDENCE = 0.85  # for a reason that pays with nothing returned, or calls in staff


class InContext:
    def __init__(self, model: Provider) -> None:
        self.name, self.plane, self._model = model.name, model.plane, model

    def supports(self, question: Question) -> bool:
        return self._model.supports(question)

    def answer(self, subject: Any, questions: Sequence[Question]) -> dict[str, Answer]:
        # The intent costs nothing more in the same pass, and says how far to trust the reason.
        answers = dict(self._model.answer(subject, [*{INTENT, *questions}]))
        if isinstance(subject, Message) and (intent := answers.get(INTENT.name)):
            answers[INTENT.name] = intent._replace(sure=_trusts_intent(intent, subject))
            if reason := answers.get(REASON.name):
                answers[REASON.name] = reason._replace(sure=_trusts_reason(reason, intent, subject))
        return answers


def _trusts_intent(intent: Answer, message: Message) -> bool:
    if intent.value == "agent":
        return intent.sure and not (message.points_at_an_order or (message.last_route and message.unknown_id))
    backed = intent.value in ORDER_ROUTES and (intent.confidence or 0) >= BACKED_CONFIDENCE
    return intent.sure or (backed and message.is_about_an_order)


def _trusts_reason(reason: Answer, intent: Answer, message: Message) -> bool:
    # A mistaken "unwanted" only opens a return. A mistaken "damaged" would pay at once.
    if reason.value == "unwanted" and message.question == "reason":
        return not message.is_question
    needed = CLAIM_CONFIDENCE if reason.value in (*FAULTS, "not_received", "exchange") else 0
    return reason.sure and intent.value == "refunds" and (reason.confidence or 0) >= needed
