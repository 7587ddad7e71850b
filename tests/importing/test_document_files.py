"""A user's file becomes Markdown, or is refused with the cause."""

import multiprocessing
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from antahkarana import InvalidInput
from antahkarana.importing.documents import isolation
from antahkarana.importing.documents.files import (
    MAX_BYTES,
    MAX_CHARACTERS,
    MAX_PAGES,
    Converted,
    convert,
    from_markdown,
)
from tests.importing.document_samples import (
    OLD_OFFICE,
    SCAN,
    docx,
    paragraph,
    pdf,
    run,
    text,
    zipped,
)

PRICE = "The café’s crème brûlée costs €5."
WINDOWS_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def from_html(page: str) -> str:
    return convert(page.encode(), "page.html").markdown


def from_pdf(*pages: str) -> str:
    return convert(pdf(pages), "file.pdf").markdown


@pytest.mark.parametrize("encoding", WINDOWS_ENCODINGS)
def test_markdown_is_read_as_windows_saves_it(encoding: str) -> None:
    file = f"---\r\ntitle: 2024\r\nurl: https://example.com/a\r\n---\r\n# Menu\r\n{PRICE}\r\n"
    assert convert(file.encode(encoding), "MENU.MD") == Converted(
        f"# Menu\n{PRICE}\n", "2024", "https://example.com/a"
    )


@pytest.mark.parametrize("given", ["---\nOnly a rule.\n---\nText", "---\na: [\n---\nText"])
def test_dashes_around_anything_but_fields_stay(given: str) -> None:
    assert from_markdown(given) == Converted(given)


def test_front_matter_builds_no_objects_and_gives_only_web_addresses() -> None:
    given = "---\ntitle: !!python/object/apply:print [a]\nurl: /help\n---\nA\0\ud800"
    assert from_markdown(given) == Converted("A\ufffd\ufffd")


def test_plain_text_keeps_its_lines_and_gains_no_structure() -> None:
    lines = ["# of seats: 4", "Total", "=====", "```", "<!-- a", "a | b", "--|--", "", "[1]: b"]
    markdown = convert("\r\n".join(lines).encode(), "notes.txt").markdown
    assert [line.strip() for line in markdown.split("\n")] == lines
    tokens = MarkdownIt().enable("table").parse(markdown)
    assert [token.type for token in tokens if token.nesting == 1] == ["paragraph_open"] * 2


def test_a_page_keeps_its_structure_and_loses_its_surroundings() -> None:
    page = """<!doctype html><title>Returns | Shop</title><style>p {}</style>
    <link rel=canonical href="https://example.com/returns"><script>track()</script>
    <header><a href="/">Shop</a></header><nav>Home</nav><div class=menu><a href=/>Cart</a></div>
    <main><header><h1>Returns<a href="#top">¶</a></h1></header><!-- draft -->
    <p>Use <b>order_id</b> * 2, see <a href="/a">this</a> or <a href="https://example.com">that</a>.
    <p hidden>Secret<p style="display: none">Secret<p><img src="data:,x" alt="A label">
    <ol start=3><li>Pack<ul><li>Tape</ul><li>Send</ol>
    <pre><code class=language-sh># run\nship  --now</code></pre>
    <table><tr><td>Zone<td>Days<tr><td rowspan=2>EU<td>1|2<tr><td>10<sup>2</sup></table>
    <aside>Buy more</aside></main><footer>© Shop</footer>"""
    assert convert(page.encode(), "") == Converted(
        "# Returns\n\nUse order_id * 2, see this or [that](https://example.com).\n\nA label\n\n"
        "3. Pack\n   - Tape\n4. Send\n\n```sh\n# run\nship  --now\n```\n\n"
        "| Zone | Days |\n| --- | --- |\n| EU | 1\\|2 |\n| EU | 10^2 |",
        "Returns | Shop",
        "https://example.com/returns",
    )


@pytest.mark.parametrize(
    "page",
    [
        "<details><summary>Free?</summary>Yes.</details>",
        "<button aria-controls=a>Free?</button><div id=a hidden>Yes.</div>",
        "<form><p>Free?</p><aside class='admonition note'>Yes.</aside></form>",
        "<div class=menu>Free?</div><main>Yes.</main>",
        "<table><tr><td>Free?<td><table><tr><td>Yes.</table></table>",
        '<head><script src="a.js"/><title/></head><p>Free?</p></html><p>Yes.',
        "<font>" * 600 + "<p>Free?<p>Yes.",
    ],
    ids=["details", "accordion", "note", "menu", "layout", "xhtml", "unclosed"],
)
def test_a_page_loses_no_content(page: str) -> None:
    assert from_html(page) == "Free?\n\nYes."


@pytest.mark.parametrize("encoding", WINDOWS_ENCODINGS)
def test_a_page_that_declares_no_charset_is_read(encoding: str) -> None:
    assert convert(f"<p>{PRICE}".encode(encoding), "a.htm").markdown == PRICE


