"""Routes on memory."""

import json
from datetime import date
from itertools import chain, islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query
from pydantic import Field, model_validator

from antahkarana.client.arguments import parse_forget_filters
from antahkarana.contracts import memory as contract
from antahkarana.contracts.access import Role
from antahkarana.contracts.chat import ChatMessage
from antahkarana.contracts.memory import (
    Changes,
    Event,
    Kind,
    Memory,
    Note,
    Recalled,
    Tension,
    Triplet,
    Visibility,
)
from antahkarana.contracts.person import Profile
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.transfer import TABLE
from antahkarana.contracts.values import (
    BlockSize,
    Frozen,
    LocalMoment,
    Metadata,
    Name,
    Names,
    Since,
    Text,
    Until,
)
from antahkarana.contracts.views import Data
from antahkarana.web.api.shapes import (
    InRealm,
    JsonLines,
    Page,
    Paging,
    RequestBody,
    offset_page,
    sdk_arguments,
)
from antahkarana.web.caller import Caller, Who

router = APIRouter(tags=["memory"])


class Gone(Frozen, frozen=True):
    forgotten: int


class NewMemory(Note, RequestBody, frozen=True):
    pass


class Search(contract.Query, RequestBody, frozen=True):
    pass


class ContextBody(InRealm, frozen=True):
    query: Text
    session: Name | None = None
    agent: Name = DEFAULT
    speaker: Name | None = None
    now: LocalMoment | None = None
    chars: BlockSize | None = None
    also_realms: Names = ()


class NewMessages(InRealm, frozen=True):
    messages: Annotated[list[ChatMessage], Field(max_length=1_000)]
    session: Name | None = None


class MemoryChanges(Changes, RequestBody, frozen=True):
    pass


class ForgetBody(InRealm, frozen=True):
    session: Name | None = None
    since: Since | None = None
    until: Until | None = None
    kind: Kind | None = None
    tags: Names = ()
    where: Metadata = {}
    as_of: Until | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: Any) -> Any:
        """A null filter is kept, to be refused. Dropping it would widen what is deleted."""
        return fields


class Resolution(Frozen, frozen=True):
    older_id: str
    newer_id: str
    keep: Literal["newer", "older", "both"]


class NewTriplet(InRealm, frozen=True):
    subject: Name
    predicate: Name
    object: Name
    key: Name | None = None


@router.post("/memories", status_code=201)
def remember(
    caller: Who,
    note: Annotated[NewMemory, Body(examples=[{"text": "I keep bees.", "realm": "user:42"}])],
) -> Memory:
    """A realm's key can store private memories only."""
    return caller.mind.remember(**_checked_note(note, caller))


@router.post("/memories/batch", status_code=201)
def remember_many(
    caller: Who, notes: Annotated[list[NewMemory], Body(max_length=1_000)]
) -> list[Memory]:
    return caller.mind.remember_many([_checked_note(note, caller) for note in notes])


@router.post("/messages", status_code=201)
def add_messages(
    caller: Who,
    chat: Annotated[
        NewMessages,
        Body(examples=[{"messages": [{"role": "user", "content": "I sail."}], "realm": "user:42"}]),
    ],
) -> list[Memory]:
    """Store chat messages in the OpenAI form. Returns the memories that are new."""
    return caller.mind.add_messages(**sdk_arguments(chat, caller))


@router.post("/recall")
def recall(
    caller: Who,
    query: Annotated[Search, Body(examples=[{"query": "Which pets?", "realm": "user:42"}])],
) -> list[Recalled]:
    return caller.mind.recall(**sdk_arguments(query, caller, changes=False))


@router.post("/context")
def context(
    caller: Who,
    body: Annotated[ContextBody, Body(examples=[{"query": "Which pets?", "realm": "user:42"}])],
) -> contract.Context:
    """The block that a run would give for a message. It stores no run and no memory."""
    return caller.mind.context(**sdk_arguments(body, caller, changes=False))


@router.get("/profile")
def profile(
    caller: Who, realm: str | None = None, speaker: str | None = None, chars: int = 2_000
) -> Profile:
    """The standing instructions and the lasting facts of a realm's people, or of one of them."""
    return caller.mind.profile(caller.realm(realm), speaker, chars=chars)


@router.get("/timeline")
def timeline(
    caller: Who, realm: str | None = None, since: date | None = None, until: date | None = None
) -> list[Event]:
    """The events that a realm's memories tell of, in the order in which they happen."""
    return caller.mind.timeline(caller.realm(realm), since=since, until=until)


@router.get("/chitta")
def memories(
    caller: Who,
    window: Paging,
    realm: str | None = None,
    kind: Kind | None = None,
    since: Since | None = None,
    until: Until | None = None,
    faded: bool = False,
    also_realms: Annotated[list[str] | None, Query()] = None,
) -> Page[Memory]:
    """A realm's memories, newest first."""
    found = caller.mind.memories(
        realm=caller.realm(realm),
        also_realms=[caller.realm(other) for other in also_realms or ()],
        kind=kind,
        since=since,
        until=until,
        faded=faded,
        **window,
    )
    return offset_page(found, window)


