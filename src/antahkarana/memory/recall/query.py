"""A query, read for what recall can use."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from antahkarana.contracts.memory import Query
from antahkarana.contracts.request import Request
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.text.dates import Period, periods
from antahkarana.memory.text.language import is_foreign
from antahkarana.memory.text.words import PASSAGE, labels, terms, wording
from antahkarana.models.search_index import PartitionRow

ASSISTANTS = frozenset({"assistant", "agent", "ai", "bot", "model"})
ROLES = ASSISTANTS | {"user", "human", "system", "tool"}
"""Speakers that chat formats define. They are not people's names."""
MAX_TERMS = 48

_ASKS_WHEN = re.compile(r"^when\b|\b(how long|(what|which) (year|month|day|date|time))\b", re.I)
_CODE = re.compile(r"`[^`]+`|\b\w+(?=\()|\b\w*(?:_|[a-z][A-Z])\w*")
_ASKS_AMOUNT = re.compile(r"\bhow (many|much|old|long|often|tall|big|far)\b|\bnumber\b", re.I)
_ASKS_ASSISTANT = re.compile(
    r"\b(did you|you (\w+ed|said|told|gave|wrote|made)|our (\w+ )?(chat|conversation))\b", re.I
)
_ASKS_NAME = re.compile(r"^(where|who|which)\b", re.I)


@dataclass(frozen=True)
class ParsedQuery:
    query: Query
    embedding: Embedding | None
    terms: tuple[str, ...]
    labels: tuple[str, ...]
    identifiers: frozenset[str]
    """The labels that the query writes as code."""
    speakers: tuple[str, ...]
    periods: tuple[Period, ...]
    asks_when: bool
    asks_name: bool
    asks_amount: bool
    asks_assistant: bool
    """It asks what "you" said or did."""
    text: str
    """As the speakers that it names would put it."""
    wording: bytes


def parse_query(
    query: Query, embedding: Embedding | None, partitions: Sequence[PartitionRow], now: datetime
) -> ParsedQuery:
    text = _ends(query.query).strip()
    speakers = _named(text, partitions)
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
        periods=tuple(periods(text, now)),
        asks_when=bool(_ASKS_WHEN.search(text)),
        asks_name=bool(_ASKS_NAME.search(text)),
        asks_amount=bool(_ASKS_AMOUNT.search(text)),
        asks_assistant=bool(_ASKS_ASSISTANT.search(text)),
        text=as_spoken(text, partitions),
        wording=wording(query.query),
    )


def is_assistant(speaker: str | None) -> bool:
    return (speaker or "").lower() in ASSISTANTS


def is_by_assistant(request: Request) -> bool:
    return is_assistant(request.speaker) or request.speaker == request.agent


def as_spoken(text: str, partitions: Sequence[PartitionRow]) -> str:
    """A query as the speakers that it names would put it, since memories are in their words."""
    if is_foreign(text):
        return text
    for name in _named(text, partitions):
        text = _mention(name).sub(lambda match: "my" if match[1] else "I", text)
    return text


def _named(text: str, partitions: Iterable[PartitionRow]) -> tuple[str, ...]:
    lowered = text.lower()
    people = (
        name for partition in partitions for name in partition.speakers if name.lower() not in ROLES
    )
    return tuple(
        {name: None for name in people if name.lower() in lowered and _mention(name).search(text)}
    )


def _mention(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(['’]s)?(?!\w)", re.IGNORECASE)


def _ends(text: str) -> str:
    """A long message has its question at the end or at the start."""
    return text if len(text) <= 2 * PASSAGE else f"{text[-PASSAGE // 2 :]}\n{text[:PASSAGE]}"
