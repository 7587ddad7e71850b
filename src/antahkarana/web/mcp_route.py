"""The route `/mcp`. The MCP SDK is optional and slow to import, so the first request imports it."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Header, HTTPException, Request, Response

from antahkarana.contracts.errors import require_extra
from antahkarana.contracts.values import Name
from antahkarana.utils.settings import Environment
from antahkarana.web.caller import Who
from antahkarana.web.routing import LOOPBACK

router = APIRouter()


@router.post("/mcp")
def mcp(
    caller: Who,
    request: Request,
    realm: Name | None = None,
    agent: Name | None = None,
    origin: Annotated[str | None, Header()] = None,
) -> Response:
    if origin is not None and not _is_own(origin):
        raise HTTPException(403, "A web page from another site can't call /mcp.")
    chosen = caller.realm_to_change(realm)
    require_extra("mcp", "mcp")
    from antahkarana.mcp.http import respond
    from antahkarana.web.mcp_tools import KeyTools

    return respond(KeyTools(caller, chosen, agent), request._body)


def _is_own(origin: str) -> bool:
    """Whether an origin is ours, as MCP requires. Not so the Host header: a proxy may set any."""
    try:
        host = urlsplit(origin).hostname
    except ValueError:
        return False
    console = urlsplit(Environment().console_url or "").hostname
    return host is not None and host in (*LOOPBACK, console)
