"""The console's route class: a session cookie replaces the API key, and forms need a CSRF token."""

import re
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.web.caller import Caller
from antahkarana.web.console.rendering import cookie_name, csrf_token, render
from antahkarana.web.routing import AuthenticatedRoute, ProblemDetails

_RUN_PAGE = re.compile(r"/console/runs/[0-9a-f-]+")
_FOREIGN_FORM = (
    "Nothing was recorded. This form didn't come from the console, or you have signed in again "
    "since it was drawn. Go back, reload the page, and send it again."
)


class ConsoleRoute(AuthenticatedRoute):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.is_open:
            self.max_body = 16 * 1024

    def authenticate(self, request: Request) -> Caller | None:
        if self.is_open:
            return None
        token = request.cookies.get(cookie_name(request))
        if token and (key := self.services.access.identify(token, by_session=True)):
            return Caller(key, self.mind, self.services)
        raise HTTPException(401)

    async def check_request(self, request: Request) -> None:
        if request.method != "POST":
            return
        body = (await request.body()).decode(errors="replace")
        request.state.form = {  # a browser sends every line end as CRLF
            name: value.replace("\r\n", "\n")
            for name, value in parse_qsl(body, keep_blank_values=True)
        }
        site = request.headers.get("sec-fetch-site", "same-origin")
        cross_site = site not in ("same-origin", "none")
        token = request.state.form.get("csrf", "").encode()
        if cross_site or not secrets.compare_digest(token, csrf_token(request).encode()):
            raise HTTPException(403, _FOREIGN_FORM)

    def error_response(
        self, request: Request, problem: ProblemDetails, headers: dict[str, str]
    ) -> Response:
        if problem.status == 401:
            return RedirectResponse(_sign_in_url(request), 303)
        return render(request, "problem", problem.status, problem=problem)


def _sign_in_url(request: Request) -> str:
    """The sign-in page's URL, leading back to the page asked for. A form is never sent again."""
    wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
    if request.method == "POST" and wanted != "/console/sign-out":
        return f"/console/sign-in?{urlencode({'next': _page_of_form(request), 'unsent': 1})}"
    if wanted in ("/", "/console", "/console/sign-out"):
        return "/console/sign-in"
    return f"/console/sign-in?{urlencode({'next': wanted})}"


def _page_of_form(request: Request) -> str:
    """The page on which a form can be filled in again. `unsent` makes it say why."""
    if run_page := _RUN_PAGE.match(request.url.path):
        return f"{run_page[0]}?unsent=1"
    with suppress(ValueError):
        if (page := urlsplit(request.headers.get("referer", ""))).path:
            return f"{page.path}?{urlencode([*parse_qsl(page.query), ('unsent', 1)])}"
    return "/console?unsent=1"