@router.get("/memories/{memory_id}")
def memory(caller: Who, memory_id: str) -> Memory:
    return caller.mind.memory(caller.owned("memory", memory_id))


@router.patch("/memories/{memory_id}")
def update(
    caller: Who,
    memory_id: str,
    changes: Annotated[MemoryChanges, Body(examples=[{"text": "I keep hens.", "pinned": True}])],
) -> Memory:
    """Change a memory, and keep its id. The old text stays in its history."""
    return caller.mind.update(caller.writable_memory(memory_id), **changes.model_dump())


@router.get("/memories/{memory_id}/history")
def history(caller: Who, memory_id: str) -> list[Memory]:
    return caller.mind.history(caller.owned("memory", memory_id))


@router.post("/memories/{memory_id}/restore")
def restore(caller: Who, memory_id: str) -> Memory:
    return caller.mind.restore(caller.writable_memory(memory_id))


@router.delete("/memories/{memory_id}")
def forget(caller: Who, memory_id: str) -> Gone:
    return Gone(forgotten=caller.mind.forget(caller.writable_memory(memory_id)))


@router.post("/memories/forget")
def forget_where(
    caller: Who,
    body: Annotated[ForgetBody, Body(examples=[{"realm": "user:42", "tags": ["draft"]}])],
) -> Gone:
    """Forget all that match. If one of them is shared, a realm's key forgets none."""
    filters = sdk_arguments(body, caller)
    realm = filters.pop("realm")
    query = parse_forget_filters(realm, filters)
    if not caller.reaches(None) and caller.services.editing.any_match_is_shared(query):
        caller.require(Role.APP, all_realms=True)
    return Gone(forgotten=caller.mind.forget_where(realm, **filters))


@router.delete("/realm")
def erase(caller: Who, realm: Annotated[str, Query()], dry_run: bool = False) -> Gone:
    """Cancel a realm's open runs, and delete all its text. A dry run only counts its memories."""
    if realm == caller.key.tenant:  # all its customers read that one
        caller.require(Role.ADMIN)
    caller.refuse_if_shared(caller.realm(realm))
    return Gone(forgotten=caller.mind.erase(caller.realm(realm), dry_run=dry_run))


@router.get("/realm")
def holdings(caller: Who, realm: str | None = None) -> dict[str, int]:
    """How many rows `erase` would delete or blank, by table."""
    return caller.mind.holdings(caller.realm(realm))


@router.get("/export", response_class=JsonLines)
def export(caller: Who, realm: str | None = None, everything: bool = False) -> JsonLines:
    """One realm's memories, or with no realm all, as JSON Lines that import reads back.

    With `everything`, which needs an admin, all else that `erase` would delete follows.
    """
    mind = caller.require(Role.ADMIN if everything else Role.APP)
    records = mind.export(caller.realm_filter(realm), everything=everything)
    lines = (f"{json.dumps(caller.redact(r) if TABLE in r else r)}\n" for r in records)
    first = list(islice(lines, 1))  # query now: once streaming starts, an outage can't be a 503
    return JsonLines(chain(first, lines))


@router.get("/tensions")
def tensions(caller: Who, window: Paging, realm: str | None = None) -> Page[Tension]:
    return offset_page(caller.mind.tensions(caller.realm_or_default(realm), **window), window)


@router.post("/tensions/resolve", status_code=204)
def resolve_tension(caller: Who, body: Resolution) -> None:
    caller.mind.resolve_tension(
        caller.writable_memory(body.older_id), caller.writable_memory(body.newer_id), keep=body.keep
    )


@router.post("/triplets", status_code=201)
def relate(caller: Who, body: NewTriplet) -> Triplet:
    return caller.mind.relate(**_checked_key(sdk_arguments(body, caller), caller))


@router.get("/triplets")
def triplets(
    caller: Who,
    window: Paging,
    realm: str | None = None,
    subject: str | None = None,
    predicate: str | None = None,
    object: str | None = None,
) -> Page[Triplet]:
    parts = {"subject": subject, "predicate": predicate, "object": object}
    matches = caller.mind.triplets(realm=caller.realm(realm), **window, **parts)
    return offset_page(matches, window)


def _checked_note(note: Note, caller: Caller) -> Data:
    if note.visibility is not Visibility.PRIVATE:
        caller.require(Role.APP, all_realms=True)
    return _checked_key(sdk_arguments(note, caller), caller)


def _checked_key(fields: Data, caller: Caller) -> Data:
    """Return the fields, if the caller may change the memory that their `key` would supersede."""
    if key := fields.get("key"):
        caller.refuse_if_shared(fields["realm"], key=key)
    return fields
