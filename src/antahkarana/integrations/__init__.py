"""Adapters for agent frameworks, and the parts that they are built from. It imports no framework.

An adapter makes an `AgentSession` for each step, tells it what is said, and has it `claim` each
`ToolCall`. Only a `Claimed` call runs, inside `running_tool`, and then says how it ended.
"""

from antahkarana.integrations.calls import FrameworkAnswer, Held, Refused, Repeated, ToolCall
from antahkarana.integrations.core import AgentSession
from antahkarana.integrations.running import Claimed, running_tool

__all__ = [
    "AgentSession",
    "Claimed",
    "FrameworkAnswer",
    "Held",
    "Refused",
    "Repeated",
    "ToolCall",
    "running_tool",
]
