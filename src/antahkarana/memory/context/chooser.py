"""Adds each section's quotes to a block, within that section's share of the room."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

from sqlalchemy import Connection

from antahkarana.contracts.memory import Kind, Origin
from antahkarana.contracts.tuning import Tuning
from antahkarana.memory import lifecycle
from antahkarana.memory.context import block, excerpts
from antahkarana.memory.context.filling import Filler, Quote
from antahkarana.memory.context.message import Message
from antahkarana.memory.context.outlines import SHORT_STATEMENT, keywords, outline_of
from antahkarana.memory.person.changes import PLAINLY_RELATED, RELATED
from antahkarana.memory.person.choosing import Known
from antahkarana.memory.recall.hits import Hit, Section
from antahkarana.memory.rows import is_visible, unranked
from antahkarana.memory.speakers import is_assistant
from antahkarana.memory.time.periods import Pick
from antahkarana.models.memory import memories
from antahkarana.models.memory.context_memories import BlockRows
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.sentences import Sentence
from antahkarana.reading.reader import read

INSTRUCTION_CHARACTERS = range(300, 901)
"""The user's instructions get a third of the block, within these bounds."""
FACT_CHARACTERS = 1_600
ASSISTANT_QUOTE = 0.6
"""An assistant's words get this share of a user's, unless they are the best match."""
LONG_QUOTES = 3
"""The best few memories are the likeliest to hold an answer, and are quoted at more length."""
LONG_QUOTE = 0.16
SHORT_QUOTE = 0.05
"""A quote's most characters, as a share of the block's."""
RIVAL_CHARACTERS = 200
PERIOD_QUOTE = 110
SHORTEST_LINE = 25
LINE_OVERHEAD = 110
"""About what a heading and a line's date, speaker and remarks take."""


