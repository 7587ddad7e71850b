"""Text into keywords and passages."""

import hashlib
import re
import threading
import unicodedata

import Stemmer

from antahkarana.reading.english.vocabulary import COMMON

PASSAGE = 700
"""About how many characters of a long text get one vector."""

# Scripts that don't set words apart: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # whose vowel signs `\w` doesn't take for letters
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_TOKEN = re.compile(f"([{UNSPACED}]+)|((?:[^\\W_{UNSPACED}]|[{_INDIC}])+|[{_EMOJI}])")
_ASCII_TOKEN = re.compile("[a-z0-9]+")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
QUESTION_MARKS = frozenset("?？؟")
_QUESTION_MARK = re.compile(rf"[？؟]|\?(?![=&]|[^\W{UNSPACED}])")  # and not a URL's
_local = threading.local()


def fold(text: str) -> str:
    """Without case, accents or typographic variants."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def words(text: str) -> list[str]:
    """Every word, folded. Unspaced scripts give their characters, singly and in pairs."""
    if text.isascii():  # the same result, several times as fast
        return _ASCII_TOKEN.findall(text.lower())
    tokens = []
    for run, word in _TOKEN.findall(fold(text)):
        tokens += [word] if word else [*run, *(run[n : n + 2] for n in range(len(run) - 1))]
    return tokens


def count_words(text: str) -> int:
    """In an unspaced script, two characters count as a word."""
    return len(re.sub(f"[{UNSPACED}]{{1,2}}", " x ", text).split())


def terms(text: str) -> list[str]:
    """The stems of the words that can tell texts apart."""
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)  # not thread-safe; 0 caches no word
    stems: list[str] = _local.stemmer.stemWords([w for w in words(text) if w not in COMMON])
    return stems


def is_common(word: str) -> bool:
    return word in COMMON


def is_figure(word: str) -> bool:
    """Whether a word is a number, or a code or an address with digits or an @ in it."""
    return "@" in word or (not word.isalpha() and any(map(str.isdigit, word)))


def labels(text: str) -> list[str]:
    """A text's words as tags. An identifier stays whole, and the # keeps them from the keywords."""
    stems = ("_".join(terms(word)) for word in re.findall(r"\w+", text))
    return [f"#{stem}" for stem in dict.fromkeys(stems) if stem]


def term_id(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), signed=True)


def wording(text: str) -> bytes:
    """A hash that is equal only for the same text. Even its case can matter: 5 mW, 5 MW."""
    plain = unicodedata.normalize("NFC", text).strip(" \t\r\n")
    return hashlib.sha256(plain.encode()).digest()[:16]


def spans(text: str) -> list[tuple[int, int]]:
    """Cut a text into passages, at a line's or a sentence's end where there is one."""
    cuts = [0]
    while len(text) - cuts[-1] > PASSAGE * 1.3:
        low = cuts[-1] + PASSAGE // 2
        high = cuts[-1] + PASSAGE
        end = max(text.rfind(mark, low, high) for mark in ("\n", ". ", "。"))
        end = end if end >= 0 else text.rfind(" ", low, high)
        cuts.append(end + 1 if end >= 0 else high)
    return list(zip(cuts, [*cuts[1:], len(text)], strict=True))


def opening(text: str) -> str:
    """A text's first passage."""
    return text[: spans(text[: 2 * PASSAGE])[0][1]]


def has_question_mark(text: str) -> bool:
    """A long text is a document, whatever questions stand in it."""
    return len(text) < 2_000 and bool(_QUESTION_MARK.search(text))
