"""What embeddings servers and chat servers have in common: their URLs, waits and errors."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from antahkarana.contracts.errors import InvalidInput

LONGEST_WAIT = 3_600.0
_AZURE_HOSTS = (".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")


@dataclass(frozen=True)
class Address:
    base: str = field(repr=False)
    """The URL with no query, and without the route."""
    query: dict[str, str] = field(repr=False)
    azure: bool

    @classmethod
    def parse(cls, url: str, route: str, setting: str) -> Self:
        """Parse a URL, which may end in `route` or not, since providers' pages show both forms."""
        with suppress(ValueError):
            parts = urlsplit(url.strip())
            if parts.scheme in ("http", "https") and parts.hostname:
                query = dict(parse_qsl(parts.query))
                path = parts.path.rstrip("/").removesuffix(route)
                azure = "api-version" in query or parts.hostname.endswith(_AZURE_HOSTS)
                return cls(f"{parts.scheme}://{parts.netloc}{path}", query, azure)
        raise InvalidInput(f"{setting} must be a URL that starts with http:// or https://.")

    def key_headers(self, key: str | None) -> dict[str, str]:
        if not key:
            return {}
        bearer = {"Authorization": f"Bearer {key.strip()}"}
        return bearer | {"api-key": key.strip()} if self.azure else bearer


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks us to wait, given as milliseconds, seconds or a date."""
    for name, per_second in (("retry-after-ms", 1_000), ("retry-after", 1)):
        value = headers.get(name, "")
        try:
            seconds = float(value) / per_second
        except ValueError:
            try:
                seconds = parsedate_to_datetime(value).timestamp() - time.time()
            except ValueError:
                continue
        if math.isfinite(seconds):
            return min(max(seconds, 0.0), LONGEST_WAIT)
    return None


def remedy(status: int, *, url: str, model: str, key: str) -> str:
    """What to do about a status, given the settings' names.

    The reply's body is never quoted, because servers repeat the key or the user's text in it.
    """
    if status in (401, 403):
        return f"It did not accept the key. Check {key}."
    if status in (402, 429):
        return "Its rate limit or quota is used up. Wait, or raise the limit."
    if status in (404, 405):
        return f"It has no such route or model. Check {url}, which often ends in /v1, and {model}."
    if status < 400:
        return f"Set {url} to the API's own address: redirects are not followed."
    if status < 500 or status == 501:
        return f"Check that it serves {model} for this use, and see its log."
    return "It is starting, overloaded or broken. See its log."
