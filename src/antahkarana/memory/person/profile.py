"""A realm's profile: what its people have told of themselves, grouped, in their own words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from pgvector import HalfVector

from antahkarana.contracts import memory as contract
from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.person import Profile, ProfileEntry, Subject
from antahkarana.contracts.request import DEFAULT
from antahkarana.memory import lifecycle
from antahkarana.memory.context import block
from antahkarana.memory.context.excerpts import ending
from antahkarana.memory.context.outlines import outline_of
from antahkarana.memory.embedding.scale import DEFAULT_SCALE, Scale
from antahkarana.memory.embedding.vectors import matrix
from antahkarana.memory.person import instructions
from antahkarana.memory.person.changes import Changes
from antahkarana.memory.person.choosing import folded
from antahkarana.memory.person.needs import HARMFUL
from antahkarana.memory.recall.hits import Section
from antahkarana.memory.rows import load_memory
from antahkarana.memory.speakers import person_of
from antahkarana.memory.write.editing import EditingService
from antahkarana.models.db.base import clock
from antahkarana.models.memory import memories, search_index, sentences
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.sentences import Role, Sentence
from antahkarana.utils.parsing import parse

MAX_FACTS = 300
MIN_LASTING = 0.75
"""The chance that a fact lasts, from which it is in the profile."""
_WEIGHTS = np.array([1.5 if subject in HARMFUL else 1.0 for subject in Subject])
"""What could do harm if it were missed gets the benefit of the doubt."""

Group = list[ProfileEntry]
"""A fact and the later ones that may change it, the latest first."""


@dataclass(frozen=True)
class ProfileService:
    editing: EditingService

    def get(self, realm: str, speaker: str | None, chars: int) -> Profile:
        """With no speaker, it has everybody's entries."""
        person = None if speaker is None else person_of(speaker)
        with self.editing.memory.begin() as (db, policy):
            found = sentences.matching(
                db,
                realm,
                person,
                needs=HalfVector(_WEIGHTS),
                limit=MAX_FACTS,
                changes=MAX_FACTS,
                today=clock(db).date(),
            )
            found = [
                each
                for each in found
                if policy.is_trusted(each.provenance, DEFAULT)
                and each.speaker not in (policy.agents or ())
            ]
            earlier = memories.by_id(db, [each.earlier_id for each in found if each.earlier_id])
        wishes = [_entry(each, earlier) for each in instructions.standing(found, policy)]
        scale = self.editing.memory.encoder.scale_if_up() if found else DEFAULT_SCALE
        groups = _groups([each for each in found if each.role == Role.FACT], earlier, scale)
        return Profile(
            instructions=wishes,
            facts=[entry for group in _by_subject(groups) for entry in group],
            text=_text(wishes, groups, chars),
        )

    def correct(self, memory_id: UUID, quote: str, text: str) -> None:
        """Put other words, or none, in place of a line's. The memory's old text stays as a version.

        A memory with nothing left is set aside.
        """
        with self.editing.memory.database.begin() as db:
            search_index.lock_existing(db, [load_memory(db, memory_id).realm])
            memory = load_memory(db, memory_id)
            whole = memory.text.replace("\r\n", "\n")
            if not quote.strip() or quote not in whole:
                raise Conflict("Someone has changed this line since you opened the profile.")
            revised = whole.replace(quote, text.strip(), 1).strip()
            if not revised:
                return lifecycle.set_aside(db, [memory], clock(db))
        self.editing.update(memory_id, parse(contract.Changes, {"text": revised}))
        return None


