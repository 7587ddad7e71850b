import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from antahkarana import (
    AsyncAntahkarana,
    AuditBroken,
    Conflict,
    InvalidInput,
    Unavailable,
    verify_audit,
)
from antahkarana.audit import export, sealing
from antahkarana.audit.format import entry_hash
from antahkarana.contracts.audit import EntryKind
from antahkarana.models.audit import audit, audit_chain
from antahkarana.models.gate import ledger
from antahkarana.utils.hashing import canonical
from antahkarana.web import create_app
from tests.support import action, command, eventually, tables_holding

KEY = "ANTAHKARANA_AUDIT_KEY"
ENTRIES = "antahkarana.audit_entries"
ODD = {"note": 'שלום \u2028 "é" 🙂', "rate": 1e-7, "whole": 40.0, "big": 2**63 - 1}


@pytest.fixture
def log(alone, tmp_path, monkeypatch):
    """A client whose log nobody else seals, with a key file of its own, and small batches."""
    monkeypatch.setenv("ANTAHKARANA_HOME", str(tmp_path))
    monkeypatch.setattr(sealing, "BATCH", 3)
    monkeypatch.setattr(export, "PAGE", 4)
    return alone


def propose(mind, realm, amount=40, **arguments):
    proposed = action("refund", amount=amount, **arguments)
    return mind.process_cognitive("Refund it", realm=realm, action=proposed, inline=True).trace_id


def add_entries(mind, count, realms=("a", "b")):
    with mind._runtime.database.begin() as db:
        for n in range(count):
            audit.add(db, EntryKind.HALT, realm=realms[n % len(realms)], details=ODD | {"n": n})


def verified(mind, key=None, **filters):
    lines = list(mind.audit_export(**filters))
    assert verify_audit(lines, key or mind.audit_key()).entries == len(lines) - 2
    return [json.loads(line) for line in lines[1:-1]]


def kinds(entries):
    return " ".join(entry["kind"] for entry in entries)


def test_each_change_has_one_entry_and_erasing_leaves_a_log_that_verifies(log, own_sql):
    realm = "wrenhollow"
    paid = propose(log, realm, to="quillfen", **ODD)
    assert [log.claim(paid), log.claim(paid)] == [True, False]
    for _ in range(2):
        log.report(paid, "failure", regret=True, lesson="Ask quillfen first.")
        log.complete_rollback(paid)
    propose(log, realm, 5000)
    log.process_cognitive("Hello", realm=realm, inline=True)
    late = propose(log, realm, 41)
    halt = log.halt(realm, by="ops", reason="quillfen")
    assert not log.claim(late)
    for _ in range(2):
        log.lift_halt(halt.id, by="ops")
    assert log.claim(late)
    with log._runtime.database.begin() as db:
        ledger.mark_unreported(db, 0)
    propose(log, realm, 500)
    log.forget(log.remember("I keep bees.", realm=realm).id)
    log.apply_tuning({})
    log.create_key("kim")
    for _ in range(2):
        log.revoke_key(log.keys()[0].id)

    own = verified(log, realm=realm)
    assert kinds(own) == (
        "verdict claim outcome rollback verdict verdict halt refusal halt_lifted claim outcome "
        "verdict forget"
    )
    assert own[0]["details"]["arguments"] == {"amount": 40, "to": "quillfen"} | ODD
    assert own[1]["details"]["arguments"] == own[0]["details"]["arguments"]
    assert (own[4]["facts"]["status"], own[10]["facts"]["outcome"]) == ("blocked", "unknown")
    before = verified(log)
    others = [entry for entry in before if not entry["realm"]]
    assert kinds(others) == "policy tuning key_created key_revoked signing_key"
    assert verified(log, since=own[1]["at"], until=own[3]["at"]) == own[1:4]

    log.erase(realm)
    after = verified(log)
    assert [entry["hash"] for entry in after[: len(before)]] == [entry["hash"] for entry in before]
    assert (after[len(before)]["facts"]["status"], after[-1]["kind"]) == ("discarded", "erase")
    assert not any(
        entry["realm_salt"] or entry["details_salt"] for entry in after if entry["trace_id"]
    )
    assert tables_holding(own_sql, "quillfen") + tables_holding(own_sql, realm) == []


