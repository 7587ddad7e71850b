"""Opens a file, a stream, a folder or a zip as a list of sources. Nothing is unpacked to disk."""

import lzma
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from io import TextIOBase
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import ImportOptions
from antahkarana.contracts.values import repaired
from antahkarana.importing.sources import Bundle, Source
from antahkarana.utils.files import opened

_OFFICE_PARTS = {"xl/workbook.xml", "word/document.xml"}
_ENCRYPTED = 0x1
_DAMAGED = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)


@contextmanager
def open_sources(given: Path | BinaryIO, options: ImportOptions) -> Iterator[list[Source]]:
    # Path.is_dir raises on a name that is too long, which `opened` explains.
    if isinstance(given, Path) and os.path.isdir(folder := given.expanduser()):  # noqa: PTH112
        yield in_folder(folder, options)
        return
    with ExitStack() as stack:
        file = stack.enter_context(opened(given)) if isinstance(given, Path) else given
        if isinstance(file, TextIOBase):
            raise InvalidInput("The file is open as text. Give its path, or open it with 'rb'.")
        if not file.seekable():  # a pipe can't be read twice
            pipe = file
            file = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        path = PurePosixPath(
            repaired(given.name) if isinstance(given, Path) else options.name or ""
        )
        origin = str(given.expanduser().resolve()) if isinstance(given, Path) else options.name
        alone = Source(path, partial(_rewound, file), options, origin=origin)
        if is_zip(file):
            archive = stack.enter_context(open_zip(file))
            is_one_file = not _OFFICE_PARTS.isdisjoint(archive.namelist())
            yield [alone] if is_one_file else _in_zip(archive, options, origin)
        else:
            yield [alone]


def _rewound(file: BinaryIO) -> AbstractContextManager[BinaryIO]:
    file.seek(0)
    return nullcontext(file)


def is_zip(file: BinaryIO) -> bool:
    """Judge by the start, so that a zip that was cut short is refused as one."""
    file.seek(0)
    return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def open_zip(file: BinaryIO) -> ZipFile:
    try:
        return ZipFile(file)
    except (*_DAMAGED, ValueError, OSError) as error:
        raise _damaged(error) from None


def check_unpacked_size(size: int, limit: int, remedy: str) -> None:
    """`zipfile` reads no more than a file's declared size, so that size can be trusted."""
    if size > limit:
        raise InvalidInput(
            f"The file unpacks to {size // 10**6:,} MB, over the limit of {limit // 10**6:,} MB. "
            f"{remedy}"
        )


def in_folder(folder: Path, options: ImportOptions) -> list[Source]:
    """Links are not followed, since they can lead out of the folder."""

    def refuse(error: OSError) -> None:
        raise InvalidInput(f"Can't read {error.filename!r}: {error.strerror}.")

    bundle = Bundle()
    root = folder.resolve()
    for parent, _, names in os.walk(folder, onerror=refuse):
        for file in (Path(parent, name) for name in names):
            if file.is_file() and not file.is_symlink():
                path = PurePosixPath(repaired(file.relative_to(folder).as_posix()))
                bundle.files[path] = Source(
                    path, partial(opened, file), options, bundle, origin=str(root / path)
                )
    return [bundle.files[path] for path in sorted(bundle.files)]


def _in_zip(archive: ZipFile, options: ImportOptions, origin: str | None) -> list[Source]:
    bundle = Bundle()
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # as Windows PowerShell writes them
        if not name.endswith("/"):
            path = PurePosixPath(name)
            unpack = partial(_unpacked, archive, member)
            bundle.files[path] = Source(
                path, unpack, options, bundle, member.file_size, origin and f"{origin}/{path}"
            )
    return [bundle.files[path] for path in sorted(bundle.files)]


@contextmanager
def _unpacked(archive: ZipFile, member: ZipInfo) -> Iterator[BinaryIO]:
    if member.flag_bits & _ENCRYPTED:
        raise InvalidInput("The zip has a password. Unpack it, and import the folder.")
    try:
        with archive.open(member) as file:
            yield cast(BinaryIO, file)
    except (*_DAMAGED, OSError) as error:
        raise _damaged(error) from None


def _damaged(error: Exception) -> InvalidInput:
    return InvalidInput(
        f"The zip can't be read ({str(error)[:100]}). Download it again, or unpack it and import "
        "the folder."
    )
