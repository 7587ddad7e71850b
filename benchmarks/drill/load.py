"""The drill's policy, and an app that works under it."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple

from antahkarana import Antahkarana, Conflict, NotAnApprover, ResultTimeout, Unavailable

ASKS_ADMITTED = 16
"""Of a budget of 20, at stakes of 0.7."""
PATIENCE_SECONDS = 180
FINANCE = ("ana", "ben")
QUORUM_ABOVE = 650
CREDIT_LIMIT = 100
CREDIT_WINDOW = timedelta(seconds=5)


class Tenant(NamedTuple):
    """A tenant's settings, and the bounds of the standing approvals that its approver grants."""

    approver: str
    rebate_limit: int
    cap: int
    uses: int


# For vouchers of 30, the cap stops the first tenant's standing approvals, and `uses` the second's.
TENANTS = {
    "acme": Tenant("ada", rebate_limit=30, cap=100, uses=5),
    "globex": Tenant("gus", rebate_limit=20, cap=1000, uses=2),
}
REALMS_A_TENANT = 10
POLICY = {
    "version": "drill",
    "actions": {
        "refund": {"stakes": 0.7},
        "credit": {"stakes": 0.2},
        "voucher": {"stakes": 0.7},
        "rebate": {"stakes": 0.2},
    },
    "params": {"rebate_limit": {"type": "number", "default": 1000}},
    "approvers": {"finance": FINANCE, "support": []},
    "rules": [
        {"id": "cap", "require": "args.amount <= 1000"},
        {"id": "small", "require": "args.amount <= 100", "otherwise": "ask"},
        {
            "id": "large",
            "require": f"args.amount <= {QUORUM_ABOVE}",
            "otherwise": "ask",
            "approvers": "finance",
            "quorum": len(FINANCE),
        },
        {
            "id": "vouchers",
            "actions": ["voucher"],
            "require": "args.amount <= 20",
            "otherwise": "ask",
            "approvers": "support",
            "standing": {"max_for": "30d"},
        },
    ],
    "limits": [
        {
            "id": "credits",
            "actions": ["credit"],
            "sum": "args.amount",
            "max": CREDIT_LIMIT,
            "per": "'all realms'",
            "window": f"{CREDIT_WINDOW.seconds}s",
        },
        {
            "id": "rebates",
            "actions": ["rebate"],
            "sum": "args.amount",
            "max": "params.rebate_limit",
            "per": "tenant",
            "window": f"{CREDIT_WINDOW.seconds}s",
        },
    ],
    "budget": {"asks_per_day": 20},
}


class Kind(NamedTuple):
    """A kind of run, with how often it is sent and how it must end."""

    weight: int
    ending: str
    action: str | None = None
    amount: int = 0
    answers: tuple[tuple[str, bool], ...] = ()
    tenant: str | None = None
    revokes: bool = False
    """Whether its tenant's standing approvals are revoked between its verdict and its claim."""


CREDIT = Kind(6, "completed", "credit", 10)
"""It is blocked instead when the limit has no room."""
REBATE = Kind(3, "completed", "rebate", 10)
"""The same, under its tenant's own limit."""
VOUCHER = Kind(4, "completed", "voucher", 30)
"""A standing approval allows it, or else its tenant's approver does."""
QUESTION = Kind(28, "completed")
KINDS = (
    QUESTION,
    CREDIT,
    Kind(10, "completed", "refund", 40),
    Kind(1, "completed", "refund", 500, (("cy", True),)),
    Kind(1, "blocked", "refund", 600, (("cy", False),)),
    Kind(1, "completed", "refund", 700, (("ana", True), ("ben", True))),
    Kind(1, "blocked", "refund", 800, (("ana", True), ("ana", True), ("ben", False))),
    Kind(2, "blocked", "refund", 5000),
    *(
        kind._replace(tenant=tenant)
        for tenant in TENANTS
        for kind in (REBATE, VOUCHER, VOUCHER._replace(weight=1, revokes=True))
    ),
)
_IN_PROGRESS = """SELECT count(*) FROM antahkarana.runs
    WHERE (status = 'queued' OR status = 'running') AND queued_at <= %s"""
_ENDED = """SELECT id::text, status FROM antahkarana.runs
    WHERE id = ANY(%s::uuid[]) AND status IN ('completed', 'blocked', 'failed')"""


def patiently(call: Callable[[], object]):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(Unavailable, ResultTimeout):
            return call()
        time.sleep(0.1)
    raise RuntimeError(f"A call has failed for {PATIENCE_SECONDS} s.")


