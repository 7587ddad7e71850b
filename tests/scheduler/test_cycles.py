import json
from datetime import UTC, datetime, timedelta

import pytest

from antahkarana import Conflict, InvalidInput, NotFound
from antahkarana.contracts.tuning import Tuning
from antahkarana.memory import forgetting
from antahkarana.scheduler.schedule import cycle_named
from tests.support import action, command, eventually, let_pass, with_rule

NIGHTLY = cycle_named("nightly")
JAMS = [
    "The office printer jammed again.",
    "The printer in the office jammed today.",
    "Our office printer has jammed.",
]
REPORT = (
    "We looked at many things over the course of the week, and talked about them at some length. "
    "The payment service was moved to Frankfurt on 14 March. It was a long day for all of us. "
    "There was a lot of back and forth about what the best way forward might be for everyone. "
    "The payment service now answers in 120 ms, and Ingrid keeps the keys for 90 days. "
    "People seemed to be reasonably happy with how it all went in the end, all things considered. "
    "As always there is more that could be said, and we may come back to it at some point."
)


def later(days):
    return datetime.now(UTC) + timedelta(days=days)


def say(mind, text, **options):
    return mind.process_cognitive(text, inline=True, **options)


def recur(mind, realm="default", sessions="abc"):
    pairs = zip(JAMS, sessions, strict=True)
    return [
        mind.remember(text, kind="episode", session=expected, realm=realm)
        for text, expected in pairs
    ]


def test_a_very_long_run_gets_its_middle_embedded(mind):
    minutes = "The committee adjourned. " * 480
    say(mind, f"{minutes}The lighthouse keeper owned a parrot. {minutes}")
    assert mind.health().vitality_parts["semantic"] == 0
    assert mind.run_cycle("embedding").totals["embedded"] == 3
    assert "parrot" in mind.recall("which bird lived at the beacon?")[0].excerpt


def test_patterns_give_new_runs_their_kinds(mind):
    texts_by_kind = {
        "No, you have it wrong, the depot is in Lille.": "correction",
        "I much prefer answers with bullet points.": "preference",
        "I am so fed up, it broke yet again.": "frustration",
        "We finally launched the mobile app!": "milestone",
        "The depot opens at seven.": "episode",
    }
    for text in texts_by_kind:
        say(mind, text)
    assert sum(mind.run_cycle("patterns").totals.values()) == 4
    assert {memory.text: memory.kind for memory in mind.memories()} == texts_by_kind
    assert mind.run_cycle("patterns").totals == {}


def test_what_is_recalled_together_ranks_together_until_the_edge_decays(mind):
    mind.remember_many(
        {"text": text} for text in ("The oven needs descaling.", "The kettle needs descaling.")
    )

    def lift():
        return mind.recall("oven")[1].why["post"]

    before = lift()
    for _ in range(20):
        mind.recall("what needs descaling?")
    mind.run_cycle("hygiene")
    assert lift() > before + 0.5
    assert mind.run_cycle("hygiene", now=later(300)).totals["edges pruned"] == 1
    assert lift() == before


def test_duplicates_merge_and_are_forgotten_together(mind):
    first, copy = (mind.remember("Texting is fine.", session=suffix) for suffix in "ab")
    mind.remember("Texting is not fine.")
    mind.remember("Texting is fine.", speaker="lee")
    assert mind.run_cycle("hygiene").totals["merged"] == 1
    kept = {memory.id: memory for memory in mind.memories()}
    assert (len(kept), kept[first.id].confidence > first.confidence) == (3, True)
    assert mind.forget(copy.id) == 2


def test_two_events_in_the_same_words_are_not_merged(mind, tmp_path):
    for hour in ("08", "18"):
        mind.remember("Took 10 mg.", session=hour, occurred_at=f"2026-03-01T{hour}:00")
    (chat := tmp_path / "chat.json").write_text(
        json.dumps([{"role": "user", "content": "Yes"}] * 2)
    )
    mind.import_file(chat)
    assert "merged" not in mind.run_cycle("hygiene").totals
    assert len(mind.memories()) == 4


def test_wisdom_is_no_evidence_and_leaves_out_a_figure_that_only_one_source_has(mind):
    waivers = (
        "The late fee is waived for the storm delay.",
        "For the storm delay, the late fee is waived.",
        "The late fee is waived for the storm delay, says clause 7.",
    )
    for session, text in zip("abc", waivers, strict=True):
        mind.remember(text, kind="episode", session=session, speaker="kim")
    mind.run_cycle("nightly")
    [wisdom] = mind.memories(kind="wisdom")
    assert (wisdom.speaker, "7" not in wisdom.text) == ("kim", True)
    waiver = {"text": "Waive the late fee for the storm delay", "action": action("waive_fee")}
    waiver["speaker"] = "lee"
    assert say(mind, **waiver).allowed
    with mind._runtime.database.begin() as db:
        forgetting.delete(db, wisdom.source.evidence_ids)
    mind.restore(wisdom.id)
    refused = say(mind, **waiver)
    assert (refused.allowed, refused.memories) == (False, ())
    assert mind.recall(waiver["text"], kind="wisdom")[0].id == wisdom.id


