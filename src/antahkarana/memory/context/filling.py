"""Fills a block's room. A statement goes in only with the later ones that may change it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

from antahkarana.memory import lifecycle
from antahkarana.memory.context import block, excerpts
from antahkarana.memory.context.block import Line
from antahkarana.memory.recall.hits import Hit, Section
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.sentences import Span


class Quote(NamedTuple):
    id: str
    spans: tuple[Span, ...]
    times_said: int = 1
    is_rival: bool = False
    """It is shown because it seems to contradict an earlier memory."""


class Group(NamedTuple):
    """Lines that stand together: those of one day, or a statement and those that may change it."""

    section: Section
    day: date | None = None
    statement: str | None = None
    turn: int = 0


class Filler:
    def __init__(
        self,
        rows: Mapping[str, MemoryRow],
        hit_of: Callable[[str], Hit],
        later_than: Callable[[Quote], Sequence[Quote]] | None,
        room: int,
        today: date,
    ) -> None:
        self._today = today
        self.room = room
        self.shown: dict[str, Hit] = {}
        self._rows = rows
        self._hit_of = hit_of
        self._later_than = later_than
        self._lines: dict[str, Line] = {}
        self._members: dict[Group, list[str]] = {}
        self._last = Group(Section.MEMORIES)
        self._group_of: dict[str, Group] = {}
        self._headings = {section: len(text) + 1 for section, text in block.HEADINGS.items()}
        """The room that each heading will take, until it has."""

    def add(
        self, section: Section, quote: Quote, *, spare: int = 0, stays_last: bool = False
    ) -> bool:
        """Add a quote if it leaves `spare` room. A second quote of a memory joins its line.

        It goes with the other lines of its day, unless it `stays_last`.
        """
        hits = self._with_later(section, quote)
        lines = {
            name: self._lines[name]
            if name in self.shown and hits[name] is self.shown[name]
            else block.memory_line(self._rows[name], hits[name], self._today)
            for name in hits
        }
        is_alone = len(hits) == 1
        group = Group(section, lines[quote.id].day) if is_alone else Group(section, None, quote.id)
        if stays_last and is_alone:
            is_same_day = self._last[:2] == group[:2]
            group = self._last if is_same_day else group._replace(turn=len(self._members))
        self._last = group
        if is_alone and quote.id not in self.shown:
            above = self._members[group][-1:] if group in self._members else None
            size = len(lines[quote.id].after(self._lines[above[0]] if above else None)) + 1
        else:
            size = sum([self._growth(name, lines[name], is_alone) for name in lines])
        size += self._headings[section]
        if size > self.room - spare:
            return False
        self.room -= size
        self._headings[section] = 0
        if not is_alone:
            self._bring_together(group, list(hits))
        elif quote.id not in self.shown:
            self._move(quote.id, group)
        self._lines |= lines
        self.shown |= hits
        return True

    def in_order(self) -> list[Hit]:
        """Return the hits in the block's order. A group stands where its best line would. In it,
        changes are newest first, and instructions are newest last."""
        groups = dict.fromkeys([self._group_of[name] for name in self.shown])
        ordered = []
        for section in Section:
            names = [
                name
                for group in groups
                if group.section is section
                for name in (
                    sorted(self._members[group], key=self._age, reverse=True)
                    if group.statement
                    else self._members[group]
                )
            ]
            if section is Section.INSTRUCTIONS:
                names.sort(key=self._age)
            ordered += [
                hit if hit.section is section else hit.changed(section=section)
                for hit in [self.shown[name] for name in names]
            ]
        return ordered

    def _with_later(self, section: Section, quote: Quote) -> dict[str, Hit]:
        hits: dict[str, Hit] = {}
        waiting = [quote]
        for each in waiting:
            # A guess already brings the latest word on its matter, so only rivals are followed on.
            is_followed = each is quote or each.is_rival
            later = self._later_than(each) if self._later_than and is_followed else ()
            rival = None
            for new in later:
                rival = new.id if new.is_rival else rival
                waiting += [] if new in waiting else [new]
            known = hits if each.id in hits else self.shown
            old = known[each.id] if each.id in known else None  # noqa: SIM401 (it saves a call)
            if old and each is not quote and not later and _covers(old.spans, each.spans[0]):
                hits[each.id] = old
                continue
            hits[each.id] = (old or self._hit_of(each.id)).changed(
                spans=excerpts.joined(old.spans + each.spans) if old else each.spans,
                contradicted_by=rival or (old and old.contradicted_by),
                may_have_changed=bool(later or (old and old.may_have_changed)),
                times_said=max(each.times_said, old.times_said) if old else each.times_said,
                pinned=self._rows[each.id].pinned,
                hidden=False,
                section=section,
            )
        return hits

    def _growth(self, name: str, line: Line, stays: bool) -> int:
        """At most this. A line that moves needs its own date, and so may the one below it."""
        if name not in self._lines:
            return len(line.after(None)) + 1
        if stays or self._group_of[name].statement:
            old = self._lines[name]
            return 0 if old is line else len(line.words) - len(old.words)
        return len(line.after(None)) - len(self._lines[name].words)

    def _bring_together(self, new: Group, names: list[str]) -> None:
        """Make one group of these, and of all that already stand with them."""
        groups = [self._group_of[name] for name in names if name in self._group_of]
        joined = [group for group in groups if group.statement]
        group = joined[0] if joined else new
        others = [name for each in joined if each != group for name in self._members[each]]
        for name in [*names, *others]:
            if self._group_of.get(name) != group:
                self._move(name, group)

    def _move(self, name: str, group: Group) -> None:
        if name in self._group_of:
            self._members[self._group_of[name]].remove(name)
        self._group_of[name] = group
        self._members[group] = [*self._members[group], name] if group in self._members else [name]

    def _age(self, name: str) -> tuple[datetime, int]:
        return lifecycle.statement_order(self._rows[name])


def _covers(spans: Sequence[Span], part: Span) -> bool:
    return bool([span for span in spans if span[0] <= part[0] and part[1] <= span[1]])
