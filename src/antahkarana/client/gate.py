"""The client's calls on the action gate."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from antahkarana.client.arguments import (
    When,
    parse_cursor,
    parse_limit,
    parse_operator,
    parse_realm,
    parse_realm_filter,
    parse_reason,
    parse_reply,
    parse_run_id,
    parse_since,
)
from antahkarana.client.base import ClientBase, awaitable
from antahkarana.contracts.history import Halt, NewHalt, NewObservation, RuleSummary
from antahkarana.contracts.names import Outcome, OutcomeName
from antahkarana.contracts.request import DEFAULT, Action, Source
from antahkarana.contracts.result import ActionStatus, Answer, AnswerOutcome, Ask, LedgerEntry
from antahkarana.contracts.standing import StandingTerms
from antahkarana.contracts.values import Json, Names, Text
from antahkarana.guard.decorator import F, guard
from antahkarana.guard.gate import Facts
from antahkarana.guard.outcomes import Errors
from antahkarana.policy.loading import load_policy
from antahkarana.runs.approvals import outcomes
from antahkarana.utils.documents import PathOrMapping
from antahkarana.utils.parsing import drop_none, parse, parse_id
from antahkarana.utils.plugins import redact


class GateCalls(ClientBase):
    """The policy, halts, asks, claims and reports."""

    @awaitable
    def apply_policy(self, path_or_dict: PathOrMapping) -> str:
        """Check a policy, store it, and make it current for every worker. Returns its version."""
        return self._services.gate.apply_policy(load_policy(path_or_dict))

    @awaitable
    def policy(self) -> dict[str, Any]:
        """The current policy, as it was written. With none applied, its `version` is `none`."""
        return self._services.gate.policy()

    @awaitable
    def observe(
        self,
        name: str,
        arguments: Mapping[str, Any] | None,
        result: Any,
        *,
        realm: str = DEFAULT,
        session: str | None = None,
        source: Mapping[str, Any] | Source | None = None,
        idempotency_key: str | None = None,
    ) -> None:
        """Record what a tool returned. Rules read it in `seen`, and it can ground an argument.

        It grounds one only if the policy's `sources` trusts its provenance, or else the tool, by
        name. It is not a memory, so it never reaches a context block.
        """
        options = drop_none(
            realm=parse_realm(realm),
            session=session,
            source=source,
            idempotency_key=idempotency_key,
        )
        call = {"name": name, "arguments": {} if arguments is None else arguments, "result": result}
        self._services.gate.observe(parse(NewObservation, call | options))

    @awaitable
    def halt(
        self,
        realm: str | None = None,
        agent: str | None = None,
        action: str | None = None,
        by: str | None = None,
        reason: str | None = None,
    ) -> Halt:
        """Block matching proposals and refuse their claims, on every worker, until it is lifted.

        With no realm, agent or action, it halts every action. Names match in any case. An agent or
        an action that the policy doesn't know raises `InvalidInput`. `by` defaults to the login
        name.
        """
        halt = parse(NewHalt, drop_none(realm=realm, agent=agent, action=action, reason=reason))
        return self._services.gate.halt(halt, parse_operator(by))

    @awaitable
    def lift_halt(
        self,
        halt_id: str,
        by: str | None = None,
        reason: str | None = None,
        *,
        realm: str | None = None,
    ) -> Halt:
        """End a halt. Doing so again changes nothing. With `realm`, no other halt is found."""
        return self._services.gate.lift_halt(
            parse_id(halt_id, "halt"),
            parse_operator(by),
            parse_reason(reason),
            parse_realm_filter(realm),
        )

    @awaitable
    def halts(
        self, *, realm: str | None = None, lifted: bool = False, limit: int = 1_000
    ) -> list[Halt]:
        """The halts that stand, newest first, or with `lifted` the past ones too."""
        return self._services.gate.halts(
            parse_realm_filter(realm),
            lifted=parse(bool, lifted, "lifted"),
            limit=parse_limit(limit),
        )

    @awaitable
    def rule_summary(
        self, *, realm: str | None = None, since: When | None = None
    ) -> list[RuleSummary]:
        """How many runs each rule held, or in shadow mode would have held, most first."""
        return self._services.gate.rule_summary(parse_realm_filter(realm), parse_since(since))

    @awaitable
    def claim(self, trace_id: str, facts: Mapping[str, Any] | None = None) -> bool:
        """Take the one permission to carry out an allowed action.

        It is True exactly once, and only if today's policy still allows the action. Give fresh
        `facts` to have the rules checked on those.
        """
        fresh_facts = None if facts is None else parse(Json, facts, "facts")
        return self._services.claims.claim(parse_run_id(trace_id), fresh_facts)

    @awaitable
    def report(
        self,
        trace_id: str,
        outcome: OutcomeName,
        *,
        regret: bool = False,
        lesson: str | None = None,
    ) -> LedgerEntry:
        """Say how a claimed action went. A regret opens a rollback task and leaves a lesson.

        Report `unknown` when the side effect may have happened. A later report replaces it.
        """
        return self._services.claims.report(
            parse_run_id(trace_id),
            parse(Outcome, outcome, "outcome"),
            parse(bool, regret, "regret"),
            redact(parse(Text, lesson, "lesson")) if lesson else None,
        )

    @awaitable
    def action_status(self, trace_id: str) -> ActionStatus:
        """Whether a run's action was edited or claimed, why a claim failed, and its outcome."""
        receipt = self._services.runs.receipt(parse_run_id(trace_id))
        entry = receipt["action_ledger"] or {}
        return ActionStatus(
            edited=receipt["original_arguments"] is not None,
            claimed=bool(entry.get("claimed_at")),
            refusal=entry.get("refusal"),
            outcome=entry.get("outcome"),
        )

    def guard(
        self,
        action: str,
        *,
        facts: Facts | None = None,
        failures: Errors = (),
        unknown: Errors = (),
        **options: Any,
    ) -> Callable[[F], F]:
        """Gate a function or a generator, plain or async, whose arguments become the action's.

        It is called only if the action is allowed and claimed. Otherwise `ActionHeld` is raised,
        and after an approval `function.resume(trace_id)` makes the call that was approved. A call
        that would be held, and whose arguments can't be rebuilt, raises `InvalidInput`.

        `facts` is called with the same arguments, and if it fails the action is denied. `options`
        are those of `process_cognitive`, and `text`. Each may be a function of the arguments too.

        An error may come after the side effect, so its outcome is `unknown`, and the call keeps its
        room under a limit. `failures` lists the error classes that mean that nothing happened, and
        `unknown` lists exceptions to those.
        """
        return guard(self._blocking(), action, facts, failures, unknown, options)

    @awaitable
    def karma(
        self,
        *,
        realm: str | None = None,
        rollbacks: bool = False,
        limit: int = 50,
        before: str | None = None,
    ) -> list[LedgerEntry]:
        """The ledger's latest actions, or with `rollbacks` those that are still to be undone."""
        return self._services.claims.ledger(
            parse_realm_filter(realm), parse_limit(limit), parse_cursor(before), rollbacks=rollbacks
        )

    @awaitable
    def complete_rollback(self, trace_id: str) -> LedgerEntry:
        """Close a rollback task, once the app has undone the action."""
        return self._services.claims.complete_rollback(parse_run_id(trace_id))

    @awaitable
    def approvals(
        self, realm: str | None = None, *, limit: int = 100, after: str | None = None
    ) -> list[Ask]:
        """The asks that wait for a person in a realm or a tenant, oldest first."""
        return self._services.approvals.waiting(
            parse_realm_filter(realm), parse_limit(limit), parse_cursor(after)
        )

    @awaitable
    def approval(self, trace_id: str) -> Ask | None:
        """A run's ask, or None if the run doesn't wait for a person."""
        return next(iter(self._services.approvals.asks([parse_run_id(trace_id)])), None)

    @awaitable
    def approve(
        self,
        trace_id: str,
        by: str,
        reason: str | None = None,
        arguments: Mapping[str, Any] | None = None,
        *,
        version: int | None = None,
        standing: Mapping[str, Any] | StandingTerms | None = None,
    ) -> Answer:
        """Say yes. Once each asking rule has its quorum, the run resumes.

        `arguments` replaces the action's, voids earlier yeses, and sends it through the whole gate
        again. With the ask's `version`, it raises `Conflict` if someone has edited it since. An
        answer to a settled ask changes nothing, and returns the one that stands. `by` is taken on
        trust, and one whom the policy doesn't let answer raises `NotAnApprover`.

        It raises `AnswerRefused` during a halt, while a limit or a rule over history or time denies
        the action, and for an edit that the policy denies. The ask then waits as it did before.

        With `standing`, as in `{"when": "args.amount <= 300", "for": "7d"}`, it is also a yes to
        later asks of the same rule and action. The rule must permit that.
        """
        reply = parse_reply(True, by, reason, arguments, version, standing)
        return self._services.approvals.answer(parse_run_id(trace_id), reply)

    @awaitable
    def reject(self, trace_id: str, by: str, reason: str | None = None) -> Answer:
        """Say no, which blocks the run. The model can read the reason in `block_reason`."""
        reply = parse_reply(False, by, reason)
        return self._services.approvals.answer(parse_run_id(trace_id), reply)

    @awaitable
    def answer_many(
        self, trace_ids: Sequence[str], *, approved: bool, by: str, reason: str | None = None
    ) -> list[AnswerOutcome]:
        """`approve` or `reject` several asks. Each has its outcome, and no error stops another."""
        reply = parse_reply(approved, by, reason)
        return outcomes(
            parse(Names, trace_ids, "trace_ids"),
            lambda trace_id: self._services.approvals.answer(parse_run_id(trace_id), reply),
        )

    @awaitable
    def withdraw(self, trace_id: str, reason: str | None = None) -> LedgerEntry:
        """Say that the app no longer wants an action. Its ask closes, and it can't be claimed.

        Its room under a limit is freed. Doing so again, or to an action that was denied, changes
        nothing. It raises `Conflict` if the action has been claimed, or the run has none.
        """
        return self._services.claims.withdraw(parse_run_id(trace_id), parse_reason(reason))

    @awaitable
    def record_answer(
        self,
        action: Mapping[str, Any] | Action,
        *,
        approved: bool,
        by: str,
        realm: str = DEFAULT,
        reason: str | None = None,
    ) -> Answer | None:
        """Pass on what a person decided in your own app about exactly this action.

        A yes answers the oldest such ask that waits. If none does, it answers the next one within
        the action's `valid_for`, and None is returned. The same person's yes again in that time is
        taken for a repeat, and answers nothing. A no rejects every such ask, refuses the claim of
        what has been allowed, and stops the action for its `valid_for`, however it is spelt.
        """
        approvals = self._services.approvals
        reply = parse_reply(approved, by, reason)
        record = approvals.record_yes if reply.approved else approvals.record_no
        return record(parse(Action, action, "action"), parse_realm(realm), reply)
