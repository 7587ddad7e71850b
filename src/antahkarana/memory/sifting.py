"""What of a chat message is kept, and as what. The loop and `add_messages` both ask here.

Grammar finds a message's form, and classifiers judge its meaning. When in doubt, it is kept.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

from sqlalchemy import Connection

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.memory import Form
from antahkarana.contracts.values import Frozen
from antahkarana.memory.embedding.classifier import TextClassifier, read_examples
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.recall.hits import Hit
from antahkarana.memory.text import asking
from antahkarana.memory.text.language import is_foreign
from antahkarana.memory.text.words import PASSAGE, has_question_mark, terms, words
from antahkarana.models import memories

DOCUMENT = 2_000
"""A text of this length is a statement, whatever questions stand in it."""
LONG_QUESTION = 30
"""A question of more words than this is likely to mention something."""
MIN_FILLER_CHANCE = 0.6
MIN_LOOKUP_CHANCE = 0.5
MIN_PIN_CHANCE = 0.65

_SPEECH = "examples/speech.yaml"
_QUESTIONS = "examples/questions.yaml"
_REQUESTS = "examples/remembering.yaml"
_GRAMMAR_WEIGHTS = {_SPEECH: 0.8, _QUESTIONS: 0.2, _REQUESTS: 0.05}
_FIRST_PERSON = frozenset({"i", "im", "me", "my", "we", "our", "us"})
_SECOND_PERSON = frozenset({"you", "your", "yours", "u", "ya"})
_NEGATIONS = frozenset({"not", "no", "never", "t"})
_REPORTING = frozenset(
    terms("said told mentioned remember recall earlier yes sure noted ok okay got")
)
_ADDRESSEE = re.compile(r"\b((?i:thanks|thank you|bye|hi|hey|hello)),? [A-Z][a-z]+(?=[,.!]|$)")


class Sifted(Frozen, frozen=True):
    form: Form | None = None
    """What to store it as. None leaves it out."""
    asks: bool = False
    pinned: bool = False
    """It asks to be remembered. The caller must still check who may ask that."""


def sift(
    encoder: Encoder,
    text: str,
    embedding: Embedding | None,
    *,
    in_session: bool,
    by_assistant: bool,
) -> Sifted:
    """Judge a message, given the embedding of its first passage. With none, grammar decides alone.

    Call it outside a transaction: a request to remember is embedded, as are examples on first use.
    """
    if len(text) >= DOCUMENT:
        return Sifted(form=Form.STATEMENT)
    if is_foreign(text):
        return _sift_by_punctuation(text)
    if asking.is_bare(text):
        return Sifted(asks=has_question_mark(text))
    reading = asking.read(text)
    if not by_assistant and _asks_to_be_remembered(encoder, text, embedding):
        return Sifted(form=Form.STATEMENT, asks=reading.asks, pinned=True)
    speech = _chances(encoder, _SPEECH, text, embedding)
    if speech.get("filler", 0) >= MIN_FILLER_CHANCE and _has_only_filler_words(text):
        return Sifted(form=Form.FILLER, asks=has_question_mark(text))
    if not reading.asks:
        return Sifted(form=Form.STATEMENT, asks=speech.get("question", 0) > 0.8)
    if reading.tells:
        return Sifted(form=Form.STATEMENT, asks=True)
    if not has_question_mark(text) and speech.get("statement", 0) > speech.get("question", 0):
        return Sifted(form=Form.STATEMENT)  # "Did my taxes today" only looks like a question
    if reading.refers_back:
        return Sifted(form=Form.QUESTION, asks=True)
    kinds = _chances(encoder, _QUESTIONS, text, embedding)
    form = _form_of_question(text, kinds, in_session=in_session, by_assistant=by_assistant)
    return Sifted(form=form, asks=True)


def only_asks(text: str) -> bool:
    """Whether grammar finds a question, and nothing else."""
    if not has_question_mark(text) or is_foreign(text):
        return False
    reading = asking.read(text)
    return not (reading.tells or reading.refers_back)


def echoed_memory(db: Connection, reply: str, hits: Sequence[Hit]) -> str | None:
    """The id of the hit that an assistant's reply only says again."""
    if len(reply) >= DOCUMENT:
        return None
    rows = memories.by_id(db, [hit.id for hit in hits])
    found = (hit for hit in hits if hit.id in rows)
    return next((h.id for h in found if is_echo(reply, rows[h.id].text[h.start : h.stop])), None)


