"""The provider that runs plain functions and patterns."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rules.engine.cascade import Answer, Plane, text_of
from rules.engine.questions import Question

Rule = TypeVar("Rule", bound=Callable[[Any], Any])


class Rules:
    """A question's rules are tried in the order of their definition. `None` passes it on."""

    plane: Plane = "rule"

    def __init__(self, name: str = "rules") -> None:
        self.name = name
        self._rules: defaultdict[str, list[Callable[[Any], Any]]] = defaultdict(list)

    def rule(self, question_name: str) -> Callable[[Rule], Rule]:
        def register(function: Rule) -> Rule:
            self._rules[question_name].append(function)
            return function

        return register

    def pattern(self, question_name: str, regex: str, value: Any = None) -> None:
        """Answers `value` where `regex` matches; with no value, the match's named groups."""
        search = re.compile(regex, re.IGNORECASE).search

        @self.rule(question_name)
        def match(subject: Any) -> Any:
            found = search(text_of(subject))
            return found and (found.groupdict() if value is None else value)

    def supports(self, question: Question) -> bool:
        return question.name in self._rules

    def answer(self, subject: Any, questions: Sequence[Question]) -> dict[str, Answer]:
        answers = {}
        for question in questions:
            for rule in self._rules[question.name]:
                if (value := rule(subject)) is not None:
                    answers[question.name] = Answer(value)
                    break
        return answers
