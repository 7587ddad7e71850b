"""The grammar of a message: which of its clauses ask, and which tell."""

import re
from typing import NamedTuple

from antahkarana.reading.english.vocabulary import QUESTION_WORDS, any_of
from antahkarana.reading.sentences import split_clauses
from antahkarana.reading.words import has_question_mark, words

_INTERJECTION = (
    r"(?:hi|hello|hey|hiya|yo)(?: there| again)?|good (?:morning|afternoon|evening|night)"
    r"|(?:many )?(?:thanks|thank you|thx|ty)(?: so much| very much| a lot| again)?|cheers"
    r"|ok|okay|k|kk|alright|all right|right|sure|yes|yeah|yep|yup|no|nope|nah|please|pls|sorry"
    r"|great|perfect|cool|nice|fine|good|awesome|got it|i see|noted|understood|wow|oh|ah|ugh|oops"
    r"|h+m+|u+m+|lol|(?:ha){2,}|bye|goodbye|never mind|no problem|gracias|danke|merci"
)
_CONNECTIVE = (
    r"and|but|so|also|then|now|well|anyway|actually|just|btw|by the way|again|wait|though"
    r"|(?:a |one )?(?:quick|another|more|last) (?:question|thing|one)|question|out of curiosity"
    r"|i have (?:a|another) (?:quick )?question"
)
_BARE = re.compile(rf"(?:(?:{_INTERJECTION}|then) )*+")
_OPENERS = re.compile(rf"(?:(?:{_INTERJECTION}|{_CONNECTIVE}) )*+")

_PRONOUN = r"(?:i|we|you|u|he|she|they|it|there)"
_DETERMINER = r"(?:my|our|your|his|her|their|the|this|that|these|those|any\w*)"
_BE_OR_HAVE = r"(?:am|m|is|s|are|re|was|were|has|have|ve|had)"
_AUXILIARY = (
    r"(?:(?:is|are|was|were|do|does|did|has|have|had|could|would|should)(?:n t)?"
    r"|am|can|will|shall|may|might|don t|won t)"
)
_WH = any_of(QUESTION_WORDS)
_ASKS = re.compile(
    # "what time is it", but not "what a day" or "when I travel"
    rf"(?:(?:in|on|at|for|to|from|with|by) )?{_WH} (?!an? |{_PRONOUN} |{_DETERMINER} )"
    rf"|{_WH}s "
    rf"|{_AUXILIARY} (?:{_PRONOUN}|{_DETERMINER}) |(?:is|are|does) "
    r"|any (?:\w+ )?(?:idea|tip|advice|suggestion|recommendation|thought|news|update|chance)s? "
    r"|(?:tell|show|give) (?:me|us) |remind (?:me|us) (?!to |that )"
    r"|(?:list|show|find|explain|describe|summari[sz]e|suggest|recommend|look up|look for) "
    rf"(?:{_DETERMINER}|{_WH}|an?|all|some|me) "
    r"|i (?:wonder|(?:was|am|m) (?:just )?(?:wondering|curious)) "
    r"|i (?:(?:d|would) like|want|wanted|need) to know "
    rf"|i (?:forgot|forget|(?:can|don) t (?:remember|recall)) (?:{_WH} |$)"
    rf"|i (?:m|am) trying to (?:remember|recall) {_WH} "
)
# With no punctuation between them: "I live in Oslo where can I ski", "is that ok im diabetic"
_RUNS_INTO_QUESTION = re.compile(rf" {_WH} (?:\w+ ){{0,2}}{_AUXILIARY} (?:{_PRONOUN}|my) ")
_RUNS_INTO_FACT = re.compile(
    r"(?<!what)(?<!where)(?<!when)(?<!that)(?<!if)(?<!how)(?<!who)"
    r" (?:im|i m|i am|my \w+ (?:is|has|loves|likes|hates|can t)) \w"
)
_SUBJECT_AND_VERB = re.compile(
    r"(?:(?:because|cause|since|as|given|that) )*"
    rf"(?:(?:i|we|he|she|they) (?!mean |think $|wonder )\w|(?:im|ive|hes|shes) |(?:it|there) i?s "
    rf"|who {_BE_OR_HAVE} (?!(?:it|that|he|she|they|my|the) )"
    r"|(?:(?:my|our|his|her|the) \w+ (?:\w+ )?|\w+ )"
    r"(?:is|are|was|has|have|can|won|doesn|isn|\w+[^s\W]s(?= (?!or |and |of |for )\w)) )"
)
_FACT_INSIDE = re.compile(
    rf"\b(?:because|cause|cos|given|now that|seeing as|considering) (?:that )?(?:{_PRONOUN}|my|im) "
    r"|\b(?:since|as|but|btw) (?:im|i m|i am|i have an?|i can t|we re|my \w+ (?:is|has)) "
    r"|^(?:did|have) (?:i (?:ever )?(?:tell you|told you|mention|mentioned)|you (?:know|hear))"
    r" (?:that )?(?:i|im|we|my \w+ (?:is|has|got|just)) |^can you believe "
    r"|\bmy \w+ (?:\w+ )?who (?:is|s|has|can t|loves|hates|lives|works) "
)
_PHRASE = re.compile(
    r"(?:in|on|at|for|to|from|with|of|about|between|among|before|after|during|regarding|according"
    r"|based|considering|out of|as of|as for|as per|besides|apart|other than|if|which|that|or) "
    rf"(?!(?:\w+ )*(?:i|we) {_BE_OR_HAVE} )"
)
_REFERS_BACK = re.compile(
    r"\b(?:previous|last|earlier) (?:\w+ )?(?:conversation|chat|discussion)"
    r"|\b(?:you (?:\w+ly |had )?(?:mentioned|said|told|recommended|suggested|provided|gave)"
    r"|we (?:\w+ly |had )?(?:discussed|talked|spoke)|^i mentioned) "
)
_REMEMBER = re.compile(
    r"(?:(?:can|could|will|would) you |i (?:want|need|d like) you to |make sure (?:to |you ))?"
    r"(?:please |always |do (?!you))*"
    r"(?:remember|memori[sz]e|(?:never|don t|dont|do not)(?: ever| you)? forget"
    r"|(?:keep|bear) (?:this |that |it )?in mind|(?:make a|take) note|note (?:this|that) down"
    r"|(?:save|commit|add) (?:this |that |it )?to (?:your )?memory|for future reference) "
    rf"(?!{_WH} |the time |that time |if |whether )"
)
_JOINED = re.compile(r" (?:and|so|but) (?=please |remember |never |don t |keep )")


