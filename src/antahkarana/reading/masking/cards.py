"""Finds payment card numbers, and tells them from the other long numbers that people type."""

import re
from collections.abc import Iterator

LABEL_REACH = 40
"""How many characters before a number may say what it is."""

_GAP = "[ .\xa0\u2009\u202f\u2013-]"
_DIGIT_GROUPS = re.compile(
    rf"(?<![\w+])(?<![\dA-Z][/-])(?<!\d\.)\d{{3,19}}+(?:{_GAP}{{1,3}}\d{{1,19}}+){{0,11}}"
)
_IBAN = re.compile(r"\b[A-Za-z]{2}\d\d(?: ?[A-Za-z\d]{4}){2,7}(?: ?[A-Za-z\d]{1,3})?\b")
# The prefixes that the card networks issue, each with the lengths of its numbers.
_ISSUED = re.compile(
    r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}"  # Visa, Mastercard, JCB, Discover and UnionPay
    r"|3[47]\d{13}"  # American Express
    r"|3(?:0[0-5]|[68]\d)\d{11}(?:\d\d)?"  # Diners Club
    r"|62\d{17}|4222\d{9}"
)
_LABEL = re.compile(
    r"\b(?:(?P<card>(?<!gift )(?<!sim )(?<!loyalty )(?<!library )card|cc|visa|mastercard|amex"
    r"|maestro|\w*karte|tarjeta|cart(?:e|a|ão))"
    r"|order|imei|ean|gtin|isbn|barcode|tracking|parcel|serial|invoice|ticket|ref|reference"
    r"|account|phone|tel|id)(?![a-z])",
    re.IGNORECASE,
)
_AFTER_LABEL = re.compile(r"(?:[\W_]|number|num|no|nr|id|code|is|was)*", re.IGNORECASE)


def find_cards(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each card number."""
    for run in _DIGIT_GROUPS.finditer(text):
        if len(run[0]) >= 13 and not _is_in_iban(text, run.start()):
            yield from _cards_among(text, run)


def _cards_among(text: str, run: re.Match[str]) -> Iterator[tuple[int, int]]:
    """An expiry date or another card may follow a number, so it may be any run of the groups."""
    groups = list(re.compile(r"\d+").finditer(text, *run.span()))
    labels = list(_LABEL.finditer(text, max(0, run.start() - LABEL_REACH), run.start()))
    first = 0
    while first < len(groups):
        for stop in range(min(len(groups), first + 5), first, -1):
            if _is_card([group[0] for group in groups[first:stop]], labels):
                yield groups[first].start(), groups[stop - 1].end()
                first = stop - 1
                break
        if not (labels or len(groups[first][0]) >= 4):
            return  # what begins with a short group is a phone number or a reference
        first += 1


def _is_card(groups: list[str], labels: list[re.Match[str]]) -> bool:
    """One in ten of all numbers passes the check digit, so the shape and the label count too."""
    digits = "".join(str(int(digit)) for group in groups for digit in group)
    sizes = [len(group) for group in groups]
    in_fours = len(sizes) > 2 and set(sizes[:-1]) == {4} and sizes[-1] <= 4
    is_printed = in_fours or sizes in ([4, 6, 5], [4, 6, 4])
    if not (13 <= len(digits) <= 19 and (is_printed or len(sizes) == 1)):
        return False
    if labels and labels[-1]["card"]:  # a mistyped number is as secret as the right one
        return _passes_luhn(digits) or (len(digits) == 16 and bool(_ISSUED.fullmatch(digits)))
    is_other_number = not is_printed and bool(labels and _names_it(labels[-1]))
    return not is_other_number and bool(_ISSUED.fullmatch(digits)) and _passes_luhn(digits)


def _names_it(label: re.Match[str]) -> bool:
    """Whether a label stands right before the number: as in "order no. 4…"."""
    return bool(_AFTER_LABEL.fullmatch(label.string, label.end(), label.endpos))


def _is_in_iban(text: str, place: int) -> bool:
    ibans = _IBAN.finditer(text, max(0, place - 42), place + 42)
    return any(iban.start() < place < iban.end() for iban in ibans)


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + n % 2) for n, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0
