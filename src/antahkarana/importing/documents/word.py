"""Reads a Word file (.docx), with its tracked changes accepted. Mammoth turns it into HTML."""

import io
import re
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile

import mammoth
from defusedxml import DefusedXmlException, ElementTree
from selectolax.lexbor import LexborHTMLParser

from antahkarana.importing.documents.converted import (
    Converted,
    Unreadable,
    check_length,
    real_title,
)
from antahkarana.importing.documents.html_writer import to_markdown

MAX_UNPACKED = 40_000_000
"""In bytes, of the XML inside the file. Images are never unpacked."""
MAX_ELEMENTS = 1_000_000
"""Of that XML. Mammoth would use up the child's memory on more, but only after a long time."""

_STYLE_MAP = """
p.Code => pre:separator('\\n')
p.Contents => !
r[style-name='Verbatim Char'] => code
r[style-name='HTML Code'] => code
"""
_CODE_STYLES = ("code", "source code", "html preformatted", "preformatted text")


def read(data: bytes) -> Converted:
    parts = _parts(data)
    bodies = [root for root in parts.values() if _name(root) == "document"]
    if not bodies:
        raise Unreadable(
            "is a zip archive, but not a Word document. Save it as .docx or PDF, or unpack it."
        )
    check_length(sum(len(text.text or "") for text in bodies[0].iterfind(".//{*}t")))
    styles = {
        _value(style, "styleId"): style
        for root in parts.values()
        if _name(root) == "styles"
        for style in root.iterfind("{*}style")
    }
    for root in parts.values():
        if _name(root) in ("document", "footnotes", "endnotes"):
            _simplify(root, styles)
    markdown = _convert(parts)
    if not markdown:
        raise Unreadable("has no text. If it holds scanned pages, run OCR on them first.")
    properties = parts.get("docProps/core.xml", Element(""))
    return Converted(markdown, real_title(properties.findtext("{*}title")))


def _parts(data: bytes) -> dict[str, Element]:
    """Parse the XML files in the zip. `zipfile` reads no more than a file's declared size."""
    with ZipFile(io.BytesIO(data)) as archive:
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise Unreadable("is a zip archive with a password. Unpack it, and add its files.")
        if "[Content_Types].xml" not in archive.namelist():
            return {}
        members = [m for m in archive.infolist() if m.filename.endswith((".xml", ".rels"))]
        size = sum(member.file_size for member in members)
        if size > MAX_UNPACKED:
            raise Unreadable(
                f"unpacks to {size // 10**6:,} MB, over the limit of {MAX_UNPACKED // 10**6} MB. "
                "Split it into smaller documents."
            )
        files = {member.filename: archive.read(member) for member in members}
    if sum(xml.count(b"<") - xml.count(b"</") for xml in files.values()) > MAX_ELEMENTS:
        raise Unreadable(
            f"has more XML elements than the limit of {MAX_ELEMENTS:,}. "
            "Split it into smaller documents."
        )
    try:
        return {name: ElementTree.fromstring(xml) for name, xml in files.items() if xml}
    except DefusedXmlException:
        raise Unreadable(
            "declares XML entities, which can expand without bound. Save it again in Word."
        ) from None


def _convert(parts: dict[str, Element]) -> str:
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, root in parts.items():
            archive.writestr(name, tostring(root, encoding="utf-8"))
    page = mammoth.convert_to_html(
        file,
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=mammoth.images.img_element(lambda _: {}),
    ).value
    body = LexborHTMLParser(page).body
    return to_markdown(body) if body else ""


def _simplify(root: Element, styles: dict[str, Element]) -> None:
    """Remove hidden text, and rewrite in simpler terms what Mammoth would miss."""
    namespace = root.tag.removesuffix(_name(root))
    for element in list(root.iter()):
        name = _name(element)
        if name == "p":
            _restyle(element, styles, namespace)
        elif name == "r" and _is_on(element.find("{*}rPr/{*}vanish")):
            element.clear()
        elif name in ("fldSimple", "oMathPara", "dir", "bdo"):
            element.tag = f"{namespace}smartTag"  # which Mammoth reads through
        elif name == "oMath":
            formula = " ".join(text.text or "" for text in element.iterfind(".//{*}t"))
            element.clear()
            element.tag = f"{namespace}r"
            SubElement(element, f"{namespace}t").text = formula


def _restyle(paragraph: Element, styles: dict[str, Element], namespace: str) -> None:
    """Give a heading, code or a table of contents the style id that Mammoth is told about."""
    properties = paragraph.find("{*}pPr")
    if properties is None or not (role := _role(paragraph, styles)):
        return
    for style in properties.findall("{*}pStyle"):
        properties.remove(style)
    SubElement(properties, f"{namespace}pStyle", {f"{namespace}val": role})


def _role(paragraph: Element, styles: dict[str, Element]) -> str | None:
    """Follow a paragraph's styles up. A heading has an outline level, in any language."""
    element: Element | None = paragraph
    parent = _value(paragraph.find("{*}pPr/{*}pStyle"))
    for _ in range(20):  # styles can be based on each other in a circle
        if element is None:
            break
        name = _value(element.find("{*}name")).lower()
        level = _value(element.find("{*}pPr/{*}outlineLvl"))
        if re.fullmatch(r"toc (\d|heading)", name):
            return "Contents"
        if name in _CODE_STYLES:
            return "Code"
        if name == "title":
            return "Heading1"
        if re.fullmatch(r"heading [1-9]", name):
            level = str(int(name[-1]) - 1)
        if level.isdecimal():
            return f"Heading{min(int(level) + 1, 6)}" if int(level) < 9 else None
        if name == "subtitle":
            break
        element = styles.get(parent)
        parent = "" if element is None else _value(element.find("{*}basedOn"))
    return None


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element | None, attribute: str = "val") -> str:
    if element is None:
        return ""
    return element.get(element.tag.removesuffix(_name(element)) + attribute, "")


def _is_on(switch: Element | None) -> bool:
    return switch is not None and _value(switch) not in ("0", "false", "off")
