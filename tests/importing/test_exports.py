import io
import json
import zlib
from collections import Counter
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from antahkarana import InvalidInput
from antahkarana.contracts.transfer import ImportOptions, Problem
from antahkarana.importing import detection, workbooks
from antahkarana.importing.reader import Entry, reading
from antahkarana.importing.rows import Skip
from antahkarana.utils import files
from tests.exports import (
    CHATGPT,
    CLAUDE_AI,
    CLAUDE_CODE,
    MCP_MEMORY,
    MEM0,
    SLACK,
    SLACK_DAY,
    WHATSAPP,
    json_lines,
    workbook,
    zipped,
)


def read(content, **options):
    content = json.dumps(content) if isinstance(content, list | dict) else content
    content = content.encode() if isinstance(content, str) else content
    given = io.BytesIO(content) if isinstance(content, bytes) else content
    with reading(given, ImportOptions(**options)) as reader:
        rows = list(reader)
    entries = [row for row in rows if isinstance(row, Entry)]
    notes = [entry.note for entry in entries]
    return SimpleNamespace(
        format=reader.format,
        entries=entries,
        notes=notes,
        said=[(n.speaker, n.occurred_at and f"{n.occurred_at:%m-%d %H:%M}", n.text) for n in notes],
        skipped=Counter(row.name for row in rows if isinstance(row, Skip)),
        problems=[row.message for row in rows if isinstance(row, Problem)],
        skipped_files=reader.skipped_files,
    )


def folder(path, contents):
    for name, content in contents.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return path


@pytest.mark.parametrize("current", ["answer", None])
def test_chatgpt_gives_the_current_branch_without_hidden_and_tool_messages(current):
    export = read([CHATGPT | {"current_node": current}])
    assert export.said == [
        ("user", "03-04 12:00", "Which plant?"),
        ("user", "03-04 12:00", "By the café."),
        ("assistant", "03-04 12:01", "A fern from Porto."),
    ]
    assert export.skipped == {"HIDDEN": 2, "NO_TEXT": 2, "OTHER_BRANCH": 1}
    assert {(note.session, note.kind) for note in export.notes} == {("c1", "episode")}


def test_a_chatgpt_zip_is_read_in_parts_without_its_account_files_and_media():
    parts = {f"conversations-00{n}.json": [CHATGPT | {"id": f"c{n}"}] for n in (1, 0)}
    others = {"user.json": {"email": "a@example.com"}, "chat.html": "<html>", "a.png": b"\x89PNG"}
    export = read(zipped(parts | others))
    assert [note.session for note in export.notes] == ["c0"] * 3 + ["c1"] * 3
    assert export.skipped_files == {"of other types": 1, "beside the export's conversations": 2}


def test_a_conversation_of_the_wrong_shape_costs_only_itself():
    loop = {"mapping": {"a": {"parent": "a"}}, "current_node": "a"}
    export = read(zipped({"conversations.json": [CHATGPT, {"mapping": 3}, loop]}))
    assert len(export.notes) == 3
    assert export.problems[0].startswith("conversations.json, line 1, item 2: conversation.mapping")
    assert "each other's parents" in export.problems[1]


def test_claude_gives_text_parts_and_no_thinking_tool_calls_or_summaries():
    chat = read([CLAUDE_AI])
    assert chat.said == [
        ("user", "03-04 12:00", "My bike is red."),
        ("assistant", "03-04 12:00", "Noted."),
    ]
    respelled = json.dumps([CLAUDE_AI]).replace('"type": "text"', '"type": " Text"')
    assert (" Text" in respelled, read(respelled).said) == (True, chat.said)
    code = read(json_lines(CLAUDE_CODE) + '{"type": "user", "mess')
    assert code.said == [
        ("user", "03-04 12:00", "Use port 81."),
        ("assistant", "03-04 12:00", "Done."),
    ]
    assert code.skipped == {"SYSTEM": 3, "SUMMARY": 2, "NO_TEXT": 2, "SUBAGENT": 1}
    assert [problem[:7] for problem in code.problems] == ["line 11"]


