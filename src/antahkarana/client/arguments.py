"""The client's keyword options, and the parsing of its arguments into checked values."""

import getpass
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Annotated, Any, TypedDict
from uuid import UUID

from pydantic import BaseModel, Field

from antahkarana.contracts.chat import ChatMessage
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Note, Query
from antahkarana.contracts.policy import Sentence
from antahkarana.contracts.request import Action, Request, Source
from antahkarana.contracts.standing import StandingTerms
from antahkarana.contracts.values import Json, Limit, Name, Offset, Since
from antahkarana.gate.voting import Reply
from antahkarana.runs.service import Wait
from antahkarana.utils.parsing import drop_none, parse, parse_id
from antahkarana.utils.plugins import redact

TIMEOUT = 30.0
When = datetime | date | str
Minutes = Annotated[float, Field(gt=0, le=7 * 24 * 60)]
_Timeout = Annotated[float, Field(ge=0)]


class RunOptions(TypedDict, total=False):
    """What may come with a message. None stands for the default, except as the `realm`."""

    realm: str
    agent: str | None
    session: str | None
    speaker: str | None
    source: Mapping[str, Any] | Source | None
    action: Mapping[str, Any] | Action | None
    on_behalf_of: str | None
    confidence: float | None
    priority: float | None
    ttl: float | None
    idempotency_key: str | None
    advise: bool | None
    occurred_at: When | None
    metadata: Mapping[str, Any] | None
    also_realms: Sequence[str] | None


class NoteOptions(TypedDict, total=False):
    """What may come with a memory. None stands for the default, except as the `realm`."""

    realm: str
    kind: str | None
    speaker: str | None
    session: str | None
    occurred_at: When | None
    tags: Sequence[str] | None
    metadata: Mapping[str, Any] | None
    source: Mapping[str, Any] | Source | None
    visibility: str | None
    shared_with: Sequence[str] | None
    key: str | None
    pinned: bool | None
    expires_at: When | None


class Filters(TypedDict, total=False):
    """What narrows a search. The defaults are the realm `default` and a limit of 10."""

    realm: str
    limit: int | None
    session: str | None
    since: When | None
    until: When | None
    kind: str | None
    tags: Sequence[str] | None
    where: Mapping[str, Any] | None
    as_of: When | None
    also_realms: Sequence[str] | None
    now: When | None


class ForgetFilters(TypedDict, total=False):
    """What `forget_where` deletes. All that are given must hold, and none may be empty."""

    session: str
    since: When
    until: When
    kind: str
    tags: Sequence[str]
    where: Mapping[str, Any]
    as_of: When


def given(options: Mapping[str, object]) -> dict[str, object]:
    """The options that are not None. A realm of None is refused: it is most likely a user's id
    that is missing, and all such users would share one memory."""
    if "realm" in options:
        parse_realm(options["realm"])
    return drop_none(**options)


def parse_request(text: str, options: Mapping[str, object]) -> Request:
    return parse(Request, {"text": text} | given(options))


def parse_query(query: str, filters: Mapping[str, object]) -> Query:
    return parse(Query, {"query": query} | given(filters))


def parse_forget_filters(realm: object, filters: Mapping[str, object]) -> Query:
    names = ", ".join(ForgetFilters.__annotations__)
    if unknown := [name for name in filters if name not in ForgetFilters.__annotations__]:
        raise InvalidInput(f"forget_where has no filter {unknown[0][:64]!r}. Use {names}.")
    if empty := [name for name, value in filters.items() if not value]:
        raise InvalidInput(
            f"The filter {empty[0]} is empty, so nothing was deleted. Give it a value, or leave "
            "it out."
        )
    query = parse_query("*", {**filters, "realm": parse_realm(realm)})
    if not (query.filtered or query.session):
        raise InvalidInput(f"Give at least one filter: {names}. `erase` deletes a whole realm.")
    return query


def parse_notes(items: object) -> list[Note]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InvalidInput("items must be an iterable of mappings, each with a `text`.")
    return [
        parse(Note, given(item) if isinstance(item, Mapping) else item, f"items.{n}")
        for n, item in enumerate(items)
    ]


def parse_messages(messages: object) -> list[ChatMessage]:
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise InvalidInput("messages must be a list of mappings, each with `role` and `content`.")
    return [
        parse(ChatMessage, _as_fields(message), f"messages.{n}")
        for n, message in enumerate(messages)
    ]


def _as_fields(message: object) -> object:
    """A message as a dict. Apps append the Pydantic object that their model's SDK returns."""
    if isinstance(message, BaseModel):
        return message.model_dump()
    return dict(message) if isinstance(message, Mapping) else message


def parse_name(value: object, what: str) -> str:
    return parse(Name, value, what)


def parse_optional_name(value: object, what: str) -> str | None:
    return None if value is None else parse_name(value, what)


def parse_realm(realm: object) -> str:
    if realm is None:
        raise InvalidInput("realm is None. Name the user, tenant or project that this is for.")
    return parse_name(realm, "realm")


def parse_realm_filter(realm: object) -> str | None:
    """Parse the realm that a listing keeps to. None stands for every realm."""
    return parse_optional_name(realm, "realm")


def parse_limit(limit: object) -> int:
    return parse(Limit, limit, "limit")


def parse_page(limit: object, offset: object) -> tuple[int, int]:
    return parse_limit(limit), parse(Offset, offset, "offset")


def parse_optional_page(limit: object, offset: object) -> tuple[int | None, int]:
    return None if limit is None else parse_limit(limit), parse(Offset, offset, "offset")


def parse_run_id(trace_id: object) -> UUID:
    return parse_id(trace_id, "run")


def parse_cursor(trace_id: str | None) -> UUID | None:
    return None if trace_id is None else parse_run_id(trace_id)


def parse_choice(value: object, choices: Sequence[str], what: str) -> str:
    if value not in choices:
        raise InvalidInput(f"{what} should be {' or '.join(map(repr, choices))}.")
    return str(value)


def parse_timeout(timeout: float | None, *, until_ended: bool = False) -> Wait:
    seconds = None if timeout is None else parse(_Timeout, timeout, "timeout")
    return Wait(seconds, until_ended=bool(until_ended))


def parse_since(since: object) -> datetime | None:
    return None if since is None else parse(Since, since, "since")


def parse_reason(reason: object) -> str | None:
    """Parse a reason. An empty one is none."""
    is_empty = reason is None or (isinstance(reason, str) and not reason.strip())
    return None if is_empty else redact(parse(Sentence, reason, "reason"))


def parse_operator(by: object) -> str:
    """Who does something, which by default is the user of this process."""
    try:
        return parse_name(getpass.getuser() if by is None else by, "by")
    except (KeyError, OSError):
        raise InvalidInput("This user has no login name. Give yours as `by`, or --by.") from None


def parse_reply(
    approved: object,
    by: object,
    reason: object,
    arguments: object = None,
    version: object = None,
    standing: object = None,
) -> Reply:
    return Reply(
        parse(bool, approved, "approved"),
        parse_name(by, "by"),
        parse_reason(reason),
        None if arguments is None else parse(Json, arguments, "arguments"),
        None if version is None else parse(int, version, "version"),
        None if standing is None else parse(StandingTerms, standing, "standing"),
    )
