"""The days that an English sentence tells of, and the period that a question asks about."""

import re
from contextlib import suppress
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from antahkarana.reading.days import Dated, Days, Period, Repeat
from antahkarana.reading.english.calendar import (
    NUMBER,
    PHRASES,
    Now,
    Phrase,
    Tense,
    counts,
    span_of,
)
from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.vocabulary import MONTHS, WEEKDAYS, any_of, word_set
from antahkarana.reading.sentences import Span
from antahkarana.reading.words import terms, words

_MONTH = any_of(frozenset([*MONTHS, *(month[:3] for month in MONTHS), "sept"]))
MENTION = re.compile(
    r"\b(yesterday|today|tomorrow|tonight|ago|recently|(19|20)\d\d"
    r"|(last|next|this|on) (night|week|weekend|month|year|summer|winter|spring|\w+day|fri|mon|tues)"
    rf"|for (\w+ ){{1,2}}(years?|months?|weeks?)|{_MONTH.replace('|may', '')})\b",
    re.IGNORECASE,
)
MAY_NAME_DAYS = re.compile(
    rf"\b(?:{_MONTH}|\w*days?|tomorrow|tmrw|(?:to|fort)?nights?|morning|afternoon|evening|week\w*"
    r"|months?|years?|mon|tues?|weds?|thu(?:rs?)?|fri|(?:19|20)\d\d|\d\d?(?:/\d+|st|nd|rd|th)"
    r"|coming up|upcoming|planned|plans|calendar|diary|agenda|schedule)\b|\b[a-z]{3}\d",
    re.IGNORECASE,
)
"""A text without one of these costs no more than this search."""

_LOOKS_AHEAD = re.compile(
    r"\b(?:will|ll|won t|shall|going to|gonna|plan(?:ning|s)? (?:to|on)|hop(?:e|ing) to|upcoming"
    r"|coming up|want to|need to|have to|aiming|might|taking|getting"
    r"|due|deadline|let s|remind me|can t wait|looking forward)\b"
)
_SETS_A_DATE = re.compile(
    r"\b(?:(?:booked|scheduled|planned|set|arranged|reserved|tickets|invited|signed up)"
    r" (?:\w+ ){0,8}(?:for|from)|(?:moved|postponed|pushed|put|rescheduled|extended|changed)"
    r" (?:\w+ ){0,4}(?:to|until|till)|tickets (?:\w+ ){0,6}on|starting|starts|for)"
    r" (?:on )?(?:the )?$"
)
_PAST = word_set("was were did didn wasn weren had been since ago")
_BEFORE_A_PARTICIPLE = word_set("am m is s are re be being get gets feel a an the my")
_SAME_IN_THE_PAST = word_set("set put cut hit quit read let shut split hurt cost")
_RECENTLY = word_set("just recently finally already")
_FEELINGS = word_set("worried stressed excited concerned interested scared tired supposed")
_ADVERBS = word_set("so really very just also kinda quite finally not all")
_CLAUSE = re.compile(r"[;:()—–]| - |,(?! \d)| (?:but|so|because|and (?=i |we |i['’]))", re.I)
_IS_SET = re.compile(
    r"(?:\b(?:is|are|will|going|booked|planning|due|starts?|see|have)|['’](?:s|ll|m|re))\b[^,]{0,50}$",
    re.I,
)
_YEARLY = re.compile(r"\b(?:birthday|anniversary|born|every year|each year)\b", re.IGNORECASE)
_HABIT = re.compile(r"\b(?:usually|always|every|each|often|normally|typically)\b", re.IGNORECASE)
_JOINS = re.compile(r",? ?(?:-|–|to|until|till|through|thru) (?:the )?| ?[-–] ?", re.IGNORECASE)
_OPENS_A_RANGE = re.compile(r"\b(from|between) (?:the )?$", re.IGNORECASE)
_MOVES = re.compile(r"\b(?:mov|chang|push|postpon|switch|reschedul)\w+", re.IGNORECASE)
_BARE_MONTHS = re.compile(
    rf"\b(?:from|between) ({_MONTH}) (?:to|until|till|through|and) ({_MONTH})\b(?! \d)", re.I | re.A
)

