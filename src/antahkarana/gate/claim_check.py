"""Whether the current policy still allows an action, at the moment of its claim."""

from functools import partial
from typing import Any
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache
from antahkarana.contracts.names import Mode
from antahkarana.contracts.policy import HIGH_STAKES
from antahkarana.contracts.request import Action, Request
from antahkarana.contracts.signals import Objection
from antahkarana.gate import checks, evidence, halting, limits, standing, verdict
from antahkarana.gate.checks import Examination
from antahkarana.gate.quorum import Quorums, Yes
from antahkarana.models.db.base import clock, lock
from antahkarana.models.db.database import Database
from antahkarana.models.gate import done, reservations, standing_approvals
from antahkarana.models.gate.ledger import ClaimState
from antahkarana.models.memory import memories
from antahkarana.models.runs import impressions
from antahkarana.utils.parsing import parse


class ClaimCheck:
    """One claim's check. Call its methods in order, and the slow `evaluate` in no transaction."""

    def __init__(
        self,
        db: Connection,
        policy_cache: PolicyCache,
        run_id: UUID,
        state: ClaimState,
        facts: dict[str, Any] | None,
    ) -> None:
        self._run_id = run_id
        self._state = state
        self._rulebook, self._tuning = policy_cache.at(
            db, state.policy_id, state.tuning_id, state.tenant_id
        )
        self._policy = self._rulebook.policy
        request, self._action = _on_latest_facts(state, facts)
        self._request = self._rulebook.with_reach(request, state.also_realms)
        self._yeses = [Yes(**yes) for yes in state.yeses or ()]
        self._standing_ids = {yes.standing_id for yes in self._yeses if yes.standing_id}
        self._uses: list[standing.Use] = []
        self._settings = self._policy.action(self._action.name)
        self._has_evidence = self._settings.needs_evidence and self._find_evidence(db)
        self._done_names: frozenset[str] | None = None
        self._done_version: object = None
        self._examination = Examination([], [], [])
        self._earlier: list[Objection] = []

    def evaluate(self, database: Database) -> None:
        request = self._request
        needs = self._rulebook.compiled.checks(self._action.name, Mode.ENFORCE).needs
        now = self._state.now
        if "done" in needs.selections:
            with database.begin() as db:
                self._done_names = needs.names("done")
                self._done_version = done.version(db, request.realm, self._done_names)
                now = clock(db)
        past = checks.load_past(database, self._rulebook, self._run_id, request, now)
        self._examination = checks.examine(self._rulebook, request, past)
        self._earlier = checks.earlier_objections(self._rulebook, request)

    def lock(self, db: Connection) -> bool:
        """Take the locks for the claim. False if the realm has done more since `evaluate`."""
        realm = self._request.realm
        limits.lock(db, (self._policy, self._examination.charges))
        if self._settings.stakes >= HIGH_STAKES:
            reservations.lock(db, realm, self._action.likeness)
        if self._standing_ids:
            standing_approvals.lock(db, [realm])
        if self._done_version is None:
            return True
        lock(db, f"done:{realm}")
        return done.version(db, realm, self._done_names) == self._done_version

    def refusal(self, db: Connection) -> str | None:
        state = self._state
        wanted = self._examination.charges
        same_policy = state.allowed_under == [state.policy_id, state.tenant_id]
        usage = (
            limits.usage_at_claim(db, self._run_id, wanted, same_policy=same_policy)
            if wanted
            else {}
        )
        names = (self._request.realm, self._request.agent, self._action.name)
        objections = [each for each in self._earlier if each.layer not in self._tuning.disabled]
        objections += checks.objections(
            self._rulebook,
            self._request,
            self._examination,
            usage,
            has_evidence=self._has_evidence,
            halt=halting.objection(db, *names) if state.any_halt else None,
        )
        enforced = verdict.by_mode(self._policy, objections)[Mode.ENFORCE]
        quorums = Quorums(self._policy, self._request.on_behalf_of)
        keys = [objection.key for objection in verdict.asks(enforced)]
        if rejecters := [by for by in state.rejected_by if quorums.may_answer(keys, by)]:
            return verdict.rejection(rejecters[0], None)
        if self._standing_ids and keys:
            self._uses = list(
                standing.usable(db, self._rulebook, self._request, self._run_id, self._standing_ids)
            )
        standing_ids = {use.row.id for use in self._uses}
        yeses = [yes for yes in self._yeses if yes.standing_id in (None, *standing_ids)]
        held = verdict.unresolved(enforced, quorums.approved(keys, yeses))
        has_ended = held and keys and standing_ids != self._standing_ids
        return " ".join([standing.ENDED] * bool(has_ended) + [each.reason for each in held]) or None

    def record_charges(self, db: Connection) -> None:
        """Store the charges anew, since the policy or the facts may have changed."""
        limits.reserve(db, self._run_id, self._examination.charges, at_once=True)
        standing.reserve(db, self._run_id, self._uses, at_once=True)

    def _find_evidence(self, db: Connection) -> bool:
        """The memories that the run rested on count only if they are still there, and trusted."""
        request = self._request
        rows = memories.by_id(db, impressions.support_ids(db, self._run_id))
        trusted = [
            name
            for name, memory in rows.items()
            if self._policy.is_trusted(memory.provenance, request.agent)
        ]
        screening = evidence.screen(
            partial(memories.by_id, db), self._policy, request, trusted, self._state.now
        )
        return bool(screening.evidence(self._policy, request, trusted))


def _on_latest_facts(state: ClaimState, facts: dict[str, Any] | None) -> tuple[Request, Action]:
    action = parse(Action, state.request["action"])
    if (latest := state.fresh_facts if facts is None else facts) is not None:
        action = action.model_copy(update={"facts": latest})
    return parse(Request, state.request | {"text": state.text, "action": action}), action
