"""The three kinds of question."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Question(ABC):
    text: str = ""
    _: KW_ONLY
    name: str

    @abstractmethod
    def admits(self, value: Any) -> bool:
        """Whether `value` is a possible answer. The cascade accepts no other."""

    @abstractmethod
    def schema(self) -> dict[str, Any]:
        """The JSON schema of an answer."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Question):
    """Answered by one key of `options`, whose values describe them."""

    options: Mapping[str, str]

    def admits(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.options

    def schema(self) -> dict[str, Any]:
        meanings = "; ".join(f"{option}: {meaning}" for option, meaning in self.options.items())
        return {"type": "string", "enum": list(self.options), "description": meanings}


@dataclass(frozen=True, eq=False)
class YesNo(Question):
    def admits(self, value: Any) -> bool:
        return isinstance(value, bool)

    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Extract(Question):
    """Answered by a dict that fills at least one of `fields`, whose values describe them."""

    fields: Mapping[str, str]

    def admits(self, value: Any) -> bool:
        return isinstance(value, dict) and any(value.get(field) for field in self.fields)

    def schema(self) -> dict[str, Any]:
        fields = self.fields.items()
        return closed_object({name: {"type": ["string", "null"], "description": text} for name, text in fields})


def closed_object(properties: dict[str, Any]) -> dict[str, Any]:
    """An object schema as OpenAI's strict mode wants it: every key required, and no others."""
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}
