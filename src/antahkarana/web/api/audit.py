"""Routes on the audit log, for admins."""

from fastapi import APIRouter

from antahkarana.contracts.access import Role
from antahkarana.contracts.audit import AuditFilter
from antahkarana.utils.parsing import parse
from antahkarana.web.api.admin import KeyText
from antahkarana.web.api.shapes import JsonLines
from antahkarana.web.caller import Who

router = APIRouter(tags=["admin"])


@router.get("/audit/key")
def audit_key(caller: Who, realm: str | None = None) -> KeyText:
    """The public key that checks an export. It is the same for every realm."""
    caller.require(Role.ADMIN)
    caller.realm_filter(realm)
    return KeyText(key=caller.services.audit.public_key(may_make_key=False))


@router.get("/audit/export", response_class=JsonLines)
def audit_export(
    caller: Who, realm: str | None = None, since: str | None = None, until: str | None = None
) -> JsonLines:
    """The audit log up to now, as signed JSON Lines. A realm's key gets only its realm's."""
    caller.require(Role.ADMIN)
    wanted = {"realm": caller.realm_filter(realm), "since": since, "until": until}
    return JsonLines(caller.services.audit.export(parse(AuditFilter, wanted), may_make_key=False))
