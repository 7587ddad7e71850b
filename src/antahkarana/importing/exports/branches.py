"""A conversation that is a tree: editing a message or asking for another reply starts a branch."""

from collections.abc import Callable, Mapping

from antahkarana.contracts.errors import InvalidInput


def current_branch(
    parents: Mapping[str, str | None], current: str | None, time: Callable[[str], float | str]
) -> list[str]:
    """The ids from the root to the current message, or else to the newest leaf."""
    if current not in parents:
        inner = set(parents.values())
        leaves = [key for key in reversed(list(parents)) if key not in inner]
        current = max(leaves, key=time, default=None)
    branch: dict[str, None] = {}
    while current is not None and current in parents:
        if current in branch:
            raise InvalidInput("the conversation's messages are each other's parents")
        branch[current] = None
        current = parents[current]
    return list(reversed(branch))
