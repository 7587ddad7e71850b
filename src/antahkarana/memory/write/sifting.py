"""What of a chat message is kept, and as what. The loop and `add_messages` both ask here.

Grammar finds a message's form, and classifiers judge its meaning. When in doubt, it is kept.
"""

from collections.abc import Sequence

from sqlalchemy import Connection

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.memory import Form
from antahkarana.contracts.values import Frozen
from antahkarana.memory.embedding.classifier import classify
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.person.labelling import directs
from antahkarana.memory.recall.hits import Hit
from antahkarana.models.memory import memories
from antahkarana.reading.examples import Examples
from antahkarana.reading.reader import Reading, read
from antahkarana.reading.words import PASSAGE, has_question_mark, words

DOCUMENT = 2_000
"""A text of this length is a statement, whatever questions stand in it."""
LONG_QUESTION = 30
"""A question of more words than this is likely to mention something."""
MIN_FILLER_CHANCE = 0.6
MIN_LOOKUP_CHANCE = 0.5
MIN_PIN_CHANCE = 0.65


class Sifted(Frozen, frozen=True):
    form: Form | None = None
    """What to store it as. None leaves it out."""
    asks: bool = False
    pinned: bool = False
    """It asks to be remembered. The caller must still check who may ask that."""
    doubt: float = 0.0
    """For a message that grammar reads as a statement, the classifier's chance that it asks."""


def sift(
    encoder: Encoder,
    reading: Reading,
    embedding: Embedding | None,
    *,
    in_session: bool,
    by_assistant: bool,
) -> Sifted:
    """Judge a message, given the embedding of its first passage. With none, grammar decides alone.

    Call it outside a transaction: a request is embedded, as are examples on first use.
    """
    sifted = _sift(encoder, reading, embedding, in_session, by_assistant)
    if sifted.form is Form.STATEMENT or by_assistant or reading.question.looks_up:
        return sifted
    # "Could you always answer in French?" only looks like a question.
    return Sifted(form=Form.STATEMENT) if embedding and directs(encoder, reading) else sifted


def _sift(
    encoder: Encoder,
    reading: Reading,
    embedding: Embedding | None,
    in_session: bool,
    by_assistant: bool,
) -> Sifted:
    text = reading.text
    is_marked = has_question_mark(text)
    if len(text) >= DOCUMENT:
        return Sifted(form=Form.STATEMENT)
    if not reading.is_understood:  # only grammar could show that a question tells nothing
        form = Form.QUESTION if is_marked and not reading.tells else Form.STATEMENT
        return Sifted(form=form, asks=is_marked)
    if reading.is_bare:
        return Sifted(asks=is_marked)
    if not by_assistant and _asks_to_be_remembered(encoder, reading, embedding):
        return Sifted(form=Form.STATEMENT, asks=reading.asks, pinned=True)
    speech = _chances(encoder, Examples.SPEECH, text, embedding)
    if speech.get("filler", 0) >= MIN_FILLER_CHANCE and reading.has_only_filler_words:
        return Sifted(form=Form.FILLER, asks=is_marked)
    if not reading.asks:
        doubt = speech.get("question", 0)
        return Sifted(form=Form.STATEMENT, asks=doubt > 0.8, doubt=doubt)
    if reading.tells:
        return Sifted(form=Form.STATEMENT, asks=True)
    if not is_marked and speech.get("statement", 0) > speech.get("question", 0):
        return Sifted(form=Form.STATEMENT)  # "Did my taxes today" only looks like a question
    if reading.refers_back:
        return Sifted(form=Form.QUESTION, asks=True)
    kinds = _chances(encoder, Examples.QUESTIONS, text, embedding)
    # A question put to the other speaker is kept, because ranking finds the reply through it.
    for_other = Form.FILLER if in_session else None
    return Sifted(
        form=for_other if by_assistant else _form_of_question(reading, kinds, for_other), asks=True
    )


def echoed_memory(db: Connection, reply: Reading, hits: Sequence[Hit]) -> str | None:
    """Return the id of the hit that an assistant's reply only says again."""
    if len(reply.text) >= DOCUMENT:
        return None
    rows = memories.by_id(db, [hit.id for hit in hits])
    passages = {hit.id: rows[hit.id].text[hit.start : hit.stop] for hit in hits if hit.id in rows}
    return next((found for found, text in passages.items() if reply.echoes(read(text))), None)


def _form_of_question(
    reading: Reading, kinds: dict[str, float], for_other: Form | None
) -> Form | None:
    about_self = reading.first_person > 0
    looked_up = for_other if reading.second_person and not about_self else None
    if len(words(reading.text)) > LONG_QUESTION:
        return Form.QUESTION
    if not kinds:
        is_impersonal = has_question_mark(reading.text) and not about_self
        return looked_up if reading.question.looks_up or is_impersonal else Form.QUESTION
    if kinds["lookup"] >= MIN_LOOKUP_CHANCE:
        return looked_up
    if not about_self and kinds["personal"] > kinds["advice"]:
        return for_other
    return Form.QUESTION if about_self or kinds["advice"] > kinds["lookup"] else None


def _asks_to_be_remembered(encoder: Encoder, reading: Reading, embedding: Embedding | None) -> bool:
    """Whether to pin it. A pinned memory is in every context block, so a long text never is."""
    text = reading.text
    for request in reading.requests_to_remember if len(text) <= PASSAGE else ():
        vector = embedding if request == text else embedding and encoder.embed_or_none([request])[0]
        if chances := _chances(encoder, Examples.REMEMBERING, request, vector):
            if chances["pin"] >= MIN_PIN_CHANCE:
                return True
        elif read(request).is_about_speaker_alone:
            return True
    return False


def _chances(
    encoder: Encoder, examples: Examples, text: str, embedding: Embedding | None
) -> dict[str, float]:
    """Return each label's probability, or nothing while the embedder is down."""
    try:
        return classify(encoder, examples, text, embedding) if embedding else {}
    except Unavailable:
        return {}
