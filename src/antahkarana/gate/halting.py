"""Which names a halt may give, which halt stands against an action, and what the run is told."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.history import Halt, NewHalt
from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.normal_form import normal_name
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.signals import Objection
from antahkarana.models.gate import halts, ledger
from antahkarana.models.gate.halts import HaltRow

RULE = "halt"
_NO_CAUSE = "An operator has halted this."
_SHARED = "It is not for this realm alone."
_ID = r"(?P<sentence>The halt's id is (?P<id>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.)"


def with_known_names(db: Connection, policy: Policy, halt: NewHalt) -> NewHalt:
    """Spell the halt's agent and action as the policy does, and refuse one that matches nothing."""
    any_agent = policy.agents is None or policy.mode is Mode.SHADOW
    any_action = policy.undeclared != "deny" or policy.mode is Mode.SHADOW
    used = ledger.recent_names(db, halt.realm) if any_agent or any_action else []
    agents = {*(policy.agents or ()), *(each.agent for each in used if any_agent)}
    actions = {*policy.actions, *(each.action for each in used if any_action)}
    names = {
        "agent": halt.agent and _known("agent", halt.agent, agents, is_open=any_agent),
        "action": halt.action and _known("action", halt.action, actions, is_open=any_action),
    }
    return halt.model_copy(update=names)


def unused_names(db: Connection, halt: Halt) -> list[str]:
    """Describe each name in a halt that no recent proposal has used. It may be a slip."""
    used = ledger.recent_names(db, halt.realm)
    names = {
        "realm": (halt.realm, [halt.realm] if halt.realm and used else []),
        "agent": (halt.agent, [each.agent for each in used]),
        "action": (halt.action, [each.action for each in used]),
    }
    return [
        f"the {what} {name!r}"
        for what, (name, known) in names.items()
        if name and not any(_covers(name, each) for each in known)
    ]


def objection(db: Connection, realm: str, agent: str, action: str) -> Objection | None:
    """The denial by the oldest halt that stands against an action.

    It is stored where the realm's own key can read it. So it says who set the halt, and why, only
    if the halt was set for this very realm.
    """
    for halt in halts.standing(db, realm):
        if _covers(halt.agent, agent) and _covers(halt.action, action):
            cause = _cause(halt) if halt.realm == realm else _NO_CAUSE
            reason = f"{cause} The halt's id is {halt.id}."
            return Objection(
                layer=LayerID.VIVEKA, hold=Hold.DENY, rule=RULE, reason=reason, mode=Mode.ENFORCE
            )
    return None


def with_cause(db: Connection, reason: str) -> str:
    """Put who set a halt, and why, into a stored reason that leaves them out."""

    def told(found: re.Match[str]) -> str:
        halt = halts.get(db, UUID(found["id"]))
        return f"{_cause(halt)} {found['sentence']} {_SHARED}" if halt else found[0]

    return re.sub(f"{re.escape(_NO_CAUSE)} {_ID}", told, reason)


def without_cause(reason: str) -> str:
    """Undo `with_cause`, for a key of one realm."""
    return re.sub(rf"(?s)\A.* {_ID} {re.escape(_SHARED)}", rf"{_NO_CAUSE} \g<sentence>", reason)


def _cause(halt: HaltRow) -> str:
    because = f": {halt.reason.rstrip('.')}." if halt.reason else "."
    return f"{halt.set_by} has halted this{because}"


def _covers(halted: str | None, name: str) -> bool:
    return halted is None or normal_name(halted) == normal_name(name)


def _known(what: str, name: str, known: Collection[str], *, is_open: bool) -> str:
    """Return a name's known spelling. If the policy `is_open`, only a near miss is refused."""
    spellings = {normal_name(each): each for each in sorted(known)}
    if normal_name(name) in spellings:
        return spellings[normal_name(name)]
    if is_open and not get_close_matches(normal_name(name), spellings, cutoff=0.8):
        return name.strip()
    raise InvalidInput(
        f"No {what} is named {name!r}, so nothing was halted. "
        f"The {what}s are: {', '.join(sorted(known)) or 'none'}."
    )
