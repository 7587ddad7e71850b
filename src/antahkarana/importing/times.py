"""Dates as people and spreadsheets spell them. One that could be two days is never guessed."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import DateOrder

_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(?:\d{4}|\d\d)(?![\d:])")
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "UTC": 0, "GMT": 0, "Z": 0}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


class Dates:
    """`note` each of a file's dates, `settle` their order, and then `read` them."""

    def __init__(self, order: DateOrder | None) -> None:
        self._order = order
        self._seen: dict[str, str] = {}

    def note(self, value: object, place: str) -> None:
        if found := _NUMERIC.search(str(value)):
            first, second = int(found[1]), int(found[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                self._seen.setdefault("dmy" if first > 12 else "mdy", f"{found[0]} in {place}")
            elif first != second and max(first, second) <= 12:
                doubt = "dotted" if found[2] == "." else "either"
                self._seen.setdefault(doubt, f"{found[0]} in {place}")

    def settle(self) -> None:
        """Other dates in the file are a clue. So are dots, with which the day comes first."""
        shown = [order for order in DateOrder if order in self._seen]
        doubtful = self._seen.get("either") or (len(shown) > 1 and self._seen.get("dotted"))
        if self._order is None and doubtful and len(shown) != 1:
            clues = "other dates in the file go both ways" if shown else "no other date tells"
            raise InvalidInput(
                f"The date {doubtful} is ambiguous: its day or its month may come first, and "
                f"{clues}. Pass --dates dmy or --dates mdy."
            )
        self._order = self._order or (shown[0] if len(shown) == 1 else DateOrder.DMY)

    def read(self, value: object) -> datetime:
        spelled = " ".join(str(value).lstrip("'").split())[:100]
        with suppress(ValueError):
            return datetime.fromisoformat(spelled)
        with suppress(ValueError, OverflowError, OSError, parser.UnknownTimezoneWarning):
            if re.fullmatch(r"\d{5,}([.,]\d+)?", spelled):
                return _counted(float(spelled.replace(",", ".")))
            return self._parse(spelled)
        raise InvalidInput(f"{spelled!r} is not a whole date; write it as 2026-03-01 09:00.")

    def _parse(self, spelled: str) -> datetime:
        # dateutil reads "GMT+2" as two hours behind, and 2026/03/04 as April if days come first.
        spelled = re.sub(r"(?:GMT|UTC)([+-]\S+).*", r"\1", spelled.replace(" at ", " "))
        spelled = re.sub(r"(\d)[年月]", r"\1-", spelled).replace("日", " ")
        order = self._order if _NUMERIC.search(spelled) else None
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
        return one


def _counted(number: float) -> datetime:
    """Days as a spreadsheet counts them, or else Unix time in seconds or milliseconds."""
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        raise ValueError("it is neither")
    return datetime.fromtimestamp(number / 1_000 if number > 1e11 else number, UTC)
