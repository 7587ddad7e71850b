"""The night's queries on past runs."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, Select, Text, select, text

from antahkarana.models.db.base import fetch_all, fetch_one
from antahkarana.models.runs import impressions

_OF_REALM = "(CAST(:realm AS text) IS NULL OR r.realm = :realm)"


class PastQuestion(NamedTuple):
    id: UUID
    text: str


class ActionCounts(NamedTuple):
    agent: str
    action: str
    proposed: int
    allowed: int
    went_well: int
    went_badly: int


class Accuracy(NamedTuple):
    domain: str
    runs: int
    confidence: float
    accuracy: float
    brier: float


class JudgedAnswer(NamedTuple):
    confidence: float
    correct: bool


class OldRuns(NamedTuple):
    ids: list[UUID]
    last: int | None


def realms_to_review() -> Select[str]:
    """Select realms with a run or a report since their review, or a regret and a new policy."""
    due = text("""
        SELECT r.realm FROM antahkarana.runs r
        LEFT JOIN antahkarana.insights i ON i.realm = r.realm AND i.kind = 'narrative'
        LEFT JOIN antahkarana.ledger l ON l.run_id = r.id
        WHERE r.erased_at IS NULL AND (
            i.found_at IS NULL OR greatest(r.touched_at, l.reported_at) > i.found_at
            OR r.strategy IN ('ask_user', 'search_more') AND EXISTS (
                SELECT FROM antahkarana.memories m
                WHERE m.realm = r.realm AND created_at > i.found_at)
            OR l.regret AND (SELECT max(applied_at) FROM antahkarana.policies) > i.found_at)
    """)
    return select(due.columns(realm=Text).subquery().c.realm)


def regretted(db: Connection, realm: str, limit: int) -> list[UUID]:
    query = text("""
        SELECT run_id FROM antahkarana.ledger JOIN antahkarana.contents USING (run_id)
        WHERE realm = :realm AND lesson IS NOT NULL AND regret ORDER BY id DESC LIMIT :limit
    """)
    return list(db.scalars(query, {"realm": realm, "limit": limit}))


def unanswered(db: Connection, realm: str, limit: int) -> list[PastQuestion]:
    query = text("""
        SELECT r.id, left(c.text, 700) AS text
        FROM antahkarana.runs r JOIN antahkarana.contents c ON c.run_id = r.id
        WHERE r.realm = :realm AND r.strategy IN ('ask_user', 'search_more')
        ORDER BY r.seq DESC LIMIT :limit
    """)
    return fetch_all(db, PastQuestion, query, {"realm": realm, "limit": limit})


def texts(db: Connection, run_ids: list[str]) -> dict[str, str]:
    query = text("""
        SELECT run_id::text, left(text, 200) FROM antahkarana.contents
        WHERE run_id = ANY(CAST(:ids AS uuid[]))
    """)
    return {row[0]: row[1] for row in db.execute(query, {"ids": run_ids})}


def conduct(db: Connection, realm: str) -> list[ActionCounts]:
    """What each agent's actions in a realm came to."""
    counts = text("""
        SELECT agent, action, count(*) AS proposed, count(claimable_until) AS allowed,
               count(*) FILTER (WHERE outcome = 'success' AND NOT regret) AS went_well,
               count(*) FILTER (WHERE outcome = 'failure' OR regret) AS went_badly
        FROM antahkarana.ledger WHERE realm = :realm AND action IS NOT NULL
        GROUP BY 1, 2 ORDER BY proposed DESC LIMIT 50
    """)
    return fetch_all(db, ActionCounts, counts, {"realm": realm})


def calibration(db: Connection, realm: str | None) -> list[Accuracy]:
    """Confidence against what happened: for answers, and for each action."""
    judged = text(f"""
        SELECT coalesce(l.action, 'answers') AS domain, count(*) AS runs,
               avg(r.confidence) AS confidence, avg(was_right::int)::float AS accuracy,
               avg((r.confidence - was_right::int) ^ 2) AS brier
        FROM antahkarana.runs r LEFT JOIN antahkarana.ledger l ON l.run_id = r.id,
        LATERAL (SELECT CASE WHEN l.action IS NULL THEN r.correct
                 WHEN l.outcome != 'unknown' THEN l.outcome = 'success' AND NOT l.regret END
                 AS was_right) judged
        WHERE {_OF_REALM} AND was_right IS NOT NULL AND r.confidence IS NOT NULL
        GROUP BY 1 ORDER BY runs DESC LIMIT 50
    """)
    return fetch_all(db, Accuracy, judged, {"realm": realm})


def judged_answers(db: Connection, limit: int) -> list[JudgedAnswer]:
    """Recall's own confidence and the app's feedback. A realm counts at most twenty times."""
    query = text("""
        SELECT id, correct
        FROM (SELECT *, row_number() OVER (PARTITION BY realm ORDER BY seq DESC) AS nth
              FROM antahkarana.runs WHERE correct IS NOT NULL
              AND strategy IN ('answer_from_memory', 'search_more')) r
        WHERE nth <= 20 ORDER BY r.seq DESC LIMIT :limit
    """)
    feedback = {row[0]: row[1] for row in db.execute(query, {"limit": limit})}
    confidence = {
        each.run_id: each.impression["confidence"]
        for each in impressions.of_runs(db, list(feedback))
        if (each.impression["layer"], each.impression["round"]) == ("manas", 0)
    }
    return [JudgedAnswer(confidence[run], feedback[run]) for run in feedback if run in confidence]


def lock_old_runs(db: Connection, cutoff: datetime, after: int, limit: int) -> OldRuns:
    """Lock the runs of a page that can be deleted. One stays while it has a lesson, a rollback task
    or a claim, or marks a memory as a wrong answer."""
    old = text("""
        WITH page AS (
            SELECT id, seq, created_at FROM antahkarana.runs
            WHERE seq > :after ORDER BY seq LIMIT :limit
        ), old AS (
            SELECT r.id FROM antahkarana.runs r JOIN page USING (id) WHERE r.queued_at < :cutoff
            AND r.status NOT IN ('queued', 'running') AND r.wake_at IS NULL
            AND NOT EXISTS (SELECT FROM antahkarana.memories WHERE id = r.refuted_memory_id)
            AND NOT EXISTS (
                SELECT FROM antahkarana.ledger l WHERE l.run_id = r.id AND (lesson IS NOT NULL
                OR rollback = 'open' OR claimed_at IS NULL AND claimable_until > :cutoff))
            ORDER BY r.id FOR UPDATE OF r
        )
        SELECT ARRAY(SELECT id FROM old) AS ids,
               (SELECT max(seq) FROM page HAVING min(created_at) < :cutoff) AS last
    """)
    return fetch_one(db, OldRuns, old, {"cutoff": cutoff, "after": after, "limit": limit})


def drop_runs(db: Connection, ids: list[UUID]) -> None:
    db.execute(text("DELETE FROM antahkarana.runs WHERE id = ANY(:ids)"), {"ids": ids})
