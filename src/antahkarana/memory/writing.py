"""Storing a memory, so that it can be recalled as soon as the transaction commits."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection

from antahkarana.contracts.memory import Kind, Link, Note, Origin, Visibility
from antahkarana.contracts.policy import Policy
from antahkarana.memory import linking
from antahkarana.memory.belief import Belief
from antahkarana.memory.cue import is_assistant
from antahkarana.memory.drafts import Draft
from antahkarana.memory.traits import traits
from antahkarana.memory.words import labels, spans, term_id, terms
from antahkarana.models import links, memories, search, shelves
from antahkarana.models.base import Record, new_id
from antahkarana.models.memories import Chore

LONG, TOO_LONG = 400, 50_000
"""A text of this many characters is worth a short form. That of a longer one would not be short."""


def write(
    db: Connection, drafts: Sequence[Draft], policy: Policy, model: int | None, now: datetime
) -> list[Record]:
    """Store the drafts in order. One that is already there is confirmed, not stored again."""
    writer = Writer(db, drafts, policy, model, now)
    return [writer.said_before(draft) or writer.add(draft) for draft in drafts]


def audience(note: Note) -> list[str]:
    """The realms on whose shelves a memory stands."""
    if note.visibility is Visibility.GLOBAL:
        return [shelves.GLOBAL]
    return list(dict.fromkeys((note.realm, *note.shared_with)))


def confirm(db: Connection, memory: Record, support: float, **also: object) -> Record:
    belief = belief_of(memory).observe(support)
    if "used_at" not in also:
        return memories.change(db, memory.id, **belief._asdict())
    chores = memory.chores | Chore.CONSOLIDATE * (memory.kind == Kind.EPISODE)
    return revive(db, memory, **belief._asdict(), chores=chores, **also)


def revive(db: Connection, memory: Record, **also: object) -> Record:
    """Change a memory that is wanted again. If it had faded, it comes back."""
    if memory.faded_at and not memory.superseded_at:
        shelves.set_current(db, [memory.turn], True)
    return memories.change(db, memory.id, faded_at=None, **also)


def retire(db: Connection, memory: Record, at: datetime) -> None:
    """Make a memory history, as a later one with its key would."""
    memories.change(db, memory.id, superseded_at=at)
    shelves.set_current(db, [memory.turn], False)


def reinstate(db: Connection, memory: Record, now: datetime) -> Record:
    """Undo `retire`. The edges that it was retired for go, so that the night leaves it alone."""
    others = [edge.other for edge in links.around(db, [memory.turn])]
    for kind in (Link.RIVAL, Link.COPY):
        links.remove(db, kind, [memory.turn], others)
        links.remove(db, kind, others, [memory.turn])
    shelves.set_current(db, [memory.turn], True)
    return memories.change(db, memory.id, superseded_at=None, faded_at=None, used_at=now)


def age(memory: Record) -> tuple[datetime, int]:
    """Sorts memories from the oldest statement to the newest."""
    return memory.stated_at, memory.turn


def belief_of(memory: Record) -> Belief:
    return Belief(memory.belief_mean, memory.belief_variance, memory.observations)


class Writer:
    """Holds the shelves of some drafts until the transaction ends."""

    def __init__(
        self,
        db: Connection,
        drafts: Sequence[Draft],
        policy: Policy,
        model: int | None,
        now: datetime,
    ) -> None:
        self._db, self._policy, self._model, self._now = db, policy, model, now
        realms = [realm for draft in drafts for realm in (draft.note.realm, *audience(draft.note))]
        self._shelves = shelves.take(db, realms)
        self._size = Counter({realm: shelf.passages for realm, shelf in self._shelves.items()})

    def said_before(self, draft: Draft) -> Record | None:
        """The memory that the draft only repeats, confirmed if this is a new witness to it."""
        db, note, now = self._db, draft.note, self._now
        dated, echo = bool(note.occurred_at), is_assistant(note.speaker)
        known = memories.twin(db, note.realm, draft.wording, draft.digest, dated=dated)
        if known is None:
            return memories.worded(db, note.realm, draft.wording) if echo and not dated else None
        if dated or echo:
            return revive(db, known, used_at=now) if known.faded_at else known
        if note.key and known.text != note.text:  # a key's value may differ in its case alone
            return None
        trust = self._policy.trust(note.source.provenance)
        return confirm(db, known, trust, stated_at=now, used_at=now)

    def add(self, draft: Draft) -> Record:
        memory = memories.add(
            self._db,
            **draft.note.model_dump(mode="json", exclude={"occurred_at"}),
            **self._state(draft),
            turn=memories.next_turn(self._db, draft.note.realm, draft.note.session),
            chores=_chores(draft),
            provenance=draft.note.source.provenance,
            traits=traits(draft.note.text),
            names=linking.name_ids(draft.note.text),
            wording=draft.wording,
        )
        self._shelve(memory, draft)
        return memory

    def _state(self, draft: Draft) -> dict[str, Any]:
        """That of a new memory, or what an exported one had."""
        note, occurred_at = draft.note, draft.note.occurred_at or self._now
        state: dict[str, Any] = (
            Belief().observe(self._policy.trust(note.source.provenance))._asdict()
        )
        state |= {"id": new_id(), "origin": draft.origin, "used_at": self._now}
        state |= {"occurred_at": occurred_at, "stated_at": occurred_at}
        state |= {name: value for name, value in draft.kept or () if name in memories.c}
        ends = state.get("superseded_at") or self._supersede(note, occurred_at)
        return state | {"superseded_at": ends, "digest": draft.digest}

    def _supersede(self, note: Note, occurred_at: datetime) -> datetime | None:
        """End the key's earlier memory. Returns when this one ends, if a later one is known."""
        if note.key is None:
            return None
        ended = memories.supersede(self._db, note.realm, note.key, occurred_at)
        shelves.set_current(self._db, [memory.turn for memory in ended], False)
        return memories.successor_time(self._db, note.realm, note.key, occurred_at)

    def _shelve(self, memory: Record, draft: Draft) -> None:
        passages, postings = [], []
        usable = {
            n: one for n, one in enumerate(draft.embeddings) if one and one.model == self._model
        }
        for part, (start, stop) in enumerate(spans(memory.text)):
            found, embedding = terms(memory.text[start:stop]), usable.get(part)
            postings += [(term_id(t), part, n, len(found)) for t, n in Counter(found).items()]
            passages.append(
                {"turn": memory.turn, "part": part, "start": start, "stop": stop}
                | {"length": len(found), "current": not (memory.superseded_at or memory.faded_at)}
                | {
                    "vector": embedding and embedding.half,
                    "tokens": embedding and embedding.tokens,
                }
            )
        postings += [(term_id(tag), 0, 1, 1) for tag in labels(" ".join(memory.tags))]
        packed = to_json(postings).decode()
        for realm in audience(draft.note):
            place = {
                "shelf": self._shelves[realm].id,
                "in_graph": self._size[realm] >= search.EXACT,
            }
            shelves.place(self._db, [one | place for one in passages], packed, memory.speaker)
            self._size[realm] += len(passages)
        if draft.kept is None:  # an export brings its own edges
            linking.link(self._db, memory, self._shelves[audience(draft.note)[0]], usable.get(0))


def _chores(draft: Draft) -> int:
    """What the cycles have to do with a new memory."""
    note = draft.note
    due = {
        Chore.MERGE | Chore.THEME: True,
        Chore.PATTERN: draft.origin is Origin.RUN and not is_assistant(note.speaker),
        Chore.CONSOLIDATE: note.kind is Kind.EPISODE,
        Chore.COMPRESS: LONG < len(note.text) <= TOO_LONG and note.kind is not Kind.SYMBOL,
    }
    return sum(chore for chore, is_due in due.items() if is_due)