def test_a_declared_or_given_charset_is_used() -> None:
    assert convert("<meta charset=koi8-r>Цена".encode("koi8-r"), "a.html").markdown == "Цена"
    assert convert("<meta charset=koi8-r>Цена".encode("cp1251"), "a.html", "cp1251")[0] == "Цена"


def test_a_page_saved_by_word_keeps_its_list() -> None:
    page = f"""<html><head><meta http-equiv=Content-Type content="text/html; charset=windows-1252">
    <!--[if gte mso 9]><xml><o:Author>Ann</o:Author></xml><![endif]--></head><body>
    <p class=MsoNormal><o:p>&nbsp;</o:p></p><p style='mso-list:l0 level1 lfo1'><![if !supportLists]>
    <span style='mso-list:Ignore'>·<span>&nbsp;&nbsp; </span></span><![endif]>{PRICE}</p>"""
    assert convert(page.encode("cp1252"), "a.htm").markdown == f"- {PRICE}"


def test_a_pdf_has_headings_paragraphs_lists_tables_and_code() -> None:
    page = (
        text("Returns", 80, size=18)
        + text("You can send back any well-made item, with its original pack-\naging.", 120)
        + text("A second paragraph, about the shop’s own and very well-\nmade boxes.", 160)
        + text("• Pack it\n• Send it", 200)
        + (text("Zone", 240) + text("Days", 240, x=200))
        + (text("EU", 258) + text("2 or\nmore", 258, x=200))
        + (text("North\nAmerica", 288) + text("5", 288, x=200))
        + text("if late:\n    refund()", 350, font="fixed")
    )
    assert from_pdf(page) == (
        "# Returns\n\nYou can send back any well-made item, with its original packaging.\n\n"
        "A second paragraph, about the shop’s own and very well-made boxes.\n\n"
        "- Pack it\n- Send it\n\n| Zone | Days |\n| --- | --- |\n| EU | 2 or more |\n"
        "| North America | 5 |\n\n"
        "```\nif late:\n    refund()\n```"
    )


def test_a_pdf_takes_headings_from_its_outline_and_only_a_real_title() -> None:
    page = text("1 Fees", 100) + text("There are none.", 112)
    assert convert(pdf([page], "Terms", "Fees"), "") == Converted(
        "# 1 Fees\n\nThere are none.", "Terms", None, (0,)
    )
    assert convert(pdf([page], "Microsoft Word - terms.doc"), "").title is None


def test_running_lines_go_and_a_real_line_that_repeats_stays() -> None:
    pages = [
        text("Acme handbook", 40)
        + text(f"Step {n}", 90, font="bold")
        + text("Ask support.", 120)
        + text(f"Confidential, page {n} of 3", 760)
        for n in (1, 2, 3)
    ]
    assert from_pdf(*pages) == "\n\n".join(f"# Step {n}\n\nAsk support." for n in (1, 2, 3))


def test_a_paragraph_goes_on_over_pages_whose_starts_are_known() -> None:
    first = text("A sentence that is long enough to fill its line goes", 700) + text("1", 760)
    converted = convert(pdf([first, text("on here.", 80) + text("2", 760), ""]), "a.pdf")
    assert converted.markdown == "A sentence that is long enough to fill its line goes on here."
    assert converted.page_starts == (0, 53, 61)


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_do_not_interleave(across: bool) -> None:
    left = ["The left column starts up here and", "then it goes on for a while until it", "ends."]
    right = ["The right column comes after it and", "has a few more words before it also", "stops."]
    drawn = [
        (row if across else x, text(line, 100 + 12 * row, x))
        for x, lines in ((72, left), (320, right))
        for row, line in enumerate(lines)
    ]
    page = "".join(command for _, command in sorted(drawn, key=lambda pair: pair[0]))
    assert from_pdf(page) == f"{' '.join(left)}\n\n{' '.join(right)}"


def test_a_page_that_is_drawn_sideways_is_read() -> None:
    page = "0 1 -1 0 792 0 cm\n" + text("A line that is long enough to be wrapped goes\non.", 300)
    converted = convert(pdf([page], page_entries="/Rotate 90"), "a.pdf")
    assert converted.markdown == "A line that is long enough to be wrapped goes on."


def test_a_word_file_keeps_its_structure_in_any_language() -> None:
    styles = (
        '<w:style w:type="paragraph" w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:type="paragraph" w:styleId="T2"><w:name w:val="Titre 2"/>'
        '<w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Mine"><w:basedOn w:val="T2"/></w:style>'
        '<w:style w:type="paragraph" w:styleId="V1"><w:name w:val="toc 1"/></w:style>'
    )
    rows = "".join(
        "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) + "</w:tr>"
        for row in (("Zone", "Tage"), ("EU", "2"))
    )
    bullet = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    body = (
        paragraph("Rückgabe 1", "V1")
        + paragraph("Rückgabe", "berschrift1")
        + paragraph("Fristen", "Mine")
        + paragraph("Packen", properties=bullet)
        + f"<w:tbl>{rows}</w:tbl>"
    )
    assert convert(docx(body, styles, "AGB"), "") == Converted(
        "# Rückgabe\n\n## Fristen\n\n- Packen\n\n| Zone | Tage |\n| --- | --- |\n| EU | 2 |", "AGB"
    )


