"""Memory, an action gate and a receipt for LLM agents. `__all__` is the public surface."""

from importlib import import_module
from typing import TYPE_CHECKING

from antahkarana.contracts.errors import (
    ActionHeld,
    AnswerRefused,
    AntahkaranaError,
    AuditBroken,
    Conflict,
    InvalidInput,
    NotAnApprover,
    NotFound,
    QueueFull,
    ResultTimeout,
    Unavailable,
)
from antahkarana.contracts.names import LayerID, Status, Strategy
from antahkarana.utils.plugins import check, redactor

if TYPE_CHECKING:
    from antahkarana.audit.verify import verify_audit
    from antahkarana.client.aio import AsyncAntahkarana
    from antahkarana.client.mind import Antahkarana, Job
    from antahkarana.contracts.memory import Memory, Recalled
    from antahkarana.contracts.proposal import Proposal
    from antahkarana.contracts.result import CognitiveResult
    from antahkarana.contracts.signals import Impression

__all__ = [
    "ActionHeld",
    "AnswerRefused",
    "Antahkarana",
    "AntahkaranaError",
    "AsyncAntahkarana",
    "AuditBroken",
    "CognitiveResult",
    "Conflict",
    "Impression",
    "InvalidInput",
    "Job",
    "LayerID",
    "Memory",
    "NotAnApprover",
    "NotFound",
    "Proposal",
    "QueueFull",
    "Recalled",
    "ResultTimeout",
    "Status",
    "Strategy",
    "Unavailable",
    "check",
    "redactor",
    "verify_audit",
]

# Loaded on first use, so that `import antahkarana` and `--help` stay quick.
_HOMES = {
    "Antahkarana": "client.mind",
    "AsyncAntahkarana": "client.aio",
    "CognitiveResult": "contracts.result",
    "Impression": "contracts.signals",
    "Job": "client.mind",
    "Memory": "contracts.memory",
    "Proposal": "contracts.proposal",
    "Recalled": "contracts.memory",
    "verify_audit": "audit.verify",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
