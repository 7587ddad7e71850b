"""Memories, the queries that find them, and the results."""

import re
from datetime import date, datetime
from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from antahkarana.contracts.documents import Citation
from antahkarana.contracts.request import DEFAULT, Source
from antahkarana.contracts.values import (
    Frozen,
    Limit,
    LocalMoment,
    Metadata,
    Moment,
    Name,
    Names,
    OtherRealms,
    Since,
    Text,
    Until,
)

NOT_A_DOCUMENT = "kind can't be 'document'. Store a document with `documents.put`."
OPERATORS = ("eq", "ne", "gt", "gte", "lt", "lte", "in")
_FOREIGN_NAME = re.compile(
    r"^\$|[<>=~]\s*$"
    r"|__(eq|ne|[gl]te?|n?in|not_in|isnull|range|i?(contains|exact|regex|like|\w+swith))$"
)


class Kind(StrEnum):
    """The kind of a memory. Of what the app stores itself, only an episode can fade."""

    FACT = "fact"
    """A statement about the world. This is the default."""
    EPISODE = "episode"
    """One thing that happened or was said. Runs store these."""
    PREFERENCE = "preference"
    """What somebody likes or wants."""
    CORRECTION = "correction"
    """A fix for an earlier mistake."""
    FRUSTRATION = "frustration"
    """A complaint or a sign of annoyance."""
    MILESTONE = "milestone"
    """An achievement or a turning point."""
    WISDOM = "wisdom"
    """A generalisation from recurring episodes."""
    BELIEF = "belief"
    """A standing principle."""
    INSTRUCTION = "instruction"
    """A standing instruction that the app sets. It is in every context block of its speaker."""
    SYMBOL = "symbol"
    """A function or class stored by `index_code`."""
    DOCUMENT = "document"
    """A piece of a document. Its metadata has `document`, `title`, `url`, `heading` and `page`."""


class Visibility(StrEnum):
    """Which realms can recall a memory."""

    PRIVATE = "private"
    """Only its own realm."""
    SHARED = "shared"
    """Its own realm, and those in `shared_with`."""
    GLOBAL = "global"
    """Every realm."""


class Origin(StrEnum):
    """What wrote a memory."""

    APP = "app"
    """The app, by a call such as `remember`."""
    RUN = "run"
    """A run with no action."""
    PROPOSAL = "proposal"
    """A run with an action. Such a memory never counts as evidence for an action."""
    CYCLE = "cycle"
    """A background cycle."""


class Form(StrEnum):
    """What a stored message does, which decides where it may be shown."""

    STATEMENT = "statement"
    """Tells something, and may ask something too."""
    QUESTION = "question"
    """Only asks, and may mention a fact in passing. It can be context, but never an answer."""
    FILLER = "filler"
    """Consent or small talk. `recall` finds it, but it is never context or an answer."""


class Link(StrEnum):
    """The kind of an edge between two memories."""

    NAME = "name"
    """Both mention the same rare name, or the same entity of a triplet."""
    CALLS = "calls"
    """One code symbol calls the other."""
    TOGETHER = "together"
    """They have been recalled together."""
    RIVAL = "rival"
    """They seem to contradict. The weight is the chance that the later replaces the earlier."""
    CITES = "cites"
    """From wisdom to an episode behind it."""
    COPY = "copy"
    """From a duplicate to the memory that it was merged into."""
    VERSION = "version"
    """From a memory's text before an `update` to the memory."""


