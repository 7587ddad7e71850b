"""A query, read for what recall can use."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from antahkarana.contracts.memory import Query
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.speakers import ROLES
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.reading.base import Question, mention
from antahkarana.reading.days import Days
from antahkarana.reading.reader import Reading, read
from antahkarana.reading.words import PASSAGE, labels, terms, wording

MAX_TERMS = 48

_CODE = re.compile(r"`[^`]+`|\b\w+(?=\()|\b\w*(?:_|[a-z][A-Z])\w*")


@dataclass(frozen=True)
class ParsedQuery:
    query: Query
    embedding: Embedding | None
    terms: tuple[str, ...]
    labels: tuple[str, ...]
    identifiers: frozenset[str]
    """The labels that the query writes as code."""
    speakers: tuple[str, ...]
    periods: tuple[Days, ...]
    """The days that it names."""
    now: datetime
    question: Question
    spoken: Reading
    """The query as the speakers that it names would put it."""
    wording: bytes


def parse_query(
    query: Query, embedding: Embedding | None, partitions: Sequence[PartitionRow], now: datetime
) -> ParsedQuery:
    text = _ends(query.query).strip()
    reading = read(text)
    speakers = named_speakers(text, partitions)
    period = reading.period(now.date())
    every = terms(text)
    names = set(terms(" ".join(speakers)))
    # A name tells who spoke. As a keyword it finds the other person, who says "Hi Mel".
    wanted = [term for term in every if term not in names] or every
    return ParsedQuery(
        query=query,
        embedding=embedding,
        terms=tuple(dict.fromkeys(wanted))[:MAX_TERMS],
        labels=tuple(labels(text))[:MAX_TERMS],
        identifiers=frozenset(labels(" ".join(_CODE.findall(text)))),
        speakers=speakers,
        periods=period.readings if period else (),
        now=now,
        question=reading.question,
        spoken=read(reading.as_said_by(speakers)) if speakers else reading,
        wording=wording(query.query),
    )


def as_spoken(text: str, partitions: Sequence[PartitionRow]) -> str:
    """A query as the speakers that it names would put it, since memories are in their words."""
    return read(text).as_said_by(named_speakers(text, partitions))


def named_speakers(text: str, partitions: Iterable[PartitionRow]) -> tuple[str, ...]:
    lowered = text.lower()
    people = (
        name for partition in partitions for name in partition.speakers if name.lower() not in ROLES
    )
    return tuple(
        {name: None for name in people if name.lower() in lowered and mention(name).search(text)}
    )


def _ends(text: str) -> str:
    """A long message has its question at the end or at the start."""
    return text if len(text) <= 2 * PASSAGE else f"{text[-PASSAGE // 2 :]}\n{text[:PASSAGE]}"