def test_slack_has_names_where_the_export_has_them_and_a_session_for_each_thread(tmp_path):
    export = read(zipped(SLACK))
    assert export.said == [
        ("Ana", "03-04 12:01", "@Bo Li see the plan (https://example.com/a) & #ops &lt; @here"),
        ("Bo Li", "03-04 12:02", "Seen."),
        ("ci", "03-04 12:03", "Deployed"),
    ]
    assert [note.session for note in export.notes] == ["ops:1772625660.000000"] * 2 + [
        "ops:2026-03-04"
    ]
    assert export.skipped == {"SYSTEM": 1, "MEDIA": 1}
    assert read(folder(tmp_path, SLACK)).notes == export.notes
    from_windows = {f"Acme/{name}".replace("/", "\\"): content for name, content in SLACK.items()}
    assert read(zipped(from_windows)).notes == export.notes
    assert [note.speaker for note in read(SLACK_DAY).notes] == ["Ana", "U2", "ci"]


def test_the_column_option_reads_an_export_as_plain_json():
    export = read(SLACK_DAY, columns={"speaker": "user"}, realm="team")
    assert (export.format, export.notes[0].speaker) == ("json", "U1")


def test_mem0_keeps_owners_dates_categories_and_relations():
    export = read(MEM0)
    assert [(note.realm, note.text, note.tags) for note in export.notes] == [
        ("ana", "Likes tea", ("food",)),
        ("ana", "Owns a kayak", ()),
        ("ana", "ana lives in Porto", ()),
    ]
    assert export.notes[0].occurred_at == datetime(2026, 3, 4, 12, tzinfo=UTC)
    assert read(MEM0, realm="all").notes[0].metadata == {"user_id": "ana"}
    assert read(dict(reversed(MEM0.items()))).notes[0].realm == "ana"
    shared = MEM0 | {"results": [*MEM0["results"], {"memory": "Likes jam", "user_id": "bo"}]}
    assert "has no user_id" in read(shared).problems[0]


def test_an_observation_keeps_whom_it_is_about_and_a_relation_is_a_triplet():
    for graph in (
        json_lines(MCP_MEMORY),
        {"entities": MCP_MEMORY[:1], "relations": MCP_MEMORY[1:]},
    ):
        assert [(entry.note.text, entry.triplet) for entry in read(graph).entries] == [
            ("Ana: Speaks Dutch", None),
            ("Ana works at Acme", ("Ana", "works_at", "Acme")),
        ]
    assert read([MCP_MEMORY[0] | {"name": ""}]).notes[0].text == "Speaks Dutch"


def test_whatsapp_on_android():
    export = read(WHATSAPP)
    assert export.said == [
        ("Ana", "03-04 00:01", "Bring:\ntents\n\nand rope"),
        *[("Bo Li", "03-14 13:03", "Sí")] * 2,
    ]
    assert [entry.repeat for entry in export.entries] == [0, 0, 1]
    assert export.skipped == {"SYSTEM": 2, "MEDIA": 1, "DELETED": 1}


