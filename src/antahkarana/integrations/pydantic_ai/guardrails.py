"""Letting an agent's other capabilities check a message or a call before we see it."""

import asyncio
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability

Capability = AbstractCapability[Any]


def call_checkers(*, other_than: type[Capability]) -> list[type[Capability]]:
    """The kinds of capability that may stop or change a call just before it runs."""
    unchanged = AbstractCapability.before_tool_execute
    return [
        kind
        for kind in AbstractCapability.__subclasses__()
        if kind is not other_than and kind.before_tool_execute is not unchanged
    ]


async def input_passes(ctx: RunContext[Any]) -> bool:
    """Wait for each `InputGuardrail` that runs beside the model, and say whether all passed."""
    capabilities: list[Capability] = []
    if ctx.root_capability:
        ctx.root_capability.apply(capabilities.append)
    checks = [task for each in capabilities if (task := getattr(each, "_parallel_verdict", None))]
    if checks:
        await asyncio.wait(checks)
    return not any(check.cancelled() or check.exception() for check in checks)
