"""Whether an argument's value came from something trusted, and if not, where it came from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection

from antahkarana.contracts.memory import Origin
from antahkarana.contracts.names import Hold, LayerID
from antahkarana.contracts.normal_form import scalars
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import AGENT_NOTE, CALL, DEFAULT, Request
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.gate.occurrence import may_occur, occurs, search_pattern, search_terms
from antahkarana.memory.speakers import is_assistant, speaker_by_role
from antahkarana.models.gate import mentions
from antahkarana.models.gate.mentions import MAX_MENTIONS, Mention
from antahkarana.reading.words import term_id

MAX_VALUES = 100
"""How many values one listed argument may have."""
RULE = "grounded"

Mentions = Mapping[str, Sequence[Mention]]
"""What may hold each value, by the value's `repr`."""


class Ungrounded(Frozen, frozen=True):
    """A listed argument with a value that nothing trusted holds. It is recorded with the run."""

    path: str
    found_in: Literal["message", "memory", "result", "assistant", "nothing", "unreadable"]
    tool: str | None = None
    source: str | None = None
    """The provenance, if the policy lists it. Any other may be personal data."""

    def as_objection(self) -> Objection:
        places = {
            "message": "a message",
            "memory": "a memory",
            "result": f"the result of {self.tool!r}",
        }
        source = f"the untrusted source {self.source!r}" if self.source else "an untrusted source"
        if self.found_in == "result" and not self.source:
            source = "a source that the policy's `sources` doesn't list"
        cause = {
            "assistant": "only the assistant has said its value",
            "nothing": "its value came from nowhere, as no message, memory or result has it",
            "unreadable": f"it doesn't have that shape, or has over {MAX_VALUES} values",
        }.get(self.found_in) or f"its value came from {places[self.found_in]}, from {source}"
        reason = f"The argument `{self.path}` is not grounded: {cause}."
        return Objection(
            layer=LayerID.VIVEKA, hold=Hold.ASK, rule=RULE, reason=reason, basis=self.path
        )


def load_mentions(db: Connection, policy: Policy, request: Request, until: datetime) -> Mentions:
    found = {}
    for values in _listed_values(policy, request).values():
        for value in values or ():
            term_ids = list(map(term_id, search_terms(value)))
            pattern = search_pattern(value)
            found[repr(value)] = mentions.containing(db, request.realms, pattern, term_ids, until)
    return found


def same_mentions(policy: Policy, request: Request, given: Sequence[Mention]) -> Mentions:
    """Give every value the same mentions, for a case that has no database."""
    listed = _listed_values(policy, request).values()
    return {repr(value): given for values in listed for value in values or ()}


def find_ungrounded(policy: Policy, request: Request, candidates: Mentions) -> list[Ungrounded]:
    """Return an entry for each listed argument that has an ungrounded value."""
    found = []
    for path, values in _listed_values(policy, request).items():
        if values is None:
            found.append(Ungrounded(path=path, found_in="unreadable"))
            continue
        traces = (_trace(policy, request, path, value, candidates[repr(value)]) for value in values)
        if first := next(filter(None, traces), None):
            found.append(first)
    return found


def _trace(
    policy: Policy, request: Request, path: str, value: object, candidates: Sequence[Mention]
) -> Ungrounded | None:
    untrusted = []
    second_hand = []
    said_by_assistant = False
    for mention in candidates:
        if not _is_trusted(policy, request, mention):
            if may_occur(value, mention.content):
                untrusted.append(mention)
        elif not occurs(value, mention.content):
            continue
        elif _is_assistants(policy, request, mention):
            said_by_assistant = True
        elif _may_be_second_hand(value, mention):
            second_hand.append(mention)
        else:
            return None
    first = min(untrusted, key=lambda mention: mention.at, default=None)
    saw_all = (
        max(Counter(mention.kind for mention in candidates).values(), default=0) < MAX_MENTIONS
    )
    if saw_all and any(first is None or mention.at < first.at for mention in second_hand):
        return None
    if first is None:
        return Ungrounded(path=path, found_in="assistant" if said_by_assistant else "nothing")
    source = _source(policy, first)
    listed = source if policy.lists(source) else None
    return Ungrounded(path=path, found_in=first.kind, tool=first.tool, source=listed)


def _source(policy: Policy, mention: Mention) -> str:
    if mention.tool is None:
        return mention.provenance
    return policy.source_of_result(mention.provenance, mention.tool)


def _is_trusted(policy: Policy, request: Request, mention: Mention) -> bool:
    """Whether a mention is trusted. A tool can return anyone's words, so it must be listed."""
    trusts = policy.is_trusted if mention.tool is None else policy.vouches_for
    return trusts(_source(policy, mention), request.agent)


def _is_assistants(policy: Policy, request: Request, mention: Mention) -> bool:
    """Whether the words are the assistant's. So are a cycle's summary and a memory made from a
    proposal: only what they were made of can ground a value."""
    agents = (request.agent, mention.agent, *(policy.agents or ()))
    speaker = speaker_by_role(mention.speaker, mention.role)
    spoke = speaker and (is_assistant(speaker) or speaker in agents)
    return bool(
        spoke
        or mention.source_kind in (AGENT_NOTE, CALL)
        or mention.origin in (Origin.CYCLE, Origin.PROPOSAL)
    )


def _may_be_second_hand(value: object, mention: Mention) -> bool:
    """Whether a mention may be a copy: a tool's echo of its input, or a memory with no source or
    speaker. Such a mention doesn't count if an untrusted one came before it."""
    if mention.kind == "result":
        return may_occur(value, mention.arguments)
    return mention.origin == Origin.APP and mention.provenance == DEFAULT and not mention.speaker


def _listed_values(policy: Policy, request: Request) -> dict[str, list[object] | None]:
    """The values at each listed path, or None if they can't be checked."""
    if request.action is None:
        return {}
    listed: dict[str, list[object] | None] = {}
    for path in policy.action(request.action.name).grounded:
        try:
            found = _at_path(request.action.arguments, path.split("."))
            values = list({repr(value): value for value in found if value != ""}.values())
            listed[path] = values if len(values) <= MAX_VALUES else None
        except TypeError:
            listed[path] = None
    return listed


def _at_path(node: Any, steps: Sequence[str]) -> Iterator[object]:
    """Yield the values at a path. An argument that is left out or null has none."""
    if node is None or not steps:
        yield from scalars(node)
    elif steps[0] == "*" and isinstance(node, list | dict):
        for item in node.values() if isinstance(node, dict) else node:
            yield from _at_path(item, steps[1:])
    elif isinstance(node, dict):
        yield from _at_path(node.get(steps[0]), steps[1:])
    else:
        raise TypeError
