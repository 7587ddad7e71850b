"""What a transaction first reads of a realm, so that the layers can skip most of their queries."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection

from antahkarana.models.admin import tenants, versions
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.gate import halts
from antahkarana.models.memory.search_index import GLOBAL, PartitionRow


class Snapshot(NamedTuple):
    partitions: Sequence[PartitionRow] = ()
    """Those of the memories that the realm reads, and that hold anything."""
    document_partitions: Sequence[PartitionRow] = ()
    model: int | None = None
    """The id that a usable embedding has."""
    has_goals: bool = False
    has_focus: bool = False
    has_pinned: bool = False
    has_refuted_answers: bool = False
    has_early_answers: bool = False
    any_halt: bool = False
    seconds_since_trouble: float | None = None
    """Since one of the agent's actions last failed or was regretted, in any realm."""
    may_have_actions: bool = True

    @property
    def additions(self) -> int:
        """A count that grows with each memory that is indexed for the realm."""
        return sum(partition.additions for partition in self.partitions)

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        rows = PartitionRow.from_values(values[0] or ())
        of_documents = [row for row in rows if row.of_documents]
        return cls([row for row in rows if not row.of_documents], of_documents, *values[1:])


class Current(NamedTuple):
    snapshot: Snapshot
    policy_id: int | None
    tuning_id: int | None
    tenant_id: int | None
    now: datetime


def as_json(realms: str, realm: str, agent: str) -> str:
    """Return a snapshot's SQL, given that for the realms to read, the own one and the agent."""
    return f"""json_build_array(
        (SELECT json_agg(json_build_array(
            id, realm, passages, length, speakers, additions, of_documents))
         FROM antahkarana.partitions
         WHERE realm = ANY({realms} || text '{GLOBAL}') AND passages > 0),
        (SELECT id FROM antahkarana.embedder),
        EXISTS (SELECT FROM antahkarana.goals WHERE realm = {realm} AND status = 'active'),
        EXISTS (SELECT FROM antahkarana.focuses WHERE realm = {realm} AND until > now()),
        EXISTS (SELECT FROM antahkarana.memories WHERE realm = ANY({realms}) AND pinned),
        EXISTS (SELECT FROM antahkarana.runs
                WHERE realm = {realm} AND refuted_memory_id IS NOT NULL),
        EXISTS (SELECT FROM antahkarana.early_answers WHERE realm = {realm} AND until > now()),
        {halts.ANY_STANDING},
        (SELECT extract(epoch FROM now() - max(reported_at)) FROM antahkarana.ledger
         WHERE agent = {agent} AND (regret OR outcome = 'failure')),
        EXISTS (SELECT FROM antahkarana.ledger WHERE realm = {realm} AND action IS NOT NULL))"""


_REALMS = f"(SELECT CAST(:realms AS text[]) || {tenants.name_of(':realm')})"
_CURRENT = Prepared(f"""
    SELECT {as_json(f"CAST({_REALMS} AS text[])", ":realm", ":agent")},
        {versions.POLICY_ID}, {versions.TUNING_ID}, {tenants.settings_id(":realm")}, now()
""")


def current(db: Connection, realms: Sequence[str], agent: str = "") -> Current:
    """Read the snapshot of the first realm, with the partitions of them all and of its tenant."""
    [row] = _CURRENT.run(db, {"realms": list(realms), "realm": realms[0], "agent": agent})
    return Current(Snapshot.from_json(row[0]), *row[1:])
