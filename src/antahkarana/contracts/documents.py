"""Documents, what a sync did with them, and the quotes that a context block takes from them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field

from antahkarana.contracts.request import Source
from antahkarana.contracts.values import Frozen

Address = Annotated[str, Field(pattern=r"^(?i:https?://|/)[^\s\x00]*$", max_length=2_000)]
"""A web address, or a path on the app's own site."""


class Document(Frozen, frozen=True):
    """A document's current revision."""

    id: str
    """Its name in its realm. For a synced file, that is its path in the folder."""
    realm: str
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    title: str
    """The one that was given, or else the file's own, its first heading or its name."""
    url: str | None
    """Where a reader can find it."""
    revision: int
    """It starts at 1, and grows with each change."""
    source: Source
    """Where it came from."""
    pieces: int
    """How many pieces it is cut into."""
    synced: bool
    """Whether it came from a folder's sync, which also retires it."""
    revised_at: datetime
    """When this revision was stored."""


class Citation(Frozen, frozen=True):
    """A passage of a document that a context block quotes."""

    id: str
    """The document's id."""
    realm: str
    """The document's realm."""
    revision: int
    """The revision that was quoted."""
    title: str
    """The document's title."""
    url: str | None
    """Where a reader can find it."""
    heading: str | None
    """The headings above the passage, as in `Electronics > Laptops`."""
    page: int | None
    """In a PDF, the page on which it starts."""
    text: str
    """The passage."""


class RefusedFile(Frozen, frozen=True):
    """A file that could not be read. Its last revision stays, if it has one."""

    id: str
    """Its path in the folder."""
    reason: str
    """The cause, and what to do about it."""


class SyncReport(Frozen, frozen=True):
    """What a sync did, or in a dry run would do."""

    added: tuple[str, ...]
    """The ids of the new documents."""
    changed: tuple[str, ...]
    """The ids of those that got a new revision."""
    retired: tuple[str, ...]
    """The ids of those whose files have gone."""
    unchanged: int
    """How many were as they had been."""
    refused: tuple[RefusedFile, ...]
    """The files that could not be read."""
    skipped: int
    """How many files are hidden, or are no documents, such as pictures."""
    embedded: int
    """How many pieces needed a new vector."""
    dry_run: bool
    """Whether this was a check that stored nothing."""


class Place(NamedTuple):
    """Where a piece stands. These are the keys that we set in its memory's metadata."""

    document: str
    title: str
    url: str | None
    heading: str | None
    page: int | None

    @classmethod
    def of(cls, metadata: Mapping[str, Any]) -> Self:
        return cls._make(map(metadata.get, cls._fields))

    @property
    def section(self) -> str | None:
        """Its headings, less a first one that only repeats the title."""
        return f"{self.heading or self.title} > ".removeprefix(f"{self.title} > ")[:-3] or None

    def indexed(self, text: str) -> str:
        """Return a passage as it is embedded and searched: under its title and headings."""
        return f"{' > '.join(filter(None, (self.title, self.section)))}: {text}"