def test_whatsapp_on_ios():
    chat = (
        "[04.03.26, 12:00:00] Trip: \u200eNachrichten sind verschlüsselt.\r\n"
        "\u200e[04.03.26, 12:01:00] Ana: \u200eBild weggelassen\r\n"
        "\u200e[04.03.26, 12:01:30] Ana: \u200e<Anhang: 0001-PHOTO.jpg>\r\n"
        "\u200e[04.03.26, 12:02:00] ~\u202fBo: Our tent \u200e<attached: 0002-PHOTO.jpg>\r\n"
        "[04.03.26, 12:03:00] \u202a+49\xa0151\u202c: At 9: ok? \u200e<This message was edited>\r\n"
        "[04.03.26, 12:04:00] Ana: <div>\r\n"
    )
    export = read(zipped({"_chat.txt": chat, "0001-PHOTO.jpg": b"\xff\xd8", "list.txt": "Rope"}))
    assert export.said == [
        ("Bo", "03-04 12:02", "Our tent"),
        ("+49 151", "03-04 12:03", "At 9: ok?"),
        ("Ana", "03-04 12:04", "<div>"),
    ]
    assert export.skipped == {"SYSTEM": 1, "MEDIA": 2}


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2026, 21:05 -",
        "14/3/2026 9:05\xa0p.\xa0m. -",
        "14-03-2026 21:05 -",
        "14.3.2026 klo 21.05 -",
        "14/03/2026 à 21:05 -",
        "14.03.26, 9:05 nachm. -",
        "2026-03-14, 9:05 p.m. -",
        "2026. 3. 14. 오후 9:05 -",
        "[2026/3/14 下午9:05:00]",
        "[3/14/26, 9:05:00\u202fPM]",
        "3/14/26, 9:05:00 PM:",
        "14/03/2026 21:05:00:",
        "١٤\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م -",
    ],
)
def test_whatsapp_in_each_phones_language(stamp):
    media = (
        "<Medien ausgeschlossen>",
        "<Multimedia omitido>",
        "<Без медиафайлов>",
        "<省略多媒体文件>",
    )
    export = read("".join(f"{stamp} Ana: {text}\n" for text in ("Hi: you", *media)))
    assert (export.said, export.skipped) == ([("Ana", "03-14 21:05", "Hi: you")], {"MEDIA": 4})


@pytest.mark.parametrize("stamp", ["14/03/2026, 21:05 -", "[14.03.26, 21:05:00]"])
def test_whatsapp_keeps_typed_messages_that_look_like_its_own_lines(stamp):
    typed = ["<is it on>", "<笑>", "<rude word omitted>", "<see: example.com>", "Missed your call"]
    export = read("".join(f"{stamp} Ana: {text}\n" for text in typed))
    assert [note.text for note in export.notes] == typed


def test_whatsapp_dates_that_could_go_either_way_need_the_option():
    chat = "03/04/26, 09:00 - Ana: Hi\n"
    with pytest.raises(InvalidInput, match="--dates dmy"):
        read(chat)
    assert [read(chat, dates=order).said[0][1][:5] for order in ("dmy", "mdy")] == [
        "04-03",
        "03-04",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    {
        "chatgpt": json.dumps([CHATGPT], indent=2, ensure_ascii=False),
        "claude.ai": json.dumps([CLAUDE_AI], indent=2),
        "claude-code": json_lines(CLAUDE_CODE),
        "slack": json.dumps(SLACK_DAY, indent=2),
        "mem0": json.dumps(MEM0, indent=2),
        "mcp-memory": json_lines(MCP_MEMORY),
        "whatsapp": WHATSAPP,
    }.items(),
    ids=lambda value: value[:11],
)
def test_an_export_reads_the_same_zipped_and_as_windows_saves_it(name, text):
    plain = read(text)
    assert (plain.format, plain.problems) == (name, [])
    saved = [text.replace("\n", "\r\n").encode(encoding) for encoding in ("utf-8-sig", "utf-16")]
    for content in (*saved, zipped({"export.txt": text, "__MACOSX/._export.txt": b"\0\5"})):
        assert read(content).notes == plain.notes


def test_a_workbook_keeps_real_dates_and_reads_each_sheet():
    day = datetime(2026, 3, 4)  # noqa: DTZ001
    export = read(
        workbook(
            Calls=[
                ["Calls, 2026"],
                [],
                ["Text", "Occurred at", "Due", "n"],
                ["Two\nlines", day.replace(hour=9), day, 1.5],
                [None, day],
            ],
            Totals=[["Month", "Sum"]],
            Hidden=[["text"], ["Old"]],
            Notes=[["text"], ["Tea, not coffee"]],
        )
    )
    assert export.said == [(None, "03-04 09:00", "Two\nlines"), (None, None, "Tea, not coffee")]
    assert export.notes[0].metadata == {"sheet": "Calls", "Due": "2026-03-04", "n": 1.5}
    assert export.problems[0].startswith("sheet 'Calls', line 5: it has no text")
    assert (export.format, export.skipped) == ("xlsx", {"OTHER_SHEET": 3})


