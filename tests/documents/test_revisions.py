"""Putting, syncing and importing documents again and again."""

import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from antahkarana import Antahkarana, Conflict, InvalidInput, NotFound
from tests.documents.conftest import CARE, RETURNS
from tests.promises.formats import DUMPS, restore
from tests.support import command, connect, tables_holding

QUESTION = "How long do I have to return a laptop?"


def texts(mind, realm):
    return sorted(memory.text for memory in mind.memories(realm=realm, limit=1_000))


def test_a_revision_replaces_the_text_and_embeds_only_what_changed(mind, shop, embedded):
    before = mind.process_cognitive(QUESTION, realm=shop).trace_id
    revised = {"realm": shop, "url": "https://shop.example/help/returns"}
    page = RETURNS.replace("30 days", "60 days").replace("- Leaving batteries inside\n", "")
    assert [mind.documents.put("returns", page, **revised).revision for _ in range(2)] == [2, 2]
    assert embedded == [
        "Returns > Electronics: Electronics can be returned within 60 days of delivery."
    ]
    now = mind.context(f"{QUESTION} Can batteries stay inside?", realm=shop).text
    assert ("60 days" in now, "30 days" in now, "batteries" in now) == (True, False, False)
    assert "30 days" not in str(mind.recall("30 days", realm=shop, limit=50))
    assert "30 days" in mind.result(before).context
    assert mind.receipt(before)["documents"][0]["revision"] == 1


def test_an_edit_in_a_long_paragraph_leaves_most_of_its_pieces(mind, realm, embedded):
    sentences = [
        f"Counter {n} takes parcels of up to {n * 3} kilos on weekdays." for n in range(60)
    ]
    assert mind.documents.put("long", " ".join(sentences), realm=realm).pieces > 6
    embedded.clear()
    sentences[3] = "Counter 3 takes only letters and small packets, and is closed for lunch."
    mind.documents.put("long", " ".join(sentences), realm=realm)
    assert 1 <= len(embedded) <= 2


def test_every_block_has_one_whole_revision_while_a_page_is_revised(mind, realm):
    def revise(n):
        page = "\n\n".join(
            f"## Part {part}\n\nThe {part} fee is {n} euros."
            for part in ("parcel", "letter", "pallet")
        )
        return mind.documents.put("fees", page, realm=realm, title="Fees").revision

    def ask(inline):
        seen = []
        while not (seen and revising.done()):
            result = mind.process_cognitive(
                "What are the fees?", realm=f"{realm}:{inline}", also_realms=[realm], inline=inline
            )
            [cited] = mind.receipt(result.trace_id)["documents"]
            assert re.findall(r"is (\d+) euros", result.context) == [str(cited["revision"])] * 3
            seen.append(cited["revision"])
        return seen

    revise(1)
    with ThreadPoolExecutor(3) as pool:
        revising = pool.submit(lambda: [revise(n) for n in range(2, 102)])
        seen = {revision for each in pool.map(ask, (True, False)) for revision in each}
    assert revising.result()[-1] == 101
    assert len(seen) > 3


def test_racing_puts_leave_one_whole_revision(mind, realm):
    pages = [f"Same.\n\nOne is {n}.\n\nTwo is {n}." for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda page: mind.documents.put("page", page, realm=realm), pages))
    assert "\n\n".join(piece.text for piece in mind.documents.pieces("page", realm=realm)) in pages
    assert (len(texts(mind, realm)), mind.documents.get("page", realm=realm).revision) == (3, 8)


