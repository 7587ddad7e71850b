"""Renders the console's Jinja templates."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any
from unicodedata import bidirectional
from urllib.parse import parse_qsl, urlencode

import regex
from fastapi import Query, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from antahkarana.contracts.names import GLOSS
from antahkarana.workers.core.records import summarise

PAGE = 25
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]
_INBOX_FILTERS = ("q", "realm", "agent", "action", "after")
_DIRECTION_CONTROLS = regex.compile(r"[\u202a-\u202e\u2066-\u2069]")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    caller = getattr(request.state, "caller", None)
    shared = {
        "key": caller and caller.key,
        "csrf": csrf_token(request),
        "page": template,
        "back": inbox_filters(request),
        "unsent": "unsent" in request.query_params,
    }
    html = _templates.get_template(f"{template}.html").render(shared | values)
    return HTMLResponse(html, status, HEADERS)


def inbox_filters(request: Request) -> str:
    """The query of the inbox page that the person came from, which `back` hands on."""
    given = getattr(request.state, "form", {}).get("back") or request.query_params.get("back", "")
    return urlencode([(name, value) for name, value in parse_qsl(given) if name in _INBOX_FILTERS])


def cookie_name(request: Request) -> str:
    """The session cookie's name. It has the port, since a host's ports share their cookies."""
    return f"antahkarana_{request.url.port or ''}"


def csrf_token(request: Request) -> str:
    session = request.cookies.get(cookie_name(request), "")
    return hashlib.sha256(f"csrf:{session}".encode()).hexdigest()


def link(path: str, **query: object) -> str:
    """A console URL, without the parameters that are empty."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/console{path}?{given}" if given else f"/console{path}"


def _in_utc(moment: datetime | str) -> datetime:
    return (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(UTC)


def _duration(seconds: float) -> str:
    units = ((86_400, "d"), (3_600, "h"), (60, "min"))
    size, unit = next(((size, unit) for size, unit in units if seconds >= size), (1, "s"))
    return f"{seconds / size:.0f} {unit}"


def _ago(moment: datetime | str) -> Markup:
    then = _in_utc(moment)
    seconds = (datetime.now(UTC) - then).total_seconds()
    words = ("{} ago" if seconds >= 0 else "in {}").format(_duration(abs(seconds)))
    element = Markup('<time datetime="{}" title="{:%Y-%m-%d %H:%M:%S} UTC">{}</time>')
    return element.format(then.isoformat(), then, words)


def _when(moment: datetime | str) -> Markup:
    return Markup("{} ({:%Y-%m-%d %H:%M} UTC)").format(_ago(moment), _in_utc(moment))


def _isolated(text: object) -> Markup:
    """A user's text, whose direction can't affect the rest of its line."""
    return Markup("<bdi>{}</bdi>").format(_DIRECTION_CONTROLS.sub(_escape, str(text)))


def _direction(text: str) -> str:
    """By the first letter, as `dir="auto"` would have it if it looked inside `<bdi>`."""
    first = next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L")
    return "ltr" if first == "L" else "rtl"


def _escape(match: regex.Match[str]) -> str:
    return json.dumps(match[0])[1:-1]


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _points(values: Sequence[float], top: float) -> str:
    """The points of an SVG polyline in a plot of 300 by 60."""
    line = [*values, *values] if len(values) == 1 else values
    return " ".join(
        f"{300 * n / (len(line) - 1):.1f},{58 - 56 * v / (top or 1):.1f}"
        for n, v in enumerate(line)
    )


def pretty(value: object) -> str:
    """Indented JSON. Invisible and direction-changing characters are escaped, to be seen."""
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return regex.sub(r"\p{Cf}", _escape, text)


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"GLOSS": GLOSS, "link": link}
_templates.tests["past"] = lambda moment: moment <= datetime.now(UTC)
_templates.filters |= {
    "ago": _ago,
    "duration": _duration,
    "points": _points,
    "summary": summarise,
    "words": lambda name: str(name).replace("_", " "),
    "pretty": pretty,
    "when": _when,
    "bdi": _isolated,
    "direction": _direction,
    "counted": _counted,
    "amount": lambda number: f"{Decimal(str(number)).normalize():,f}",
}
