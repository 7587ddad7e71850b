"""Calls the app's own checks, side by side, each with a time limit. Call it in no transaction."""

import asyncio
import inspect
import time
from collections import Counter
from collections.abc import Coroutine, Mapping
from concurrent.futures import Future
from contextvars import copy_context
from threading import Lock, Thread
from typing import Any, cast

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.contracts.proposal import CheckResult, Proposal
from antahkarana.contracts.request import Request
from antahkarana.contracts.values import repaired
from antahkarana.policy.rulebook import Rulebook
from antahkarana.reading.masking.secrets import mask_secrets
from antahkarana.utils import plugins
from antahkarana.utils.lazy import PerProcess

MAX_REASON = 1_000
MAX_RUNNING = 200
"""A thread can't be stopped, so a check that has this many calls under way gets no more."""

_running = PerProcess(Counter[str])
_lock = PerProcess(Lock)


def run_checks(
    rulebook: Rulebook, request: Request, recorded: Mapping[str, CheckResult] | None = None
) -> dict[str, CheckResult]:
    """Return the result of each check that a rule applies to the action. One that is `recorded` is
    not called again."""
    if not (request.action and (names := rulebook.check_names(request.action.name))):
        return {}
    known = {name: result for name, result in (recorded or {}).items() if name in names}
    proposal = Proposal(
        action=request.action,
        text=request.text,
        realm=request.realm,
        tenant=rulebook.tenant_name(request.realm),
        agent=request.agent,
        facts=request.action.facts,
        params=rulebook.params,
    )
    calls = {
        name: _start(name, proposal.model_copy(deep=True)) for name in names if name not in known
    }
    began = time.monotonic()
    return known | {name: _result(name, call, began) for name, call in calls.items()}


def assumed_to_pass(rulebook: Rulebook, action: str) -> dict[str, CheckResult]:
    return dict.fromkeys(rulebook.check_names(action), CheckResult())


def _start(name: str, proposal: Proposal) -> Future[CheckResult] | CheckResult:
    try:
        plugins.load()
    except AntahkaranaError:
        return CheckResult(error=f"{plugins.PLUGINS} names a module that can't be imported")
    if name not in plugins.checks:
        return CheckResult(error=f"this process doesn't have it, so see {plugins.PLUGINS}")
    with _lock.get():
        if _running.get()[name] >= MAX_RUNNING:
            return CheckResult(error="too many earlier calls of it have not returned")
        _running.get()[name] += 1
    call: Future[CheckResult] = Future()
    Thread(target=copy_context().run, args=(_call, name, proposal, call), daemon=True).start()
    return call


def _call(name: str, proposal: Proposal, call: Future[CheckResult]) -> None:
    try:
        reason: object = plugins.checks[name].function(proposal)
        if inspect.isawaitable(reason):
            reason = asyncio.run(cast(Coroutine[Any, Any, object], reason))
        call.set_result(_as_result(reason))
    except BaseException as error:  # noqa: BLE001 (its message may quote the user)
        call.set_result(CheckResult(error=f"it raised {type(error).__name__}"))
    finally:
        with _lock.get():
            _running.get()[name] -= 1


def _as_result(reason: object) -> CheckResult:
    if reason is None:
        return CheckResult()
    if not isinstance(reason, str):
        return CheckResult(error=f"it returned a {type(reason).__name__}, and not None or a reason")
    return CheckResult(
        objection=repaired(mask_secrets(plugins.redact(reason)))[:MAX_REASON].strip()
        if reason.strip()
        else ""
    )


def _result(name: str, call: Future[CheckResult] | CheckResult, began: float) -> CheckResult:
    if isinstance(call, CheckResult):
        return call
    timeout = plugins.checks[name].timeout
    try:
        return call.result(max(0, began + timeout - time.monotonic()))
    except TimeoutError:
        return CheckResult(error=f"it took over {timeout:g} s")
