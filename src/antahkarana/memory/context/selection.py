"""Chooses what a context block quotes, within its budget.

Standing instructions and pinned memories come first. The facts about the person and the
conversation share the rest: each takes what bears on the message, and leaves its room to the other.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.memory import Form, Kind, Origin, Query
from antahkarana.contracts.policy import hash_provenance
from antahkarana.contracts.tuning import Tuning
from antahkarana.memory import lifecycle
from antahkarana.memory.context import block, excerpts
from antahkarana.memory.context.filling import Filler, Quote
from antahkarana.memory.context.outlines import SHORT_STATEMENT, keywords, outline_of
from antahkarana.memory.person.changes import PLAINLY_RELATED, RELATED
from antahkarana.memory.person.choosing import Known
from antahkarana.memory.person.needs import GENERAL, LOOKUP, Situations
from antahkarana.memory.recall.hits import Hit, Section
from antahkarana.memory.rows import is_visible
from antahkarana.memory.speakers import is_assistant
from antahkarana.memory.time.periods import Pick
from antahkarana.models.memory import context_memories, memories
from antahkarana.models.memory.context_memories import BlockRows
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.sentences import Sentence
from antahkarana.reading.base import Reading
from antahkarana.reading.reader import read
from antahkarana.reading.words import PASSAGE, fold, opening

LATEST_TURNS = 6
"""The model has this many of a session's latest messages already."""
FILL_FLOOR = 0.002
"""Once something bears on a look-up, the block takes whatever is at least this relevant."""
FILL_WORDS = 5
"""A shorter memory is mostly small talk, and is shown only if it is relevant in itself."""
MAYBE_A_LOOKUP = 0.08
LIKELY_A_LOOKUP = 0.3
SURELY_A_LOOKUP = 0.7
"""From these chances up, the block is filled, the conversation comes before the facts, and almost
any match bears on the message."""
INSTRUCTION_CHARACTERS = 900
"""The user's instructions get at most this, and a third of a smaller block."""
FACT_CHARACTERS = 1_600
REQUEST_LINES = 8
"""A request that looks nothing up gets at most this many lines of the conversation."""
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


@dataclass(frozen=True)
class Message:
    query: Query
    reading: Reading
    situations: Situations
    today: date
    has_action: bool = False
    asks_about_a_speaker: bool = False

    @property
    def lookup_chance(self) -> float:
        """That it asks for something that was said before."""
        return 1.0 if self.asks_about_a_speaker else self.situations.get(LOOKUP, 0)

    @property
    def needs_facts(self) -> bool:
        """A plain look-up names what it needs, and so the search finds it."""
        return self.lookup_chance < SURELY_A_LOOKUP

    @property
    def may_look_up(self) -> bool:
        """Whether the reply may depend on anything that was said before. In doubt, it does."""
        chance = self.lookup_chance + self.situations.get(GENERAL, 0)
        return self.has_action or not self.situations or chance >= MAYBE_A_LOOKUP


class Selection(NamedTuple):
    shown: list[Hit]
    """In the block's order. A memory with an instruction may have a second, for its other words."""
    rows: dict[str, MemoryRow]
    """What was loaded to choose them."""


def worth_loading(message: Message, hits: Sequence[Hit], tuning: Tuning) -> list[Hit]:
    """The hits that may be shown. There are none unless one bears on the message."""
    floor = _floor_for(message, tuning)
    said = [hit for hit in hits if hit.origin is not Origin.CYCLE]
    if not [hit for hit in said if hit.relevance >= floor]:
        return []
    if message.may_look_up:
        filling = [hit for hit in said if hit.relevance >= FILL_FLOOR]
        return filling[: _how_many_may_fit(filling, tuning.context_chars) + LATEST_TURNS]
    floors = [floor / 5] * LONG_QUOTES + [floor] * len(said)
    return [hit for hit, least in zip(said, floors, strict=False) if hit.relevance >= least]


