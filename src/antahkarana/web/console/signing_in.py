"""Signing in and out, and the static files, which the sign-in page needs too."""

import re
from importlib.resources import files

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.utils.settings import LOCAL_KEY_PREFIX
from antahkarana.web.caller import Who
from antahkarana.web.console.rendering import HEADERS, cookie_name, render
from antahkarana.web.routing import OPEN

router = APIRouter()
_CONSOLE_PAGE = re.compile(r"/console(?:[/?][^\x00-\x1f\\]*)?")


@router.get("/console/style.css", openapi_extra=OPEN)
def style() -> Response:
    css = files(__package__).joinpath("static/style.css").read_bytes()
    return Response(css, media_type="text/css")


@router.get("/console/console.js", openapi_extra=OPEN)
def script() -> Response:
    source = files(__package__).joinpath("static/console.js").read_bytes()
    return Response(source, media_type="text/javascript")


@router.get("/console/sign-in", openapi_extra=OPEN)
def form(request: Request, key: str = "", next: str = "") -> Response:
    """Show the form. URLs end up in logs, so only a local stack's key may sign in by link."""
    if key.startswith(LOCAL_KEY_PREFIX):
        return _sign_in(request, key, next)
    return render(request, "sign_in", refused=False, next=next)


@router.post("/console/sign-in", openapi_extra=OPEN)
def sign_in(request: Request) -> Response:
    sent = request.state.form
    return _sign_in(request, sent.get("key", "").strip(), sent.get("next", ""))


@router.post("/console/sign-out")
def sign_out(caller: Who, request: Request) -> Response:
    caller.services.access.close_session(request.cookies[cookie_name(request)])
    reply = RedirectResponse("/console/sign-in", 303)
    reply.delete_cookie(cookie_name(request))
    return reply


def _sign_in(request: Request, secret: str, wanted: str) -> Response:
    access = request.state.services.access
    if (key := access.identify(secret)) is None:
        return render(request, "sign_in", 401, refused=True, next=wanted)
    reply = RedirectResponse(
        wanted if _CONSOLE_PAGE.fullmatch(wanted) else "/console", 303, HEADERS
    )
    token = access.open_session(key)
    reply.set_cookie(cookie_name(request), token, httponly=True, secure=_is_https(request))
    return reply


def _is_https(request: Request) -> bool:
    """Whether the browser uses TLS. `Origin` tells, even with no `X-Forwarded-Proto`."""
    return request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
