"""One trace from the app's span through Prana and each group, with no user's words in it."""

import json
import re
from functools import partial

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from antahkarana.contracts.names import Group, LayerID
from antahkarana.tasks.tracing import Tracing, _exporter_names
from tests.support import action, connect, eventually

STEPS = {f"antahkarana.{name}" for name in ("prana", *Group)}
SECRET = "zebrafish"


@pytest.fixture
def app(monkeypatch):
    """The app's tracer, and a function that returns what it has exported."""
    exporter = InMemorySpanExporter()
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return provider.get_tracer("app"), lambda: [
        json.loads(span.to_json()) for span in exporter.get_finished_spans()
    ]


def assert_one_trace(spans, run_id):
    [request] = [span for span in spans if span["name"] == "request"]
    ours = [span for span in spans if span is not request]
    assert {span["context"]["trace_id"] for span in ours} == {request["context"]["trace_id"]}
    assert {span["parent_id"] for span in ours} <= {span["context"]["span_id"] for span in spans}
    assert {span["attributes"]["antahkarana.trace_id"] for span in ours} == {run_id}
    assert {span["name"] for span in ours} >= STEPS | {"antahkarana.enqueue"}
    assert SECRET not in json.dumps(spans)


def test_an_inline_run_is_one_trace_and_an_error_gives_only_its_type(mind, app, monkeypatch):
    tracer, exported = app
    layer = mind._runtime.stack.main[LayerID.BUDDHI]
    gather = layer.gather

    def fail_once(db, run):
        layer.gather = gather
        raise RuntimeError(run.text)

    monkeypatch.setattr(layer, "gather", fail_once)
    with tracer.start_as_current_span("request"):
        result = mind.process_cognitive(f"I keep {SECRET}.", realm=SECRET, inline=True)
    assert result.status == "completed"
    assert_one_trace(exported(), result.trace_id)
    failed = [span for span in exported() if span["status"]["status_code"] == "ERROR"]
    assert {span["name"]: span["attributes"]["error.type"] for span in failed} == {
        "antahkarana.decide": "RuntimeError",
        "antahkarana.step": "RuntimeError",
    }


def worker_spans(home):
    """What the console exporter has written to the processes' logs."""
    logs = "\n".join(home.log(name).read_text() for name in ("prana", *Group))
    return [json.loads(span) for span in re.findall(r"(?ms)^\{$.*?^\}$", logs)]


def test_runs_that_share_messages_keep_their_own_traces(mind, app, home, servers):
    tracer, exported = app
    jobs = {}
    with connect(servers.database_url) as connection, connection.transaction():
        for _ in range(2):
            with tracer.start_as_current_span("request") as span:
                options = {"realm": SECRET, "action": action("add_note", note=SECRET)}
                job = mind.enqueue(f"I keep {SECRET}.", connection=connection, **options)
                jobs[f"0x{span.get_span_context().trace_id:032x}"] = job

    def spans_of(trace_id):
        spans = exported() + worker_spans(home)
        spans = [span for span in spans if span["context"]["trace_id"] == trace_id]
        return spans if {span["name"] for span in spans} >= STEPS else None

    for trace_id, job in jobs.items():
        spans = eventually(partial(spans_of, trace_id))
        assert_one_trace(spans, job.trace_id)
        sense = next(span for span in spans if span["name"] == "antahkarana.sense")
        assert sense["attributes"]["antahkarana.batch_size"] == 2
        assert sense["resource"]["attributes"]["service.name"] == "antahkarana"


def test_a_run_outside_any_tracing_stores_no_context(mind, realm, sql):
    mind.process_cognitive("I keep bees.", realm=realm)
    assert sql("SELECT traceparent FROM antahkarana.runs") == [(None,)]


@pytest.mark.parametrize(
    ("env", "names"),
    [
        ({"OTEL_SERVICE_NAME": "shop"}, []),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x"}, ["otlp_proto_http"]),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x", "OTEL_TRACES_EXPORTER": "none"}, []),
        ({"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "x", "OTEL_SDK_DISABLED": "True"}, []),
        (
            {"OTEL_TRACES_EXPORTER": "otlp, console", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"},
            ["otlp_proto_grpc", "console"],
        ),
    ],
)
def test_the_standard_variables_choose_the_exporters(env, names):
    assert _exporter_names(env) == names


def test_a_missing_exporter_is_logged_and_stops_no_worker(monkeypatch, caplog):
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "absent")
    assert Tracing.from_env().provider is None
    assert "absent" in caplog.text
