"""Who may answer an ask, and when enough of them have said yes.

An ask is known by its objections' keys. Groups and quorums are always the current policy's,
with the current members of the realm's tenant.
"""

from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from antahkarana.contracts.errors import NotAnApprover
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.policy import ActionLimit, Policy, Rule
from antahkarana.contracts.values import Frozen
from antahkarana.gate.verdict import DUPLICATE


class Yes(Frozen, frozen=True):
    by: str
    covers: tuple[str, ...]
    """The keys of the objections that the person was shown. See `covered_by_edit` for others."""
    escalated: tuple[str, ...] = ()
    """The groups to which the ask had been escalated by then."""
    standing_id: UUID | None = None


class Quorums:
    def __init__(
        self, policy: Policy, on_behalf_of: str | None = None, escalated: Collection[str] = ()
    ) -> None:
        """`escalated` are the groups to which the ask has been escalated by now."""
        self.escalated = tuple(escalated)
        self._policy = policy
        self._requester = on_behalf_of and _person(on_behalf_of)
        checks: list[Rule | ActionLimit] = [*policy.rules, *policy.limits]
        self._asking = [check for check in checks if check.otherwise == "ask"]
        self._by_key = {f"{LayerID.VIVEKA}:{check.id}:": check for check in self._asking}
        self._restricted = {
            key: check for key, check in self._by_key.items() if check.approvers or check.quorum > 1
        }

    def source(self, key: str) -> Rule | ActionLimit | None:
        """The rule or limit behind an objection, unless a built-in check made it."""
        return self._by_key.get(_without_basis(key))

    def restriction(self, key: str) -> Rule | ActionLimit | None:
        """The rule or limit behind an objection, if it names a group or needs several people."""
        return self._restricted.get(_without_basis(key))

    def members(
        self, check: Rule | ActionLimit, escalated: Collection[str] | None = None
    ) -> tuple[str, ...]:
        groups = (check.approvers, self.escalated_to(check, escalated))
        return tuple(
            {name: 0 for group in groups for name in self._policy.approvers.get(group or "", ())}
        )

    def escalated_to(
        self, check: Rule | ActionLimit, escalated: Collection[str] | None = None
    ) -> str | None:
        groups = self.escalated if escalated is None else escalated
        return check.escalate.to if check.escalate and check.escalate.to in groups else None

    def shortage(self, key: str) -> str | None:
        """Say so if an objection's group has too few members for anyone's yes to be enough."""
        if not ((check := self.restriction(key)) and check.approvers):
            return None
        if (count := len(set(map(_person, self.members(check))))) >= check.quorum:
            return None
        has = f"only {count} of the {check.quorum} members that it takes" if count else "no members"
        return (
            f"The group {check.approvers!r} has {has}, so nobody can approve it yet. "
            "Check that this realm belongs to a tenant, and that the tenant has named them."
        )

    def may_answer(self, keys: Iterable[str], by: str) -> bool:
        """If any objection is restricted, only someone whom one of those admits may answer."""
        restrictions = list(filter(None, map(self.restriction, keys)))
        return not restrictions or any(self._admits(check, by) for check in restrictions)

    def check_may_answer(self, keys: Sequence[str], by: str) -> None:
        if self.may_answer(keys, by):
            return
        if _person(by) == self._requester:
            raise NotAnApprover(f"The action is on behalf of {by}, so someone else must answer.")
        groups = {
            check.approvers for key in keys if (check := self.restriction(key)) and check.approvers
        }
        refusal = f"{by} may not answer. It takes a member of {' or '.join(sorted(groups))}."
        raise NotAnApprover(
            " ".join(dict.fromkeys([refusal, *filter(None, map(self.shortage, keys))]))
        )

    def keys_for(self, action: str) -> list[str]:
        """A key for each rule and limit that could ask about an action."""
        applying = (check for check in self._asking if action in (check.actions or (action,)))
        return [f"{LayerID.VIVEKA}:{check.id}:" for check in applying]

    def covered_by_edit(self, keys: Sequence[str]) -> list[str]:
        """Return what an editor's yes covers, including any group's rule that the edit trips."""
        return [*keys, *self._restricted]

    def covered(self, keys: Iterable[str], yes: Yes) -> list[str]:
        return [key for key in keys if _covers(yes, key)]

    def counted(self, key: str, yeses: Iterable[Yes]) -> list[str]:
        """The different people whose yes counts for one objection."""
        check = self.restriction(key)
        people = (
            yes.by
            for yes in yeses
            if _covers(yes, key) and (not check or self._admits(check, yes.by, yes.escalated))
        )
        return list({_person(name): name for name in people}.values())

    def needed(self, key: str, yeses: Iterable[Yes]) -> int:
        check = self.restriction(key)
        return max(0, (check.quorum if check else 1) - len(self.counted(key, yeses)))

    def approved(self, keys: Iterable[str], yeses: Sequence[Yes]) -> list[str]:
        """The objections that have their quorum."""
        return [key for key in keys if not self.needed(key, yeses)]

    def _admits(
        self, check: Rule | ActionLimit, by: str, escalated: Collection[str] | None = None
    ) -> bool:
        is_member = not check.approvers or by in self.members(check, escalated)
        return is_member and _person(by) != self._requester


def rule_of(key: str) -> str:
    """The id of the rule or limit in an objection's key, or the name of its built-in check."""
    return key.partition(":")[2].rpartition(":")[0]


def _covers(yes: Yes, key: str) -> bool:
    """Whether a yes answers an objection. A key with no basis covers its whole rule."""
    whole_rule = key.startswith((DUPLICATE, LayerID.VIVEKA)) and _without_basis(key) in yes.covers
    return key in yes.covers or whole_rule


def _without_basis(key: str) -> str:
    return f"{key.rpartition(':')[0]}:"


def _person(name: str) -> str:
    """Normalise a name, so that one person can't count twice by spelling it another way."""
    return " ".join(name.casefold().split())
