"""The policy's checks on an action. Viveka, `claim`, `policy test` and replay all come here.

They go in three steps, because expressions can be slow and totals must be read under a lock:

1. `load_past` reads what the policy needs of the past, and calls the app's checks.
2. `examine` evaluates the policy on that, in no transaction.
3. `objections` joins the result with the halt and the totals as they are now.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from antahkarana.contracts.names import Mode
from antahkarana.contracts.proposal import CheckResult
from antahkarana.contracts.request import Request
from antahkarana.contracts.signals import Objection
from antahkarana.gate import app_checks, grounding, history, limits
from antahkarana.gate.grounding import Mentions, Ungrounded
from antahkarana.gate.history import HistoryRecord
from antahkarana.gate.limits import Usage
from antahkarana.models.db.database import Database
from antahkarana.policy.history import History
from antahkarana.policy.rulebook import Charge, Rulebook


@dataclass(frozen=True)
class Past:
    histories: dict[Mode, History] = field(default_factory=dict)
    records: dict[Mode, HistoryRecord] = field(default_factory=dict)
    mentions: Mentions = field(default_factory=dict)
    results: Mapping[str, CheckResult] = field(default_factory=dict)
    """Those of the app's checks."""


class Examination(NamedTuple):
    objections: list[Objection]
    """The objections of the declaration, the argument schema and the rules."""
    charges: list[Charge]
    ungrounded: list[Ungrounded]


def load_past(
    database: Database,
    rulebook: Rulebook,
    run_id: UUID,
    request: Request,
    now: datetime,
    recorded: Mapping[Mode, HistoryRecord] | None = None,
    results: Mapping[str, CheckResult] | None = None,
) -> Past:
    """Load what the policy reads of the past, and call the app's checks that have no `results`.

    It raises `HistoryGone` if what is `recorded` is gone.
    """
    if request.action is None:
        return Past()
    results = app_checks.run_checks(rulebook, request, results)
    histories = dict.fromkeys(Mode, History(now))
    needs = {mode: rulebook.compiled.checks(request.action.name, mode).needs for mode in Mode}
    needs = {mode: needed for mode, needed in needs.items() if needed.selections}
    if not (needs or rulebook.policy.action(request.action.name).grounded):
        return Past(histories, results=results)
    records = {}
    with database.begin() as db:
        for mode, needed in needs.items():
            histories[mode], records[mode] = history.load(
                db, run_id, request, needed, now, (recorded or {}).get(mode)
            )
        mentions = grounding.load_mentions(db, rulebook.policy, request, now)
    return Past(histories, records, mentions, results)


def examine(rulebook: Rulebook, request: Request, past: Past) -> Examination:
    ungrounded = grounding.find_ungrounded(rulebook.policy, request, past.mentions)
    return Examination(*rulebook.assess(request, past.histories, past.results), ungrounded)


def may_weigh_evidence(rulebook: Rulebook, request: Request, now: datetime) -> bool:
    """Whether the policy, or a person whom it may ask, could look at what memory says of an action.

    It evaluates the rules, so call it in no transaction.
    """
    if request.action is None:
        return False
    settings = rulebook.policy.action(request.action.name)
    needs = rulebook.compiled.checks(request.action.name, Mode.ENFORCE).needs
    if settings.needs_evidence or settings.grounded or needs.selections:
        return True
    if rulebook.check_names(request.action.name):
        return True
    found, charges = rulebook.assess(request, dict.fromkeys(Mode, History(now)))
    return bool(found) or any(charge.limit.settings.otherwise == "ask" for charge in charges)


def objections(
    rulebook: Rulebook,
    request: Request,
    examination: Examination,
    usage: Mapping[str, Usage],
    *,
    has_evidence: bool,
    halt: Objection | None = None,
) -> list[Objection]:
    """Viveka's objections, of both modes."""
    return [
        *([halt] if halt else []),
        *examination.objections,
        *limits.objections(examination.charges, usage),
        *(argument.as_objection() for argument in examination.ungrounded),
        *rulebook.on_evidence(request, found=has_evidence),
    ]


def earlier_objections(rulebook: Rulebook, request: Request) -> list[Objection]:
    """What the layers before Viveka hold against a request, by the policy alone."""
    return [*rulebook.on_source(request), *rulebook.on_role(request), *rulebook.on_discard(request)]
