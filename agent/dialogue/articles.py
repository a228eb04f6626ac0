"""Answers from the help centre, read in the light of the conversation."""

from agent.replies import render
from agent.turn import Turn
from rules.engine.history import step
from rules.patterns import intents, language, references
from rules.reading.splitting import questions_in
from rules.reading.text import calm, fold
from tools import help_centre


def answer_from_articles(turn: Turn, text: str) -> bool:
    """All of the message's questions, or none of them."""
    questions = questions_in(text)
    passages = [_look_up(question) for question in questions] if len(questions) > 1 else []
    if not (passages and all(passages)):
        passages = [_in_context(turn, text) or (_in_context(turn, questions[0]) if len(questions) == 1 else None)]
    for passage in filter(None, passages):
        turn.cite(passage)
    return all(passages)


def answer_side_questions(turn: Turn) -> None:
    """For other routes: "Refund the lamp. Who pays the postage?", or "How do I send something back?"."""
    text, request = turn.request["text"], turn.request
    questions = [question for question in questions_in(text) if not intents.OWN_CASE.search(fold(question))]
    unspecific = not (request["order_ids"] or turn.memory.get("focus") or intents.WHEREABOUTS.search(turn.folded))
    if not questions and unspecific and language.QUESTION.search(turn.folded):
        questions = [text]
    for passage in filter(None, map(_look_up, questions)):
        turn.cite(passage)


def _in_context(turn: Turn, text: str) -> help_centre.Passage | None:
    """Reads "how would I claim?" with the article cited last, and "who pays postage?" with the return in hand."""
    alone = _look_up(text)
    quote = next((task.get("quote") for task in turn.memory.get("tasks", [])), None)
    topics = render(f"topic.{quote['action']}", **quote) if quote else turn.memory.get("article")
    if not topics or (alone and not references.IT.search(fold(text))):
        return alone
    found = (_look_up(f"{topic}: {text}") for topic in topics.split(" | "))
    plausible = help_centre.search(text, limit=5)  # the topic alone must not be what finds it
    return next((passage for passage in found if passage in plausible), alone)


def _look_up(question: str) -> help_centre.Passage | None:
    with step("tool", "search_help"):
        passage = help_centre.answer(question)
        return passage if passage or calm(question) == fold(question) else help_centre.answer(calm(question))
