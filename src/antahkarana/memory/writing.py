"""Storing a memory, so that it can be recalled as soon as the transaction commits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic_core import to_json
from sqlalchemy import Connection

from antahkarana.contracts.memory import Kind, Note, Origin, Visibility
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import digest
from antahkarana.memory import linking
from antahkarana.memory.belief import Belief
from antahkarana.memory.cue import ASSISTANTS
from antahkarana.memory.embedding import Embedding
from antahkarana.memory.traits import traits
from antahkarana.memory.words import labels, spans, term_id, terms, wording
from antahkarana.models import memories, search, shelves
from antahkarana.models.base import Record, new_id
from antahkarana.models.memories import Chore

LONG, TOO_LONG = 400, 50_000
"""A text of this many characters is worth a short form. That of a longer one would not be short."""


@dataclass(frozen=True)
class Draft:
    note: Note
    embeddings: Sequence[Embedding | None] = ()
    """For the note's first passages. The others wait to be embedded."""
    origin: Origin = Origin.APP


def write(
    db: Connection, drafts: Sequence[Draft], policy: Policy, model: int | None, now: datetime
) -> list[Record]:
    """Store the drafts in order. One that is already there is confirmed, not stored again."""
    realms = [realm for draft in drafts for realm in (draft.note.realm, *audience(draft.note))]
    writer = _Writer(db, shelves.take(db, realms), model, now)
    return [writer.write(draft, policy.trust(draft.note.source.provenance)) for draft in drafts]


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


def age(memory: Record) -> tuple[datetime, int]:
    """Sorts memories from the oldest statement to the newest."""
    return memory.stated_at, memory.turn


def belief_of(memory: Record) -> Belief:
    return Belief(memory.belief_mean, memory.belief_variance, memory.observations)


class _Writer:
    def __init__(
        self, db: Connection, taken: dict[str, Record], model: int | None, now: datetime
    ) -> None:
        self._db, self._model, self._now = db, model, now
        self._shelves = taken
        self._size = Counter({realm: shelf.passages for realm, shelf in taken.items()})

    def write(self, draft: Draft, trust: float) -> Record:
        db, note = self._db, draft.note
        words = wording(note.text)
        given = digest([words.hex(), note.model_dump(mode="json", exclude={"text"})])
        if known := memories.twin(db, note.realm, words, given, dated=bool(note.occurred_at)):
            if note.occurred_at or _by_assistant(note):  # a retry or an echo, not a new witness
                return revive(db, known, used_at=self._now) if known.faded_at else known
            return confirm(db, known, trust, stated_at=self._now, used_at=self._now)
        if (
            _by_assistant(note)
            and not note.occurred_at
            and (echoed := memories.worded(db, note.realm, words))
        ):
            return echoed
        occurred_at = note.occurred_at or self._now
        superseded_at = self._supersede(note, occurred_at)
        memory = memories.add(
            db,
            **note.model_dump(mode="json", exclude={"occurred_at"}),
            **Belief().observe(trust)._asdict(),
            id=new_id(),
            turn=memories.next_turn(db, note.realm, note.session),
            origin=draft.origin,
            chores=_chores(draft),
            provenance=note.source.provenance,
            occurred_at=occurred_at,
            stated_at=occurred_at,
            superseded_at=superseded_at,
            used_at=self._now,
            traits=traits(note.text),
            names=linking.name_ids(note.text),
            wording=words,
            digest=given,
        )
        self._shelve(memory, draft)
        return memory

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
                | {"length": len(found), "current": memory.superseded_at is None}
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
        linking.link(self._db, memory, self._shelves[audience(draft.note)[0]], usable.get(0))


def _chores(draft: Draft) -> int:
    """What the cycles have to do with a new memory."""
    note = draft.note
    due = {
        Chore.MERGE | Chore.THEME: True,
        Chore.PATTERN: draft.origin is Origin.RUN and not _by_assistant(note),
        Chore.CONSOLIDATE: note.kind is Kind.EPISODE,
        Chore.COMPRESS: LONG < len(note.text) <= TOO_LONG and note.kind is not Kind.SYMBOL,
    }
    return sum(chore for chore, is_due in due.items() if is_due)


def _by_assistant(note: Note) -> bool:
    return (note.speaker or "").lower() in ASSISTANTS
