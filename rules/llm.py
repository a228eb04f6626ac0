"""The chat model that the decider and the agent share."""

from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from rules.settings import settings
from rules.shared import shared

LONGEST_REPLY_TOKENS = 600


@shared
def chat_model() -> ChatOpenAI:
    config = settings()
    return ChatOpenAI(
        model=config.model,
        api_key=config.openai_api_key or SecretStr("unused"),  # local servers need none, but the client does
        base_url=config.openai_base_url or "https://api.openai.com/v1",
        # Chat Completions is what compatible servers speak, and there Luna models call tools only with no reasoning.
        use_responses_api=False,
        reasoning_effort="none" if "luna" in config.model else None,
        max_completion_tokens=LONGEST_REPLY_TOKENS,
        timeout=config.llm_timeout_seconds,
        max_retries=1,
    )