def test_tracked_changes_are_accepted_and_hidden_text_is_left_out() -> None:
    runs = (
        run("Within ")
        + "<w:del><w:r><w:delText>14</w:delText></w:r></w:del>"
        + f"<w:ins>{run('30')}</w:ins>"
        + run(" or so", "<w:vanish/>")
        + f"<w:fldSimple>{run(' days.')}</w:fldSimple>"
    )
    assert convert(docx(paragraph(runs)), "a.docx").markdown == "Within 30 days."


ENCRYPT = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"
ENTITY = '<!DOCTYPE d [<!ENTITY e SYSTEM "missing.txt">]>'
REFUSALS = {
    "scan.pdf": (lambda: pdf([SCAN]), "has no text, so it is probably a scan"),
    "stamped.pdf": (lambda: pdf([SCAN + text("Scanned by Acme", 780)]), "probably a scan"),
    "cover.pdf": (lambda: pdf([text("Cover", 99), SCAN, SCAN]), "2 of its 3 pages have no text"),
    "locked.pdf": (lambda: pdf([text("a", 99)], trailer=ENCRYPT), "is encrypted"),
    "cut.pdf": (lambda: pdf([text("a", 99)])[:200], "damaged or incomplete"),
    "long.pdf": (lambda: pdf([""] * (MAX_PAGES + 1)), "2,001 pages, over the limit of 2,000"),
    "login.pdf": (lambda: b"<html>Sign in", "is not a .pdf file"),
    "empty.docx": (lambda: b"", "is empty"),
    "blank.docx": (lambda: docx(""), "has no text"),
    "cut.docx": (lambda: docx("")[:200], "is damaged"),
    "old.docx": (lambda: OLD_OFFICE, "old binary Office format"),
    "locked.docx": (lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
    "bomb.docx": (lambda: docx(" " * 41_000_000), "unpacks to 41 MB"),
    "elements.docx": (lambda: docx("<w:p/>" * 1_000_000), "more XML elements"),
    "entity.docx": (lambda: docx(paragraph("&e;"), doctype=ENTITY), "declares XML entities"),
    "archive.docx": (lambda: zipped({"a.txt": "a"}), "not a Word document"),
    "rich.txt": (lambda: rb"{\rtf1 a}", "Rich Text Format"),
    "letter.odt": (lambda: zipped({"mimetype": "a"}), "is a .odt file"),
    "photo.md": (lambda: b"\x89PNG\r\n", "is an image"),
    "binary.txt": (lambda: b"\1\2\3a" * 100, "is binary"),
    "app.html": (lambda: b"<div id=app></div><script>a()</script>", "only scripts"),
    "large.txt": (lambda: bytes(MAX_BYTES + 1), "over the limit of 50 MB"),
    "long.md": (lambda: b"a" * (MAX_CHARACTERS + 1), "limit of 2,000,000 characters"),
    "spans.html": (lambda: b"<table><tr>" + b"<td colspan=999>a" * 999, "2,000,000 characters"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(name: str) -> None:
    build, cause = REFUSALS[name]
    with pytest.raises(InvalidInput, match=f"^{name} .*{cause}"):
        convert(build(), name)


def test_a_pdf_that_expands_is_stopped_by_the_memory_cap(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(isolation, "MAX_MEMORY", 150_000_000)
    with ThreadPoolExecutor(1) as thread:  # which has a child of its own
        bomb = pdf([zlib.compress(bytes(160_000_000), 1)])
        with pytest.raises(InvalidInput, match="limit of 150 MB of memory"):
            thread.submit(convert, bomb, "bomb.pdf").result()
        assert thread.submit(from_html, "<p>Next").result() == "Next"


def test_a_page_that_takes_too_long_is_stopped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(isolation, "MAX_SECONDS", 1)
    with pytest.raises(InvalidInput, match="limit of 1 seconds"):
        from_html("<div>" * 1_000_000)


def test_threads_get_their_own_answers() -> None:
    pages = [f"Page {n}" for n in range(30)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(from_html, pages)) == pages


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_daemon_converts_beside_its_parent() -> None:
    assert from_html("Before") == "Before"
    with multiprocessing.get_context("fork").Pool(1) as daemons:
        assert daemons.map(from_html, ["Inside"]) == ["Inside"]
    assert from_html("After") == "After"


def test_an_unguarded_script_runs_once_and_ends_cleanly(tmp_path: Path) -> None:
    script = tmp_path / "script.py"
    script.write_text(
        "from antahkarana.importing.documents.files import convert\n"
        "print(convert(b'<h1>Hi</h1>', 'a.html').markdown)"
    )
    done = subprocess.run([sys.executable, "-X", "dev", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("# Hi\n", "")
