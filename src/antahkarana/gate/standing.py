"""Standing approvals: granting one, and whether one may answer an ask or a claim.

Each is one person's yes, so a quorum of two takes two of them. They are used only if they answer
all that a run would ask, and never for an action to which somebody has since said no.
"""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.policy import MAX_WINDOW, Policy, Rule, duration_of
from antahkarana.contracts.request import Request, digest
from antahkarana.contracts.standing import StandingTerms
from antahkarana.gate.quorum import Quorums, Yes
from antahkarana.models.db.base import Values
from antahkarana.models.gate import charges, standing_approvals
from antahkarana.models.gate.charges import NewCharge
from antahkarana.models.gate.standing_approvals import StandingRow
from antahkarana.policy.conditions import ConditionError, Expression
from antahkarana.policy.rulebook import Rulebook, amount_of

AMOUNT = b"amount"
USES = b"uses"
_UNREADABLE = ("seen", "done", "vars")
ENDED = "The standing approval that allowed it no longer does."


class Use(NamedTuple):
    row: StandingRow
    amount: Decimal

    @property
    def yes(self) -> Yes:
        return Yes(by=self.row.granted_by, covers=tuple(self.row.rules), standing_id=self.row.id)


def may_apply(policy: Policy, action: str) -> bool:
    """Whether any rule about an action permits standing approvals."""
    return any(rule.standing and action in (rule.actions or (action,)) for rule in policy.rules)


def permitting(quorums: Quorums, keys: Sequence[str]) -> dict[str, Rule]:
    """Return the rules behind an ask that permit standing approvals, by their objections' keys."""
    sources = ((key, quorums.source(key)) for key in keys)
    return {key: rule for key, rule in sources if isinstance(rule, Rule) and rule.standing}


def grant(
    db: Connection,
    rulebook: Rulebook,
    request: Request,
    run_id: UUID,
    keys: Sequence[str],
    by: str,
    terms: StandingTerms,
) -> StandingRow:
    """Store a standing approval for those of an ask's rules that let this person grant one."""
    quorums = Quorums(rulebook.policy, request.on_behalf_of)
    if not (request.action and (rules := permitting(quorums, keys))):
        raise InvalidInput(
            "No rule of this ask has `standing`, so a yes can be for this one alone."
        )
    if not (rules := {key: rule for key, rule in rules.items() if quorums.may_answer([key], by)}):
        raise InvalidInput(
            f"Only a rule's own approvers may grant a standing approval, and {by} is none."
        )
    longest = min(
        (rule.standing.max_for for rule in rules.values() if rule.standing), key=duration_of
    )
    if duration_of(terms.duration) > duration_of(longest):
        raise InvalidInput(
            f"standing.for is {terms.duration}, and the rule permits {longest} at most."
        )
    if terms.scope == "tenant" and not rulebook.tenant:
        raise InvalidInput("standing.scope is 'tenant', and this realm belongs to none.")
    try:  # so that a misspelt argument is refused now, and doesn't leave it useless
        _evaluate(rulebook, request, terms)
    except ConditionError as error:
        raise InvalidInput(
            f"The standing approval can't be applied to this action: {error}."
        ) from None
    for_tenant = terms.scope == "tenant"
    values: Values = {
        StandingRow.realm: rulebook.tenant_name(request.realm) if for_tenant else request.realm,
        StandingRow.for_tenant: for_tenant,
        StandingRow.action: request.action.name,
        StandingRow.rules: {key: _hash(rulebook, rule) for key, rule in rules.items()},
        StandingRow.terms: terms.model_dump(mode="json"),
        StandingRow.granted_by: by,
        StandingRow.granted_on: run_id,
    }
    return standing_approvals.add(db, values, duration_of(terms.duration))


def why_lapsed(rulebook: Rulebook, row: StandingRow) -> str | None:
    quorums = Quorums(rulebook.policy)
    rules = permitting(quorums, list(row.rules))
    if {key: _hash(rulebook, rule) for key, rule in rules.items()} != row.rules:
        return "Its rule has changed."
    if not all(quorums.may_answer([key], row.granted_by) for key in rules):
        return "Whoever granted it has left the rule's group."
    return None


def answering(
    db: Connection, rulebook: Rulebook, request: Request, run_id: UUID, keys: Sequence[str]
) -> list[Use]:
    """Return the uses that answer every one of these objections, or else none. Hold their lock."""
    quorums = Quorums(rulebook.policy, request.on_behalf_of)
    if len(permitting(quorums, keys)) < len(keys):
        return []
    uses: list[Use] = []
    needed = sum(quorums.needed(key, []) for key in keys)
    for use in usable(db, rulebook, request, run_id):
        yeses = [each.yes for each in (*uses, use)]
        if (left := sum(quorums.needed(key, yeses) for key in keys)) < needed:
            uses.append(use)
            if not (needed := left):
                return uses
    return []


def usable(
    db: Connection,
    rulebook: Rulebook,
    request: Request,
    run_id: UUID,
    among: Collection[UUID] | None = None,
) -> Iterator[Use]:
    """Yield the standing approvals whose bounds admit an action, and that have room for it."""
    if (action := request.action) is None:
        return
    tenant = rulebook.tenant_name(request.realm)
    rows = standing_approvals.for_action(db, request.realm, tenant, action.name)
    last_no = standing_approvals.last_no(db, request.realm, action.likeness) if rows else None
    for row in (row for row in rows if among is None or row.id in among):
        if (last_no and last_no >= row.granted_at) or why_lapsed(rulebook, row):
            continue
        terms = StandingTerms.model_validate(row.terms)
        try:
            is_within, amount = _evaluate(rulebook, request, terms)
        except ConditionError:
            continue
        caps = ((AMOUNT, amount, terms.max), (USES, 1, terms.uses))
        if is_within and all(
            cap is None or used(db, row.id, what, run_id) + more <= Decimal(str(cap))
            for what, more, cap in caps
        ):
            yield Use(row, amount)


def used(db: Connection, standing_id: UUID, what: bytes, other_than: UUID) -> Decimal:
    return charges.total(db, standing_id.bytes + what, [what], MAX_WINDOW, other_than).used


def reserve(db: Connection, run_id: UUID, uses: Sequence[Use], *, at_once: bool) -> None:
    charges.reserve(
        db,
        (
            NewCharge(run_id, use.row.id.bytes + what, what, amount, at_once)
            for use in uses
            for what, amount in ((AMOUNT, use.amount), (USES, Decimal(1)))
        ),
    )


def _evaluate(rulebook: Rulebook, request: Request, terms: StandingTerms) -> tuple[bool, Decimal]:
    """Return whether an action meets the terms' `when`, and its amount."""
    when = _compiled(terms.when, "true or false") if terms.when else None
    amount = _compiled(terms.sum, "a number") if terms.sum else None
    with rulebook.scope(request, with_text=True) as scope:
        return when is None or when.evaluate(scope), amount_of(amount, scope)


@lru_cache(maxsize=1_024)
def _compiled(source: str, gives: str) -> Expression:
    expression = Expression(source, gives)
    if any(path[0] in _UNREADABLE for path in expression.reads.paths):
        raise ConditionError("it can't read `seen`, `done` or `vars`")
    return expression


def _hash(rulebook: Rulebook, rule: Rule) -> str:
    """Hash what a rule decides and who may answer it. Its wording and its timers may change."""
    [basis] = [each.basis for each in rulebook.compiled.rules if each.settings.id == rule.id]
    deciding = {"actions", "approvers", "quorum", "standing"}
    return digest([basis, rule.model_dump(mode="json", include=deciding)]).hex()
