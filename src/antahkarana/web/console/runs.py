"""The list of runs, and one run."""

from collections.abc import Mapping
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from antahkarana.client.arguments import parse_cursor, parse_run_id
from antahkarana.contracts.errors import ResultTimeout
from antahkarana.contracts.listing import ActionState, RunSearch
from antahkarana.contracts.names import IN_PROGRESS, LayerID, Status
from antahkarana.contracts.result import Answer
from antahkarana.models.runs.listing import SEARCHED_RUNS
from antahkarana.utils.parsing import parse
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console import argument_form
from antahkarana.web.console.evidence import evidence
from antahkarana.web.console.realms import realm_filter
from antahkarana.web.console.rendering import PAGE, link, render
from antahkarana.web.console.standing import offer

router = APIRouter()
MAX_COUNTED = 1_000
_FILTERS = [name for name in RunSearch.model_fields if name != "words"]


@router.get("/console/runs")
def runs(caller: Who, request: Request, before: str = "") -> Response:
    services = caller.services
    given = {name: request.query_params.get(name, "") for name in _FILTERS}
    wanted = {name: value for name, value in given.items() if value.strip()}
    words = wanted.pop("text", None)
    realm = realm_filter(caller, given["realm"])
    filters = parse(RunSearch, wanted | {"realm": realm, "words": words})
    cursor = parse_cursor(caller.owned_run(before) if before else None)
    latest = services.inspection.runs(filters, PAGE + 1, cursor)
    has_more = len(latest) > PAGE
    is_whole = not (has_more or before)
    policy = services.browsing.rulebook().policy
    return render(
        request,
        "runs",
        runs=latest[:PAGE],
        rejected=services.browsing.rejected(each["trace_id"] for each in latest),
        total=len(latest) if is_whole else services.browsing.count_runs(filters, MAX_COUNTED + 1),
        searched=words and not services.browsing.searches_whole_runs(filters) and SEARCHED_RUNS,
        search=filters,
        max_counted=MAX_COUNTED,
        filters=given,
        newest=before and link("/runs", **given),
        older=has_more and link("/runs", **given, before=latest[PAGE - 1]["trace_id"]),
        choices={"outcome": ActionState, "status": Status, "held_by": LayerID},
        policy=policy,
    )


@router.get("/console/runs/{trace_id}")
def run(caller: Who, request: Request, trace_id: str, answered: bool = False) -> Response:
    return run_page(caller, request, trace_id, answered=answered)


def run_page(
    caller: Caller,
    request: Request,
    trace_id: str,
    status: int = 200,
    *,
    answered: bool = False,
    standing: Answer | None = None,
    error: str | None = None,
    sent: Mapping[str, str] | None = None,
) -> Response:
    """Render a run's page. `standing` is an answer that came before the caller's, and `error` says
    why the form in `sent` was refused."""
    services = caller.services
    run_id = parse_run_id(caller.owned_run(trace_id))
    trace = caller.mind.trace(trace_id)
    result = None
    with suppress(ResultTimeout):
        result = caller.mind.result(trace_id, timeout=0)
    ask = caller.mind.approval(trace_id)
    cited = (trace["request"] or {}).get("source", {}).get("evidence_ids", ())
    rulebook = services.browsing.rulebook()
    return render(
        request,
        "run",
        status,
        trace=trace,
        result=result,
        receipt=caller.redact(caller.mind.receipt(trace_id)),
        running=trace["status"] in IN_PROGRESS,
        ask=ask,
        parties=ask and services.browsing.parties([run_id], caller.key.name).get(ask.trace_id),
        rejected=bool(services.browsing.rejected([str(run_id)])),
        offer=ask and offer(caller, ask),
        fields=argument_form.fields(rulebook, ask.action) if ask else [],
        declared=result and result.action and rulebook.policy.action(result.action.name),
        grounds=result and evidence(caller, trace["realm"], result, cited),
        record=services.browsing.action_record(run_id),
        answered=answered,
        standing=standing,
        error=error,
        sent=sent or {},
    )
