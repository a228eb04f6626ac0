"""`support-graph doctor`. Each check returns what it found, or raises with the fix."""

import json
from collections.abc import Callable
from pathlib import Path

import typer

from agent.cli import app
from rules.errors import InputError


@app.command()
def doctor(deploy: bool = typer.Option(False, help="Also check what a deployment demands.")) -> None:
    """Check the settings, database, models, shop, payments and auth."""
    checks: dict[str, Callable[[], str]] = {
        "settings": _settings,
        "database": _database,
        "model": _model,
        "help": _help,
        "llm": _llm,
        "shop": _shop,
        "payments": _payments,
        "auth and deployment": lambda: _auth(deploy),
    }
    healthy = True
    for name, check in checks.items():
        try:
            typer.echo(f"ok    {name}: {check()}")
        except Exception as error:
            healthy = False
            typer.secho(f"FAIL  {name}: {error}", fg="red")
            if name == "settings":
                break
    raise typer.Exit(not healthy)


def _settings() -> str:
    from agent import replies
    from rules.settings import settings

    replies.check()  # reads the policy too
    return "the demo shop" if settings().demo else "your own data"


def _database() -> str:
    from tools import ledger, schema
    from tools.database import database

    if unknown := ledger.where(schema.refunds.c.status == "paying"):
        raise InputError(f"{len(unknown)} refunds have no known outcome. Run `support-graph reconcile`.")
    return database().url.render_as_string()


def _model() -> str:
    from rules.triage.cascade import providers

    names = [provider.name for provider in providers()]
    if "classifier" not in names:
        raise InputError("The encoder did not load. Connect to the model hub once, or set ENCODER to a folder.")
    return " -> ".join(names)


def _help() -> str:
    from rules.settings import settings
    from tools import help_centre

    help_centre.search("returns")
    return str(settings().help_dir or ("the demo articles" if settings().demo else "no articles; set HELP_DIR"))


def _llm() -> str:
    from rules.settings import settings

    if not settings().llm_configured:
        return "none; set OPENAI_API_KEY to have open questions answered"
    from rules.llm import chat_model

    try:
        chat_model().invoke("Say OK.")
    except Exception as error:
        raise InputError(f"{type(error).__name__}. Check OPENAI_API_KEY, OPENAI_BASE_URL and MODEL.") from error
    return settings().model


def _shop() -> str:
    from sqlalchemy import func, select

    from rules.settings import settings
    from tools.database import reading
    from tools.schema import orders
    from tools.shops import shop

    shop().check()
    if settings().shop != "local":
        return settings().shop
    with reading() as connection:
        if not (count := connection.scalar(select(func.count()).select_from(orders))):
            raise InputError("The database holds no orders. Check DATABASE_URL, or run `support-graph import FILE`.")
    return f"local, {count:,} orders"


def _payments() -> str:
    from rules.settings import settings
    from tools.payments import payments

    payments().check()
    return settings().payments_name


def _auth(deploy: bool) -> str:
    from agent.identity import mint
    from agent.startup import hazards
    from rules.settings import settings

    config = Path("langgraph.json")
    if found := hazards(deploy, auth_is_on=not config.exists() or "auth" in json.loads(config.read_bytes())):
        raise InputError(" ".join(found))
    if settings().demo and not (deploy or settings().auth_secret):
        return "no tokens; `langgraph dev` lets anyone into the demo shop"
    mint("doctor", "guest")
    return "tokens can be signed"