TICKETS = [
    ["Ticket ID", "Subject", "Created at (UTC)", "Ticket description"],
    ["7", "Lamp", "2026-03-04", "It flickers.\nPlease call me, today."],
]


@pytest.mark.parametrize(
    "content",
    [
        workbook(Tickets=TICKETS),
        *("\r\n".join(mark.join(f'"{cell}"' for cell in row) for row in TICKETS) for mark in ",;"),
    ],
    ids=["xlsx", "commas", "semicolons"],
)
def test_a_help_desk_table_is_refused_with_its_likely_text_column(content):
    with pytest.raises(InvalidInput, match="--column text='Ticket description'"):
        read(content)
    assert read(content, columns={"text": "Ticket description"}).notes[0].text == TICKETS[1][3]


def test_a_vault_gives_each_note_its_title_and_date(tmp_path):
    vault = {
        ".obsidian/app.json": {"text": "A setting"},
        ".trash/Old.md": "Deleted",
        "Daily/2026-03-04.md": "- Met [[Ana]]",
        "People/Ana.md": "---\ncreated: 2026-01-02T09:30\n---\nLikes tea",
        "Template.md": "---\ndate: 03/04/2026\n---\nBlank",
        "data.json": [{"text": "An attachment"}],
    }
    export = read(folder(tmp_path, vault))
    assert [said[1] for said in export.said] == ["03-04 00:00", "01-02 09:30", None]
    assert [note.metadata["note"] for note in export.notes] == ["2026-03-04", "Ana", "Template"]
    assert export.skipped_files == {"hidden": 2, "of other types": 1}


REFUSED = {
    "zip can't be read": zipped(SLACK)[:-40],
    "CRC": zipped({"a.txt": "Tea"}).replace(
        bytes.fromhex(f"{zlib.crc32(b'Tea'):08x}")[::-1], b"1234"
    ),
    "from item 2 on": json.dumps([CHATGPT, CHATGPT])[:-50],
    "no file to import": zipped({"ppt/presentation.xml": "<p/>"}),
    "workbook can't be read": zipped({"xl/workbook.xml": "<broken"}),
    "In b.csv: The table has no column": zipped({"a.md": "Tea", "b.csv": "a,b\n1,2\n"}),
    "24-hour clock": "14/03/2026, 9:05 ch. - Ana: Hi\n",
    "XML": "<?xml version='1.0'?>\n<p>Hi</p>",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_for_certain_is_refused_with_the_cause(cause):
    with pytest.raises(InvalidInput, match=cause):
        read(REFUSED[cause])


def test_the_limit_on_unpacked_size_leaves_media_out(monkeypatch):
    monkeypatch.setattr(detection, "MAX_UNPACKED", 1_000)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED", 1_000)
    assert len(read(zipped({"a.md": "Tea", "a.png": "x" * 2_000})).notes) == 1
    for content in (zipped({"a.md": "x" * 2_000}), workbook(A=[["text"]])):
        with pytest.raises(InvalidInput, match="over the limit"):
            read(content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет", "cp1251"),
        ("客户喜欢电子邮件", "gbk"),
        ("Zürich", "mac_roman"),
        ("Order 1042 was a lamp for the café.", "mac_roman"),
        ("Klient woli, żeby dzwonić do niego w środę", "cp1250"),
        ("Καλημέρα σας", "cp1253"),
    ],
)
def test_another_encoding_is_refused_and_not_misread(text, encoding):
    for padding in ("", "Tea is served at four.\n" * 2_000):
        with pytest.raises(InvalidInput, match="--encoding"):
            read(f"text\n{padding}{text}\n".encode(encoding))


