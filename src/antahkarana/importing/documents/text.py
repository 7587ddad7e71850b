"""Markdown and plain text files."""

import re

import yaml

from antahkarana.contracts.values import repaired
from antahkarana.importing.documents.converted import MAX_TITLE, Converted, web_address
from antahkarana.importing.documents.markup import literal

_MAX_FRONT_MATTER = 20_000
_FRONT_MATTER = re.compile(r"\n*---[ \t]*\n((?:[^\n]+\n\n*)*?)(?:---|\.\.\.)[ \t]*(?:\n+|\Z)")


def read_markdown(text: str) -> Converted:
    """Take the YAML front matter off. Dashes around anything but a mapping are left as text."""
    text = _normalized(text)
    match = _FRONT_MATTER.match(text, 0, _MAX_FRONT_MATTER)
    fields = _fields(match[1]) if match else None
    if not match or fields is None:
        return Converted(text)
    title = " ".join(repaired(fields.get("title", "")).split())[:MAX_TITLE]
    url = web_address(repaired(fields.get("url", "")))
    return Converted(text[match.end() :], title or None, url)


def read_plain(text: str) -> Converted:
    return Converted(literal(_normalized(text).replace("\f", "\n")))


def _normalized(text: str) -> str:
    return repaired(text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _fields(front_matter: str) -> dict[str, str] | None:
    """The fields whose values are text. No object is built, so no alias is expanded."""
    try:
        root = yaml.compose(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    if not isinstance(root, yaml.MappingNode):
        return None if front_matter else {}
    return {
        key.value.lower(): value.value
        for key, value in root.value
        if isinstance(key, yaml.ScalarNode) and isinstance(value, yaml.ScalarNode)
    }
