"""Writes a parsed HTML tree as Markdown, with no escapes and no emphasis."""

import re
from collections.abc import Iterable, Iterator
from textwrap import indent

from selectolax.lexbor import LexborNode

from antahkarana.importing.documents import markup
from antahkarana.importing.documents.converted import check_length, web_address

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = ("ul", "ol", "menu", "dir")
_CONTAINERS = (
    "address article aside blockquote button caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li main p pre section summary table "
    "tbody td tfoot th thead tr"
)
_BLOCKS = {*_HEADINGS, *_LISTS, *_CONTAINERS.split()}
_ANY_BLOCK = ", ".join(sorted(_BLOCKS - {"button"}))
_UNQUOTED = ", ".join([*_HEADINGS, "pre", "table"])
"""A blockquote that holds one of these is only there to indent it."""
_SPACE = re.compile(r"[\s\0]+")
_LANGUAGE = re.compile(r"\b(?:language|lang)-([\w+#-]+)")
_WORD_LEVEL = re.compile(r"mso-list:\s*l\d+ level(\d)")
_MAX_SPAN = 1_000


def to_markdown(root: LexborNode) -> str:
    return "\n\n".join(_blocks(_children(root)))


def _children(node: LexborNode) -> Iterator[LexborNode]:
    return (c for c in node.iter(include_text=True) if c.is_text_node or c.is_element_node)


def _blocks(nodes: Iterable[LexborNode]) -> list[str]:
    """Write sibling nodes. Each run of inline ones makes a paragraph."""
    blocks: list[str] = []
    inline: list[str] = []
    for node in nodes:
        if node.tag in _BLOCKS or (node.is_element_node and node.css_first(_ANY_BLOCK)):
            blocks += _paragraph("".join(inline))
            blocks += _block(node)
            inline = []
        else:
            inline.append(_inline(node))
    return blocks + _paragraph("".join(inline))


def _paragraph(text: str) -> list[str]:
    lines = "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()
    return [markup.literal(re.sub(r"\n{3,}", "\n\n", lines))] if lines else []


def _block(node: LexborNode) -> list[str]:
    if node.tag in _HEADINGS:
        text = _inline(node, plain=True).strip()
        return [markup.heading(_HEADINGS[node.tag], text)] if text else []
    if node.tag in _LISTS:
        return _list(node)
    if node.tag == "pre":
        return _code(node)
    if node.tag == "table":
        return _table(node)
    if node.tag == "p" and (level := _WORD_LEVEL.search(node.attributes.get("style") or "")):
        return _word_item(node, int(level[1]))
    blocks = _blocks(_children(node))
    if node.tag == "blockquote" and blocks and not node.css_first(_UNQUOTED):
        return [indent("\n\n".join(blocks), "> ", lambda _: True).replace("\n> \n", "\n>\n")]
    return blocks


def _inline(node: LexborNode, plain: bool = False) -> str:
    """Write a node's text. `plain` leaves out addresses and code marks."""
    tag = node.tag
    if node.is_text_node:
        return _SPACE.sub(" ", node.text()).replace("\u00ad", "").replace("\u200b", "")
    if tag == "br":
        return "\n"
    if tag == "img":
        alt = node.attributes.get("alt") or ""
        return _SPACE.sub(" ", alt) if re.search(r"[\w✓✔✗✘]", alt) else ""
    is_code = tag in ("code", "kbd", "samp", "tt")
    text = "".join([_inline(child, plain or is_code) for child in _children(node)])
    core = text.strip()
    if tag in _BLOCKS:
        return f" {text} "
    if tag == "a" and core in ("¶", "#", "§", "↑", "↩", "↩︎", "🔗"):
        return ""
    if not core:
        return text
    if tag == "sup" and re.fullmatch(r"[-−]?\d+", core):
        return f"^{text}"  # or 10 to the 6th would read as 106
    if tag in ("del", "s", "strike"):
        return text.replace(core, f"~~{core}~~", 1)
    if is_code and not plain:
        return text.replace(core, markup.code_span(core), 1)
    if tag == "a" and not plain:
        return text.replace(core, _link(core, node.attributes.get("href") or ""), 1)
    return text


