"""Putting, syncing, listing and deleting documents, for every caller."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from antahkarana.contracts.documents import Document, RefusedFile, SyncReport
from antahkarana.contracts.errors import InvalidInput, NotFound
from antahkarana.contracts.memory import Memory, Note
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.transfer import ImportOptions
from antahkarana.contracts.values import Name
from antahkarana.importing.archives import in_folder
from antahkarana.importing.documents import files
from antahkarana.importing.notes import front_matter
from antahkarana.importing.sources import Source
from antahkarana.memory.documents import revising
from antahkarana.memory.documents.revising import Revision
from antahkarana.memory.rows import as_memory
from antahkarana.memory.service import MemoryService
from antahkarana.models.memory import documents
from antahkarana.utils.parsing import parse

MAX_SUGGESTED = 200
Progress = Callable[[int, int], object]


@dataclass(frozen=True)
class DocumentService:
    memory: MemoryService

    def put(self, revision: Revision) -> Document:
        revising.revise(self.memory, revision)
        return self.get(revision.shared.realm, revision.id)

    def get(self, realm: str, name: str) -> Document:
        for document in self.listed(realm, 1, 0, name):
            return document
        raise NotFound(f"The realm has no document {name!r}.")

    def listed(
        self, realm: str, limit: int | None, offset: int, name: str | None = None
    ) -> list[Document]:
        with self.memory.database.begin() as db:
            return [
                Document(
                    id=row.name,
                    realm=row.realm,
                    title=row.title,
                    url=row.url,
                    revision=row.revision,
                    source=row.source,
                    pieces=pieces,
                    synced=row.synced,
                    revised_at=row.revised_at,
                )
                for row, pieces in documents.listed(db, realm, limit, offset, name)
            ]

    def realms(self, within: str | None) -> list[str]:
        """The first realms that have documents, to suggest in a form."""
        with self.memory.database.begin() as db:
            return documents.realms(db, within, MAX_SUGGESTED)

    def pieces(self, realm: str, name: str) -> list[Memory]:
        with self.memory.begin() as (db, policy):
            row = documents.get(db, realm, name)
            return (
                [as_memory(each, policy) for each in documents.pieces_of(db, row.id)] if row else []
            )

    def delete(self, realm: str, name: str) -> bool:
        with self.memory.database.begin() as db:
            was_there = revising.delete(db, realm, name)
        self.memory.encoder.clear_cache()
        return was_there

    def sync(
        self,
        folder: Path,
        shared: Note,
        base_url: str | None,
        progress: Progress | None,
        *,
        dry_run: bool,
    ) -> SyncReport:
        """Each document commits alone, so after a stop the same call does the rest."""
        pages, skipped = _pages_in(folder)
        added, changed, refused = [], [], []
        embedded = 0
        for done, page in enumerate(pages, 1):
            name = str(page.path)
            try:
                url = base_url and f"{base_url.rstrip('/')}/{quote(name)}"
                revision = replace(
                    of_file(parse(Name, name, "Its path"), page, _with_own_source(page, shared)),
                    fallback_url=url,
                    synced=True,
                )
                change = revising.revise(self.memory, revision, dry_run=dry_run)
            except InvalidInput as error:
                refused.append(RefusedFile(id=name, reason=str(error)))
            else:
                added += [name] * change.is_new
                changed += [name] * (change.is_changed and not change.is_new)
                embedded += change.embedded
            if progress:
                progress(done, len(pages))
        # With nothing read, it is more likely the wrong folder than the end of every page.
        retired = self._retire(shared.realm, pages, dry_run) if len(refused) < len(pages) else []
        return SyncReport(
            added=added,
            changed=changed,
            retired=retired,
            unchanged=len(pages) - len(added) - len(changed) - len(refused),
            refused=refused,
            skipped=skipped,
            embedded=embedded,
            dry_run=dry_run,
        )

    def _retire(self, realm: str, pages: Sequence[Source], dry_run: bool) -> list[str]:
        present = {str(page.path) for page in pages}
        with self.memory.database.begin() as db:
            gone = [name for name in documents.synced_names(db, realm) if name not in present]
        return [name for name in gone if dry_run or self.delete(realm, name)]


def of_file(name: str, file: Source, shared: Note) -> Revision:
    """Read a file's bytes. One more than the limit is enough for `convert` to refuse it."""
    with file.open() as opened:
        content = opened.read(files.MAX_BYTES + 1)
    return Revision(
        name,
        shared,
        content,
        partial(files.convert, content, str(file.path), file.options.encoding),
        is_plain=file.suffix == ".txt",
        path_hash=file.path_hash,
        is_from_file=True,
    )


def _with_own_source(page: Source, shared: Note) -> Note:
    """Unless the caller gave a source, take the one in a page's front matter, as `import` does."""
    is_markdown = page.suffix in (".md", ".markdown", ".mdx")
    own = is_markdown and front_matter(page.head()).get("source")
    if not isinstance(own, dict) or shared.source.provenance != DEFAULT:
        return shared
    return shared.model_copy(update={"source": parse(type(shared.source), own, "Its source")})


def _pages_in(folder: Path) -> tuple[list[Source], int]:
    """Return a folder's documents, and how many other files it has."""
    if not os.path.isdir(folder):  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)
        raise InvalidInput(f"{str(folder)[:200]!r} is no folder, so nothing was changed.")
    every = in_folder(folder, ImportOptions())
    suffixes = (*files.SUFFIXES, *files.UNREADABLE_SUFFIXES)
    if not (pages := [file for file in every if file.suffix in suffixes and not file.is_hidden]):
        raise InvalidInput(
            f"The folder has no file that ends in {', '.join(files.SUFFIXES)}, so nothing was "
            "changed. To remove a document, delete it."
        )
    return pages, len(every) - len(pages)
