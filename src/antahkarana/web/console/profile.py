"""A realm's profile, whose lines an operator can correct or remove, and its timeline."""

from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.memory.speakers import person_of
from antahkarana.web.caller import Who
from antahkarana.web.console.rendering import link, render

router = APIRouter()
EVENTS = 25
"""The timeline has at most this many that are past, and as many that are not."""


@router.get("/console/profile")
def profile(
    caller: Who, request: Request, realm: str = "", speaker: str = "", changed: str = ""
) -> Response:
    realm = caller.realm_or_default(realm or None)
    today = datetime.now(UTC).date()
    past = caller.mind.timeline(realm, until=today - timedelta(1))
    over = [each for each in past if each.last < today and not each.repeats]
    events = over[-EVENTS:] + caller.mind.timeline(realm, since=today)[:EVENTS]
    known = caller.mind.profile(realm, speaker or None)
    groups = [("standing instructions", known.instructions)] if known.instructions else []
    groups += [
        (str(name), tuple(facts)) for name, facts in groupby(known.facts, attrgetter("subject"))
    ]
    return render(
        request,
        "profile",
        filters={"realm": realm, "speaker": speaker},
        realms=caller.recent_realms(),
        groups=groups,
        today=today,
        events=[
            each
            for each in events
            if not speaker or person_of(each.speaker) in ("", person_of(speaker))
        ],
        changed=changed and caller.visible_memories([changed]).get(changed),
    )


@router.post("/console/profile/{memory_id}")
def correct(caller: Who, request: Request, memory_id: str) -> Response:
    """Put the form's text in place of a line, or with `remove`, nothing."""
    memory = caller.mind.memory(caller.writable_memory(memory_id))
    form = request.state.form
    text = "" if "remove" in form else form.get("text", "")
    caller.services.profiles.correct(UUID(memory.id), form.get("quote", ""), text)
    filters = {"realm": memory.realm, "speaker": form.get("speaker", "")}
    return RedirectResponse(link("/profile", **filters, changed=memory.id), 303)
