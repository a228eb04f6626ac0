"""Everything else: small talk, then the help centre, and only then an LLM."""

from agent.dialogue.articles import answer_from_articles
from agent.dialogue.handing_over import ask_for_contact
from agent.turn import Turn
from rules.patterns import answers
from rules.questions import ANSWER
from rules.reading.message import ORDER_ROUTES, Message
from rules.settings import settings
from tools import quotas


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
    if not message.is_foreign and answer_from_articles(turn, message.text):
        return None
    if turn.answering in ("order", "reason", "items", "confirm") and not (message.is_question or message.is_foreign):
        return _ask_again(turn)
    if not settings().llm_configured:
        return _admit_defeat(turn, "chat.no_answer")
    if turn.caller.metered and not quotas.llm_allowed(turn.caller):
        return _admit_defeat(turn, "chat.llm_limit")

    from agent.llm.conversation import converse  # slow to import, and a shop may never need it

    if not converse(turn):
        return _admit_defeat(turn, "chat.llm_failed")
    return ask_for_contact(turn) if turn.reply["parts"] and not turn.asking else None  # if the LLM opened a ticket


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
