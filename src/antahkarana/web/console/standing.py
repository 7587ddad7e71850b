"""Standing approvals: the offer beside Approve, the list of those that stand, and revoking one."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.contracts.access import Role
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.policy import duration_of
from antahkarana.contracts.result import Ask
from antahkarana.contracts.standing import StandingTerms
from antahkarana.utils.parsing import parse
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console.realms import realm_filter
from antahkarana.web.console.rendering import PAGE, PageNumber, link, render

router = APIRouter()
USUAL_LENGTH = "7d"


class Offer(NamedTuple):
    """What the form starts with: enough for a week like this approver's last one."""

    amounts: list[str]
    """The arguments that are numbers. Those that the rules read come first."""
    values: dict[str, str]
    longest: str
    approved_lately: int
    tenant: str | None


def offer(caller: Caller, ask: Ask) -> Offer | None:
    lengths = [need.standing_for for need in ask.requirements if need.standing_for]
    if not (lengths and caller.key.role.covers(Role.APPROVER)):
        return None
    longest = min(lengths, key=duration_of)
    rulebook = caller.services.browsing.rulebook(ask.realm)
    asking = {need.rule for need in ask.requirements}
    read = " ".join(rule.require or "" for rule in rulebook.policy.rules if rule.id in asking)
    own = ask.action.arguments
    amounts = sorted(filter(lambda name: _is_amount(own[name]), own), key=lambda n: n not in read)
    lately = caller.services.standing.lately_approved(ask, caller.key.name)
    values = {"for": min(USUAL_LENGTH, longest, key=duration_of)}
    if amounts:
        given = (each.get(amounts[0]) for each in (own, *lately))
        numbers = [Decimal(str(each)) for each in given if _is_amount(each)]
        values |= {"each": f"{max(numbers):f}", "max": f"{sum(numbers):f}"}
    else:
        values["uses"] = str(len(lately) + 1)
    tenant = rulebook.tenant and rulebook.tenant.name
    return Offer(
        amounts, values, longest, len(lately), tenant if tenant and caller.reaches(tenant) else None
    )


def terms(form: Mapping[str, str]) -> StandingTerms:
    """Read the offer's fields."""
    given = {
        name: text
        for name in ("amount", "each", "max", "uses", "for", "scope")
        if (text := form.get(f"standing-{name}", "").strip())
    }
    name = given.pop("amount", "")
    is_plain = name.isascii() and name.isidentifier()
    amount = f"args.{name}" if is_plain else f"args[{json.dumps(name, ensure_ascii=False)}]"
    if not given.keys() & {"each", "max", "uses"}:
        raise InvalidInput("A standing approval needs a bound. Fill in an amount or a count.")
    if each := given.pop("each", None):
        given["when"] = f"{amount} <= {parse(Decimal, each, 'The most for each'):f}"
    return parse(StandingTerms, given | ({"sum": amount} if "max" in given else {}), "standing")


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float)


@router.get("/console/standing")
def standing_approvals(
    caller: Who,
    request: Request,
    realm: str = "",
    ended: bool = False,
    page: PageNumber = 1,
    revoked: bool = False,
) -> Response:
    found = caller.mind.standing_approvals.list(
        realm_filter(caller, realm), ended=ended, limit=PAGE + 1, offset=(page - 1) * PAGE
    )
    filters = {"realm": realm, "ended": ended}
    return render(
        request,
        "standing",
        listed=[each for each in found[:PAGE] if caller.reaches(each.realm)],
        filters=filters,
        revoked=revoked,
        newer=page > 1 and link("/standing", **filters, page=page - 1),
        older=len(found) > PAGE and link("/standing", **filters, page=page + 1),
    )


@router.post("/console/standing/{standing_id}/revoke")
def revoke(caller: Who, standing_id: str) -> Response:
    approvals = caller.require(Role.APPROVER).standing_approvals
    approvals.revoke(caller.owned("standing approval", standing_id), caller.key.name)
    return RedirectResponse(link("/standing", revoked=1), 303)
