"""Every setting, read from the environment and `.env`."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from babel import localedata
from pydantic import (
    DirectoryPath,
    Field,
    FilePath,
    HttpUrl,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from rules.errors import InputError
from rules.shared import built_anew, shared

RULES_DIR = Path(__file__).parent


class Settings(BaseSettings):
    """docs/settings.md describes each one."""

    model_config = SettingsConfigDict(env_file=".env", env_ignore_empty=True, extra="ignore")

    database_url: str | None = Field(None, pattern=r"^(sqlite|postgres(ql)?)(\+\w+)?://", repr=False)
    data_dir: Path = Path(".support-graph")
    shop: Literal["local", "shopify"] = "local"
    payments: Literal["demo", "manual", "stripe", "shopify"] | None = None
    stripe_api_key: SecretStr | None = None
    stripe_api_base: str | None = None
    shopify_url: str | None = None
    shopify_access_token: SecretStr | None = None
    shopify_client_id: str | None = None
    shopify_client_secret: SecretStr | None = None

    shop_name: str = "Demo Shop"
    shop_locale: str = "en_US"
    policy_file: FilePath = RULES_DIR / "policy.toml"
    replies_file: FilePath = RULES_DIR / "replies.yaml"
    help_dir: DirectoryPath | None = None
    webhook_url: HttpUrl | None = None

    encoder: str = "Xenova/all-MiniLM-L6-v2"
    examples_dir: DirectoryPath = RULES_DIR / "examples"
    intent_precision: float = Field(0.95, gt=0, le=1)
    reason_precision: float = Field(0.96, gt=0, le=1)
    gliner_model: str = "gliner-community/gliner_small-v2.5"

    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = Field(None, pattern=r"^https?://")
    model: str = "gpt-6-luna"
    model_prices: tuple[float, float] | None = None
    llm_timeout_seconds: float = Field(20, gt=0)

    auth_secret: SecretStr | None = Field(None, min_length=32)
    max_message_chars: int = Field(30_000, gt=0)
    customer_runs_per_hour: int = Field(300, ge=0)
    guest_runs_per_hour: int = Field(3_000, ge=0)
    customer_llm_usd_per_day: float = Field(0.25, ge=0)
    guest_llm_usd_per_day: float = Field(5.0, ge=0)

    @property
    def demo(self) -> bool:
        return self.database_url is None

    @property
    def payments_name(self) -> str:
        return self.payments or ("demo" if self.demo else "manual")

    @property
    def llm_configured(self) -> bool:
        return bool(self.openai_api_key or self.openai_base_url)

    @field_validator("shop_locale")
    @classmethod
    def _known_locale(cls, name: str) -> str:
        if not localedata.exists(name := name.replace("-", "_")):
            raise ValueError("is not a locale such as en_US or de_DE")
        return name

    @model_validator(mode="after")
    def _only_the_demo_is_called_so(self) -> Self:
        if not self.demo and "shop_name" not in self.model_fields_set:
            self.shop_name = "Our Shop"
        return self

    @model_validator(mode="after")
    def _back_ends_are_complete(self) -> Self:
        if self.demo and (self.shop != "local" or self.payments in ("stripe", "shopify")):
            raise ValueError("a real SHOP or PAYMENTS back end needs DATABASE_URL, for the refund ledger")
        if self.payments == "stripe" and not self.stripe_api_key:
            raise ValueError("PAYMENTS=stripe needs STRIPE_API_KEY")
        if self.payments == "shopify" and self.shop != "shopify":
            raise ValueError("PAYMENTS=shopify needs SHOP=shopify")
        signs_in = self.shopify_access_token or (self.shopify_client_id and self.shopify_client_secret)
        if self.shop == "shopify" and not (self.shopify_url and signs_in):
            raise ValueError(
                "SHOP=shopify needs SHOPIFY_URL and SHOPIFY_ACCESS_TOKEN, "
                "or SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET in place of the token"
            )
        return self


def on_dev_server() -> bool:
    """Whether this process is `langgraph dev`, which sets this variable for itself."""
    return os.environ.get("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev"


def explain_invalid(error: ValidationError, spell: Callable[[str], str] = str) -> str:
    """Names each bad field, and never its value, which may be a secret."""
    problems = (
        f"{spell('.'.join(map(str, problem['loc'])))} {problem['msg'].removeprefix('Value error, ')}".strip()
        for problem in error.errors()
    )
    return "; ".join(problems)


def read_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        raise InputError(f"Bad setting: {explain_invalid(error, str.upper)}") from None


settings = shared(read_settings)


@contextmanager
def using(replacement: Settings) -> Iterator[None]:
    """Runs the whole process on other settings. For tests and evals."""
    with built_anew():
        settings.set(replacement)
        yield
