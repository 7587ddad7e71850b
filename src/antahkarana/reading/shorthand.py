"""Short forms in SSL, `[domain] subject→action→result`."""

import re
from collections import Counter

from antahkarana.reading.english.vocabulary import is_negated
from antahkarana.reading.sentences import split_sentences
from antahkarana.reading.words import terms

_FACT = re.compile(r"\d+(?:[.,:/-]\d+)*|(?<=[a-z,] )[A-Z]\w+|\b[A-Z]{2,}\w*|\b[A-Z]?[a-z]+[A-Z]\w*")
# These carry no fact. Prepositions, tenses, persons and negations all do, and stay.
_FILLER = re.compile(
    r"\b(?:[Aa]n|a|[Tt]he|that|which|very|really|just|also|of|is|are|be|[Tt]his|it)\b "
)
_ARROW = re.compile(r",? (?:so that|so|and then|then|in order to) |: ")
PLAIN_SENTENCES = 1
"""How many sentences with no new number or name a passage keeps: its most typical."""


def shorten(passages: list[str]) -> list[str]:
    """For each passage: the sentences that bring a new number or name, and its most typical one."""
    usual = Counter(terms(" ".join(passages)))
    seen = set[str]()
    short = []
    for passage in passages:
        sentences = split_sentences(passage)
        typical = sorted(
            sentences, key=lambda sentence: -sum(usual[term] > 1 for term in set(terms(sentence)))
        )
        kept = []
        for sentence in sentences:
            if (
                not (facts := key_facts(sentence)) <= seen
                or sentence in typical[:PLAIN_SENTENCES]
                or is_negated(sentence)
            ):
                seen |= facts
                kept.append(_clause(sentence))
        short.append("; ".join(filter(None, kept)))
    return short


def as_ssl(text: str, short: list[str]) -> str:
    words = [word for word in re.findall(r"[^\W\d_]{4,}", text.lower()) if terms(word)]
    domain = Counter(words).most_common(1)[0][0] if words else "note"
    return f"[{domain}] {'; '.join(filter(None, short))}"


def key_facts(text: str) -> set[str]:
    return set(_FACT.findall(text))


def is_faithful(gist: str, text: str) -> bool:
    """Whether a model's summary keeps to a text: no new name or number, and few new words."""
    own = set(terms(gist))
    known = set(terms(text))
    grounded = len(own & known) >= 0.75 * len(own) > 0 and known.issuperset(
        terms(" ".join(key_facts(gist)))
    )
    return grounded and is_negated(gist) == is_negated(text)


def _clause(sentence: str) -> str:
    bare = re.sub(r"\*\*|^[\s#>*-]+(?!\d)|`", "", sentence).rstrip(" .!")
    return " ".join(_ARROW.sub("→", _FILLER.sub("", bare)).split())
