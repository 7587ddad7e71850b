"""Embedding what was stored without a vector: a long text's later passages, or an outage's."""

from collections.abc import Sequence

from antahkarana.contracts.documents import Place
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.interface import TextRefused, in_background
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.write.rereading import read_again, store_readings
from antahkarana.models.db.database import Database
from antahkarana.models.memory import embedder
from antahkarana.models.store import store_items
from antahkarana.reading.words import opening

BATCH = 64


def embed_waiting(database: Database, encoder: Encoder) -> int:
    """Embed until a batch gives vectors, and say how many. Zero means that nothing waits.

    A text that the endpoint refuses is set aside. Any batch can be the last before a crash.
    """
    with in_background():
        while (count := _embed_batch(database, encoder)) == 0:
            continue
        if count is None:
            encoder.recheck()
            _label_waiting(database, encoder)
    return count or 0


def _label_waiting(database: Database, encoder: Encoder) -> None:
    while True:
        with database.begin() as db:
            if not (waiting := embedder.waiting_memories(db, BATCH)):
                return
        drafts = read_again(encoder, waiting)
        with database.begin(durable=False) as db:
            store_readings(db, encoder, drafts)


def _embed_batch(database: Database, encoder: Encoder) -> int | None:
    with database.begin() as db:
        encoder.current_model(db)
        passages = embedder.waiting_passages(db, BATCH)
        topics = embedder.waiting_topics(db, BATCH)
        items = store_items.waiting_passages(db, BATCH)
    texts = [
        Place.of(each.place).indexed(each.text) if each.place else each.text for each in passages
    ]
    texts += [opening(topic.text) for topic in topics] + [item.text for item in items]
    if not texts:
        return None
    embeddings: Sequence[Embedding | None]
    try:
        embeddings = encoder.embed(texts)
    except TextRefused as error:
        embeddings = error.embeddings
    made = [embedding for embedding in embeddings if embedding]
    model = made[0].model if made else encoder.load().id
    with database.begin(durable=False) as db:
        if encoder.current_model(db, pin=True) != model:
            return 0
        for passage, embedding in zip(passages, embeddings, strict=False):
            if embedding:
                embedder.fill_passage(
                    db, passage.position, passage.part, embedding.half, embedding.tokens
                )
            else:
                embedder.set_aside(db, passage)
        for topic, embedding in zip(topics, embeddings[len(passages) :], strict=False):
            if embedding:
                embedder.fill_topic(db, topic, embedding.to_bytes())
            else:
                embedder.set_aside(db, topic)
        for item, embedding in zip(items, embeddings[len(texts) - len(items) :], strict=True):
            if embedding:
                store_items.fill_passage(db, item.id, embedding.half)
            else:
                embedder.set_aside(db, item)
    return len(made)