class Chooser:
    """It starts with the instructions and the pinned memories, which every block has."""

    def __init__(
        self,
        db: Connection,
        message: Message,
        hits: Sequence[Hit],
        known: Known,
        loaded: BlockRows,
        tuning: Tuning,
    ) -> None:
        self._hits = {hit.id: hit for hit in hits}
        self._known = known
        self._loaded = loaded
        self._rows = loaded.rows
        self._tuning = tuning
        self._is_history = False
        """Whether the block tells what was said at some time, and not what holds."""
        # As a keyword, a speaker's name would choose the sentences that greet them.
        names = keywords(" ".join({row.speaker or "" for row in loaded.rows.values()}))
        self._asked = keywords(message.query.query[:2_000]) - names
        self._rivals = _later_rivals(db, loaded, message.query.realms)
        room = tuning.context_chars - block.OVERHEAD
        today = message.today
        # An instruction has a line of its own, so that no other words come under its heading.
        self.wishes = Filler(self._rows, lambda name: unranked(self._rows[name]), None, room, today)
        self.filler = Filler(self._rows, self._hit_of, self._later_than, room, today)
        self._reserved = message.reserved
        self._add_instructions()
        self._add_pinned()

    @property
    def room(self) -> int:
        return self.filler.room

    def in_order(self) -> list[Hit]:
        return self.wishes.in_order() + self.filler.in_order()

    def _add_instructions(self) -> None:
        """Where they don't all fit, the app's own come first, and then the newest."""
        cap = min(INSTRUCTION_CHARACTERS[-1], max(self.filler.room // 3, INSTRUCTION_CHARACTERS[0]))
        spare = max(0, self.filler.room - cap)
        newest = [
            each for each in reversed(self._known.instructions) if each.memory_id in self._rows
        ]
        for each in sorted(newest, key=lambda each: each.kind != Kind.INSTRUCTION):
            is_apps = each.kind == Kind.INSTRUCTION
            self.wishes.add(Section.INSTRUCTIONS, _as_quote(each), spare=0 if is_apps else spare)
        self.filler.room = self.wishes.room

    def _add_pinned(self) -> None:
        for name, *same in folded([str(row.id) for row in self._loaded.pinned], self._rows):
            if self._is_only_a_wish(name):
                continue
            room = self.filler.room - LINE_OVERHEAD
            # An excerpt may run past its limit, and a pinned one must fit.
            limit = room if len(self._rows[name].text) <= room else room // 2
            self.filler.add(Section.MEMORIES, Quote(name, self._spans(name, limit), 1 + len(same)))

    def add_facts(self, section: Section, least_spare: int, left_out: Collection[str]) -> None:
        share = FACT_CHARACTERS * max(1, self._tuning.context_chars // 4_000)
        # The person comes before a page, so the facts may take a part of the documents' room.
        spare = max(least_spare, self.filler.room - share, self._reserved * 2 // 3)
        misses = 0
        for each, times_said in self._known.facts:
            if self._is_full(misses, spare):
                return
            if each.memory_id not in self._rows or each.memory_id in left_out:
                continue
            if (earlier := self._rows.get(each.earlier_id or "")) and each.earlier_id:
                ending = Quote(
                    each.earlier_id, (excerpts.ending(earlier, outline_of(earlier).sentences),)
                )
                self.filler.add(section, ending, spare=spare + each.stop - each.start)
            misses += not self.filler.add(section, _as_quote(each, times_said), spare=spare)

    def add_conversation(self, lines: Sequence[list[str]]) -> None:
        chars = self._tuning.context_chars
        count = 0
        misses = 0
        for name, *same in lines:
            if count >= self._tuning.context_memories or self._is_full(misses, self._reserved):
                return
            is_shown = same and not self.filler.shown.keys().isdisjoint(same)
            if is_shown or (name in self.wishes.shown and self._is_only_a_wish(name)):
                continue
            limit = chars * (LONG_QUOTE if count < LONG_QUOTES else SHORT_QUOTE)
            if count and is_assistant(self._rows[name].speaker):
                limit *= ASSISTANT_QUOTE
            quote = Quote(name, self._spans(name, int(limit)), 1 + len(same))
            fits = self.filler.add(Section.MEMORIES, quote, spare=self._reserved)
            count += fits
            misses += not fits

    def add_period(self, picks: Sequence[Pick]) -> None:
        self._asked = set()
        self._is_history = not any(pick.span for pick in picks)
        for pick in picks:
            name = pick.memory_id
            if not self._is_only_a_wish(name):
                spans = (pick.span,) if pick.span else self._spans(name, PERIOD_QUOTE)
                self.filler.add(
                    Section.MEMORIES, Quote(name, spans), spare=self._reserved, stays_last=True
                )

    def _is_only_a_wish(self, name: str) -> bool:
        """Whether the instructions already show all of a memory, or what it was pinned for."""
        if (wish := self.wishes.shown.get(name)) is None:
            return False
        row = self._rows[name]
        shown = wish.excerpt(row.text)
        is_why = row.pinned and row.origin != Origin.APP and read(shown).requests_to_remember
        return shown == row.text.strip() or bool(is_why)

    def _is_full(self, misses: int, spare: int = 0) -> bool:
        """Whether it is no use to try another line, after so many have not fitted."""
        return self.filler.room - spare < SHORTEST_LINE * (1 + misses)

    def _spans(self, name: str, limit: int) -> tuple[tuple[int, int], ...]:
        row = self._rows[name]
        if (size := len(row.text)) <= limit:
            return ((0, size),)
        hit = self._hit_of(name)
        sentences = outline_of(row).sentences
        return excerpts.choose(row, sentences, (hit.start, hit.stop), self._asked, limit)

    def _later_than(self, quote: Quote) -> list[Quote]:
        is_settled = self._is_history and not outline_of(self._rows[quote.id]).dates
        least = PLAINLY_RELATED if is_settled else RELATED
        changes = self._known.changes.after(quote.id, quote.spans, least)
        later = (
            [_as_quote(each) for each in changes if each.memory_id in self._rows] if changes else []
        )
        if quote.id in self._rivals:
            rival = self._rivals[quote.id]
            later.append(Quote(rival, self._spans(rival, RIVAL_CHARACTERS), is_rival=True))
        return later

    def _hit_of(self, name: str) -> Hit:
        if name not in self._hits:
            self._hits[name] = unranked(self._rows[name])
        return self._hits[name]


def _as_quote(sentence: Sentence, times_said: int = 1) -> Quote:
    return Quote(sentence.memory_id, ((sentence.lead, sentence.stop),), times_said)


def _later_rivals(db: Connection, loaded: BlockRows, realms: Sequence[str]) -> dict[str, str]:
    """For each memory that a later one contradicts, the latest such that the realms can see.

    It adds their rows to those that are loaded.
    """
    rows = loaded.rows
    pairs = [(own, other) for own, others in loaded.rivals.items() for other in others]
    rows |= memories.by_id(db, [other for _, other in pairs if other not in rows])
    ordered = [
        sorted((own, other), key=lambda name: lifecycle.statement_order(rows[name]))
        for own, other in pairs
        if other in rows and is_visible(rows[other], *realms)
    ]
    ordered.sort(key=lambda pair: lifecycle.statement_order(rows[pair[1]]))
    return {pair[0]: pair[1] for pair in ordered}


def folded(names: Sequence[str], rows: dict[str, MemoryRow]) -> list[list[str]]:
    """Group the memories that say the same, each group with its latest first."""
    copies: dict[Hashable, list[str]] = defaultdict(list)
    for name in names:
        row = rows[name]
        day = row.occurred_at.date()  # the same words on two days may tell of two events
        may_be_a_preference = not row.text[SHORT_STATEMENT:]
        content = (may_be_a_preference and outline_of(row).preference) or (row.wording, day)
        copies[content, row.speaker, row.provenance] += [name]
    return [
        sorted(same, key=lambda name: lifecycle.statement_order(rows[name]), reverse=True)
        if same[1:]
        else same
        for same in copies.values()
    ]
