"""Random mixes of the gate's calls over several realms, on real Postgres."""

import math
import uuid
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from antahkarana import Conflict
from antahkarana.models.runs import progress
from tests.support import action

REALMS = st.sampled_from("abc")
AMOUNTS = st.sampled_from([40, 250, 250, 800])
LIMITS = st.sampled_from([None, 300, 550])
PEOPLE = st.sampled_from(["ana", "bo"])
TEXTS = st.sampled_from(["Returns take 30 days.", "The lamp is broken."])
OWN_ROWS = {
    "runs": "realm = %s",
    "memories": "realm = %s",
    "ledger": "realm = %s",
    "asks": "realm = %s",
    "early_answers": "realm = %s",
    "reservations": "realm = %s",
    "votes": "run_id IN (SELECT id FROM antahkarana.runs WHERE realm = %s)",
    "charges": "run_id IN (SELECT id FROM antahkarana.runs WHERE realm = %s)",
    "contents": "run_id IN (SELECT id FROM antahkarana.runs WHERE realm = %s)",
    "impressions": "run_id IN (SELECT id FROM antahkarana.runs WHERE realm = %s)",
}


@dataclass
class Proposal:
    trace_id: str
    realm: str
    amount: int
    stopped: bool = False
    claimed: bool = False
    counts: bool = False
    """Towards its realm's limit."""


