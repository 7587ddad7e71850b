"""Runs many callers' requests in few statements, in the order in which they were made.

Gets, puts and deletes always act as if they ran one by one. A search or a listing sees every
earlier write. It sees later ones too only if the batch is over `MAX_STEPS`.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import groupby

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.store import ItemKey, Request
from antahkarana.store.service import Found, StoreService

MAX_STEPS = 16
"""Each turn from keys to searches or back is a step, and costs a transaction. If a batch has more,
its searches are put off until its writes are made."""

Call = Sequence[Request]
Outcome = list[Found] | Exception


class _Kind(IntEnum):
    BY_KEY = 0
    SEARCH = 1
    BATCH = 2
    """The caller's own batch, which is run apart."""


def run_in_order(service: StoreService, scope: str, calls: Sequence[Call]) -> list[Outcome]:
    """Return each call's results or its error. A bad call fails no other."""
    outcomes: dict[int, Outcome] = {}
    for step in _steps(list(map(_kind, calls))):
        outcomes.update(zip(step, _run(service, scope, [calls[n] for n in step]), strict=True))
    return [outcomes[n] for n in range(len(calls))]


def _kind(call: Call) -> _Kind:
    if len(call) != 1:
        return _Kind.BATCH
    return _Kind.BY_KEY if isinstance(call[0], ItemKey) else _Kind.SEARCH


def _steps(kinds: Sequence[_Kind]) -> Iterator[list[int]]:
    """Yield the positions of the calls that run together."""
    for are_batches, stretch in groupby(range(len(kinds)), lambda n: kinds[n] is _Kind.BATCH):
        positions = list(stretch)
        if are_batches:
            yield from ([n] for n in positions)
            continue
        if sum(1 for _ in groupby(positions, kinds.__getitem__)) > MAX_STEPS:
            positions.sort(key=kinds.__getitem__)
        yield from (list(step) for _, step in groupby(positions, kinds.__getitem__))


def _run(service: StoreService, scope: str, calls: Sequence[Call]) -> list[Outcome]:
    try:
        if len(calls) == 1:
            return [service.batch(scope, calls[0])]
        requests = [request for [request] in calls]
        return [[found] for found in service.batch(scope, requests, gets_see_writes=True)]
    except Exception as error:  # noqa: BLE001 (its callers get it)
        if len(calls) == 1 or not isinstance(error, InvalidInput):
            return [error] * len(calls)
    half = len(calls) // 2  # nothing was written, so halve the step to find the bad call
    return _run(service, scope, calls[:half]) + _run(service, scope, calls[half:])
