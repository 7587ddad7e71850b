"""Pressure: load on the runtime, and an agent's recent failures. Bhava and `pressure` read it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from antahkarana.contracts.names import LayerID
from antahkarana.contracts.tuning import Tuning
from antahkarana.contracts.values import Frozen
from antahkarana.models.gate.ledger import RealmReports
from antahkarana.workers.core.records import Admission, Envelope
from antahkarana.workers.core.run import Run


class FailureCounts(Frozen, frozen=True):
    """An agent's reported actions within the window. Bad ones failed or were regretted."""

    bad_here: int = 0
    reports_here: int = 0
    bad: int = 0
    reports: int = 0
    troubled_realms: int = 0
    degraded_realms: int = 0
    """In both, a tenant counts once, so that it can't degrade an agent for the others."""
    eases_at: datetime | None = None
    """When the oldest bad report leaves the window."""


def count_failures(realms: Sequence[RealmReports], tuning: Tuning) -> FailureCounts:
    first_bad = [realm.first_bad for realm in realms if realm.first_bad]
    if not first_bad:
        return FailureCounts()
    return FailureCounts(
        bad_here=sum(realm.bad for realm in realms if realm.here),
        reports_here=sum(realm.reports for realm in realms if realm.here),
        bad=sum(realm.bad for realm in realms),
        reports=sum(realm.reports for realm in realms),
        troubled_realms=len({realm.owner for realm in realms if realm.first_bad}),
        degraded_realms=len(
            {each.owner for each in realms if _failing(each.bad, each.reports, tuning)}
        ),
        eases_at=min(first_bad) + timedelta(seconds=tuning.failure_window_seconds),
    )


def degraded(counts: FailureCounts, tuning: Tuning) -> str | None:
    """Return where an agent is degraded, if anywhere. A large service is judged by shares too."""
    widespread = (
        counts.troubled_realms >= tuning.realms_to_degrade and 2 * counts.bad >= counts.reports
    )
    if widespread or counts.degraded_realms >= tuning.realms_to_degrade:
        return "everywhere"
    return "realm" if _failing(counts.bad_here, counts.reports_here, tuning) else None


def load_signals(tuning: Tuning, waited_seconds: float, *, embedded: bool) -> tuple[str, ...]:
    """Name the signs of load, under which a run neither searches again nor calls a model."""
    signals = {
        "queue_age": waited_seconds > tuning.pressure_wait_seconds,
        "embedder_down": not embedded,
    }
    return tuple(name for name, is_present in signals.items() if is_present)


def narrowed_by(run: Run) -> tuple[str, ...]:
    if not run.has(LayerID.BHAVA):
        return ()
    admission = run.record(Admission)
    envelope = run.record(Envelope)
    waited = admission.waited_seconds if admission else 0
    lacks_embedding = envelope and envelope.needs_recall and not envelope.embedded
    return load_signals(run.tuning, waited, embedded=not lacks_embedding)


def _failing(bad: int, reports: int, tuning: Tuning) -> bool:
    return bad >= tuning.failures_to_degrade and 2 * bad >= reports
