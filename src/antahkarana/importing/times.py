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
    """`note` each of a file's dates, `settle` their order, and then `read` them."""

    def __init__(self, order: DateOrder | None) -> None:
        self._chosen = order
        # Each by whether the dates are dotted, since one kind says nothing of the other.
        self._shown: dict[bool, set[DateOrder]] = {True: set(), False: set()}
        self._doubtful: dict[bool, str] = {}

    def note(self, value: object, place: str) -> None:
        if found := _NUMERIC.search(str(value)):
            if order := _shown_by(found):
                self._shown[found[2] == "."].add(order)
            elif int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12:
                self._doubtful.setdefault(found[2] == ".", f"{found[0]} in {place}")

    def settle(self) -> None:
        for dotted, date in self._doubtful.items():
            if self._order(dotted) is None:
                both = self._shown[dotted]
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
                return _counted(float(spelled.replace(",", ".")))
            return self._parse(spelled)
        order = f" in the order {self._chosen}" if self._chosen else ""
        raise InvalidInput(f"{spelled!r} is not a whole date{order}; write it as 2026-03-01 09:00.")

    def _order(self, dotted: bool) -> DateOrder | None:
        """Other dates in the file are a clue. So are dots, with which the day comes first."""
        shown = self._shown[dotted] or ({DateOrder.DMY} if dotted else set())
        return self._chosen or (next(iter(shown)) if len(shown) == 1 else None)

    def _parse(self, spelled: str) -> datetime:
        # dateutil reads "GMT+2" as two hours behind, and 2026/03/04 as April if days come first.
        spelled = re.sub(r"(?:GMT|UTC)([+-]\S+).*", r"\1", spelled.replace(" at ", " "))
        spelled = re.sub(r"(\d)[年月]", r"\1-", spelled).replace("日", " ")
        numeric = _NUMERIC.search(spelled)
        order = self._order(numeric[2] == ".") if numeric else None
        if (
            numeric
            and order in (DateOrder.DMY, DateOrder.MDY)
            and _shown_by(numeric) not in (None, order)
        ):
            raise ValueError("dateutil would swap its day and its month")
        spelled = _NUMERIC.sub(lambda found: found[0].replace(" ", ""), spelled)
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            one, other = (
                parser.parse(
                    spelled,
                    default=datetime(2000 + 4 * n, n, n),  # noqa: DTZ001
                    dayfirst=order is DateOrder.DMY,
                    yearfirst=order is DateOrder.YMD,
                    tzinfos={name: hours * 3_600 for name, hours in _ZONES.items()},
                )
                for n in (1, 3)
            )
        if one != other:
            raise ValueError("a default has filled in its day, month or year")
        # A memory is of the past, so 65 is 1965.
        too_late = one.year > datetime.now(UTC).year + 1 and str(one.year) not in spelled
        return one.replace(year=one.year - 100) if too_late else one


def _shown_by(date: re.Match[str]) -> DateOrder | None:
    first, second = int(date[1]), int(date[3])
    if min(first, second) <= 12 < max(first, second) <= 31:
        return DateOrder.DMY if first > 12 else DateOrder.MDY
    return None


def _counted(number: float) -> datetime:
    """Days as a spreadsheet counts them, or else Unix time in seconds or milliseconds."""
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        raise ValueError("it is neither")
    return datetime.fromtimestamp(number / 1_000 if number > 1e11 else number, UTC)
