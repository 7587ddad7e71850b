"""Stores a document's new revision in one transaction, and embeds only the pieces that changed."""

import hashlib
import json
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.documents import Place
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Kind, Note
from antahkarana.contracts.request import digest
from antahkarana.importing.blocks import Block, read_blocks
from antahkarana.importing.documents.converted import MAX_TITLE
from antahkarana.importing.documents.files import Converted
from antahkarana.memory import forgetting
from antahkarana.memory.documents import cutting, forgotten, scraps
from antahkarana.memory.embedding.vectors import Embedding, matrix
from antahkarana.memory.service import BATCH, MemoryService
from antahkarana.memory.write.drafts import Draft, draft_of
from antahkarana.models.db.base import clock
from antahkarana.models.memory import documents, search_index
from antahkarana.models.memory.documents import DocumentRow
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.utils import plugins
from antahkarana.utils.visible import visible_text

MAX_PIECES = 20_000


@dataclass(frozen=True)
class Revision:
    id: str
    shared: Note
    """What its pieces have in common: the realm, source, tags, metadata and time."""
    content: bytes
    convert: Callable[[], Converted]
    """It is called only if the content has changed."""
    title: str | None = None
    url: str | None = None
    fallback_url: str | None = None
    """The address to use if the file gives none of its own."""
    is_plain: bool = False
    synced: bool = False
    path_hash: bytes | None = None
    is_from_file: bool = False
    """A file is read again and again, so what its realm has forgotten is left out of it."""

    @property
    def digest(self) -> bytes:
        content = hashlib.sha256(self.content).hexdigest()
        plugins.load()
        redactors = sorted(plugins.redactors)
        source = self.shared.source.model_dump(mode="json")
        return digest(
            [content, self.title, self.url, self.fallback_url, source, cutting.VERSION, *redactors]
        )


class Change(NamedTuple):
    is_new: bool = False
    is_changed: bool = False
    added: Sequence[Note] = ()
    kept: int = 0
    embedded: int = 0
    forgotten: int = 0


def revise(memory: MemoryService, revision: Revision, *, dry_run: bool = False) -> Change:
    """Make this the document's current revision, unless it is. Call it in no transaction."""
    realm = revision.shared.realm
    with memory.database.begin() as db:
        before = documents.get(db, realm, revision.id)
        current = documents.pieces_of(db, before.id) if before else []
        if revision.synced and before and before.title and not (before.synced or before.path_hash):
            raise InvalidInput(
                f"{revision.id} is a document that was put. Delete that, or rename the file."
            )
        if before and before.digest == revision.digest:
            if not dry_run:
                _keep_origin(db, before, revision)
            return Change(kept=len(current))
    converted = revision.convert()
    blocks = list(read_blocks(converted.markdown, is_markdown=not revision.is_plain))
    blocks = [each._replace(text=each.text and plugins.redact(each.text)) for each in blocks]
    title = plugins.redact(_title(revision, converted, blocks))
    place = Place(
        revision.id, title, revision.url or converted.url or revision.fallback_url, None, None
    )
    if not any(block.text for block in blocks):
        raise InvalidInput(f"{revision.id} has no text. To remove a document, delete it.")
    cuts = 0
    if revision.is_from_file:
        with memory.database.begin() as db:
            blocks, cuts = forgotten.cut_out(db, revision.id, revision.shared, blocks, current)
    drafts = _drafts(revision, converted, blocks, place)
    if cuts and not current and all(block.shape == "heading" for block in blocks):
        return Change(forgotten=cuts)
    known = set(map(_identity, current))
    new = [draft for draft in drafts if draft.identity not in known]
    vectors = _stored_vectors(memory, current, new)
    missing = list(
        {text: 0 for each in new for text in each.passages.values() if text not in vectors}
    )
    change = Change(
        is_new=not (before and before.title),
        is_changed=True,
        added=[draft.note for draft in new],
        kept=len(drafts) - len(new),
        embedded=len(missing),
        forgotten=cuts,
    )
    if dry_run:
        return change
    for start in range(0, len(missing), BATCH):
        texts = missing[start : start + BATCH]
        vectors |= dict(zip(texts, memory.encoder.embed_or_none(texts), strict=True))
    ready = {
        draft.identity: replace(
            draft, embeddings=[vectors[t] for t in draft.passages.values()]
        ).indexed()
        for draft in new
    }
    _store(memory, revision, place, [ready.get(draft.identity, draft) for draft in drafts], blocks)
    return change


def delete(db: Connection, realm: str, name: str) -> bool:
    """Delete the words of all of a document's revisions. Return whether there was one."""
    search_index.lock_existing(db, [realm])
    if not ((document := documents.get(db, realm, name)) and document.title):
        return False
    pieces = documents.pieces_of(db, document.id, replaced_too=True)
    _unindex(db, [p for p in pieces if p.kind == Kind.DOCUMENT and not p.superseded_at])
    forgetting.delete(db, [piece.id for piece in pieces])
    documents.change(db, document.id, documents.DELETED)
    return True


