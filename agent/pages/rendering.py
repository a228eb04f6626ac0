"""Turns a template into a response. Jinja escapes every value, and the policy forbids inline script."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from agent.identity import open_demo
from rules.money import format_money, to_major
from rules.settings import settings

PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)

_templates = Environment(loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined, auto_reload=False)
_templates.filters |= {"money": format_money, "major": to_major, "words": lambda name: name.replace("_", " ")}


def root(request: Request) -> str:
    """What the server puts before every path: nothing, unless it has a MOUNT_PREFIX."""
    return str(request.scope.get("root_path", ""))


def page(request: Request, name: str, status: int = 200, embeddable: bool = False, **facts: Any) -> HTMLResponse:
    facts |= {"root": root(request), "shop": settings().shop_name, "demo": open_demo()}
    policy = POLICY if embeddable else f"{POLICY}; frame-ancestors 'none'"
    html = _templates.get_template(f"{name}.html").render(facts)
    return HTMLResponse(html, status, PRIVATE | {"Content-Security-Policy": policy})
