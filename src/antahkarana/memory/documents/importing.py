"""Documents that come by `import`: a file of notes, or the pieces in an export."""

from dataclasses import replace
from functools import partial
from itertools import count

from sqlalchemy import Connection

from antahkarana.contracts.documents import Place
from antahkarana.contracts.memory import Note
from antahkarana.contracts.transfer import PiecePlace
from antahkarana.contracts.values import MAX_NAME
from antahkarana.importing.documents import files
from antahkarana.importing.rows import DocumentFile
from antahkarana.memory.documents.revising import Change, Revision, revise
from antahkarana.memory.documents.service import of_file
from antahkarana.memory.service import MemoryService
from antahkarana.models.memory import documents
from antahkarana.models.memory.documents import DocumentRow
from antahkarana.models.memory.memories import MemoryRow

UNNAMED = "Notes"


def import_document(
    memory: MemoryService, file: DocumentFile, shared: Note, *, dry_run: bool
) -> Change:
    source = file.source
    revision = of_file(str(source.path if source.path.name else UNNAMED), source, shared)
    if file.suffix not in (None, source.suffix):
        name = f"{revision.id}{file.suffix}"
        convert = partial(files.convert, revision.content, name, source.options.encoding)
        revision = replace(revision, convert=convert)
    with memory.database.begin() as db:
        name = _name(db, revision)
    return revise(
        memory, replace(revision, id=name, is_plain=file.suffix == ".txt"), dry_run=dry_run
    )


def _name(db: Connection, revision: Revision) -> str:
    """Name a file's document. Another file with the same name, such as a second README.md, must not
    replace it, and so gets a number."""
    realm = revision.shared.realm
    if same := revision.path_hash and documents.by_path(db, realm, revision.path_hash):
        return same.name
    first = revision.id[-(MAX_NAME - 12) :]
    for name in (f"{first} ({n})" if n > 1 else first for n in count(1)):
        taken = documents.get(db, realm, name)
        if not (taken and taken.title) or taken.digest == revision.digest:
            break
    return name


def is_revised_here(db: Connection, note: Note) -> bool:
    """Whether an exported piece's document has been put since, so that it would mix revisions."""
    document = documents.get(db, note.realm, Place.of(note.metadata).document)
    return bool(document and document.digest)


def restore_piece(db: Connection, piece: MemoryRow, where: PiecePlace) -> None:
    """Put an exported piece back in its document."""
    name, title, url, *_ = Place.of(piece.user_metadata)
    values = {
        DocumentRow.realm: piece.realm,
        DocumentRow.name: name,
        DocumentRow.title: title,
        DocumentRow.url: url,
        DocumentRow.source: piece.source,
        DocumentRow.revision: where.revision,
        DocumentRow.synced: where.synced,
        DocumentRow.path_hash: bytes.fromhex(where.path_hash) if where.path_hash else None,
    }
    documents.set_places(db, documents.put(db, values).id, {piece.position: where.place})
