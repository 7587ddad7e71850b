"""A compiled policy, and what it says about a request. Whatever is unknown denies."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from antahkarana.contracts.documents import Document
from antahkarana.contracts.names import Hold, LayerID
from antahkarana.contracts.policy import Policy, Rule
from antahkarana.contracts.request import Action, Request, digest
from antahkarana.contracts.signals import Objection
from antahkarana.policy.conditions import Condition, ConditionError, Variables
from antahkarana.policy.schemas import ArgumentSchema

NO_POLICY = Policy(version="none")


class Rulebook:
    """Compiling raises `InvalidInput` for a mistake, placed by its line in `document`."""

    def __init__(self, policy: Policy, document: Document | None = None) -> None:
        self.policy = policy
        document = document or Document("The policy", None)
        self._schemas: dict[str, ArgumentSchema] = {}
        self._rules: dict[str, list[tuple[Rule, Condition]]] = defaultdict(list)
        for name, declared in policy.actions.items():
            try:
                if declared.arguments is not None:
                    self._schemas[name] = ArgumentSchema(declared.arguments)
            except ValueError as error:
                message = f"the argument schema of {name!r} is wrong: {error}."
                raise document.mistake(("actions", name, "arguments"), message) from None
        for n, rule in enumerate(policy.rules):
            condition = _compile(rule.require, f"rule {rule.id!r}", document, "rules", n, "require")
            for name in set(rule.actions or policy.actions):
                self._rules[name].append((rule, condition))
        self._discards = [
            _compile(source, f"discard rule {n + 1}", document, "discard", n)
            for n, source in enumerate(policy.discard)
        ]

    def objections(self, request: Request) -> list[Objection]:
        """All that the policy alone holds against a request's action."""
        return [*self.on_source(request), *self.on_role(request), *self.on_action(request)]

    def on_source(self, request: Request) -> Iterator[Objection]:
        trust = self.policy.trust(request.source.provenance)
        needed = self.policy.agent(request.agent).min_trust
        if request.action and trust < needed:
            reason = (
                f"The source's trust is {trust:g}, and this agent needs {needed:g} to act. "
                "Confirm the request through a trusted source."
            )
            yield _denial(LayerID.INDRIYA, "min_trust", reason)

    def on_role(self, request: Request) -> Iterator[Objection]:
        if request.action is None:
            return
        agent, name = self.policy.agent(request.agent), request.action.name
        if agent.actions is not None and name not in agent.actions:
            reason = (
                f"The agent {request.agent!r} may not take the action {name!r}. "
                f"Its actions are: {', '.join(agent.actions) or 'none'}. "
                "Use an agent that may, or list the action under the policy's `agents`."
            )
            yield _denial(LayerID.AHAMKARA, "role", reason)
        if request.on_behalf_of and request.on_behalf_of not in agent.delegators:
            reason = (
                f"The one named in `on_behalf_of` may not delegate to {request.agent!r}. "
                f"Its delegators are: {', '.join(agent.delegators) or 'none'}."
            )
            yield _denial(LayerID.AHAMKARA, "delegation", reason)

    def on_action(self, request: Request) -> Iterator[Objection]:
        """The declaration, the schema, and then the rules in order, up to the first deny."""
        if request.action is None:
            return
        if unfit := self._unfit(request.action):
            yield unfit
            return
        variables = self._variables(request)
        for rule, condition in self._rules.get(request.action.name, ()):
            try:
                holds = condition.holds(variables)
            except ConditionError as error:
                reason = f"The rule {rule.id!r} (`{rule.require}`) can't be evaluated: {error}."
                yield _denial(LayerID.VIVEKA, rule.id, reason)
                return
            if not holds:
                yield Objection(
                    layer=LayerID.VIVEKA,
                    hold=Hold(rule.otherwise),
                    rule=rule.id,
                    reason=rule.text or f"The rule {rule.id!r} requires `{rule.require}`.",
                    basis=digest(rule.require).hex(),
                )
                if rule.otherwise == "deny":
                    return

    def on_evidence(self, request: Request, *, found: bool) -> Iterator[Objection]:
        """`found` tells whether a memory supports the action."""
        needed = request.action and self.policy.action(request.action.name).needs_evidence
        if needed and not found and not request.source.evidence_ids:
            reason = (
                "This action needs evidence, and no memory supports it. "
                "Propose it again with the source's `evidence_ids`."
            )
            yield Objection(layer=LayerID.VIVEKA, hold=Hold.DEFER, rule="evidence", reason=reason)

    def discards(self, request: Request) -> str | None:
        """The discard rule that matches. One that can't be evaluated discards nothing."""
        if not self._discards:
            return None
        variables = self._variables(request)
        for condition in self._discards:
            with suppress(ConditionError):
                if condition.holds(variables):
                    return condition.source
        return None

    def _unfit(self, action: Action) -> Objection | None:
        schema = self._schemas.get(action.name)
        if self.policy is NO_POLICY:
            rule = "no_policy"
            reason = (
                "No policy is applied, so every action is denied. "
                "Run `antahkarana policy apply FILE`, or call `apply_policy`."
            )
        elif action.name not in self.policy.actions:
            rule = "undeclared_action"
            reason = f"The action {action.name!r} is not declared under the policy's `actions`."
        elif action.facts_error:
            rule, reason = "facts", f"The facts could not be loaded: {action.facts_error}."
        elif schema and (problem := schema.problem(action.arguments)):
            rule, reason = "arguments", f"The arguments don't fit {action.name!r}: {problem}."
        else:
            return None
        return _denial(LayerID.VIVEKA, rule, reason)

    def _variables(self, request: Request) -> Variables:
        trust = self.policy.trust(request.source.provenance)
        return Variables(
            {
                "args": request.action.arguments if request.action else {},
                "facts": request.action.facts if request.action else {},
                "agent": request.agent,
                "source": request.source.model_dump(mode="json") | {"trust": trust},
            }
        )


def _denial(layer: LayerID, rule: str, reason: str) -> Objection:
    return Objection(layer=layer, hold=Hold.DENY, rule=rule, reason=reason)


def _compile(source: str, what: str, document: Document, *path: str | int) -> Condition:
    try:
        return Condition(source)
    except ConditionError as error:
        raise document.mistake(path, f"{what} is not a valid condition: {error}.") from None
