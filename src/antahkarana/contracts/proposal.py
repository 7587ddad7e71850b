"""What the app's own check is given, and what a run records of its result."""

from typing import Any

from antahkarana.contracts.request import Action
from antahkarana.contracts.values import Frozen


class Proposal(Frozen, frozen=True):
    """A proposed action, as a check sees it. It is a copy, so changing it changes nothing."""

    action: Action
    """The action, with its `name` and `arguments`."""
    text: str
    """The message."""
    realm: str
    """The realm that it belongs to."""
    tenant: str
    """That realm's tenant, or the realm's own name if it has none."""
    agent: str
    """The agent that proposes it."""
    facts: dict[str, Any]
    """What the app has looked up. At a claim, these are the fresh facts if it gave any."""
    params: dict[str, Any]
    """The tenant's values for the policy's parameters."""


class CheckResult(Frozen, frozen=True):
    """With neither field, the check has passed."""

    objection: str | None = None
    error: str | None = None
