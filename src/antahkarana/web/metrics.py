"""Metrics for Prometheus. They are read from Postgres, so one scrape covers every machine."""

from datetime import datetime

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from antahkarana.contracts.access import Role
from antahkarana.contracts.names import Group
from antahkarana.runs.diagnosis import Fault
from antahkarana.tasks.broker.presence import PRANA
from antahkarana.web.caller import Who

WINDOW = 200

router = APIRouter(tags=["inspection"])


@router.get("/metrics", responses={200: {"content": {"text/plain": {}}}})
def metrics(caller: Who) -> Response:
    """In Prometheus's text format. It needs a key for all realms."""
    mind = caller.require(Role.APP, all_realms=True)
    registry = CollectorRegistry()

    def gauge(name: str, description: str, *labels: str) -> Gauge:
        return Gauge(name, description, labels, namespace="antahkarana", registry=registry)

    impressions = caller.services.inspection.impressions(WINDOW)
    status = mind.status()
    load = status["runs"] or {}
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
    verdicts = gauge(
        "verdicts", f"A layer's outcomes in the last {WINDOW} runs.", "layer", "outcome"
    )
    for group, mean in caller.services.inspection.group_seconds(impressions).items():
        seconds.labels(group).set(mean)
    for row in impressions:
        verdicts.labels(row.impression["layer"], row.impression["outcome"]).inc()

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
