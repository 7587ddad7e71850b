"""The inbox, and answering an ask."""

from contextlib import suppress
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from antahkarana.client.arguments import parse_cursor, parse_reply, parse_run_id
from antahkarana.contracts.access import Role
from antahkarana.contracts.errors import (
    AnswerRefused,
    AntahkaranaError,
    Conflict,
    InvalidInput,
    NotAnApprover,
    NotFound,
    ResultTimeout,
)
from antahkarana.contracts.listing import AskFilters
from antahkarana.contracts.result import Answer
from antahkarana.utils.parsing import parse
from antahkarana.web.api import actions
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console import argument_form
from antahkarana.web.console.evidence import evidence
from antahkarana.web.console.realms import realm_filter
from antahkarana.web.console.rendering import HEADERS, PAGE, inbox_filters, link, render
from antahkarana.web.console.runs import run_page
from antahkarana.web.console.standing import offer, terms
from antahkarana.web.routing import as_problem

router = APIRouter()
Verdict = Literal["approve", "reject"]


@router.get("/console")
def inbox(
    caller: Who,
    request: Request,
    q: str = "",
    realm: str = "",
    agent: str = "",
    action: str = "",
    after: str = "",
) -> Response:
    services = caller.services
    wanted = {
        "text": q.strip() or None,
        "realm": realm_filter(caller, realm),
        "agent": agent.strip() or None,
        "action": action.strip() or None,
    }
    found = services.browsing.asks(parse(AskFilters, wanted), PAGE, parse_cursor(after or None))
    rulebook = services.browsing.rulebook()
    parties = services.browsing.parties(found.run_ids, caller.key.name)
    cards = []
    for ask in services.approvals.asks(found.run_ids):
        with suppress(ResultTimeout, NotFound):  # somebody has just answered or dropped it
            result = caller.mind.result(ask.trace_id, timeout=0)
            grounds = evidence(caller, ask.realm, result, ask.evidence_ids)
            fields = argument_form.fields(rulebook, ask.action)
            cards.append((ask, parties.get(ask.trace_id), grounds, fields, offer(caller, ask)))
    filters = {"q": q, "realm": realm, "agent": agent, "action": action}
    has_more = found.skipped + len(found.run_ids) < found.total
    return render(
        request,
        "inbox",
        cards=cards,
        found=found,
        filters=filters,
        back=link("", **filters, after=after).partition("?")[2],
        actions=list(rulebook.policy.actions),
        earlier=found.skipped and link("", **filters, after=found.previous),
        later=has_more and link("", **filters, after=found.run_ids[-1]),
        budget=services.approvals.budget_today() if caller.reaches(None) else None,
    )


@router.get("/console/waiting")
def still_waiting(caller: Who, ask: Annotated[tuple[UUID, ...], Query()] = ()) -> Response:
    """Those of these asks that wait. An ask can leave the inbox's page without being answered."""
    waiting = caller.services.browsing.still_waiting(ask, caller.reaches)
    return JSONResponse(list(map(str, waiting)), headers=HEADERS)


@router.get("/console/runs/{trace_id}/{verdict}")
def reopened(caller: Who, trace_id: str, verdict: Verdict) -> Response:
    """Lead back to the run when an answer's address is opened again. That answers nothing."""
    return RedirectResponse(link(f"/runs/{parse_run_id(trace_id)}"), 303)


@router.post("/console/runs/{trace_id}/{verdict}")
def answer(caller: Who, request: Request, trace_id: str, verdict: Verdict) -> Response:
    caller.require(Role.APPROVER)
    caller.owned_run(trace_id)
    form = request.state.form
    page = link(f"/runs/{parse_run_id(trace_id)}", answered=1, back=inbox_filters(request))
    try:
        recorded = _record(caller, trace_id, verdict, form)
    except (InvalidInput, Conflict, NotAnApprover) as error:
        if isinstance(error, Conflict) and _is_repeat(caller, trace_id, verdict, form):
            return RedirectResponse(page, 303)
        problem, _ = as_problem(error)
        # After a conflict the arguments may be another person's, so the form starts afresh.
        is_unchanged = isinstance(error, InvalidInput | AnswerRefused)
        sent = form if is_unchanged else {"reason": form.get("reason", "")}
        return run_page(caller, request, trace_id, problem.status, error=problem.detail, sent=sent)
    with suppress(AntahkaranaError):  # the answer stands, whatever becomes of the run
        caller.mind.result(trace_id, timeout=2)
    if recorded.first or _is_repeat(caller, trace_id, verdict, form):
        return RedirectResponse(page, 303)
    return run_page(caller, request, trace_id, 409, standing=recorded)


def _is_repeat(caller: Caller, trace_id: str, verdict: Verdict, form: dict[str, str]) -> bool:
    """Whether all that the form says stands already in this person's name, as on a double tap."""
    name = caller.key.name
    approved = verdict == "approve"
    given = [each for each in caller.mind.receipt(trace_id)["answers"] if not each["void"]]
    said = (name, form.get("reason", "").strip() or None)
    if said not in [(each["by"], each["reason"]) for each in given if each["approved"] == approved]:
        return False
    if given[-1]["approved"] != approved:
        return False
    if not approved:
        return True
    if "standing" in form:
        granted = caller.mind.standing_approvals.list(caller.key.realm)
        if not any((each.trace_id, each.by) == (trace_id, name) for each in granted):
            return False
    action = caller.mind.result(trace_id).action
    rulebook = caller.services.browsing.rulebook()
    return bool(action and argument_form.is_applied(rulebook, action, form))


def _record(caller: Caller, trace_id: str, verdict: Verdict, form: dict[str, str]) -> Answer:
    mind = caller.mind
    reason = form.get("reason", "").strip() or None
    if verdict == "reject":
        return actions.answer(caller, trace_id, parse_reply(False, caller.key.name, reason))
    version = parse(int, form.get("version", 0), "version")
    action = mind.result(trace_id).action
    arguments = None
    if action:
        arguments = argument_form.edited(caller.services.browsing.rulebook(), action, form)
    standing = terms(form) if "standing" in form else None
    reply = parse_reply(True, caller.key.name, reason, arguments, version, standing)
    return actions.answer(caller, trace_id, reply)


@router.post("/console/answers/{verdict}")
def answer_ticked(caller: Who, request: Request, verdict: Verdict) -> Response:
    """Answer each ticked ask, as it was when the page was drawn."""
    form = request.state.form
    reason = form.get("reason", "").strip() or None
    replies = {
        name.removeprefix("ask-"): parse_reply(
            verdict == "approve", caller.key.name, reason, None, parse(int, version, "version")
        )
        for name, version in form.items()
        if name.startswith("ask-")
    }
    outcomes = actions.answer_each(caller, replies)
    return render(request, "answers", outcomes=outcomes, approved=verdict == "approve")
