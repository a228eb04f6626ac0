"""The chat page, and the two things it needs beyond the platform's threads and runs."""

from uuid import uuid4

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from agent.identity import mint, open_demo, verify
from agent.news import as_messages
from agent.pages.rendering import PRIVATE, page
from rules.settings import settings
from tools import conversations, tickets
from tools.shops.demo import DEMO_CUSTOMER, DEMO_CUSTOMERS

GUEST_HOURS = 30 * 24  # long enough to come back for a reply from staff


def chat(request: Request) -> Response:
    return page(request, "chat", embeddable=True, customers=DEMO_CUSTOMERS, longest=settings().max_message_chars)


def guest(request: Request) -> Response:
    if not settings().auth_secret:
        raise HTTPException(503, "The chat is not set up yet: the server needs AUTH_SECRET.")
    return JSONResponse({"token": mint(uuid4().hex, "guest", GUEST_HOURS)}, headers=PRIVATE)


def news(request: Request) -> Response:
    """What happened since the customer's last turn, and who has the conversation."""
    conversation = _customer(request), str(request.path_params.get("thread", ""))
    messages = as_messages(conversations.untold(*conversation))
    ticket = tickets.current(*conversation)
    shown = [message.model_dump(include={"id", "type", "name", "content"}) for message in messages]
    return JSONResponse({"messages": shown, "ticket": ticket and ticket.status}, headers=PRIVATE)


def _customer(request: Request) -> str:
    authorization = request.headers.get("authorization", "")
    if not authorization and open_demo():
        return request.query_params.get("customer", DEMO_CUSTOMER)
    holder = verify(authorization.partition(" ")[2])
    if not holder or holder.role == "staff":
        raise HTTPException(401, "Send a customer's or a guest's token that has not expired.")
    return holder.id if holder.role == "customer" else f"guest:{holder.id}"


routes = [
    Route("/chat", chat),
    Route("/chat/guest", guest, methods=["POST"]),
    Route("/chat/news", news, include_in_schema=False),  # or the server would read the docstring as OpenAPI
    Route("/chat/news/{thread:uuid}", news, include_in_schema=False),
]
