"""The health of the stack and of memory, and what the last night changed."""

import re

from fastapi import APIRouter, Request, Response

from antahkarana.utils.settings import Environment
from antahkarana.web.caller import Who
from antahkarana.web.console.rendering import render
from antahkarana.web.routing import LOOPBACK

router = APIRouter()
_ID = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")


@router.get("/console/health")
def health(caller: Who, request: Request) -> Response:
    mind = caller.mind
    realm = caller.key.realm
    cycles = mind.cycles(realm=realm)
    night = next(cycle["last"] for cycle in cycles if cycle["name"] == "nightly")
    # In `parts`, every second item is the id of a memory that the sentence names.
    changes = [c | {"parts": _ID.split(c["why"])} for c in (night["changes"] if night else ())]
    ids = [each for c in changes for each in (c["subject"], *c["parts"][1::2]) if each]
    return render(
        request,
        "health",
        status=None if realm else mind.status(),
        stack=mind.cognitive_stack_state(limit=1, realm=realm),
        views=mind.introspect(realm),
        cycles=cycles,
        night=night,
        changes=changes,
        memories=caller.visible_memories(ids),
        flower=None if realm else _flower_url(request),
    )


def _flower_url(request: Request) -> str | None:
    """Flower's address, if this browser can reach it. By default it listens on loopback."""
    settings = Environment()
    if settings.flower_url:
        return settings.flower_url
    is_local = settings.flower_port and request.url.hostname in LOOPBACK
    return f"http://127.0.0.1:{settings.flower_port}" if is_local else None