_NUMBER = rf"\d{{1,3}}|{NUMBER}|few|couple(?: of)?"
_ROLLING = re.compile(
    rf"\b(?:the (?P<way>last|past|previous|next|coming)|"
    rf"(?P<bare>past|(?:last|next)(?= (?:{_NUMBER}) )))"
    rf" (?:(?P<count>{_NUMBER}) )?(?P<unit>day|week|fortnight|month|year)s?\b(?! of)",
    re.IGNORECASE,
)
_AHEAD = re.compile(
    r"\b(?:coming up|upcoming|(?:have|got|is|anything) (?:\w+ )?planned"
    r"|on (?:my|the|our) (?:calendar|diary|agenda|schedule))\b",
    re.IGNORECASE,
)
_TALK = re.compile(
    r"\b(?:discuss\w*|talk\w*|chat\w*|conversations?|sp(?:eak|oke)|sa(?:y|id)|ask(?:ed)?|told"
    r"|recap|summar\w+|(?:i|you) tell|mention\w*|cover(?:ed)?|(?:go|went) over"
    r"|(?:came|come) up|topics?)\b",
    re.IGNORECASE,
)
_ASKS_FOR_ALL = re.compile(
    r"(?:(?:hey|hi|so|ok|please|(?:can|could) you(?: please)?|do you (?:remember|recall|know)"
    r"|(?:remind|tell|show) me(?: of| about)?) )*"
    r"(?:what (?!a |day |date |time |is $|s $)|whats |which |recap |summari[sz]e |list |any\w* "
    r"|(?:do|have) (?:i|we) |am i free"
    r"|(?:give me )?an? (?:\w+ )?(?:recap|summary|overview|rundown) "
    r"|(?:everything|our (?:chat|conversation|discussion)s?|my (?:plans|schedule|agenda)) )"
)
_FRAME = frozenset(
    terms(
        "discuss discussion talk chat conversation speak spoke say said ask told tell mention "
        "cover go went over came come topic subject thing stuff sort kind happen happening going "
        "got get key point work free appointment hey early late end far morning afternoon evening "
        "upcoming plan planned calendar diary agenda schedule event remind remember recall recap "
        "summarise summarize summary list show give please everything anything else exactly just "
        "between since during until through throughout earlier back day week month year session "
        "content detail describe main quick brief overview rundown together like know again much "
        "ahead soon next time period whole bring brought raise touch share "
    )
)
NEARLY_A_YEAR = 300
YEARS = range(1_100, 8_900)
"""No phrase can lead out of the calendar from one of these."""
DAYS_AHEAD = 90
EARLIER_YEARS = 4


def days_in(sentence: str, today: date, tense: Tense | None = None) -> list[Dated]:
    """Return the phrases of a sentence that name days, in order."""
    matches = sorted(
        ((match, phrase) for phrase in PHRASES for match in phrase.pattern.finditer(sentence)),
        key=lambda pair: (pair[0].start(), -pair[0].end()),
    )
    found: list[Dated] = []
    reached = 0
    for match, phrase in matches:
        if match.start() < reached:
            continue
        reached = match.end()
        now = Now(today, tense or _tense_at(sentence, match.span()))
        with suppress(ValueError, OverflowError):  # 30 February, or beyond the calendar
            if (days := phrase.meaning(match, now)) and (
                tense or _is_sure(phrase, match, now, days)
            ):
                span = (match.start(), match.start() + len(match[0].rstrip(".")))
                dated = Dated(span, days, not match.groupdict().get("year"))
                if joined := found and _as_range(sentence, found[-1], dated, phrase, match):
                    found[-1] = joined
                else:
                    found.append(dated)
    return [each for dated in found if (each := _in_context(sentence, dated, today, tense))]


def period_of(question: str, today: date) -> Period | None:
    """Return the period that a question names."""
    is_ahead = bool(_AHEAD.search(question))
    of_talk = bool(_TALK.search(question)) and not is_ahead
    tense = _tense_of(" ".join(words(question)))
    tense = Tense.PAST if of_talk else Tense.FUTURE if is_ahead else tense
    found = _rolling(question, today) or _between_months(question, today, tense)
    found = found or days_in(question, today, tense) or _named_month(question, today, tense)
    readings = [days for dated in found[:3] for days in _readings(question, dated, today)]
    if not readings and is_ahead:
        readings = [Days(today, today + timedelta(DAYS_AHEAD))]
    if not readings:
        return None
    rest = question
    for dated in reversed(found):
        rest = f"{rest[: dated.span[0]]} {rest[dated.span[1] :]}"
    clauses = (f"{' '.join(words(clause))} " for clause in (rest, *rest.split(",")))
    is_all = (
        len(found) <= 1
        and _FRAME.issuperset(terms(rest))
        and any(map(_ASKS_FOR_ALL.match, clauses))
    )
    if readings[0].first > today:  # nothing has been said then
        return Period(tuple(readings), is_all, of_talk=False)
    return Period(tuple(readings), is_all, of_talk or tense is Tense.PAST, not of_talk)


