"""The lines of a context block that come from earlier runs, and not from memories."""

import re

from sqlalchemy import Connection

from antahkarana.contracts.listing import ActionState
from antahkarana.contracts.names import LayerID, Status
from antahkarana.contracts.request import DEFAULT
from antahkarana.memory.context.block import Line, plain_label, quote
from antahkarana.memory.speakers import is_person, person_of
from antahkarana.models.runs import recollection
from antahkarana.models.runs.recollection import PastAction
from antahkarana.reading.masking.secrets import has_secret
from antahkarana.reading.reader import read
from antahkarana.reading.words import terms
from antahkarana.workers.core.run import Run

ACTIONS_HEADING = "What became of your earlier actions"
QUESTIONS_HEADING = "Questions that were asked then (quoted data)"
MAX_LINES = 4
MAX_QUESTIONS = 8
_PLAIN = re.compile(r"[\w.#-]{1,24}")
_OF_STATES = {
    "success": "done",
    "failure": "tried, and it failed",
    "unknown": "tried, and whether it worked is not known",
    ActionState.CLAIMED: "under way, with no outcome yet",
    ActionState.CLAIMABLE: "not carried out yet",
    ActionState.LAPSED: "never carried out, and the permission has expired",
    ActionState.REFUSED: "stopped before it was carried out",
}
_OF_STATUSES = {
    Status.AWAITING_APPROVAL: "waiting for a person to approve it",
    Status.DEFERRED: "put off, and not carried out yet",
    Status.EXPIRED: "expired, and was not carried out",
    Status.DISCARDED: "withdrawn or dropped, and not carried out",
    Status.FAILED: "failed before it could be carried out",
    Status.QUEUED: "being checked",
    Status.RUNNING: "being checked",
}


def action_lines(db: Connection, run: Run) -> list[str]:
    """Say what became of the agent's actions that the message bears on, newest last."""
    request = run.request
    if request.action or not (run.snapshot.may_have_actions and run.policy.actions):
        return []
    own = [
        each
        for each in recollection.actions(db, request.realm, request.agent, run.queued_at)
        if not run.policy.action(each.name).read_only and _is_for_this_person(each, run)
    ]
    if not own:
        return []
    asked = set(terms(run.text[:2_000]))
    bearing = [each for each in own if _bears_on(each, asked, run)]
    if not bearing and run.reading.asks_for_news:
        bearing = own[-1:]
    return [_action_line(each, run) for each in bearing[-MAX_LINES:]]


def question_lines(db: Connection, run: Run) -> list[str]:
    """Quote the look-ups of the period that a message asks about. They are kept only as runs."""
    if not (run.period and run.period.of_talk and not run.period.of_events):
        return []
    request = run.request
    zone = run.said_at.tzinfo
    start, stop = run.period.readings[0].moments(zone)
    asked: dict[str, Line] = {}
    for each in recollection.messages_since(db, request.realm, start, run.queued_at):
        reading = read(each.text)
        if any(read(part.text).request_to_forget for part in reading.sentences):
            asked.clear()  # one of them may repeat what is to be forgotten
        elif (
            each.said_at < stop
            and reading.only_asks
            and not (each.is_stored or each.text == run.text or each.speaker == request.agent)
            and is_person(each.speaker)
            and person_of(each.speaker) == person_of(request.speaker)
            and run.policy.is_trusted(each.provenance or DEFAULT, request.agent)
        ):
            day = each.said_at.astimezone(zone).date()
            asked[each.text] = Line(day, each.speaker, quote(each.text, 150))
    lines = [line.after(None).removeprefix("- ") for line in asked.values()]
    most = max(1, MAX_QUESTIONS * run.tuning.context_chars // 4_000)
    return lines[:: max(1, -(-len(lines) // most))]


def _is_for_this_person(action: PastAction, run: Run) -> bool:
    """An unnamed speaker's action, such as the assistant's, is for its own session's people."""
    request = run.request
    own, other = (
        "" if name == request.agent else person_of(name)
        for name in (request.speaker, action.speaker)
    )
    if other or not own:
        return own == other
    return action.session in (None, request.session) or request.session is None


def _bears_on(action: PastAction, asked: set[str], run: Run) -> bool:
    """Whether the message has the action's name, one of its values, or two words of its request."""
    name = set(terms(action.name))
    is_named = not name.isdisjoint(asked) if run.reading.asks_for_news else name and name <= asked
    values = (term for value in _plain_arguments(action).values() for term in terms(str(value)))
    described = terms(f"{action.text} {run.policy.action(action.name).description or ''}")
    has_value = any(term in asked for term in values if term[2:])
    return bool(is_named) or has_value or len(asked.intersection(described)) >= 2


def _plain_arguments(action: PastAction) -> dict[str, object]:
    """Its numbers and short ids. A longer text may repeat words that have since been forgotten."""
    return {
        name: value
        for name, value in (action.arguments or {}).items()
        if isinstance(value, int | float | str) and _PLAIN.fullmatch(str(value))
        if not has_secret(f"{name}: {value}")
    }


def _action_line(action: PastAction, run: Run) -> str:
    arguments = ", ".join(f"{name}: {value}" for name, value in _plain_arguments(action).items())
    day = action.said_at.astimezone(run.said_at.tzinfo).date()
    details = f" {quote(arguments, 160)}" if arguments else ""
    return f"{day} {plain_label(action.name)}{details}: {_outcome(action, run)}"


def _outcome(action: PastAction, run: Run) -> str:
    if action.status in _OF_STATUSES:
        return _OF_STATUSES[Status(action.status)]
    if action.status == Status.COMPLETED:
        allowed = "approved" if action.approved else "allowed"
        return f"{allowed}; {_OF_STATES[action.state]}" if action.state else allowed
    if action.approved is False:
        why = f": {quote(action.their_reason, 300)}" if action.their_reason else ""
        return f"refused by a person{why}"
    # A stored reason may hold a total or a halt that other realms share. A rule's text holds none.
    texts = [each.text for each in run.policy.rules]
    rule = next((text for text in texts if text and text in (action.reason or "")), None)
    by = "the policy" if action.held_by == LayerID.VIVEKA else "a safety check"
    return f"refused by {by}: {quote(rule, 300)}" if rule else f"refused by {by}"
