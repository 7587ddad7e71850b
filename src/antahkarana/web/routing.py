"""The route class that authenticates the caller, limits the body's size and formats errors.

It is a route class and not middleware, so that it applies to every new route and still applies when
the router is mounted in another app.
"""

from collections.abc import Callable, Coroutine, Iterable
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from antahkarana.client.base import services_of
from antahkarana.client.mind import Antahkarana
from antahkarana.client.services import Services
from antahkarana.contracts import errors
from antahkarana.contracts.values import Frozen, repaired
from antahkarana.utils.json_text import TooDeep, read_json
from antahkarana.utils.parsing import describe
from antahkarana.web.caller import Caller

MAX_BODY = 8 * 1024 * 1024
WAIT_SECONDS = 25
"""How long a request waits for a run by default. Heroku's router, for one, gives up after 30."""
OPEN: dict[str, Any] = {"security": [{}]}
"""Marks a route that needs no key."""
LOOPBACK = ("localhost", "127.0.0.1", "::1")
PROBLEM_JSON = "application/problem+json"
_COPIED_ROUTE_FIELDS = (
    "methods",
    "name",
    "tags",
    "status_code",
    "response_model",
    "response_class",
    "responses",
    "openapi_extra",
)
_STATUS = {
    errors.InvalidInput: 422,
    errors.NotAnApprover: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.QueueFull: 429,
}


class ProblemDetails(Frozen, frozen=True, title="Problem"):
    """An error, as RFC 9457 has it."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


class AuthenticatedRoute(APIRoute):
    max_body = MAX_BODY
    mind: Antahkarana
    services: Services

    @classmethod
    def bind(cls, mind: Antahkarana, routers: Iterable[APIRouter], **options: Any) -> APIRouter:
        """Copy the routers' routes into one router that uses this route class and this client."""
        bound = type(cls.__name__, (cls,), {"mind": mind, "services": services_of(mind)})
        joined = APIRouter(route_class=bound, **options)
        for route in (route for router in routers for route in router.routes):
            assert isinstance(route, APIRoute)
            settings = {name: getattr(route, name) for name in _COPIED_ROUTE_FIELDS}
            joined.add_api_route(route.path, route.endpoint, **settings)
        return joined

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            try:
                request.state.mind = self.mind
                request.state.services = self.services
                request.state.caller = await run_in_threadpool(self.authenticate, request)
                await self._read_body(request)
                await self.check_request(request)
                return await handle(request)
            except (errors.AntahkaranaError, HTTPException, RequestValidationError) as error:
                return self.error_response(request, *as_problem(error))
            except ClientDisconnect:
                return Response(status_code=400)

        return handler

    @property
    def is_open(self) -> bool:
        return self.openapi_extra == OPEN

    def authenticate(self, request: Request) -> Caller | None:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if not secret and self.is_open:
            return None
        if scheme.lower() == "bearer" and (key := self.services.access.identify(secret.strip())):
            return Caller(key, self.mind, self.services)
        detail = (
            "Send a valid key as `Authorization: Bearer KEY`. `antahkarana keys create` makes one."
        )
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    async def check_request(self, request: Request) -> None:
        """A hook for subclasses, called after the body is read. Raise to reject the request."""

    def error_response(
        self, request: Request, problem: ProblemDetails, headers: dict[str, str]
    ) -> Response:
        return problem_response(problem, headers)

    async def _read_body(self, request: Request) -> None:
        detail = f"The body is over the limit of {self.max_body // 1024:,} KB."
        if int(request.headers.get("content-length") or 0) > self.max_body:
            raise HTTPException(413, detail)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > self.max_body:
                raise HTTPException(413, detail)
        request._body = bytes(body)  # where Starlette keeps a body that has been read
        if body and self.body_field:  # a route that reads a file or a form declares no body
            try:
                request._json = read_json(request._body, "The body")  # FastAPI takes it from here
            except TooDeep as error:
                raise HTTPException(400, str(error)) from None


def as_problem(error: Exception) -> tuple[ProblemDetails, dict[str, str]]:
    headers = {}
    if isinstance(error, HTTPException):
        status = error.status_code
        detail = error.detail
        headers = dict(error.headers or {})
    elif isinstance(error, RequestValidationError):
        status = 422
        detail = describe(error.errors()[0])
    else:
        status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 503)
        detail = str(error)
        if status in (429, 503):
            headers["Retry-After"] = str(getattr(error, "retry_after", 1))
    title = HTTPStatus(status).phrase
    return ProblemDetails(title=title, status=status, detail=repaired(detail)), headers


def problem_response(problem: ProblemDetails, headers: dict[str, str]) -> Response:
    return JSONResponse(problem.model_dump(), problem.status, headers, PROBLEM_JSON)
