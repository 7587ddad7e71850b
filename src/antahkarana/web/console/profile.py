"""A realm's profile, whose lines an operator can correct or remove, and its timeline."""

from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.contracts.errors import Conflict, InvalidInput
from antahkarana.memory.speakers import person_of
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console.realms import chosen_realm
from antahkarana.web.console.rendering import link, render
from antahkarana.web.routing import as_problem

router = APIRouter()
EVENTS = 25
"""The timeline has at most this many that are past, and as many that are not."""


@router.get("/console/profile")
def profile(
    caller: Who, request: Request, realm: str = "", speaker: str = "", changed: str = ""
) -> Response:
    return _page(caller, request, realm, speaker, changed=changed)


def _page(
    caller: Caller,
    request: Request,
    realm: str,
    speaker: str,
    *,
    changed: str = "",
    unsaved: str = "",
    error: Conflict | InvalidInput | None = None,
) -> Response:
    realm, realms = chosen_realm(caller, realm)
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
        as_problem(error)[0].status if error else 200,
        filters={"realm": realm, "speaker": speaker},
        realms=realms,
        unsaved=unsaved,
        refusal=error and str(error),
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
    speaker = form.get("speaker", "")
    try:
        caller.services.profiles.correct(UUID(memory.id), form.get("quote", ""), text)
    except (Conflict, InvalidInput) as error:
        return _page(caller, request, memory.realm, speaker, unsaved=text, error=error)
    filters = {"realm": memory.realm, "speaker": speaker}
    return RedirectResponse(link("/profile", **filters, changed=memory.id), 303)
