"""Finding an agent's tool call again, from any process, by the key that it was proposed with."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from antahkarana.config.cache import PolicyCache
from antahkarana.contracts.names import IN_PROGRESS, Status
from antahkarana.models.db.base import clock
from antahkarana.models.db.database import Database
from antahkarana.models.gate import asks, calls, ledger, observations, reservations
from antahkarana.models.gate.calls import PAUSED, CallRow
from antahkarana.models.gate.observations import ObservationRow
from antahkarana.models.runs import endings, runs
from antahkarana.models.runs.runs import RunRow
from antahkarana.utils.parsing import not_found

ABANDONED = "The agent no longer waits for it."


@dataclass(frozen=True)
class Calls:
    """What an adapter needs to find and resume the runs of its tool calls."""

    database: Database
    policy_cache: PolicyCache

    def find(self, realm: str, key: str) -> CallRow | None:
        """Return the call that was proposed with a key."""
        with self.database.begin() as db:
            return calls.by_key(db, realm, key)

    def latest_open(self, realm: str, session: str, key_prefix: str) -> CallRow | None:
        """Return a session's latest call that still waits or can be claimed."""
        with self.database.begin() as db:
            return calls.latest_open(db, realm, session, key_prefix)

    def overtaken(self, message_run_id: UUID) -> list[CallRow]:
        """The calls that were still open when a message came in their session."""
        with self.database.begin() as db:
            return calls.overtaken(db, message_run_id)

    def set_paused(self, run_id: UUID, *, paused: bool) -> bool:
        """Pause a claimed call, or take it up again. Return whether this changed anything."""
        with self.database.begin() as db:
            run = runs.get(db, run_id, lock=True)
            key = run.idempotency_key if run else None
            if key is None or key.endswith(PAUSED) == paused:
                return False
            changed = key + PAUSED if paused else key.removesuffix(PAUSED)
            runs.change(db, run_id, {RunRow.idempotency_key: changed})
            return True

    def is_finished_read(self, run_id: UUID) -> bool:
        """Whether it is a read-only action that has been claimed, and so may be proposed anew."""
        with self.database.begin() as db:
            entry = ledger.get(db, run_id)
            if not (entry and entry.action and entry.claimed_at):
                return False
            return self.policy_cache.current(db).rulebook.policy.action(entry.action).read_only

    def arguments(self, run_id: UUID) -> dict[str, Any]:
        """Return a call's arguments. After the claim they are the allowed ones, with any edit."""
        with self.database.begin() as db:
            if (content := runs.get_content(db, run_id)) is None:
                raise not_found("run", run_id)
        return dict(content.request["action"].get("arguments", {}))

    def source_kind(self, run_id: UUID) -> str | None:
        """Return the kind of a run's source, unless its words are gone."""
        with self.database.begin() as db:
            content = runs.get_content(db, run_id)
        kind: str | None = content.request.get("source", {}).get("kind") if content else None
        return kind

    def free_key(self, realm: str, key: str, *, keep_answer: bool) -> None:
        """Take the key off its run if that can't be claimed any more, so a new run can have it.

        With `keep_answer`, a run that asked a person and was never claimed keeps its key, because
        the agent has still to hear why.
        """
        with self.database.begin() as db:
            found = runs.by_key(db, realm, key)
            run = found and runs.get(db, found.id, lock=True)
            if run is None or run.status in IN_PROGRESS or run.wake_at:
                return
            entry = ledger.get(db, run.id)
            if not (entry and entry.claimed_at):
                until = entry.claimable_until if entry and not entry.refusal else None
                if (until and until > clock(db)) or (keep_answer and asks.get(db, run.id)):
                    return
                ledger.withdraw(db, [run.id], (entry and entry.refusal) or ABANDONED)
                reservations.release(db, run.id)
            runs.change(db, run.id, {RunRow.idempotency_key: None})

    def observed(self, realm: str, key: str) -> ObservationRow | None:
        """Return the result that was observed under a key."""
        with self.database.begin() as db:
            return observations.by_key(db, realm, key)

    def abandon(self, run_id: UUID) -> None:
        """End a run that waits, or withdraw its unclaimed permission, which frees its room."""
        with self.database.begin() as db:
            runs.get(db, run_id, lock=True)
            endings.abort_runs(db, [run_id], Status.DISCARDED, ABANDONED)
            ledger.withdraw(db, [run_id], ABANDONED)
            reservations.release(db, run_id)
