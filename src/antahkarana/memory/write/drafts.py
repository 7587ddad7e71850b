"""A memory before it is stored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple, Self

from pydantic_core import to_json

from antahkarana.contracts.documents import Place
from antahkarana.contracts.memory import Form, Kind, Note, Origin
from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import ExportState
from antahkarana.contracts.values import said_in_utc
from antahkarana.memory.context.outlines import Outline, outline
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.person import labelling
from antahkarana.memory.person.labelling import Labels
from antahkarana.memory.rows import stored_fields
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading import reader
from antahkarana.reading.days import Dated
from antahkarana.reading.reader import Reader, Reading
from antahkarana.reading.sentences import Span
from antahkarana.reading.words import labels, spans, term_id, terms, wording
from antahkarana.utils.lazy import cached_property
from antahkarana.utils.parsing import parse
from antahkarana.utils.plugins import redact, redact_json

MAX_DATES = 50
BATCH_CHARACTERS = 200_000
EMBEDDED_AT_EACH_END = 16


class TextIndex(NamedTuple):
    passages: list[tuple[int, int, int]]
    """Each one's start, stop, and length in terms."""
    postings: str
    """JSON rows of term, part, count and length."""


@dataclass(frozen=True)
class Draft:
    note: Note
    embeddings: Sequence[Embedding | None] = ()
    """For the note's passages. Those with none wait to be embedded."""
    origin: Origin = Origin.APP
    form: Form = Form.STATEMENT
    lasting: bool = False
    """It never fades, though it is an episode."""
    kept: ExportState | None = None
    """What an exported memory had gathered."""
    repeat: int = 0
    """Tells it from the equal drafts before it, where each is a memory of its own."""
    source_id: str | None = None
    """Its id in the product it was imported from. That, and not its fields, then identifies it."""
    known_as: Note | None = None
    """The note whose fields identify it, if that is not its own."""
    triplet: tuple[str, str, str] | None = None
    labels: Labels | None = None
    """What its sentences are. None until they have been embedded."""
    has_day: bool = True
    """Whether we know on which day it was said. If not, "tomorrow" in it gets no date."""
    read: Reader = reader.read
    """Reads its text, and those that it is compared with."""

    @cached_property
    def is_piece(self) -> bool:
        """Whether it is a piece of a document. That is searched, and never read as a statement."""
        return self.note.kind is Kind.DOCUMENT

    @cached_property
    def passages(self) -> dict[Span, str]:
        """The text by which each passage is found."""
        text = self.note.text
        found = {span: text[slice(*span)] for span in spans(text)}
        if not self.is_piece:
            return found
        return {span: Place.of(self.note.metadata).indexed(part) for span, part in found.items()}

    @cached_property
    def index(self) -> TextIndex:
        """It takes seconds for a long text, so `indexed` reads it before the transaction opens."""
        passages = []
        postings = []
        for part, ((start, stop), text) in enumerate(self.passages.items()):
            stems = terms(text)
            passages.append((start, stop, len(stems)))
            postings += [(term_id(term), part, n, len(stems)) for term, n in Counter(stems).items()]
        postings += [(term_id(tag), 0, 1, 1) for tag in labels(" ".join(self.note.tags))]
        return TextIndex(passages, to_json(postings).decode())

    @cached_property
    def reading(self) -> Reading:
        return self.read(self.note.text)

    @cached_property
    def outline(self) -> Outline | None:
        return None if self.is_piece else outline(self.reading, self.dates)

    @cached_property
    def said_at(self) -> datetime:
        return self.note.occurred_at or datetime.now(UTC)

    @cached_property
    def dates(self) -> list[Dated]:
        is_told = self.origin is not Origin.CYCLE and self.note.kind not in (
            Kind.SYMBOL,
            Kind.DOCUMENT,
        )
        found = self.reading.dates(self.said_at.date()) if is_told else []
        return [each for each in found if self.has_day or not each.is_relative][:MAX_DATES]

    @property
    def depends_on_its_day(self) -> bool:
        """Whether the same words, said on another day, would tell of other days."""
        return any(each.is_relative and not each.days.repeat for each in self.dates)

    @cached_property
    def candidates(self) -> list[labelling.Candidate]:
        if self.is_piece:
            return []
        return labelling.candidates(self.note, (self.kept or self).origin, self.reading, self.dates)

    def indexed(self) -> Self:
        _ = self.index, self.identity, self.outline, self.is_piece or self.reading.lookups
        return self

    @cached_property
    def wording(self) -> bytes:
        return wording(self.note.text)

    @cached_property
    def digest(self) -> bytes:
        """With the realm and the wording, it is equal for the same write. Defaults are left out,
        so that a note can gain a field."""
        if self.source_id:
            return digest([self.source_id, self.repeat])
        fields = said_in_utc(self.known_as or self.note).model_dump(
            mode="json", exclude={"text", "realm", "pinned"}, exclude_defaults=True
        )
        return bytes.fromhex(self.kept.digest) if self.kept else digest([fields, self.repeat])

    @property
    def identity(self) -> tuple[str, bytes, bytes]:
        return self.note.realm, self.wording, self.digest


