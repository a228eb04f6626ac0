"""The customers' chat and the staff console. Delete this folder and the server runs without them."""

from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from agent.pages import chat, console, sign_in

_assets = Mount("/pages", StaticFiles(packages=[(__name__, "static")]))
routes = [*chat.routes, *sign_in.routes, *console.routes, _assets]
