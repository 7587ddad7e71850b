"""Runs the seven decisions on one item, a stream of items, or nested streams."""

from collections.abc import Iterable
from dataclasses import replace

from antahkarana.controller import decisions
from antahkarana.controller.items import Decision, Disposition, Item, Stream
from antahkarana.controller.seams import Seams


def evaluate_item(item: Item, seams: Seams) -> Decision:
    """Run the seven decisions. The first that ends the item wins."""
    if not decisions.worth_acting_on(item, seams.policy):
        return Decision(item, Disposition.DISCARDED)
    picked = seams.router(item)
    route = replace(picked, effort=decisions.choose_effort(picked.effort, seams.policy.max_effort))
    if not item.needs_person:
        if decisions.has_converged(item.changes):
            return Decision(item, Disposition.CONVERGED, route)
        if decisions.model_may_decide(item.model_confidence, seams.policy.model_threshold):
            return Decision(item, Disposition.MODEL_HANDLED, route)
    if not decisions.is_well_formed(item.question):
        return Decision(item, Disposition.INVALID_ASK, route)
    doubt = 1.0 if item.needs_person else 1 - item.model_confidence
    confidence = decisions.ask_confidence(item.stakes, doubt)
    if (answer := seams.out_of_band(item)) is not None:
        return Decision(item, Disposition.RESOLVED_OOB, route, confidence, answer)
    if not decisions.admit(item, confidence, seams.policy.budget, seams.store):
        return Decision(item, Disposition.DENIED, route, confidence)
    seams.transport(item)
    return Decision(item, Disposition.ESCALATED, route, confidence)


def supervise_stream(items: Iterable[Item | Stream], seams: Seams) -> list[Decision]:
    """Judge each item in turn, against one budget."""
    return [
        _descend(item, seams) if isinstance(item, Stream) else evaluate_item(item, seams)
        for item in items
    ]


def supervise_stream_of_streams(streams: Iterable[Stream], seams: Seams) -> list[Decision]:
    """Judge each stream's summary, then the items of each stream that is left to the model."""
    return supervise_stream(streams, seams)


def _descend(stream: Stream, seams: Seams) -> Decision:
    decision = evaluate_item(stream.as_item(), seams)
    if decision.disposition is not Disposition.MODEL_HANDLED:
        return decision
    return replace(decision, children=tuple(supervise_stream(stream.items, seams)))
