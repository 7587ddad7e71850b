"""A realm's memories: listing, searching, editing, settling, restoring and forgetting."""

import re
from typing import Literal
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.client.arguments import parse_query
from antahkarana.contracts.errors import Conflict, InvalidInput
from antahkarana.contracts.listing import Words
from antahkarana.contracts.memory import Changes, Memory
from antahkarana.contracts.values import Frozen
from antahkarana.models.runs.listing import MemoryView
from antahkarana.utils.parsing import not_found, parse, parse_id
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console.realms import chosen_realm
from antahkarana.web.console.rendering import PAGE, PageNumber, link, render
from antahkarana.web.routing import as_problem

router = APIRouter()
MOST_TENSIONS = 10


class Settlement(Frozen, frozen=True):
    newer: str
    keep: Literal["newer", "older", "both"]


@router.get("/console/memory")
def memories(
    caller: Who,
    request: Request,
    realm: str = "",
    q: str = "",
    view: MemoryView = "current",
    page: PageNumber = 1,
    forgotten: int = 0,
    settled: bool = False,
) -> Response:
    """List or search a realm's memories: current ones by recall, and others by their words."""
    mind = caller.mind
    realm, realms = chosen_realm(caller, realm)
    words = parse(Words, q[:500], "q") if q[:500].strip() else None
    recalled = None
    if words and view == "current":
        query = parse_query(q, {"realm": realm, "limit": PAGE + 1})
        recalled = caller.services.memory.recall(query, counts_as_use=False)
    listed_view = view if recalled is None else "past"
    offset = (page - 1) * PAGE
    listed, total = caller.services.browsing.memories(realm, listed_view, words, PAGE, offset)
    tensions = mind.tensions(realm, limit=MOST_TENSIONS + 1)
    filters = {"realm": realm, "q": q, "view": view}
    return render(
        request,
        "memory",
        filters=filters,
        realms=realms,
        recalled=recalled and recalled[:PAGE],
        more_recalled=len(recalled or ()) > PAGE,
        listed=listed,
        total=total,
        offset=offset,
        newer=page > 1 and link("/memory", **filters, page=page - 1),
        older=offset + PAGE < total and link("/memory", **filters, page=page + 1),
        tensions=tensions[:MOST_TENSIONS],
        more_tensions=len(tensions) > MOST_TENSIONS,
        forgotten=forgotten,
        settled=settled,
    )


@router.post("/console/memory")
def add(caller: Who, request: Request) -> Response:
    """Remember the answer to a question that memory couldn't answer."""
    form = request.state.form
    realm = caller.realm_to_change(form.get("realm") or None)
    memory = caller.mind.remember(form.get("answer", ""), realm=realm)
    return RedirectResponse(link(f"/memory/{memory.id}"), 303)


@router.get("/console/memory/{memory_id}")
def history(caller: Who, request: Request, memory_id: str, forgotten: int = 0) -> Response:
    return _history_page(caller, request, memory_id, forgotten=forgotten)


def _history_page(
    caller: Caller,
    request: Request,
    memory_id: str,
    *,
    forgotten: int = 0,
    unsaved: str | None = None,
    error: Conflict | InvalidInput | None = None,
) -> Response:
    """Render a memory's versions. Of one that another realm shares, a realm's key sees only it."""
    memory = _readable(caller, memory_id)
    own = caller.reaches(memory.realm)
    versions = caller.mind.history(memory.id) if own else []
    if memory.id not in [version.id for version in versions]:
        versions.append(memory)
    return render(
        request,
        "history",
        as_problem(error)[0].status if error else 200,
        chosen=memory,
        versions=versions,
        own=own,
        forgotten=forgotten,
        unsaved=unsaved,
        refusal=error and str(error),
        restorable=caller.services.browsing.restorable(versions),
    )


@router.post("/console/memory/{memory_id}/edit")
def edit(caller: Who, request: Request, memory_id: str) -> Response:
    memory = caller.mind.memory(caller.writable_memory(memory_id))
    form = request.state.form
    text = form.get("text", "")
    if text != re.sub(r"\r\n?", "\n", memory.text):
        seen_revision = form.get("revised_at", "")
        try:
            caller.services.editing.update(
                UUID(memory.id), parse(Changes, {"text": text}), seen_revision
            )
        except (Conflict, InvalidInput) as error:
            return _history_page(caller, request, memory_id, unsaved=text, error=error)
    return RedirectResponse(link(f"/memory/{memory.id}"), 303)


@router.post("/console/memory/{memory_id}/restore")
def restore(caller: Who, request: Request, memory_id: str) -> Response:
    try:
        memory = caller.mind.restore(caller.writable_memory(memory_id))
    except Conflict as error:
        return _history_page(caller, request, memory_id, error=error)
    return RedirectResponse(link(f"/memory/{memory.id}"), 303)


@router.post("/console/memory/{memory_id}/settle")
def settle(caller: Who, request: Request, memory_id: str) -> Response:
    """Say which holds: this memory, the newer one that seems to contradict it, or both."""
    older = caller.mind.memory(caller.writable_memory(memory_id))
    chosen = parse(Settlement, {name: request.state.form.get(name) for name in ("newer", "keep")})
    try:
        caller.mind.resolve_tension(
            older.id, caller.writable_memory(chosen.newer), keep=chosen.keep
        )
    except Conflict as error:
        return _history_page(caller, request, memory_id, error=error)
    return RedirectResponse(link("/memory", realm=older.realm, settled=1), 303)


@router.post("/console/memory/{memory_id}/pin")
def pin(caller: Who, request: Request, memory_id: str) -> Response:
    caller.writable_memory(memory_id)
    pinned = parse(bool, request.state.form.get("pinned"), "pinned")
    memory = caller.mind.update(memory_id, pinned=pinned)
    return RedirectResponse(link(f"/memory/{memory.id}"), 303)


@router.get("/console/memory/{memory_id}/forget")
def confirm_forgetting(caller: Who, request: Request, memory_id: str) -> Response:
    memory = caller.mind.memory(caller.writable_memory(memory_id))
    loss = caller.services.browsing.loss(parse_id(memory_id, "memory"))
    going = {each.id for each in loss.memories}
    return render(
        request,
        "forget",
        memory=memory,
        others=[m for m in loss.memories if m.id != memory.id and caller.reaches(m.realm)],
        runs=[run for run in loss.runs if caller.reaches(run.realm)],
        staying=[each for each in _same_key(caller, memory) if each.id not in going],
    )


@router.post("/console/memory/{memory_id}/forget")
def forget(caller: Who, memory_id: str) -> Response:
    """Forget a memory, and show any values of its key that remain."""
    memory = caller.mind.memory(caller.writable_memory(memory_id))
    same_key = [each.id for each in _same_key(caller, memory)]
    count = caller.mind.forget(memory.id)
    left = caller.visible_memories(same_key)
    if newest := next((each for each in same_key if each in left), None):
        return RedirectResponse(link(f"/memory/{newest}", forgotten=count), 303)
    return RedirectResponse(link("/memory", realm=memory.realm, forgotten=count), 303)


def _readable(caller: Caller, memory_id: str) -> Memory:
    for memory in caller.visible_memories([memory_id]).values():
        return memory
    raise not_found("memory", memory_id)


def _same_key(caller: Caller, memory: Memory) -> list[Memory]:
    return caller.mind.history(memory.id) if memory.key else []
