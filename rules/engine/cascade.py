"""The cascade: each provider gets at most one call, with only the questions still open."""

import asyncio
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypedDict

from rules.engine.history import Step, step
from rules.engine.questions import Question

log = logging.getLogger(__name__)

Plane = Literal["rule", "model", "llm"]


class Answer(NamedTuple):
    """A provider's answer. `sure` says that it passed the provider's own threshold."""

    value: Any
    confidence: float | None = 1.0
    sure: bool = True


class Decision(TypedDict):
    value: Any
    status: Literal["accepted", "uncertain", "abstained"]
    accepted: bool
    confidence: float | None
    plane: Plane | None
    provider: str | None


Decisions = dict[str, Decision]


class Provider(Protocol):
    name: str
    plane: Plane

    def supports(self, question: Question) -> bool: ...

    def answer(self, subject: Any, questions: Sequence[Question]) -> Mapping[str, Answer]:
        """Answers by question name. A question left out is an abstention."""


Matters = Callable[[Question, Decisions, Provider], bool]


class Engine:
    def __init__(self, providers: Sequence[Provider] | Callable[[], Sequence[Provider]]) -> None:
        """Takes the providers, cheapest first, or a function that returns them when they are needed."""
        self._providers = providers

    @property
    def providers(self) -> Sequence[Provider]:
        return self._providers() if callable(self._providers) else self._providers

    def decide(self, subject: Any, questions: Sequence[Question], matters: Matters | None = None) -> Decisions:
        """Decides every question about `subject`: a text, or any object (see `text_of`).

        A provider is asked a question only if `matters` says so, given the decisions so far.
        """
        decisions = {question.name: _abstention() for question in questions}
        for provider in self.providers:
            still_open = [
                question
                for question in questions
                if not decisions[question.name]["accepted"]
                and provider.supports(question)
                and (matters is None or matters(question, decisions, provider))
            ]
            if still_open:
                decisions |= _ask(provider, subject, still_open)
        return decisions

    async def adecide(self, subject: Any, questions: Sequence[Question], matters: Matters | None = None) -> Decisions:
        return await asyncio.to_thread(self.decide, subject, questions, matters)


def accepted(decisions: Mapping[str, Decision], question: Question) -> Any:
    """The accepted answer to `question`, or None."""
    decision = decisions.get(question.name)
    return decision["value"] if decision and decision["accepted"] else None


def text_of(subject: Any) -> str:
    """What a model reads of a subject: itself, its `text`, or its JSON."""
    text = subject if isinstance(subject, str) else getattr(subject, "text", None)
    return text if isinstance(text, str) else json.dumps(subject, default=str, ensure_ascii=False)


def _abstention() -> Decision:
    return Decision(value=None, status="abstained", accepted=False, confidence=0.0, plane=None, provider=None)


def _ask(provider: Provider, subject: Any, questions: Sequence[Question]) -> Decisions:
    try:
        with step("decision", provider.name, plane=provider.plane) as record:
            answers = provider.answer(subject, questions)
            decisions = {
                question.name: Decision(
                    value=answer.value,
                    status="accepted" if answer.sure else "uncertain",
                    accepted=answer.sure,
                    confidence=answer.confidence,
                    plane=provider.plane,
                    provider=provider.name,
                )
                for question in questions
                if (answer := answers.get(question.name)) and question.admits(answer.value)
            }
            _describe(record, questions, decisions)
            return decisions
    except Exception as error:
        log.warning("Deciding without %s, which failed: %r", provider.name, error)
        return {}


def _describe(record: Step, questions: Sequence[Question], decisions: Decisions) -> None:
    record["answers"] = {question.name: decisions.get(question.name) for question in questions}
    record["confidence"] = next((decision["confidence"] for decision in decisions.values()), None)
