"""The tenants, and the form in which one's admin tries and then saves its values and approvers."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.contracts.access import Role
from antahkarana.contracts.errors import Conflict, InvalidInput
from antahkarana.contracts.request import digest
from antahkarana.contracts.tenants import TenantChanges, TenantName
from antahkarana.policy.rulebook import Rulebook
from antahkarana.utils.parsing import parse
from antahkarana.web.api import tenants
from antahkarana.web.caller import Caller, Who
from antahkarana.web.console import argument_form
from antahkarana.web.console.argument_form import Field
from antahkarana.web.console.rendering import PAGE, PageNumber, link, render

router = APIRouter()


@router.get("/console/tenants")
def list_tenants(caller: Who, request: Request, page: PageNumber = 1) -> Response:
    found = tenants.list_tenants(caller, {"limit": PAGE, "offset": (page - 1) * PAGE})
    if found.items and not caller.reaches(None):
        return RedirectResponse(link("/tenant", name=found.items[0].name), 303)
    return render(
        request,
        "tenants",
        listed=found.items,
        earlier=page > 1 and link("/tenants", page=page - 1),
        later=found.next and link("/tenants", page=page + 1),
    )


@router.get("/console/tenant")
def tenant(caller: Who, request: Request, name: TenantName, saved: bool = False) -> Response:
    return _page(caller, request, name, saved=saved)


@router.post("/console/tenant")
def change(caller: Who, request: Request, name: TenantName) -> Response:
    """Show what a change would do. Save it once the form comes back with the same change."""
    caller.require(Role.ADMIN)
    form = request.state.form
    rulebook = caller.services.browsing.rulebook(tenants.get_tenant(caller, name).name)
    try:
        changes = _changes(caller, rulebook, form)
        mark = digest(changes.model_dump()).hex()
        if form.get("save") == mark:
            tenants.put_tenant(caller, name, changes)
            return RedirectResponse(link("/tenant", name=name, saved=1), 303)
        preview = tenants.preview_tenant(caller, name, changes)
    except (InvalidInput, Conflict) as error:
        return _page(caller, request, name, 422, sent=form, error=str(error))
    return _page(caller, request, name, sent=form, changes=changes, preview=preview, mark=mark)


def _page(caller: Caller, request: Request, name: str, status: int = 200, **shown: Any) -> Response:
    chosen = tenants.get_tenant(caller, name)
    rulebook = caller.services.browsing.rulebook(name)
    defaults: dict[str, Any] = {"sent": {}, "error": None, "preview": None, "saved": False}
    return render(
        request,
        "tenant",
        status,
        tenant=chosen,
        schemas=rulebook.policy.params,
        values=rulebook.params,
        fields=_fields(rulebook),
        groups=_groups(caller, rulebook),
        is_admin=caller.key.role.covers(Role.ADMIN),
        **defaults | shown,
    )


def _fields(rulebook: Rulebook) -> list[Field]:
    return argument_form.fields_of({"properties": rulebook.policy.params}, rulebook.params)


def _groups(caller: Caller, rulebook: Rulebook) -> dict[str, tuple[str, list[str]]]:
    """The groups that a tenant fills, each with its members, by their names in the form."""
    declared = caller.services.browsing.rulebook().policy.approvers
    return {
        f"group-{digest(group).hex()}": (group, list(members))
        for group, members in rulebook.policy.approvers.items()
        if not declared.get(group)
    }


def _changes(caller: Caller, rulebook: Rulebook, form: Mapping[str, str]) -> TenantChanges:
    after = argument_form.changed(_fields(rulebook), rulebook.params, form)
    params = {
        name: after.get(name)
        for name, value in rulebook.params.items()
        if digest(after.get(name)) != digest(value)
    }
    approvers = {}
    for field, (group, members) in _groups(caller, rulebook).items():
        named = [line.strip() for line in form.get(field, "").split("\n") if line.strip()]
        if field in form and named != members:
            approvers[group] = named
    return parse(TenantChanges, {"params": params, "approvers": approvers})
