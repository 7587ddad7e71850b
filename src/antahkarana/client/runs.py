"""The client's calls that read what came of a run."""

from typing import Unpack

from antahkarana.client.arguments import (
    TIMEOUT,
    RunOptions,
    parse_limit,
    parse_request,
    parse_run_id,
)
from antahkarana.client.base import ClientBase, awaitable
from antahkarana.contracts.result import CognitiveResult, Replay
from antahkarana.contracts.views import Receipt, Trace
from antahkarana.policy.loading import load_policy
from antahkarana.tasks.loop.replay import replay
from antahkarana.utils.documents import PathOrMapping
from antahkarana.utils.parsing import parse


class RunCalls(ClientBase):
    """The pipeline, receipts, traces, replays and feedback."""

    @awaitable
    def pipeline(self, text: str, **options: Unpack[RunOptions]) -> CognitiveResult:
        """Process a message with no action inline, through six of the layers."""
        return self._services.runs.pipeline(parse_request(text, options), TIMEOUT)

    @awaitable
    def receipt(self, trace_id: str) -> Receipt:
        """Why the run came out as it did, ready for JSON."""
        return self._services.runs.receipt(parse_run_id(trace_id))

    @awaitable
    def trace(self, trace_id: str) -> Trace:
        """The request, and what every layer read and decided in every pass."""
        return self._services.runs.trace(parse_run_id(trace_id))

    @awaitable
    def replay(self, trace_id: str, *, policy: PathOrMapping | None = None) -> Replay:
        """Decide a past run again from its recorded inputs, perhaps under another policy."""
        rulebook = None if policy is None else load_policy(policy)
        return replay(self._services.runtime, parse_run_id(trace_id), rulebook)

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
