"""The stored form of a step's impressions: JSON, deflated against a dictionary of the usual ones.

So a layer that had nothing to do takes a few bytes. A search's hits are stored as columns, which
halves them. Stored runs can't be read without the same dictionary, so never edit that file.
"""

import zlib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from itertools import chain, repeat
from typing import Any

from pydantic_core import from_json, to_json

Stored = dict[str, Any]


def pack(impressions: list[Stored]) -> bytes:
    deflater = zlib.compressobj(zdict=dictionary())
    as_json = to_json([_with_hits(each, _as_columns) for each in impressions])
    return deflater.compress(as_json) + deflater.flush()


def unpack(packed: bytes) -> list[Stored]:
    if packed.startswith(b"{"):  # before format 0014, a row held one impression as plain JSON
        return [from_json(packed)]
    as_json = zlib.decompressobj(zdict=dictionary()).decompress(packed)
    return [_with_hits(each, _as_rows) for each in from_json(as_json)]


@cache
def dictionary() -> bytes:
    lines = files(__package__).joinpath("usual_impressions.txt").read_bytes().splitlines()
    return b",".join(lines)


def _with_hits(impression: Stored, convert: Callable[[Any], Any]) -> Stored:
    impulse = impression["impulse"]
    found = impulse["payload"].get("found")
    if not (found and "hits" in found):
        return impression
    payload = impulse["payload"] | {"found": found | {"hits": convert(found["hits"])}}
    return impression | {"impulse": impulse | {"payload": payload}}


def _as_columns(rows: list[Stored]) -> Stored:
    columns: Stored = {
        name: list(map(dict.get, rows, repeat(name))) for name in dict.fromkeys(chain(*rows))
    }
    return columns | ({"why": _as_columns(columns["why"])} if "why" in columns else {})


def _as_rows(columns: Stored) -> list[Stored]:
    if "why" in columns:
        columns = columns | {"why": _as_rows(columns["why"]) or [{} for _ in columns["id"]]}
    values = zip(*columns.values(), strict=True)
    rows = list(map(dict, map(zip, repeat(columns), values)))
    for name in [name for name, column in columns.items() if None in column]:
        for row in rows:
            if row[name] is None:
                del row[name]
    return rows
