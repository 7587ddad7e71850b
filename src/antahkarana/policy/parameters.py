"""The values that a tenant sets, within the bounds that the policy gives them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from antahkarana.contracts.policy import Policy
from antahkarana.policy.schemas import ArgumentSchema


class TenantSettings(NamedTuple):
    name: str
    params: dict[str, Any]
    approvers: dict[str, list[str]]


class Bounds:
    def __init__(self, policy: Policy, name: str) -> None:
        """Compile one parameter's schema. A wrong one raises `ValueError`."""
        self._name = name
        schemas = [policy.params[name]]
        if any(limit.parameter == name for limit in policy.limits):
            schemas.append({"type": "number", "minimum": 0})
        self._schemas = [ArgumentSchema(schema) for schema in schemas]

    def problem(self, value: Any) -> str | None:
        problems = (schema.problem(value, self._name) for schema in self._schemas)
        return next(filter(None, problems), None)


def values_under(policy: Policy, own: Mapping[str, Any]) -> dict[str, Any]:
    """A value for each parameter: the tenant's own, or else the default."""
    return {name: own.get(name, schema.get("default")) for name, schema in policy.params.items()}


def with_members(policy: Policy, own: Mapping[str, list[str]]) -> Policy:
    """Fill in a tenant's members. A group that the operator has filled stays the operator's."""
    groups = {
        name: members or tuple(own.get(name, ())) for name, members in policy.approvers.items()
    }
    return policy if groups == policy.approvers else policy.model_copy(update={"approvers": groups})


def mistakes(
    policy: Policy,
    bounds: Mapping[str, Bounds],
    params: Mapping[str, Any],
    groups: Mapping[str, Any],
) -> Iterator[str]:
    """Say what is wrong with a change to a tenant's settings. Unsetting is never wrong."""
    for name, value in params.items():
        if value is not None and name not in bounds:
            yield f"The policy has no parameter {name!r}. It has: {', '.join(bounds) or 'none'}."
        elif value is not None and (problem := bounds[name].problem(value)):
            yield f"The policy's bounds exclude that value: {problem}."
    open_groups = [name for name, members in policy.approvers.items() if not members]
    for name in (name for name, members in groups.items() if members and name not in open_groups):
        yield (
            f"A tenant can't name the members of {name!r}. The groups that the policy leaves empty "
            f"for it are: {', '.join(open_groups) or 'none'}."
        )
