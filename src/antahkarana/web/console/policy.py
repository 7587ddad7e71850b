"""The policy's page: how its rules and limits fare, and the halts."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.contracts.access import Role
from antahkarana.contracts.errors import InvalidInput, NotAnApprover, NotFound
from antahkarana.contracts.history import NewHalt, RuleSummary
from antahkarana.runs.browsing import FULLEST
from antahkarana.utils.parsing import parse
from antahkarana.web.api import rules
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console.rendering import link, render

router = APIRouter()
DAYS = 7
MOST_WARNINGS = 20


@router.get("/console/policy")
def policy(
    caller: Who, request: Request, days: Annotated[int, Query(ge=1, le=366)] = DAYS
) -> Response:
    return _page(caller, request, days)


def _page(
    caller: Caller,
    request: Request,
    days: int,
    *,
    error: str | None = None,
    sent: Mapping[str, str] | None = None,
) -> Response:
    """Render the page. `error` says why the halt in `sent` was refused."""
    realm = caller.key.realm
    current = caller.services.browsing.rulebook().policy
    counts: dict[str, list[RuleSummary]] = {}
    since = datetime.now(UTC) - timedelta(days=days)
    for summary in caller.mind.rule_summary(realm=realm, since=since):
        counts.setdefault(summary.rule, []).append(summary)
    declared = {rule.id for rule in current.rules} | {limit.id for limit in current.limits}
    standing = rules.halts(caller)
    own = [each for each in standing if each.by][:MOST_WARNINGS]  # the others are out of reach
    return render(
        request,
        "policy",
        422 if error else 200,
        policy=current,
        days=days,
        most_totals=FULLEST,
        counts=counts,
        other_checks=[rule for rule in counts if rule not in declared],
        limits=caller.services.browsing.limits(realm),
        halts=standing,
        may_lift={each.id for each in standing if each.by and _may_lift(caller, each.id)},
        warnings={each.id: caller.services.gate.warning_about(each) for each in own},
        lifted=[h for h in rules.halts(caller, lifted=True, limit=20) if h.lifted_at],
        is_admin=caller.key.role.covers(Role.ADMIN),
        error=error,
        sent=sent or {},
    )


def _may_lift(caller: Caller, halt_id: str) -> bool:
    try:
        caller.owned("halt", halt_id)
    except (NotAnApprover, NotFound):
        return False
    return True


@router.post("/console/halts")
def halt(caller: Who, request: Request) -> Response:
    caller.require(Role.ADMIN)
    form = request.state.form
    given = {name: form[name] for name in NewHalt.model_fields if form.get(name)}
    reason = form.get("reason", "").strip() or None
    scope = given | {"realm": caller.realm_filter(given.get("realm")), "reason": reason}
    try:
        rules.halt(caller, parse(NewHalt, scope))
    except InvalidInput as error:
        return _page(caller, request, DAYS, error=str(error), sent=form)
    return RedirectResponse(link("/policy"), 303)


@router.post("/console/halts/{halt_id}/lift")
def lift_halt(caller: Who, request: Request, halt_id: str) -> Response:
    reason = request.state.form.get("reason")
    caller.require(Role.ADMIN).lift_halt(caller.owned("halt", halt_id), caller.key.name, reason)
    return RedirectResponse(link("/policy"), 303)
