"""What earlier actions would be charged by a limit that didn't exist when they were allowed."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from antahkarana.config.cache import as_settings
from antahkarana.contracts.request import Action, Request, Source
from antahkarana.gate import history
from antahkarana.gate.limits import Usage, usage_of
from antahkarana.models.admin import tenants
from antahkarana.models.db.database import Database
from antahkarana.models.gate import charges, done
from antahkarana.models.gate.charges import NewCharge
from antahkarana.models.gate.done import AllowedAction
from antahkarana.policy.compiling import CompiledLimit
from antahkarana.policy.history import History
from antahkarana.policy.placeholders import Vocabulary
from antahkarana.policy.rulebook import Charge, Rulebook

PAGE = 200


def add_missing(
    database: Database, rulebook: Rulebook, limit: CompiledLimit, since: datetime
) -> None:
    """Charge the limit with what has been claimed since a moment, or can still be claimed."""
    for page in _pages(database, limit, since, None, not_charged_to=limit.meter):
        new = []
        for action in page:
            if past := _charge(database, rulebook, limit, action):
                at_once = rulebook.policy.action(action.action).read_only
                new.append(NewCharge(action.run_id, limit.meter, past.key, past.amount, at_once))
        with database.begin() as db:
            charges.add_past(db, new)


def usage_then(
    database: Database, rulebook: Rulebook, run_id: UUID, realm: str, wanted: Charge, then: datetime
) -> Usage:
    """The total that a run would have met, from what was really allowed before it."""
    limit = wanted.limit
    only_realm = realm if limit.settings.is_per_realm else None
    counted: list[tuple[datetime, Decimal]] = []
    for page in _pages(database, limit, then - limit.settings.duration, only_realm):
        for action in page:
            at = _counted_from(action, then, rulebook.policy.action(action.action).read_only)
            past = at and action.run_id != run_id and _charge(database, rulebook, limit, action)
            if at and past and past.key == wanted.key:
                counted.append((at, past.amount))
    return usage_of(wanted, counted, then)


def _counted_from(action: AllowedAction, then: datetime, read_only: bool) -> datetime | None:
    if action.allowed_at > then or (action.failed_at and action.failed_at <= then):
        return None
    if read_only:
        return action.allowed_at
    if action.claimed_at and action.claimed_at <= then:
        return action.claimed_at
    return then if action.claimable_until > then else None


def _pages(
    database: Database,
    limit: CompiledLimit,
    since: datetime,
    realm: str | None,
    not_charged_to: bytes = b"",
) -> Iterator[list[AllowedAction]]:
    after = UUID(int=0)
    while True:
        with database.begin() as db:
            page = done.allowed_since(
                db,
                since,
                limit.settings.actions,
                after=after,
                limit=PAGE,
                realm=realm,
                not_charged_to=not_charged_to,
            )
        if not page:
            return
        yield page
        after = page[-1].run_id


def _charge(
    database: Database, rulebook: Rulebook, limit: CompiledLimit, action: AllowedAction
) -> Charge | None:
    """Return a past action's charge, or None if the limit can't be applied to it."""
    request = _as_request(action, Vocabulary([*limit.needs.words, *rulebook.policy.sources]))
    if any(path[0] in ("tenant", "params") for path in limit.reads.paths):
        with database.begin() as db:
            rulebook = rulebook.for_tenant(as_settings(tenants.of_realm(db, action.realm)))
    past = History(action.allowed_at)
    if limit.needs.selections:
        with database.begin() as db:
            past = history.load(db, action.run_id, request, limit.needs, action.allowed_at).history
    with rulebook.scope(request, past) as scope:
        outcome = rulebook.charge(limit, scope)
    return outcome if isinstance(outcome, Charge) else None


def _as_request(action: AllowedAction, vocabulary: Vocabulary) -> Request:
    """Rebuild a past request, unvalidated since placeholders may have made it too large."""
    context = vocabulary.restored(action.context or {})
    source: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in context.get("source", {}).items()
    }
    return Request.model_construct(
        text=action.action,
        realm=action.realm,
        agent=action.agent,
        session=action.session,
        speaker=context.get("speaker"),
        on_behalf_of=context.get("on_behalf_of"),
        source=Source.model_construct(**source),
        action=Action.model_construct(
            name=action.action,
            arguments=vocabulary.restored(action.arguments or {}),
            facts=context.get("facts", {}),
        ),
    )
