"""An ask as a message for a Slack-style incoming webhook."""

import html
import json
import re
from typing import Any

from antahkarana.contracts.access import Event
from antahkarana.contracts.result import Ask

MAX_CHARACTERS = 2_500
"""Slack refuses a section of over 3,000."""
_OPENINGS = {
    Event.ASK_REMINDER: "This still waits.",
    Event.ASK_ESCALATED: "This has been escalated.",
}
_BREAK = "\N{ZERO WIDTH SPACE}"
_ACTIVE = re.compile(r"[@<#\]]|[.:](?=[^\s\d])|\.(?=\d+\.\d)")
"""What a chat server turns into a mention or a link: @here, <!channel>, [a](b), a.com, 10.0.0.1."""


def chat_message(ask: Ask, event: Event = Event.ASK_WAITING) -> dict[str, Any]:
    """Build the message: `blocks` for Slack, and `text` for servers such as Mattermost."""
    arguments = json.dumps(ask.action.arguments, ensure_ascii=False)
    heading = [_OPENINGS.get(event, ""), ask.question, ask.description or "", f"Realm: {ask.realm}"]
    needs = [
        need.reason
        + (f" It takes {need.quorum} of {need.approvers}." if need.approvers else "")
        + (f" {need.escalated_to} may answer too." if need.escalated_to else "")
        for need in ask.requirements
    ]
    sections = [
        "\n".join(map(_inert, filter(None, lines)))[:MAX_CHARACTERS]
        for lines in (heading, [arguments], needs)
    ]
    quoted = html.escape("\n".join(sections).replace("`", "'"), quote=False)
    link = html.escape(ask.link, quote=False)
    return {
        "text": f"```\n{quoted}\n```\n{link}",
        "blocks": [
            *(_section({"type": "plain_text", "text": text, "emoji": False}) for text in sections),
            _section(
                {"type": "mrkdwn", "text": f"<{link}|Answer in the console>", "verbatim": True}
            ),
        ],
        "unfurl_links": False,
    }


def _section(text: dict[str, Any]) -> dict[str, Any]:
    return {"type": "section", "text": text}


def _inert(text: str) -> str:
    """Put text on one line, with an invisible break after each sign that could mention or link."""
    line = " ".join(text[:MAX_CHARACTERS].split())
    line = _ACTIVE.sub(rf"\g<0>{_BREAK}", line)
    return line if len(line) < MAX_CHARACTERS else f"{line[: MAX_CHARACTERS - 1]}…"
