"""Exports that we have no reader for, and that would be misread as plain JSON."""

import re

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import STATE
from antahkarana.importing.sources import Source

_TELEGRAM_CHATS = r"personal_chat|bot_chat|saved_messages|(?:private|public)_(?:\w*group|channel)"


def refuse_unsupported(source: Source, head: str) -> None:
    """Refuse such a file by its product's name. With --column, no product is assumed."""
    if source.options.columns:
        return
    if head.lstrip().startswith('"{'):  # Letta may save its JSON as one string
        head = head.lstrip()[1:].replace('\\"', '"')
    is_json = head.lstrip().startswith(("{", "[")) and not _has_key(head, STATE)
    if source.suffix == ".af" or (is_json and _is_letta(head)):
        raise InvalidInput(
            "A Letta agent file (.af) can't be imported. Save the values of its memory blocks as "
            'JSON Lines, each as {"text": "..."}, and import those.'
        )
    if is_json and _is_telegram(head):
        raise InvalidInput(
            "Telegram's export has no reader of its own. Export one chat as JSON, and read it with "
            "--column speaker=from --column occurred_at=date."
        )


def _is_letta(head: str) -> bool:
    has_memory = _has_key(head, "core_memory|memory_blocks|block_ids|in_context_message_\\w+")
    return has_memory and _has_key(head, "agent_type|llm_config|system")


def _is_telegram(head: str) -> bool:
    is_chat = bool(re.search(rf'"type"\s*:\s*"(?:{_TELEGRAM_CHATS})"', head))
    return (is_chat and _has_key(head, "from_id|actor_id")) or _has_key(
        head, "text_entities|date_unixtime"
    )


def _has_key(head: str, pattern: str) -> bool:
    return bool(re.search(rf'"(?:{pattern})"\s*:', head))
