"""What a receiver's reply asks of us, by the Standard Webhooks specification and Slack's errors."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus

from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader

LONGEST_PAUSE = timedelta(hours=6)
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_SLACK_HOOK_IS_GONE = (
    "channel_is_archived",
    "invalid_token",
    "no_active_hooks",
    "no_service",
    "no_service_id",
    "no_team",
    "team_disabled",
)
_SLACK_REFUSES_MESSAGE = (
    "action_prohibited",
    "channel_not_found",
    "invalid_blocks",
    "invalid_payload",
    "no_text",
    "posting_to_general_channel_denied",
    "user_not_found",
)


@dataclass(frozen=True)
class Failure:
    error: str
    gone: bool = False
    """The receiver wants no more events."""
    refused: bool = False
    """Sending this event again would get the same reply."""
    overloaded: bool = False
    retry_after: timedelta = timedelta(0)


def read_failure(reply: BaseHTTPResponse, *, from_slack: bool) -> Failure | None:
    if 200 <= reply.status < 300:
        return None
    code = _slack_code(reply) if from_slack and 400 <= reply.status < 500 else ""
    return Failure(
        f"status {reply.status} {code}".strip(),
        gone=reply.status == HTTPStatus.GONE or code in _SLACK_HOOK_IS_GONE,
        refused=code in _SLACK_REFUSES_MESSAGE,
        overloaded=reply.status in _OVERLOADED,
        retry_after=_retry_after(reply),
    )


def _slack_code(reply: BaseHTTPResponse) -> str:
    """Return Slack's error code if it is a known one. Any other body might quote a user."""
    with suppress(HTTPError):
        code = reply.read(64).decode(errors="replace").strip()
        if code in (*_SLACK_HOOK_IS_GONE, *_SLACK_REFUSES_MESSAGE):
            return code
    return ""


def _retry_after(reply: BaseHTTPResponse) -> timedelta:
    """Read `Retry-After` as seconds or a date. One that can't be read counts as none."""
    try:
        seconds = Retry().get_retry_after(reply) or 0
    except (InvalidHeader, ValueError, OverflowError):
        return timedelta(0)
    return timedelta(seconds=min(seconds, LONGEST_PAUSE.total_seconds()))