@pytest.mark.parametrize("offset", range(-3, 2))
def test_detection_reads_a_block_at_a_time_and_splits_no_character(offset):
    class Watched(io.BytesIO):
        def read(self, size=-1):
            assert 0 <= size <= files.SAMPLE_BYTES
            return super().read(size)

    text = "a" * (files.SAMPLE_BYTES + offset) + "€" + "乌" * 50_000
    with files.as_text(Watched(text.encode()), "It") as decoded:
        assert decoded.readline() == text


@pytest.mark.parametrize(
    "notes",
    [
        "2024-03-01 09:00 - Standup: ship on Friday\n"
        "2024-03-01 10:00 - Fixed it\n2024-03-01 11:00 - Lunch\n",
        "2024-03-01 09:00 UTC - Ann: one\n2024-03-01 10:00 UTC - Ann: two\n",
    ],
)
def test_notes_with_times_are_not_taken_for_a_chat(notes):
    file = read(notes)
    assert (file.format, file.skipped, file.problems) == ("notes", {}, [])


def test_rows_with_our_own_fields_are_not_taken_for_mem0s():
    rows = [{"id": "1", "memory": "Likes tea", "realm": "alice"}]
    assert [note.realm for note in read(rows, columns={"text": "memory"}).notes] == ["alice"]


def claude_message(uuid, parent, minute, text):
    time = f"2026-03-04T12:{minute:02}:00Z"
    return {
        "uuid": uuid,
        "parent_message_uuid": parent,
        "sender": "human",
        "created_at": time,
        "text": text,
    }


@pytest.mark.parametrize(
    ("current", "kept"), [(None, ["Hi", "Porto", "Good"]), ("c", ["Hi", "Oslo", "Cold"])]
)
def test_claude_gives_the_current_branch_and_no_abandoned_edit(current, kept):
    messages = [
        claude_message("a", "00000000-0000-4000-8000-000000000000", 0, "Hi"),
        claude_message("b", "a", 1, "Oslo"),
        claude_message("c", "b", 2, "Cold"),
        claude_message("d", "a", 3, "Porto"),
        claude_message("e", "not exported", 4, "Good"),
    ]
    export = read([{"chat_messages": messages, "current_leaf_message_uuid": current}])
    assert ([note.text for note in export.notes], export.skipped) == (kept, {"OTHER_BRANCH": 2})


def test_claude_code_keeps_what_the_user_typed_during_a_turn():
    queued = [
        {"prompt": "Use port 82."},
        {"prompt": [{"type": "text", "text": "And TLS."}], "origin": {"kind": "human"}},
        {"prompt": "Build done", "commandMode": "task-notification"},
        {"prompt": "Review this", "commandMode": "prompt", "origin": {"kind": "peer"}},
    ]
    lines = [
        {"type": "attachment", "sessionId": "s", "attachment": {"type": "queued_command"} | each}
        for each in queued
    ]
    said = read(json_lines([*CLAUDE_CODE, *lines])).said
    assert said[2:] == [("user", None, "Use port 82."), ("user", None, "And TLS.")]