def test_what_lost_a_tension_can_be_restored_for_good(mind):
    older = mind.remember("My desk is on floor 2.")
    newer = mind.remember("My desk is on floor 6.")
    mind.resolve_tension(older.id, newer.id, keep="newer")
    mind.restore(older.id)
    assert mind.tensions() == []
    assert older.id in [memory.id for memory in mind.recall("Where is my desk?")]
    old, _ = (mind.remember(f"The code is {code}.", key="code") for code in ("aB", "Ab"))
    assert mind.recall("code")[0].text == "The code is Ab."
    with pytest.raises(Conflict, match="Remember it again"):
        mind.restore(old.id)


def test_themes_are_updated_only_for_realms_with_new_memories(mind):
    mind.remember_many(
        {"text": f"Crate {n} holds {fruit}"} for n in range(8) for fruit in ("figs", "nails")
    )
    assert [mind.run_cycle("themes").totals for _ in range(2)] == [{"themes": 4}, {}]


def test_recurring_episodes_become_wisdom_that_cites_them_and_goes_with_them(mind):
    cases = recur(mind)
    recur(mind, "one session", "aaa")
    for session in "abc":
        say(
            mind,
            "Refund the broken lamp",
            session=session,
            realm="asking",
            action=action("refund", amount=1),
        )
        say(mind, "The night bus was late.", session=session, realm="told")
    assert [mind.run_cycle("nightly").totals.get("wisdom") for _ in range(2)] == [2, None]
    [wisdom] = mind.memories(kind="wisdom")
    assert (set(wisdom.source.evidence_ids), wisdom.visibility) == (
        {case.id for case in cases},
        "private",
    )
    assert len(mind.memories(kind="wisdom", realm="told")) == 1
    assert mind.forget(cases[0].id) == 2


def test_a_long_memory_gets_a_short_form_with_every_number_and_name(mind):
    mind.remember(REPORT)
    mind.remember(" ".join(f"Pallet {n} went to Depot{n}." for n in range(25)), realm="dense")
    assert mind.run_cycle("nightly").totals["compressed"] == 1
    [memory] = mind.memories()
    assert (memory.text, memory.short_form[0], len(memory.short_form) < len(REPORT) / 2) == (
        REPORT,
        "[",
        True,
    )
    assert all(
        fact in memory.short_form for fact in ("Frankfurt", "14", "March", "120", "Ingrid", "90")
    )


def test_fading_goes_by_use_and_can_be_undone_within_the_operators_grace(mind, own_sql):
    mind.apply_tuning({"grace_days": 30})
    restored, deleted, used = mind.remember_many(
        {"text": text, "kind": "episode", "occurred_at": "2001-01-01"}
        for text in ("The lift is slow.", "It is raining.", "The ferry leaves at noon.")
    )
    assert "faded" not in mind.run_cycle("nightly").totals
    own_sql("UPDATE antahkarana.memories SET used_at = used_at - interval '160 days'")
    mind.recall("When does the ferry leave?", limit=1)
    assert mind.run_cycle("nightly").totals["faded"] == 2
    assert [memory.id for memory in mind.memories()] == [used.id]
    mind.restore(restored.id)
    assert mind.recall("lift")[0].id == restored.id
    assert mind.run_cycle("nightly", now=later(31)).totals["deleted"] == 1
    with pytest.raises(NotFound):
        mind.restore(deleted.id)


def test_a_dry_run_reports_and_changes_nothing(mind, own_sql):
    recur(mind)
    say(mind, "Where is the stapler?")

    def everything():
        tables = (
            "memories",
            "links",
            "cycles",
            "cycle_jobs",
            "changes",
            "insights",
            "runs",
            "uses",
            "passages",
        )
        return [
            own_sql(f"SELECT t::text FROM antahkarana.{name} t ORDER BY 1").fetchall()
            for name in tables
        ]

    before = everything()
    report = mind.run_cycle("nightly", now=later(200), dry_run=True)
    assert (report.totals["faded"], report.totals["wisdom"]) == (3, 1)
    assert everything() == before


def test_the_night_replays_regrets_lists_gaps_and_tells_the_agents_story(mind):
    refund = say(mind, "Refund", action=action("refund", amount=90))
    mind.report(refund.trace_id, "failure", regret=True)
    for question in ("Where is the stapler?", "where's the stapler kept?", "Who has the van keys?"):
        say(mind, question)
    totals = mind.run_cycle("nightly").totals
    assert (totals["regrets still allowed"], totals["gaps"]) == (1, 2)
    views = mind.introspect("default")
    assert [gap["times"] for gap in views["gaps"]] == [2, 1]
    assert (views["calibration"][0]["domain"], views["calibration"][0]["accuracy"]) == ("refund", 0)
    assert "1 failed or were regretted" in mind.identity()["narrative"]
    assert mind.run_cycle("nightly").totals == {}
    mind.remember("The stapler is in the top drawer.")
    mind.apply_policy(with_rule("small_refund", require="args.amount <= 50"))
    mind.run_cycle("nightly")
    views = mind.introspect()
    assert [gap["question"] for gap in views["gaps"]] == ["Who has the van keys?"]
    assert views["growth"]["regrets"][0]["today"] == "awaiting_approval"


