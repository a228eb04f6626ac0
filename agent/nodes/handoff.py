"""Getting a person."""

from agent.dialogue.handing_over import pass_to_staff
from agent.turn import Turn


def handoff(turn: Turn) -> None:
    """Opens a ticket with the conversation. Silent while staff are in it."""
    if not turn.asking:  # "refund it, and get me a manager" still waits for its yes
        turn.memory["tasks"] = []
    if not turn.work.get("with_staff"):
        pass_to_staff(turn)
