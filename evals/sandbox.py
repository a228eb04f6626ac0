"""Where evals run: the user's models and thresholds, on a throwaway demo shop with fake payments."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rules.learning.models import classifier
from rules.settings import RULES_DIR, Settings, read_settings, settings, using
from tools.database import database
from tools.shops.demo import demo_orders
from tools.shops.local import save

OWN_SHOP = ("database_url", "shop", "shopify_url", "shop_name", "shop_locale", "payments", "webhook_url", "help_dir")
NO_SHOP: dict[str, Any] = {name: Settings.model_fields[name].default for name in OWN_SHOP}
NO_LLM: dict[str, Any] = {"openai_api_key": None, "openai_base_url": None}


def ignore_own_shop() -> None:
    """Reads the settings but for the shop's own, so that not even a mistake in those matters."""
    settings.set(read_settings(**NO_SHOP))


@cache
def _scratch() -> TemporaryDirectory[str]:
    """One a process, so that the help articles are embedded once."""
    return TemporaryDirectory(prefix="support-graph-evals-")


@contextmanager
def sandbox(**changes: Any) -> Iterator[None]:
    """Today's settings with `changes`, cut off from the shop's own data and back ends."""
    folder = Path(_scratch().name)
    # With an address, unlike in the demo, a run that names no customer is a guest's.
    throwaway: dict[str, Any] = {"database_url": f"sqlite:///{folder / 'shop.db'}", "payments": "demo"}
    throwaway |= {"data_dir": folder, "help_dir": RULES_DIR / "help"}
    model = classifier()  # before DATA_DIR changes, as a shop's own training is kept there
    with using(settings().model_copy(update=NO_SHOP | throwaway | changes)):
        classifier.set(model)
        try:
            yield
        finally:
            database().dispose()


@contextmanager
def new_shop() -> Iterator[None]:
    """A demo shop that nothing has happened to. Much quicker inside a `sandbox`, which keeps the models loaded."""
    folder = Path(_scratch().name)
    if settings().data_dir != folder:
        with sandbox(), new_shop():
            yield
        return
    prepared = folder / "prepared.db"
    database()
    if not prepared.exists():
        save(demo_orders())
        _copy(folder / "shop.db", prepared)
    _copy(prepared, folder / "shop.db")
    yield


def _copy(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        new.execute("PRAGMA synchronous = OFF")
        old.backup(new)
