"""Renders the templates of rules/replies.yaml."""

from datetime import date
from typing import Any

import yaml
from babel.dates import format_date, format_skeleton
from jinja2 import DictLoader, Environment, StrictUndefined, TemplateSyntaxError

from rules.errors import InputError
from rules.money import format_money
from rules.orders import Order
from rules.policy import policy
from rules.settings import RULES_DIR, settings, shared
from tools.ledger import Refund
from tools.schema import now

ITEMS_NAMED = 4


@shared
def _sources() -> dict[str, str]:
    """Ours, with REPLIES_FILE laid over them, so that a shop's file needs only what it changes."""
    sources: dict[str, str] = {}
    for path in dict.fromkeys([RULES_DIR / "replies.yaml", settings().replies_file]):
        try:
            sources |= yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise InputError(f"{path} must hold lines of `name: text`. {error}") from None
    return sources


@shared
def _templates() -> Environment:
    # Replies are plain text. Pages escape them when they show them.
    templates = Environment(loader=DictLoader(_sources()), undefined=StrictUndefined, auto_reload=False)
    templates.filters |= {"money": format_money, "day": _day, "contents": contents}
    templates.globals |= {"policy": policy(), "shop": settings().shop_name}
    return templates


def render(name: str, /, **facts: Any) -> str:
    return _templates().get_template(name).render(today=now().date(), **facts).strip()


def exists(name: str) -> bool:
    return name in _sources()


def check() -> None:
    """Compiles every template, so that a slip shows at start-up and not in a customer's turn."""
    for name in _sources():
        try:
            _templates().get_template(name)
        except TemplateSyntaxError as error:
            raise InputError(f"The reply {name} is not a valid template: {error}") from None


def refund_status(refund: Refund) -> str:
    return render(f"status.{refund.status}", **vars(refund))


def contents(order: Order) -> str:
    names = [item.name if item.quantity == 1 else f"{item.quantity} × {item.name}" for item in order.items]
    return ", ".join(names[:ITEMS_NAMED]) + (", …" if len(names) > ITEMS_NAMED else "")


def _day(day: date) -> str:
    if abs((day - now().date()).days) > 180:
        return format_date(day, "long", locale=settings().shop_locale)
    return format_skeleton("MMMMd", day, locale=settings().shop_locale)
