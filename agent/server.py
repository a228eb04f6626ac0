"""The app that langgraph.json adds to the server: its chores, and the pages if a fork has kept them."""

import asyncio
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from itertools import count

from langgraph_sdk import get_client
from langgraph_sdk.errors import NotFoundError, UnprocessableEntityError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from rules.settings import on_dev_server, settings
from rules.triage.cascade import providers
from tools import erasure, webhook
from tools.settlement import reconcile

log = logging.getLogger(__name__)

CHORE_SECONDS = 5
ROUNDS_PER_RECONCILE = 60
THREADS = 64  # a turn holds one while it waits for an LLM, and asyncio's default can be as few as five


async def _chores() -> None:
    """Nothing depends on this staying alive: a turn settles its own order, and `reconcile` suits a cron."""
    for round_ in count():
        try:
            if round_ % ROUNDS_PER_RECONCILE == 0:
                await asyncio.to_thread(reconcile)
                await asyncio.to_thread(providers)  # so that no customer waits for the model to load
            await _erase_threads()
            await asyncio.to_thread(webhook.deliver_due)
        except Exception as error:
            log.warning("A background chore failed, and will be tried again: %r", error)
        await asyncio.sleep(CHORE_SECONDS)


async def _erase_threads() -> None:
    for thread_id in await asyncio.to_thread(erasure.threads_to_erase):
        with suppress(NotFoundError, UnprocessableEntityError):  # gone already, or it never was a thread
            await get_client().threads.delete(thread_id)
        await asyncio.to_thread(erasure.thread_erased, thread_id)


@asynccontextmanager
async def lifespan(_: Starlette) -> AsyncIterator[None]:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
    chores = asyncio.create_task(_chores())
    yield
    chores.cancel()


def distrust_studio(app: ASGIApp) -> ASGIApp:
    """The dev server would skip the token of any request that claims to be Studio's."""

    async def without_the_claim(scope: Scope, receive: Receive, send: Send) -> None:
        if "headers" in scope:
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"x-auth-scheme"]
        await app(scope, receive, send)

    return without_the_claim if on_dev_server() and not settings().demo else app


pages = find_spec("agent.pages")
routes = import_module("agent.pages").routes if pages and pages.origin else []  # a folder of leftovers has no origin
app = Starlette(routes=routes, lifespan=lifespan, middleware=[Middleware(distrust_studio)])
