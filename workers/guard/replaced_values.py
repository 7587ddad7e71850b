"""The council's evidence that an action uses a value which has been corrected or superseded."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.memory import Origin
from antahkarana.contracts.request import Action
from antahkarana.contracts.values import Frozen
from antahkarana.memory.lifecycle import is_superseded, statement_order
from antahkarana.memory.speakers import is_assistant
from antahkarana.models.memory import contradictions, memories, memory_keys
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.reading.reader import is_ordinary_word, read
from antahkarana.reading.words import is_figure, term_id, terms, words

COMPARED_CHARACTERS = 10_000
MAX_ARGUMENTS = 50
MAX_VALUE_CHARACTERS = 200
"""A longer argument is prose, and may mention an old value without using it."""
MAX_MENTIONS = 20
DISTINCTIVE = 5
"""A figure of this many characters doesn't occur in a memory by chance."""


class Replacement(Frozen, frozen=True):
    old: str
    new: str | None
    """The id of the later memory, or None if it has been forgotten."""


class Argument(NamedTuple):
    names: frozenset[str]
    """The stems of its own name, and of the names that it is nested under."""
    value: str


def find_corrected(
    db: Connection, partition: PartitionRow, action: Action, supporting: Sequence[MemoryRow]
) -> Replacement | None:
    """A statement with no key whose value the action uses, and the statement that replaced it.

    The keyword index finds it, so it need not have been recalled.
    """
    arguments = list(islice(_arguments(action.arguments, frozenset()), MAX_ARGUMENTS))
    if not arguments:
        return None
    lookups = [[term_id(term) for term in _rarest_first(each.value)] for each in arguments]
    positions = contradictions.with_keywords(db, partition.id, lookups, MAX_MENTIONS)
    if not (edges := contradictions.successors(db, positions)):
        return None
    rows = memories.by_position(db, [*positions, *(other for _, other in edges)])
    by_position = {row.position: row for row in rows if row.realm == partition.realm}
    supports = {memory.position for memory in supporting}
    for position, other in sorted(edges, reverse=True):
        old = by_position.get(position)
        new = by_position.get(other)
        if old is None or new is None or old.key or not _has_replaced(new, old):
            continue
        if not (read(old.text).is_understood and read(new.text).is_understood):
            continue
        replaced = _replaced_terms(old, new)
        for argument in arguments:
            if (
                _uses(argument, old, replaced)
                and _is_no_coincidence(argument, old, recalled=bool({position, other} & supports))
                and not any(_says_again(row, argument, new) for row in by_position.values())
            ):
                return Replacement(old=str(old.id), new=str(new.id))
    return None


def find_outdated(
    db: Connection, action: Action, used: Sequence[MemoryRow], at: datetime
) -> Replacement | None:
    """A superseded memory that the action cites, or a key's old value that it uses."""
    arguments = json.dumps(action.arguments, ensure_ascii=False)
    given = set(terms(arguments[:COMPARED_CHARACTERS]))
    for memory in used:
        if is_superseded(memory, at):
            return Replacement(old=str(memory.id), new=_successor(db, memory, at))
        if not memory.key:
            continue
        current = _terms(memory)
        for version in memory_keys.history(db, memory.realm, memory.key, limit=5):
            old = _terms(version)
            prefers_old = len(given & (old - current)) > len(given & (current - old))
            if is_superseded(version, at) and prefers_old:
                return Replacement(old=str(version.id), new=str(memory.id))
    return None


def _successor(db: Connection, memory: MemoryRow, at: datetime) -> str | None:
    if memory.key:
        later = memory_keys.history(db, memory.realm, memory.key)
    else:
        edges = contradictions.successors(db, [memory.position])
        later = memories.by_position(db, [other for _, other in edges])
    return next((str(row.id) for row in later if not is_superseded(row, at)), None)


def _arguments(node: Any, names: frozenset[str]) -> Iterator[Argument]:
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _arguments(child, names | set(terms(name[:MAX_VALUE_CHARACTERS])))
    elif isinstance(node, list | tuple):
        for child in node:
            yield from _arguments(child, names)
    elif node is not None and not isinstance(node, bool):
        value = str(node).removesuffix(".0")
        if len(value) <= MAX_VALUE_CHARACTERS and terms(value):
            yield Argument(names, value)


def _rarest_first(value: str) -> list[str]:
    return sorted(set(terms(value)), key=lambda term: (is_figure(term), len(term)), reverse=True)


def _terms(memory: MemoryRow) -> set[str]:
    return set(terms(memory.text[:COMPARED_CHARACTERS]))


def _has_replaced(new: MemoryRow, old: MemoryRow) -> bool:
    if bool(old.superseded_at) != bool(new.superseded_at):
        return bool(old.superseded_at)
    return statement_order(new) > statement_order(old)


def _replaced_terms(old: MemoryRow, new: MemoryRow) -> set[str]:
    """The old value, as the parser reads it. Failing that, all that the new text has dropped."""
    earlier = read(old.text)
    later = read(new.text)
    conflicts = [
        later.conflict_with(earlier, 0.0, same_session=True),
        later.correction_of(earlier, adjacent=True),
    ]
    words = [word for conflict in conflicts for word in conflict.replaced]
    return set(terms(" ".join(words))) or _terms(old) - _terms(new)


def _uses(argument: Argument, old: MemoryRow, replaced: set[str]) -> bool:
    """The argument is the old value, or at least the part of it that has changed."""
    given = set(terms(argument.value))
    figures = set(filter(is_figure, replaced))
    return given <= _terms(old) and bool(given & replaced) and (figures <= given or not figures)


def _is_no_coincidence(argument: Argument, old: MemoryRow, *, recalled: bool) -> bool:
    """Whether a match counts. A short number or a common word needs the same subject too."""
    given = terms(argument.value)
    if any(map(is_figure, given)):
        distinctive = len(argument.value) >= DISTINCTIVE
    else:
        distinctive = not all(map(is_ordinary_word, words(argument.value)))
    named = not argument.names.isdisjoint(_terms(old))
    return distinctive or named or (recalled and len(argument.value) >= 3)


def _says_again(memory: MemoryRow, argument: Argument, correction: MemoryRow) -> bool:
    """Whether a memory restates the value. An action's message doesn't, or a retry would pass."""
    if memory.origin in (Origin.PROPOSAL, Origin.CYCLE) or is_assistant(memory.speaker):
        return False
    if memory.superseded_at or statement_order(memory) <= statement_order(correction):
        return False
    return set(terms(argument.value)) <= read(memory.text[:COMPARED_CHARACTERS]).affirmed_terms
