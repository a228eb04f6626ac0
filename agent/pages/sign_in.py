"""Who may use the console. The platform leaves custom routes public, so each one is made by `console_route`."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from agent.identity import open_demo, verify
from agent.pages.rendering import page, root
from rules.errors import InputError
from rules.settings import on_dev_server

COOKIE = "support_console"
LARGEST_FORM = 200_000  # bytes: the longest reply, in any script, once percent-encoded
_DEMO_TOKEN = secrets.token_urlsafe()  # the demo may have no AUTH_SECRET to sign one with


@dataclass(frozen=True)
class Visit:
    request: Request
    staff: str | None
    form: dict[str, str]

    def go_to(self, path: str = "") -> Response:
        return RedirectResponse(f"{root(self.request)}/console{path}", 303)


def console_route(path: str, view: Callable[..., Response], method: str = "GET", public: bool = False) -> Route:
    """A route for staff on the console's own pages. `view` runs in a thread, with a `Visit` and the path's values."""

    def respond(request: Request, body: bytes) -> Response:
        if _from_elsewhere(request):
            return page(request, "problem", 403, problem="The console takes requests from its own pages only.")
        staff = _staff(request.cookies.get(COOKIE, ""))
        if not staff and not public:
            return page(request, "sign_in", 401, problem="")
        form = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
        # Browsers send each line break as two characters, and PostgreSQL cannot store NUL.
        form = {name: value.replace("\r\n", "\n").replace("\0", "") for name, value in form.items()}
        try:
            return view(Visit(request, staff, form), **request.path_params)
        except InputError as error:
            return page(request, "problem", 400, problem=str(error))

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(respond, request, await request.body())

    return Route(f"/console{path}", endpoint, methods=[method], max_body_size=LARGEST_FORM)


def _from_elsewhere(request: Request) -> bool:
    """SameSite is not enough: the shop's other subdomains and ports are the same site, and CORS may admit them.

    Browsers name the origin on every POST and on every read by another origin's script, and no page can forge it.
    """
    if request.headers.get("sec-fetch-site") == "same-origin":  # holds even where a proxy rewrites Host
        return False
    if origin := request.headers.get("origin"):
        return origin.partition("://")[2] != request.headers.get("host")
    return request.method == "POST"


def _staff(token: str) -> str | None:
    if open_demo() and secrets.compare_digest(token.encode(), _DEMO_TOKEN.encode()):
        return "demo"
    holder = verify(token)
    return holder.id if holder and holder.role == "staff" else None


def sign_in(visit: Visit) -> Response:
    token = _DEMO_TOKEN if "demo" in visit.form else visit.form.get("token", "").strip()
    if not _staff(token):
        return page(visit.request, "sign_in", 401, problem="That is not a staff token, or it has expired.")
    response, path = visit.go_to(), f"{root(visit.request)}/console"
    secure = visit.request.url.scheme == "https" or not on_dev_server()
    response.set_cookie(COOKIE, token, path=path, secure=secure, httponly=True, samesite="lax")
    return response


def sign_out(visit: Visit) -> Response:
    response = visit.go_to()
    response.delete_cookie(COOKIE, f"{root(visit.request)}/console")
    return response


routes = [console_route("/sign-in", sign_in, "POST", public=True), console_route("/sign-out", sign_out, "POST")]