def _how_many_may_fit(hits: Sequence[Hit], chars: int) -> int:
    usual = int(chars * SHORT_QUOTE * 0.75)
    sizes = [hit.stop - hit.start for hit in hits]
    return bisect(
        list(accumulate([10 + (size if size < usual else usual) for size in sizes])), chars
    )


def select_for_context(
    db: Connection,
    message: Message,
    hits: Sequence[Hit],
    wanted: Sequence[Hit],
    known: Known,
    tuning: Tuning,
    *,
    has_pinned: bool,
) -> Selection:
    """`wanted` are those of the hits that are worth loading."""
    ids = {hit.id for hit in wanted} | _quoted_memories(known)
    if not (ids or has_pinned):
        return Selection([], {})
    loaded = _load(db, message, ids)
    chooser = _Chooser(db, message, hits, known, loaded, tuning)
    latest: Collection[str] = ()
    if wanted and (session := message.query.session):
        latest = context_memories.latest_turns(db, message.query.realm, session, LATEST_TURNS)
    unseen = [hit for hit in wanted if hit.id not in latest]
    conversation = _folded(_candidates(message, unseen, loaded.rows, tuning), loaded.rows)
    chooser.add_instructions()
    chooser.add_pinned()
    if message.lookup_chance >= LIKELY_A_LOOKUP:
        chooser.add_conversation(conversation)
        chooser.add_facts(Section.MEMORIES, 0, latest)
    else:
        chooser.add_facts(Section.PERSON, tuning.context_chars // 6 if conversation else 0, ())
        chooser.add_conversation(
            conversation if message.may_look_up else conversation[:REQUEST_LINES]
        )
    return Selection(chooser.wishes.in_order() + chooser.filler.in_order(), loaded.rows)


def select_for_period(
    db: Connection, message: Message, picks: Sequence[Pick], known: Known, tuning: Tuning
) -> Selection:
    """Quote what was picked from a period, in that order."""
    ids = {pick.memory_id for pick in picks} | _quoted_memories(known)
    loaded = _load(db, message, ids)
    chooser = _Chooser(db, message, (), known, loaded, tuning)
    chooser.add_instructions()
    chooser.add_pinned()
    chooser.add_period([pick for pick in picks if pick.memory_id in loaded.rows])
    return Selection(chooser.wishes.in_order() + chooser.filler.in_order(), loaded.rows)


def _load(db: Connection, message: Message, ids: Collection[str]) -> BlockRows:
    """Leave out what has expired by the message's own time, which may be ahead of the clock."""
    loaded = context_memories.for_block(db, list(ids), message.query.realms)
    if not (now := message.query.now):
        return loaded
    rows = {name: row for name, row in loaded.rows.items() if not lifecycle.faded_at(row, now)}
    pinned = [row for row in loaded.pinned if str(row.id) in rows]
    return BlockRows(
        rows, pinned, {name: loaded.rivals[name] for name in loaded.rivals if name in rows}
    )


class _Chooser:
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
        self.wishes = Filler(
            self._rows, lambda name: _unranked(name, self._rows[name]), None, room, today
        )
        self.filler = Filler(self._rows, self._hit_of, self._later_than, room, today)

    def add_instructions(self) -> None:
        """Where they don't all fit, the app's own come first, and then the newest."""
        cap = min(INSTRUCTION_CHARACTERS, max(self.filler.room // 3, 300))
        spare = max(0, self.filler.room - cap)
        newest = [
            each for each in reversed(self._known.instructions) if each.memory_id in self._rows
        ]
        for each in sorted(newest, key=lambda each: each.kind != Kind.INSTRUCTION):
            is_apps = each.kind == Kind.INSTRUCTION
            self.wishes.add(Section.INSTRUCTIONS, _as_quote(each), spare=0 if is_apps else spare)
        self.filler.room = self.wishes.room

    def add_pinned(self) -> None:
        for name, *same in _folded([str(row.id) for row in self._loaded.pinned], self._rows):
            if self._is_only_a_wish(name):
                continue
            room = self.filler.room - LINE_OVERHEAD
            # An excerpt may run past its limit, and a pinned one must fit.
            limit = room if len(self._rows[name].text) <= room else room // 2
            self.filler.add(Section.MEMORIES, Quote(name, self._spans(name, limit), 1 + len(same)))

    def add_facts(self, section: Section, least_spare: int, left_out: Collection[str]) -> None:
        share = FACT_CHARACTERS * max(1, self._tuning.context_chars // 4_000)
        spare = max(least_spare, self.filler.room - share)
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
            if count >= self._tuning.context_memories or self._is_full(misses):
                return
            is_shown = same and not self.filler.shown.keys().isdisjoint(same)
            if is_shown or (name in self.wishes.shown and self._is_only_a_wish(name)):
                continue
            limit = chars * (LONG_QUOTE if count < LONG_QUOTES else SHORT_QUOTE)
            if count and is_assistant(self._rows[name].speaker):
                limit *= 0.6
            quote = Quote(name, self._spans(name, int(limit)), 1 + len(same))
            fits = self.filler.add(Section.MEMORIES, quote)
            count += fits
            misses += not fits

    def add_period(self, picks: Sequence[Pick]) -> None:
        self._asked = set()
        self._is_history = not any(pick.span for pick in picks)
        for pick in picks:
            name = pick.memory_id
            if not self._is_only_a_wish(name):
                spans = (pick.span,) if pick.span else self._spans(name, PERIOD_QUOTE)
                self.filler.add(Section.MEMORIES, Quote(name, spans), stays_last=True)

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
            self._hits[name] = _unranked(name, self._rows[name])
        return self._hits[name]


def _quoted_memories(known: Known) -> set[str]:
    facts = [sentence for sentence, _ in known.facts]
    later = known.changes.sentences
    earlier = {each.earlier_id for each in facts if each.earlier_id}
    return {each.memory_id for each in (*known.instructions, *facts, *later)} | earlier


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
        if other in rows and any(is_visible(rows[other], realm) for realm in realms)
    ]
    ordered.sort(key=lambda pair: lifecycle.statement_order(rows[pair[1]]))
    return {pair[0]: pair[1] for pair in ordered}


def _candidates(
    message: Message,
    hits: Sequence[Hit],
    rows: dict[str, MemoryRow],
    tuning: Tuning,
) -> list[str]:
    """The memories worth showing, best first. There are none unless one bears on the message."""
    floor = _floor_for(message, tuning)
    own_words = fold(message.query.query)
    useful = [
        hit
        for hit in hits
        if hit.id in rows
        and (row := rows[hit.id]).form != Form.FILLER
        and (hit.relevance >= floor or outline_of(row).words >= FILL_WORDS)
        and (hit.stop > 2 * len(own_words) or fold(row.text) != own_words)
    ]
    bears = any(hit.relevance >= floor for hit in useful)
    return [hit.id for hit in useful if bears and not rows[hit.id].pinned]


def _floor_for(message: Message, tuning: Tuning) -> float:
    """Only memory can answer a look-up, or a question about oneself, so less relevance is enough.

    In another language, any question may be one.
    """
    if message.lookup_chance >= SURELY_A_LOOKUP:
        return tuning.relevance_floor * 0.04
    text = message.reading.text
    reading = message.reading if len(text) <= PASSAGE else read(opening(text))
    return tuning.relevance_floor * (0.4 if reading.question.own_fact and reading.asks else 1)


def _folded(names: Sequence[str], rows: dict[str, MemoryRow]) -> list[list[str]]:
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


def _unranked(name: str, row: MemoryRow) -> Hit:
    """A memory that the search didn't find, and that is shown all the same."""
    return Hit(
        id=name,
        score=0,
        why={},
        relevance=0,
        similarity=0,
        start=0,
        stop=len(opening(row.text)),
        provenance=hash_provenance(row.provenance),
        origin=row.origin,
    )
