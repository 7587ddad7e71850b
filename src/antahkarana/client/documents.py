"""The client's calls on documents, which are `mind.documents`."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from io import IOBase
from pathlib import Path
from typing import Any, BinaryIO, cast

from antahkarana.client.arguments import given, parse_name, parse_optional_page, parse_realm
from antahkarana.client.base import Namespace, awaitable
from antahkarana.contracts.documents import Address, Document, SyncReport
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Memory, Note
from antahkarana.contracts.request import DEFAULT, Source
from antahkarana.contracts.values import repaired
from antahkarana.importing.documents import files
from antahkarana.memory.documents.revising import Revision
from antahkarana.utils.files import opened
from antahkarana.utils.parsing import parse


class Documents(Namespace):
    """A realm's help pages, manuals and notes. A context block quotes them under their headings."""

    @awaitable
    def put(
        self,
        id: str,
        text: str | None = None,
        *,
        file: str | os.PathLike[str] | BinaryIO | None = None,
        realm: str = DEFAULT,
        title: str | None = None,
        url: str | None = None,
        source: Mapping[str, Any] | Source | None = None,
    ) -> Document:
        """Add a document, or replace its last revision in one transaction.

        Give `text`, which is Markdown, or a `file` of Markdown, text, HTML, PDF or Word. The same
        call twice makes one revision. `source` says where it came from, as for `remember`.
        """
        name = parse_name(id, "id")
        if (text is None) == (file is None):
            raise InvalidInput("Give either text or file.")
        file_name = ""
        if file is None:
            if not isinstance(text, str):
                raise InvalidInput(f"text must be a string, not {type(text).__name__}.")
            content = repaired(text).encode()
            convert = partial(files.from_markdown, text)
        else:
            content, file_name = _read(file, name)
            convert = partial(files.convert, content, file_name)
        revision = Revision(
            name,
            _shared(realm, source),
            content,
            convert,
            title=None if title is None else parse_name(title, "title"),
            url=None if url is None else parse(Address, url, "url"),
            is_plain=file_name.lower().endswith(".txt"),
        )
        return self._services.documents.put(revision)

    @awaitable
    def sync(
        self,
        folder: str | os.PathLike[str],
        realm: str = DEFAULT,
        *,
        base_url: str | None = None,
        source: Mapping[str, Any] | Source | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> SyncReport:
        """Make a realm's synced documents match a folder, with each file's path as its id.

        New and changed files are put, and those that have gone are deleted. A file that can't be
        read is in the report, and the rest go on. After a stop, call it again. A missing or empty
        folder raises `InvalidInput`. A file with no URL of its own gets its path under `base_url`.
        `progress` is told how many files are done, and of how many.
        """
        if not str(folder).strip():
            raise InvalidInput("folder is empty. Give its path.")
        return self._services.documents.sync(
            parse(Path, folder, "folder").expanduser(),
            _shared(realm, source),
            None if base_url is None else parse(Address, base_url, "base_url"),
            progress,
            dry_run=parse(bool, dry_run, "dry_run"),
        )

    @awaitable
    def get(self, id: str, *, realm: str = DEFAULT) -> Document:
        """One document. It raises `NotFound` if the realm has none with this id."""
        return self._services.documents.get(parse_realm(realm), parse_name(id, "id"))

    @awaitable
    def pieces(self, id: str, *, realm: str = DEFAULT) -> list[Memory]:
        """The pieces of a document's current revision, in order."""
        return self._services.documents.pieces(parse_realm(realm), parse_name(id, "id"))

    @awaitable
    def delete(self, id: str, *, realm: str = DEFAULT) -> bool:
        """Delete the text of all of a document's revisions. Returns whether there was one."""
        return self._services.documents.delete(parse_realm(realm), parse_name(id, "id"))

    @awaitable
    def list(
        self, realm: str = DEFAULT, *, limit: int | None = None, offset: int = 0
    ) -> list[Document]:
        """A realm's documents, in the order of their ids. With no `limit`, it has them all."""
        return self._services.documents.listed(
            parse_realm(realm), *parse_optional_page(limit, offset)
        )


def _shared(realm: object, source: object) -> Note:
    return parse(Note, {"text": "-"} | given({"realm": realm, "source": source}))


def _read(file: object, document_id: str) -> tuple[bytes, str]:
    """Return a file's bytes and its name. An open file goes by the document's id."""
    if not isinstance(file, IOBase):
        path = parse(Path, file, "file")
        with opened(path) as stream:
            return stream.read(files.MAX_BYTES + 1), repaired(path.name)
    if not isinstance(content := cast(BinaryIO, file).read(files.MAX_BYTES + 1), bytes):
        raise InvalidInput("The file is open as text. Give its path, or open it with 'rb'.")
    return content, document_id
