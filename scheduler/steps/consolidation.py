"""Wisdom from episodes that recur."""

from collections.abc import Sequence

import numpy as np

from antahkarana.contracts.memory import Kind, Link, Note, Origin
from antahkarana.contracts.request import Source
from antahkarana.memory import lifecycle
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import matrix
from antahkarana.memory.write.drafts import Draft
from antahkarana.models.memory import contradictions, links, maintenance, memories, search_index
from antahkarana.models.memory.maintenance import Episode
from antahkarana.models.memory.memories import MemoryRow, PendingJob
from antahkarana.reading.reader import read
from antahkarana.reading.shorthand import is_faithful
from antahkarana.reading.words import QUESTION_MARKS, terms
from antahkarana.scheduler.context import CycleContext

ALIKE = 0.72
MIN_CASES = 3
MIN_SESSIONS = 2
WINDOW = 600
"""New episodes are compared with this many before them, so a night grows only with what is new."""


def consolidate(context: CycleContext) -> None:
    """Episodes that recur across sessions become wisdom that cites them."""

    def process(page: list[MemoryRow]) -> None:
        realm = context.realm
        new = {memory.position for memory in page}
        with context.runtime.database.begin() as db:
            episodes = maintenance.episodes(db, realm, page[-1].position, WINDOW)
            names = set(
                terms(
                    " ".join(name for s in search_index.readable(db, realm) for name in s.speakers)
                )
            )
        for cases in _recurring(episodes, new, names, context.runtime.encoder):
            _make_wisdom(context, realm, cases)
        with context.batch() as db:
            maintenance.finish(db, list(new), PendingJob.CONSOLIDATE)

    context.for_pages(maintenance.awaits(PendingJob.CONSOLIDATE), process, size=200)


def _recurring(
    episodes: Sequence[Episode], new: set[int], names: set[str], encoder: Encoder
) -> list[list[Episode]]:
    """Groups that say the same, each with its most typical case first."""
    places = [n for n, episode in enumerate(episodes) if episode.position in new]
    if not places:
        return []
    vectors = matrix([episode.vector for episode in episodes])
    taken = set()
    groups = []
    cosines = encoder.scale().cosines(vectors[places] @ vectors.T)
    for place, likeness in zip(places, cosines, strict=True):
        near = np.flatnonzero(likeness >= ALIKE).tolist()
        alike = [n for n in near if n not in taken and _agree(episodes[place], episodes[n], names)]
        cases = [episodes[n] for n in alike]
        sessions = {session for case in cases for session in case.sessions}
        if sum(case.observations for case in cases) >= MIN_CASES and len(sessions) >= MIN_SESSIONS:
            taken.update(alike)
            typical = np.argsort(-(vectors[alike] @ vectors[alike].sum(axis=0)), kind="stable")
            groups.append([cases[n] for n in typical])
    return groups


def _agree(episode: Episode, other: Episode, names: set[str]) -> bool:
    """Whether two episodes agree. Vectors miss a negation, and take two greetings for one."""
    shared = set(terms(episode.text)) & set(terms(other.text)) - names
    readings = (read(episode.text), read(other.text))
    return (
        episode.speaker == other.speaker
        and readings[0].is_negated == readings[1].is_negated
        and len(shared) >= 2
        and QUESTION_MARKS.isdisjoint(other.text)
        and all(reading.is_understood for reading in readings)
    )


def _in_common(cases: Sequence[Episode]) -> str | None:
    """The words that all the cases share, in the order of the most typical one.

    Function words stay where they join two shared words, and "…" stands for what differs.
    """
    shared = set.intersection(*(set(terms(case.text)) for case in cases))
    if len(shared) < 2:
        return None
    kept: list[str] = []
    between: list[str] = []
    for word in cases[0].text.split():
        stems = terms(word)
        if read(word).is_negated or (stems and shared.issuperset(stems)):
            if kept:
                kept += ["…"] if terms(" ".join(between)) else between
            kept.append(word)
            between = []
        else:
            between.append(word)
    return " ".join(kept).rstrip(".,;:!")


def _make_wisdom(context: CycleContext, realm: str, cases: list[Episode]) -> None:
    policy = context.rulebook.policy
    encoder = context.runtime.encoder
    quotes = [{"quote": case.text, "source": case.provenance} for case in cases[:10]]
    gist = context.ask("chitta.consolidation", {"episodes": quotes})
    faithful = gist and is_faithful(gist, " ".join(case.text for case in cases))
    if not (common := gist if faithful else _in_common(cases)):
        return
    text = f"This recurs: {common}"
    positions = [case.position for case in cases]
    embeddings = encoder.embed([text])
    with context.batch() as db:
        rows = memories.by_position(db, positions)
        if sum(map(lifecycle.is_in_recall, rows)) < len(positions) or any(
            pair.source in positions for pair in contradictions.involving(db, positions)
        ):
            return  # one was forgotten, superseded or contradicted meanwhile
        cited = links.linked(db, Link.CITES, positions)
        if not (known := list(filter(lifecycle.is_in_recall, memories.by_position(db, cited)))):
            weakest = min((case.provenance for case in cases), key=policy.trust)
            note = Note(
                text=text,
                realm=realm,
                kind=Kind.WISDOM,
                speaker=cases[0].speaker,
                source=Source(kind="consolidation", provenance=weakest),
            )
            draft = Draft(note, embeddings, Origin.CYCLE)
            known = context.runtime.memory.store(db, [draft], policy, context.now)
            context.note("wisdom", f"{len(cases)} episodes in several sessions say it.", known[0])
        wisdom = known[0]
        ids = list(
            dict.fromkeys([*wisdom.source["evidence_ids"], *(str(case.id) for case in cases)])
        )
        memories.change(
            db,
            wisdom.id,
            {
                MemoryRow.source: wisdom.source | {"evidence_ids": ids[-100:]},
                MemoryRow.used_at: context.now,
            },
        )
        links.add(db, Link.CITES, [(wisdom.position, position, 1.0) for position in positions])
