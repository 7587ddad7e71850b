"""An adapter's claim on the tool that is running, so that a guarded tool is not proposed twice."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from antahkarana.contracts.request import Action, digest


@dataclass
class Cover:
    """An action that an adapter has claimed, which covers one call of a guarded function."""

    trace_id: str
    realm: str
    agent: str
    name: str
    arguments: dict[str, Any]
    is_used: bool = False

    def take(self, action: Action, options: dict[str, Any]) -> bool:
        """Use it, if the guard would propose nothing that the gate has not seen."""
        judged = {"realm": self.realm, "agent": self.agent}
        is_same = action.fingerprint == digest([self.name, self.arguments])
        if self.is_used or not is_same or any(judged.get(k) != v for k, v in options.items()):
            return False
        self.is_used = True
        return True


current_cover: ContextVar[Cover | None] = ContextVar("current_cover", default=None)
