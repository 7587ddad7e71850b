"""Who may answer an ask, and when enough of them have said yes.

An ask is known by its objections' keys. Groups and quorums are always the current policy's.
"""

from collections.abc import Iterable, Sequence

from antahkarana.contracts.errors import NotAnApprover
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.policy import ActionLimit, Policy, Rule
from antahkarana.contracts.values import Frozen
from antahkarana.gate.verdict import DUPLICATE


class Yes(Frozen, frozen=True):
    by: str
    covers: tuple[str, ...]
    """The keys of the objections that the person was shown. See `covered_by_edit` for others."""


class Quorums:
    def __init__(self, policy: Policy, on_behalf_of: str | None = None) -> None:
        self._policy = policy
        self._requester = on_behalf_of and _person(on_behalf_of)
        checks: list[Rule | ActionLimit] = [*policy.rules, *policy.limits]
        self._asking = [check for check in checks if check.otherwise == "ask"]
        self._restricted = {
            f"{LayerID.VIVEKA}:{check.id}:": check
            for check in self._asking
            if check.approvers or check.quorum > 1
        }

    def restriction(self, key: str) -> Rule | ActionLimit | None:
        """The rule or limit behind an objection, if it names a group or needs several people."""
        return self._restricted.get(_without_basis(key))

    def members(self, check: Rule | ActionLimit) -> tuple[str, ...]:
        return self._policy.approvers.get(check.approvers or "", ())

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
        raise NotAnApprover(
            f"{by} may not answer. It takes a member of {' or '.join(sorted(groups))}."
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
            if _covers(yes, key) and (not check or self._admits(check, yes.by))
        )
        return list({_person(name): name for name in people}.values())

    def needed(self, key: str, yeses: Iterable[Yes]) -> int:
        check = self.restriction(key)
        return max(0, (check.quorum if check else 1) - len(self.counted(key, yeses)))

    def approved(self, keys: Iterable[str], yeses: Sequence[Yes]) -> list[str]:
        """The objections that have their quorum."""
        return [key for key in keys if not self.needed(key, yeses)]

    def _admits(self, check: Rule | ActionLimit, by: str) -> bool:
        return _person(by) != self._requester and (not check.approvers or by in self.members(check))


def _covers(yes: Yes, key: str) -> bool:
    """Whether a yes answers an objection. A key with no basis covers its whole rule."""
    whole_rule = key.startswith((DUPLICATE, LayerID.VIVEKA)) and _without_basis(key) in yes.covers
    return key in yes.covers or whole_rule


def _without_basis(key: str) -> str:
    return f"{key.rpartition(':')[0]}:"


def _person(name: str) -> str:
    """Normalise a name, so that one person can't count twice by spelling it another way."""
    return " ".join(name.casefold().split())
