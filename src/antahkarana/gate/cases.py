"""A user's own table of cases, tried against a policy with no server."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from operator import attrgetter
from typing import Annotated, Literal

from pydantic import Field

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.names import Mode
from antahkarana.contracts.proposal import CheckResult
from antahkarana.contracts.request import DEFAULT, Action, Request, Source
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.tenants import first_part
from antahkarana.contracts.values import (
    Frozen,
    Json,
    JsonValue,
    Metadata,
    Moment,
    Name,
    Names,
    Text,
)
from antahkarana.gate import checks
from antahkarana.gate.app_checks import run_checks
from antahkarana.gate.checks import Past
from antahkarana.gate.evidence import trusted_records
from antahkarana.gate.grounding import same_mentions
from antahkarana.gate.limits import usage_of
from antahkarana.gate.verdict import by_mode, strongest
from antahkarana.models.gate.mentions import Mention
from antahkarana.policy.history import Done, History, Seen
from antahkarana.policy.parameters import TenantSettings, mistakes
from antahkarana.policy.rulebook import Charge, Rulebook
from antahkarana.utils.documents import PathOrMapping, read_document


class SeenEntry(Frozen, frozen=True):
    name: Name
    args: Metadata = {}
    result: JsonValue = None
    source: Source = Source()
    at: Moment | None = None


class DoneEntry(Frozen, frozen=True):
    name: Name
    args: Json = {}
    facts: Json = {}
    session: Name | None = None
    outcome: Literal["success", "unknown"] | None = "success"
    at: Moment | None = None


class MessageEntry(Frozen, frozen=True):
    text: Text
    speaker: Name | None = None
    source: Source = Source()
    at: Moment | None = None


class Case(Frozen, frozen=True):
    """One case. A history entry with no `at` is dated `now`, and the first listed is the newest."""

    name: Name | None = None
    action: Action
    text: Text | None = None
    realm: Name = DEFAULT
    tenant: Name | None = None
    params: Json = {}
    """The tenant's values. With these and no `tenant`, it is the first part of the realm's name."""
    checks: dict[Name, Text | None] = {}
    """What these of the app's checks return. The others are called."""
    agent: Name = DEFAULT
    session: Name | None = None
    speaker: Name | None = None
    source: Source = Source()
    on_behalf_of: Name | None = None
    now: Moment | None = None
    seen: tuple[SeenEntry, ...] = ()
    done: tuple[DoneEntry, ...] = ()
    messages: tuple[MessageEntry, ...] = ()
    expect: Literal["allow", "deny", "ask", "defer", "discard"]
    rule: Name | None = None
    shadow: Names | None = None
    """The rules that are expected to object in shadow mode."""


class CaseResult(Frozen, frozen=True):
    name: str
    passed: bool
    expected: str
    verdict: str
    rule: str | None
    reason: str | None
    shadow: tuple[str, ...]


def try_cases(rulebook: Rulebook, written: PathOrMapping) -> list[CaseResult]:
    """Judge each case as the loop would in a realm that has only the case's own history."""
    cases: list[Case] = read_document(written, "cases").parse(
        Annotated[list[Case], Field(min_length=1)]  # type: ignore[arg-type]
    )
    return [_try(rulebook, case, case.name or f"case {n}") for n, case in enumerate(cases, 1)]


def _try(rulebook: Rulebook, case: Case, name: str) -> CaseResult:
    objections = by_mode(rulebook.policy, _objections(rulebook, case))
    held = strongest(objections[Mode.ENFORCE])
    first = held[0] if held else None
    verdict = first.hold.value if first else "allow"
    shadow = tuple(objection.rule or objection.layer for objection in objections[Mode.SHADOW])
    return CaseResult(
        name=name,
        passed=verdict == case.expect
        and case.rule in (None, *(objection.rule for objection in held))
        and (case.shadow is None or set(case.shadow) == set(shadow)),
        expected=case.expect + (f" by {case.rule}" if case.rule else ""),
        verdict=verdict,
        rule=first.rule if first else None,
        reason=first.reason if first else None,
        shadow=shadow,
    )


def _objections(rulebook: Rulebook, case: Case) -> list[Objection]:
    for mistake in mistakes(rulebook.policy, rulebook.compiled.bounds, case.params, {}):
        raise InvalidInput(mistake)
    if case.tenant or case.params:
        rulebook = rulebook.for_tenant(
            TenantSettings(case.tenant or first_part(case.realm), case.params, {})
        )
    fields = {name: value for name, value in case if name in Request.model_fields}
    request = Request(**fields | {"text": case.text or "(no message)"})
    history = _history(case, case.now or datetime.now(UTC))
    mentions = same_mentions(rulebook.policy, request, list(_mentions(case, history)))
    given = {name: CheckResult(objection=reason) for name, reason in case.checks.items()}
    results = run_checks(rulebook, request, given)
    examination = checks.examine(
        rulebook, request, Past(dict.fromkeys(Mode, history), {}, mentions, results)
    )
    usage = {
        wanted.limit.settings.id: usage_of(
            wanted, _counted(rulebook, request, case, history, wanted), history.now
        )
        for wanted in examination.charges
    }
    has_evidence = bool(trusted_records(rulebook.policy, request))
    return [
        *checks.earlier_objections(rulebook, request),
        *checks.objections(rulebook, request, examination, usage, has_evidence=has_evidence),
    ]


def _history(case: Case, now: datetime) -> History:
    seen = [Seen(e.name, e.args, e.result, e.at or now, e.source.provenance) for e in case.seen]
    done = [Done(e.name, e.args, e.at or now, e.session, e.outcome) for e in case.done]
    return History(
        now,
        sorted(seen, key=attrgetter("at"), reverse=True),
        sorted(done, key=attrgetter("at"), reverse=True),
    )


def _mentions(case: Case, history: History) -> Iterator[Mention]:
    own = (
        [MessageEntry(text=case.text, speaker=case.speaker, source=case.source)]
        if case.text
        else []
    )
    for message in (*own, *case.messages):
        source = message.source
        at = message.at or history.now
        yield Mention("message", message.text, at, source.provenance, source.kind, message.speaker)
    for seen in case.seen:
        known = (
            "result",
            seen.result,
            seen.at or history.now,
            seen.source.provenance,
            seen.source.kind,
        )
        yield Mention(*known, tool=seen.name, arguments=seen.args)


def _counted(
    rulebook: Rulebook, request: Request, case: Case, history: History, wanted: Charge
) -> Iterator[tuple[datetime, Decimal]]:
    """What the case's `done` adds to a limit's total."""
    counted_actions = wanted.limit.settings.actions
    for entry in (
        entry for entry in case.done if not counted_actions or entry.name in counted_actions
    ):
        action = Action(name=entry.name, arguments=entry.args, facts=entry.facts)
        earlier = request.model_copy(
            update={"action": action, "session": entry.session or case.session}
        )
        with rulebook.scope(earlier, history) as scope:
            past = rulebook.charge(wanted.limit, scope)
        if isinstance(past, Charge) and past.key == wanted.key:
            yield entry.at or history.now, past.amount
