"""Metrics for Prometheus. They are read from Postgres, so one scrape covers every machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest
from prometheus_client.core import CounterMetricFamily, Metric
from prometheus_client.registry import Collector

from antahkarana.contracts.access import Role
from antahkarana.contracts.names import Group
from antahkarana.runs.backlog import Overdue
from antahkarana.runs.diagnosis import Fault
from antahkarana.tasks.broker.presence import PRANA
from antahkarana.web.caller import Who

WINDOW = 200
_BACKLOG = {
    "webhooks_failing": "Webhooks whose deliveries fail.",
    "webhook_events_waiting": "Events that have not been delivered.",
    "oldest_ask_seconds": "The wait of the oldest ask.",
    "approved_unclaimed": "Actions that a person approved, and that the app has not claimed.",
    "since_night_seconds": "The time since a nightly cycle ended.",
}

router = APIRouter(tags=["inspection"])


@dataclass(eq=False)
class _Collected(Collector):
    """A total that Postgres keeps. The library's own counters begin at 0 in each process."""

    family: Metric

    def collect(self) -> list[Metric]:
        return [self.family]


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(caller: Who) -> Response:
    """In Prometheus's text format. It needs a key for all realms."""
    mind = caller.require(Role.APP, all_realms=True)
    registry = CollectorRegistry()

    def gauge(name: str, description: str, *labels: str) -> Gauge:
        return Gauge(name, description, labels, namespace="antahkarana", registry=registry)

    impressions = caller.services.inspection.impressions(WINDOW)
    status = mind.status()
    load: Mapping[str, Any] = status["runs"] or {}
    gauge("queue_depth", "Runs that wait for admission.").set(load.get("queued", 0))
    gauge("queue_age_seconds", "The wait of the oldest.").set(load.get("queue_age_seconds", 0))
    gauge("runs_in_flight", "Admitted runs that have not ended or been held.").set(
        load.get("running", 0)
    )
    gauge("asks_waiting", "Asks that a person can answer.").set(
        caller.services.approvals.count_waiting()
    )
    processes = gauge("processes", "Running processes.", "name")
    for name, count in (status["workers"] or {}).items():
        processes.labels(name).set(count)
    faults = gauge("fault", "1 while `status` reports this fault.", "name")
    for fault in Fault:
        faults.labels(fault).set(fault in status["faults"])
    stalled = gauge("group_stalled", "1 while a group has work and makes no progress.", "group")
    for name in (PRANA, *Group):
        stalled.labels(name).set(name in status["stalled"])

    seconds = gauge(
        "group_seconds", f"A group's mean time in its layers, over {WINDOW} runs.", "group"
    )
    for group, mean in caller.services.inspection.group_seconds(impressions).items():
        seconds.labels(group).set(mean)
    verdicts = CounterMetricFamily(
        "antahkarana_verdicts", "Verdicts on actions.", labels=("status", "held_by")
    )
    for verdict, layer, total in caller.services.inspection.verdicts():
        verdicts.add_metric((verdict, layer), total)
    registry.register(_Collected(verdicts))

    backlog: Mapping[str, Any] = status["backlog"] or {}
    for name, description in _BACKLOG.items():
        gauge(name, description).set(backlog.get(name, 0))
    overdue = gauge("overdue", "1 while `status` warns of this.", "name")
    for name in Overdue:
        overdue.labels(name).set(name in backlog.get("overdue", ()))

    started = gauge("cycle_started_timestamp_seconds", "When a cycle last began.", "cycle")
    failures = gauge("cycle_failures", "What failed in its last run.", "cycle")
    left = gauge("cycle_jobs_left", "The jobs that its last run has yet to do.", "cycle")
    for cycle in mind.cycles():
        if last := cycle["last"]:
            started_at = datetime.fromisoformat(last["started_at"])
            started.labels(cycle["name"]).set(started_at.timestamp())
            failures.labels(cycle["name"]).set(len(last["failures"]))
            left.labels(cycle["name"]).set(last["progress"]["jobs"] - last["progress"]["done"])
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
