"""The night's look back: at regrets, at gaps, and at each agent's record."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection

from antahkarana.contracts.errors import EmbedderDown
from antahkarana.contracts.memory import Query
from antahkarana.contracts.names import Status
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.models.admin import cycles
from antahkarana.models.memory import search_index
from antahkarana.models.runs import reviews, runs
from antahkarana.models.runs.reviews import PastQuestion
from antahkarana.scheduler.context import CycleContext
from antahkarana.tasks.loop.replay import replay

SAME_QUESTION = 0.7
MAX_GAPS = 10


def review(context: CycleContext) -> None:
    """Replay a realm's regrets, list its gaps, and retell what its agents have done."""
    realm = context.realm
    with context.runtime.database.begin() as db:
        narratives = _narratives(db, realm)
    for narrative in narratives:
        if study := context.ask("chitta.svadhyaya", {"record": narrative["text"]}):
            narrative["text"] += f" A model adds: {study}"
    regrets = _regrets(context, realm)
    gaps = _gaps(context, realm)
    with context.batch(lock_realm=False) as db:  # `forget` locks a run first, and then the realm
        if not runs.lock_realm_against_erase(db, realm):
            return  # it was erased meanwhile
        cycles.put_insights(db, realm, {"regrets": regrets, "gaps": gaps, "narrative": narratives})
        uncovered = sum(regret["today"] == Status.COMPLETED for regret in regrets)
        context.note(
            "regrets still allowed", "Today's policy would allow them again.", count=uncovered
        )
        context.note("gaps", "They were asked, and memory has no answer.", count=len(gaps))


def _regrets(context: CycleContext, realm: str) -> list[dict[str, Any]]:
    with context.runtime.database.begin() as db:
        regretted = reviews.regretted(db, realm, 20)
    replays = (replay(context.runtime, run_id, context.rulebook) for run_id in regretted)
    return [
        {"trace_id": result.trace_id, "today": result.after, "reason": result.reason}
        for result in replays
    ]


def _gaps(context: CycleContext, realm: str) -> list[dict[str, Any]]:
    """The unanswered questions, grouped by meaning, that memory still can't answer."""
    groups: list[tuple[Embedding, list[PastQuestion]]] = []
    with context.runtime.database.begin() as db:
        unanswered = reviews.unanswered(db, realm, 100)
        readable = search_index.readable(db, realm)
    embeddings = context.runtime.memory.embed_queries([run.text for run in unanswered], readable)
    if unanswered and not any(embeddings):
        raise EmbedderDown("The embedder is down, so the gaps wait for the next night.")
    for run, embedding in zip(unanswered, embeddings, strict=True):
        stored = embedding.to_bytes() if embedding else None
        like = (each for first, each in groups if (first.similarity(stored) or 0) >= SAME_QUESTION)
        if (questions := next(like, None)) is not None:
            questions.append(run)
        elif embedding:
            groups.append((embedding, [run]))
    gaps = []
    for embedding, questions in sorted(groups, key=lambda group: -len(group[1]))[:MAX_GAPS]:
        query = Query(query=questions[0].text, realm=realm)
        with context.runtime.database.begin() as db:
            result = context.runtime.memory.search(db, query, embedding, readable, context.now)
        if result.confidence < context.tuning.answer_confidence:
            gaps.append({"trace_id": str(questions[0].id), "times": len(questions)})
    return gaps


def _narratives(db: Connection, realm: str) -> list[dict[str, Any]]:
    sentences = defaultdict(list)
    for row in reviews.conduct(db, realm):
        sentences[row.agent].append(
            f"I proposed {row.action} {row.proposed} times: {row.allowed} allowed, "
            f"{row.went_well} went well, and {row.went_badly} failed or were regretted."
        )
    return [{"agent": agent, "text": " ".join(parts)} for agent, parts in sentences.items()]
