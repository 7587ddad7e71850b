"""OpenTelemetry spans. They hold ids, counts and the types of errors, and never a user's words.

A message carries the ids of several runs, so each run keeps its trace's context in Postgres.
OpenTelemetry is used only if it is already loaded, or the environment asks for an exporter.
"""

import logging
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Self
from uuid import UUID

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.trace import Span, Tracer

log = logging.getLogger(__name__)

RUN_ID = "antahkarana.trace_id"
Parents = Mapping[UUID, str | None]
"""The W3C `traceparent` of each run. A run that is not traced has none."""


@dataclass
class Spans:
    """One piece of work, with a span in the trace of each run that it is done for.

    No span is made current, so no other library attaches a statement or a prompt to it.
    """

    tracer: "Tracer | None"
    name: str
    started_at: int = field(default_factory=time.time_ns)
    _open: "dict[UUID, Span]" = field(default_factory=dict)

    def add(self, parents: Parents) -> None:
        """Open the runs' spans, dated from the start of the work."""
        if self.tracer is None or not any(parents.values()):
            return
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        for run_id, parent in parents.items():
            if parent:
                self._open[run_id] = self.tracer.start_span(
                    f"antahkarana.{self.name}",
                    TraceContextTextMapPropagator().extract({"traceparent": parent}),
                    attributes={RUN_ID: str(run_id), "antahkarana.batch_size": len(parents)},
                    start_time=self.started_at,
                )

    def child(self, name: str, run_id: UUID) -> "Spans":
        child = Spans(self.tracer, name)
        if span := self._open.get(run_id):
            child.add({run_id: _traceparent(span)})
        return child

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        for span in self._open.values():
            _end(span, kind)


@dataclass
class Origin:
    """The span in which a run is stored. It is the parent of the run's other spans."""

    span: "Span | None" = None

    @property
    def traceparent(self) -> str | None:
        return _traceparent(self.span) if self.span else None

    def stored(self, run_id: UUID) -> None:
        if self.span:
            self.span.set_attribute(RUN_ID, str(run_id))


@dataclass(frozen=True)
class Tracing:
    provider: "TracerProvider | None" = None
    """The provider of one of our own processes. Without one, spans go to the app's."""

    @classmethod
    def from_env(cls) -> Self:
        """Set up tracing for one of our processes. The provider is not made global, since other
        libraries would then export their spans too, with URLs that name realms."""
        if not (exporters := _exporter_names(os.environ)):
            return cls()
        try:
            return cls(_provider(exporters))
        except (ImportError, KeyError, ValueError) as error:
            log.warning(
                "No traces are exported (%s: %s). Check the OTEL_ variables, and install "
                "opentelemetry-sdk and the exporter.",
                type(error).__name__,
                error,
            )
            return cls()

    @contextmanager
    def origin(self) -> Iterator[Origin]:
        if (tracer := self._tracer()) is None:
            yield Origin()
            return
        from opentelemetry.trace import SpanKind

        span = tracer.start_span("antahkarana.enqueue", kind=SpanKind.PRODUCER)
        if not span.is_recording():
            yield Origin()
            return
        try:
            yield Origin(span)
        except BaseException as error:
            _end(span, type(error))
            raise
        _end(span, None)

    def spans(self, name: str) -> Spans:
        return Spans(self._tracer(), name)

    def close(self) -> None:
        """Export the spans that are still buffered."""
        if self.provider:
            self.provider.shutdown()

    def _tracer(self) -> "Tracer | None":
        source = self.provider or sys.modules.get("opentelemetry.trace")
        get_tracer = getattr(source, "get_tracer", None)  # another thread may be importing it
        return get_tracer("antahkarana") if get_tracer else None


def _traceparent(span: "Span") -> str | None:
    from opentelemetry.trace import set_span_in_context
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    headers: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(headers, set_span_in_context(span))
    return headers.get("traceparent")


def _end(span: "Span", error: type[BaseException] | None) -> None:
    """End a span. Only an error's type is recorded, since its message could quote the user."""
    if error:
        from opentelemetry.trace import StatusCode

        span.set_status(StatusCode.ERROR)
        span.set_attribute("error.type", error.__name__)
    span.end()


def _exporter_names(env: Mapping[str, str]) -> list[str]:
    """The entry points of the exporters that the standard variables ask for."""
    if env.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return []

    def otlp(name: str) -> str | None:
        return env.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or env.get(f"OTEL_EXPORTER_OTLP_{name}")

    wanted = env.get("OTEL_TRACES_EXPORTER") or ("otlp" if otlp("ENDPOINT") else "none")
    by_protocol = "otlp_proto_grpc" if otlp("PROTOCOL") == "grpc" else "otlp_proto_http"
    names = (name.strip() for name in wanted.split(","))
    return [by_protocol if name == "otlp" else name for name in names if name != "none"]


def _provider(exporters: Sequence[str]) -> "TracerProvider":
    from opentelemetry.sdk.resources import SERVICE_NAME, OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    resource = Resource.create({SERVICE_NAME: "antahkarana"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource)
    for name in exporters:
        exporter = entry_points(group="opentelemetry_traces_exporter")[name].load()
        provider.add_span_processor(BatchSpanProcessor(exporter()))
    return provider
