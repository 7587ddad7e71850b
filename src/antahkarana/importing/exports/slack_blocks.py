"""The words of a Slack message's `blocks`, in the markup of its `text`."""

from html import escape
from typing import Any

_CONTROLS = ("actions", "input", "button", "image")
_INLINE = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
_PARTS = ("title", "text", "fields", "elements", "rows")
_MENTIONS = {
    "user": ("<@{}>", "user_id"),
    "channel": ("<#{}>", "channel_id"),
    "usergroup": ("<!{}>", "usergroup_id"),
    "broadcast": ("<!{}>", "range"),
    "emoji": (":{}:", "name"),
    "date": ("{}", "fallback"),
}
_NO_FALLBACK = "This content can't be displayed."


def with_blocks(text: str, blocks: list[Any]) -> str:
    """Return all of a message's words. `text` repeats rich text, but only announces a layout."""
    if text and all(isinstance(each, dict) and each.get("type") == "rich_text" for each in blocks):
        return text
    words = _words(blocks)
    if text == _NO_FALLBACK or _squeezed(text) in _squeezed(words):
        return words
    return text if _squeezed(words) in _squeezed(text) else f"{text}\n{words}"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _words(node: Any, separator: str = "\n") -> str:
    if isinstance(node, list):
        parts = (_words(each, " | " if isinstance(each, list) else "\n") for each in node)
        return separator.join(filter(None, parts))
    if not isinstance(node, dict) or (kind := str(node.get("type"))) in _CONTROLS:
        return ""
    if kind in _MENTIONS:
        form, key = _MENTIONS[kind]
        return form.format(node.get(key, ""))
    text = node.get("text")
    if kind == "link":
        return f"<{node.get('url')}|{escape(str(text or ''), quote=False)}>"
    if isinstance(text, str):
        return text if kind == "mrkdwn" else escape(text, quote=False)
    inner = (_words(node.get(part), "" if kind in _INLINE else "\n") for part in _PARTS)
    return "\n".join(filter(None, inner))
