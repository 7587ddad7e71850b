"""Builds PDF and Word files for the tests."""

import io
import zlib
from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZipFile

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "fixed": "Courier"}
SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def text(words: str, y: float, x: float = 72, size: float = 10, font: str = "plain") -> str:
    """Draw lines downwards from `y` points under the top of a page."""
    return "".join(
        f"BT /{font} {size} Tf {x} {792 - y - 1.2 * size * n} Td <{line.encode('cp1252').hex()}> "
        "Tj ET\n"
        for n, line in enumerate(words.split("\n"))
    )


def pdf(
    pages: Sequence[str | bytes],
    title: str = "",
    outline: str = "",
    trailer: str = "",
    page_entries: str = "",
) -> bytes:
    """Build a PDF. A page is drawing commands, or them deflated. `outline` names one bookmark."""
    fonts = "".join(
        f"/{name} <</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>"
        for name, font in FONTS.items()
    )
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{'/Outlines 4 0 R' if outline else ''}>>".encode(),
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 612 792]"
        f"/Resources<</Font<<{fonts}>>>>>>".encode(),
        f"<</Title({title})>>".encode(),
        b"<</First 5 0 R/Last 5 0 R>>",
        f"<</Title({outline})/Parent 4 0 R/Dest[6 0 R/Fit]>>".encode(),
    ]
    for n, page in enumerate(pages):
        stream = page if isinstance(page, bytes) else zlib.compress(page.encode())
        objects += [
            f"<</Type/Page/Parent 2 0 R/Contents {7 + 2 * n} 0 R{page_entries}>>".encode(),
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    file = bytearray(b"%PDF-1.4\n")
    index = [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        index.append(f"{len(file):010} 00000 n \n")
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    index.append(f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R{trailer}>>\n")
    return bytes(file) + "".join([*index, f"startxref\n{len(file)}\n%%EOF"]).encode()


def run(words: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(content: str, style: str = "", properties: str = "") -> str:
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    runs = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{styled}{properties}</w:pPr>{runs}</w:p>"


def docx(body: str, styles: str = "", title: str = "", doctype: str = "") -> bytes:
    """Build a Word file, in which list 1 has bullets."""
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "docProps/core.xml": f"<core><title>{title}</title></core>",
            "word/document.xml": f"{doctype}<w:document {_W}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {_W}>{styles}</w:styles>",
            "word/numbering.xml": f'<w:numbering {_W}><w:abstractNum w:abstractNumId="0">'
            '<w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>'
            '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
        }
    )


def zipped(files: dict[str, str]) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
