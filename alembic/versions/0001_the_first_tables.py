"""The first tables."""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import HALFVEC
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("CREATE SEQUENCE antahkarana.threads")
    op.create_table(
        "cycles",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("period", sa.Text(), nullable=True, comment="None for a run by hand."),
        sa.Column(
            "started_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("steps_done", sa.Integer(), server_default="0", nullable=False),
        sa.Column("failures", sa.JSON(), server_default="[]", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("cycles_pkey")),
        sa.UniqueConstraint("name", "period", name=op.f("cycles_name_period_key")),
        schema="antahkarana",
    )
    op.create_table(
        "early_answers",
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("answered_by", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("realm", "fingerprint", name=op.f("early_answers_pkey")),
        schema="antahkarana",
        comment="Given in the app itself, before we asked. A yes answers one ask, and a no all.",
    )
    op.create_table(
        "embedder",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("dimensions", sa.Integer(), nullable=False),
        sa.Column(
            "canary", sa.LargeBinary(), nullable=False, comment="Its vector for a fixed sentence."
        ),
        sa.Column(
            "chosen_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("embedder_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "focuses",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("embedding", sa.LargeBinary(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("focuses_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("focuses_realm_until_idx"),
        "focuses",
        ["realm", "until"],
        unique=False,
        schema="antahkarana",
    )
    op.create_table(
        "goals",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("embedding", sa.LargeBinary(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("goals_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("goals_realm_status_idx"),
        "goals",
        ["realm", "status"],
        unique=False,
        schema="antahkarana",
    )
    op.create_table(
        "insights",
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column(
            "finding",
            sa.JSON(),
            nullable=False,
            comment="Ids and counts, and none of a user's words.",
        ),
        sa.Column(
            "found_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("realm", "kind", name=op.f("insights_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "keys",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=True),
        sa.Column("hash", sa.LargeBinary(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("keys_pkey")),
        sa.UniqueConstraint("hash", name=op.f("keys_hash_key")),
        schema="antahkarana",
    )
    op.create_table(
        "memories",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=True),
        sa.Column("session", sa.Text(), nullable=True),
        sa.Column("occurred_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("stated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("superseded_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column(
            "used_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("faded_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("chores", sa.SmallInteger(), nullable=False),
        sa.Column("traits", sa.LargeBinary(), nullable=False),
        sa.Column(
            "names",
            sa.ARRAY(sa.BigInteger()),
            nullable=False,
            comment="Hashes, as in the postings.",
        ),
        sa.Column("theme", sa.SmallInteger(), nullable=True),
        sa.Column("provenance", sa.Text(), nullable=False),
        sa.Column("tags", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("belief_mean", sa.Float(), nullable=False),
        sa.Column("belief_variance", sa.Float(), nullable=False),
        sa.Column("observations", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("visibility", sa.Text(), nullable=False),
        sa.Column("shared_with", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("wording", sa.LargeBinary(), nullable=False, comment="A hash of the text alone."),
        sa.Column(
            "digest", sa.LargeBinary(), nullable=False, comment="A hash of the rest that was given."
        ),
        sa.Column("source", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("metadata", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("short_form", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("memories_pkey")),
        sa.UniqueConstraint("turn", name=op.f("memories_turn_key")),
        schema="antahkarana",
    )
    op.create_index(
        "memories_chores",
        "memories",
        ["realm", "turn"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("chores != 0"),
    )
    op.create_index(
        "memories_keys",
        "memories",
        ["realm", "key", "occurred_at"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("key IS NOT NULL"),
    )
    op.create_index(
        "memories_once",
        "memories",
        ["realm", "wording", "digest"],
        unique=True,
        schema="antahkarana",
        postgresql_where=sa.text("superseded_at IS NULL"),
    )
    op.create_index(
        op.f("memories_realm_occurred_at_idx"),
        "memories",
        ["realm", "occurred_at"],
        unique=False,
        schema="antahkarana",
    )
    op.create_index(
        op.f("memories_realm_turn_idx"),
        "memories",
        ["realm", "turn"],
        unique=False,
        schema="antahkarana",
    )
    op.create_index(
        op.f("memories_realm_wording_idx"),
        "memories",
        ["realm", "wording"],
        unique=False,
        schema="antahkarana",
    )
    op.create_index(
        "memories_sessions",
        "memories",
        ["realm", "session", "turn"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("session IS NOT NULL"),
    )
    op.create_table(
        "passages",
        sa.Column("shelf", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("part", sa.SmallInteger(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.Column(
            "in_graph", sa.Boolean(), nullable=False, comment="Late on a large shelf, so in HNSW."
        ),
        sa.Column("embedding", HALFVEC(), nullable=True),
        sa.Column(
            "tokens",
            sa.LargeBinary(),
            nullable=True,
            comment="The signs of each word's own vector.",
        ),
        sa.PrimaryKeyConstraint("shelf", "turn", "part", name=op.f("passages_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        "passages_exact",
        "passages",
        ["shelf"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("NOT in_graph"),
    )
    op.create_index(
        op.f("passages_turn_idx"), "passages", ["turn"], unique=False, schema="antahkarana"
    )
    op.create_index(
        "passages_unembedded",
        "passages",
        ["turn", "part"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("embedding IS NULL"),
    )
    op.create_table(
        "policies",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.Column(
            "applied_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("policies_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "postings",
        sa.Column("shelf", sa.BigInteger(), nullable=False),
        sa.Column(
            "term",
            sa.BigInteger(),
            nullable=False,
            comment="A hash, so that no index holds a word.",
        ),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("part", sa.SmallInteger(), nullable=False),
        sa.Column("count", sa.SmallInteger(), nullable=False),
        sa.Column("length", sa.SmallInteger(), nullable=False),
        sa.PrimaryKeyConstraint("shelf", "term", "turn", "part", name=op.f("postings_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("seq", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=True),
        sa.Column("priority", sa.Float(), nullable=False),
        sa.Column("idempotency_key", sa.Text(), nullable=True),
        sa.Column(
            "digest",
            sa.LargeBinary(),
            nullable=True,
            comment="Of the request, to tell a retry from a reused key.",
        ),
        sa.Column("inline", sa.Boolean(), nullable=False),
        sa.Column("alone", sa.Boolean(), nullable=False, comment="Too slow to share a message."),
        sa.Column("advised", sa.Boolean(), nullable=False, comment="It goes to the advice worker."),
        sa.Column(
            "compact", sa.Boolean(), nullable=False, comment="It takes the pipeline's six layers."
        ),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("pass_no", sa.Integer(), server_default="1", nullable=False),
        sa.Column(
            "done", sa.SmallInteger(), server_default="0", nullable=False, comment="A bit a group."
        ),
        sa.Column("resends", sa.SmallInteger(), server_default="0", nullable=False),
        sa.Column("attempts", sa.SmallInteger(), server_default="0", nullable=False),
        sa.Column("policy_id", sa.Integer(), nullable=True),
        sa.Column("tuning_id", sa.Integer(), nullable=True),
        sa.Column("held_by", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("strategy", sa.Text(), nullable=True),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.Column("flagged", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "correct", sa.Boolean(), nullable=True, comment="The app's feedback on the answer."
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column(
            "queued_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column(
            "touched_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("wake_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("erased_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("runs_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        "runs_flagged",
        "runs",
        ["seq"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("flagged"),
    )
    op.create_index(
        "runs_idempotency",
        "runs",
        ["realm", "idempotency_key"],
        unique=True,
        schema="antahkarana",
        postgresql_where=sa.text("idempotency_key IS NOT NULL"),
    )
    op.create_index(
        "runs_in_session",
        "runs",
        ["realm", "session", "status", "seq"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("status IN ('queued', 'running') AND session IS NOT NULL"),
    )
    op.create_index(
        "runs_queued",
        "runs",
        ["seq"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("status = 'queued'"),
    )
    op.create_index(
        op.f("runs_realm_seq_idx"), "runs", ["realm", "seq"], unique=False, schema="antahkarana"
    )
    op.create_index(
        "runs_running",
        "runs",
        ["seq"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("status = 'running'"),
    )
    op.create_index(op.f("runs_seq_idx"), "runs", ["seq"], unique=True, schema="antahkarana")
    op.create_index(
        "runs_sleeping",
        "runs",
        ["wake_at"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("wake_at IS NOT NULL"),
    )
    op.create_table(
        "shelves",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("passages", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column(
            "length", sa.BigInteger(), server_default="0", nullable=False, comment="In terms."
        ),
        sa.Column("speakers", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("shelves_pkey")),
        sa.UniqueConstraint("realm", name=op.f("shelves_realm_key")),
        schema="antahkarana",
    )
    op.create_table(
        "tokens",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("spent", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", name=op.f("tokens_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "tunings",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.Column(
            "applied_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tunings_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "uses",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=True),
        sa.Column("turns", sa.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column(
            "used_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("uses_pkey")),
        schema="antahkarana",
        comment="Recall only appends here, so that readers never wait for a memory's row.",
    )
    op.create_index(
        op.f("uses_realm_session_id_idx"),
        "uses",
        ["realm", "session", "id"],
        unique=False,
        schema="antahkarana",
    )
    op.create_table(
        "vitals",
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("memories", sa.BigInteger(), nullable=False),
        sa.Column("coherence", sa.Float(), nullable=False),
        sa.Column("vitality", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("at", name=op.f("vitals_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column(
            "secret",
            sa.Text(),
            nullable=False,
            comment="It signs, so it can't be stored as a hash.",
        ),
        sa.Column("events", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("realm", sa.Text(), nullable=True),
        sa.Column("last_error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("webhooks_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "asks",
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=True),
        sa.Column("reasons", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column(
            "objections",
            sa.ARRAY(sa.Text()),
            nullable=False,
            comment="Keys of all that a yes lifts.",
        ),
        sa.Column("recommended", sa.Text(), nullable=False),
        sa.Column(
            "admitted_on", sa.Date(), nullable=True, comment="The UTC day whose budget it spent."
        ),
        sa.Column(
            "asked_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("approved", sa.Boolean(), nullable=True),
        sa.Column("answered_by", sa.Text(), nullable=True),
        sa.Column("answered_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["run_id"], ["antahkarana.runs.id"], name=op.f("asks_run_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("asks_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("asks_admitted_on_idx"), "asks", ["admitted_on"], unique=False, schema="antahkarana"
    )
    op.create_index(
        op.f("asks_realm_fingerprint_idx"),
        "asks",
        ["realm", "fingerprint"],
        unique=False,
        schema="antahkarana",
    )
    op.create_table(
        "changes",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("cycle_id", sa.Uuid(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=True),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=True, comment="The id of a memory or a run."),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["cycle_id"],
            ["antahkarana.cycles.id"],
            name=op.f("changes_cycle_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("changes_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("changes_cycle_id_idx"), "changes", ["cycle_id"], unique=False, schema="antahkarana"
    )
    op.create_index(
        op.f("changes_realm_idx"), "changes", ["realm"], unique=False, schema="antahkarana"
    )
    op.create_table(
        "contents",
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column(
            "request", sa.JSON(), nullable=False, comment="All but the text. JSON keeps it as sent."
        ),
        sa.Column(
            "fresh_facts",
            sa.JSON(none_as_null=True),
            nullable=True,
            comment="From the last claim that gave any.",
        ),
        sa.Column(
            "advice",
            sa.JSON(none_as_null=True),
            nullable=True,
            comment="A model's words, by prompt.",
        ),
        sa.Column("embedding", sa.LargeBinary(), nullable=True),
        sa.Column(
            "memory_id",
            sa.Uuid(),
            nullable=True,
            comment="The memory that the text became, or repeated.",
        ),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["antahkarana.runs.id"],
            name=op.f("contents_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("contents_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        "contents_memory",
        "contents",
        ["memory_id"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("memory_id IS NOT NULL"),
    )
    op.create_table(
        "impressions",
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("pass_no", sa.Integer(), nullable=False),
        sa.Column("layer", sa.Text(), nullable=False),
        sa.Column("round", sa.SmallInteger(), nullable=False),
        sa.Column(
            "place", sa.SmallInteger(), nullable=False, comment="Orders the impressions of a pass."
        ),
        sa.Column("impression", sa.JSON(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["antahkarana.runs.id"],
            name=op.f("impressions_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "run_id", "pass_no", "layer", "round", name=op.f("impressions_pkey")
        ),
        schema="antahkarana",
    )
    op.create_table(
        "ledger",
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=True),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("claimable_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("reported_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("regret", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("lesson", sa.Text(), nullable=True),
        sa.Column("rollback", sa.Text(), nullable=True),
        sa.CheckConstraint(
            "claimed_at IS NULL OR claimable_until IS NOT NULL", name="ledger_claim_allowed"
        ),
        sa.CheckConstraint(
            "outcome IS NULL OR claimed_at IS NOT NULL", name="ledger_outcome_claimed"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["antahkarana.runs.id"], name=op.f("ledger_run_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("ledger_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        "ledger_actions",
        "ledger",
        ["realm", "action", "id"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("action IS NOT NULL"),
    )
    op.create_index(
        "ledger_lessons",
        "ledger",
        ["realm", "action", "id"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("lesson IS NOT NULL"),
    )
    op.create_index(
        "ledger_reports",
        "ledger",
        ["agent", "reported_at"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("reported_at IS NOT NULL"),
    )
    op.create_index(
        "ledger_rollbacks",
        "ledger",
        ["id"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("rollback = 'open'"),
    )
    op.create_index(
        "ledger_troubles",
        "ledger",
        ["agent", "reported_at"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("regret OR outcome = 'failure'"),
    )
    op.create_index(
        "ledger_twins",
        "ledger",
        ["realm", "fingerprint"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("action IS NOT NULL"),
    )
    op.create_index(
        "ledger_unreported",
        "ledger",
        ["claimed_at"],
        unique=False,
        schema="antahkarana",
        postgresql_where=sa.text("claimed_at IS NOT NULL AND outcome IS NULL"),
    )
    op.create_table(
        "links",
        sa.Column("source", sa.BigInteger(), nullable=False),
        sa.Column("target", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("weight", sa.Float(), nullable=False),
        sa.Column(
            "touched_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["source"],
            ["antahkarana.memories.turn"],
            name=op.f("links_source_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["target"],
            ["antahkarana.memories.turn"],
            name=op.f("links_target_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("source", "target", "kind", name=op.f("links_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("links_target_idx"), "links", ["target"], unique=False, schema="antahkarana"
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("webhook_id", sa.Uuid(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column(
            "due_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.ForeignKeyConstraint(
            ["webhook_id"],
            ["antahkarana.webhooks.id"],
            name=op.f("outbox_webhook_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("outbox_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("outbox_webhook_id_due_at_idx"),
        "outbox",
        ["webhook_id", "due_at"],
        unique=False,
        schema="antahkarana",
    )
    op.create_table(
        "reservations",
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["antahkarana.runs.id"],
            name=op.f("reservations_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("realm", "fingerprint", name=op.f("reservations_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("reservations_run_id_idx"),
        "reservations",
        ["run_id"],
        unique=False,
        schema="antahkarana",
    )
    op.create_table(
        "sessions",
        sa.Column("hash", sa.LargeBinary(), nullable=False),
        sa.Column("key_id", sa.Uuid(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["key_id"],
            ["antahkarana.keys.id"],
            name=op.f("sessions_key_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("hash", name=op.f("sessions_pkey")),
        schema="antahkarana",
    )
    op.create_table(
        "triplets",
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("predicate", sa.Text(), nullable=False),
        sa.Column("object", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["turn"],
            ["antahkarana.memories.turn"],
            name=op.f("triplets_turn_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("turn", name=op.f("triplets_pkey")),
        schema="antahkarana",
    )
    op.create_index(
        op.f("triplets_realm_object_idx"),
        "triplets",
        ["realm", "object"],
        unique=False,
        schema="antahkarana",
    )
    op.create_index(
        op.f("triplets_realm_subject_idx"),
        "triplets",
        ["realm", "subject"],
        unique=False,
        schema="antahkarana",
    )
