"""The grammar of what people say of themselves, and of what they ask of the assistant.

It finds the sentences that are worth a classifier's judgment, and the marks that a vector blurs.
"""

import re

from antahkarana.reading.base import Reach
from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.speech import core
from antahkarana.reading.english.vocabulary import (
    AUXILIARIES,
    COMMON,
    MONTHS,
)
from antahkarana.reading.sentences import split_clauses
from antahkarana.reading.words import has_question_mark, terms, words

_ASKED = r"(?:(?:can|could|will|would) you |i (?:want|need|d like|would like) you to )?(?:please )?"
_FUTURE = (
    r"from (?:now|here) on|(?:going|moving) forwards?|in (?:the )?future|by default|as a rule"
    r"|(?:when(?:ever)?|if|(?:every|each|any) ?time) i (?:ask|say|mention)|any ?more"
    r"|(?:your|all|future|keep|keep the) (?:answers|replies|responses)"
    r"|^(?:\w+ )?(?:new|ground|house|another|one) rule"
)
_ALWAYS = (
    r"(?<!i )(?<!we )(?<!ve )(?<!have )(?<!can )(?<!ll )(?<!m )(?:always|never|ever)|whenever"
    r"|(?:every|each|any) ?time|i never want(?! to)"
)
_MARK = f"(?:{_FUTURE}|{_ALWAYS})"
_REACHES = (
    (Reach.FUTURE, re.compile(rf"\b(?:{_FUTURE}) ")),
    (Reach.ONCE, re.compile(r"\b(?:this time|for now|just (?:this )?once|(?:for|in) this|today) ")),
    (Reach.ALWAYS, re.compile(rf"\b(?:{_ALWAYS}) ")),
)
_ORDER_FOLLOWS = re.compile(r"(?:and )?(?:so|please|pls|don['’]?t|do not)\b", re.IGNORECASE)
_BEFORE_VERB = re.compile(
    rf"(?:{_MARK} |(?:don t|dont|do not|only|kindly|just|please|pls|and|also|note|ps) )*"
)
_CONDITION = re.compile(rf"(?:{_MARK}|when|if|unless|for|with|in|one|remember|note|ps)\b")
_POLITE = re.compile("(?:can|could|will|would) you ")
_WISH = re.compile(
    r"no (?!other |problem|worries)\w|(?:fewer|less|more|shorter) \w+ please "
    r"|(?:any|every|all)\w* (?:\w+ )?you (?:\w+ ){1,4}(?:should|must) "
    r"|it (?:would|d) (?:be \w+|help) if you |i need (?:everything|all) |less \w+ please "
    r"|(?:\w+ ){1,3}(?:should|must) (?:always|never) |(?:pls |please )?(?:don t|dont) \w+ \w"
    r"|you (?:are|re) (?:now )?(?:an?|the|my) |let s (?:play|do|pretend|role) "
    r"|you (?:can|may|should|must|don t|do not|no longer|need|are to|re to|shouldn t|mustn t) "
    r"|(?:can|could|will|would) you (?:please )?(?:stop|not|keep|stick|use|call|avoid|forget|drop"
    r"|answer|reply|speak|address|be (?!interested|able)\w+|skip|cut|delete|erase|remove|go back) "
    r"|i (?:\w+ ){0,2}(?:prefer|rather|want|like|need|hate|take back|appreciate) (?:\w+ ){0,5}"
    r"(?:you|ur?|answers?|repl\w+|responses?|explanations?|said|called|bullet\w*|emojis?) "
    r"|(?!can |could |would |will )(?:\w+ ){1,5}(?:please|pls|only|(?:fine|okay) (?:now|again)) $"
)
_LEANS = re.compile(
    r"(?:(?:and|but|so|also|now|oh|well|yes|yeah|btw),? )*(?:s?he|they|his|her|their|it|that)\b"
    r"(?!['’]s (?:been|hard|great|good|nice|so|really|important) )",
    re.IGNORECASE,
)
_OF_A_PERSON = re.compile(r"\W*(?:\w+,? ){0,2}?(?:s?he|his|her|they)\b", re.IGNORECASE)
_OF_A_THING = re.compile(
    r"\W*(?:the|an?|this|these|there|some(?:thing|one|body))\b(?!.*\b(?:"
    r"s?he|his|her|they|their|user|customer|client|patient|guest|member|child|kids?|twins|baby)\b)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]{12,})"|'([^\n]{20,}?)'(?!\w))|“([^”]{12,})”""")
_PASTED = re.compile(
    r"```.*?(?:```|\Z)|^>[^\n]*|<(?P<tag>[a-z_]+)>.{25,}?</(?P=tag)>"
    r"|\A.*\n(?=[^\n]*\bthe (?:\w+ )?above\b)",
    re.DOTALL | re.MULTILINE,
)
_HANDS_OVER = re.compile(
    r"(?:^|[.!?] )(?:please |(?:can|could) you (?:please )?)?(?:re-?(?:write|word|phrase)|translate"
    r"|summari[sz]e|proofread|paraphrase|edit|correct|fix|improve|polish|shorten|simplify|review"
    r"|analy[sz]e|classify|extract|convert|continue|tidy|(?:reply|respond) to|put|turn|check)\b"
    r"[^:\n.?]{0,80}:\s"
    r"|(?<!remember )(?<!like )(?<!note )(?<!know )\b(?:this|these|following|below)"
    r"(?! (?:rules|in mind|week\w*|month|year|morning|evening))(?: \w+){0,3}(?:: |[?:]?[ \t]*\n)"
    r"|\b(?:e-?mail|text|article|page|letter|post|message|document) (?:says|reads|from \w+):"
    r"|\btl;?dr\b[^\n]*\n|forwarded message|^from: |\bi (?:got|received|found) this\b[^.\n]*[.\n]",
    re.IGNORECASE | re.MULTILINE,
)
_NEW_SUBJECT = re.compile(
    r",? (?:and|but) (?=(?:i|we)\b|(?:my|our) \w+ (?:\w+ )?(?:is|are|has) )", re.I
)
_JOINS = re.compile(r",?\s(?:and|or|but|so|because)\b", re.IGNORECASE)
_LIST = re.compile(r":[ \t]*(?:\n[ \t]*[-*•] [^\n]{1,60}(?![^\n]))+")
_FORGET = re.compile(
    rf"{_ASKED}(?:just )?(?:forget|pretend i (?:never|didn t)"
    r"|(?:don t|do not|stop|i d rather you didn t) (?:remember(?:ing)?|store|save|keep)"
    r"|(?P<deletes>delete|erase|remove|wipe|scrub|clear)) (?!(?:about )?it (?!from))"
)
_FOR_A_WHILE = re.compile(r"\bfor (?:now|today|a (?:moment|minute|second|bit|while)) ")
_OF_EVERYTHING = re.compile(r"\b(?:everything|all)\b.* (?:about me|i ve (?:ever )?told you) $")
_OF_MEMORY = re.compile(
    r"\b(?:(?:what|that|everything|anything|pretend) i (?:\w+ ){0,2}(?:said|told|mentioned|shared)"
    r"|your (?:memory|records|notes)|from memory|you (?:know|remember|have stored)"
    r"|(?:forget|remember) (?:about )?(?:that|my|where|who)) "
)
_CHANGE = re.compile(
    r"\b(?:no (?:longer|more)|any ?(?:more|longer)|(?<!right )(?<!for )(?<!^)now(?! that)|nowadays"
    r"|these days|instead|i used to|after all|^actually|correction|turn(?:s|ed) out"
    r"|new (?:job|role|address|number)|graduated"
    r"|(?:re)?moved|relocated|switched|changed|swapped|replaced|traded|became|become|\w+graded"
    r"|(?<!my )(?<!the )left|start(?:ed|ing) (?:at|as|work)|married|was born|settled in\w*"
    r"|quit|stopped|ended|sold|lost|dropped|cancell?ed|postponed|scrapped|closed|retired"
    r"|resigned|divorced?|died|passed away|healed|recovered|outgrown|grown out|rescheduled"
    r"|(?:gave|given|giving|broke|broken|split) up|(?:fell|fallen) through|got rid|(?:ve|has) gone"
    r"|(?:is|are|s|m|called|came|come|paid|laid|taken|took) (?:\w+ )?off|(?:is|are|s) (?:over|gone)"
    rf"|promoted|(?:from|as of|starting) (?:next \w+|{'|'.join(MONTHS)}),? (?:i|we)"
    r"|(?:went|gone|m|re) back|pulled out|not (?:going|happening))\b",
    re.IGNORECASE,
)
_FRAME = frozenset(
    terms(
        "forget remember stop delete erase remove wipe scrub clear store save keep please just "
        "ever everything anything said told mentioned shared gave memory records notes "
        "know want need like earlier previous last message thing stuff bit part actually ok okay "
        "now don not no longer anymore any more again take back drop rule instruction request "
        "answer reply respond use give suggest pretend rather didn abt pls scrap "
        "asked ignore fine go always never time whole yesterday"
    )
)


def own_text(text: str) -> str:
    """Return a message with the words of others blanked out, each character in its place.

    What is pasted, or handed over to work on, becomes spaces. A quote within a sentence becomes
    underscores, and a short list is joined to the line that introduces it.
    """
    text = _PASTED.sub(lambda match: f"{' ' * (len(match[0]) - 1)}\n", text)
    text = _QUOTED.sub(lambda match: f'"{"_" * (len(match[0]) - 2)}"', text)
    if handed := _HANDS_OVER.search(text):
        text = text[: handed.end()].ljust(len(text))
    return _LIST.sub(lambda match: match[0].replace("\n", ";"), text)


def may_direct(sentence: str) -> bool:
    """Whether it has the form of an order or a wish."""
    is_marked = reach_of(sentence) >= Reach.ALWAYS
    clauses = {clause: spoken for clause in split_clauses(sentence) if (spoken := core(clause))}
    if has_question_mark(sentence):
        polite = [each for each in clauses.values() if _POLITE.match(each)]
        return any(_WISH.match(each) or reach_of(each) >= Reach.ALWAYS for each in polite)
    may_open = True  # an order comes first, after a condition or a few words, or with its own mark
    for clause, spoken in clauses.items():
        is_placed = may_open or is_marked or _ORDER_FOLLOWS.match(clause)
        if _WISH.match(spoken) or (is_placed and _is_imperative(spoken)):
            return True
        if is_marked and (_CONDITION.match(spoken) or " you " in f" {spoken}"):
            return True
        may_open = may_open and bool(_CONDITION.match(spoken) or spoken.count(" ") <= 2)
    return False


def _is_imperative(clause: str) -> bool:
    first, _, rest = _BEFORE_VERB.sub("", clause, count=1).partition(" ")
    is_subject = rest.partition(" ")[0] in AUXILIARIES  # "Work is hard"
    return (
        bool(rest) and first not in COMMON - {"be"} and first in lexicon().verbs and not is_subject
    )


def reach_of(sentence: str) -> Reach:
    plain = f"{' '.join(words(sentence))} "
    return next((reach for reach, mark in _REACHES if mark.search(plain)), Reach.UNSAID)


def has_mark_of_change(sentence: str) -> bool:
    """Whether it has a word of beginning, ending or correcting."""
    return bool(_CHANGE.search(sentence))


def starts_with_a_thing(sentence: str) -> bool:
    """Whether its subject seems to be a thing, and it mentions no third person."""
    return bool(_OF_A_THING.match(sentence))


def leans(sentence: str) -> bool:
    return bool(_LEANS.match(sentence))


def leans_on_a_person(sentence: str) -> bool:
    return bool(_OF_A_PERSON.match(sentence))


def to_forget(sentence: str) -> str | None:
    """Return the clause that has the form of a request to forget something."""
    clauses = [spoken for clause in split_clauses(sentence) if (spoken := core(clause))]
    for clause in clauses:
        if (match := _FORGET.match(clause)) and not _FOR_A_WHILE.search(clause):
            is_plain = len(clauses) == 1 and not match["deletes"] and clause.startswith("forget")
            if clause[match.end() :] in ("everything ", "it all ", "all that ", "all of that "):
                return None  # people say that to start afresh
            points = clause[match.end() :] in ("that ", "this ")
            if is_plain or (_OF_MEMORY.search(clause) and not (points and len(clauses) > 1)):
                return clause
    return None


def means_everything(clause: str) -> bool:
    """Whether a request to forget is for all that the speaker has told."""
    return bool(_OF_EVERYTHING.search(clause))


def topics(clause: str) -> list[str]:
    """ "Forget my salary and my number" has two."""
    named = (" ".join(topic(part)) for part in re.split(r" and (?=my |the |that )", clause))
    return [each for each in named if each]


def independent_clauses(sentence: str) -> list[int]:
    """Where a clause with a subject of its own begins, after the first."""
    return [match.start() for match in _NEW_SUBJECT.finditer(sentence)]


def first_part(sentence: str) -> str:
    return _JOINS.split(sentence, maxsplit=1)[0]


def topic(clause: str) -> list[str]:
    """The words that name what is to be forgotten or taken back."""
    return [word for word in re.findall(r"\w+", clause) if not _FRAME.issuperset(terms(word))]
