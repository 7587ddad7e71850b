"""Reads an HTML page: its title, its address, and its content without what surrounds it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from antahkarana.importing.documents.converted import (
    Converted,
    Unreadable,
    real_title,
    web_address,
)
from antahkarana.importing.documents.html_writer import to_markdown

_NEVER_CONTENT = (
    "script, style, template, noscript, noembed, svg, canvas, iframe, audio, video, select, "
    "textarea, datalist, rp, annotation, annotation-xml, xml, title, dialog:not([open]), nav, "
    "[role=navigation], [role=search], [role=banner], [role=contentinfo], [role=menu], "
    "[role=menubar], [role=dialog], [role=alertdialog], a.headerlink, a.hash-link, a.skip-link"
)
_NAVIGATION_NAMES = (
    "nav navbar navigation navheader navfooter nav-panel topnav sidenav mainmenu breadcrumb "
    "breadcrumbs sphinxsidebar footer site-footer site-header cookie-banner cookie-consent "
    "menu sidebar toc header page-header related"
)
_NAMED = ", ".join(f":is(div, ul, table, td):is(.{n}, #{n})" for n in _NAVIGATION_NAMES.split())
_MAIN = "main, [role=main]"
_INVISIBLE = re.compile(r"(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all)", re.I)
_FOLDED = re.compile(r"accordion|collaps|answer|faq|tab-?pane", re.IGNORECASE)
_NOTE = re.compile(r"note|admonition|callout|warning|caution|danger|\btip\b|--tip|topic", re.I)
_SELF_CLOSED = r"(?i)<(script|title|style|iframe|textarea|a)(\s[^<>]*[\"'\s])?/>"
"""XHTML may close these in their start tag. As HTML, they would swallow the rest of the page."""


def read(page: bytes | str) -> Converted:
    """Convert a page. Bytes are decoded by the charset that they declare."""
    tree = _parse(page)
    title = real_title(_text(tree.css_first("head > title")))
    canonical = tree.css_first("link[rel~=canonical i]")
    url = web_address(canonical.attributes.get("href")) if canonical else None
    body = tree.body
    has_scripts = tree.css_first("script") is not None
    markdown = ""
    if body:
        _remove_surroundings(body)
        title = title or real_title(_text(body.css_first("h1")))
        markdown = to_markdown(body)
    if has_scripts and not markdown:
        raise Unreadable(
            "has no text of its own, only scripts. Open it in a browser, and save it as PDF."
        )
    return Converted(markdown, title, url)


def _parse(page: bytes | str) -> LexborHTMLParser:
    if isinstance(page, str):
        page = re.sub(_SELF_CLOSED, r"<\1\2></\1>", page.removeprefix("\ufeff"))
    else:
        page = re.sub(_SELF_CLOSED.encode(), rb"<\1\2></\1>", page)
    try:
        return LexborHTMLParser(page, encoding=True)
    except SelectolaxError:
        raise MemoryError from None  # any input is valid HTML, so only an allocation can fail


def _remove_surroundings(body: LexborNode) -> None:
    """Remove only what the page marks as not being content. Nothing is judged by its length."""
    _remove(body.css(_NEVER_CONTENT))
    _remove(_hidden(body))
    _remove([node for node in body.css("aside, [role=complementary]") if not _is_note(node)])
    _remove([node for node in body.css("footer") if not _within(node, "blockquote", "figure")])
    _remove([node for node in body.css("header") if _is_banner(node, body)])
    _remove([node for node in body.css(_NAMED) if _is_mostly_links(node)])
    _remove([node for node in body.css("button") if not _is_question(node)])


def _remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):
        if node.tag not in ("body", "main") and not node.css_first(_MAIN):
            node.decompose()


def _hidden(body: LexborNode) -> list[LexborNode]:
    """The hidden elements, but for those that a click unfolds, such as the answers of an FAQ."""
    controlled = {
        name
        for control in body.css("[aria-controls]")
        for name in (control.attributes["aria-controls"] or "").split()
    }
    hidden = []
    for node in body.css("[hidden], [aria-hidden=true], [style]"):
        attributes = node.attributes
        unfolds = (
            attributes.get("hidden") == "until-found"
            or node.id in controlled
            or _FOLDED.search(_kind(node))
        )
        if not unfolds and (
            "hidden" in attributes
            or attributes.get("aria-hidden") == "true"
            or _INVISIBLE.search(attributes.get("style") or "")
        ):
            hidden.append(node)
    return hidden


def _is_note(aside: LexborNode) -> bool:
    """Whether an aside is a footnote or a warning, which documentation tools write as asides."""
    return bool(_NOTE.search(_kind(aside)))


def _is_banner(header: LexborNode, body: LexborNode) -> bool:
    """Whether a header is the site's, and not an article's or the one with the page's heading."""
    if _within(header, "main", "article", "section", "details"):
        return False
    if header.css_first("h1"):
        return len(body.css("h1")) > 1 and header.css_first("a") is not None
    return body.css_first(_MAIN) is not None or header.css_first("a") is not None


def _is_mostly_links(node: LexborNode) -> bool:
    """A class such as "menu" can also be a restaurant's, so the name alone is not enough."""
    if node.css_first("h1"):
        return False
    links = node.css("a[href]")
    linked = sum(len(_text(link)) for link in links)
    share = 0.2 if re.search("nav|breadcrumb|footer|cookie", _kind(node)) else 0.5
    is_bar = bool(re.search("nav(header|footer)", _kind(node)))  # DocBook's links are images
    return bool(links) and (is_bar or linked >= share * len(_text(node)))


def _is_question(button: LexborNode) -> bool:
    """Whether a button unfolds an answer, and so holds its question."""
    return (
        _within(button, "h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary")
        or bool(_FOLDED.search(_kind(button)))
        or _text(button).endswith("?")
        or any(name in button.attributes for name in ("aria-expanded", "aria-controls"))
    )


def _within(node: LexborNode, *tags: str) -> bool:
    parent = node.parent
    while parent and parent.tag not in tags and parent.attributes.get("role") not in tags:
        parent = parent.parent if parent.tag != "body" else None
    return parent is not None


def _kind(node: LexborNode) -> str:
    return " ".join(node.attributes.get(name) or "" for name in ("class", "id", "role"))


def _text(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""
