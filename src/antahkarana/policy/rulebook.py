"""A compiled policy, and its objections to a request. What can't be evaluated is denied."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.policy import ActionLimit, Policy
from antahkarana.contracts.proposal import CheckResult
from antahkarana.contracts.request import Action, Request, digest, realm_key, tenant_key
from antahkarana.contracts.signals import Objection
from antahkarana.policy.compiling import CompiledLimit, CompiledPolicy, CompiledRule
from antahkarana.policy.conditions import ConditionError, Expression, Scope
from antahkarana.policy.history import Histories, History, request_values
from antahkarana.policy.parameters import TenantSettings, values_under, with_members
from antahkarana.policy.placeholders import limit_key
from antahkarana.utils.documents import Document
from antahkarana.utils.lazy import cached_property
from antahkarana.utils.plugins import is_redacted
from antahkarana.utils.visible import visible_text

NO_POLICY = Policy(version="none")


class Charge(NamedTuple):
    """What an action would add to one of a limit's totals."""

    limit: CompiledLimit
    key: bytes
    """A hash of the limit's `per`, in normal form."""
    amount: Decimal
    spelt_key: bytes
    """A hash of `per` as it is spelt, under which older charges are stored."""
    maximum: Decimal


class Assessment(NamedTuple):
    objections: list[Objection]
    charges: list[Charge]


