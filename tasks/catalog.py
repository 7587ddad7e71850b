"""Stored policies and tunings, compiled once in each process."""

from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.policy import Policy
from antahkarana.contracts.tuning import Tuning
from antahkarana.models import versions
from antahkarana.policy.rulebook import NO_POLICY, Rulebook

KEPT = 16


class Rules(NamedTuple):
    rulebook: Rulebook
    tuning: Tuning


class Catalog:
    def __init__(self) -> None:
        self._known: dict[tuple[int | None, int | None], Rules] = {}

    def current(self, db: Connection) -> Rules:
        return self.at(db, *versions.current(db))

    def at(self, db: Connection, policy_id: int | None, tuning_id: int | None) -> Rules:
        """A version never changes, so what is cached is never stale."""
        if (rules := self._known.get((policy_id, tuning_id))) is None:
            policy = policy_id and Policy.model_validate(
                versions.read(db, versions.policies, policy_id)
            )
            changes = versions.read(db, versions.tunings, tuning_id) if tuning_id else {}
            rules = Rules(Rulebook(policy or NO_POLICY), Tuning.model_validate(changes))
            self._known = dict(list(self._known.items())[-KEPT:]) | {(policy_id, tuning_id): rules}
        return rules
