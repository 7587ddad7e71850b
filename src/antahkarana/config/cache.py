"""Stored policies and tunings, compiled once in each process."""

from typing import NamedTuple, TypeVar

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.admin import versions
from antahkarana.models.admin.versions import PolicyRow, TuningRow
from antahkarana.policy.rulebook import NO_POLICY, Rulebook
from antahkarana.utils.parsing import parse

KEPT = 16
T = TypeVar("T")


class Rules(NamedTuple):
    rulebook: Rulebook
    tuning: Tuning


class PolicyCache:
    """Caches policies and tunings by version. A version never changes, so none is stale."""

    def __init__(self) -> None:
        self._rulebooks: dict[int | None, Rulebook] = {}
        self._tunings: dict[int | None, Tuning] = {}

    def current(self, db: Connection) -> Rules:
        return self.at(db, *versions.current(db))

    def at(self, db: Connection, policy_id: int | None, tuning_id: int | None) -> Rules:
        """Return a given policy and tuning. The rules are compiled on first use."""
        if (rulebook := self._rulebooks.get(policy_id)) is None:
            stored = policy_id and versions.read(db, PolicyRow, policy_id)
            rulebook = Rulebook(parse(Policy, stored, "policy") if policy_id else NO_POLICY)
            self._rulebooks = _newest(self._rulebooks) | {policy_id: rulebook}
        return Rules(rulebook, self._tuning(db, tuning_id))

    def tuning_or_default(self, db: Connection) -> Tuning:
        """Return the tuning, or the default if it is unreadable, so that recovery can go on."""
        try:
            return self._tuning(db, versions.current(db)[1])
        except InvalidInput:
            return Tuning.model_validate({})

    def _tuning(self, db: Connection, tuning_id: int | None) -> Tuning:
        if (tuning := self._tunings.get(tuning_id)) is None:
            changes = versions.read(db, TuningRow, tuning_id) if tuning_id else {}
            tuning = parse(Tuning, changes, "tuning")
            self._tunings = _newest(self._tunings) | {tuning_id: tuning}
        return tuning


def _newest(cache: dict[int | None, T]) -> dict[int | None, T]:
    """Copy a cache's newest entries. It is replaced and never changed, so reads need no lock."""
    return dict(list(cache.items())[-KEPT:])
