"""Dates as people and spreadsheets spell them. One that could be two days is never guessed."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import DateOrder

_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(?:\d{4}|\d\d)(?![\d:])")
_COMPACT = re.compile(r"^((?:19|20)\d{6})(\d{4}|\d{6})$")
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "UTC": 0, "GMT": 0, "Z": 0}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


class Dates:
    """Call `observe` on each of a file's dates, then `check_order`, and then `read` on each."""

    def __init__(self, order: DateOrder | None) -> None:
        self._chosen = order
        # Keyed by whether a date has dots, since 03.04.2026 and 03/04/2026 can differ in order.
        self._implied: dict[bool, set[DateOrder]] = {True: set(), False: set()}
        self._ambiguous: dict[bool, str] = {}
        self._year_may_lead: str | None = None
        """A date such as 24-03-14, and its place."""
        self._year_trails = False

    def observe(self, value: object, place: str) -> None:
        if match := _NUMERIC.search(str(value)):
            if match[2] == "-" and not _may_start_with_year(match[0]):
                self._year_trails = True
            elif match[2] == "-" and match[0][:2] != match[0][-2:]:
                self._year_may_lead = self._year_may_lead or f"{match[0]} in {place}"
            if order := _implied_order(match):
                self._implied[match[2] == "."].add(order)
            elif int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12:
                self._ambiguous.setdefault(match[2] == ".", f"{match[0]} in {place}")

    def check_order(self) -> None:
        if self._year_may_lead and not (self._chosen or self._year_trails):
            raise InvalidInput(
                f"The date {self._year_may_lead} is ambiguous: its year may come first or last, "
                "and no other date tells. Pass --dates ymd, --dates dmy or --dates mdy."
            )
        for dotted, date in self._ambiguous.items():
            if self._order(dotted) is None:
                both = self._implied[dotted]
                clues = "other dates in the file go both ways" if both else "no other date tells"
                raise InvalidInput(
                    f"The date {date} is ambiguous: its day or its month may come first, and "
                    f"{clues}. Pass --dates dmy or --dates mdy."
                )

    def read(self, value: object) -> datetime:
        spelled = " ".join(str(value).lstrip("'").split())[:100]
        with suppress(ValueError):
            return datetime.fromisoformat(_COMPACT.sub(r"\1T\2", spelled))
        with suppress(ValueError, OverflowError, OSError, parser.UnknownTimezoneWarning):
            if re.fullmatch(r"\d{5,}([.,]\d+)?", spelled):
                return _from_number(float(spelled.replace(",", ".")))
            return self._parse(spelled)
        order = f" in the order {self._chosen}" if self._chosen else ""
        raise InvalidInput(f"{spelled!r} is not a whole date{order}; write it as 2026-03-01 09:00.")

    def _order(self, dotted: bool) -> DateOrder | None:
        """Other dates in the file are a clue. So are dots, with which the day comes first."""
        implied = self._implied[dotted] or ({DateOrder.DMY} if dotted else set())
        return self._chosen or (next(iter(implied)) if len(implied) == 1 else None)

    def _parse(self, spelled: str) -> datetime:
        # dateutil reads "GMT+2" as two hours behind, and 2026/03/04 as April if days come first.
        spelled = re.sub(r"(?:GMT|UTC)([+-]\S+).*", r"\1", spelled.replace(" at ", " "))
        spelled = re.sub(r"(\d)[年月]", r"\1-", spelled).replace("日", " ")
        numeric = _NUMERIC.search(spelled)
        order = self._order(numeric[2] == ".") if numeric else None
        if (
            numeric
            and order in (DateOrder.DMY, DateOrder.MDY)
            and _implied_order(numeric) not in (None, order)
        ):
            raise ValueError("dateutil would swap its day and its month")
        spelled = _NUMERIC.sub(lambda match: match[0].replace(" ", ""), spelled)
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            # Parse with two different defaults, to detect a missing day, month or year.
            parsed, other = (
                parser.parse(
                    spelled,
                    default=datetime(2000 + 4 * n, n, n),  # noqa: DTZ001
                    dayfirst=order is DateOrder.DMY,
                    yearfirst=order is DateOrder.YMD,
                    tzinfos={name: hours * 3_600 for name, hours in _ZONES.items()},
                )
                for n in (1, 3)
            )
        if parsed != other:
            raise ValueError("a default has filled in its day, month or year")
        # A memory is of the past, so 65 is 1965.
        too_late = parsed.year > datetime.now(UTC).year + 1 and str(parsed.year) not in spelled
        return parsed.replace(year=parsed.year - 100) if too_late else parsed


def _may_start_with_year(date: str) -> bool:
    """Whether a date with dashes is also a day in the past if it is read as 2024-03-14 is."""
    with suppress(ValueError):
        day = datetime.strptime(date.replace(" ", ""), "%y-%m-%d").replace(tzinfo=UTC)
        return 2000 <= day.year <= datetime.now(UTC).year
    return False


def _implied_order(date: re.Match[str]) -> DateOrder | None:
    first = int(date[1])
    second = int(date[3])
    if min(first, second) <= 12 < max(first, second) <= 31:
        return DateOrder.DMY if first > 12 else DateOrder.MDY
    return None


def _from_number(number: float) -> datetime:
    """Days as a spreadsheet counts them, or else Unix time in seconds or milliseconds."""
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        raise ValueError("it is neither")
    return datetime.fromtimestamp(number / 1_000 if number > 1e11 else number, UTC)
