"""Opens a ticket for the conversation, and makes sure that staff can reach a guest."""

from agent.turn import Turn
from rules.engine.history import step
from rules.patterns import language, references
from rules.questions import ANSWER
from rules.reading.message import Asked
from rules.reading.text import fold
from tools import tickets

_CONTEXT = 200  # characters before a number, which may label it


def pass_to_staff(turn: Turn) -> None:
    said = [str(message.text) for message in turn.messages[-6:] if message.type == "human"]
    subject = said[-2] if turn.decided(ANSWER) and len(said) > 1 else turn.request["text"]  # not "yes please"
    with step("tool", "open_ticket"):
        ticket, new = tickets.open_ticket(turn.caller.customer_id, turn.caller.conversation_id, subject)
    if contact := _contact_in(turn):
        tickets.set_contact(ticket.id, contact)
    if contact and not new:
        turn.say("handoff.contact_saved", id=ticket.id)
    else:
        turn.say("handoff.opened" if new else "handoff.waiting", id=ticket.id)
    ask_for_contact(turn)


def ask_for_contact(turn: Turn) -> None:
    """A guest who has a ticket may leave before staff reply."""
    ticket = None if turn.caller.signed_in else tickets.current(turn.caller.customer_id, turn.caller.conversation_id)
    if ticket and not ticket.contact:
        turn.add("handoff.ask_contact")
        turn.ask(Asked(route="handoff", question="contact"))


def _contact_in(turn: Turn) -> str | None:
    """Digits may be an order number or a date, so they count only where a phone number is spoken of."""
    text, expected = turn.request["text"], turn.answering == "contact" or language.PHONE.search(turn.folded)
    for match in language.CONTACT.finditer(text):
        if "@" in match[0]:
            return match[0]
        before = fold(text[max(0, match.start() - _CONTEXT) : match.start()])
        if (expected or match[0].startswith("+")) and not references.BEFORE_ORDER_ID.search(before[-40:]):
            return match[0]
    return None
