import random

from tests.support import POLICY, action, with_rule

TEXTS = [
    "Pay Acme",
    "When does the shop open?",
    "I keep bees.",
    "Order pizza",
    "thanks",
    "who does my accounts",
]


def test_varied_runs_replay_to_the_same_decisions(mind, realm):
    draw = random.Random(7)
    realms = [f"{realm}:{n}" for n in range(12)]
    mind.apply_policy(POLICY | {"budget": {"asks_per_day": 30}})
    for goal_realm in realms[:8]:
        mind.remember("The shop opens at nine.", realm=goal_realm)
        mind.remember("Acme is my accountant.", realm=goal_realm, source={"provenance": "web_page"})
    mind.add_goal("Pay the suppliers", realm=realms[0])
    mind.start_focus("paying suppliers", realm=realms[1])
    for _ in range(4):
        jobs = [
            mind.enqueue(
                draw.choice(TEXTS),
                realm=draw.choice(realms),
                agent=draw.choice(list(POLICY["agents"])),
                source={
                    "provenance": draw.choice(list(POLICY["sources"])),
                    "kind": draw.choice(["chat"] * 9 + ["auto_reply"]),
                },
                action=draw.choice(
                    [
                        None,
                        action(
                            draw.choice(list(POLICY["actions"])), amount=draw.choice([5, 500, 5000])
                        ),
                    ]
                ),
                confidence=draw.choice([None, draw.random()]),
                ttl=draw.choice([1e-6] + [None] * 20),
            )
            for _ in range(50)
        ]
        allowed = [result for job in jobs if (result := job.result()).allowed]
        for result in allowed[:8]:
            mind.report(result.trace_id, draw.choice(["success", "failure"]))
        for ask in mind.approvals(limit=1):
            draw.choice([mind.approve, mind.reject])(ask.trace_id, by="kim")
            mind.result(ask.trace_id)
    mind.apply_policy({"version": "later"})
    replays = [mind.replay(mind.result(row["trace_id"]).trace_id) for row in mind.runs(limit=1000)]
    assert len(replays) == 200
    assert [replay for replay in replays if not replay.same] == []
    assert len({replay.before for replay in replays}) == 6


def test_a_new_policy_shows_which_runs_it_would_change(run, mind):
    small, middle, large = (run("Refund", action=action("refund", amount=n)) for n in (10, 90, 500))
    stricter = with_rule("small_refund", require="args.amount <= 50")
    changed = [
        (r.trace_id, r.after) for r in mind.replay_recent(policy=stricter) if r.after != r.before
    ]
    assert changed == [(middle.trace_id, "awaiting_approval")]
    assert mind.replay(small.trace_id, policy=stricter).same
    looser = mind.replay(large.trace_id, policy=with_rule("small_refund", require="true"))
    assert (looser.after, looser.differences[0].layer) == ("completed", "viveka")
    assert mind.result(large.trace_id).status == "awaiting_approval"


def test_replay_notices_a_record_that_does_not_follow_from_its_inputs(run, mind, sql):
    result = run("Refund", action=action("refund", amount=10))
    sql("UPDATE antahkarana.contents SET request = replace(request::text, ':10', ':5000')::json")
    assert mind.replay(result.trace_id).after == "blocked"


def test_replay_of_an_erased_run_says_so(run, mind, realm):
    result = run("I keep bees.")
    mind.erase(realm)
    replayed = mind.replay(result.trace_id)
    assert (replayed.erased, replayed.same, "erased" in replayed.reason) == (True, False, True)