def tense_of(sentence: str) -> Tense:
    return _tense_of(" ".join(words(sentence)))


def _is_sure(phrase: Phrase, match: re.Match[str], now: Now, days: Days) -> bool:
    """A past verb puts "5 May" almost a year back if it is said in April. But the verb may not be
    the date's own, as in "she offered to help on 5 May", and so that gets no date. The same
    goes for almost a year ahead, unless the words plainly say so."""
    said = words(match.string)
    is_doubtful = not _SAME_IN_THE_PAST.isdisjoint(said) or match.string.rstrip().endswith("!")
    if (
        now.tense is Tense.PRESENT
        and is_doubtful
        and not _IS_SET.search(match.string, 0, match.start())
    ):
        return (
            phrase.meaning(match, now._replace(tense=Tense.PAST)) == days
        )  # "Great run on Sunday!"
    if now.tense is not Tense.PAST:
        is_far = (days.first - now.today).days >= NEARLY_A_YEAR - 30
        is_stated = _IS_SET.search(match.string, 0, match.start())
        is_bound = (
            not is_far or is_stated or phrase.meaning(match, now._replace(tense=Tense.PAST)) == days
        )
        return bool(is_bound)
    if (now.today - days.last).days < NEARLY_A_YEAR:
        return True
    return phrase.meaning(match, now._replace(tense=Tense.FUTURE)) == days


def _tense_at(sentence: str, span: Span) -> Tense:
    """That of the phrase's own clause, or else of the whole sentence."""
    if _SETS_A_DATE.search(f"{' '.join(words(sentence[: span[0]])[-14:])} "):
        return Tense.FUTURE
    cuts = [match.span() for match in _CLAUSE.finditer(sentence)]
    start = max((stop for _, stop in cuts if stop <= span[0]), default=0)
    stop = min((first for first, _ in cuts if first >= span[1]), default=len(sentence))
    before, after = words(sentence[start : span[0]]), words(sentence[span[1] : stop])
    for part in (before, before + after):
        if (tense := _tense_of(" ".join(part))) is not Tense.PRESENT:
            return tense
    has_own_verb = len(before + after) > 2
    return Tense.PRESENT if has_own_verb else _tense_of(" ".join(words(sentence)))


def _tense_of(plain: str) -> Tense:
    """The last verb decides, as in "I decided that I will go"."""
    ahead = max((match.start() for match in _LOOKS_AHEAD.finditer(plain)), default=-1)
    behind = -1
    stated = max((match.start() for match in re.finditer(r"\b(?:is|are)\b", plain)), default=-1)
    previous = before = ""
    for match in re.finditer(r"\w+", plain):
        verb = lexicon().verb(word := match[0])
        is_past = verb and verb.inflection == "past" and word not in lexicon().verbs
        is_past = is_past or (word in _SAME_IN_THE_PAST and before in _RECENTLY)
        has_got = word == "got" and previous in ("ve", "have", "has", "s")
        is_adjective = previous in _BEFORE_A_PARTICIPLE or word in _FEELINGS
        if word in _PAST or (is_past and not (has_got or is_adjective)):
            behind = match.start()
        before = word
        previous = previous if word in _ADVERBS else word
    if stated > behind > ahead:  # "She told me that it is on Friday"
        return Tense.PRESENT
    return Tense.PRESENT if ahead == behind else Tense.FUTURE if ahead > behind else Tense.PAST


def _as_range(
    sentence: str, first: Dated, second: Dated, phrase: Phrase, match: re.Match[str]
) -> Dated | None:
    """Join "from Monday to Friday". What is moved from one day to another has two dates."""
    between = sentence[first.span[1] : second.span[0]]
    opening = _OPENS_A_RANGE.search(sentence, 0, first.span[0])
    is_and = between.lower() in (" and ", ", and ") and opening and opening[1].lower() == "between"
    if not (is_and or _JOINS.fullmatch(between)) or _MOVES.search(sentence, 0, first.span[0]):
        return None
    days = first.days
    if first.is_relative and not second.is_relative:  # "from 3 May to 9 June 2021"
        days = _in_year_of(days, second.days)
    last = second.days
    if last.last < days.first and second.is_relative:
        last = phrase.meaning(match, Now(days.first, Tense.FUTURE)) or last
    if days.repeat or last.repeat or last.last < days.first:
        return None
    is_relative = first.is_relative and second.is_relative
    return Dated((first.span[0], second.span[1]), Days(days.first, last.last), is_relative)