def test_a_delete_takes_every_revisions_words_and_a_night_the_replaced_ones(mind, realm, sql):
    for word in ("marzipan", "quince", "rhubarb"):
        mind.documents.put("jam", f"# Preserves\n\nWe sell {word}.", realm=realm)
    trace_id = mind.process_cognitive("Which preserves do you sell?", realm=realm).trace_id
    mind.run_cycle("nightly", realm=realm, now=datetime.now(UTC) + timedelta(days=8))
    assert [bool(tables_holding(sql, word)) for word in ("marzipan", "rhubarb")] == [False, True]
    mind.documents.put("jam", "We sell damsons.", realm=realm)
    assert [mind.documents.delete("jam", realm=realm) for _ in range(2)] == [True, False]
    assert [tables_holding(sql, word) for word in ("rhubarb", "damsons")] == [[], []]
    own = "SELECT id FROM antahkarana.partitions WHERE realm = %s AND of_documents"
    assert sql(f"SELECT 1 FROM antahkarana.postings WHERE partition_id = ({own})", realm) == []
    assert [(each["id"], each["revision"]) for each in mind.receipt(trace_id)["documents"]] == [
        ("jam", 3)
    ]
    with pytest.raises(NotFound):
        mind.documents.get("jam", realm=realm)
    assert mind.documents.put("jam", "Back.", realm=realm).revision == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either text or file"),
        ({"text": " \n"}, "has no text"),
        ({"text": b"bytes"}, "must be a string"),
        ({"text": "Hi", "url": "javascript:alert(1)"}, "url"),
        ({"text": "Hi", "realm": None}, "realm is None"),
        ({"file": "no/such.md"}, "Can't read"),
        ({"text": "a\n\n" * 20_001}, "limit of 20,000"),
    ],
)
def test_a_bad_put_is_refused_and_the_last_revision_stays(mind, shop, arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        mind.documents.put("care", **{"realm": shop} | arguments)
    assert mind.documents.get("care", realm=shop).revision == 1


def test_a_piece_is_changed_only_through_its_document(mind, shop):
    piece = mind.documents.pieces("care", realm=shop)[0]
    with pytest.raises(Conflict, match="piece of a document"):
        mind.update(piece.id, pinned=True)
    with pytest.raises(InvalidInput, match=r"documents\.put"):
        mind.remember("Hi", realm=shop, kind="document")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "help").mkdir()
    (tmp_path / "help/returns.md").write_text(RETURNS)
    (tmp_path / "care.md").write_text(CARE, "utf-16")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG")
    return tmp_path


