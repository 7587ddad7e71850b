"""Routes for an admin of all realms."""

import json
from functools import partial
from io import BytesIO
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.access import Key, NewKey, NewWebhook, Role, Webhook
from antahkarana.contracts.health import CycleReport
from antahkarana.contracts.transfer import DateOrder, ImportReport, columns_from
from antahkarana.contracts.values import Frozen
from antahkarana.contracts.views import Data
from antahkarana.web.api.shapes import Limit, Offset, Page, slice_page
from antahkarana.web.caller import Who

router = APIRouter(tags=["admin"])


class Applied(Frozen, frozen=True):
    version: str


class Embedded(Frozen, frozen=True):
    embedded: int


class KeyText(Frozen, frozen=True):
    key: str


async def _as_admin(caller: Who) -> Antahkarana:
    return caller.require(Role.ADMIN, all_realms=True)


Admin = Annotated[Antahkarana, Depends(_as_admin)]


@router.put("/policy")
async def apply_policy(
    mind: Admin,
    request: Request,
    policy: Annotated[Data, Body(examples=[{"version": "1", "actions": {"refund": {}}}])],
) -> Applied:
    if isinstance(policy.get("version"), float):  # as in a file, 1.10 is not 1.1
        policy["version"] = json.loads(await request.body(), parse_float=str)["version"]
    return Applied(version=await run_in_threadpool(mind.apply_policy, policy))


@router.put("/tuning", status_code=204)
def apply_tuning(
    mind: Admin, changes: Annotated[Data, Body(examples=[{"max_oscillations": 1}])]
) -> None:
    mind.apply_tuning(changes)


@router.post("/tuning/revert", status_code=204)
def revert_tuning(mind: Admin) -> None:
    mind.revert_tuning()


@router.post("/cycles/{name}/run")
def run_cycle(
    caller: Who,
    name: str,
    realm: str | None = None,
    dry_run: bool = False,
    on_workers: bool = False,
) -> CycleReport:
    """Run a cycle now. An admin of one realm must name that realm."""
    mind = caller.require(Role.ADMIN, all_realms=realm is None)
    return mind.run_cycle(
        name, realm=caller.realm_filter(realm), dry_run=dry_run, on_workers=on_workers
    )


@router.post("/import")
async def import_file(
    mind: Admin,
    request: Request,
    realm: str | None = None,
    name: Annotated[str | None, Query(description="A document's, to revise it later.")] = None,
    dry_run: bool = False,
    dates: DateOrder | None = None,
    encoding: str | None = None,
    column: Annotated[list[str], Query(description="As in text=Note.")] = [],  # noqa: B006
) -> ImportReport:
    """The body is the file, in any format that `antahkarana import` reads."""
    read = partial(mind.import_file, realm=realm, dry_run=dry_run, dates=dates, encoding=encoding)
    file = BytesIO(await request.body())
    return await run_in_threadpool(read, file, name=name, columns=columns_from(column))


@router.post("/reembed")
def reembed(mind: Admin) -> Embedded:
    return Embedded(embedded=mind.reembed())


@router.get("/keys")
def keys(mind: Admin, limit: Limit = 50, offset: Offset = 0) -> Page[Key]:
    return slice_page(mind.keys(), offset, limit)


@router.post("/keys", status_code=201)
def create_key(mind: Admin, key: NewKey) -> KeyText:
    """The secret is given this once."""
    return KeyText(key=mind.create_key(**key.model_dump()))


@router.delete("/keys/{key_id}", status_code=204)
def revoke_key(mind: Admin, key_id: str) -> None:
    mind.revoke_key(key_id)


@router.get("/webhooks")
def webhooks(mind: Admin, limit: Limit = 50, offset: Offset = 0) -> Page[Webhook]:
    return slice_page(mind.webhooks(), offset, limit)


@router.post("/webhooks", status_code=201)
def add_webhook(mind: Admin, webhook: NewWebhook) -> Webhook:
    """The secret is given this once."""
    return mind.add_webhook(**webhook.model_dump(mode="json"))


@router.delete("/webhooks/{webhook_id}", status_code=204)
def remove_webhook(mind: Admin, webhook_id: str) -> None:
    mind.remove_webhook(webhook_id)
