"""Checks an export a line at a time, with a public key and no server."""

import codecs
import hashlib
import io
import json
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from antahkarana.audit.format import FORMAT, Line, entry_fault, is_signed, parse_public_key
from antahkarana.contracts.audit import AuditFilter, VerifiedExport
from antahkarana.contracts.errors import AuditBroken
from antahkarana.utils.files import opened
from antahkarana.utils.hashing import canonical

MAX_LINE = 64 * 2**20


def verify_audit(export: str | os.PathLike[str] | Iterable[str], key: str) -> VerifiedExport:
    """Check an export of the audit log, given as a file's path or as its lines.

    `key` is the log's public key, or an earlier one. Any fault raises `AuditBroken`.
    """
    key = parse_public_key(key)
    lines = _read(Path(export)) if isinstance(export, str | os.PathLike) else export
    check = _Check(key)
    for line in lines:
        try:
            check.take(line.rstrip("\r\n"))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise check.fault("it is not a line of an audit export") from None
    if check.result is None:
        raise AuditBroken(f"The export is cut short after line {check.number}: it has no trailer.")
    return check.result


def _read(path: Path) -> Iterator[str]:
    """Yield a file's lines. PowerShell saves them as UTF-16, or UTF-8 with a byte order mark."""
    with opened(path) as file:
        buffered = io.BufferedReader(file)  # type: ignore[type-var]
        is_wide = buffered.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with io.TextIOWrapper(buffered, "utf-16" if is_wide else "utf-8-sig", "replace") as text:
            yield from iter(partial(text.readline, MAX_LINE), "")


class _Check:
    def __init__(self, key: str) -> None:
        self.number = 0
        self.result: VerifiedExport | None = None
        self._key = key
        self._digest = hashlib.sha256()
        self._header: Line = {}
        self._last: Line | None = None

    def take(self, line: str) -> None:
        self.number += 1
        if self.result:
            if line:
                raise self.fault("it comes after the trailer")
            return
        fields = json.loads(line)
        if canonical(fields) != line:
            raise self.fault("it is not spelled as it was exported")
        if self.number == 1:
            self._take_header(fields)
        elif fields["kind"] == "trailer":
            self._take_trailer(fields)
        else:
            self._take_entry(fields)
        self._digest.update(f"{line}\n".encode())

    def fault(self, cause: str, lines_back: int = 0) -> AuditBroken:
        return AuditBroken(f"The export fails at line {self.number - lines_back}: {cause}.")

    def _take_header(self, header: Line) -> None:
        """Check the header, whose endorsements must lead from the given key to the trailer's."""
        if header.get("format") != FORMAT:
            raise self.fault(f"it is not the header of an export in the format {FORMAT}")
        names = [row["key"] for row in header["keys"]]
        if self._key not in names:
            raise self.fault("the given key is not one of this log's keys")
        for old, new in pairwise(header["keys"][names.index(self._key) :]):
            if not is_signed(old["key"], "key", new["key"], new["endorsement"]):
                raise self.fault(
                    "a later key is not endorsed by the one before it. If a key was lost, get the "
                    "new public key from the log's operator"
                )
        self._header = header

    def _take_entry(self, entry: Line) -> None:
        if cause := entry_fault(entry):
            raise self.fault(cause)
        seq = entry["seq"]
        expected = self._next_seq()
        if seq < expected or (seq > expected and not self._header["filter"]):
            raise self.fault(f"entry {seq} is out of place, or an entry before it is missing")
        if self._last and seq > expected:
            self._check_last_signature()
        elif self._last and entry["previous"] != self._last["hash"]:
            raise self.fault("it doesn't follow from the line before it")
        self._last = entry

    def _take_trailer(self, trailer: Line) -> None:
        header = self._header
        signature = trailer.pop("signature")
        signed = is_signed(header["keys"][-1]["key"], "export", canonical(trailer), signature)
        if not signed or signature != bytes.fromhex(signature).hex():
            raise self.fault("the trailer's signature is wrong")
        self._check_last_signature()
        if (count := self.number - 2) != trailer["entries"]:
            raise self.fault(f"{trailer['entries']} entries were exported, and {count} are here")
        if self._digest.hexdigest() != trailer["digest"]:
            raise self.fault("the lines before it are not those that were exported")
        self.result = VerifiedExport(
            entries=count,
            filter=AuditFilter(**header["filter"]),
            exported_at=header["exported_at"],
            head_seq=header["head_seq"],
            head_hash=header["head_hash"],
        )

    def _next_seq(self) -> int:
        seq: int = self._last["seq"] + 1 if self._last else self._header["first_seq"]
        return seq

    def _check_last_signature(self) -> None:
        """Check the last entry's signature, which covers all the entries that are chained to it."""
        if entry := self._last:
            keys = [row["key"] for row in self._header["keys"] if row["first_seq"] <= entry["seq"]]
            if not is_signed(keys[-1], "entry", entry["hash"], entry["signature"]):
                raise self.fault("its signature is wrong", lines_back=1)