def test_any_change_to_the_lines_of_an_export_is_caught(log):
    add_entries(log, 4)
    key = log.audit_key()
    log.rotate_audit_key()
    add_entries(log, 4, ("a", "a", "c"))
    log.erase("b")
    exports = [list(log.audit_export(**only)) for only in ({}, {"realm": "a"}, {"realm": "none"})]
    assert [verify_audit(lines, key).entries for lines in exports] == [12, 5, 0]

    @settings(max_examples=500)
    @given(st.sampled_from(exports), st.data())
    def check(original, data):
        lines = list(original)
        here, there = (data.draw(st.integers(0, len(lines) - 1)) for _ in range(2))
        ways = ["character", "field", "drop", "double", "move", "cut", "splice"]
        match data.draw(st.sampled_from(ways)):
            case "character":
                at = data.draw(st.integers(0, len(lines[here]) - 2))
                new = data.draw(st.sampled_from(["", *'019afAF "\\{,é']))
                lines[here] = lines[here][:at] + new + lines[here][at + 1 :]
            case "field":
                fields = json.loads(lines[here])
                name = data.draw(st.sampled_from([*fields, "extra"]))
                fields[name] = data.draw(st.sampled_from([None, 1, "00", [], {}, {"realm": "b"}]))
                if "previous" in fields and data.draw(st.booleans()):
                    fields["hash"] = entry_hash(fields)
                lines[here] = canonical(fields) + "\n"
            case "drop":
                del lines[here]
            case "double":
                lines.insert(there, lines[here])
            case "move":
                lines.insert(there, lines.pop(here))
            case "cut":
                del lines[here:]
            case "splice":
                lines[here] = data.draw(st.sampled_from(exports[0]))
        assume(lines != original)
        with pytest.raises(AuditBroken, match=r"line \d"):
            verify_audit(lines, key)

    check()


def test_a_change_in_the_database_stops_every_export(log, own_sql):
    add_entries(log, 8)
    rows = verified(log)
    forged = entry_hash(rows[4] | {"kind": "claim"})
    changes = {
        f"UPDATE {ENTRIES} SET kind = 'claim' WHERE seq = 5": "at entry 5",
        f"UPDATE {ENTRIES} SET kind = 'claim', hash = '\\x{forged}' WHERE seq = 5": "entry 6",
        f"UPDATE {ENTRIES} SET facts = '{{' WHERE seq = 5": "not JSON",
        f"UPDATE {ENTRIES} SET hash = '\\x{forged}' WHERE seq = 10": "not signed",
        f"DELETE FROM {ENTRIES} WHERE seq = 5": "entry 5 is missing",
        f"DELETE FROM {ENTRIES} WHERE seq < 3": "before 3 are missing",
        f"DELETE FROM {ENTRIES}": "gone",
        "UPDATE antahkarana.audit_contents SET realm = 'b' WHERE realm = 'a'": "`realm`",
        "UPDATE antahkarana.audit_contents SET details = '{}' WHERE realm = 'b'": "`details`",
    }

    @contextmanager
    def undone_afterwards():
        own_sql(f"CREATE TEMP TABLE entries AS TABLE {ENTRIES}")
        own_sql("CREATE TEMP TABLE contents AS TABLE antahkarana.audit_contents")
        yield
        own_sql(f"DELETE FROM {ENTRIES}; INSERT INTO {ENTRIES} TABLE entries")
        own_sql("INSERT INTO antahkarana.audit_contents TABLE contents; DISCARD TEMP")

    for change, cause in changes.items():
        with undone_afterwards():
            own_sql(change)
            with pytest.raises(AuditBroken, match=cause):
                list(log.audit_export(realm="a"))
    assert verified(log) == rows


