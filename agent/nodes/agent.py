"""Everything else: small talk, then the help centre, and only then an LLM."""

from agent.replies import render
from agent.turn import Turn
from rules.engine.history import step
from rules.patterns import answers, intents, language, references
from rules.questions import ANSWER
from rules.reading.message import ORDER_ROUTES, Message
from rules.reading.splitting import questions_in
from rules.reading.text import calm, fold
from rules.settings import settings
from tools import help_centre, quotas


def agent(turn: Turn) -> None:
    """Answers from the help centre, or with an LLM that has the same tools as the other routes."""
    if problem := turn.work.get("problem"):
        return turn.say(problem, limit=settings().max_message_chars)
    message = Message(turn.request["text"])
    if message.small_talk:
        return turn.say(f"chat.{message.small_talk}")
    # After a reply from the LLM, a bare "yes" may answer a question that only the LLM knows of.
    if turn.decided(ANSWER) and turn.answering != "llm":
        return turn.say("chat.nothing_pending")
    if not message.is_foreign and _answer_from_articles(turn, message.text):
        return None
    if turn.answering in ("order", "reason", "items", "confirm") and not (message.is_question or message.is_foreign):
        return _ask_again(turn)
    if not settings().llm_configured:
        return _admit_defeat(turn, "chat.no_answer")
    if turn.caller.metered and not quotas.llm_allowed(turn.caller):
        return _admit_defeat(turn, "chat.llm_limit")

    from agent.llm_agent import converse  # slow to import, and a shop may never need it

    return None if converse(turn) else _admit_defeat(turn, "chat.llm_failed")


def answer_side_questions(turn: Turn) -> None:
    """For other routes: "Refund the lamp. Who pays the postage?", or "How do I send something back?"."""
    text, request = turn.request["text"], turn.request
    questions = [question for question in questions_in(text) if not intents.OWN_CASE.search(fold(question))]
    unspecific = not (request["order_ids"] or turn.memory.get("focus") or intents.WHEREABOUTS.search(turn.folded))
    if not questions and unspecific and language.QUESTION.search(turn.folded):
        questions = [text]
    for passage in filter(None, map(_look_up, questions)):
        turn.cite(passage)


def _answer_from_articles(turn: Turn, text: str) -> bool:
    """All of the message's questions, or none of them."""
    questions = questions_in(text)
    passages = [_look_up(question) for question in questions] if len(questions) > 1 else []
    if not (passages and all(passages)):
        passages = [_in_context(turn, text) or (_in_context(turn, questions[0]) if len(questions) == 1 else None)]
    for passage in filter(None, passages):
        turn.cite(passage)
    return all(passages)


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


def _ask_again(turn: Turn) -> None:
    if answers.WITHDRAWS.search(turn.folded) and turn.memory.get("tasks"):
        return  # the refund flow says that it has dropped the request
    turn.say("chat.unclear")
    asked = turn.memory["asked"]
    if turn.miss():
        return
    if asked["route"] == "refunds":
        turn.memory["tasks"][0]["detours"] = 0  # so that the flow repeats its question
    else:
        turn.add("order.number")
        turn.ask(asked)


def _admit_defeat(turn: Turn, template: str) -> None:
    turn.say(template)
    if not turn.caller.signed_in and turn.memory.get("last_route") in ORDER_ROUTES:
        turn.add("order.sign_in")
    elif len(named := turn.request["order_ids"]) == 1 and named[0].lstrip("#").lower() in turn.folded:
        turn.add("order.what_about_it", order_id=named[0])
        turn.memory["focus"] = named[0]
    turn.offer_person()
