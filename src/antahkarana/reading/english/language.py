"""Whether a text is in a language that our English grammar and examples can't judge.

A text counts as English until its words show otherwise, so names, codes and terse notes do too.
"""

import re
import unicodedata
from collections import Counter
from typing import Literal

from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.vocabulary import COMMON, word_set
from antahkarana.reading.words import UNSPACED, words

SAMPLE = 1_000
PLAINLY_ENGLISH = 5
"""After this many words of English grammar, and none of another language, the rest is not read."""
MANY_UNKNOWN = 4
"""This many unknown words, with no English grammar among them, need no other sign."""

_ENGLISH = COMMON | word_set(
    """not no yes ok okay please thanks hi hello hey im ive dont cant don isn u just now here too
    very out off should must got said means again never oops sorry actually"""
)
_SHARED = word_set("a am an as d do had i in is m me my no on s so t to u was we will")
"""English words that are as common in another language, and so show little."""
_GRAMMAR = _ENGLISH - _SHARED
# Common words of languages in Latin letters. Parts of names, such as "de" and "van", are left out.
_FOREIGN = word_set(
    """eu meu minha meus minhas sou estou tenho moro uma um em com nao voce que qual quem onde
    quando como para por mas muito foi esta isso ela ele na ao agora gosto mi mis estoy tengo
    vivo una es en el los las con pero muy donde cual cuando quien ahora gusta hay je suis ai est
    une un les des pas mon mes nous vous avec pour dans qui quel quelle ne il elle sur ich bin
    habe ist ein eine einen und nicht mein meine meinen das der die mit wir wie wo wann wer auf
    zu sind jetzt sono ho mio che non di della dove sei ik heb mijn het een niet waar zijn
    jag och att inte jeg og ikke har jest nie sie mam moj jestem bir ve bu benim saya aku yang
    tidak ini itu apa olen ei ja"""
)
_LINK_OR_CODE = re.compile(r"`[^`]*`|(?<![!-~])[!-~]*(?:[@/_=#\\]|[a-z]\.[a-z])[!-~]*")
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")
_OTHER_SCRIPT = re.compile("[^\u0000-\u02ff\u1e00-\u1eff]")


_Sort = Literal["grammar", "shared", "known", "unknown", "accented", "foreign", "script", "name"]


def is_foreign(text: str, *, plainly: bool = False) -> bool:
    """Whether its first lines are mostly in a language other than English.

    With `plainly`, unknown words and one foreign word aren't enough, since jargon has those too.
    """
    sample = _LINK_OR_CODE.sub(" ", unicodedata.normalize("NFKC", text[:SAMPLE]))
    if sample.isascii():  # most English is plain from its grammar, with no need to count
        said = set(words(sample))
        if said.isdisjoint(_FOREIGN) and not said.isdisjoint(_GRAMMAR):
            return False
    count: Counter[_Sort] = Counter()
    count["foreign"] = sample.count("¿") + sample.count("¡")
    for place, match in enumerate(_WORD.finditer(sample)):
        count[_sort_of(match[0], is_first=place == 0)] += 1
        if count["grammar"] >= PLAINLY_ENGLISH and not (count["foreign"] or count["script"]):
            return False
    english = 2 * count["grammar"] + count["known"]
    signs = count["foreign"] + count["accented"]
    strange = signs + count["unknown"]
    if count["script"]:
        return count["script"] + signs > english + count["shared"]
    if plainly and signs < 2:
        return False
    if count["foreign"]:
        return strange >= 2 and strange + (signs > 1) > english
    if count["accented"]:
        return strange >= 2 and strange > english + count["shared"]
    return not count["grammar"] and strange >= MANY_UNKNOWN and strange > 2 * english


def _sort_of(written: str, *, is_first: bool) -> _Sort:
    word = written.lower()
    if any(map(str.isdigit, word)) or word in ("μs", "μm", "μg", "μl"):
        return "name"
    if _OTHER_SCRIPT.search(word):
        return "script"
    if word in _SHARED:
        return "shared"
    if word in _GRAMMAR:
        return "grammar"
    if written != word and not is_first:
        return "name"
    if word in _FOREIGN:
        return "foreign"
    if written == word and not word.isascii():
        return "accented"
    return "known" if lexicon().knows(word) else "unknown"
