import csv
import gzip
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antahkarana import InvalidInput
from antahkarana.contracts.transfer import ImportOptions, Problem
from antahkarana.importing import json_rows
from antahkarana.importing.reader import Entry, reading
from tests.support import ROOT

SAMPLES = ROOT / "examples/import"
TABLE = (SAMPLES / "memories.csv").read_text("utf-8")
LIST = (SAMPLES / "memories.json").read_text("utf-8")
LINES = TABLE.split("\n")


def with_text(entry):
    """A row's note. A document's has its whole text."""
    if not entry.document:
        return entry.note
    with entry.document.source.text() as text:
        return entry.note.model_copy(update={"text": text.read()})


def read(content, **options):
    """The notes and the problems. The file has no name, so only its content tells its format."""
    data = content.encode() if isinstance(content, str) else content
    with reading(io.BytesIO(data), ImportOptions(**options)) as reader:
        rows = list(reader)
        notes = [with_text(row) for row in rows if isinstance(row, Entry)]
    return notes, [row.message for row in rows if isinstance(row, Problem)]


def texts(content, **options):
    notes, problems = read(content, **options)
    assert problems == []
    return [note.text for note in notes]


def separated(separator, table=TABLE):
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(csv.reader(io.StringIO(table)))
    return out.getvalue()


def test_columns_are_arguments_and_the_others_metadata():
    notes, _ = read(TABLE)
    assert notes[1].model_dump(exclude_defaults=True) == {
        "text": "Order 1042 was a lamp for the café.",
        "realm": "user:42",
        "occurred_at": datetime(2026, 3, 4, 9, 30, tzinfo=UTC),
        "tags": ("orders",),
        "metadata": {"order": 1042, "total": 39.5},
    }
    assert (notes[0].kind, notes[0].key, notes[0].tags) == (
        "preference",
        "contact",
        ("contact", "email"),
    )