def _in_year_of(days: Days, end: Days) -> Days:
    years = end.first.year - days.first.year
    first = days.first + relativedelta(years=years)
    return Days(first if first <= end.last else first - relativedelta(years=1), end.last)


def _in_context(sentence: str, dated: Dated, today: date, asked: Tense | None) -> Dated | None:
    """Apply what the rest of the sentence says: that it repeats, or that it lasts until then."""
    days = dated.days
    phrase = sentence[slice(*dated.span)].lower()
    before = sentence[: dated.span[0]].lower()
    if asked is not None:
        return dated
    if days.repeat:  # we can't say when it begins or ends
        return None if re.search(r"\b(?:until|till|starting)\b", sentence, re.I) else dated
    names_a_month = re.search(rf"\b{_MONTH}\b|\d/", phrase)
    if names_a_month and re.match(r" is \S+ (?:birthday|anniversary)", sentence[dated.span[1] :]):
        return dated._replace(days=days._replace(repeat=Repeat.YEARLY))
    if _YEARLY.search(before[-40:]) and days.first == days.last and names_a_month:
        is_the_day = re.search(
            r"(?:birthday|anniversary|born|year)(?: is| s|['’]s)?(?: on)? (?:the )?$", before
        )
        return dated._replace(days=days._replace(repeat=Repeat.YEARLY)) if is_the_day else dated
    if phrase in WEEKDAYS and _HABIT.search(sentence):
        return None
    if re.search(r"\b(?:until|till) (?:the )?(?:end of )?$", before) and days.first > today:
        is_put_off = re.search(r"\bnot\b|n['’]t|postpon|delay|put off|push", before)
        return dated if is_put_off else dated._replace(days=Days(today, days.last))
    return dated


def _rolling(question: str, today: date) -> list[Dated]:
    """ "The last three days", which in a statement says how long and not when."""
    if not (match := _ROLLING.search(question)):
        return []
    length = span_of(counts(match["count"] or "1")[-1], match["unit"].lower())
    is_ahead = (match["way"] or match["bare"]).lower() in ("next", "coming")
    return [
        Dated(
            match.span(), Days(today, today + length) if is_ahead else Days(today - length, today)
        )
    ]


def _between_months(question: str, today: date, tense: Tense) -> list[Dated]:
    if not (match := _BARE_MONTHS.search(question)):
        return []
    [start], [end] = (days_in(f"in {name}", today, tense) for name in match.groups())
    return [Dated(match.span(), _in_year_of(start.days, end.days))]


def _named_month(question: str, today: date, tense: Tense) -> list[Dated]:
    """ "My plans for July". In a statement, "a gift for April" is likelier to be for a person."""
    match = re.search(rf"\b(?:for|from) ({_MONTH})\W*$", question, re.IGNORECASE | re.ASCII)
    if not (match and _FRAME.issuperset(terms(question[: match.start()]))):
        return []
    return [each._replace(span=match.span(1)) for each in days_in(f"in {match[1]}", today, tense)]


def _readings(question: str, dated: Dated, today: date) -> list[Days]:
    days = dated.days
    if days.repeat:
        return []
    before = question[: dated.span[0]].lower().removesuffix("the ")
    phrase = question[slice(*dated.span)].lower()
    if before.endswith(("since ", "after ")):
        first = days.first if before.endswith("since ") else days.last + timedelta(1)
        return [Days(first, today if first <= today else first + timedelta(DAYS_AHEAD))]
    if before.endswith("before "):
        last = days.first - timedelta(1)
        return [Days(today if today <= last else last - timedelta(DAYS_AHEAD), last)]
    if before.endswith("week of "):
        return [Days.week_of(days.first)]
    if (days.last - days.first).days == 7 and phrase.endswith("day") and phrase.count(" ") < 2:
        either = [Days.around(days.first), Days.around(days.last)]  # and not the days between
        return sorted(either, key=lambda each: (each.first == today, abs(each.first - today)))
    has_no_year = dated.is_relative and re.search(rf"\b{_MONTH}\b", phrase)
    if not has_no_year or re.search("last|next|this", phrase):
        return [days]
    steps = (relativedelta(years=back) for back in range(min(EARLIER_YEARS + 1, days.first.year)))
    return [Days(days.first - step, days.last - step) for step in steps]
