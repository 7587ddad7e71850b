"""What a search finds, without the memories' words, so that a run can record it."""

from collections.abc import Iterable
from enum import StrEnum
from operator import attrgetter
from typing import Self

from antahkarana.contracts.memory import Origin
from antahkarana.contracts.values import Frozen
from antahkarana.reading.sentences import Span


class Section(StrEnum):
    """The parts of a context block that quote memories, in their order."""

    INSTRUCTIONS = "instructions"
    PERSON = "person"
    MEMORIES = "memories"


class Hit(Frozen, frozen=True):
    """A recalled memory without its words, fit to be recorded."""

    id: str
    score: float
    why: dict[str, float]
    relevance: float
    similarity: float
    start: int
    stop: int
    provenance: str
    """Hashed. See `Policy.trust_by_hash`."""
    origin: Origin
    contradicted_by: str | None = None
    answer_chance: float | None = None
    """That it answers the question. Only the first few that may be an answer have one."""
    spans: tuple[Span, ...] = ()
    """The sentences that the context quotes."""
    times_said: int = 1
    """How many equal memories its line in the context stands for."""
    hidden: bool = False
    """The layers may read it, and the context leaves it out."""
    pinned: bool = False
    section: Section = Section.MEMORIES
    may_have_changed: bool = False
    """A later statement may change it, and the context shows that beside it."""

    def changed(self, **changes: object) -> Self:
        return type(self)(**self.__dict__ | changes)

    def excerpt(self, text: str) -> str:
        if self.spans[1:]:
            return " … ".join([text[start:stop].strip() for start, stop in self.spans])
        start, stop = self.spans[0] if self.spans else (self.start, self.stop)
        return text[start:stop].strip()


class SearchResult(Frozen, frozen=True):
    hits: tuple[Hit, ...] = ()
    confidence: float = 0.0
    """The chance that the first answerable hit is the evidence."""
    keywords_only: bool = False

    def with_hits(self, hits: Iterable[Hit]) -> Self:
        return self.model_copy(update={"hits": tuple(hits)})


def by_score(hits: Iterable[Hit]) -> list[Hit]:
    """Best first."""
    return sorted(hits, key=attrgetter("score"), reverse=True)
