"""What counts as evidence for an action.

The candidates are the trusted memories that are clearly relevant to the message, and what the
request cites in `evidence_ids`: current, trusted memories, and records of a trusted source.
The requester's own words are never evidence.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from difflib import SequenceMatcher
from uuid import UUID

from antahkarana.contracts.memory import Kind, Origin
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import AGENT_NOTE, Request
from antahkarana.contracts.values import Frozen
from antahkarana.memory.lifecycle import faded_at, is_superseded
from antahkarana.memory.rows import RowLoader, is_visible
from antahkarana.memory.speakers import ROLES, is_assistant
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.words import fold, words

MEMORY_PREFIX = "memory:"
COMPARED_CHARACTERS = 2_000
SAME_WORDS = 0.8
"""One text repeats another if they share this much of their words, in the same order."""


class Screening(Frozen, frozen=True, extra="ignore"):
    """Which candidates were set aside. It is recorded with the run, so it holds only our ids."""

    own_words: tuple[str, ...] = ()
    """The requester's own words, and the cited ids that are no current, trusted memory's."""

    def evidence(self, policy: Policy, request: Request, relevant_ids: Iterable[str]) -> list[str]:
        """The memories that count, and the app's own records whose source the policy trusts."""
        memory_ids = (*relevant_ids, *map(str, as_uuids(request.source.evidence_ids).values()))
        usable = [memory_id for memory_id in memory_ids if memory_id not in self.own_words]
        return usable + trusted_records(policy, request)


def trusted_records(policy: Policy, request: Request) -> list[str]:
    """The cited ids such as `ticket:7`, whose prefix is a trusted source."""
    sources = [source for source in policy.sources if policy.vouches_for(source, request.agent)]
    return [
        cited
        for cited in request.source.evidence_ids
        if not cited.startswith(MEMORY_PREFIX)
        and any(re.match(rf"{re.escape(source)}:\s*\S", cited) for source in sources)
    ]


def screen(
    load: RowLoader, policy: Policy, request: Request, relevant_ids: Sequence[str], now: datetime
) -> Screening:
    """Set aside the relevant and the cited memories that are no evidence."""
    if request.action is None:
        return Screening()
    cited = list(map(str, as_uuids(request.source.evidence_ids).values()))
    candidates = list(dict.fromkeys([*relevant_ids, *cited]))
    rows = load(candidates)

    def counts(memory: MemoryRow | None) -> bool:
        return bool(
            memory
            and is_visible(memory, *request.realms)
            and not (faded_at(memory, now) or is_superseded(memory, now))
            and (str(memory.id) not in cited or policy.is_trusted(memory.provenance, request.agent))
            and not _may_be_requesters(memory, request)
        )

    return Screening(own_words=tuple(each for each in candidates if not counts(rows.get(each))))


def _may_be_requesters(memory: MemoryRow, request: Request) -> bool:
    """Whether the memory may be the requester's own words.

    A chat message may be, unless both speakers are known by name and differ. A fact from the app
    may be if it repeats the message, or repeats a part of it and has the same source.
    """
    if memory.origin in (Origin.PROPOSAL, Origin.CYCLE) or memory.source["kind"] == AGENT_NOTE:
        return True  # an earlier request, wisdom that may be made of one, or the agent's own note
    if memory.origin == Origin.RUN or memory.speaker or memory.kind == Kind.EPISODE:
        return not _is_third_party(memory.speaker, request)
    message = words(request.text[:COMPARED_CHARACTERS])
    stored = words(memory.text[:COMPARED_CHARACTERS])
    matcher = SequenceMatcher(None, message, stored, autojunk=False)
    if memory.provenance != request.source.provenance:
        return matcher.ratio() >= SAME_WORDS
    shared = sum(block.size for block in matcher.get_matching_blocks())
    return matcher.ratio() >= SAME_WORDS or shared >= SAME_WORDS * len(stored)


def _is_third_party(speaker: str | None, request: Request) -> bool:
    """An agent asks for whomever it talks to, so its name doesn't tell who the requester is."""
    if not (speaker and request.speaker):
        return False
    if is_assistant(request.speaker) or request.speaker == request.agent:
        return False
    requesters = (request.speaker, request.agent, request.on_behalf_of or "", *ROLES)
    return fold(speaker) not in map(fold, requesters)


def as_uuids(names: Iterable[str]) -> dict[str, UUID]:
    """The names that are written as a memory's id, with or without its prefix."""
    uuids = {}
    for name in names:
        with suppress(ValueError):
            uuids[name] = UUID(name.strip().removeprefix(MEMORY_PREFIX))
    return uuids
