import io
import json
import subprocess
import sys

import pytest

from tests.support import ROOT, command, eventually

SAMPLES = sorted((ROOT / "examples/import").iterdir())


STALLING = """
import sys, time, antahkarana
stall = lambda done, total: time.sleep(600 * (done > 200))
antahkarana.Antahkarana.from_env().import_file(sys.argv[1], realm=sys.argv[2], progress=stall)
"""


def as_file(records):
    return io.BytesIO("\n".join(map(json.dumps, records)).encode())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_dry_run_stores_nothing_and_a_second_import_changes_nothing(mind, realm, sample):
    dry = mind.import_file(sample, realm=realm, dry_run=True)
    assert list(mind.export(realm)) == []
    first = mind.import_file(sample, realm=realm)
    stored = list(mind.export(realm))
    again = mind.import_file(sample, realm=realm)
    assert dry.added == first.added == again.known == len(stored) >= 2
    assert (first.bad, again.added, list(mind.export(realm))) == (0, 0, stored)
    assert mind.recall(stored[0]["text"], realm=realm)[0].why["semantic"] > 0


def test_a_keys_value_can_return_and_a_second_import_leaves_it(mind, realm):
    rows = [{"text": f"My desk is on floor {n}.", "key": "desk"} for n in (2, 6, 2)]
    assert [mind.import_file(as_file(rows), realm=realm).added for _ in range(2)] == [3, 0]
    assert mind.import_file(as_file([{"text": ""}, *rows]), realm=realm).added == 0
    assert [memory.text for memory in mind.memories(realm=realm)] == ["My desk is on floor 2."]


def test_a_chat_keeps_its_repeats_and_adds_only_what_is_new_as_it_grows(mind, realm):
    chat = [
        {"role": "user", "content": text} for text in ("Cancel it?", "Yes", "Refund it?", "Yes")
    ]
    assert [mind.import_file(as_file(chat[:n]), realm=realm).added for n in (2, 4, 4)] == [2, 2, 0]


@pytest.fixture
def lived_in(mind, realm, sql):
    """A realm with history, a tension, a confirmed and a faded memory, a triplet and sharing."""
    for floor in (2, 6, 2):
        mind.remember(f"My desk is on floor {floor}.", realm=realm, key="desk")
    for text in (
        "My locker is number 12.",
        "My locker is number 31.",
        "I keep bees.",
        "I keep bees.",
    ):
        mind.remember(text, realm=realm, speaker="kim", session="s", source={"provenance": "crm"})
    mind.relate("Ines", "owns", "billing", realm=realm)
    mind.remember(
        "  乌龙茶\r\n🌵 ",
        realm=realm,
        shared_with=[f"{realm}:friend"],
        metadata={"a": [None, 1e20]},
    )
    faded = mind.remember("It rained.", realm=realm, occurred_at="2020-01-01", tags=["a, b"])
    sql("UPDATE antahkarana.memories SET faded_at = now() WHERE id = %s", faded.id)
    return list(mind.export(realm))


def test_an_export_imports_back_whole(mind, realm, lived_in):
    assert mind.import_file(as_file(lived_in)).added == 0
    mind.erase(realm)
    assert mind.import_file(as_file(lived_in)).added == len(lived_in) == 9
    assert list(mind.export(realm)) == lived_in
    assert len(mind.tensions(realm)) == len(mind.triplets(realm=realm)) == 1
    assert "It rained." not in [memory.text for memory in mind.recall("It rained.", realm=realm)]
    assert mind.recall("乌龙茶", realm=f"{realm}:friend")
    bees = {"speaker": "kim", "session": "s", "source": {"provenance": "crm"}}
    assert mind.remember("I keep bees.", realm=realm, **bees).id in [
        record["id"] for record in lived_in
    ]


def test_a_row_of_an_export_that_was_edited_is_a_new_memory(mind, realm):
    mind.remember("I live in Porto.", realm=realm, key="home")
    edited = [record | {"text": "I live in Braga."} for record in mind.export(realm)]
    assert [mind.import_file(as_file(edited)).added for _ in range(2)] == [1, 0]
    assert [memory.text for memory in mind.memories(realm=realm)] == ["I live in Braga."]


def test_into_another_realm_it_gets_new_ids_and_keeps_its_edges(mind, realm, lived_in):
    added = [mind.import_file(as_file(lived_in), realm=f"{realm}:copy").added for _ in range(2)]
    copied = list(mind.export(f"{realm}:copy"))
    assert (added, list(mind.export(realm))) == ([9, 0], lived_in)
    assert not {record["id"] for record in copied} & {record["id"] for record in lived_in}
    assert [record["text"] for record in copied] == [record["text"] for record in lived_in]
    assert mind.tensions(f"{realm}:copy")[0].newer.text == "My locker is number 31."


def test_the_commands_pipe_into_each_other_and_name_a_bad_row(mind, realm):
    failed = command("import", "-", "--realm", realm, input="text,kind\nOne,fact\nTwo,rumour\n")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "line 3: kind should be" in failed.stderr
    assert "1 added, 1 bad" in failed.stdout
    exported = command("export", "--realm", realm).stdout
    copied = command("import", "-", "--realm", f"{realm}:copy", "--json", input=exported)
    assert json.loads(copied.stdout)["added"] == 1


def test_an_import_goes_on_after_a_kill_with_nothing_doubled(mind, realm, tmp_path, sql):
    path = tmp_path / "rows.csv"
    path.write_text("text\n" + "".join(f"Is box {n} in?\n" for n in range(600)))
    with subprocess.Popen([sys.executable, "-P", "-c", STALLING, path, realm]) as importer:
        try:
            eventually(lambda: mind.memories(realm=realm))
        finally:
            importer.kill()
    assert 0 < mind.import_file(path, realm=realm).added < 600
    counts = "SELECT count(*), sum(observations) FROM antahkarana.memories WHERE realm = %s"
    assert sql(counts, realm) == [(600, 600)]
