"""No guess destroys a memory, and what was forgotten stays forgotten."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

SCHEMA = "antahkarana"

# A memory with no key that is no version and no exact copy was superseded by a cycle, or by
# `resolve_tension`. A cycle logged it, and kept the log for `retention_days`. Where the log may be
# gone, the memory comes back too, unless the night's rules could not have chosen it.
UNRETIRE = """
    WITH logged AS (
        SELECT greatest(now(), (SELECT max(faded_at) FROM antahkarana.memories))
            - interval '1 day' * least(90, min(CAST(document ->> 'retention_days' AS float)))
            AS since
        FROM antahkarana.tunings
    ), retired AS (
        SELECT DISTINCT ON (m.realm, m.wording, m.digest) m.turn FROM antahkarana.memories m
        WHERE m.superseded_at IS NOT NULL AND m.key IS NULL
        AND NOT EXISTS (
            SELECT FROM antahkarana.memories same WHERE same.superseded_at IS NULL
            AND (same.realm, same.wording, same.digest) = (m.realm, m.wording, m.digest))
        AND NOT EXISTS (
            SELECT FROM antahkarana.links l JOIN antahkarana.memories o ON o.turn = l.target
            WHERE l.source = m.turn
            AND (l.kind = 'version' OR l.kind = 'copy' AND o.wording = m.wording))
        AND (m.id::text IN (SELECT subject FROM antahkarana.changes
                            WHERE what IN ('superseded', 'merged') AND subject IS NOT NULL)
             OR m.created_at < (SELECT since FROM logged) AND m.kind != 'belief' AND NOT m.pinned
             AND coalesce((
                SELECT bool_or(o.stated_at >= m.stated_at AND (
                    l.weight >= 0.9 OR o.kind = 'correction' OR o.provenance != m.provenance
                    OR o.observations > m.observations))
                FROM antahkarana.links l
                JOIN antahkarana.memories o ON o.turn = l.source + l.target - m.turn
                WHERE m.turn IN (l.source, l.target) AND l.kind = 'rival' AND l.weight >= 0.5
             ), true))
        ORDER BY m.realm, m.wording, m.digest, m.stated_at DESC
    ), uncopied AS (
        DELETE FROM antahkarana.links WHERE kind = 'copy' AND source IN (SELECT turn FROM retired)
    ), indexed AS (
        UPDATE antahkarana.passages SET current = true WHERE turn IN (SELECT turn FROM retired)
    )
    UPDATE antahkarana.memories SET superseded_at = NULL WHERE turn IN (SELECT turn FROM retired)
"""
# It takes a model to tell what is passing, so a user's statements come back for the night to judge.
UNFADE = """
    WITH back AS (
        UPDATE antahkarana.memories SET faded_at = NULL WHERE faded_at IS NOT NULL
        AND (origin = 'app' OR origin != 'cycle' AND form != 'filler' AND coalesce(
            lower(speaker) NOT IN ('assistant', 'agent', 'ai', 'bot', 'model'), true))
        RETURNING turn,
            superseded_at IS NULL OR key IS NOT NULL AND superseded_at > now() AS current
    )
    UPDATE antahkarana.passages p SET current = back.current FROM back WHERE p.turn = back.turn
"""
FREE_INDEX = """
    WITH faded AS (SELECT turn FROM antahkarana.memories WHERE faded_at IS NOT NULL),
    postings AS (DELETE FROM antahkarana.postings WHERE turn IN (SELECT turn FROM faded)),
    gone AS (
        DELETE FROM antahkarana.passages WHERE turn IN (SELECT turn FROM faded)
        RETURNING shelf, length
    )
    UPDATE antahkarana.shelves s
    SET passages = s.passages - lost.passages, length = s.length - lost.length
    FROM (SELECT shelf, count(*) AS passages, sum(length) AS length FROM gone GROUP BY 1) lost
    WHERE s.id = lost.shelf
"""
# Texts that were equal before were also equal in any case, so no two current ones become the same.
EXACT_WORDING = r"""
    UPDATE antahkarana.memories
    SET wording = substr(sha256(convert_to(btrim(normalize(text), E' \t\r\n'), 'UTF8')), 1, 16)
"""


def upgrade() -> None:
    op.create_table(
        "tombstones",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("realm", sa.Text, nullable=False),
        sa.Column("wording", sa.LargeBinary, nullable=False),
        sa.Column("session", sa.Text),
        sa.Column("stated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("observations", sa.Integer, nullable=False),
        schema=SCHEMA,
    )
    op.create_index(
        "tombstones_realm_wording_idx", "tombstones", ["realm", "wording"], schema=SCHEMA
    )
    for statement in (EXACT_WORDING, UNRETIRE, UNFADE, FREE_INDEX):
        op.get_bind().exec_driver_sql(statement)
