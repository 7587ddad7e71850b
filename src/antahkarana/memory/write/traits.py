"""What a memory's text is like, measured once when it is written so that recall reads no text."""

import math

import numpy as np

from antahkarana.reading.base import NAME
from antahkarana.reading.reader import read
from antahkarana.reading.words import PASSAGE, QUESTION_MARKS

LAYOUT = np.dtype(
    [(name, "<f2") for name in ("about_self", "about_other", "asks", "dated", "names", "long")]
)


def traits(text: str) -> bytes:
    sample = text[: 4 * PASSAGE]
    reading = read(sample)
    length = len(sample.split())
    measured = (
        reading.first_person / (length + 10),
        reading.second_person / (length + 10),
        not QUESTION_MARKS.isdisjoint(text[-200:]),
        reading.mentions_time,
        bool(NAME.search(sample)),
        math.log(min(8, max(1, len(text) / PASSAGE))),
    )
    return np.array(measured, LAYOUT).tobytes()
