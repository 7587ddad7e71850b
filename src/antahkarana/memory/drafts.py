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
    repeat: int = 0
    """Tells it from the equal drafts before it, where each is a memory of its own."""

    @cached_property
    def wording(self) -> bytes:
        return wording(self.note.text)

    @cached_property
    def digest(self) -> bytes:
        """With the realm and the wording, it is equal for the same write. Defaults are left out,
        so that a note can gain a field."""
        given = self.note.model_dump(mode="json", exclude={"text", "realm"}, exclude_defaults=True)
        return bytes.fromhex(self.kept.digest) if self.kept else digest([given, self.repeat])

    @property
    def identity(self) -> tuple[str, bytes, bytes]:
        return self.note.realm, self.wording, self.digest


def embedded(encoder: Encoder, drafts: Sequence[Draft]) -> list[Draft]:
    """With a vector for each passage, unless the embedder is down. Call it in no transaction."""
    passages = [[d.note.text[start:stop] for start, stop in spans(d.note.text)] for d in drafts]
    embeddings = iter(encoder.embed_or_wait([one for some in passages for one in some]))
    return [
        replace(draft, embeddings=list(islice(embeddings, len(some))))
        for draft, some in zip(drafts, passages, strict=True)
    ]