def is_echo(reply: str, source: str) -> bool:
    """Whether a reply says only what a memory's text says, in the same order."""
    if is_foreign(reply) or is_foreign(source):
        return False
    said = [term for term in terms(reply) if term not in _REPORTING]
    known = iter(terms(source))
    negates = _NEGATIONS.isdisjoint(words(reply)) != _NEGATIONS.isdisjoint(words(source))
    return bool(said) and all(term in known for term in said) and not negates


def _sift_by_punctuation(text: str) -> Sifted:
    """Only grammar could show that a question tells nothing, so all is kept."""
    if not has_question_mark(text):
        return Sifted(form=Form.STATEMENT)
    clauses = [clause for sentence in asking.sentences(text) for clause in asking.clauses(sentence)]
    tells = not all(map(has_question_mark, clauses))
    return Sifted(form=Form.STATEMENT if tells else Form.QUESTION, asks=True)


def _form_of_question(
    text: str, kinds: dict[str, float], *, in_session: bool, by_assistant: bool
) -> Form | None:
    """A question put to the other speaker is kept, because ranking finds the reply through it."""
    said = words(text)
    about_self = not _FIRST_PERSON.isdisjoint(said)
    about_other = not (about_self or _SECOND_PERSON.isdisjoint(said))
    for_other = Form.FILLER if in_session else None
    if by_assistant:
        return for_other
    if len(said) > LONG_QUESTION:
        return Form.QUESTION
    if not kinds:
        looks_up = said[0].startswith("wh") or (has_question_mark(text) and not about_self)
        return (for_other if about_other else None) if looks_up else Form.QUESTION
    if kinds["lookup"] >= MIN_LOOKUP_CHANCE:
        return for_other if about_other else None
    if not about_self and kinds["personal"] > kinds["advice"]:
        return for_other
    return Form.QUESTION if about_self or kinds["advice"] > kinds["lookup"] else None


def _asks_to_be_remembered(encoder: Encoder, text: str, embedding: Embedding | None) -> bool:
    """A pinned memory is in every context block, so a long text is never pinned."""
    requests = asking.requests_to_remember(text) if len(text) <= PASSAGE else []
    for request in requests:
        vector = embedding if request == text else embedding and encoder.embed_or_none([request])[0]
        if chances := _chances(encoder, _REQUESTS, request, vector):
            if chances["pin"] >= MIN_PIN_CHANCE:
                return True
        elif {"i", "my"} & set(words(request)) and not {"to", "you"} & set(words(request)):
            return True
    return False


def _has_only_filler_words(text: str) -> bool:
    """Any word that no example of filler has may be a value or a fact."""
    return _filler_terms().issuperset(terms(_ADDRESSEE.sub(r"\1", text)))


@cache
def _filler_terms() -> frozenset[str]:
    examples = read_examples(__package__, _SPEECH)["filler"]
    return frozenset(chain.from_iterable(map(terms, examples)))


def _chances(
    encoder: Encoder, examples: str, text: str, embedding: Embedding | None
) -> dict[str, float]:
    """Empty while the embedder is down."""
    try:
        return _classifier(encoder, examples).predict(text, embedding) if embedding else {}
    except Unavailable:
        return {}


@cache
def _classifier(encoder: Encoder, examples: str) -> TextClassifier:
    return TextClassifier(encoder, __package__, examples, _GRAMMAR_WEIGHTS[examples])
