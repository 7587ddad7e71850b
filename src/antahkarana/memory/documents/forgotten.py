"""Keeps forgotten words out of a file that is read again.

An edit nearby changes a piece's hash, so each of its sentences leaves a tombstone of its own. That
one counts only in the same document.
"""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from antahkarana.contracts.documents import Place
from antahkarana.contracts.memory import Kind, Note
from antahkarana.importing.blocks import Block, without_bullet
from antahkarana.models.memory import copies, tombstones
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.sentences import sentence_spans
from antahkarana.reading.words import wording, words

CUT = "[forgotten]"


def sentence_wordings(memory: MemoryRow, left: str = "") -> set[bytes]:
    """Return the hashes of a piece's sentences, but for those in what is `left` of it."""
    if memory.kind != Kind.DOCUMENT:
        return set()
    document = Place.of(memory.user_metadata).document
    return _within(document, [memory.text]) - _within(document, [left])


def cut_out(
    db: Connection, name: str, shared: Note, blocks: Sequence[Block], current: Sequence[MemoryRow]
) -> tuple[list[Block], int]:
    """Return the blocks without what was forgotten, and how many had some of it."""
    texts = [block.text for block in blocks]
    long = [each for text in texts for each in _sentences(text) if len(each) >= copies.MIN_QUOTED]
    # A list's opening words are in each of its pieces, and stay while one of those does.
    own = _within(name, texts) - _within(name, (piece.text for piece in current))
    found = tombstones.find(db, [shared.realm], [*own, *map(wording, [*texts, *long])])
    if not (gone := {each.wording for each in found if each.covers(shared.occurred_at)}):
        return list(blocks), 0

    def left_of(text: str) -> str:
        cuts = [s for s in _sentences(text) if gone & {wording(s), *_within(name, [s])}]
        left = text
        for sentence in cuts:
            left = left.replace(sentence, CUT)
        is_whole = not words(left.replace(CUT, "")) if cuts else wording(text) in gone
        return "" if is_whole else left

    kept = [b if b.shape == "heading" else b._replace(text=left_of(b.text)) for b in blocks]
    changed = sum(before != after for before, after in zip(blocks, kept, strict=True))
    return [block for block in kept if block.text or block.shape == "heading"], changed


def _within(document: str, texts: Iterable[str]) -> set[bytes]:
    return {wording(" ".join([document, *words(s)])) for text in texts for s in _sentences(text)}


def _sentences(text: str) -> Iterator[str]:
    for line in text.replace(CUT, "\n").split("\n"):
        bare = without_bullet(line)
        spans = sentence_spans(bare)
        yield from (each for span in spans if words(each := bare[slice(*span)].strip()))