def test_slack_reads_blocks_without_repeating_the_text():
    words = [
        {"type": "user", "user_id": "U9"},
        {"type": "text", "text": " is "},
        {"type": "text", "text": "not", "style": {"bold": True}},
        {"type": "text", "text": " in <b>: "},
        {"type": "link", "url": "https://example.com", "text": "rota"},
    ]
    rich = [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": words}]}]
    layout = [
        {"type": "header", "text": {"type": "plain_text", "text": "Deploy failed"}},
        {"type": "section", "fields": [{"type": "mrkdwn", "text": "Step: lint &amp; test"}]},
        {"type": "actions", "elements": [{"type": "button", "text": {"text": "Retry"}}]},
    ]
    messages = [
        {"text": "", "blocks": rich},
        {"text": "As *typed*", "blocks": rich},
        {"text": "Deploy failed", "blocks": layout},
        {"text": "Alert", "blocks": layout},
        {"bot_id": "B1", "attachments": [{"blocks": layout}]},
    ]
    export = read([{"type": "message", "ts": "1772625660.0"} | message for message in messages])
    failed = "Deploy failed\nStep: lint & test"
    assert [note.text for note in export.notes] == [
        "@U9 is not in <b>: rota (https://example.com)",
        "As *typed*",
        failed,
        f"Alert\n{failed}",
        failed,
    ]
    assert export.notes[-1].metadata["role"] == "assistant"


def test_a_year_that_may_come_first_or_last_is_not_guessed():
    chat = "24-03-14 09:00 - Ana: Hej\n"
    with pytest.raises(InvalidInput, match=r"24-03-14 in line 1 .*--dates ymd"):
        read(chat)
    days = [read(chat, dates=order).notes[0].occurred_at for order in ("ymd", "dmy")]
    assert [f"{day:%Y-%m-%d}" for day in days] == ["2024-03-14", "2014-03-24"]
    assert read(f"{chat}25-03-2014 09:00 - Ana: Hoi\n").notes[0].occurred_at.year == 2014


def test_a_zip_inside_a_zip_is_named_with_what_to_do():
    inner = {"chats.zip": zipped({"conversations.json": [CHATGPT]})}
    with pytest.raises(InvalidInput, match=r"'chats\.zip'.*import each inner one"):
        read(zipped(inner))
    beside = read(zipped(inner | {"about.txt": "Your data"}))
    assert beside.skipped_files == {"zipped (import each zip by itself)": 1}


def test_telegram_is_refused_by_name_and_its_advice_keeps_a_sentence_whole():
    text = ["The gate is ", {"type": "bold", "text": "not"}, " locked."]
    message = {"date": "2026-03-04T12:00:00", "from": "Ana", "from_id": "user1", "text": text}
    chat = {"name": "Ana", "type": "personal_chat", "messages": [message]}
    with pytest.raises(InvalidInput, match=r"Telegram.*speaker=from --column occurred_at=date"):
        read(chat)
    export = read(chat, columns={"speaker": "from", "occurred_at": "date"})
    assert export.said == [("Ana", "03-04 12:00", "The gate is not locked.")]


def test_a_letta_agent_file_is_refused_by_name():
    messages = [{"role": "system", "content": [{"type": "text", "text": "You are Letta."}]}]
    first = {"agent_type": "memgpt_agent", "core_memory": [{"value": "Ana"}], "messages": messages}
    second = {"agents": [{"system": "You are Letta.", "block_ids": [], "messages": messages}]}
    for content in (first, second, json.dumps(json.dumps(second)), zipped({"a.af": second})):
        with pytest.raises(InvalidInput, match="Letta agent file"):
            read(content)


@pytest.mark.parametrize(
    ("key", "body"),
    [("role", "content"), ("role", "text"), ("type", "content"), ("speaker", "text")],
)
def test_no_system_or_tool_message_is_kept(key, body):
    roles = ("System", "developer", "human", "tool", "function", "ai")
    export = read([{key: role, body: f"By {role}"} for role in roles])
    assert [note.text for note in export.notes] == ["By human", "By ai"]
    assert export.skipped == {"SYSTEM": 2, "TOOL": 2}


@pytest.mark.parametrize("system", ["Be terse.", [{"type": "text", "text": "Be terse."}]])
def test_a_system_prompt_beside_the_messages_is_not_kept(system):
    [note] = read({"system": system, "messages": [{"role": "user", "content": "Hi"}]}).notes
    assert (note.text, note.metadata) == ("Hi", {})


def test_a_row_about_a_tool_or_a_developer_is_no_message():
    assert len(read("text,type,role\nHammer,tool,\nAna codes,person,developer\n").notes) == 2