class Note(Frozen, frozen=True):
    """A memory to store."""

    text: Text
    """What to remember."""
    realm: Name = DEFAULT
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    kind: Kind = Kind.FACT
    """The kind of memory."""
    speaker: Name | None = None
    """Who said it."""
    session: Name | None = None
    """The conversation that it came from."""
    occurred_at: LocalMoment | None = None
    """When it happened. The default is now."""
    tags: Names = ()
    """Labels that recall can match and filter by."""
    metadata: Metadata = {}
    """Your own JSON data, which recall can filter by with `where`."""
    source: Source = Source()
    """Where it came from."""
    visibility: Visibility = Visibility.PRIVATE
    """Which realms can recall it."""
    shared_with: Names = ()
    """The other realms that can recall it, when its visibility is `shared`."""
    key: Name | None = None
    """A later memory with the same key supersedes this one."""
    pinned: bool = False
    """Whether it never fades, and is in every context block of its realm."""
    expires_at: Moment | None = None
    """It fades at this time, even if it is pinned."""

    @model_validator(mode="before")
    @classmethod
    def _default_to_shared(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("shared_with"):
            return {"visibility": Visibility.SHARED, **fields}
        return fields

    @model_validator(mode="after")
    def _check_sharing(self) -> Self:
        if bool(self.shared_with) != (self.visibility is Visibility.SHARED):
            raise ValueError("visibility 'shared' and the realms in shared_with go together")
        return self


class Changes(Frozen, frozen=True):
    """What `update` changes in a memory. A field that is None stays as it is."""

    text: Text | None = None
    """The new text. The old one is kept as a version."""
    tags: Names | None = None
    """These replace all its tags."""
    metadata: Metadata | None = None
    """This replaces all its metadata."""
    pinned: bool | None = None
    """Whether it never fades, and is in every context block of its realm."""


class Query(Frozen, frozen=True):
    """A search of memory, with its filters."""

    query: Text
    """The text to search for."""
    realm: Name = DEFAULT
    """The realm to search."""
    limit: Limit = 10
    """The greatest number of results."""
    session: Name | None = None
    """The current conversation, whose recent recalls help to rank a follow-up question."""
    since: Since | None = None
    """Only memories that occurred at or after this time."""
    until: Until | None = None
    """Only memories that occurred up to this time. A date includes its whole day."""
    kind: Kind | None = None
    """Only memories of this kind."""
    tags: Names = ()
    """Only memories with these tags."""
    where: Metadata = {}
    """A filter on metadata. Each key has a value, or tests such as `{"gte": 3}`."""
    as_of: Until | None = None
    """Search the memories that were current at this time, even if superseded since."""
    also_realms: OtherRealms = ()
    """Other realms to search too, in one ranking."""
    now: LocalMoment | None = None
    """The moment from which "last week" counts. Its UTC offset says which day it is."""

    @field_validator("where")
    @classmethod
    def _normalise_where(cls, where: dict[str, Any]) -> dict[str, dict[str, Any]]:
        normalised = {
            k: test if isinstance(test, dict) else {"eq": test} for k, test in where.items()
        }
        for name, test in normalised.items():
            if not test:
                raise ValueError(f"has no test for {name!r}; use {', '.join(OPERATORS)}")
            if _is_foreign_syntax(name, where[name]):
                raise ValueError(
                    f"has {name!r}, which we can't interpret; give each metadata key a value or "
                    "tests such as {'gte': 3}, all of which must hold"
                )
        for operator, value in (pair for test in normalised.values() for pair in test.items()):
            if operator not in OPERATORS:
                raise ValueError(f"has the operator {operator!r}; use {', '.join(OPERATORS)}")
            if operator == "in" and not isinstance(value, list):
                raise ValueError("needs a list for 'in'")
            if operator[0] in "gl" and type(value) not in (int, float, str):
                raise ValueError(f"needs a number or a string for {operator!r}")
        return normalised

    @property
    def realms(self) -> tuple[str, ...]:
        """Every realm that is searched."""
        return (self.realm, *self.also_realms)

    @property
    def filtered(self) -> bool:
        """Whether any filter is set."""
        return any((self.since, self.until, self.kind, self.tags, self.where, self.as_of))


def _is_foreign_syntax(name: str, test: object) -> bool:
    """Detect another product's filter syntax, such as `$or`, `AND: [...]` or `n__gte`.

    Read as a metadata key, it would silently match nothing.
    """
    joins = name.lower() in ("and", "or", "not", "nor") and isinstance(test, list | dict)
    items = test if isinstance(test, list) else ()
    lists_tests = any(isinstance(item, dict) and item.keys() & set(OPERATORS) for item in items)
    return joins or lists_tests or bool(_FOREIGN_NAME.search(name))


class Memory(Frozen, frozen=True):
    """A stored memory."""

    id: str
    """The id to pass to `history`, `forget` or `restore`."""
    text: str
    """The whole text."""
    realm: str
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    kind: Kind
    """The kind of memory."""
    speaker: str | None
    """Who said it."""
    session: str | None
    """The conversation that it came from."""
    occurred_at: datetime
    """When it happened."""
    tags: tuple[str, ...]
    """Labels that recall can match and filter by."""
    metadata: dict[str, Any]
    """Your own JSON data, which recall can filter by with `where`."""
    source: Source
    """Where it came from."""
    trust: float
    """The trust that the current policy gives its source, from 0 to 1."""
    confidence: float
    """A cautious estimate that it is true. Each confirmation raises it."""
    visibility: Visibility
    """Which realms can recall it."""
    shared_with: tuple[str, ...]
    """The other realms that can recall it, when its visibility is `shared`."""
    key: str | None
    """A later memory with the same key supersedes this one."""
    superseded_at: datetime | None
    """When a later memory replaced it, if one has."""
    strength: float
    """How fresh it is, falling from 1 while it is not used. A weak memory fades."""
    faded_at: datetime | None
    """When it faded, if it has. `restore` brings it back."""
    short_form: str | None
    """A shorter wording of the text, if one has been made."""
    pinned: bool = False
    """Whether it never fades, and is in every context block of its realm."""
    revised_at: datetime | None = None
    """When `update` gave it this text, if it did."""
    expires_at: datetime | None = None
    """When it fades, if it was given an end."""


class Recalled(Memory, frozen=True):
    """A memory that recall found, with its ranking."""

    score: float
    """Its ranking score. Scores can be compared only within one query."""
    why: dict[str, float]
    """What each phase of recall added to the score."""
    relevance: float
    """From 0 to 1, and unlike the score it can be compared across queries."""
    excerpt: str
    """The passage that matched. For a short memory, the whole text."""
    contradicted_by: str | None = None
    """The id of a later memory that may contradict this one. It is a guess, and both may hold."""
    keywords_only: bool = False
    """The embedder was down, so the search matched keywords only."""


class Context(Frozen, frozen=True):
    """What to show a model with a message."""

    text: str
    """The block for the prompt. It is empty when there is nothing worth showing."""
    memories: tuple[Recalled, ...]
    """Exactly the memories that the block shows, in its order."""
    documents: tuple[Citation, ...] = ()
    """The passages of documents that it quotes, in its order."""


class Event(Frozen, frozen=True):
    """Something that a memory gives a date to."""

    text: str
    """A quote: the sentence that tells of it."""
    memory_id: str
    """The memory that it is quoted from."""
    speaker: str | None
    """Who said it."""
    source: str
    """The provenance of that memory."""
    said_at: datetime
    """When it was said."""
    first: date
    """Its first day. Where the words have two readings, the days cover both."""
    last: date
    """Its last day."""
    repeats: Literal["weekly", "yearly"] | None = None
    """How often it comes round again."""
    changed_by: str | None = None
    """The id of a later memory that may change or cancel it. It is a guess."""


class Tension(Frozen, frozen=True):
    """Two statements that seem to contradict each other. Both stay until it is resolved."""

    older: Memory
    """The earlier statement."""
    newer: Memory
    """The later statement."""
    chance: float
    """The estimated chance that the later one replaces the earlier."""


def triplet_text(subject: str, predicate: str, object: str) -> str:
    """The text of the memory that stores a triplet."""
    return f"{subject} {predicate.replace('_', ' ')} {object}"


class Triplet(Frozen, frozen=True):
    """A fact in three parts, such as Ines, owns, billing."""

    subject: Name
    """Who or what the fact is about."""
    predicate: Name
    """The relation."""
    object: Name
    """What the subject is related to."""
    memory_id: str
    """The memory that stores the fact."""
