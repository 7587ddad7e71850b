"""The interface of every format: a reader turns one source file into rows."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import BinaryIO, TextIO

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import Format, ImportOptions
from antahkarana.importing.rows import MAX_ROW, Row
from antahkarana.utils.files import as_text

HEAD_CHARACTERS = 65_536


@dataclass(eq=False)
class Bundle:
    """The files of a folder or a zip, by their paths in it."""

    files: dict[PurePosixPath, "Source"] = field(default_factory=dict)
    names: dict[str, str] | None = None
    """The names that its files' ids stand for, once a reader has looked them up."""


@dataclass(frozen=True)
class Source:
    """A file, which can be opened any number of times."""

    path: PurePosixPath
    """Its path in its bundle, or else only its name, which is empty for a stream."""
    open: Callable[[], AbstractContextManager[BinaryIO]]
    options: ImportOptions
    bundle: Bundle | None = None
    unpacked_size: int = 0
    """In bytes, if it is in a zip."""
    origin: str | None = None
    """Its whole path, by which it is known when it is read again."""

    @property
    def path_hash(self) -> bytes | None:
        return digest(self.origin) if self.origin else None

    @property
    def is_hidden(self) -> bool:
        """Excel and Word keep a lock file, named ~$…, beside an open one."""
        hidden = (".", "__MACOSX", "~$")
        return bool(self.bundle) and any(part.startswith(hidden) for part in self.path.parts)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def name(self) -> str:
        """What a message calls it. A file on its own needs no name."""
        return str(self.path) if self.bundle else ""

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        with self.open() as file, as_text(file, "The file", self.options.encoding) as text:
            yield text

    def head(self) -> str:
        with self.text() as text:
            return text.read(HEAD_CHARACTERS).lstrip("\ufeff")

    def lines(self) -> Iterator[str]:
        """Strip the byte order marks of concatenated files, and the Ctrl-Z of DOS tools."""
        with self.text() as text:
            while line := text.readline(MAX_ROW):
                if len(line) == MAX_ROW:
                    raise InvalidInput(
                        f"A line is over the limit of {MAX_ROW:,} characters. Split it."
                    )
                yield line.lstrip("\ufeff").rstrip("\x1a")

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            if not self.name:
                raise
            raise InvalidInput(f"In {self.name}: {error}") from None


@dataclass(frozen=True)
class FormatReader:
    format: Format
    read: Callable[[Source], Iterable[Row]]
    """Raises `InvalidInput` to refuse the whole file."""


@dataclass(frozen=True)
class ExportReader(FormatReader):
    """The reader of one product's export."""

    recognizes: Callable[[Source, str], bool]
    """Is given a file and the start of its text."""