class Rulebook:
    """A policy as it holds for one tenant, or for the realms that have none."""

    def __init__(self, policy: Policy, document: Document | None = None) -> None:
        self.policy = policy
        self.tenant: TenantSettings | None = None
        self.params = values_under(policy, {})
        self._document = document or Document("The policy", None)
        self._shared = self

    def for_tenant(self, tenant: TenantSettings | None) -> "Rulebook":
        """Return the same compiled policy, with a tenant's values and approvers."""
        if tenant is None:
            return self._shared
        own = Rulebook(with_members(self._shared.policy, tenant.approvers))
        own.tenant = tenant
        own.params = values_under(own.policy, tenant.params)
        own._shared = self._shared
        return own

    def __eq__(self, other: object) -> bool:
        is_same_policy = isinstance(other, Rulebook) and other._shared is self._shared
        return is_same_policy and vars(other)["tenant"] == self.tenant

    def tenant_name(self, realm: str) -> str:
        return self.tenant.name if self.tenant else realm

    def with_reach(self, request: Request, also_realms: Sequence[str] | None) -> Request:
        """Return a request with the other realms that its run reads: these, and its tenant."""
        if not (also_realms or self.tenant):
            return request
        others = dict.fromkeys((*(also_realms or ()), self.tenant_name(request.realm)))
        return request.model_copy(
            update={"also_realms": tuple(each for each in others if each != request.realm)}
        )

    def check_names(self, action: str) -> list[str]:
        """The app's checks that rules of either mode apply to an action."""
        named = (rule for rule in self.policy.rules if rule.check)
        return [rule.check or "" for rule in named if action in (rule.actions or (action,))]

    def maximum(self, limit: ActionLimit) -> Decimal:
        """A limit's ceiling. In a replay, a value that is no number gives 0."""
        value = self.params[limit.parameter] if limit.parameter else limit.max
        return Decimal(str(value)) if type(value) in (int, float) else Decimal(0)

    @cached_property
    def compiled(self) -> CompiledPolicy:
        """The policy, compiled on first use. That can take seconds, so read it in no transaction.

        A mistake raises `InvalidInput`, with its line number in `document`.
        """
        is_shared = self._shared is self
        return CompiledPolicy(self.policy, self._document) if is_shared else self._shared.compiled

    def on_source(self, request: Request) -> Iterator[Objection]:
        """Deny an action whose source is trusted less than the agent's `min_trust`."""
        trust = self.policy.trust(request.source.provenance)
        needed = self.policy.agent(request.agent).min_trust
        if request.action and not self.policy.is_trusted(request.source.provenance, request.agent):
            reason = (
                f"The source's trust is {trust:g}, and this agent needs {needed:g} to act. "
                "Confirm the request through a trusted source."
            )
            yield _denial(LayerID.INDRIYA, "min_trust", reason)

    def on_role(self, request: Request) -> Iterator[Objection]:
        """Deny an action that the agent may not take, or that is delegated without permission."""
        if request.action is None:
            return
        agent = self.policy.agent(request.agent)
        name = request.action.name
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

    def assess(
        self,
        request: Request,
        histories: Histories | None = None,
        results: Mapping[str, CheckResult] | None = None,
    ) -> Assessment:
        """Check the declaration, the argument schema and the rules, and work out the charges.

        What is enforced stops at the first denial. What is in shadow mode is all evaluated.
        """
        assessment = Assessment([], [])
        if request.action is None:
            return assessment
        if objection := self._check_declaration(request.action):
            assessment.objections.append(objection)
            if objection.hold is Hold.DENY and self.policy.mode is Mode.ENFORCE:
                return assessment
        for mode in Mode:
            checks = self.compiled.checks(request.action.name, mode)
            if not (checks.rules or checks.limits):
                continue
            with self.scope(request, (histories or {}).get(mode)) as scope:
                outcomes = chain(
                    (
                        _on_redaction(rule, request.action)
                        or _apply_rule(rule, scope, results or {})
                        for rule in checks.rules
                    ),
                    (self.charge(limit, scope) for limit in checks.limits),
                )
                for outcome in outcomes:
                    if isinstance(outcome, Charge):
                        assessment.charges.append(outcome)
                    elif outcome:
                        assessment.objections.append(outcome)
                        if mode is Mode.ENFORCE and outcome.hold is Hold.DENY:
                            break
        return assessment

    def on_evidence(self, request: Request, *, found: bool) -> Iterator[Objection]:
        """Object to an action that needs evidence, unless the gate has `found` some."""
        needed = request.action and self.policy.action(request.action.name).needs_evidence
        if needed and not found:
            reason = (
                "This action needs evidence, and no memory supports it. "
                "Propose it again with the source's `evidence_ids`."
            )
            yield Objection(layer=LayerID.VIVEKA, hold=Hold.DEFER, rule="evidence", reason=reason)

    def on_discard(self, request: Request) -> list[Objection]:
        """The first discard rule that matches. One that can't be evaluated discards nothing."""
        if not self.policy.discard:
            return []
        conditions = self.compiled.discards
        with self.scope(request) as scope:
            for condition in conditions:
                with suppress(ConditionError):
                    if condition.evaluate(scope):
                        reason = f"The policy's discard rule `{condition.source}` matches."
                        return [
                            Objection(
                                layer=LayerID.BUDDHI,
                                hold=Hold.DISCARD,
                                rule="discard",
                                reason=reason,
                            )
                        ]
        return []

    def scope(
        self, request: Request, history: History | None = None, *, with_text: bool = False
    ) -> Scope:
        """What the policy's expressions read about a request."""
        history = history or History()
        values = request_values(request) | history.as_values(self.policy)
        values["source"]["trust"] = self.policy.trust(request.source.provenance)
        values |= {"tenant": self.tenant_name(request.realm), "params": self.params}
        if self.compiled.reads_text or with_text:
            values["text"] = visible_text(request.text)
        return Scope(values, self.compiled.variables, history.too_long)

    def _check_declaration(self, action: Action) -> Objection | None:
        schema = self.compiled.schemas.get(action.name)
        undeclared = action.name not in self.policy.actions
        not_listed = f"The action {action.name!r} is not declared under the policy's `actions`."
        if self._shared.policy is NO_POLICY:
            reason = (
                "No policy is applied, so every action is denied. "
                "Run `antahkarana policy apply FILE`, or call `apply_policy`."
            )
            return _denial(LayerID.VIVEKA, "no_policy", reason)
        if undeclared and self.policy.undeclared == "deny":
            return _denial(LayerID.VIVEKA, "undeclared_action", not_listed)
        if action.facts_error:
            reason = f"The facts could not be loaded: {action.facts_error}."
            return _denial(LayerID.VIVEKA, "facts", reason)
        if schema and (problem := schema.problem(action.arguments)):
            reason = f"The arguments don't fit {action.name!r}: {problem}."
            return _denial(LayerID.VIVEKA, "arguments", reason)
        if undeclared and self.policy.undeclared == "ask":
            return Objection(
                layer=LayerID.VIVEKA, hold=Hold.ASK, rule="undeclared_action", reason=not_listed
            )
        return None

    def charge(self, limit: CompiledLimit, scope: Scope) -> Charge | Objection:
        """Work out a charge. A negative, missing or non-numeric amount is always denied."""
        settings = limit.settings
        try:
            name = limit.per.evaluate(scope)
            amount = amount_of(limit.sum, scope)
        except ConditionError as error:
            reason = f"The limit {settings.id!r} can't be applied: {error}."
            return _denial(LayerID.VIVEKA, settings.id, reason, settings.mode)
        if settings.is_per_realm or settings.is_per_tenant:  # `Acme` may be another than `acme`
            key = spelt_key = realm_key(name) if settings.is_per_realm else tenant_key(name)
        else:
            key, spelt_key = limit_key(name), digest(name)
        return Charge(limit, key, amount, spelt_key, self.maximum(settings))


