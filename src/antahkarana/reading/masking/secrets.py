"""Masks credentials and card numbers where they stand, and leaves the rest of a text alone."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.vocabulary import COMMON
from antahkarana.reading.masking.cards import find_cards

MASKS = {"key": "[masked key]", "password": "[masked password]", "card_number": "[masked card]"}
"""What stands in the place of each kind of secret."""

Secret = tuple[int, int, str]
"""Its start, its stop and its kind."""

# Where a pattern has a group, only that part is the secret.
_KEY = re.compile(
    r"""-----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY[A-Z ]{0,6}-----
        (?:[\w\s+/=:,\\]|-(?!----))*+(?:-----END\ [A-Z ]{0,50}-----)?
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
    | \bAIza[\w-]{35} | \bya29\.[\w.-]{20,}+
    | (?<![\w/-])(?:sk|[pr]k(?=_live|_test)|key(?=-[\da-f]{32})|gh[pousr]
                  |github_pat|glpat|xox[abeprs]|xapp|hf|whsec|npm|pypi|gsk|xai
                  |shpat|dop_v1|r8)[-_](?=[\w-]{0,80}[\dA-Z])(?=[\w-]{0,40}[^\W_]{10})[\w-]{16,}+
    | \bSG\.[\w-]{16,64}\.[\w-]{16,}+
    | \b\d{8,10}:AA[\w-]{30,}+
    | \beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,}+
    | (?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,}+)
    | \b(?:Bearer|(?i:authorization)["']?:\ ["']?\w{5,6})\ (?=[^\s\d]{0,40}[\d=])([\w.~+/=-]{12,}+)
    """,
    re.VERBOSE,
)
_PASSWORD = re.compile(
    r"""://[^\s/:@]{0,100}:([^\s/]{1,200})@
    | \b(?:pin|cvv2?|cvc|passcode)(?:\ code|\ number)?(?:\ is:?|\ ?[:=])?\ ?(?<!\bpin\ )(\d{3,8})\b
    | \bpin\ (\d{4,6})\b
    | <password>([^<]{1,200})</ | \bmysql\b[^\n]{0,80}\ -p(\S{1,200})
    | \bcurl\b[^\n]{0,200}\ (?:-u|--user)\ ["']?[^\s:]{1,80}:([^\s"']{1,200})
    | (?<!\S)(?=\S{0,40}\d)(\S{6,64})\ is\ (?:my|the|our)\ (?:\w{1,20}\ )?password\b""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMED = re.compile(
    r"""(?:(?P<password>pass(?:word|wort|wd|phrase)|(?<![a-z])pwd?|(?<=_)pass|contraseña|senha
                        |mot\ de\ passe)
       | secret(?:[_-]?key(?:_base)?)? | token | (?:api|access|private|account)[\ _-]?key
       | (?-i:(?<=[A-Z]_)KEY))(?![a-z]) (?-i:(?<=[A-Z])[A-Z\d_]{1,30}(?=\ ?=))?
    (?:["'*]{0,2}(?P<assigned>\ {0,3}=>?(?!=)|\ ?:|\ -(?=\ ))(?:\*\*(?=\s))?(?:\ {0,3}|\r?\n)
      | (?:\ (?:for|to|of|on|at)(?:\ [\w.@'-]{1,40}){1,4}?)?
        (?:['’]s|\ (?:is|was|will\ be|ist|es|est|é))(?:\ now)?:?\s
      | (?P<bare>\ (?:to\ )?))
    (?=(?P<quote>["'`“‘])(?P<quoted>[^"'`”’\n]{1,200})["'`”’]
       | (?P<word>(?:[^\s"'`]|\b'\b){1,500}))""",
    re.VERBOSE | re.IGNORECASE,
)
_CODE = re.compile(
    r"\$\{|\$[A-Z_]+$|[{\[]|<[\w -]+>?$|[\w.]+(?:\[|\((?!\d))|/[a-z]+/"
    r"|(?i:none|null|true|false|str|string)$"
)
"""A reference to a secret, or its type, and not the secret itself."""
_STRONG = re.compile(r"(?=.*[^\W\d_]).*[\d_!@#$%*^+=]|.+[a-z][A-Z]|\d{6}")
_CLAUSE_END = re.compile(r"[.,;!)]| *(?:$|\n)| (?:and|but|btw|so|if|by)\b")
_RANDOM = re.compile(r"(?<![^\s\"'`(=:])[\w+/-]{32,200}+={0,2}(?![^\s\"'`),;.]|\.\w)", re.ASCII)
_LINK = re.compile(r"(?:://|\.[a-z]{2,6}/)\S*$")


def mask_secrets(text: str) -> str:
    """Replace each secret with its mask. Masking a text twice changes nothing."""
    parts = []
    end = 0
    for start, stop, kind in sorted(_secrets(text), key=lambda secret: (secret[0], -secret[1])):
        if start >= end:
            parts += [text[end:start], MASKS[kind]]
        end = max(end, stop)
    return "".join([*parts, text[end:]])


def masked_kinds(text: str) -> tuple[str, ...]:
    """The kinds of secret that have been masked in a text."""
    return tuple(kind for kind, mask in MASKS.items() if mask in text)


def has_secret(text: str) -> bool:
    return any(_secrets(text))


def _secrets(text: str) -> Iterator[Secret]:
    for kind, pattern in (("key", _KEY), ("password", _PASSWORD)):
        for match in pattern.finditer(text):
            if not match[match.lastindex or 0].startswith("[masked"):
                yield *match.span(match.lastindex or 0), kind
    yield from filter(None, map(_named_value, _NAMED.finditer(text)))
    for match in _RANDOM.finditer(text):
        before = text[max(0, match.start() - 300) : match.start() + 2]
        if _looks_random(match[0]) and not _LINK.search(before):  # a document's id is no secret
            yield *match.span(), "key"
    yield from ((start, stop, "card_number") for start, stop in find_cards(text))


def _named_value(match: re.Match[str]) -> Secret | None:
    """The value that follows a word such as "password", if it is one and not the rest of a
    sentence: "my password is hunter2", but not "my password is too short"."""
    text = match.string
    start = match.start("quoted" if match["quote"] else "word")
    is_setting = "=" in (match["assigned"] or "") or bool(
        match["assigned"] and re.search(r"[_\"'-]", text[max(0, match.start() - 1) : match.end()])
    )
    value = match["quoted"] or match["word"].rstrip(",;)}" if is_setting else ".,;:?)*")
    if is_setting and re.search(
        r"[?&][\w-]{0,40}$", text[max(0, match.start() - 41) : match.start()]
    ):
        value = value.partition("&")[0]  # the next parameter of a link
    if not (match["quote"] or is_setting or _STRONG.match(value.rstrip("!"))):
        value = value.rstrip("!")
    if not value or _CODE.match(value):
        return None
    is_strong = len(value) >= 6 and bool(_STRONG.match(value))
    if not match["password"]:
        # A token or a key may also be a count, a column or a booking's code.
        is_mixed = bool(re.search(r"[^\W\d].*\d|\d.*[^\W\d]", value)) or len(value) >= 24
        is_named = bool(re.match("secret|api|access|private", match[0], re.IGNORECASE))
        is_set = is_setting and len(value) >= 6 and (is_named or is_mixed)
        is_secret = is_set or (is_strong and not match["bare"] and (is_named or len(value) >= 12))
    elif match["bare"]:
        is_secret = is_strong and bool(re.search(r"[^\W\d].*\d|\d.*[^\W\d]", value))
    else:
        ends_clause = _CLAUSE_END.match(text, start + len(value))
        is_plain = bool(ends_clause) and not _describes(value.lower())
        is_secret = is_setting or is_strong or bool(match["quote"]) or is_plain
    kind = "password" if match["password"] else "key"
    return (start, start + len(value), kind) if is_secret else None


def _describes(word: str) -> bool:
    """Whether a word says what a password is like: "wrong", "expired", "missing"."""
    verb = lexicon().verb(word)
    is_participle = verb is not None and verb.inflection in ("past", "ing")
    is_negative = word.startswith(("in", "un")) and word[2:] in lexicon().modifiers
    return is_participle or is_negative or word in lexicon().modifiers or word in COMMON


def _looks_random(token: str) -> bool:
    """Hex ids and long identifiers carry at most about four bits a character, and a path or a
    name has whole words."""
    counts = Counter(token).values()
    bits = -sum(n / len(token) * math.log2(n / len(token)) for n in counts)
    has_all = all(re.search(kind, token) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return bits > 4.3 and has_all and len(re.findall("[a-z]{4,}", token)) <= len(token) / 14
