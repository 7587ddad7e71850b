"""The client's calls that start a run and read its result."""

from dataclasses import dataclass, field
from typing import Any, Unpack

from antahkarana.client.arguments import (
    TIMEOUT,
    RunOptions,
    parse_limit,
    parse_request,
    parse_run_id,
    parse_timeout,
)
from antahkarana.client.awaitable import awaitable
from antahkarana.client.base import ClientBase
from antahkarana.contracts.result import (
    CognitiveResult,
    Replay,
)
from antahkarana.policy.loading import load_policy
from antahkarana.tasks.loop.replay import replay
from antahkarana.utils.documents import PathOrMapping
from antahkarana.utils.parsing import parse


@dataclass(frozen=True)
class Job:
    """A run that has been accepted."""

    trace_id: str
    _client: "RunCalls" = field(repr=False, compare=False)

    def result(self, timeout: float | None = TIMEOUT) -> CognitiveResult:
        """Wait until the run ends or is held."""
        return self._client.result(self.trace_id, timeout=timeout)


class RunCalls(ClientBase):
    """Starting runs, and reading what came of them."""

    def enqueue(
        self, text: str, *, connection: object = None, **options: Unpack[RunOptions]
    ) -> Job:
        """Accept a message for the workers. When this returns, the run is committed.

        With `connection`, the run commits or rolls back with that connection's transaction. Give a
        psycopg, SQLAlchemy or Django connection, or a SQLAlchemy session, to the same database.
        """
        request = parse_request(text, options)
        if connection is None:
            return Job(str(self._services.runs.submit(request)), self)
        return Job(str(self._services.runs.join(request, connection)), self)

    def process_cognitive(
        self,
        text: str,
        *,
        inline: bool = False,
        timeout: float | None = TIMEOUT,
        **options: Unpack[RunOptions],
    ) -> CognitiveResult:
        """`enqueue`, and then wait. With `inline`, the same layers run in this process."""
        request = parse_request(text, options)
        return self._services.runs.process(request, parse_timeout(timeout), in_process=inline)

    def result(self, trace_id: str, timeout: float | None = TIMEOUT) -> CognitiveResult:
        """Wait until the run ends or is held, or raise `ResultTimeout`. None waits for good."""
        return self._services.runs.result(parse_run_id(trace_id), parse_timeout(timeout))

    @awaitable
    def pipeline(self, text: str, **options: Unpack[RunOptions]) -> CognitiveResult:
        """Process a message with no action inline, through six of the thirteen layers."""
        return self._services.runs.pipeline(parse_request(text, options), TIMEOUT)

    @awaitable
    def receipt(self, trace_id: str) -> dict[str, Any]:
        """Why the run came out as it did, ready for JSON."""
        return self._services.runs.receipt(parse_run_id(trace_id))

    @awaitable
    def trace(self, trace_id: str) -> dict[str, Any]:
        """The request, and what every layer read and decided in every pass."""
        return self._services.runs.trace(parse_run_id(trace_id))

    @awaitable
    def replay(self, trace_id: str, *, policy: PathOrMapping | None = None) -> Replay:
        """Decide a past run again from its recorded inputs, perhaps under another policy."""
        rulebook = None if policy is None else load_policy(policy)
        return replay(self._runtime, parse_run_id(trace_id), rulebook)

    @awaitable
    def replay_recent(
        self, *, policy: PathOrMapping | None = None, limit: int = 200
    ) -> list[Replay]:
        """Replay the latest runs. Under a new policy, this shows what it would change."""
        rulebook = None if policy is None else load_policy(policy)
        return self._services.runs.replay_recent(rulebook, parse_limit(limit))

    @awaitable
    def feedback(self, trace_id: str, *, correct: bool) -> None:
        """Say whether a run's answer was right. It moves the confidence of the memory behind it."""
        self._services.runs.feedback(
            parse_run_id(trace_id), correct=parse(bool, correct, "correct")
        )
