"""Routes on tenants. A tenant's admin changes its settings, and an operator does the rest."""

from typing import Annotated

from fastapi import APIRouter, Body

from antahkarana.contracts.access import Role
from antahkarana.contracts.tenants import Tenant, TenantChanges, TenantName, TenantPreview
from antahkarana.web.api.admin import Admin
from antahkarana.web.api.memory import Gone
from antahkarana.web.api.shapes import Limit, Page, Paging, offset_page
from antahkarana.web.caller import Who

router = APIRouter(tags=["tenants"])
Changes = Annotated[TenantChanges, Body(examples=[{"params": {}, "approvers": {}}])]


@router.get("/tenants")
def list_tenants(caller: Who, window: Paging) -> Page[Tenant]:
    """The tenants within the key's reach, by name."""
    if caller.reaches(None):
        return offset_page(caller.mind.tenants.list(**window), window)
    own = caller.key.tenant
    return Page(items=[caller.mind.tenants.get(own)] if own and caller.reaches(own) else [])


@router.get("/tenants/{name}")
def get_tenant(caller: Who, name: TenantName) -> Tenant:
    return caller.mind.tenants.get(caller.realm(name))


@router.put("/tenants/{name}")
def put_tenant(caller: Who, name: TenantName, changes: Changes) -> Tenant:
    """Change the values and groups that are given. An admin of all realms also declares so."""
    caller.require(Role.ADMIN)
    return caller.services.tenants.put(
        caller.realm(name), changes, caller.key.name, may_declare=caller.reaches(None)
    )


@router.post("/tenants/{name}/preview")
def preview_tenant(
    caller: Who, name: TenantName, changes: Changes, limit: Limit = 200
) -> TenantPreview:
    """What a change would have done to the tenant's latest proposals. It stores nothing."""
    caller.require(Role.ADMIN)
    return caller.services.tenants.preview(caller.realm(name), changes, limit)


@router.delete("/tenants/{name}")
def erase_tenant(mind: Admin, name: TenantName) -> Gone:
    """Erase all of a tenant's realms, with its settings, keys and webhooks."""
    return Gone(forgotten=mind.tenants.erase(name))