def draft_of(memory: MemoryRow, text: str | None = None) -> Draft:
    """A stored memory to index, perhaps with another text. Only a piece's metadata is indexed."""
    metadata = memory.user_metadata if memory.kind == Kind.DOCUMENT else {}
    fields = stored_fields(memory, Note) | {"text": text or memory.text, "metadata": metadata}
    note = Note(**fields | {"occurred_at": memory.said_at})
    return Draft(note, origin=Origin(memory.origin), has_day=memory.utc_offset is not None)


def embedded(encoder: Encoder, drafts: Sequence[Draft]) -> list[Draft]:
    """Indexed, and with its vectors and labels unless the embedder is down. Call it in no
    transaction."""
    passages = [draft.passages.values() for draft in drafts]
    sentences = [candidate.text for draft in drafts for candidate in draft.candidates]
    texts = list(dict.fromkeys([*chain(*passages), *sentences]))
    made = dict(zip(texts, encoder.embed_or_none(texts), strict=True))
    return [
        replace(
            draft,
            embeddings=[made[passage] for passage in parts],
            labels=labelling.label(encoder, draft.note, draft.candidates, made),
        ).indexed()
        for draft, parts in zip(drafts, passages, strict=True)
    ]


def embedded_ends(encoder: Encoder, text: str, first: Embedding | None) -> list[Embedding | None]:
    """A vector for each passage of a message, given the first. Of a very long one, only the two
    ends get theirs now, and the middle is left to the embedding cycle."""
    passages = [text[start:stop] for start, stop in spans(text)]
    ends = [n for n in range(1, len(passages)) if min(n, len(passages) - n) <= EMBEDDED_AT_EACH_END]
    made = dict(zip(ends, encoder.embed_or_none([passages[n] for n in ends]), strict=True))
    return [first, *map(made.get, range(1, len(passages)))]


def embedded_ahead(encoder: Encoder, batches: Iterator[list[Draft]]) -> Iterator[list[Draft]]:
    """As `embedded` for each batch. The next is embedded while the caller stores this one."""
    ready = embedded(encoder, next(batches, []))
    with ThreadPoolExecutor(1) as thread:
        for batch in batches:
            following = thread.submit(embedded, encoder, batch)
            yield ready
            ready = following.result()
    if ready:
        yield ready


def batches(drafts: Iterable[Draft], size: int) -> Iterator[list[Draft]]:
    """At most `size` at a time, and fewer if they are long."""
    batch: list[Draft] = []
    for draft in drafts:
        batch.append(draft)
        if len(batch) == size or sum(len(each.note.text) for each in batch) >= BATCH_CHARACTERS:
            yield batch
            batch = []
    if batch:
        yield batch


def redacted(note: Note) -> Note:
    """Return a note that is no chat message as the app's redactors leave it."""
    changes = {"text": redact(note.text), "metadata": redact_json(note.metadata)}
    is_changed = (note.text, note.metadata) != tuple(changes.values())
    return parse(Note, dict(note) | changes) if is_changed else note