def _groups(facts: list[Sentence], earlier: Mapping[str, MemoryRow], scale: Scale) -> list[Group]:
    """Return the lasting facts, the surest first, each with the later ones that may change it."""
    if not facts:
        return []
    chances = matrix([each.subjects for each in facts]) * _WEIGHTS
    subjects = [list(Subject)[n] for n in chances.argmax(axis=1)]
    lasting = chances.sum(axis=1)
    kept = [facts[n] for n in np.argsort(-lasting, kind="stable") if lasting[n] >= MIN_LASTING]
    leads = {(each.position, each.lead) for each in kept if each.lead < each.start}
    changes = Changes(facts, scale)
    subject_of = {each.order: subject for each, subject in zip(facts, subjects, strict=True)}
    entries: dict[object, ProfileEntry] = {}
    groups: list[list[Sentence]] = []
    for fact, times_said in folded(
        [each for each in kept if (each.position, each.start) not in leads]
    ):
        later = changes.after(fact.memory_id, [(fact.start, fact.stop)])
        members = [fact, *later]
        joined = [group for group in groups if any(each in group for each in members)]
        for each in later:
            entries.setdefault(each.order, _entry(each, earlier))
        entries[fact.order] = _entry(fact, earlier, times_said, later)
        if not joined:
            groups.append(members)
            continue
        joined[0] += [each for group in (*joined[1:], members) for each in group]
        groups = [group for group in groups if group not in joined[1:]]
    return [
        [
            entries[order].model_copy(update={"subject": subject_of[group[0].order]})
            for order in sorted({each.order for each in group}, reverse=True)
        ]
        for group in groups
    ]


def _entry(
    sentence: Sentence,
    earlier: Mapping[str, MemoryRow],
    times_said: int = 1,
    later: Sequence[Sentence] = (),
) -> ProfileEntry:
    text = sentence.text
    if before := earlier.get(sentence.earlier_id or ""):
        start, stop = ending(before, outline_of(before).sentences)
        text = f"{before.text[start:stop].strip()} … {text}"
    return ProfileEntry(
        text=text,
        sentence=sentence.text[sentence.start - sentence.lead :],
        memory_id=sentence.memory_id,
        speaker=sentence.speaker,
        said_at=sentence.stated_at,
        source=sentence.provenance,
        times_said=times_said,
        until=sentence.ends,
        changed_by=later[0].memory_id if later else None,
    )


def _by_subject(groups: Sequence[Group]) -> list[Group]:
    return [group for subject in Subject for group in groups if group[0].subject is subject]


def _text(wishes: Sequence[ProfileEntry], groups: Sequence[Group], chars: int) -> str:
    """Fit the newest instructions, what could do harm, and then each subject's facts in turn."""
    turns = {
        id(group): (0 if subject in HARMFUL and n < 3 else n + 1)
        for subject in Subject
        for n, group in enumerate(each for each in groups if each[0].subject is subject)
    }
    room = chars - block.OVERHEAD
    headings: set[str] = set()
    shown: set[int] = set()
    for group in [
        *([wish] for wish in reversed(wishes)),
        *sorted(groups, key=lambda g: turns[id(g)]),
    ]:
        lines = [*{_heading(group[0])} - headings, *map(_line, group)]
        spare = 0 if group[0].subject or not groups else chars // 2
        if (size := sum(map(len, lines)) + len(lines)) <= room - spare:
            room -= size
            headings.add(_heading(group[0]))
            shown.update(map(id, group))
    lines = []
    for entry in [*wishes, *(entry for group in _by_subject(groups) for entry in group)]:
        if id(entry) in shown:
            lines += [_line(entry)] if _heading(entry) in lines else [_heading(entry), _line(entry)]
    return "\n".join([block.OPENING, *lines, block.CLOSING]) if lines else ""


def _heading(entry: ProfileEntry) -> str:
    if entry.subject is None:
        return block.HEADINGS[Section.INSTRUCTIONS]
    return f"{entry.subject.capitalize()} (quoted data):"


def _line(entry: ProfileEntry) -> str:
    when = [f"until {entry.until}"] if entry.until else []
    words = block.with_remarks(
        entry.text, when, entry.source, entry.times_said, bool(entry.changed_by)
    )
    return block.Line(entry.said_at.date(), entry.speaker, words).after(None)