class Speech(NamedTuple):
    asks: bool
    tells: bool


def is_bare(text: str) -> bool:
    """Whether it has only interjections, as "Ok, thanks!" has."""
    spoken = "".join(f"{word} " for word in words(text) if word.isascii() or word.isalnum())
    return bool(_BARE.fullmatch(spoken))


def requests_to_remember(parts: list[str]) -> list[str]:
    """The sentences that tell the listener to remember something, in the imperative.

    One that only points, as "Never forget that." does, comes with the sentences around it.
    """
    requests = []
    for n, sentence in enumerate(parts):
        for clause in (
            part for each in split_clauses(sentence) for part in _JOINED.split(core(each))
        ):
            match = _REMEMBER.match(clause)
            # "Remember my old car?" reminisces, while "Can you remember that I…?" requests.
            polite = re.match(r"(?:can|could|will|would) you .*\b(?:that|this|i) ", clause)
            if match and (polite or not has_question_mark(sentence)):
                points = len(words(sentence)) - len(match[0].split()) <= 3
                requests.append(" ".join(parts[max(0, n - 1) : n + 2]) if points else sentence)
    return requests


def refers_back(sentence: str) -> bool:
    """Whether a sentence cites an earlier conversation."""
    return bool(_REFERS_BACK.search(_plain(sentence)))


def read_speech(sentence: str) -> Speech:
    marked = has_question_mark(sentence)
    cores = [spoken for clause in split_clauses(sentence) if (spoken := core(clause))]
    first = next((n for n, each in enumerate(cores) if _ASKS.match(each)), None)
    if first is None and not (marked and cores):
        runs_on = any(_RUNS_INTO_QUESTION.search(each) for each in cores)
        return Speech(asks=marked or runs_on, tells=bool(cores))
    if first is None:
        first = len(cores) - 1
        if re.match(r"(?:i|im|we) |(?:my|our) (?:\w+ ){3}", cores[first]):
            return Speech(asks=True, tells=True)
    before = any(each.count(" ") > 1 and not _PHRASE.match(each) for each in cores[:first])
    inside = any(_FACT_INSIDE.search(each) for each in cores)
    runs_on = not marked and bool(_RUNS_INTO_FACT.search(cores[first]))
    after = any(
        _SUBJECT_AND_VERB.match(each) and (each.startswith("who ") or not _ASKS.match(each))
        for each in cores[first + 1 :]
    )
    return Speech(asks=True, tells=before or inside or runs_on or after)


def _plain(text: str) -> str:
    """Its folded words, each followed by a space. "I'm" becomes "i m "."""
    return "".join(f"{word} " for word in words(text))


def core(clause: str) -> str:
    """A clause without the interjections and connectives that open it."""
    return _OPENERS.sub("", _plain(clause), count=1)