def amount_of(expression: Expression | None, scope: Scope) -> Decimal:
    """What an action adds to a total, or 1 with no expression. It may raise `ConditionError`."""
    amount = expression.evaluate(scope) if expression else 1
    if not (math.isfinite(amount) and amount >= 0):
        raise ConditionError("the amount is negative, or not a finite number")
    return Decimal(str(amount))


def _on_redaction(compiled: CompiledRule, action: Action) -> Objection | None:
    """Deny if a rule would look in `seen` for a value that a redactor has taken out of it."""
    for root, *names in compiled.compared_with_seen:
        values = action.arguments if root == "args" else action.facts
        if is_redacted(values.get(str(names[0])) if names else values):
            rule = compiled.settings
            reason = (
                f"The rule {rule.id!r} can't be evaluated: it compares `seen` with a value that a "
                "redactor rewrites there. Use a check, or pass what you looked up as a fact."
            )
            return _denial(LayerID.VIVEKA, rule.id, reason, rule.mode)
    return None


def _apply_rule(
    compiled: CompiledRule, scope: Scope, results: Mapping[str, CheckResult]
) -> Objection | None:
    rule = compiled.settings
    if compiled.require is None:
        result = results.get(rule.check or "", CheckResult(error="it was not called"))
        if result.error:
            reason = (
                f"The check {rule.check!r} of the rule {rule.id!r} gave no result: {result.error}."
            )
            return _denial(LayerID.VIVEKA, rule.id, reason, rule.mode)
        if result.objection is None:
            return None
        reason = (
            " ".join(filter(None, (rule.text, result.objection)))
            or f"The check {rule.check!r} objects."
        )
        # A yes covers the objection that the person read, and none that the check finds later.
        basis = digest([compiled.basis, result.objection]).hex()
    else:
        try:
            if compiled.require.evaluate(scope):
                return None
        except ConditionError as error:
            reason = f"The rule {rule.id!r} (`{rule.require}`) can't be evaluated: {error}."
            return _denial(LayerID.VIVEKA, rule.id, reason, rule.mode)
        reason = rule.text or f"The rule {rule.id!r} requires `{rule.require}`."
        basis = compiled.basis
    return Objection(
        layer=LayerID.VIVEKA,
        hold=Hold(rule.otherwise),
        rule=rule.id,
        reason=reason,
        basis=basis,
        mode=rule.mode,
    )


def _denial(layer: LayerID, rule: str, reason: str, mode: Mode | None = None) -> Objection:
    return Objection(layer=layer, hold=Hold.DENY, rule=rule, reason=reason, mode=mode)
