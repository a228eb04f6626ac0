"""A general decision engine: typed questions go down a cascade of providers, cheapest first.

Providers with heavy imports have modules of their own: `classifier`, `gliner` and `llm`.
"""

from rules.engine.cascade import Answer, Decision, Decisions, Engine, Plane, Provider, accepted, text_of
from rules.engine.questions import Choice, Extract, Question, YesNo
from rules.engine.rules import Rules

__all__ = [
    "Answer",
    "Choice",
    "Decision",
    "Decisions",
    "Engine",
    "Extract",
    "Plane",
    "Provider",
    "Question",
    "Rules",
    "YesNo",
    "accepted",
    "text_of",
]