def _link(text: str, href: str) -> str:
    address = href if re.fullmatch(r"(mailto|tel):\S{1,200}", href) else web_address(href)
    if not address or text.rstrip("/") in (href.rstrip("/"), href.partition(":")[2]):
        return text
    return f"[{text}]({address})"


def _list(node: LexborNode) -> list[str]:
    number = _number(node, "start", 1)
    items: list[str] = []
    for child in _children(node):
        blocks = _blocks([child])
        if not blocks:
            continue
        text = blocks[0] + "".join(
            ("\n" if block.startswith(("- ", "1. ")) else "\n\n") + block for block in blocks[1:]
        )
        if child.tag in _LISTS and items:  # a nested list that was put beside its item
            items.append(indent(text, "    "))
            continue
        number = _number(child, "value", number) if child.tag == "li" else number
        marker = f"{number}. " if node.tag == "ol" else "- "
        items.append(marker + indent(text, " " * len(marker))[len(marker) :])
        number += 1
    return ["\n".join(items)] if items else []


def _word_item(node: LexborNode, level: int) -> list[str]:
    """Word's "Save as web page" writes a list item as a paragraph that starts with its marker."""
    marker, _, text = " ".join(_inline(node).split()).partition(" ")
    if not node.css_first("[style*='mso-list:Ignore']"):
        marker, text = "", f"{marker} {text}"
    if not re.fullmatch(r"\d+[.)]", marker):
        marker = f"- {marker}" if len(marker) > 1 else "-"
    return [f"{'   ' * (level - 1)}{marker} {markup.literal(text)}"]


def _code(node: LexborNode) -> list[str]:
    for line_break in node.css("br"):
        line_break.replace_with("\n")
    for line in node.css("div + div"):
        if line.prev and not line.prev.text().endswith("\n"):
            line.insert_before("\n")
    code = node.text().replace("\r", "").replace("\u00a0", " ").strip("\n").rstrip()
    classes = " ".join(part.attributes.get("class") or "" for part in node.css("pre, code"))
    language = _LANGUAGE.search(classes)
    return [markup.fence(code, language[1] if language else "")] if code else []


def _table(node: LexborNode) -> list[str]:
    """Write a table of data as a pipe table, and one that only lays out a page as its content."""
    rows = node.css("tr")
    has_header = node.css_first("th") is not None
    layout = "table, h1, h2" if has_header else "table, pre, h1, h2, h3, h4"
    holds_layout = any(part.mem_id != node.mem_id for part in node.css(layout))
    is_note = node.css_first("td[rowspan] > img[alt^='[']") is not None  # as DocBook writes one
    if holds_layout or is_note or node.attributes.get("role") == "presentation":
        return _blocks(_children(node))
    grid = [row for row in _grid(rows) if any(row)]
    if len(grid) < 2 or max(map(len, grid)) < 2:
        return _blocks(_children(node))
    return [*_blocks(node.css("caption")), markup.table(grid)]


def _grid(rows: list[LexborNode]) -> list[list[str]]:
    """Repeat a merged cell in each place that it covers, so that a row can be read alone."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    characters = 0
    for index, row in enumerate(rows):
        cells = [cell for cell in row.iter() if cell.tag in ("td", "th")]
        column = 0
        for cell in cells:
            while column in grid[index]:
                column += 1
            text = _inline(cell).strip()
            width = _number(cell, "colspan", 1) if len(cells) > 1 or column else 1
            columns = range(column, column + min(max(width, 1), _MAX_SPAN))
            for covered in grid[index : index + max(_number(cell, "rowspan", 1), 1)]:
                covered.update(dict.fromkeys(columns, text))
                characters += len(columns) * (len(text) + 3)
                check_length(characters)
    return [[row.get(n, "") for n in range(max(row, default=-1) + 1)] for row in grid]


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else default