class Gate(RuleBasedStateMachine):
    proposals = Bundle("proposals")

    def __init__(self, mind, sql, seen):
        super().__init__()
        self.mind = mind
        self.sql = sql
        self.seen = seen
        self.suffix = uuid.uuid4().hex[:8]
        self.all_proposals = []
        self.spare_yeses = Counter()
        self.halts = {}
        self.said_yes = defaultdict(set)

    @initialize(target=proposals, stakes=st.sampled_from([0.3, 0.7]), limit=LIMITS, amount=AMOUNTS)
    def start(self, stakes, limit, amount):
        self.stakes = stakes
        self.change_the_policy(1000, limit)
        self.edit_and_claim("b", amount, ["ana"])
        return self.propose("a", 250, "The lamp is broken.", None)

    @rule(cap=st.sampled_from([100, 500, 1000]), limit=LIMITS)
    def change_the_policy(self, cap, limit):
        self.cap = cap
        rules = [
            {"id": "cap", "require": f"args.amount <= {cap}"},
            {"id": "small", "require": "args.amount <= 100", "otherwise": "ask"},
            {"id": "large", "require": "args.amount <= 500", "otherwise": "ask", "quorum": 2},
        ]
        actions = {"refund": {"stakes": self.stakes}}
        self.limit = limit
        limits = (
            [{"id": "total", "sum": "args.amount", "max": limit, "window": "1d"}] if limit else []
        )
        self.mind.apply_policy(
            {"version": str(cap), "actions": actions, "rules": rules, "limits": limits}
        )

    @rule(realm=REALMS, proposal=proposals)
    def halt_or_lift(self, realm, proposal):
        if halt := self.halts.pop(realm, None):
            self.mind.lift_halt(halt.id)
        else:
            self.halts[realm] = self.call(realm, self.mind.halt)
        self.claim(proposal)

    @rule(
        target=proposals,
        realm=REALMS,
        amount=AMOUNTS,
        text=TEXTS,
        speaker=st.sampled_from([None, "assistant"]),
    )
    def propose(self, realm, amount, text, speaker):
        options = {"speaker": speaker, "action": action("refund", amount=amount), "inline": True}
        result = self.call(realm, self.mind.process_cognitive, text, **options)
        self.all_proposals.append(Proposal(result.trace_id, realm, amount, result.blocked))
        return self.all_proposals[-1]

    @rule(target=proposals, realm=REALMS, by=PEOPLE, early=st.booleans())
    def get_a_yes_and_claim(self, realm, by, early):
        """The whole path in one step, which single steps would seldom complete."""
        if early:
            self.record_an_answer(realm, 250, True, by, 1)
        proposal = self.propose(realm, 250, "The lamp is broken.", None)
        if not early:
            self.answer(proposal, True, by)
        self.claim(proposal)
        return proposal

    @rule(proposal=proposals, approved=st.booleans(), by=PEOPLE)
    def answer(self, proposal, approved, by):
        answer = self.mind.approve if approved else self.mind.reject
        with suppress(Conflict):
            recorded = self.only_in(proposal.realm, lambda: answer(proposal.trace_id, by=by))
            proposal.stopped |= not recorded.approved
            self.spare_yeses[proposal.realm, proposal.amount] += recorded.first and approved
            self.said_yes[proposal.realm, proposal.amount] |= {by} if approved else set()

    @rule(target=proposals, realm=REALMS, amount=AMOUNTS, people=st.lists(PEOPLE, max_size=2))
    def edit_and_claim(self, realm, amount, people):
        """One person says yes to 600, another edits that, and then some more say yes."""
        proposal = self.propose(realm, 600, "The lamp is broken.", None)
        self.answer(proposal, True, "ana")
        with suppress(Conflict):
            edit = partial(self.mind.approve, proposal.trace_id, "bo", arguments={"amount": amount})
            if self.only_in(realm, edit).first:
                proposal.amount = amount
                proposal.stopped |= self.mind.result(proposal.trace_id).blocked
                self.said_yes[realm, amount].add("bo")
                self.spare_yeses[realm, amount] += 1
                self.seen["edited"] += 1
        for by in people:
            self.answer(proposal, True, by)
        self.claim(proposal)
        return proposal

    @rule(realm=REALMS, amount=AMOUNTS, approved=st.booleans(), by=PEOPLE, times=st.integers(1, 2))
    def record_an_answer(self, realm, amount, approved, by, times):
        refund = action("refund", amount=amount)
        for _ in range(times):
            self.call(realm, self.mind.record_answer, refund, approved=approved, by=by)
        self.spare_yeses[realm, amount] += approved
        self.said_yes[realm, amount] |= {by} if approved else set()
        for proposal in self.all_proposals:
            proposal.stopped |= not approved and (proposal.realm, proposal.amount) == (
                realm,
                amount,
            )

    @rule(proposal=proposals)
    def claim(self, proposal):
        if not self.only_in(proposal.realm, lambda: self.mind.claim(proposal.trace_id)):
            self.seen["refused"] += 1
            return
        assert not proposal.claimed
        assert not proposal.stopped
        assert proposal.amount <= self.cap
        assert proposal.realm not in self.halts
        assert proposal.amount <= 500 or len(self.said_yes[proposal.realm, proposal.amount]) == 2
        proposal.claimed = proposal.counts = True
        same_realm = (each for each in self.all_proposals if each.realm == proposal.realm)
        assert sum(each.amount for each in same_realm if each.counts) <= (self.limit or math.inf)
        self.seen["claimed"] += 1
        if proposal.amount > 100:
            self.seen["claimed on a yes"] += 1
            self.spare_yeses[proposal.realm, proposal.amount] -= 1
            assert self.spare_yeses[proposal.realm, proposal.amount] >= 0

    @rule(proposal=proposals, outcome=st.sampled_from(["success", "failure"]))
    def report(self, proposal, outcome):
        with suppress(Conflict):
            self.only_in(proposal.realm, lambda: self.mind.report(proposal.trace_id, outcome))
            proposal.claimed = True
            proposal.counts &= outcome == "success"

    @rule(proposal=proposals)
    def expire(self, proposal):
        """Move its deadlines into the past, and do what the sweep then does."""
        self.sql(
            "UPDATE antahkarana.ledger SET claimable_until = now() "
            "WHERE run_id = %s AND claimable_until IS NOT NULL",
            proposal.trace_id,
        )
        self.sql("UPDATE antahkarana.runs SET expires_at = now() WHERE id = %s", proposal.trace_id)
        with self.mind._runtime.database.begin() as db:
            woken = progress.resume(db, [uuid.UUID(proposal.trace_id)])
        self.only_in(proposal.realm, lambda: self.mind._services.runs.resume_runs(woken))
        proposal.stopped = True

    @rule(realm=REALMS, other=REALMS, text=TEXTS)
    def share(self, realm, other, text):
        self.call(realm, self.mind.remember, text, shared_with=[other + self.suffix])

    @rule(realm=REALMS)
    def forget(self, realm):
        for memory in self.call(realm, self.mind.memories)[:1]:
            self.only_in(realm, lambda memory=memory: self.mind.forget(memory.id))
            for proposal in self.all_proposals:  # a later limit can't read a forgotten amount
                proposal.counts &= proposal.realm != realm or bool(self.limit)

    @rule(realm=REALMS)
    def erase(self, realm):
        self.call(realm, self.mind.erase)
        for proposal in self.all_proposals:
            proposal.stopped |= proposal.realm == realm
            proposal.counts &= proposal.realm != realm

    @invariant()
    def each_ended_run_has_one_event(self):
        counts = self.sql(
            """SELECT status NOT IN ('queued', 'running') AND wake_at IS NULL,
                (SELECT count(*) FROM antahkarana.outbox
                 WHERE type = 'run.ended' AND data ->> 'trace_id' = runs.id::text)
            FROM antahkarana.runs WHERE id = ANY(%s::uuid[])""",
            [proposal.trace_id for proposal in self.all_proposals],
        )
        assert all(events == int(ended) for ended, events in counts)

    def call(self, realm, method, *arguments, **options):
        return self.only_in(realm, lambda: method(*arguments, realm=realm + self.suffix, **options))

    def only_in(self, realm, call):
        before = self.rows_outside(realm)
        try:
            return call()
        finally:
            assert self.rows_outside(realm) == before

    def rows_outside(self, realm):
        others = [other + self.suffix for other in "abc" if other != realm]
        rows = " UNION ALL ".join(
            f"SELECT t::text FROM antahkarana.{table} t WHERE {where.replace('%s', 'ANY(%s)')}"
            for table, where in OWN_ROWS.items()
        )
        return sorted(self.sql(rows, *[others] * len(OWN_ROWS)))


def test_no_mix_of_calls_claims_twice_crosses_realms_or_loses_an_ending(alone, own_sql):
    seen = Counter()
    options = settings(max_examples=6, stateful_step_count=30, suppress_health_check=HealthCheck)
    run_state_machine_as_test(lambda: Gate(alone, own_sql, seen), settings=options)
    assert seen["refused"] > 0


def test_the_machines_steps_reach_an_edit_a_claim_a_limit_and_a_halt(alone, own_sql):
    """A few random runs may miss one of these, so one fixed run goes through them all."""
    gate = Gate(alone, own_sql, seen := Counter())
    gate.start(stakes=0.3, limit=None, amount=250)
    gate.change_the_policy(cap=1000, limit=300)
    gate.claim(gate.propose("b", 250, "The lamp is broken.", None))
    gate.halt_or_lift("c", gate.propose("c", 40, "The lamp is broken.", None))
    gate.claim(gate.propose("c", 40, "The lamp is broken.", None))
    gate.each_ended_run_has_one_event()
    assert seen == {"edited": 1, "claimed": 1, "claimed on a yes": 1, "refused": 3}
    assert {summary.rule for summary in alone.rule_summary()} >= {"total", "halt"}
