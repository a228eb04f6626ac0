"""Who is talking: tokens, and the caller of a run."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import jwt

from rules.errors import InputError
from rules.settings import on_dev_server, settings
from tools.caller import Caller
from tools.shops.demo import DEMO_CUSTOMER

if TYPE_CHECKING:
    from langgraph_sdk.auth.types import BaseUser

Role = Literal["customer", "guest", "staff"]
AUDIENCE = "support-graph"


class Holder(NamedTuple):
    role: Role
    id: str


def open_demo() -> bool:
    """Whether anyone may come in with no token."""
    return settings().demo and on_dev_server()


def mint(subject: str, role: Role, hours: float = 12) -> str:
    expires = datetime.now(UTC) + timedelta(hours=hours)
    return jwt.encode({"sub": subject, "role": role, "aud": AUDIENCE, "exp": expires}, _key(), "HS256")


def verify(token: str) -> Holder | None:
    try:
        claims = jwt.decode(token, _key(), ["HS256"], {"require": ["exp", "sub", "role"]}, audience=AUDIENCE)
    except (jwt.InvalidTokenError, InputError):
        return None
    return Holder(claims["role"], claims["sub"]) if claims["sub"] and claims["role"] in get_args(Role) else None


def caller_for(user: "BaseUser | None", named: object, conversation_id: str = "") -> Caller:
    """A customer or a guest is who their token says. Staff, the demo and in-process code may name one."""
    role = next((role for role in ("customer", "guest") if user and role in user.permissions), None)
    if user and role == "customer":
        return Caller(user.identity.removeprefix("customer:"), conversation_id, metered=True)
    if user and role == "guest":
        return Caller(user.identity, conversation_id, signed_in=False, metered=True)
    if customer_id := str(named or (DEMO_CUSTOMER if settings().demo else "")):
        return Caller(customer_id, conversation_id)
    return Caller(f"guest:{conversation_id}", conversation_id, signed_in=False)


def _key() -> jwt.Key:
    if secret := settings().auth_secret:
        return jwt.Key.from_secret(secret.get_secret_value(), "HS256")
    raise InputError("Set AUTH_SECRET first, to 32 or more random characters, such as `openssl rand -hex 32` prints.")