def _store(
    memory: MemoryService,
    revision: Revision,
    place: Place,
    drafts: Sequence[Draft],
    blocks: Sequence[Block],
) -> None:
    realm = revision.shared.realm
    with memory.begin() as (db, policy):
        writer = memory.writer(db, [Draft(_as_piece(revision.shared, "-", place))], policy)
        before = documents.get(db, realm, revision.id)  # again, now that the realm's are locked
        if before and before.digest == revision.digest:
            return
        now = clock(db)
        document = documents.put(
            db,
            {
                DocumentRow.realm: realm,
                DocumentRow.name: revision.id,
                DocumentRow.title: place.title,
                DocumentRow.url: place.url,
                DocumentRow.source: revision.shared.source.model_dump(mode="json"),
                DocumentRow.revision: before.revision + 1 if before else 1,
                DocumentRow.digest: revision.digest,
                DocumentRow.path_hash: revision.path_hash,
                DocumentRow.synced: revision.synced,
                DocumentRow.revised_at: now,
            },
        )
        if revision.is_from_file:
            scraps.set_aside(db, document, blocks)
        current = documents.pieces_of(db, document.id) if before else []
        old = {_identity(piece): piece for piece in current}
        pieces = [
            old.pop(each.identity) if each.identity in old else writer.add(each) for each in drafts
        ]
        places: dict[int, int | None] = {piece.position: n for n, piece in enumerate(pieces)}
        if replaced := [piece.position for piece in old.values()]:
            _unindex(db, list(old.values()))
            documents.mark_replaced(db, replaced, now)
        documents.set_places(db, document.id, places | dict.fromkeys(replaced))


def _keep_origin(db: Connection, document: DocumentRow, revision: Revision) -> None:
    """Record that the same content now comes from a sync, or from a file that has moved."""
    origin = (revision.synced or document.synced, revision.path_hash or document.path_hash)
    if origin != (document.synced, document.path_hash):
        documents.change(
            db, document.id, {DocumentRow.synced: origin[0], DocumentRow.path_hash: origin[1]}
        )


def _title(revision: Revision, converted: Converted, blocks: Sequence[Block]) -> str:
    first = blocks[0].text if blocks and blocks[0].shape == "heading" else None
    top = next((each.text for each in blocks if (each.shape, each.level) == ("heading", 1)), None)
    is_only_top = first and all(
        each.level > blocks[0].level for each in blocks[1:] if each.shape == "heading"
    )
    own = converted.title or (first if is_only_top else top)
    name = PurePosixPath(revision.id).stem if revision.is_from_file else revision.id
    return " ".join((revision.title or own or name).split())[:MAX_TITLE] or revision.id


def _drafts(
    revision: Revision, converted: Converted, blocks: Sequence[Block], place: Place
) -> list[Draft]:
    by_line = revision.is_plain and "\n\n" not in converted.markdown.strip()
    pieces = cutting.cut(blocks, by_line=by_line)
    if len(pieces) > MAX_PIECES:
        raise InvalidInput(
            f"{revision.id} has {len(pieces):,} paragraphs and rows, over the limit of "
            f"{MAX_PIECES:,}. Split it into smaller documents."
        )
    line_starts = [0, *accumulate(len(line) + 1 for line in converted.markdown.split("\n"))]
    repeats: Counter[tuple[str, Place]] = Counter()
    drafts = []
    for piece in pieces:
        page = bisect(converted.page_starts, line_starts[piece.line]) or None
        own = place._replace(heading=" > ".join(piece.headings) or None, page=page)
        text = visible_text(piece.text)
        drafts.append(Draft(_as_piece(revision.shared, text, own), repeat=repeats[text, own]))
        repeats[text, own] += 1
    return drafts


def _as_piece(shared: Note, text: str, place: Place) -> Note:
    metadata = {name: value for name, value in shared.metadata.items() if name not in Place._fields}
    return Note.model_construct(
        text=text,
        kind=Kind.DOCUMENT,
        metadata=metadata | {name: value for name, value in place._asdict().items() if value},
        realm=shared.realm,
        source=shared.source,
        tags=shared.tags,
        occurred_at=shared.occurred_at,
    )


def _identity(piece: MemoryRow) -> tuple[str, bytes, bytes]:
    return piece.realm, piece.wording, piece.digest


def _stored_vectors(
    memory: MemoryService, current: Sequence[MemoryRow], new: Sequence[Draft]
) -> dict[str, Embedding | None]:
    """Return, by indexed text, the vectors of pieces that only moved, as to another page."""
    wordings = {draft.wording for draft in new}
    if not (moved := [piece for piece in current if piece.wording in wordings]):
        return {}
    stored = defaultdict(list)
    with memory.database.begin() as db:
        model = memory.encoder.current_model(db, pin=True) or 0
        for position, vector, tokens in documents.vectors(db, [piece.position for piece in moved]):
            stored[position].append(vector and Embedding(matrix([vector])[0], tokens or b"", model))
    return {
        text: embedding
        for piece in moved
        for text, embedding in zip(
            draft_of(piece).passages.values(), stored[piece.position], strict=False
        )
        if embedding
    }


def _unindex(db: Connection, pieces: Sequence[MemoryRow]) -> None:
    terms = [
        (piece.position, posting[0])
        for piece in pieces
        for posting in json.loads(draft_of(piece).index.postings)
    ]
    search_index.clear(db, [piece.position for piece in pieces], terms)
