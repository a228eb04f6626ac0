"""Renders the templates of rules/replies.yaml."""

from datetime import date
from pathlib import Path
from typing import Any, get_args

import yaml
from babel.dates import format_date, format_skeleton
from jinja2 import DictLoader, Environment, StrictUndefined, TemplateSyntaxError, nodes

from rules.errors import InputError
from rules.money import format_money
from rules.orders import Order, listed
from rules.policy import policy
from rules.settings import RULES_DIR, settings
from rules.shared import shared
from tools.clock import now
from tools.ledger import Refund, Status

OURS = RULES_DIR / "replies.yaml"
ITEMS_NAMED = 4


def _read(path: Path) -> dict[str, str]:
    try:
        return dict(yaml.load(path.read_bytes(), yaml.BaseLoader) or {})
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{path} must hold lines of `name: text`. {error}") from None


@shared
def _ours() -> dict[str, str]:
    return _read(OURS)


@shared
def _sources() -> dict[str, str]:
    """Ours, with REPLIES_FILE laid over them, so that a shop's file needs only what it changes."""
    return _ours() | (_read(settings().replies_file) if settings().replies_file != OURS else {})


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
    """Finds a slip in the templates or the policy at start-up, and not in a customer's turn."""
    templates = _templates()

    def variables(name: str, source: str) -> set[str]:
        try:
            tree = templates.parse(source)
        except (TemplateSyntaxError, TypeError) as error:
            raise InputError(f"The reply {name} is not a valid template: {error}") from None
        return {node.name for node in tree.find_all(nodes.Name)}

    def given(name: str) -> set[str]:
        """A status follows a payment, so it is held to what the ledger has. Others may use what their group does."""
        group, _, status = name.partition(".")
        alike = (variables(*ours) for ours in _ours().items() if ours[0].startswith(f"{group}."))
        always = {*templates.globals, "today", *(Refund.__annotations__ if group in ("status", "refund") else ())}
        return always if group == "status" and status in get_args(Status) else always.union(*alike)

    for name, source in _sources().items():
        if name not in _ours() and not name.startswith("link."):
            raise InputError(f"REPLIES_FILE has {name}, which is not a reply of {OURS.name}.")
        worth_checking = source != _ours().get(name) or name.startswith("status.")
        if worth_checking and (unknown := variables(name, source) - given(name)):
            raise InputError(f"The reply {name} uses {{{{ {min(unknown)} }}}}, which it is not given.")


def refund_status(refund: Refund) -> str:
    return render(f"status.{refund.status}", **vars(refund))


def contents(order: Order, most: int = ITEMS_NAMED) -> str:
    names = [item.label(item.quantity) for item in order.items]
    return listed(names[:most] + ["…"] * (len(names) > most))


def _day(day: date) -> str:
    if abs((day - now().date()).days) > 180:
        return format_date(day, "long", locale=settings().shop_locale)
    return format_skeleton("MMMMd", day, locale=settings().shop_locale)
