"""A memory before it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from antahkarana.contracts.memory import Note, Origin
from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import Kept
from antahkarana.memory.embedding import Embedding
from antahkarana.memory.encoder import Encoder
from antahkarana.memory.words import spans, wording


@dataclass(frozen=True)
class Draft:
    note: Note
    embeddings: Sequence[Embedding | None] = ()
    """For the note's first passages. The others wait to be embedded."""
    origin: Origin = Origin.APP
    kept: Kept | None = None
    """What an exported memory had gathered."""
    place: int | None = None
    """Tells it from an equal draft that is no repeat."""

    @cached_property
    def wording(self) -> bytes:
        return wording(self.note.text)

    @cached_property
    def digest(self) -> bytes:
        """Equal for the same write."""
        undated = {"occurred_at": None} if self.kept and not self.kept.dated else {}
        given = self.note.model_dump(mode="json", exclude={"text"}) | undated
        return digest([self.wording.hex(), given, self.place])


def embedded(encoder: Encoder, drafts: Sequence[Draft]) -> list[Draft]:
    """With a vector for each passage, unless the embedder is down. Call it in no transaction."""
    passages = [[d.note.text[start:stop] for start, stop in spans(d.note.text)] for d in drafts]
    embeddings = iter(encoder.embed_or_wait([one for some in passages for one in some]))
    return [
        replace(draft, embeddings=list(islice(embeddings, len(some))))
        for draft, some in zip(drafts, passages, strict=True)
    ]
