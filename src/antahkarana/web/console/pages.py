"""All the console's routes, and where the paths that have no page lead."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from antahkarana.web.caller import Who
from antahkarana.web.console import (
    asks,
    documents,
    health,
    memory,
    policy,
    profile,
    runs,
    signing_in,
    standing,
    tenants,
)

router = APIRouter()


@router.get("/")
@router.get("/console/")
def home(caller: Who) -> Response:
    return RedirectResponse("/console", 303)


@router.api_route("/console/{path:path}", methods=["GET", "POST"])
def no_such_page(caller: Who, path: str) -> Response:
    raise HTTPException(404, "The console has no such page.")


_PAGES = (signing_in, asks, standing, runs, policy, memory, documents, profile, tenants, health)
ROUTERS = [*(page.router for page in _PAGES), router]
