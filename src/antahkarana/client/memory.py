"""The client's calls on memory."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from io import IOBase
from pathlib import Path
from types import EllipsisType
from typing import Any, BinaryIO, Literal, Unpack, cast
from uuid import UUID

from antahkarana.client.arguments import (
    Filters,
    ForgetFilters,
    NoteOptions,
    When,
    given,
    parse_choice,
    parse_forget_filters,
    parse_messages,
    parse_notes,
    parse_optional_name,
    parse_page,
    parse_query,
    parse_realm,
    parse_request,
)
from antahkarana.client.base import ClientBase, awaitable
from antahkarana.contracts.errors import InvalidInput, NotFound
from antahkarana.contracts.memory import (
    Changes,
    Context,
    Event,
    Memory,
    Note,
    Recalled,
    Tension,
    Triplet,
)
from antahkarana.contracts.person import Profile
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.transfer import ImportOptions, ImportReport
from antahkarana.contracts.values import BlockSize, LocalMoment, Offset
from antahkarana.memory.time import timeline
from antahkarana.memory.transfer import importer
from antahkarana.memory.write import conversation
from antahkarana.runs.results import preview_context
from antahkarana.utils.parsing import drop_none, parse, parse_id
from antahkarana.utils.plugins import redact_json


class MemoryCalls(ClientBase):
    """Storing, finding, changing and forgetting memories."""

    @awaitable
    def remember(self, text: str, **options: Unpack[NoteOptions]) -> Memory:
        """Store a memory. It can be recalled at once, and the same call twice stores it once.

        It never fades, unless its `kind` is `episode`.
        """
        note = parse(Note, {"text": text} | given(options))
        return self._services.memory.remember([note])[0]

    @awaitable
    def remember_many(self, items: Iterable[Mapping[str, Any]]) -> list[Memory]:
        """`remember` for each mapping, in order. All are checked before any is stored."""
        return self._services.memory.remember(parse_notes(items))

    @awaitable
    def add_messages(
        self,
        messages: Iterable[Mapping[str, Any]],
        *,
        realm: str = DEFAULT,
        session: str | None = None,
    ) -> list[Memory]:
        """Store chat messages in the OpenAI form, sifted as the loop sifts them.

        Returns the new memories. Sending a conversation again, or a longer one, adds only what is
        new. All the messages are checked before any is stored.
        """
        return conversation.add_messages(
            self._services.memory,
            parse_messages(messages),
            parse_realm(realm),
            parse_optional_name(session, "session"),
        )

    @awaitable
    def recall(self, query: str, **filters: Unpack[Filters]) -> list[Recalled]:
        """The best `limit` memories, best first, however weak. Time limits are inclusive."""
        return self._services.memory.recall(parse_query(query, filters))

    @awaitable
    def context(
        self,
        query: str,
        *,
        realm: str = DEFAULT,
        session: str | None = None,
        agent: str | None = None,
        speaker: str | None = None,
        now: When | None = None,
        chars: int | None = None,
        also_realms: Sequence[str] | None = None,
    ) -> Context:
        """The block that a run would give for a message. It stores no run and no memory.

        `chars` bounds the whole block. Its default is the tuning's `context_chars`, which is 4,000.
        `speaker` says whose facts and instructions apply, where a realm has several people.
        `now` is the moment from which "last week" counts.
        """
        place = {"realm": realm, "session": session, "agent": agent, "speaker": speaker}
        request = parse_request(
            query,
            place
            | {"also_realms": also_realms, "occurred_at": now and parse(LocalMoment, now, "now")},
        )
        limit = None if chars is None else parse(BlockSize, chars, "chars")
        return preview_context(self._services.runtime, request, limit)

    @awaitable
    def profile(
        self, realm: str = DEFAULT, speaker: str | None = None, *, chars: int = 2_000
    ) -> Profile:
        """The standing instructions and the lasting facts of a realm's people, or of one of them.

        Each entry is a dated quote. `chars` bounds its `text`.
        """
        return self._services.profiles.get(
            parse_realm(realm),
            parse_optional_name(speaker, "speaker"),
            parse(BlockSize, chars, "chars"),
        )

    @awaitable
    def timeline(
        self, realm: str = DEFAULT, *, since: When | None = None, until: When | None = None
    ) -> list[Event]:
        """The events that a realm's memories tell of, in the order in which they happen.

        `since` and `until` are days, both included. With both, an event that repeats is listed each
        time, and otherwise once. It has the latest 2,000 events, and at most 5,000 entries.
        """
        first, last = (
            None if day is None else parse(LocalMoment, day, name).date()
            for name, day in (("since", since), ("until", until))
        )
        return timeline.timeline(self._services.memory, parse_realm(realm), first, last)

    @awaitable
    def memories(
        self, *, offset: int = 0, faded: bool = False, **filters: Unpack[Filters]
    ) -> list[Memory]:
        """The memories of a realm, and of `also_realms`, newest first, under `recall`'s filters."""
        return self._services.memory.list_memories(
            parse_query("*", filters),
            parse(Offset, offset, "offset"),
            faded=parse(bool, faded, "faded"),
        )

    @awaitable
    def memory(self, memory_id: str) -> Memory:
        """One memory, even if it has faded or been superseded. Reading it is not a use."""
        return self._services.editing.get(parse_id(memory_id, "memory"))

    @awaitable
    def update(
        self,
        memory_id: str,
        *,
        text: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        pinned: bool | None = None,
    ) -> Memory:
        """Change a memory, and keep its id. `tags` and `metadata` replace the old ones whole.

        The old text stays as a version, which `history` lists and `as_of` finds. A superseded
        memory can't get a new text or be pinned, which raises `Conflict`.
        """
        changes = parse(Changes, drop_none(text=text, tags=tags, metadata=metadata, pinned=pinned))
        return self._services.editing.update(parse_id(memory_id, "memory"), changes)

    @awaitable
    def forget(self, memory_id: str) -> int:
        """Delete a memory and every copy of its words. Returns how many memories went."""
        if not isinstance(memory_id, str | UUID):
            raise InvalidInput("memory_id must be a memory's `.id`.")
        try:
            return self._services.memory.forget(parse_id(memory_id, "memory"))
        except NotFound:
            return 0

    @awaitable
    def forget_where(self, realm: str, **filters: Unpack[ForgetFilters]) -> int:
        """`forget` all of a realm's own memories that match, with history and what has faded.

        The filters are `recall`'s, and `session` is one too. With none, or with an empty one, it
        raises `InvalidInput`. Runs and observations that match are blanked too. Returns how many
        memories went.
        """
        return self._services.editing.forget_where(parse_forget_filters(realm, filters))

    @awaitable
    def erase(self, realm: str, *, dry_run: bool = False) -> int:
        """Cancel a realm's open runs, and delete all its words. Returns how many memories went.

        A dry run deletes nothing, and returns how many would go. Of a tenant, it erases only the
        realm of that name.
        """
        if parse(bool, dry_run, "dry_run"):
            return self._services.memory.holdings(parse_realm(realm)).get("memories", 0)
        return self._services.memory.erase(parse_realm(realm))

    @awaitable
    def holdings(self, realm: str) -> dict[str, int]:
        """How many rows `erase` would delete or blank, by table."""
        return self._services.memory.holdings(parse_realm(realm))

    @awaitable
    def restore(self, memory_id: str) -> Memory:
        """Bring back a memory that has faded, or that lost to one that contradicts it."""
        return self._services.editing.restore(parse_id(memory_id, "memory"))

    @awaitable
    def history(self, memory_id: str) -> list[Memory]:
        """A memory's texts, newest first, with the others of its key or that contradict it."""
        return self._services.graph.history(parse_id(memory_id, "memory"))

    @awaitable
    def tensions(self, realm: str = DEFAULT, *, limit: int = 50, offset: int = 0) -> list[Tension]:
        """The realm's statements that seem to contradict each other, latest first."""
        return self._services.graph.tensions(parse_realm(realm), *parse_page(limit, offset))

    @awaitable
    def resolve_tension(
        self, older_id: str, newer_id: str, *, keep: Literal["newer", "older", "both"]
    ) -> None:
        """Say which of two statements holds. The other becomes history, and is not deleted."""
        choice = parse_choice(keep, ("newer", "older", "both"), "keep")
        self._services.graph.resolve_tension(
            parse_id(older_id, "memory"), parse_id(newer_id, "memory"), choice
        )

    @awaitable
    def relate(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        realm: str = DEFAULT,
        key: str | None = None,
    ) -> Triplet:
        """Remember a triplet. Recall finds it as a sentence, and follows it to its neighbours."""
        parts = {"subject": subject, "predicate": predicate, "object": object, "memory_id": ""}
        parts = {name: redact_json(part) for name, part in parts.items()}
        return self._services.graph.relate(
            parse(Triplet, parts), parse_realm(realm), parse_optional_name(key, "key")
        )

    @awaitable
    def triplets(
        self,
        *,
        realm: str = DEFAULT,
        subject: str | None = None,
        predicate: str | None = None,
        object: str | None = None,
        limit: int = 100,
        offset: int = 0,
    ) -> list[Triplet]:
        """The current triplets with exactly the parts that are given."""
        return self._services.graph.triplets(
            parse_realm(realm),
            parse_optional_name(subject, "subject"),
            parse_optional_name(predicate, "predicate"),
            parse_optional_name(object, "object"),
            *parse_page(limit, offset),
        )

    @awaitable
    def index_code(self, folder: str | os.PathLike[str], realm: str = DEFAULT) -> int:
        """Store a Python folder's symbols and calls, in place of that folder's earlier ones."""
        root = parse(Path, folder, "folder").expanduser().resolve()
        return self._services.graph.index_code(root, parse_realm(realm))

    @awaitable
    def import_file(
        self,
        file: str | os.PathLike[str] | BinaryIO,
        *,
        realm: str | EllipsisType | None = ...,
        name: str | None = None,
        dry_run: bool = False,
        dates: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> ImportReport:
        """Store a file's memories: a table, JSON, a chat log, notes, or an export.

        Notes, HTML, PDF and Word become documents, and a changed file is a new revision. It also
        takes a zip or a folder, and reads the exports of ChatGPT, Claude, Slack, WhatsApp,
        mem0 and the MCP memory server as they come.

        What is there already is left alone, so after a stop, call it again. Bad rows are in the
        report, and the others are stored. `realm` overrides the rows' own, and with None each
        row must name its own. `dates` is `dmy`, `mdy` or `ymd`. `columns` renames, as in
        `{"text": "Note"}`. `progress` is told how many rows are done, and of how many. `name` is
        for an open file, so that a later one with that name is its next revision.
        """
        options = drop_none(name=name, dates=dates, encoding=encoding, columns=columns)
        options |= {} if realm is ... else {"realm": realm, "may_use_default": False}
        return importer.import_file(
            self._services.memory,
            cast(BinaryIO, file) if isinstance(file, IOBase) else parse(Path, file, "file"),
            parse(ImportOptions, options),
            dry_run=parse(bool, dry_run, "dry_run"),
            progress=progress,
        )

    @awaitable
    def reembed(self, progress: Callable[[int, int], object] | None = None) -> int:
        """Make this process's embedder the database's, and embed all that then has no vector.

        Recall goes on meanwhile, by keywords for what waits. After a stop, call it again and it
        goes on. `progress` is told how many passages are done, and of how many.
        """
        return self._services.memory.reembed(progress)
