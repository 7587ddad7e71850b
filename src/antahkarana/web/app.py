"""The app that `antahkarana serve` runs."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from antahkarana.client.mind import Antahkarana
from antahkarana.web import mcp_route, metrics
from antahkarana.web.api import (
    actions,
    admin,
    aims,
    audit,
    documents,
    events,
    inspection,
    memory,
    rules,
    runs,
    tenants,
)
from antahkarana.web.console.pages import ROUTERS
from antahkarana.web.console.routing import ConsoleRoute
from antahkarana.web.routing import (
    PROBLEM_JSON,
    AuthenticatedRoute,
    ProblemDetails,
    as_problem,
    problem_response,
)


def api_router(mind: Antahkarana) -> APIRouter:
    """The API under `/sdk/cognitive`, with its keys and its errors: `app.include_router(…)`."""
    modules = (runs, actions, rules, memory, documents, aims, inspection, tenants, admin, audit)
    return _authenticated(mind, [module.router for module in modules], "/sdk/cognitive")


def create_app(mind: Antahkarana) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        title="Antahkarana",
        summary="Memory, an action gate and a receipt for LLM agents.",
        version=version("antahkarana-stack"),
        redoc_url=None,
        webhooks=events.webhooks(),
        swagger_ui_parameters={"validatorUrl": None},
        exception_handlers={HTTPException: _no_such_route},
    )
    # Any peer may say that a request came over TLS. That only marks its own cookie as Secure and
    # keeps its redirects on https. Nothing reads a client's address.
    app.add_middleware(ProxyHeadersMiddleware, trusted_hosts="*")
    app.include_router(api_router(mind))
    app.include_router(_authenticated(mind, [metrics.router], ""))
    app.include_router(AuthenticatedRoute.bind(mind, [mcp_route.router]), include_in_schema=False)
    console = ConsoleRoute.bind(mind, ROUTERS)
    app.include_router(console, include_in_schema=False)
    return app


def _authenticated(mind: Antahkarana, routers: list[APIRouter], prefix: str) -> APIRouter:
    content = {PROBLEM_JSON: {"schema": ProblemDetails.model_json_schema()}}
    problem = {"description": "A problem.", "content": content}
    return AuthenticatedRoute.bind(
        mind,
        routers,
        prefix=prefix,
        generate_unique_id_function=lambda route: route.endpoint.__name__,
        responses={"4XX": problem, "503": problem},
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the docs; the route enforces it
    )


async def _no_such_route(request: Request, error: Exception) -> Response:
    return problem_response(*as_problem(error))