SAVED = {
    **{name: (SAMPLES / f"memories.{name}").read_bytes() for name in ("tsv", "json", "jsonl")},
    **{name: TABLE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "semicolons and decimal commas": separated(";")
    .replace("39.5", "39,5")
    .replace("1250.75", "1.250,75"),
    "old Mac lines": TABLE.replace("\n", "\r"),
    "a title and empty rows": "Customer notes,,\nsep=,\n\n" + TABLE.replace("\n", "\n,,,\n\n"),
    "headings as typed": TABLE.replace("text,", " TEXT ,").replace("occurred_at", "Occurred At"),
    "capitals": TABLE.replace("preference", "Preference "),
    "two files joined": "\n".join([*LINES[:2], f"\ufeff{LINES[0]}", *LINES[2:]]),
    "day first": TABLE.replace("2026-03-04", "04/03/2026").replace("2026-03-21", "21/3/26"),
    "month first": TABLE.replace("2026-03-04", "3/4/2026").replace("2026-03-21", "03-21-2026"),
    "a wrapped list": f'{{"nothing": null, "memories": {LIST},}}',
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert read(content) == read(TABLE)


@pytest.mark.parametrize(
    "spelled",
    [
        "2026-03-04T10:30:00+01:00",
        "2026/03/04 09:30",
        "04.03.2026 09:30",
        "4 March 2026 9:30",
        "March 4th, 2026 at 9:30 AM",
        "04-Mar-26 04:30 EST",
        "Wed Mar 04 2026 11:30:00 GMT+0200 (Eastern European Time)",
        "2026年3月4日 9:30",
        "46085.3958333",
        "202603040930",
        "20260304093000",
        "1772616600",
        "1772616600000",
    ],
)
def test_a_date_is_read_however_it_is_spelled(spelled):
    [note], _ = read(f"text\toccurred_at\nHello\t{spelled}\n")
    assert note.occurred_at == datetime(2026, 3, 4, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize("others", ["", "b,13/01/2026\nc,01/13/2026\n"])
def test_an_ambiguous_date_stops_the_file_and_names_the_option(others):
    table = f"text,occurred_at\na,03/04/2026\n{others}"
    with pytest.raises(InvalidInput, match=r"03/04/2026 in line 2 is ambiguous.*--dates dmy"):
        read(table)
    assert [read(table, dates=one)[0][0].occurred_at.month for one in ("dmy", "mdy")] == [4, 3]


@pytest.mark.parametrize(
    ("separator", "typed", "value"),
    [
        (",", '"1,234.5"', 1234.5),
        (",", "007", "007"),
        (",", "12345678901234567", "12345678901234567"),
        (";", "12.5", 12.5),
        (";", "1.234", "1.234"),
        ("\t", "1,234", "1,234"),
        ("\t", "123 456 789", "123 456 789"),
    ],
)
def test_only_what_is_plainly_a_number_becomes_one(separator, typed, value):
    [note], _ = read(f"text{separator}n\nHello{separator}{typed}\n")
    assert note.metadata == {"n": value}


def test_a_date_is_never_turned_round_to_fit():
    table = "text,occurred_at\na,12/25/2026\nb,03.04.2026\n"
    assert [note.occurred_at.month for note in read(table)[0]] == [12, 4]
    assert (
        "line 2: '12/25/2026' is not a whole date in the order dmy"
        in read(table, dates="dmy")[1][0]
    )


def test_each_bad_row_is_named_and_swallows_no_other():
    notes, problems = read(
        'text,kind,occurred_at\n"Open quote,fact\nOne,fact\nOne, two,fact,\t,x\nTwo,rumour\n'
        ',fact\nThree,fact,March 2026\n"Two\nlines",fact\nTotal,,3\n'
    )
    assert [note.text for note in notes] == ["One", "Two\nlines"]
    causes = {2: "quote", 4: "cells", 5: "kind", 6: "no text", 7: "whole date", 10: "totals"}
    for (line, cause), problem in zip(causes.items(), problems, strict=True):
        assert problem.startswith(f"line {line}: ")
        assert cause in problem


def test_a_broken_line_of_json_costs_only_itself():
    notes, problems = read('{"text": "One",\n{"text": "Two"}\n7\n\n{"text": "Three"}\n{"text": "Fo')
    assert [note.text for note in notes] == ["Two", "Three"]
    assert [problem[:6] for problem in problems] == ["line 1", "line 3", "line 6"]


def test_a_chat_log_becomes_episodes_of_one_session():
    notes, problems = read((SAMPLES / "chat.json").read_bytes())
    assert [(note.speaker, note.kind, note.text[:9]) for note in notes] == [
        ("user", "episode", "My lamp f"),
        ("assistant", "episode", "I'm sorry"),
        ("user", "episode", "Yes, to m"),
    ]
    assert (len({note.session for note in notes}), notes[2].occurred_at.hour, problems) == (
        1,
        10,
        [],
    )


def test_each_conversation_has_its_own_session_and_lends_its_keys():
    chats = (
        {"realm": "r", "id": 7, "messages": [{"role": "user", "content": said}]} for said in "aa"
    )
    notes, _ = read("\n".join(map(json.dumps, chats)))
    assert (len({note.session for note in notes}), {note.realm for note in notes}) == (2, {"r"})


def test_a_wrapper_too_long_to_hold_is_streamed(monkeypatch):
    monkeypatch.setattr(json_rows, "MAX_ROW", 100_000)
    rows = [{"text": f"Row {n}"} for n in range(20_000)]
    notes, problems = read(json.dumps({"realm": "r", "memories": rows}))
    assert (len(notes), notes[-1].text, notes[-1].realm, problems) == (20_000, "Row 19999", "r", [])
    with pytest.raises(InvalidInput, match="Move it before the list"):
        read(json.dumps({"memories": rows, "realm": "r"}))


def test_notes_are_one_document_whose_pieces_share_its_front_matter():
    [shared], _ = read("---\ntags: shop\ndate: 2026-03-04\nby: Ann\n---\n# Shop\nOne.\n")
    assert (shared.tags, shared.occurred_at.day, shared.metadata["by"]) == (("shop",), 4, "Ann")


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        ("text\nTea, not coffee\n", None),
        ("Mornings\nemail, text, phone\nNo, never\n", ".txt"),
        ("Tea\n# of guests is 12\nJam\n", ".txt"),
        ("[] Buy tape, glue\nText\n", ".txt"),
        ("# Notes\nTea\nJam\n", ".md"),
    ],
)
def test_notes_are_told_from_a_table_and_markdown_from_plain_text(content, suffix):
    with reading(io.BytesIO(content.encode()), ImportOptions()) as reader:
        [entry] = reader
    assert (entry.document and entry.document.suffix) == suffix


def test_a_text_or_a_column_under_an_unknown_name_is_no_silent_loss():
    assert "--column text=NAME" in read('[{"role": "user", "message": "Hello"}]')[1][0]
    with pytest.raises(InvalidInput, match="'Dat'"):
        read("text,Date\na,2026-01-01\n", columns={"occurred_at": "Dat"})


def test_a_table_with_no_text_column_names_the_option_that_chooses_one():
    table = "Note,Who\nПривет,Ivan\n"
    with pytest.raises(InvalidInput, match=r"'Note', 'Who'.*--column"):
        read(table)
    assert texts(table, columns={"text": "note"}) == ["Привет"]


@pytest.mark.parametrize("layout", ["{}", "text\r\n{}\r\n", '{{"text": "{}"}}'])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_short_file_keeps_its_accents(layout, encoding):
    for text in ("Café", "Zoë", "£5", "5 €", "Größe", "¿Qué año?", "It’s “fine”…", "São João"):
        assert texts(layout.format(text).encode(encoding)) == [text]


def test_a_short_file_with_control_characters_is_read():
    assert texts("text\nCafé\nTea\n\x1a".encode()) == ["Café", "Tea"]
    assert "tests" in texts(b"\x1b[32mok\x1b[0m built\n\x1b[31mno\x1b[0m tests\n")[0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_an_accent_far_into_a_file_is_read(encoding):
    table = "text\n" + f"{'tea ' * 250}\n" * 1_000 + "Café\n"
    assert texts(table.encode(encoding))[-1] == "Café"


@pytest.mark.parametrize(("text", "encoding"), [("Привет", "cp1251"), ("Zürich", "mac_roman")])
def test_the_encoding_option_overrides_detection(text, encoding):
    data = f"text\n{text}\n".encode(encoding)
    assert texts(data, encoding=encoding) == [text]
    with pytest.raises(InvalidInput, match="not text in utf-8"):
        read(data, encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (gzip.compress(b"text\nTea\n", mtime=0), "unpack it if it is an archive"),
        ("text,Text\na,b\n", "twice"),
        ("Name,Channel\nBob,text\nCy,phone\n", "no column named text"),
        ("text\nこんにちは、世界\n".encode("shift_jis"), "--encoding"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_whole(content, told):
    with pytest.raises(InvalidInput, match=told):
        read(content)


@given(st.lists(st.text("ab ,;|\t\n\"'é乌", max_size=12), max_size=5), st.sampled_from(",;\t"))
def test_any_table_that_csv_writes_is_read_back(cells, separator):
    rows = [(f"<{cell}>", "kim") for cell in cells]
    csv.writer(out := io.StringIO(), delimiter=separator).writerows([("text", "speaker"), *rows])
    assert texts(out.getvalue()) == [text for text, _ in rows]


@given(st.sampled_from([b"", b"text,tags,source,occurred_at\n", b'[{"text": ', b"# "]), st.binary())
def test_any_bytes_are_read_or_refused_with_our_own_error(start, rest):
    try:
        notes, problems = read(start + rest)
    except InvalidInput:
        return
    assert all(note.text.strip() for note in notes)
    assert all(problem.startswith("line ") for problem in problems)


KEYS = st.sampled_from(
    ["text", "role", "content", "messages", "tags", "source", "occurred_at", "n"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@given(st.dictionaries(KEYS, VALUES))
def test_any_json_is_read_or_reported_and_spoils_no_other_row(row):
    notes, _ = read(f'{{"text": "First"}}\n{json.dumps(row)}\n{{"text": "Last"}}')
    assert (notes[0].text, notes[-1].text) == ("First", "Last")