def test_keys_rotate_and_a_lost_one_needs_saying_so(log, tmp_path, monkeypatch, own_sql):
    first = log.audit_key()
    seed = (tmp_path / "audit.key").read_text().strip()
    assert ((tmp_path / "audit.key").stat().st_mode & 0o777, tables_holding(own_sql, seed)) == (
        0o600,
        [],
    )
    earlier = list(log.audit_export())
    second = log.rotate_audit_key()
    newer = secrets.token_hex(32)
    monkeypatch.setenv(KEY, f"{newer}, {(tmp_path / 'audit.key').read_text().split()[0]}")
    third = log.audit_key()
    monkeypatch.setenv(KEY, newer)
    assert len({first, second, third}) == 3
    assert verified(log, first) == verified(log, second) == verified(log, third)
    with pytest.raises(AuditBroken, match="not one of this log's keys"):
        verify_audit(earlier, second)
    with pytest.raises(Conflict, match=KEY):
        log.rotate_audit_key()
    monkeypatch.setenv(KEY, "hunter2")
    with pytest.raises(InvalidInput, match="64 hex digits"):
        log.audit_export()

    monkeypatch.delenv(KEY)
    assert log.audit_key() == third
    for call in (log.audit_export, log.rotate_audit_key):
        with pytest.raises(Unavailable, match="--lost"):
            call()
    fourth = log.rotate_audit_key(lost=True)
    assert verified(log, fourth)[-1]["facts"] == {"key": fourth, "endorsed": False}
    with pytest.raises(AuditBroken, match="not endorsed"):
        verified(log, third)


def test_an_entry_waits_for_no_seal_and_a_late_commit_is_not_skipped(log):
    key = log.audit_key()
    database = log._runtime.database
    with database.begin() as slow:
        audit.add(slow, EntryKind.ROLLBACK)
        with database.begin() as sealer:
            audit_chain.lock(sealer)
            add_entries(log, 20)
        with ThreadPoolExecutor(3) as pool:
            assert set(pool.map(lambda _: len(verified(log, key)), range(3))) == {22}
    assert verified(log)[-1]["kind"] == "rollback"


def test_the_night_trims_only_the_old_start_of_the_log(log, own_sql):
    add_entries(log, 4)
    own_sql(f"UPDATE {ENTRIES} SET at = at - interval '8 years' WHERE id != 4")
    unread = log.audit_export()
    assert log.run_cycle("nightly").totals["audit entries dropped"] == 3
    entries = verified(log)
    assert (entries[0]["seq"], entries[-1]["facts"]["through"]) == (4, 3)
    with pytest.raises(Conflict, match="trimmed"):
        list(unread)


def test_a_server_makes_no_key_and_a_realms_key_exports_only_its_own(log, own_sql, tmp_path):
    add_entries(log, 3)
    own_sql(f"UPDATE {ENTRIES} SET at = at - interval '1 minute'")
    headers = {"Authorization": f"Bearer {log.create_key('kim', role='admin', realm='b')}"}
    http = TestClient(create_app(log), base_url="http://test/sdk/cognitive/audit", headers=headers)
    assert [http.get(path).status_code for path in ("key", "export")] == [503, 503]
    assert (KEY in log.status()["warnings"][0], list(tmp_path.iterdir())) == (True, [])
    key = log.audit_key()
    assert (http.get("key").json(), log.status()["warnings"]) == ({"key": key}, [])
    checked = verify_audit(http.get("export").text.splitlines(), key)
    assert (checked.entries, checked.filter.realm) == (2, "b")
    assert http.get("export", params={"since": "soon"}).status_code == 422


def test_the_stack_seals_by_itself_and_the_command_checks_with_no_server(
    mind, sql, realm, tmp_path
):
    mind.halt(realm, by="ops")
    eventually(lambda: not sql(f"SELECT 1 FROM {ENTRIES} WHERE seq IS NULL"))
    text = command("audit", "export", "--realm", realm).stdout

    async def entries():
        return [line async for line in AsyncAntahkarana(mind).audit_export(realm=realm)][1:-1]

    assert asyncio.run(entries()) == text.splitlines(keepends=True)[1:-1]
    key = mind.audit_key()
    file = tmp_path / "audit.jsonl"
    for encoding in ("utf-16", "utf-8-sig"):
        file.write_text(text, encoding, newline="\r\n")
        assert verify_audit(file, key).entries == 1
    nowhere = {"ANTAHKARANA_HOME": str(tmp_path)}
    assert command("audit", "verify", file, "--key", key, env=nowhere).returncode == 0
    file.write_text(text.replace("ops", "kim"))
    refused = command("audit", "verify", file, "--key", key, env=nowhere)
    assert (refused.returncode, "line 2" in refused.stderr) == (1, True)
    file.write_bytes(bytes(range(256)))
    with pytest.raises(AuditBroken, match="line 1"):
        verify_audit(file, key)
    with pytest.raises(InvalidInput, match="audit key"):
        verify_audit(file, "abc")
