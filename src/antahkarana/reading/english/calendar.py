"""The English phrases for a day or a stretch of days, and the days that each means.

`dateparser` gives one moment where we need a range, knows no tense, and finds dates in "we" and
"now". `benchmarks/dates.py` compares the two.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum, auto
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from antahkarana.reading.days import Days, Repeat
from antahkarana.reading.english.vocabulary import MONTHS, NUMBERS, ORDINALS, WEEKDAYS_IN_ORDER


class Tense(Enum):
    PAST = auto()
    PRESENT = auto()
    FUTURE = auto()


class Now(NamedTuple):
    """What a phrase counts from."""

    today: date
    tense: Tense


Match = re.Match[str]
Meaning = Callable[[Match, Now], Days | None]


class Phrase(NamedTuple):
    pattern: re.Pattern[str]
    meaning: Meaning


_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_WEEKDAY = "|".join(WEEKDAYS_IN_ORDER)
_SHORT_WEEKDAY = f"{_WEEKDAY}|mon|tues?|weds?|thu(?:rs?)?|fri"
_ORDINAL = "|".join(word.replace("-", "[- ]") for word in reversed(ORDINALS))
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBER = rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(NUMBERS[:9])}))?|{'|'.join(NUMBERS)}"
_PARTS = {
    "MONTH": rf"(?P<month>{_MONTH})\b\.?",
    "DAY": rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?|{_ORDINAL})\b(?![:%]|[.,]\d| ?[ap]\.?m\b)",
    "END": r"(?P<end>[0-3]?\d)(?:st|nd|rd|th)?\b(?![:%]|[.,]\d| ?[ap]\.?m\b)",
    "YEAR": r"(?P<year>(?:19|20)\d\d)\b(?![:%]|[.,]\d)",
    "WEEKDAY": rf"(?P<weekday>{_WEEKDAY})",
    "SHORTDAY": rf"(?P<weekday>{_SHORT_WEEKDAY})",
    "ON": rf"(?:(?:{_SHORT_WEEKDAY}|sat|sun),? )?(?:the )?",
    "COUNT": rf"(?P<count>\d{{1,3}}|{NUMBER}|(?:a )?(?:few|couple(?: of)?)|an?)",
    "UNIT": r"(?P<unit>day|week|fortnight|month|year)s?",
    "WHICH": r"(?P<which>last|next|this past|this coming|this|coming|previous)",
    "TO": r" ?(?:-|–|to|until|till|through|and) ?",
}
_STARTS = (
    r"(?<![\w/.$£€#-])(?<!week on )(?<!week from )(?<!weeks from )(?<!\bago )(?<!half )(?<!and a )"
)
"""A phrase doesn't start within a word, or within a longer phrase that we can't read."""
_STEPS = {"last": -1, "previous": -1, "this past": -1, "next": 1, "coming": 1, "this coming": 1}
_NAMED_DAYS = {"yesterday": -1, "last": -1, "tomorrow": 1, "tmrw": 1}
_MARGINS = {"day": 0, "week": 3, "fortnight": 3, "month": 15, "year": 182}
"""How far "two weeks ago" may be from fourteen days, and so on."""
_TAKES = re.compile(
    r"\b(?:can|could|finish\w*|complete|learn|lose|read|build|fit|cover|times|once|twice|first|best"
    r"|how (?:many|much)|days|hours)\b[^,.]*$",
    re.IGNORECASE,
)
_MONTHS = [name[:3] for name in MONTHS]
_WEEKDAYS = [name[:3] for name in WEEKDAYS_IN_ORDER]

PHRASES: list[Phrase] = []
"""Of two that overlap, the one that starts first wins, and then the longer."""


def _phrase(*patterns: str) -> Callable[[Meaning], Meaning]:
    """Register a meaning for patterns, in which a name in capitals stands for one of `_PARTS`."""

    def register(meaning: Meaning) -> Meaning:
        for pattern in patterns:
            spelt = re.sub("[A-Z]{2,}", lambda name: _PARTS[name[0]], pattern)
            whole = rf"{_STARTS}(?:{spelt})(?![\w/]|['’]s\b(?! time)|\.\w| ['’]\d\d)"
            PHRASES.append(Phrase(re.compile(whole, re.IGNORECASE | re.ASCII), meaning))
        return meaning

    return register


@_phrase(
    r"(?:the )?day (?P<twice>before|after) (?P<name>yesterday|tomorrow|tmrw)",
    r"(?<!like )(?<!like just )(?P<name>yesterday|today|tonight|tomorrow|tmrw)",
    r"(?<!the )(?<!my )(?<!our )(?P<name>last) night",
    r"(?P<name>this) (?:morning|afternoon|evening)",
)
def _named_day(match: Match, now: Now) -> Days:
    step = _NAMED_DAYS.get(match["name"].lower(), 0)
    return Days.around(now.today + timedelta(step * (2 if "twice" in match.groupdict() else 1)))


@_phrase(
    r"COUNT UNIT (?P<way>ago|back|from now|(?:from|after|before) (?:today|tomorrow|yesterday))",
    r"in COUNT UNIT(?:['’]s? time)?",
)
def _counted(match: Match, now: Now) -> Days | None:
    """With a past verb, or one such as "finish", "in two weeks" says how long something takes."""
    way = (match.groupdict().get("way") or "in").lower()
    if way == "in" and (now.tense is Tense.PAST or _TAKES.search(match.string, 0, match.start())):
        return None
    is_a_rate = match["count"].lower() in ("a", "an") and re.search(r"\d", match.string)
    if way == "in" and is_a_rate:
        return None
    sign = -1 if way.startswith(("ago", "back", "before")) else 1
    start = now.today + timedelta(_NAMED_DAYS.get(way.rpartition(" ")[2], 0))
    unit = match["unit"].lower()
    ends = sorted(start + sign * span_of(count, unit) for count in counts(match["count"]))
    margin = timedelta(0 if sign > 0 and "week" in unit else _MARGINS[unit])
    return Days(ends[0] - margin, ends[-1] + margin)


@_phrase(
    r"(?<!the )(?<!my )(?<!our )(?<!her )(?<!his )WHICH (?P<unit>weekend|week|month|year)(?! of)"
)
def _calendar_unit(match: Match, now: Now) -> Days:
    which = match["which"].lower()
    return _unit(match["unit"].lower(), _STEPS.get(which, 0), now, is_sure=which.startswith("this"))


@_phrase(r"the (?P<unit>weekend|week|month|year) (?P<way>after next|before last)")
def _unit_beyond(match: Match, now: Now) -> Days:
    return _unit(match["unit"].lower(), 2 if match["way"].lower() == "after next" else -2, now)


@_phrase(r"(?:at|over) the weekend")
def _the_weekend(match: Match, now: Now) -> Days | None:
    """With a present verb it tells of a habit."""
    return None if now.tense is Tense.PRESENT else _unit("weekend", 0, now)


@_phrase(r"(?<!the )(?<!every )WHICH SHORTDAY(?! of)")
def _this_weekday(match: Match, now: Now) -> Days:
    """On a Wednesday, "next Friday" may be in two days or in nine, and likewise "last Monday"."""
    which = match["which"].lower()
    step = _STEPS.get(which) or (-1 if now.tense is Tense.PAST else 1)
    day = _weekday_from(now.today + timedelta(step * (which != "this")), match["weekday"], step)
    has_two_readings = which in ("next", "last") and Days.week_of(day) == Days.week_of(now.today)
    other = day + timedelta(7 * step * has_two_readings)
    return Days(min(day, other), max(day, other))


@_phrase(r"WEEKDAY,? (?:of )?WHICH week", r"WHICH week,? (?:on )?WEEKDAY")
def _weekday_of_week(match: Match, now: Now) -> Days:
    week = _unit("week", _STEPS.get(match["which"].lower(), 0), now)
    return Days.around(_weekday_from(week.first, match["weekday"], 1))


@_phrase(r"(?:every|each) WEEKDAY", r"(?<=\bon )WEEKDAYs")
def _weekly(match: Match, now: Now) -> Days | None:
    day = _weekday_from(now.today, match["weekday"], 1)
    return None if now.tense is Tense.PAST else Days(day, day, Repeat.WEEKLY)


@_phrase(
    r"(?<!\ba )(?<!the )(?<!that )(?<!one )(?<!other )(?<!black )(?<!good )(?<!first )(?<!last )"
    r"(?<!second )(?<!third )(?<!easter )(?<!happy )(?<!following )(?<!every )(?<!next )WEEKDAY"
    r"(?! (?:mass|school|roast|paper|mornings|afternoons|evenings|nights))"
)
def _weekday(match: Match, now: Now) -> Days:
    """Said on a Friday, "on Friday" may be that day, or a week from it."""
    step = -1 if now.tense is Tense.PAST else 1
    ends = [
        _weekday_from(now.today + timedelta(step * skip), match["weekday"], step) for skip in (0, 1)
    ]
    return Days(min(ends), max(ends))


@_phrase(r"(?:ON)DAY,? (?:of )?MONTH(?:,? ?YEAR)?", r"(?:ON)MONTH ?(?:the )?DAY(?:,? YEAR)?")
def _spelt_date(match: Match, now: Now) -> Days | None:
    is_an_adverb = match["day"].isalpha() and not re.search(" of |the ", match[0])  # "may first"
    if _is_a_verb(match) or (is_an_adverb and match["month"].islower()):
        return None
    return _in_some_year(match, now, lambda year: Days.around(_date(match, year)))


@_phrase(
    r"(?:from |between )?(?:the )?DAY(?:TO)(?:the )?END (?:of )?MONTH(?:,? YEAR)?",
    r"(?:from |between )?MONTH DAY(?:TO)(?:the )?END(?:,? YEAR)?",
)
def _days_of_a_month(match: Match, now: Now) -> Days | None:
    def in_year(year: int) -> Days:
        first = _date(match, year)
        return Days(first, first.replace(day=int(match["end"])))

    days = _in_some_year(match, now, in_year)
    return days if days and days.first < days.last else None


@_phrase(
    r"(?:(?<=\bon )|(?<=\bby )|(?<=until )|(?<=\bfor ))(?:WEEKDAY )?"
    r"the (?P<day>[0-3]?\d)(?:st|nd|rd|th)(?! of| [a-z]{3,}\b(?<! and)(?<! for))"
)
def _day_of_this_month(match: Match, now: Now) -> Days | None:
    step = -1 if now.tense is Tense.PAST else 1
    for months in range(3):
        with suppress(ValueError):
            day = (now.today + relativedelta(months=step * months)).replace(day=int(match["day"]))
            if step * (day - now.today).days >= 0:
                return Days.around(day)
    return None


@_phrase(r"(?:the )?DAY (?:of )?WHICH month")
def _day_of_some_month(match: Match, now: Now) -> Days:
    month = now.today + relativedelta(months=_STEPS.get(match["which"].lower(), 0))
    return Days.around(month.replace(day=_day_number(match["day"])))


@_phrase(
    r"MONTH,? (?:of )?YEAR",
    r"(?:(?<=\bin )|(?<=during )|(?<=since )|(?<=until )|(?<=early )|(?<=\blate )|(?<=\bmid[- ])"
    r"|(?<=end of )|(?<=month of ))MONTH",
)
def _month(match: Match, now: Now) -> Days | None:
    return _in_some_year(
        match, now, lambda year: Days.month_of(date(year, _month_number(match), 1))
    )


@_phrase(r"the (?P<part>first|last) week of MONTH(?:,? YEAR)?")
def _week_of_a_month(match: Match, now: Now) -> Days | None:
    if (month := _month(match, now)) is None:
        return None
    if match["part"].lower() == "first":
        return Days(month.first, month.first + timedelta(6))
    return Days(month.last - timedelta(6), month.last)


@_phrase(r"(?<!the )WHICH MONTH", r"(?:in )?MONTH,? (?:of )?WHICH (?P<unit>year)")
def _this_month(match: Match, now: Now) -> Days | None:
    step = _STEPS.get(match["which"].lower(), 0)
    day = date(now.today.year, _month_number(match), 1)
    if "unit" in match.groupdict() or (step and step * (day.month - now.today.month) <= 0):
        day = day.replace(year=day.year + step)
    return None if _is_a_verb(match) else Days.month_of(day)


@_phrase(
    r"(?:(?<=\bin )|(?<=during )|(?<=since )|(?<=until ))YEAR(?! (?:words|steps|char|ms|tokens))"
)
def _year(match: Match, now: Now) -> Days | None:
    year = int(match["year"])
    return Days.year_of(date(year, 1, 1)) if year <= now.today.year + 15 else None


@_phrase(r"(?P<year>(?:19|20)\d\d)(?P<mark>[-/.])(?P<one>\d\d?)(?P=mark)(?P<two>\d\d?)(?!-)")
def _year_first(match: Match, now: Now) -> Days:
    return Days.around(date(*map(int, match.group("year", "one", "two"))))


@_phrase(
    r"(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?P=mark)YEAR",
    r"(?:(?<=\bon )|(?<=\bby )|(?<=until ))(?P<one>\d\d?)/(?P<two>\d\d?)(?:/(?P<short>\d\d))?",
)
def _in_figures(match: Match, now: Now) -> Days | None:
    """03/04 has two readings that are a month apart, and gets no date."""
    month, day = sorted(map(int, match.group("one", "two")))
    if month != day <= 12 or match[0] == "24/7":
        return None
    if short := match.groupdict().get("short"):
        year = 2000 + int(short)
        return Days.around(date(year - 100 * (year > now.today.year + 10), month, day))
    return _in_some_year(match, now, lambda year: Days.around(date(year, month, day)))


def counts(text: str) -> tuple[int, ...]:
    """The least and the most that a number in words can mean."""
    word = text.lower()
    if word.isdigit():
        return (int(word),)
    values = {name: n for n, name in enumerate(NUMBERS, 1)}
    values |= {name: 10 * n for n, name in enumerate(_TENS, 2)}
    if total := sum(values.get(part, 0) for part in re.split("[- ]", word)):
        return (total,)
    return (2, 5) if "few" in word else (2, 3) if "couple" in word else (1,)


def span_of(count: int, unit: str) -> relativedelta:
    days = {"day": 1, "week": 7, "fortnight": 14}.get(unit, 0)
    return relativedelta(days=count * days, months=count * {"month": 1, "year": 12}.get(unit, 0))


def _unit(unit: str, step: int, now: Now, *, is_sure: bool = True) -> Days:
    if unit != "weekend":
        whole = {"week": Days.week_of, "month": Days.month_of, "year": Days.year_of}[unit]
        return whole(now.today + span_of(step, unit))
    is_weekday = now.today.weekday() < 5
    sunday = Days.week_of(now.today).last
    if step <= 0:
        step = step or -(is_weekday and now.tense is Tense.PAST)
        return Days(sunday + timedelta(7 * step - 1), sunday + timedelta(7 * step))
    # On a weekday, "next weekend" may be the one that is coming, or the one after it.
    nearest = step - (is_weekday and step == 1)
    furthest = nearest if is_sure else step
    return Days(sunday + timedelta(7 * nearest - 1), sunday + timedelta(7 * furthest))


def _weekday_from(day: date, name: str, step: int) -> date:
    """The nearest such weekday from a day on, forwards or back."""
    wanted = _WEEKDAYS.index(name[:3].lower())
    return day + timedelta(step * (step * (wanted - day.weekday()) % 7))


def _in_some_year(match: Match, now: Now, in_year: Callable[[int], Days]) -> Days | None:
    """With no year, the tense says which is meant. A deadline may just have passed."""
    if year := match.groupdict().get("year"):
        return in_year(int(year))
    options = []
    for each in range(now.today.year - 4, now.today.year + 5):
        with suppress(ValueError):  # 29 February
            options.append(in_year(each))
    if now.tense is Tense.PAST:
        return next((days for days in reversed(options) if days.first <= now.today), None)
    earliest = now.today - timedelta(30)
    return next((days for days in options if days.last >= earliest), None)


def _date(match: Match, year: int) -> date:
    return date(year, _month_number(match), _day_number(match["day"]))


def _month_number(match: Match) -> int:
    return _MONTHS.index(match["month"][:3].lower()) + 1


def _day_number(text: str) -> int:
    word = text.lower().replace(" ", "-")
    return ORDINALS.index(word) + 1 if word in ORDINALS else int(word.rstrip("stndrh"))


def _is_a_verb(match: Match) -> bool:
    """As in "these 3 may fail" and "this may help". "3 may" counts where nothing follows it."""
    follows = match.string[match.end() : match.end() + 2]
    is_bare = match["month"] in ("may", "march", "mar") and match.end("month") == match.end()
    return is_bare and follows[1:].isalpha() and not re.search(r"\d(?:st|nd|rd|th)", match[0])