@dataclass
class Load:
    """An app that sends runs, answers asks and claims actions, and retries through every fault."""

    mind: Antahkarana
    draw: random.Random
    in_flight: int = 200
    sent: dict[str, Kind] = field(default_factory=dict)
    claims: Counter[str] = field(default_factory=Counter)
    """How often the app was told that it may carry out each action."""
    claimed_at: dict[str, float] = field(default_factory=dict)
    """When the app was last told so, by its own clock."""
    revoked_at: dict[str, float] = field(default_factory=dict)
    """When it was told that each standing approval had been revoked."""
    misdelivered: set[str] = field(default_factory=set)
    """The asks that it saw in the inbox of a tenant other than their own."""
    _open_actions: set[str] = field(default_factory=set)
    _declared: set[str] = field(default_factory=set)

    def send(self, kind: Kind | None = None) -> str:
        n = len(self.sent)
        kind = kind or self.draw.choices(KINDS, [kind.weight for kind in KINDS])[0]
        arguments = {"amount": kind.amount, "order": n}
        action = kind.action and {"name": kind.action, "arguments": arguments}
        realm = f"{kind.tenant}/{n % REALMS_A_TENANT}" if kind.tenant else f"shop-{n % 200}"
        if kind.tenant and kind.tenant not in self._declared:
            self._declare(kind.tenant)
        options = {"realm": realm, "action": action, "idempotency_key": str(n)}
        job = patiently(partial(self.mind.enqueue, f"Parcel {n} is late.", **options))
        self.sent[job.trace_id] = kind
        if action:
            self._open_actions.add(job.trace_id)
        return job.trace_id

    def answer(self) -> int:
        """Between one person's answer and the next, the app tries to claim too soon."""
        asks = patiently(self.mind.approvals)
        for ask in asks:
            for place, (by, approves) in enumerate(self.sent[ask.trace_id].answers):
                if place:
                    self.claim([ask.trace_id])
                reply = self.mind.approve if approves else self.mind.reject
                with suppress(Conflict):
                    patiently(partial(reply, ask.trace_id, by=by))
        for tenant in sorted({self.sent[ask.trace_id].tenant for ask in asks} - {None}):
            self._answer_inbox(tenant)
        return len(asks)

    def claim(self, trace_ids: list[str]) -> None:
        for trace_id in (trace_id for trace_id in trace_ids if self.sent[trace_id].action):
            is_granted = patiently(partial(self.mind.claim, trace_id))
            self.claims[trace_id] += is_granted
            if is_granted:
                self.claimed_at[trace_id] = time.monotonic()

    def revoke(self, tenant: str) -> None:
        approvals = self.mind.standing_approvals
        for approval in patiently(partial(approvals.list, tenant)):
            patiently(partial(approvals.revoke, approval.id, by=TENANTS[tenant].approver))
            self.revoked_at.setdefault(approval.id, time.monotonic())

    def claim_ended(self) -> None:
        """Try each action once when its run has ended, whether or not it was allowed."""
        ended = [trace_id for trace_id, _ in self._rows(_ENDED, list(self._open_actions))]
        self._open_actions.difference_update(ended)
        revoking = [trace_id for trace_id in ended if self.sent[trace_id].revokes]
        self.claim([trace_id for trace_id in ended if trace_id not in revoking])
        for tenant in {self.sent[trace_id].tenant for trace_id in revoking}:
            self.revoke(tenant)
        self.claim(revoking)

    def keep_up(self, enough: threading.Event) -> None:
        """Keep `in_flight` runs on their way, and claim some actions early or again."""
        while not enough.is_set():
            room = self.in_flight - self.moving()
            for _ in range(min(room, self.in_flight // 4)):
                self.send()
            self.answer()
            self.claim_ended()
            if room > 0:
                self.claim(self.draw.choices(list(self.sent)[-2 * self.in_flight :], k=3))
            if room < self.in_flight // 4:
                time.sleep(0.3)

    def moving(self, before: datetime | None = None) -> int:
        """How many runs are on their way. A run that is answered has been queued anew."""
        return self._rows(_IN_PROGRESS, before or datetime.now(UTC))[0][0]

    def finish(self, seconds: float = 60) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and (
            self.answer() or any(self.mind.status()["runs"].values())
        ):
            time.sleep(0.2)
        self.claim_ended()

    def _declare(self, name: str) -> None:
        tenant = TENANTS[name]
        params = {"rebate_limit": tenant.rebate_limit}
        approvers = {"support": [tenant.approver]}
        patiently(partial(self.mind.tenants.put, name, params, approvers, by="drill"))
        self._declared.add(name)

    def _answer_inbox(self, name: str) -> None:
        """Approve a tenant's asks, the first with a standing approval. Before that, another
        tenant's approver tries to."""
        tenant = TENANTS[name]
        stranger = next(other.approver for other in TENANTS.values() if other is not tenant)
        terms = {"for": "7d", "sum": "args.amount", "max": tenant.cap, "uses": tenant.uses}
        standing = terms | {"scope": "tenant"}
        for ask in patiently(partial(self.mind.approvals, name)):
            if self.sent[ask.trace_id].tenant != name:
                self.misdelivered.add(ask.trace_id)
                continue
            approve = partial(self.mind.approve, ask.trace_id)
            with suppress(Conflict, NotAnApprover):
                patiently(partial(approve, by=stranger))
            with suppress(Conflict):
                patiently(partial(approve, by=tenant.approver, standing=standing))
            standing = None

    def _rows(self, query: str, value: object) -> list:
        def read() -> list:
            with self.mind._runtime.database.begin() as db:
                return db.exec_driver_sql(query, (value,)).all()

        return patiently(read)
