"""A document is cut along its structure, and no word of it is lost."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antahkarana.importing.blocks import read_blocks
from antahkarana.memory.documents.cutting import LIST, cut


def pieces(text, is_markdown=True, **options):
    found = cut(list(read_blocks(text, is_markdown=is_markdown)), **options)
    return [(" > ".join(piece.headings), piece.text) for piece in found]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "# A\nOne\nline.\n\n## B\nTwo.\n# C\nThree.",
            [("A", "One line."), ("A > B", "Two."), ("C", "Three.")],
        ),
        ("Title\n=====\nText.", [("Title", "Text.")]),
        ("# A\n## Empty\n## B\nText.", [("A", "Empty"), ("A > B", "Text.")]),
        ("To start:\n\n1. Sign in\n\n2. Print", [("", "To start:\n1. Sign in\n2. Print")]),
        ("**Not OK**\n\n- Glue\n- Tape", [("Not OK", "Glue"), ("Not OK", "Tape")]),
        ("Not OK\n- Glue\n  - Any brand\n- Tape", [("", "Not OK\n- Glue\n  - Any brand\n- Tape")]),
        (
            "Fees\n\n| Size | Fee |\n|---|--:|\n| S | 1 \\| 2 |\n| L | 9 | extra |",
            [("", "Fees\nSize: S; Fee: 1 | 2"), ("", "Fees\nSize: L; Fee: 9; extra")],
        ),
        ("Run it:\n\n```\na\n\n# b\n```", [("", "Run it:\n```\na\n\n# b\n```")]),
        ("Shown.\n\n<!-- staff only\n\ncode 7 -->\n\nAlso.", [("", "Shown."), ("", "Also.")]),
    ],
)
def test_each_piece_has_its_headings_and_what_introduces_it(page, expected):
    assert pieces(page) == expected


def test_every_piece_of_a_long_list_has_the_line_that_introduces_it():
    items = [f"- Item number {n} of the catalogue, in any colour" for n in range(60)]
    found = [text for _, text in pieces("These can't be returned:\n\n" + "\n".join(items))]
    assert len(found) > 2
    assert {text.partition("\n")[0] for text in found} == {"These can't be returned:"}
    assert [line for text in found for line in text.split("\n")[1:]] == items


def test_plain_notes_are_a_line_each_unless_wrapped():
    wrapped = "The supplier in Porto has asked that every invoice should be\nsent on a Monday."
    found = pieces(f"Buy tape, glue\n# of guests is 12\n{wrapped}\n", False, by_line=True)
    assert [text for _, text in found] == [
        "Buy tape, glue",
        "# of guests is 12",
        wrapped.replace("\n", " "),
    ]


STARTS = ["", "# ", "### ", "- ", "  - ", "1. ", "    ", "| ", "**", "```\n", "---\n", "|-|-|\n| "]
LINES = st.tuples(
    st.sampled_from(STARTS),
    st.sampled_from([1, 3, 40, 400]),
    st.sampled_from(["", ".", ":", "**", " |", "\n"]),
)


@given(st.lists(LINES, max_size=12))
def test_no_word_is_lost_and_no_piece_is_long(lines):
    page = "\n".join(
        start + " ".join(f"W{n}x{word}{'.' * (word % 9 == 8)}" for word in range(count)) + end
        for n, (start, count, end) in enumerate(lines)
    )
    found = pieces(page)
    assert set(re.findall(r"W\d+x\d+", str(found).replace("\\n", " "))) >= set(
        re.findall(r"W\d+x\d+", page)
    )
    assert all(0 < len(text.strip()) <= 3 * LIST for _, text in found)