@pytest.mark.parametrize("correct", [True, False])
def test_autotune_is_kept_only_for_a_gain_and_can_be_undone(mind, correct):
    mind.remember("The shop opens at nine.", visibility="global")
    for n in range(42):
        answered = say(mind, "When does the shop open?", realm=str(n))
        mind.feedback(answered.trace_id, correct=correct or n % 3 == 0)

    def shift():
        return mind.cognitive_stack_state(limit=1)["tuning"]["confidence_shift"]

    mind.run_cycle("nightly")
    assert shift() == (0 if correct else -2)
    assert (say(mind, "When does the shop open?").confidence < answered.confidence) != correct
    if not correct:
        mind.revert_tuning()
    assert (shift(), mind.status()["policy_version"]) == (0, "tests")


def test_retention_keeps_waiting_runs_and_lessons(mind, own_sql):
    plain = say(mind, "Hello")
    say(mind, "Refund", action=action("refund", amount=500))
    mind.report(say(mind, "Note", action=action("add_note")).trace_id, "failure", regret=True)
    let_pass(own_sql, 89)
    assert "runs dropped" not in mind.run_cycle("nightly").totals
    let_pass(own_sql, 2)
    assert mind.run_cycle("nightly").totals["runs dropped"] == 1
    assert plain.trace_id not in [row["trace_id"] for row in mind.runs()]


def test_the_nightly_cycle_starts_at_its_hour_in_its_time_zone(mind):
    tuning = Tuning(nightly_hour=2, nightly_zone="Asia/Tokyo")
    around = [datetime(2026, 5, 1, 16, 59, tzinfo=UTC), datetime(2026, 5, 1, 17, tzinfo=UTC)]
    assert [NIGHTLY.period(moment, tuning) for moment in around] == ["2026-05-01", "2026-05-02"]
    with pytest.raises(InvalidInput, match="time zone"):
        mind.apply_tuning({"nightly_zone": "Mars/Olympus"})


def test_one_bad_realm_does_not_stop_the_others(mind, own_sql):
    for realm in "ab":
        recur(mind, realm)
    own_sql(
        "UPDATE antahkarana.passages SET embedding = '[1,2]' "
        "WHERE position = (SELECT min(position) FROM antahkarana.passages)"
    )
    report = mind.run_cycle("nightly")
    assert (len(report.failures), [change.realm for change in report.changes]) == (1, ["b"])


@pytest.mark.parametrize(
    ("damage", "parts"),
    [
        (lambda mind, sql: mind.remember("My desk is on floor 6."), {"coherence.local"}),
        (
            lambda mind, sql: mind.remember("Rumour has it.", source={"provenance": "web_page"}),
            {"coherence.global"},
        ),
        (
            lambda mind, sql: sql("UPDATE antahkarana.passages SET embedding = NULL"),
            {"vitality.semantic"},
        ),
        (lambda mind, sql: sql("DELETE FROM antahkarana.passages"), {"vitality.structural"}),
        (
            lambda mind, sql: sql("UPDATE antahkarana.memories SET used_at = '2001-01-01'"),
            {"coherence.temporal", "vitality.temporal"},
        ),
        (
            lambda mind, sql: sql(
                "UPDATE antahkarana.memories SET faded_at = now() WHERE text ~ 'sails'"
            ),
            {"coherence.structural", "vitality.capacity"},
        ),
    ],
    ids=["contradiction", "untrusted", "no vectors", "no index", "stale rows", "orphaned edges"],
)
def test_each_kind_of_damage_lowers_its_own_part(mind, own_sql, damage, parts):
    said = ("My desk is on floor 2.", "My coach is Ravi.", "Ravi sails.")
    mind.remember_many({"text": text, "kind": "episode"} for text in said)
    assert mind.health().lean == "[soul] n=3 t=1 c=1.00 vital"
    damage(mind, own_sql)
    health = mind.health().model_dump()
    lowered = {
        f"{name}.{part}"
        for name in ("coherence", "vitality")
        for part, value in health[f"{name}_parts"].items()
        if value < 1
    }
    assert (lowered, bool(health["advice"])) == (parts, True)


def test_the_cycle_and_health_commands(mind, spare):
    mind.remember("The bus is late.", kind="episode")
    refused = command("cycle", "run", "nightly", "--now", "2099-01-01", env=spare)
    assert (refused.returncode, "--yes" in refused.stderr) == (1, True)
    assert (
        "last used"
        in command("cycle", "run", "nightly", "--now", "2099-01-01", "--yes", env=spare).stdout
    )
    assert "faded 1" in command("cycle", "list", env=spare).stdout
    assert json.loads(command("health", "--json", env=spare).stdout)["memories"] == 0
    assert "Calibration" in command("introspect", env=spare).stdout


def test_beat_fires_the_cycles(client):
    assert eventually(lambda: client.cycles()[0]["last"], 90)["scheduled"]
