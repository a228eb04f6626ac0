"""Who may do what on the server. Staff may do anything; everyone else, only what is allowed here."""

import asyncio
import re
from typing import Any
from uuid import UUID, uuid5

from langgraph_sdk import Auth
from langgraph_sdk.auth import is_studio_user

from agent.identity import caller_for, open_demo, verify
from rules.reading.cleaning import sanitise
from rules.settings import on_dev_server, settings
from tools import quotas

auth = Auth()
Refused = Auth.exceptions.HTTPException

# The server derives the id of a graph's own assistant from this namespace and the graph's name.
SUPPORT = uuid5(UUID("6ba7b821-9dad-11d1-80b4-00c04fd430c8"), "support")

_ID = r"/[\w-]+"
_CHAT_CALLS = re.compile(
    rf"POST /threads(/search|{_ID}/(history|runs(/stream|/wait)?))?|POST /runs/(stream|wait)"
    rf"|GET /threads{_ID}(/state|/history|/runs({_ID}(/join|/stream)?)?)?"
)
_DEMO_CALLS = re.compile(rf"POST /assistants/search|GET /assistants{_ID}(/graph|/schemas)?")
_STEERING = ("command", "webhook", "interrupt_before", "interrupt_after", "feedback_keys")
_STEERING_CONFIG = ("checkpoint", "thread_", "run_id", "graph_id", "assistant_id", "__pregel")
MOST_MESSAGES = 20


@auth.authenticate
async def authenticate(method: str, path: str, authorization: str | None) -> Auth.types.MinimalUserDict:
    call = f"{method} {path}"
    if not authorization and open_demo():
        role, name = "demo", "visitor"
    elif holder := verify((authorization or "").partition(" ")[2]):
        role, name = holder
    else:
        raise Refused(401, "Send `Authorization: Bearer TOKEN`, with a token that has not expired.")
    if not (role == "staff" or _CHAT_CALLS.fullmatch(call) or (role == "demo" and _DEMO_CALLS.fullmatch(call))):
        raise Refused(403, "Only staff may do that.")
    return {"identity": f"{role}:{name}", "permissions": [role]}


def is_staff(user: Any) -> bool:
    if is_studio_user(user):
        # LangSmith vouches for Studio on a deployment. The dev server takes anyone's word for it.
        return open_demo() or not on_dev_server()
    return "staff" in user.permissions


@auth.on
async def staff_only(ctx: Auth.types.AuthContext, value: Any) -> bool:
    reads_the_demo = "demo" in ctx.permissions and ctx.resource == "assistants" and ctx.action in ("read", "search")
    return is_staff(ctx.user) or reads_the_demo


@auth.on(resources="threads", actions=["create", "read", "search"])
async def own_threads(ctx: Auth.types.AuthContext, value: Any) -> Any:
    if is_staff(ctx.user):
        return True
    if is_studio_user(ctx.user):
        raise Refused(403, "On your own data, Studio needs a staff token: see docs/security.md.")
    owner = {"owner": ctx.user.identity}
    if ctx.action in ("create", "create_run"):
        value.setdefault("metadata", {}).update(owner)
    return owner


@auth.on.threads.create_run
async def own_words(ctx: Auth.types.AuthContext, value: Any) -> Any:
    """A customer's run adds their text to the end of their thread, and can do nothing else."""
    owner = await own_threads(ctx, value)
    if owner is True:
        return True
    run, config = value["kwargs"], value["kwargs"]["config"]
    if str(value["assistant_id"]) != str(SUPPORT):
        raise Refused(403, "Only staff may run that graph.")
    steers = any(run.get(name) for name in _STEERING) or value.get("after_seconds")
    if steers or any(name.startswith(_STEERING_CONFIG) for name in config["configurable"]):
        raise Refused(403, "A run may only send a message.")
    run["config"] = {"configurable": config["configurable"]}  # without a client's recursion_limit and the like
    run["input"] = {"messages": _as_text(run["input"])}
    caller = caller_for(ctx.user, None)
    if caller.metered and not await asyncio.to_thread(quotas.take_run, caller):
        raise Refused(429, "That is too many messages for one hour. Please try again later.")
    return owner


def _as_text(run_input: Any) -> list[dict[str, str]]:
    """The messages with no ids, which could overwrite a reply, and with no card numbers, as runs are stored."""
    messages = run_input.get("messages") if isinstance(run_input, dict) else None
    messages = [messages] if isinstance(messages, str | dict) else messages
    if not isinstance(messages, list) or not 0 < len(messages) <= MOST_MESSAGES:
        raise Refused(422, f'The input must be {{"messages": [...]}}, with 1 to {MOST_MESSAGES} messages.')
    # One character past the limit is enough for triage to tell the customer.
    return [{"role": "user", "content": sanitise(_text(m)[: settings().max_message_chars + 1])} for m in messages]


def _text(message: Any) -> str:
    match message:
        case str(text):
            return text
        case (
            {"role": "user" | "human", "content": content}
            | {"type": "human", "content": content}
            | ["user" | "human", content]
        ):
            blocks = content if isinstance(content, list) else [content]
            texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
            return "\n".join(text for text in texts if isinstance(text, str))
    raise Refused(403, "You can send only your own messages.")
