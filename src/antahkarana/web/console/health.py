"""The health of the stack and of memory, the last day's work, and what the last night changed."""

import re

from fastapi import APIRouter, Request, Response

from antahkarana.contracts.memory import Memory
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.values import Name
from antahkarana.models.admin.cycles import ChangeRow
from antahkarana.models.runs.activity import VERDICTS
from antahkarana.utils.parsing import parse
from antahkarana.utils.settings import Environment
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console.rendering import PAGE, PageNumber, link, render
from antahkarana.web.routing import LOOPBACK

router = APIRouter()
GAPS = 10
STUCK_SECONDS = 60
_ID = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_NAMED_RUN = re.compile(f"(?<=run ){_ID.pattern}")


@router.get("/console/health")
def health(
    caller: Who, request: Request, change: str = "", page: PageNumber = 1, gaps: PageNumber = 1
) -> Response:
    """`change` and `page` choose among the night's changes, and `gaps` is the page of those."""
    mind = caller.mind
    browsing = caller.services.browsing
    realm = caller.key.realm
    status = mind.status()
    kind = parse(Name, change, "change") if change else None
    night = browsing.night_changes(realm, kind, PAGE, (page - 1) * PAGE)
    # In the parts, every second item is the id of a memory that the sentence names.
    changes = [(row, _ID.split(row.why), _lately_used(caller, row)) for row in night.rows]
    ids = [each for row, parts, _ in changes for each in (row.subject, *parts[1::2]) if each]
    total = night.kinds.get(kind, 0) if kind else sum(night.kinds.values())
    load, is_high = browsing.load(realm)
    questions = browsing.gaps(realm)
    return render(
        request,
        "health",
        status=None if realm else status,  # its sentences and counts are about every realm
        named_run=_NAMED_RUN.split,
        is_healthy=status["healthy"],
        unfinished=realm and browsing.unfinished(realm),
        stuck_seconds=STUCK_SECONDS,
        day=browsing.last_day(realm),
        verdicts=VERDICTS,
        load=load,
        is_high=is_high,
        pressure=caller.services.inspection.layer(LayerID.BHAVA, realm)["health"],
        views=mind.introspect(realm),
        cycles=mind.cycles(realm=realm),
        gaps=questions[(gaps - 1) * GAPS : gaps * GAPS],
        earlier_gaps=gaps > 1 and link("/health", gaps=gaps - 1) + "#gaps",
        later_gaps=gaps * GAPS < len(questions) and link("/health", gaps=gaps + 1) + "#gaps",
        changes=changes,
        kinds=night.kinds,
        kind=kind,
        total=total,
        offset=(page - 1) * PAGE,
        earlier=page > 1 and link("/health", change=kind, page=page - 1) + "#night",
        later=page * PAGE < total and link("/health", change=kind, page=page + 1) + "#night",
        memories=caller.visible_memories(ids),
        flower=None if realm else _flower_url(request),
    )


def _lately_used(caller: Caller, change: ChangeRow) -> list[Memory]:
    """The log only counts what was refreshed, so this names the realm's most lately used."""
    if change.what != "refreshed" or not change.realm:
        return []
    return caller.services.browsing.memories(change.realm, "used", None, min(change.count, 3), 0)[0]


def _flower_url(request: Request) -> str | None:
    """Flower's address, if this browser can reach it. By default it listens on loopback."""
    settings = Environment()
    if settings.flower_url:
        return settings.flower_url
    is_local = settings.flower_port and request.url.hostname in LOOPBACK
    return f"http://127.0.0.1:{settings.flower_port}" if is_local else None