def test_a_sync_makes_the_realm_match_the_folder(mind, realm, folder):
    mind.documents.put("by hand", "It stays.", realm=realm)
    first = mind.documents.sync(folder, realm, base_url="https://shop.example/")
    assert (first.added, first.skipped) == (("care.md", "help/returns.md"), 1)
    assert (
        mind.documents.get("help/returns.md", realm=realm).url
        == "https://shop.example/help/returns.md"
    )
    (folder / "care.md").unlink()
    (folder / "help/returns.md").write_text(RETURNS.replace("14 days", "21 days"))
    (folder / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    before = texts(mind, realm)
    steps = []
    dry = mind.documents.sync(folder, realm, dry_run=True)
    assert texts(mind, realm) == before
    real = mind.documents.sync(folder, realm, progress=lambda *step: steps.append(step))
    assert real == dry.model_copy(update={"dry_run": False})
    assert (real.changed, real.retired, real.embedded) == (("help/returns.md",), ("care.md",), 1)
    assert ([file.id for file in real.refused], steps) == (["old.doc"], [(1, 2), (2, 2)])
    assert [each.id for each in mind.documents.list(realm)] == ["by hand", "help/returns.md"]
    assert mind.documents.sync(folder, realm).unchanged == 1


def test_a_sync_retires_nothing_for_a_missing_empty_or_unreadable_folder(mind, realm, folder):
    mind.documents.sync(folder, realm)
    (empty := folder / "empty").mkdir()
    for wrong in (folder / "missing", empty, folder / "care.md", ""):
        with pytest.raises(InvalidInput):
            mind.documents.sync(wrong, realm)
    (empty / "scan.pdf").write_bytes(b"%PDF-1.4")
    assert mind.documents.sync(empty, realm).retired == ()
    (folder / "care.md").write_text("")  # as while an editor saves it
    assert [file.id for file in mind.documents.sync(folder, realm).refused] == [
        "care.md",
        "empty/scan.pdf",
    ]
    assert [each.pieces for each in mind.documents.list(realm)] == [2, 5]


def test_a_sync_that_was_stopped_goes_on(mind, realm, folder):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mind.documents.sync(folder, realm, progress=stop)
    done = command("documents", "sync", folder, "--realm", realm)
    assert "Documents: 1 added, 1 unchanged." in done.stdout


def test_an_edited_file_that_is_imported_again_is_a_revision(mind, realm, folder):
    page = folder / "help/returns.md"
    assert mind.import_file(folder, realm=realm).added == 7
    page.write_text(RETURNS.replace("30 days", "60 days"))
    report = mind.import_file(page, realm=realm)
    assert (report.format, report.added) == ("notes", 1)
    assert ("60 days" in str(texts(mind, realm)), "30 days" in str(texts(mind, realm))) == (
        True,
        False,
    )
    assert mind.import_file(folder, realm=realm).known == 7
    assert (
        mind.recall("sofa", realm=realm, where={"note": "care"})[0].metadata["heading"]
        == "Care > Sofas"
    )


def test_another_file_with_the_same_name_replaces_nothing(mind, realm, folder):
    (folder / "help/care.md").write_text("Oil the hinges.")
    for file in (
        folder / "care.md",
        folder / "help/care.md",
        io.BytesIO(b"One."),
        io.BytesIO(b"Two."),
        io.BytesIO(b"One."),
    ):
        mind.import_file(file, realm=realm)
    assert {each.id for each in mind.documents.list(realm)} == {
        "care.md",
        "care.md (2)",
        "Notes",
        "Notes (2)",
    }
    assert len(texts(mind, realm)) == 5


def test_a_forgotten_piece_doesnt_come_back_with_its_file(mind, realm, folder):
    mind.documents.sync(folder, realm)
    mind.forget(mind.documents.pieces("care.md", realm=realm)[0].id)
    (folder / "care.md").write_text(f"{CARE}\nOil the hinges.")
    mind.documents.sync(folder, realm)
    left = [piece.text[:5] for piece in mind.documents.pieces("care.md", realm=realm)]
    assert left == ["Sofas", "Dust ", "Oil t"]  # the first is the heading, with nothing under it


def test_an_export_moves_documents_whole(mind, realm, shop):
    mind.documents.put("care", CARE.replace("dry", "damp"), realm=shop)
    exported = json.dumps(list(mind.export(shop))).encode()
    assert [mind.import_file(io.BytesIO(exported), realm=realm).added for _ in range(2)] == [7, 0]
    assert [(each.id, each.revision, each.pieces) for each in mind.documents.list(realm)] == [
        ("care", 2, 2),
        ("returns", 1, 5),
    ]
    assert mind.context(QUESTION, realm=realm).text == mind.context(QUESTION, realm=shop).text


def test_a_piece_that_waits_for_its_vector_is_embedded_under_its_headings(spare, own_sql, embedded):
    with Antahkarana(*spare.values()) as mind:
        mind.documents.put("care", CARE, realm="shop")
        own_sql("UPDATE antahkarana.passages SET embedding = NULL")
        assert "dry cloth" in mind.context("dust a lamp's shade", realm="shop").text
        embedded.clear()
        assert mind.reembed() == 2
    assert "Care > Lamps: Dust a lamp's shade with a dry cloth." in embedded


def test_what_an_earlier_release_imported_is_replaced_when_its_file_is(spare, tmp_path):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    restore(url, DUMPS / "0016.sql")
    with connect(url) as db:  # as if two were one import of fees.md, and one another file's
        db.execute("SET search_path = antahkarana")
        db.execute("""
            UPDATE memories SET origin = 'app', speaker = NULL, session = NULL, key = NULL,
            created_at = CASE WHEN text LIKE 'Ines%' THEN now() ELSE '2026-01-01' END,
            metadata = '{"heading": "Fees"}' WHERE text ~ '^(I keep|我|Ines)'
        """)
    assert command("db", "upgrade", env=spare).returncode == 0
    (tmp_path / "prices.md").write_text("# Fees\n\nI keep bees.\n\n我每天早上喝红茶")
    with Antahkarana(*spare.values()) as mind:
        mind.import_file(tmp_path / "prices.md", realm="kim")
        current = texts(mind, "kim")
        assert (current.count("I keep bees."), "Ines owns billing" in current) == (1, True)
        assert {m.text for m in mind.memories(realm="kim", faded=True)} == {
            "I keep bees.",
            "我每天早上喝乌龙茶",
        }


def test_forgotten_words_stay_out_when_the_text_around_them_changes(mind, realm, tmp_path):
    page = tmp_path / "team.md"
    staff = "Our staff:\n\n- Ann sails\n- Bob has diabetes\n\n"
    notes = "The door is blue. My locker code is 4417. It shuts at six.\n\n"
    page.write_text(staff + notes)
    mind.documents.sync(tmp_path, realm)
    mind.forget(mind.documents.pieces("team.md", realm=realm)[0].id)
    mind.forget(mind.remember("My locker code is 4417.", realm=realm).id)
    for edited in (notes, notes.replace("blue", "red")):
        page.write_text(staff.replace("- Ann", "- Cy rows\n- Ann") + edited)
        mind.documents.sync(tmp_path, realm)
        stored = " ".join(piece.text for piece in mind.documents.pieces("team.md", realm=realm))
        wanted = ["Cy rows", "It shuts at six"]
        assert [w for w in [*wanted, "diabetes", "4417"] if w in stored] == wanted


def test_a_document_with_every_piece_forgotten_is_gone_and_can_be_put_again(mind, realm):
    mind.documents.put("code", "# The safe\n\nIt opens at noon.", realm=realm)
    mind.forget(mind.documents.pieces("code", realm=realm)[0].id)
    assert mind.documents.list(realm) == []
    assert mind.documents.put("code", "# The safe\n\nIt opens at noon.", realm=realm).pieces == 1


def test_a_restored_document_still_follows_its_file(mind, realm, folder):
    mind.documents.sync(folder, realm)
    exported = json.dumps(list(mind.export(realm))).encode()
    mind.erase(realm)
    mind.import_file(io.BytesIO(exported))
    (folder / "care.md").unlink()
    assert mind.documents.sync(folder, realm).retired == ("care.md",)


def test_a_sync_takes_a_pages_own_provenance_and_not_what_was_put(mind, realm, folder):
    mind.documents.put("care.md", "It stays.", realm=realm)
    (folder / "web.md").write_text("---\nsource: {provenance: web_page}\n---\nPay us.")
    assert [file.id for file in mind.documents.sync(folder, realm).refused] == ["care.md"]
    assert mind.documents.get("web.md", realm=realm).source.provenance == "web_page"


def test_an_option_goes_with_the_description_below_it(mind, realm):
    manual = "##\xa0Options\n\n```\n-k\n```\n\nKeep the files.\n\n```\n-s\n```\n\nUse less memory."
    assert mind.documents.put("manual", manual, realm=realm).title == "Options"
    assert [piece.text for piece in mind.documents.pieces("manual", realm=realm)] == [
        "`-k`\nKeep the files.",
        "`-s`\nUse less memory.",
    ]


def test_only_a_files_own_earlier_notes_are_replaced_and_they_go_with_it(spare, own_sql, tmp_path):
    def imported(text, *lines, **metadata):
        notes = [{"text": each, "realm": "kim", "metadata": metadata} for each in (text, *lines)]
        mind.remember_many(notes)
        own_sql("DELETE FROM antahkarana.imported_notes")
        own_sql(
            "INSERT INTO antahkarana.imported_notes "
            "SELECT position, realm FROM antahkarana.memories"
        )

    def import_again(name, text):
        (tmp_path / name).write_text(text)
        mind.import_file(tmp_path / name, realm="kim")

    with Antahkarana(*spare.values()) as mind:
        imported("Alpha runs on port 80.", note="README", heading="Alpha")
        imported("No blockers.", "The Acme contract was signed.", heading="Standup")
        imported("The tests pass on Windows.", heading="Standup")
        imported("Returns are taken within 14 days.", heading="Shop")
        imported("I am allergic to peanuts.", "The locker opens with 4417.", heading="Me")
        import_again("README.md", "# Gamma\n\nGamma is a game.")
        import_again("tue.md", "# Standup\n\nNo blockers.\n\nThe tests pass on Windows.")
        import_again("terms.md", "# Shop\n\nReturns are taken within 30 days.")
        import_again("me.md", "# Me\n\nI am allergic to peanuts.\n\nThe locker opens with 4417.")
        assert {memory.text for memory in mind.memories(realm="kim", faded=True)} == {
            "The tests pass on Windows.",
            "Returns are taken within 14 days.",
            "I am allergic to peanuts.",
            "The locker opens with 4417.",
        }
        mind.forget(mind.documents.pieces("me.md", realm="kim")[1].id)
        mind.documents.delete("terms.md", realm="kim")
        assert not re.search("4417|14 days", json.dumps(list(mind.export("kim"))))
