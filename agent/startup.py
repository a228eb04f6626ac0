"""What must hold before the graph serves anyone."""

import os

import langsmith
from langsmith.anonymizer import create_anonymizer
from langsmith.utils import tracing_is_enabled

from agent import replies
from rules.errors import InputError
from rules.reading.cleaning import sanitise
from rules.settings import on_dev_server, settings


def prepare() -> None:
    """Runs when the graph is imported, as that is the one thing every worker does."""
    on_server = "LANGSERVE_GRAPHS" in os.environ  # LangGraph's servers set it, and LANGGRAPH_AUTH
    if on_server and (found := hazards(not on_dev_server(), bool(os.environ.get("LANGGRAPH_AUTH")))):
        raise InputError(f"Refusing to start. {' '.join(found)}")
    if on_server:
        replies.check()
    if tracing_is_enabled():
        # A run's input is traced before any node can mask it.
        langsmith.configure(client=langsmith.Client(anonymizer=create_anonymizer(lambda text, _: sanitise(text))))


def hazards(deployed: bool, auth_is_on: bool) -> list[str]:
    """Why a server on a shop's own data would be unsafe, each with its fix."""
    config = settings()
    if config.demo:
        return []
    found = {
        'Auth is off: restore "auth" in langgraph.json.': not auth_is_on,
        "Nobody could sign in: set AUTH_SECRET.": deployed and not config.auth_secret,
        "A deployment's disk is disposable, and a lost ledger pays twice: set DATABASE_URL to PostgreSQL.": (
            deployed and str(config.database_url).startswith("sqlite")
        ),
        "PAYMENTS=demo would tell real customers that they were paid: use manual, stripe or shopify.": (
            deployed and config.payments_name == "demo"
        ),
    }
    return [hazard for hazard, applies in found.items() if applies]
