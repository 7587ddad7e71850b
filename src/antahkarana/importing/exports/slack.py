"""Slack's export: users.json, and a folder for each channel with a file for each day."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any

from pydantic import Field

from antahkarana.contracts.transfer import Format
from antahkarana.importing.exports.records import (
    Record,
    Shape,
    episode,
    first_records,
    read_records,
    read_values,
)
from antahkarana.importing.exports.slack_blocks import with_blocks
from antahkarana.importing.rows import Row, Skip
from antahkarana.importing.sources import Bundle, ExportReader, Source
from antahkarana.utils.parsing import parse

_TIMESTAMP = r"^\d{9,10}(\.\d+)?$"
_NAME_FILES = ("users.json", "org_users.json", "channels.json", "groups.json")
_WRAPPERS = ("messages",)
_SPOKEN = (
    None,
    "bot_message",
    "thread_broadcast",
    "reply_broadcast",
    "me_message",
    "file_share",
    "file_comment",
)
_MARKUP = re.compile(r"<([@#!]|(?=[a-z][\w+.-]*:))([^<>|]+)(?:\|([^<>]*))?>")


class _Attachment(Shape):
    text: str | None = None
    fallback: str | None = None
    blocks: list[Any] | None = None


class _Message(Shape):
    ts: str = Field(pattern=_TIMESTAMP)
    thread_ts: str | None = None
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    bot_id: str | None = None
    username: str | None = None
    bot_profile: dict[str, Any] | None = None
    attachments: list[_Attachment] | None = None
    blocks: list[Any] | None = None
    files: list[Any] | None = None


def _recognizes(source: Source, head: str) -> bool:
    return any(
        record.get("type") == "message" and re.match(_TIMESTAMP, str(record.get("ts")))
        for record in first_records(source, head, "ts", _WRAPPERS)
    )


def _read(source: Source) -> Iterator[Row]:
    names = {
        str(message.get("user")): name
        for message in read_values(source, _WRAPPERS)
        if (name := _name(message.get("user_profile")))
    }
    listed = _listed_names(source.bundle) if source.bundle else {}
    channel = source.path.parent.name
    return read_records(source, partial(_rows, ChainMap(listed, names), channel), _WRAPPERS)


def _listed_names(bundle: Bundle) -> dict[str, str]:
    """The names of the export's people and channels, by id. They are read only once."""
    if bundle.names is None:
        names = {}
        for file in (file for path, file in bundle.files.items() if path.name in _NAME_FILES):
            with file.named_in_errors():
                for entry in read_values(file):
                    if name := _name(entry.get("profile")) or _name(entry):
                        names[str(entry.get("id"))] = name
        bundle.names = names
    return bundle.names


def _name(profile: object) -> str | None:
    if not isinstance(profile, dict):
        return None
    names = map(profile.get, ("real_name", "display_name", "name"))
    return next((name for name in names if isinstance(name, str) and name.strip()), None)


def _rows(names: Mapping[str, str], channel: str, record: Record) -> Iterator[Row]:
    message = parse(_Message, record.value, "message")
    is_bot = message.subtype == "bot_message" or bool(message.bot_id)
    # A bot often puts its words in attachments. A person's are previews of links.
    cards = (
        with_blocks(card.fallback or card.text or "", card.blocks or [])
        for card in message.attachments or ()
        if is_bot
    )
    text = _plain(with_blocks(message.text or "", message.blocks or []) or "\n".join(cards), names)
    if reason := _reason_to_skip(message, text):
        yield record.skipped(reason)
        return
    time = datetime.fromtimestamp(float(message.ts), UTC)
    # A thread is a conversation. So is the rest of a channel's day.
    session = f"{channel or 'slack'}:{message.thread_ts or time.date()}"
    bot_name = message.username or _name(message.bot_profile)
    speaker = names.get(message.user or "") or bot_name or message.user or message.bot_id
    role = "assistant" if is_bot else None
    yield record.row(
        episode(text, speaker, time.isoformat(), session, channel=channel, bot=is_bot, role=role),
        source_id=f"slack:{message.user}:{message.ts}",
    )


def _reason_to_skip(message: _Message, text: str) -> Skip | None:
    if message.subtype in ("tombstone", "message_deleted"):
        return Skip.DELETED
    if message.subtype not in _SPOKEN:
        return Skip.SYSTEM
    if not text:
        return Skip.MEDIA if message.files else Skip.NO_TEXT
    return None


def _plain(text: str, names: Mapping[str, str]) -> str:
    """Write mentions and links as Slack shows them, and undo its three escapes."""

    def shown(match: re.Match[str]) -> str:
        sign, target, label = match.groups()
        if sign == "!":  # @here, a group or a date
            return label or f"@{target}"
        if sign:
            return f"{sign}{names.get(target) or label or target}"
        return f"{label} ({target})" if label and label not in target else label or target

    text = _MARKUP.sub(shown, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


READER = ExportReader(Format.SLACK, _read, _recognizes)
