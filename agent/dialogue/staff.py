"""Opens a ticket for the conversation, and makes sure that staff can reach a guest."""

from agent.turn import Turn
from rules.engine.history import step
from rules.patterns import language
from rules.questions import ANSWER
from rules.reading.message import Asked
from tools import tickets


def pass_to_staff(turn: Turn) -> None:
    said = [str(message.text) for message in turn.messages[-6:] if message.type == "human"]
    subject = said[-2] if turn.decided(ANSWER) and len(said) > 1 else turn.request["text"]  # not "yes please"
    with step("tool", "open_ticket"):
        ticket, new = tickets.open_ticket(turn.caller.customer_id, turn.caller.conversation_id, subject)
    if contact := language.CONTACT.search(turn.request["text"]):
        tickets.set_contact(ticket.id, contact[0])
    if contact and not new:
        turn.say("handoff.contact_saved", id=ticket.id)
    else:
        turn.say("handoff.opened" if new else "handoff.waiting", id=ticket.id)
    if not (turn.caller.signed_in or contact or ticket.contact):
        turn.add("handoff.ask_contact")
        turn.ask(Asked(route="handoff", question="contact"))
