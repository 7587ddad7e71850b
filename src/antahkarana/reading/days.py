"""The days that a text names, in any language."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from typing import NamedTuple, Self

from dateutil.relativedelta import relativedelta

from antahkarana.reading.sentences import Span

_ISO = re.compile(r"(?<![A-Za-z0-9/.-])((?:19|20)\d\d)-(\d\d)-(\d\d)(?![A-SU-Za-z0-9/-])")


class Repeat(StrEnum):
    WEEKLY = "weekly"
    YEARLY = "yearly"


class Days(NamedTuple):
    """From the first day to the last. Where a phrase has two readings, they cover both."""

    first: date
    last: date
    repeat: Repeat | None = None

    @classmethod
    def around(cls, day: date, margin: int = 0) -> Self:
        return cls(day - timedelta(margin), day + timedelta(margin))

    @classmethod
    def week_of(cls, day: date) -> Self:
        monday = day - timedelta(day.weekday())
        return cls(monday, monday + timedelta(6))

    @classmethod
    def month_of(cls, day: date) -> Self:
        return cls(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))

    @classmethod
    def year_of(cls, day: date) -> Self:
        return cls(date(day.year, 1, 1), date(day.year, 12, 31))

    def moments(self, zone: tzinfo | None) -> tuple[datetime, datetime]:
        """When they begin and end by a clock."""
        start, last = (datetime.combine(day, time(), zone) for day in (self.first, self.last))
        return start, last + timedelta(1)

    def meets(self, other: "Days") -> bool:
        return self.first <= other.last and other.first <= self.last

    def next_from(self, day: date) -> "Days":
        """If they repeat, the first time that isn't over on a day. 29 February may be the 28th."""
        if self.repeat is None or self.last >= day:
            return self
        if self.repeat is Repeat.WEEKLY:
            return self._moved(relativedelta(weeks=-((self.last - day).days // 7)))
        years = day.year - self.last.year
        same_year = self._moved(relativedelta(years=years))
        return same_year if same_year.last >= day else self._moved(relativedelta(years=years + 1))

    def times_in(self, period: "Days") -> list["Days"]:
        found: list[Days] = []
        days = self.next_from(period.first)
        while days.meets(period) and days not in found[-1:]:
            found.append(days)
            days = self.next_from(days.last + timedelta(1))
        return found

    def _moved(self, step: relativedelta) -> "Days":
        return Days(self.first + step, self.last + step, self.repeat)


class Dated(NamedTuple):
    """A phrase that names some days."""

    span: Span
    days: Days
    is_relative: bool = True
    """Whether its days depend on when it was said."""


class Period(NamedTuple):
    """The days that a question asks about."""

    readings: tuple[Days, ...]
    """The likeliest first. "In May" may mean that of an earlier year."""
    is_all: bool = False
    """It asks about those days as a whole, and names no topic."""
    of_talk: bool = True
    """It asks what was said then."""
    of_events: bool = True
    """It asks what happens then."""


def iso_dates(text: str) -> list[Dated]:
    found = []
    for match in _ISO.finditer(text):
        with suppress(ValueError):
            day = date(*map(int, match.groups()))
            found.append(Dated(match.span(), Days.around(day), is_relative=False))
    return found
