"""Loads a policy from a file or a mapping, and rejects parts that would silently have no effect."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from antahkarana.contracts.policy import ActionLimit, Asking, Policy, Rule, duration_of
from antahkarana.policy.rulebook import Rulebook
from antahkarana.policy.schemas import ineffective_keywords
from antahkarana.utils.documents import PathOrMapping, read_document

MAX_RULES = 2_000

_ASKING = {name: field.default for name, field in Asking.model_fields.items()} | {"standing": None}

Mistake = tuple[tuple[str | int, ...], str]


def load_policy(source: PathOrMapping) -> Rulebook:
    document = read_document(source, "policy")
    policy = document.parse(Policy)
    for path, message in _mistakes(policy):
        raise document.mistake(path, message)
    rulebook = Rulebook(policy, document)
    _ = rulebook.compiled  # so that a mistake in an expression is raised now
    return rulebook


def _mistakes(policy: Policy) -> Iterator[Mistake]:
    if sum(map(len, (policy.rules, policy.limits, policy.variables, policy.discard))) > MAX_RULES:
        yield ("rules",), f"there are over {MAX_RULES:,} rules, limits and variables; merge some."
    ids = set()
    checks: list[tuple[str, int, Rule | ActionLimit]] = [
        *(("rule", n, rule) for n, rule in enumerate(policy.rules)),
        *(("limit", n, limit) for n, limit in enumerate(policy.limits)),
    ]
    for kind, n, check in checks:
        where = (f"{kind}s", n)
        what = f"{kind} {check.id!r}"
        if check.id in ids:
            yield (*where, "id"), f"two rules or limits have the id {check.id!r}; rename one."
        ids.add(check.id)
        if check.actions == ():
            yield (*where, "actions"), f"{what} lists no action; leave `actions` out."
        for unknown in _undeclared(check.actions or (), policy.actions, "action"):
            yield (*where, "actions"), f"{what} names {unknown}"
        if isinstance(check, Rule) and (check.require is None) == (check.check is None):
            yield where, f"{what} needs either `require` or `check`."
        if isinstance(check, ActionLimit) and check.parameter:
            for unknown in _undeclared([check.parameter], policy.params, "param"):
                yield (*where, "max"), f"{what} names {unknown}"
        for field, message in _mistakes_in_approvers(policy, check):
            yield (*where, field), f"{what} {message}"
    for name, action in policy.actions.items():
        for keyword, needed in ineffective_keywords(action.arguments or {}):
            message = f"in the schema of {name!r}, `{keyword}` checks nothing without `{needed}`."
            yield ("actions", name, "arguments"), message
    for name, schema in policy.params.items():
        for keyword, needed in ineffective_keywords(schema):
            yield ("params", name), f"in {name!r}, `{keyword}` checks nothing without `{needed}`."
    for name, agent in (policy.agents or {}).items():
        for unknown in _undeclared(agent.actions or (), policy.actions, "action"):
            yield ("agents", name, "actions"), f"agent {name!r} names {unknown}"
    if policy.budget and policy.agents is not None:
        owners = [
            scope if scope in policy.agents else scope.split("/")[0]
            for scope in policy.budget.scopes
        ]
        for unknown in _undeclared(owners, policy.agents, "agent"):
            yield ("budget", "scopes"), f"the budget names {unknown}"


def _mistakes_in_approvers(policy: Policy, check: Rule | ActionLimit) -> Iterator[tuple[str, str]]:
    for field, default in _ASKING.items():
        if getattr(check, field, default) != default and check.otherwise != "ask":
            yield field, f"has `{field}`, and asks nobody. Add `otherwise: ask`."
    escalate = check.escalate
    for field, group in (("approvers", check.approvers), ("escalate", escalate and escalate.to)):
        for unknown in _undeclared([group] if group else [], policy.approvers, "approver"):
            yield field, f"names {unknown.replace('approver', 'group', 1)}"
    for field, wait in (("remind", check.remind), ("escalate", escalate and escalate.after)):
        if wait and check.expires and duration_of(wait) >= duration_of(check.expires):
            yield field, f"expires before its `{field}`."
    members = {name.casefold() for name in policy.approvers.get(check.approvers or "", ())}
    if 0 < len(members) < check.quorum:  # an empty group is for each tenant to fill
        yield "quorum", f"needs {check.quorum} to say yes, and its group has {len(members)}."


def _undeclared(names: Collection[str], declared: Collection[str], what: str) -> Iterator[str]:
    for name in names:
        if name not in declared:
            near = get_close_matches(name, list(declared), n=1)
            remedy = f"Did you mean {near[0]!r}?" if near else f"Declare it under `{what}s`."
            yield f"the {what} {name!r}, which is not declared. {remedy}"
