"""Dates in a query, and talk of time in a memory."""

import re
from calendar import monthrange
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from antahkarana.reading.english.vocabulary import MONTHS, any_of

_MONTHS = [month[:3] for month in MONTHS]
_MONTH = any_of(frozenset([*MONTHS, *_MONTHS, "sept"]))
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_SPELLED = re.compile(
    rf"\b(?:{_DAY},? (?:of )?)?({_MONTH})\b\.?(?:,? {_DAY}\b)?(?:,? ?(\d{{4}})\b)?", re.IGNORECASE
)
_ISO = re.compile(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b")
_YEAR = re.compile(r"\b(?:in|during|of|since) ((?:19|20)\d\d)\b", re.IGNORECASE)
_RELATIVE = {"today": (0, 1), "yesterday": (1, 1), "last week": (13, 13), "last month": (60, 60)}

MENTION = re.compile(
    r"\b(yesterday|today|tomorrow|tonight|ago|recently|(19|20)\d\d"
    r"|(last|next|this|on) (night|week|weekend|month|year|summer|winter|spring|\w+day|fri|mon|tues)"
    rf"|for (\w+ ){{1,2}}(years?|months?|weeks?)|{_MONTH.replace('|may', '')})\b",
    re.IGNORECASE,
)


class Period(NamedTuple):
    start: datetime
    stop: datetime


def periods(query: str, now: datetime) -> list[Period]:
    """The stretches of time that a query names. A date with no year may be in any recent one."""
    named = [(year, month, day) for year, month, day in _ISO.findall(query)]
    for before, month, after, year in _SPELLED.findall(query):
        # Alone, "may" is a verb and "Jan" a person.
        if before or after or year or len(month) > 4 or month in ("June", "July"):
            named.append((year, _MONTHS.index(month[:3].lower()) + 1, before or after))
    named = named or [(year, "", "") for year in _YEAR.findall(query)]
    candidates = [
        _period(each_year, int(month or 0), int(day or 0))
        for year, month, day in named[:3]
        for each_year in ([int(year)] if year else range(now.year - 4, now.year + 1))
    ]
    midnight = now.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    for phrase, (back, days) in _RELATIVE.items():
        if phrase in query.lower():
            start = midnight - timedelta(days=back)
            candidates.append(Period(start, start + timedelta(days=days)))
    return [period for period in candidates if period]


def _period(year: int, month: int, day: int) -> Period | None:
    if not 1 < year < 9000:
        return None
    try:
        start = datetime(year, month or 1, day or 1, tzinfo=UTC)
    except ValueError:
        return None
    days = 1 if day else monthrange(year, month)[1] if month else 365
    return Period(start, start + timedelta(days=days))
