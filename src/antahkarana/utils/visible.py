"""A text without the characters that no reader sees."""

import re
import unicodedata

# Controls, zero-width spaces, direction overrides and tag characters: a reader sees none of them.
_INVISIBLE = re.compile(
    "[\x01-\x08\x0b\x0e-\x1f\x7f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\U000e0000-\U000e007f]"
)


def visible_text(text: str) -> str:
    """Return a message as a person sees it."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    return visible.replace("\r\n", "\n").strip() or "\ufffd"
