"""Routes on runs."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Body, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import AliasChoices, Field
from pydantic_core import to_json

from antahkarana.client.aio import AsyncAntahkarana
from antahkarana.client.arguments import parse_request
from antahkarana.contracts import request as contract
from antahkarana.contracts.access import Role
from antahkarana.contracts.errors import ResultTimeout
from antahkarana.contracts.listing import ActionState
from antahkarana.contracts.names import LayerID, Status
from antahkarana.contracts.result import CognitiveResult, Replay
from antahkarana.contracts.values import Frozen, Text
from antahkarana.contracts.views import Data, ListedRun
from antahkarana.web.api.replies import Receipt, Trace, described_by
from antahkarana.web.api.shapes import (
    Cursor,
    IdempotencyKey,
    Limit,
    Page,
    RequestBody,
    page,
    sdk_arguments,
    with_idempotency_key,
)
from antahkarana.web.caller import Caller, Who
from antahkarana.web.routing import WAIT_SECONDS

router = APIRouter(tags=["runs"])
Timeout = Annotated[float, Query(ge=0, le=300, description="Seconds to wait before answering 202.")]

UntilEnded = Annotated[bool, Query(description="Go on waiting while the run is held.")]
WithImpressions = Annotated[
    bool, Query(description="False empties them, which is most of a reply.")
]
_KEPT_IN_LOCATION = ("until_ended", "impressions")


class Message(contract.Request, RequestBody, frozen=True):
    text: Text = Field(validation_alias=AliasChoices("text", "query", "content"))


class Accepted(Frozen, frozen=True):
    trace_id: str
    location: str


class Policy(RequestBody, frozen=True):
    policy: Data | None = None
    """If omitted, each run is replayed under the policy that it ran with."""


class Feedback(RequestBody, frozen=True):
    correct: bool


PENDING: dict[int | str, Data] = {202: {"model": Accepted, "description": "It has not ended yet."}}
EXAMPLE = {
    "text": "Refund order 1042, it arrived broken",
    "realm": "user:42",
    "agent": "support",
    "action": {"name": "refund", "arguments": {"amount": 40}},
}


@router.post("/process", response_model=CognitiveResult, responses=PENDING)
async def process(
    caller: Who,
    request: Request,
    message: Annotated[Message, Body(examples=[EXAMPLE])],
    prefer: Annotated[str, Header(description="`respond-async` answers 202 at once.")] = "",
    idempotency_key: IdempotencyKey = None,
    timeout: Timeout = WAIT_SECONDS,
    until_ended: UntilEnded = False,
    impressions: WithImpressions = True,
) -> Response:
    """Send a message through the loop."""
    options = with_idempotency_key(sdk_arguments(message, caller), idempotency_key)
    job = await run_in_threadpool(caller.mind.enqueue, **options)
    if "respond-async" in prefer.lower():
        return _accepted(request, job.trace_id)
    return await _wait(caller, request, job.trace_id, timeout, until_ended, impressions)


@router.get(
    "/results/{trace_id}",
    name="antahkarana_result",
    response_model=CognitiveResult,
    responses=PENDING,
)
async def result(
    caller: Who,
    request: Request,
    trace_id: str,
    timeout: Timeout = WAIT_SECONDS,
    until_ended: UntilEnded = False,
    impressions: WithImpressions = True,
) -> Response:
    """Wait for a run to end or be held. Waiting holds no database connection."""
    await run_in_threadpool(caller.owned_run, trace_id)
    return await _wait(caller, request, trace_id, timeout, until_ended, impressions)


@router.post("/pipeline", response_model=CognitiveResult, responses=PENDING)
def pipeline(
    caller: Who,
    request: Request,
    message: Annotated[Message, Body(examples=[{"text": "I keep bees.", "realm": "user:42"}])],
    idempotency_key: IdempotencyKey = None,
    timeout: Timeout = WAIT_SECONDS,
) -> CognitiveResult | Response:
    """The compact route, for text alone."""
    options = with_idempotency_key(sdk_arguments(message, caller), idempotency_key)
    try:
        return caller.services.runs.pipeline(parse_request(options.pop("text"), options), timeout)
    except ResultTimeout as error:
        return _accepted(request, error.trace_id)


@router.get("/traces")
def traces(
    caller: Who,
    realm: str | None = None,
    session: str | None = None,
    status: Status | None = None,
    held_by: LayerID | None = None,
    flagged: bool | None = None,
    since: str | None = None,
    until: str | None = None,
    text: str | None = None,
    action: str | None = None,
    outcome: ActionState | None = None,
    limit: Limit = 50,
    cursor: Cursor = None,
) -> Page[ListedRun]:
    """The latest runs."""
    runs = caller.mind.runs(
        realm=caller.realm_filter(realm),
        session=session,
        status=status,
        held_by=held_by,
        flagged=flagged,
        since=since,
        until=until,
        text=text,
        action=action,
        outcome=outcome,
        limit=limit,
        before=cursor and caller.owned_run(cursor),
    )
    return page(runs, limit, lambda run: run["trace_id"])


@router.get("/traces/{trace_id}", **described_by(Trace))
def trace(caller: Who, trace_id: str) -> Data:
    """The request, and every impulse and impression."""
    return dict(caller.redact(caller.mind.trace(caller.owned_run(trace_id))))


@router.get("/traces/{trace_id}/receipt", **described_by(Receipt))
def receipt(caller: Who, trace_id: str) -> Data:
    """Why a run came out as it did."""
    return dict(caller.mind.receipt(caller.owned_run(trace_id)))


@router.post("/traces/{trace_id}/replay")
def replay(caller: Who, trace_id: str, body: Policy = Policy()) -> Replay:  # noqa: B008
    """Decide a run again. Trying another policy needs an admin."""
    if body.policy is not None:
        caller.require(Role.ADMIN, all_realms=True)
    return caller.mind.replay(caller.owned_run(trace_id), policy=body.policy)


@router.post("/replay")
def replay_recent(caller: Who, body: Policy, limit: Limit = 200) -> list[Replay]:
    """Decide the latest runs of every realm again."""
    return caller.require(Role.ADMIN, all_realms=True).replay_recent(
        policy=body.policy, limit=limit
    )


@router.post("/traces/{trace_id}/feedback", status_code=204)
def feedback(caller: Who, trace_id: str, body: Feedback) -> None:
    caller.mind.feedback(caller.owned_run(trace_id), correct=body.correct)


async def _wait(
    caller: Caller,
    request: Request,
    trace_id: str,
    timeout: float,
    until_ended: bool,
    impressions: bool,
) -> Response:
    try:
        ended = await AsyncAntahkarana(caller.mind).result(
            trace_id, timeout, until_ended=until_ended
        )
    except ResultTimeout as error:
        return _accepted(request, error.trace_id)
    shown = ended if impressions else ended.model_copy(update={"impressions": ()})
    return Response(to_json(caller.redact(shown)), media_type="application/json")


def _accepted(request: Request, trace_id: str) -> Response:
    location = request.url_for("antahkarana_result", trace_id=trace_id).path
    if kept := [each for each in request.query_params.items() if each[0] in _KEPT_IN_LOCATION]:
        location += f"?{urlencode(kept)}"
    return JSONResponse({"trace_id": trace_id, "location": location}, 202, {"Location": location})
