import io
import json

import pytest

from tests.exports import (
    CHATGPT,
    MCP_MEMORY,
    SLACK,
    SLACK_DAY,
    WHATSAPP,
    json_lines,
    zipped,
)


def as_file(content):
    content = json.dumps(content) if isinstance(content, list | dict) else content
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def test_a_dry_run_shows_rows_and_a_later_export_adds_only_what_is_new(mind, realm):
    export = zipped({"conversations.json": [CHATGPT], "user.json": {}})
    dry = mind.import_file(as_file(export), realm=realm, dry_run=True)
    assert (dry.format, dry.added, dry.known, dry.wordless) == ("chatgpt", 3, 0, 2)
    assert (dry.skipped["on other branches"], sum(dry.skipped_files.values())) == (1, 1)
    assert (dry.preview[0].speaker, dry.preview[0].text) == ("user", "Which plant?")
    assert mind.import_file(as_file(export), realm=realm).added == 3
    later = mind.import_file(
        as_file([CHATGPT | {"title": "Renamed", "current_node": "old"}]), realm=realm
    )
    assert (later.added, later.known) == (1, 1)
    assert mind.recall("Where is the fern from?", realm=realm)[0].text == "A fern from Porto."


def test_a_slack_day_is_known_in_the_whole_export_and_a_repeated_message_is_kept(mind, realm):
    files = (SLACK_DAY[2:], zipped(SLACK), WHATSAPP, WHATSAPP)
    assert [mind.import_file(as_file(file), realm=realm).added for file in files] == [2, 1, 3, 0]


def test_a_whatsapp_export_that_starts_at_another_message_adds_only_what_is_new(mind, realm):
    later = "[14.03.26, 13:03:00] Bo Li: Sí\n" * 3 + "[14.03.26, 13:03:00] Ana: Sí\n"
    assert [mind.import_file(as_file(f), realm=realm).added for f in (WHATSAPP, later)] == [3, 2]


@pytest.mark.parametrize(("order", "added"), [((".", "Ana.md"), [2, 0]), (("Ana.md", "."), [1, 0])])
def test_an_undated_note_is_the_same_alone_and_in_its_folder(mind, realm, tmp_path, order, added):
    for name in ("Ana.md", "Bo.md")[: added[0]]:  # in a folder, equal words keep each one's title
        (tmp_path / name).write_text("Allergic to nuts")
    assert [mind.import_file(tmp_path / name, realm=realm).added for name in order] == added


def test_an_imported_relation_is_a_triplet(mind, realm):
    graph = json_lines(MCP_MEMORY)
    assert [mind.import_file(as_file(graph), realm=realm).added for _ in range(2)] == [2, 0]
    [triplet] = mind.triplets(realm=realm)
    assert (triplet.subject, triplet.predicate, triplet.object) == ("Ana", "works_at", "Acme")


def test_a_chat_keeps_its_users_names_and_a_named_assistant_is_an_assistant(
    client, realm, tmp_path
):
    said = [("user", "Ana", "I row."), ("user", "Ai", "I ski."), ("assistant", "Claude", "Good.")]
    when = "2026-03-04T12:00:00Z"
    shared = {"session": "s", "timestamp": when}
    chat = [{"role": role, "name": name, "content": text} | shared for role, name, text in said]
    (path := tmp_path / "chat.json").write_text(json.dumps(chat))
    client.import_file(path, realm=realm)
    stored = {row["text"]: (row["speaker"], row["metadata"]) for row in client.export(realm)}
    assert stored == {
        "I row.": ("Ana", {"name": "Ana", "role": "user"}),
        "I ski.": ("Ai (user)", {"name": "Ai", "role": "user"}),
        "Good.": ("assistant", {"name": "Claude", "role": "assistant"}),
    }
    earlier = f"{realm}:earlier"  # as earlier releases stored the same file
    rows = [
        {
            "text": text,
            "speaker": role,
            "name": name,
            "kind": "episode",
            "session": "s",
            "occurred_at": when,
        }
        for role, name, text in said
    ]
    (old := tmp_path / "old.json").write_text(json.dumps(rows))
    assert client.import_file(old, realm=earlier).added == 3
    assert [client.import_file(path, realm=each).added for each in (realm, earlier)] == [0, 0]
