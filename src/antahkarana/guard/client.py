"""The calls that the guard needs of a client."""

import logging
from collections.abc import Mapping
from typing import Any, Protocol

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.contracts.names import OutcomeName
from antahkarana.contracts.result import ActionStatus, CognitiveResult

log = logging.getLogger(__name__)


class Client(Protocol):
    def process_cognitive(self, text: str, *args: Any, **options: Any) -> CognitiveResult: ...
    def result(self, trace_id: str, /) -> CognitiveResult: ...
    def claim(self, trace_id: str, facts: Mapping[str, Any] | None, /) -> bool: ...
    def report(self, trace_id: str, outcome: OutcomeName, /) -> object: ...
    def action_status(self, trace_id: str, /) -> ActionStatus: ...


def report_or_log(mind: Client, trace_id: str, outcome: OutcomeName) -> None:
    """Report an outcome. An error is only logged, or the caller might repeat the side effect."""
    try:
        mind.report(trace_id, outcome)
    except AntahkaranaError as error:
        log.warning("The outcome was not recorded: %s", error, extra={"trace_id": trace_id})
