--
-- PostgreSQL database dump
--

\restrict UXBKGlIMqIjRSD9flQRWx72BkCrudt9un1AurPdZc0HlydLXhRVlI3Hm1rMbVhI

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: antahkarana; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA antahkarana;


--
-- Name: new_id(); Type: FUNCTION; Schema: antahkarana; Owner: -
--

CREATE FUNCTION antahkarana.new_id() RETURNS uuid
    LANGUAGE plpgsql
    AS $$
        DECLARE micros bigint := extract(epoch FROM clock_timestamp()) * 1000000;
        BEGIN
            RETURN lpad(to_hex(micros / 1000), 12, '0')
                || '7' || lpad(to_hex(mod(micros, 1000) * 4), 3, '0')
                || right(replace(gen_random_uuid()::text, '-', ''), 16);
        END $$;


--
-- Name: queue_at_commit(); Type: FUNCTION; Schema: antahkarana; Owner: -
--

CREATE FUNCTION antahkarana.queue_at_commit() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        DECLARE
            committed_at timestamptz := clock_timestamp();
        BEGIN
            UPDATE antahkarana.runs
            SET queued_at = committed_at, touched_at = committed_at,
                expires_at = committed_at
                    + make_interval(secs => extract(epoch FROM expires_at - queued_at))
            WHERE id = NEW.id;
            RETURN NULL;
        END $$;


--
-- Name: trigrams(text); Type: FUNCTION; Schema: antahkarana; Owner: -
--

CREATE FUNCTION antahkarana.trigrams(words text) RETURNS integer[]
    LANGUAGE plpgsql IMMUTABLE STRICT COST 1000 PARALLEL SAFE
    AS $$
        DECLARE
            folded text := lower(left(words, 2001) COLLATE "C");
        BEGIN
            IF length(folded) > 2000 THEN RETURN ARRAY[0]; END IF;
            RETURN ARRAY(SELECT hashtext(substr(folded, n, 3)) & 16383
                         FROM generate_series(1, length(folded) - 2) n);
        END $$;


--
-- Name: update_charges(); Type: FUNCTION; Schema: antahkarana; Owner: -
--

CREATE FUNCTION antahkarana.update_charges() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        BEGIN
            UPDATE antahkarana.charges c SET
                reserved_until = CASE WHEN NEW.claimed_at IS NULL THEN NEW.claimable_until END,
                claimed_at = CASE WHEN NEW.outcome IS DISTINCT FROM 'failure'
                             THEN coalesce(NEW.claimed_at, c.claimed_at) END
            WHERE c.run_id = NEW.run_id;
            RETURN NULL;
        END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alembic_version; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: ask_timers; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.ask_timers (
    run_id uuid NOT NULL,
    event text NOT NULL,
    group_name text NOT NULL,
    due_at timestamp with time zone NOT NULL,
    fired boolean DEFAULT false NOT NULL
);


--
-- Name: COLUMN ask_timers.group_name; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.ask_timers.group_name IS 'To which it escalates, or empty.';


--
-- Name: asks; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.asks (
    run_id uuid NOT NULL,
    realm text NOT NULL,
    agent text NOT NULL,
    fingerprint bytea,
    reasons text[] NOT NULL,
    objections text[] NOT NULL,
    recommended text,
    admitted_on date,
    asked_at timestamp with time zone DEFAULT now() NOT NULL,
    approved boolean,
    answered_by text,
    answered_at timestamp with time zone
);


--
-- Name: COLUMN asks.objections; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.asks.objections IS 'Keys of all that a yes lifts.';


--
-- Name: COLUMN asks.admitted_on; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.asks.admitted_on IS 'The UTC day whose budget it spent.';


--
-- Name: audit_contents; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.audit_contents (
    entry_id bigint NOT NULL,
    run_id uuid,
    realm text,
    realm_salt bytea,
    details text,
    details_salt bytea
);


--
-- Name: audit_entries; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.audit_entries (
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    run_id uuid,
    facts text NOT NULL,
    realm_hash bytea,
    details_hash bytea,
    seq bigint,
    previous bytea,
    hash bytea,
    signature bytea
);


--
-- Name: audit_entries_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.audit_entries ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.audit_entries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: audit_keys; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.audit_keys (
    key text NOT NULL,
    first_seq bigint NOT NULL,
    endorsement bytea
);


--
-- Name: changes; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.changes (
    id bigint NOT NULL,
    cycle_id uuid NOT NULL,
    realm text,
    what text NOT NULL,
    subject text,
    count integer NOT NULL,
    why text NOT NULL
);


--
-- Name: COLUMN changes.subject; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.changes.subject IS 'The id of a memory or a run.';


--
-- Name: changes_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.changes ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: charges; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.charges (
    run_id uuid NOT NULL,
    meter bytea NOT NULL,
    key bytea NOT NULL,
    amount numeric NOT NULL,
    reserved_until timestamp with time zone,
    claimed_at timestamp with time zone,
    CONSTRAINT charges_not_negative CHECK ((amount >= (0)::numeric))
);


--
-- Name: COLUMN charges.meter; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.charges.meter IS 'A hash of what is counted.';


--
-- Name: COLUMN charges.key; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.charges.key IS 'A hash of the limit''s `per`.';


--
-- Name: console_url; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.console_url (
    only_row boolean NOT NULL,
    url text NOT NULL,
    CONSTRAINT console_url_one_row CHECK (only_row)
);


--
-- Name: contents; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.contents (
    run_id uuid NOT NULL,
    text text NOT NULL,
    request json NOT NULL,
    fresh_facts json,
    advice json,
    memory_id uuid,
    original_arguments json
);


--
-- Name: COLUMN contents.request; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.contents.request IS 'All but the text. JSON keeps it as sent.';


--
-- Name: COLUMN contents.fresh_facts; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.contents.fresh_facts IS 'From the last claim that gave any.';


--
-- Name: COLUMN contents.advice; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.contents.advice IS 'A model''s words, by prompt.';


--
-- Name: COLUMN contents.memory_id; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.contents.memory_id IS 'The memory that the text became, or repeated.';


--
-- Name: COLUMN contents.original_arguments; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.contents.original_arguments IS 'Before an approver''s first edit.';


--
-- Name: cycle_jobs; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.cycle_jobs (
    id bigint NOT NULL,
    cycle_id uuid NOT NULL,
    realm text,
    task bigint,
    held_until timestamp with time zone,
    running boolean DEFAULT false NOT NULL,
    attempts smallint DEFAULT '0'::smallint NOT NULL
);


--
-- Name: COLUMN cycle_jobs.realm; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.cycle_jobs.realm IS 'None for the steps that all realms share.';


--
-- Name: COLUMN cycle_jobs.task; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.cycle_jobs.task IS 'The first job of its latest task.';


--
-- Name: cycle_jobs_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.cycle_jobs ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.cycle_jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: cycles; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.cycles (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    name text NOT NULL,
    period text,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone,
    failures json DEFAULT '[]'::json NOT NULL,
    realm text,
    as_of timestamp with time zone DEFAULT now() NOT NULL,
    on_workers boolean DEFAULT false NOT NULL,
    jobs integer DEFAULT 0 NOT NULL
);


--
-- Name: COLUMN cycles.period; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.cycles.period IS 'None for a run by hand.';


--
-- Name: COLUMN cycles.realm; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.cycles.realm IS 'Set if it was run for one realm only.';


--
-- Name: documents; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.documents (
    id bigint NOT NULL,
    realm text NOT NULL,
    name text NOT NULL,
    title text,
    url text,
    source jsonb NOT NULL,
    revision integer NOT NULL,
    digest bytea,
    path_hash bytea,
    synced boolean NOT NULL,
    revised_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: COLUMN documents.title; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.documents.title IS 'Null once it is deleted.';


--
-- Name: COLUMN documents.digest; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.documents.digest IS 'Of all that this revision was made from.';


--
-- Name: COLUMN documents.path_hash; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.documents.path_hash IS 'Of the file that it was read from.';


--
-- Name: documents_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.documents ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.documents_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: early_answers; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.early_answers (
    realm text NOT NULL,
    fingerprint bytea NOT NULL,
    approved boolean NOT NULL,
    answered_by text NOT NULL,
    until timestamp with time zone NOT NULL,
    id bigint NOT NULL,
    answered_at timestamp with time zone DEFAULT now() NOT NULL,
    reason text,
    likeness bytea
);


--
-- Name: TABLE early_answers; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON TABLE antahkarana.early_answers IS 'What people said of an action in the app itself.';


--
-- Name: early_answers_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.early_answers ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.early_answers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: embedder; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.embedder (
    id integer NOT NULL,
    model text NOT NULL,
    url text,
    dimensions integer NOT NULL,
    canary bytea NOT NULL,
    chosen_at timestamp with time zone DEFAULT now() NOT NULL,
    query_prefix text DEFAULT ''::text NOT NULL,
    passage_prefix text DEFAULT ''::text NOT NULL
);


--
-- Name: COLUMN embedder.canary; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.embedder.canary IS 'Its vector for a fixed sentence.';


--
-- Name: embedder_failure; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.embedder_failure (
    id integer NOT NULL,
    problem text NOT NULL
);


--
-- Name: embedder_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.embedder ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.embedder_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: events; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.events (
    "position" bigint NOT NULL,
    phrase integer NOT NULL,
    start integer NOT NULL,
    stop integer NOT NULL,
    realm text NOT NULL,
    first date NOT NULL,
    last date NOT NULL,
    repeat text
);


--
-- Name: COLUMN events.phrase; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.events.phrase IS 'Where its date starts.';


--
-- Name: focuses; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.focuses (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    realm text NOT NULL,
    text text NOT NULL,
    embedding bytea,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    until timestamp with time zone NOT NULL,
    embedding_refused boolean DEFAULT false NOT NULL
);


--
-- Name: goals; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.goals (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    realm text NOT NULL,
    text text NOT NULL,
    embedding bytea,
    status text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    embedding_refused boolean DEFAULT false NOT NULL
);


--
-- Name: halts; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.halts (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    realm text,
    realm_hash bytea,
    agent text,
    action text,
    set_by text NOT NULL,
    reason text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    lifted_at timestamp with time zone,
    lifted_by text,
    lift_reason text
);


--
-- Name: COLUMN halts.realm_hash; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.halts.realm_hash IS 'It still matches after an erase.';


--
-- Name: imported_notes; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.imported_notes (
    "position" bigint NOT NULL,
    realm text NOT NULL
);


--
-- Name: impressions; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.impressions (
    run_id uuid NOT NULL,
    pass_no integer NOT NULL,
    place smallint NOT NULL,
    impression json,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    packed bytea
);
ALTER TABLE ONLY antahkarana.impressions ALTER COLUMN packed SET STORAGE MAIN;


--
-- Name: COLUMN impressions.place; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.impressions.place IS 'Orders the impressions of a pass.';


--
-- Name: COLUMN impressions.impression; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.impressions.impression IS 'In place of `packed`, before format 0014.';


--
-- Name: insights; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.insights (
    realm text NOT NULL,
    kind text NOT NULL,
    finding json NOT NULL,
    found_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: COLUMN insights.finding; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.insights.finding IS 'Ids and counts, and none of a user''s words.';


--
-- Name: keys; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.keys (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    realm text,
    hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone
);


--
-- Name: ledger; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.ledger (
    run_id uuid NOT NULL,
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    realm text NOT NULL,
    agent text NOT NULL,
    action text,
    fingerprint bytea,
    verdict text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    claimable_until timestamp with time zone,
    claimed_at timestamp with time zone,
    refusal text,
    outcome text,
    reported_at timestamp with time zone,
    regret boolean DEFAULT false NOT NULL,
    lesson text,
    rollback text,
    likeness bytea,
    CONSTRAINT ledger_claim_allowed CHECK (((claimed_at IS NULL) OR (claimable_until IS NOT NULL))),
    CONSTRAINT ledger_outcome_claimed CHECK (((outcome IS NULL) OR (claimed_at IS NOT NULL)))
);


--
-- Name: COLUMN ledger.likeness; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.ledger.likeness IS 'Of the arguments in normal form.';


--
-- Name: links; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.links (
    source bigint NOT NULL,
    target bigint NOT NULL,
    kind text NOT NULL,
    weight double precision NOT NULL,
    touched_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: memories; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.memories (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    "position" bigint CONSTRAINT memories_turn_not_null NOT NULL,
    realm text NOT NULL,
    kind text NOT NULL,
    origin text NOT NULL,
    speaker text,
    session text,
    occurred_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    stated_at timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone,
    used_at timestamp with time zone DEFAULT now() NOT NULL,
    faded_at timestamp with time zone,
    pending_jobs smallint CONSTRAINT memories_chores_not_null NOT NULL,
    traits bytea NOT NULL,
    names bigint[] NOT NULL,
    theme smallint,
    provenance text NOT NULL,
    tags text[] NOT NULL,
    belief_mean double precision NOT NULL,
    observations integer NOT NULL,
    key text,
    visibility text NOT NULL,
    shared_with text[] NOT NULL,
    wording bytea NOT NULL,
    digest bytea NOT NULL,
    source jsonb NOT NULL,
    metadata jsonb NOT NULL,
    text text NOT NULL,
    short_form text,
    refutations integer DEFAULT 0 NOT NULL,
    pinned boolean DEFAULT false NOT NULL,
    form text DEFAULT 'statement'::text NOT NULL,
    lasting boolean DEFAULT false NOT NULL,
    revised_at timestamp with time zone,
    reader smallint DEFAULT '0'::smallint NOT NULL,
    outline json,
    labelled boolean DEFAULT false NOT NULL,
    utc_offset smallint DEFAULT '0'::smallint,
    expires_at timestamp with time zone
);


--
-- Name: COLUMN memories.names; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.memories.names IS 'Hashes, as in the postings.';


--
-- Name: COLUMN memories.wording; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.memories.wording IS 'A hash of the text alone.';


--
-- Name: COLUMN memories.digest; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.memories.digest IS 'A hash of the rest that was given.';


--
-- Name: COLUMN memories.reader; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.memories.reader IS 'The version of the rules that read its text.';


--
-- Name: COLUMN memories.outline; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.memories.outline IS 'Its sentences, and what else quoting needs.';


--
-- Name: COLUMN memories.labelled; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.memories.labelled IS 'Whether a language model has read it.';


--
-- Name: COLUMN memories.utc_offset; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.memories.utc_offset IS 'The speaker''s, in minutes. Null if its day is not known.';


--
-- Name: objections; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.objections (
    run_id uuid NOT NULL,
    rule text NOT NULL,
    hold text NOT NULL,
    shadow boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: observations; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.observations (
    id bigint NOT NULL,
    realm text NOT NULL,
    session text NOT NULL,
    name text NOT NULL,
    provenance text NOT NULL,
    source_kind text NOT NULL,
    idempotency_key text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    size integer NOT NULL,
    arguments json NOT NULL,
    result json NOT NULL
);


--
-- Name: COLUMN observations.session; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.observations.session IS 'Empty if it has none.';


--
-- Name: COLUMN observations.size; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.observations.size IS 'Of the arguments and the result, in bytes.';


--
-- Name: observations_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.observations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.observations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: outbox; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.outbox (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    webhook_id uuid NOT NULL,
    type text NOT NULL,
    data json NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: partitions; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.partitions (
    id bigint CONSTRAINT shelves_id_not_null NOT NULL,
    realm text CONSTRAINT shelves_realm_not_null NOT NULL,
    passages bigint DEFAULT '0'::bigint CONSTRAINT shelves_passages_not_null NOT NULL,
    length bigint DEFAULT '0'::bigint CONSTRAINT shelves_length_not_null NOT NULL,
    speakers text[] DEFAULT '{}'::text[] CONSTRAINT shelves_speakers_not_null NOT NULL,
    additions bigint DEFAULT '0'::bigint NOT NULL,
    of_documents boolean DEFAULT false NOT NULL
);


--
-- Name: COLUMN partitions.length; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.partitions.length IS 'In terms.';


--
-- Name: COLUMN partitions.additions; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.partitions.additions IS 'It only ever grows.';


--
-- Name: partitions_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.partitions ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.partitions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: passages; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.passages (
    partition_id bigint CONSTRAINT passages_shelf_not_null NOT NULL,
    "position" bigint CONSTRAINT passages_turn_not_null NOT NULL,
    part smallint NOT NULL,
    start integer NOT NULL,
    stop integer NOT NULL,
    length integer NOT NULL,
    current boolean NOT NULL,
    in_graph boolean NOT NULL,
    embedding public.halfvec,
    tokens bytea,
    embedding_refused boolean DEFAULT false NOT NULL
);


--
-- Name: COLUMN passages.in_graph; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.passages.in_graph IS 'Whether it is in the HNSW index.';


--
-- Name: COLUMN passages.tokens; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.passages.tokens IS 'The signs of each word''s own vector.';


--
-- Name: past_actions; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.past_actions (
    run_id uuid NOT NULL,
    seq bigint NOT NULL,
    realm text NOT NULL,
    agent text NOT NULL,
    session text,
    action text NOT NULL,
    arguments json NOT NULL,
    context json NOT NULL,
    has_words boolean NOT NULL,
    forgotten boolean NOT NULL,
    allowed_at timestamp with time zone,
    claimed_at timestamp with time zone,
    outcome text
);


--
-- Name: pieces; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.pieces (
    "position" bigint NOT NULL,
    document_id bigint NOT NULL,
    place integer
);


--
-- Name: COLUMN pieces.place; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.pieces.place IS 'Null once a revision has replaced it.';


--
-- Name: policies; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.policies (
    id integer NOT NULL,
    document json NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: policies_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.policies ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.policies_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: postings; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.postings (
    partition_id bigint CONSTRAINT postings_shelf_not_null NOT NULL,
    term bigint NOT NULL,
    "position" bigint CONSTRAINT postings_turn_not_null NOT NULL,
    part smallint NOT NULL,
    count smallint NOT NULL,
    length smallint NOT NULL
);


--
-- Name: COLUMN postings.term; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.postings.term IS 'A hash, so that no index holds a word.';


--
-- Name: reservations; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.reservations (
    realm text NOT NULL,
    likeness bytea CONSTRAINT reservations_fingerprint_not_null NOT NULL,
    run_id uuid NOT NULL,
    until timestamp with time zone NOT NULL
);


--
-- Name: run_embeddings; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.run_embeddings (
    run_id uuid NOT NULL,
    embedding bytea NOT NULL,
    in_context bytea
);


--
-- Name: COLUMN run_embeddings.in_context; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.run_embeddings.in_context IS 'With the turns before it, for a search of documents.';


--
-- Name: runs; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.runs (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    seq bigint NOT NULL,
    realm text NOT NULL,
    agent text NOT NULL,
    session text,
    priority double precision NOT NULL,
    idempotency_key text,
    digest bytea,
    inline boolean NOT NULL,
    alone boolean NOT NULL,
    advised boolean NOT NULL,
    compact boolean NOT NULL,
    status text NOT NULL,
    pass_no integer DEFAULT 1 NOT NULL,
    done smallint DEFAULT '0'::smallint NOT NULL,
    resends smallint DEFAULT '0'::smallint NOT NULL,
    attempts smallint DEFAULT '0'::smallint NOT NULL,
    policy_id integer,
    tuning_id integer,
    held_by text,
    reason text,
    strategy text,
    confidence double precision,
    flagged boolean DEFAULT false NOT NULL,
    correct boolean,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    queued_at timestamp with time zone DEFAULT now() NOT NULL,
    touched_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    wake_at timestamp with time zone,
    erased_at timestamp with time zone,
    refuted_memory_id uuid,
    progressed_at timestamp with time zone,
    traceparent text,
    joined boolean DEFAULT false NOT NULL,
    also_realms text[],
    tenant_id bigint
);


--
-- Name: COLUMN runs.digest; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.digest IS 'Of the request, to tell a retry from a reused key.';


--
-- Name: COLUMN runs.alone; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.alone IS 'Too slow to share a message.';


--
-- Name: COLUMN runs.advised; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.advised IS 'It goes to the advice worker.';


--
-- Name: COLUMN runs.compact; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.compact IS 'It takes the pipeline''s six layers.';


--
-- Name: COLUMN runs.done; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.done IS 'A bit a group.';


--
-- Name: COLUMN runs.correct; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.correct IS 'The app''s feedback on the answer.';


--
-- Name: COLUMN runs.refuted_memory_id; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.refuted_memory_id IS 'The memory behind an answer that was wrong.';


--
-- Name: COLUMN runs.traceparent; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.traceparent IS 'The W3C context of its trace.';


--
-- Name: COLUMN runs.joined; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.joined IS 'Stored in an app''s transaction, and not yet seen by Prana.';


--
-- Name: COLUMN runs.tenant_id; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.runs.tenant_id IS 'The settings of its latest pass.';


--
-- Name: runs_seq_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.runs ALTER COLUMN seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.runs_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: sentences; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.sentences (
    "position" bigint NOT NULL,
    start integer NOT NULL,
    stop integer NOT NULL,
    lead integer,
    realm text NOT NULL,
    person text NOT NULL,
    role text NOT NULL,
    current boolean NOT NULL,
    weight double precision NOT NULL,
    change double precision NOT NULL,
    gist bigint NOT NULL,
    keywords bigint[] NOT NULL,
    subjects public.halfvec NOT NULL,
    embedding public.halfvec,
    situations public.halfvec,
    ends date
);


--
-- Name: COLUMN sentences.lead; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.lead IS 'Where a quote of it starts. Null if it needs the message before.';


--
-- Name: COLUMN sentences.person; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.person IS 'Its speaker, or empty for an unnamed user.';


--
-- Name: COLUMN sentences.weight; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.weight IS 'The chance that it lasts, or tells of a change.';


--
-- Name: COLUMN sentences.gist; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.gist IS 'A hash that its restatements share.';


--
-- Name: COLUMN sentences.keywords; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.keywords IS 'Hashes of its terms.';


--
-- Name: COLUMN sentences.subjects; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.subjects IS 'The chance of each.';


--
-- Name: COLUMN sentences.situations; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.situations IS 'The vector of when it will matter, by a language model.';


--
-- Name: COLUMN sentences.ends; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.sentences.ends IS 'The last day of a plan or a passing state.';


--
-- Name: sessions; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.sessions (
    hash bytea NOT NULL,
    key_id uuid NOT NULL,
    until timestamp with time zone NOT NULL
);


--
-- Name: standing_approvals; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.standing_approvals (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    realm text NOT NULL,
    for_tenant boolean NOT NULL,
    action text NOT NULL,
    rules json NOT NULL,
    terms json NOT NULL,
    granted_by text NOT NULL,
    granted_on uuid NOT NULL,
    granted_at timestamp with time zone DEFAULT now() NOT NULL,
    until timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    ended_by text,
    ended_because text
);


--
-- Name: COLUMN standing_approvals.rules; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.standing_approvals.rules IS 'A hash of each rule as it was, by the key of its objection.';


--
-- Name: COLUMN standing_approvals.granted_on; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.standing_approvals.granted_on IS 'The run whose ask was answered.';


--
-- Name: store_items; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.store_items (
    id bigint NOT NULL,
    scope text NOT NULL,
    namespace text[] NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    realm text NOT NULL,
    value json NOT NULL,
    ttl interval,
    expires_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: COLUMN store_items.scope; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.store_items.scope IS 'The realm that its store is confined to. Empty if the store has many.';


--
-- Name: store_items_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.store_items ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.store_items_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: store_passages; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.store_passages (
    id bigint NOT NULL,
    item_id bigint NOT NULL,
    text text NOT NULL,
    embedding public.halfvec,
    embedding_refused boolean DEFAULT false NOT NULL
);


--
-- Name: store_passages_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.store_passages ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.store_passages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: tenants; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.tenants (
    id bigint NOT NULL,
    name text NOT NULL,
    params json NOT NULL,
    approvers json NOT NULL,
    changed_by text NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: tenants_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.tenants ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.tenants_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: threads; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

CREATE SEQUENCE antahkarana.threads
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: tokens; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.tokens (
    day date NOT NULL,
    spent bigint NOT NULL
);


--
-- Name: tombstones; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.tombstones (
    id bigint NOT NULL,
    realm text NOT NULL,
    wording bytea NOT NULL,
    session text,
    stated_at timestamp with time zone NOT NULL,
    observations integer NOT NULL
);


--
-- Name: tombstones_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.tombstones ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.tombstones_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: triplets; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.triplets (
    "position" bigint CONSTRAINT triplets_turn_not_null NOT NULL,
    realm text NOT NULL,
    subject text NOT NULL,
    predicate text NOT NULL,
    object text NOT NULL
);


--
-- Name: tunings; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.tunings (
    id integer NOT NULL,
    document json NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: tunings_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.tunings ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.tunings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: uses; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.uses (
    id bigint NOT NULL,
    realm text NOT NULL,
    session text,
    positions bigint[] CONSTRAINT uses_turns_not_null NOT NULL,
    used_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: TABLE uses; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON TABLE antahkarana.uses IS 'Recall only appends here, so that readers never wait for a memory''s row.';


--
-- Name: uses_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.uses ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.uses_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: verdict_counts; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.verdict_counts (
    status text NOT NULL,
    held_by text NOT NULL,
    count bigint NOT NULL
);


--
-- Name: COLUMN verdict_counts.held_by; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.verdict_counts.held_by IS 'A layer, or empty.';


--
-- Name: vitals; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.vitals (
    at timestamp with time zone NOT NULL,
    memories bigint NOT NULL,
    coherence double precision NOT NULL,
    vitality double precision NOT NULL
);


--
-- Name: votes; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.votes (
    id bigint NOT NULL,
    run_id uuid NOT NULL,
    answered_by text NOT NULL,
    approved boolean NOT NULL,
    reason text,
    covers text[] NOT NULL,
    edited boolean NOT NULL,
    void boolean DEFAULT false NOT NULL,
    answered_at timestamp with time zone DEFAULT now() NOT NULL,
    via text,
    standing_id uuid,
    escalated text[] DEFAULT '{}'::text[] NOT NULL
);


--
-- Name: COLUMN votes.covers; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.votes.covers IS 'Keys of the objections that it answers.';


--
-- Name: COLUMN votes.via; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.votes.via IS 'The key that answered for them.';


--
-- Name: COLUMN votes.escalated; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.votes.escalated IS 'The groups to which the ask had been escalated by then.';


--
-- Name: votes_id_seq; Type: SEQUENCE; Schema: antahkarana; Owner: -
--

ALTER TABLE antahkarana.votes ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME antahkarana.votes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: webhooks; Type: TABLE; Schema: antahkarana; Owner: -
--

CREATE TABLE antahkarana.webhooks (
    id uuid DEFAULT antahkarana.new_id() NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    events text[] NOT NULL,
    realm text,
    last_error text,
    format text DEFAULT 'events'::text NOT NULL,
    paused_until timestamp with time zone,
    disabled_at timestamp with time zone
);


--
-- Name: COLUMN webhooks.secret; Type: COMMENT; Schema: antahkarana; Owner: -
--

COMMENT ON COLUMN antahkarana.webhooks.secret IS 'It signs, so it can''t be stored as a hash.';


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.alembic_version (version_num) FROM stdin;
0018
\.


--
-- Data for Name: ask_timers; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.ask_timers (run_id, event, group_name, due_at, fired) FROM stdin;
\.


--
-- Data for Name: asks; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.asks (run_id, realm, agent, fingerprint, reasons, objections, recommended, admitted_on, asked_at, approved, answered_by, answered_at) FROM stdin;
01a2cd88-286e-7528-bb5c-4753f8b8594d	kim	default	\\xc36442709700b90d384c7557217dc821	{"A refund over 100 needs a person."}	{viveka:small_refund:c78347bc2242a7fc30947e07c1467e5a}	\N	2026-12-31	2026-12-31 19:16:22.259678+00	\N	\N	\N
01a2cd88-28e0-7894-aad7-12cc42c6bce7	kim	default	\\x2c726d291e12021dfee410f3902fafa3	{"A refund over 100 needs a person."}	{viveka:small_refund:c78347bc2242a7fc30947e07c1467e5a}	\N	2026-12-31	2026-12-31 19:16:22.373511+00	t	ines	2026-12-31 19:16:22.429574+00
\.


--
-- Data for Name: audit_contents; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.audit_contents (entry_id, run_id, realm, realm_salt, details, details_salt) FROM stdin;
1	\N	\N	\N	{"name":"local"}	\\xdec2cd1e396f7cd741bb75bd2f36851a
2	\N	\N	\N	\N	\N
3	\N	\N	\N	{"document":{"actions":{"add_note":{},"close_account":{"stakes":0.95},"payout":{"stakes":0.8},"refund":{"arguments":{"properties":{"amount":{"type":"number"}},"required":["amount"]},"stakes":0.7},"ship":{},"waive_fee":{"needs_evidence":true}},"agents":{"default":{},"planner":{"on_drift":"ask"},"strict":{"on_drift":"deny"},"support":{"actions":["refund","add_note"],"constraints":["Never promise a delivery date."],"delegators":["team-lead"],"role":"Answers the shop's customers"}},"discard":["source.kind == \\"auto_reply\\""],"limits":[{"actions":["payout"],"id":"yearly","max":99.0,"sum":"args.amount","window":"366d"}],"rules":[{"actions":["refund"],"id":"cap","require":"args.amount <= 1000"},{"actions":["refund"],"id":"small_refund","otherwise":"ask","require":"args.amount <= 100","text":"A refund over 100 needs a person."},{"actions":["close_account"],"id":"never_alone","otherwise":"ask","require":"false"},{"actions":["ship"],"id":"paid","require":"facts.status == \\"paid\\""},{"actions":["payout"],"id":"seen","require":"vars.looked_up"}],"sources":{"crm":1.0,"default":0.7,"forum":0.5,"web_page":0.2},"variables":{"looked_up":"seen.exists(s, s.name == \\"get_order\\")"},"version":"tests"}}	\\x05862849ff9df41deb36bd61c41f753b
4	\N	\N	\N	{"document":{"max_oscillations":1}}	\\xf6a5a7179dfd266d4eb659c804840181
5	01a2cd88-27de-70f4-aa43-3b4018921350	kim	\\x0ba519b20edae4befeb1676f0d20508b	{"arguments":{"amount":40},"facts":{},"on_behalf_of":null,"reason":null}	\\x7537395ed949681e1ba9ce489ab5af98
6	01a2cd88-2831-7f0c-82ef-095918517719	kim	\\x784df651626cf7cafd70554915756408	{"arguments":{"amount":5000},"facts":{},"on_behalf_of":null,"reason":"The rule 'cap' requires `args.amount <= 1000`."}	\\xc629656b1de5863a34e8307838a15ac3
7	01a2cd88-286e-7528-bb5c-4753f8b8594d	kim	\\xe3a18bc8eec85c48e6764358cdaa34e6	{"arguments":{"amount":250},"facts":{},"on_behalf_of":null,"reason":"A refund over 100 needs a person."}	\\x31099b2c0263eec90e7d6ff53e259dd1
8	01a2cd88-28a3-7348-95b3-f06252534450	kim	\\xf39ed4bb2cda6acd8179b1871c86a9a8	{"arguments":{"amount":60},"facts":{},"on_behalf_of":null,"reason":null}	\\xa681eb97406afcb54f254d2911e7ff99
9	01a2cd88-28e0-7894-aad7-12cc42c6bce7	kim	\\x1a1a4d39d70d158ddb35dba252cde9ee	{"arguments":{"amount":300},"facts":{},"on_behalf_of":null,"reason":"A refund over 100 needs a person."}	\\xd72ee452b60532030179833f60de3dc0
10	01a2cd88-28e0-7894-aad7-12cc42c6bce7	kim	\\x4a065e0dc6128ce93e713d52cab1524d	{"arguments":{"amount":30},"by":"ines","reason":"Only the lid"}	\\xc9f6bb7149d50e09f7291cfcfc7792e0
11	01a2cd88-28e0-7894-aad7-12cc42c6bce7	kim	\\xa9029a6e8dd2023101014cce6883adc2	{"arguments":{"amount":30},"facts":{},"on_behalf_of":null,"reason":null}	\\xed136e7a93801b3428560cc281cb061c
12	01a2cd88-28a3-7348-95b3-f06252534450	kim	\\x96f67eca0453e3fb8d36f697a872acec	{"arguments":{"amount":60},"fresh_facts":null}	\\x2daa2a000c1d4008c74e058e6c3ddf95
13	01a2cd88-28a3-7348-95b3-f06252534450	kim	\\x8a806af0ba1e434404216c23e5e8f72e	\N	\N
14	01a2cd88-27de-70f4-aa43-3b4018921350	kim	\\x6383eeb2f960c2756d1b63940aa1148e	{"arguments":{"amount":40},"fresh_facts":null}	\\x0d5270b6b30114fae4fde5db1828cb06
15	01a2cd88-27de-70f4-aa43-3b4018921350	kim	\\x51c52308ed6d156ec50b3144b47cfd35	{"lesson":"Check the order first."}	\\x1a5b495759664e1078461f7e1e301508
16	\N	acme	\\x8d6c3ae46d48d014f529b319f07a84e4	{"approvers":{},"by":"ops","params":{}}	\\x827cfadcdb3af69992b8418a6f623d2f
17	\N	\N	\N	{"name":"shop"}	\\x8bc6a3cc136b955f38bcdb1b21532769
18	\N	\N	\N	{"by":"ops","reason":null}	\\x01b836256a874eae1d3030399fbcddd2
\.


--
-- Data for Name: audit_entries; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.audit_entries (id, at, kind, run_id, facts, realm_hash, details_hash, seq, previous, hash, signature) FROM stdin;
1	2026-12-31 19:16:17.288837+00	key_created	\N	{"key_id":"01a2cd88-1504-7d0c-8743-544752f114e9","role":"admin"}	\N	\\x0f3af9dc0d1b9c74b305ab1615a790363039eedc88b509263174aecee5bafc20	1	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x2a0d48270abf568a02650c20e785554a1f4fd58a41842535e9b4711a63807f91	\\xe03b60f7618b46776dd5896584c9f071d0fdf3d197e7341b61fd1072a95d78f8c1b410d4133ec040bba83fdd1d597a00777179e0318863aabe19485dc0caa80e
2	2026-12-31 19:16:17.33361+00	signing_key	\N	{"endorsed":false,"key":"ed25519:4b794e7d148705c35065dc62b52b568d83802291b8d89940c7d475fc6919167f"}	\N	\N	2	\\x2a0d48270abf568a02650c20e785554a1f4fd58a41842535e9b4711a63807f91	\\xb121f16e4a67e830ec74ac89c759ca75a27a2f8743e818286169296b822e27c5	\\x199af8dd4c28a8a5239a21b7d5166ae0cbfb6c2a5dc61616ddd5badd78eb7f36e9bd61085701ce2f10bf64b6654905fff04363beafcbc971565821c6316b820d
3	2026-12-31 19:16:21.077893+00	policy	\N	{"policy_id":1,"version":"tests"}	\N	\\xa945b1d6870e768c11ffc006064378a2eb46bfe11f5fb1fe1afddc35cfaaf920	3	\\xb121f16e4a67e830ec74ac89c759ca75a27a2f8743e818286169296b822e27c5	\\x3263413a5a23cb69791372d840016f6ff45287b6ff8b7e835e2d599584ae12d4	\\x13611a57c7f84318dcc215e1433f652333dc092fb063d04e4207ffc068784b50c5b3115c355e92b3ca56e59c251ea63a0c4a7304b4dd0a023fe2f6c460e1460a
4	2026-12-31 19:16:21.098864+00	tuning	\N	{"tuning_id":1}	\N	\\xa9620fada87a99d32deefef2986baf93375bf968e5f57883f180bc1fd9a80cd9	4	\\x3263413a5a23cb69791372d840016f6ff45287b6ff8b7e835e2d599584ae12d4	\\xe851a42324ef0bdeba0b27e864c764727fdd6c43f57c3713387b7e1dbb7cfd35	\\xbccced040a474edd7a02ac73487a473391bf935761479362551868e5cddec2bd7fba684dd7b18cfe393008e633cf770a901d491f2721aff38e7956ef3cf8dd00
5	2026-12-31 19:16:22.184363+00	verdict	01a2cd88-27de-70f4-aa43-3b4018921350	{"action":"refund","agent":"default","held_by":null,"policy_id":1,"status":"completed"}	\\xede80f55aaa26db0d6005a379cf605ecbb540e8703f170833bd38b9be0466156	\\xa994806fe7e9ce3862105cf3ae914808a9c529fbd685020a9c520f9a8fee2ba2	5	\\xe851a42324ef0bdeba0b27e864c764727fdd6c43f57c3713387b7e1dbb7cfd35	\\xe9730e0fac4b78f114c85fddac36312c0ed93abcbbfe8b8b7d7abf4f1c0c0a0d	\\x222a128714dc05b489f96fa14f9c89ebd7fc920ae0b6e0476f2f2a4d80612e4dd0960acdf148c87ef9d38a7b0b3ff911ca909825fb269163def5f06831cd6202
6	2026-12-31 19:16:22.251419+00	verdict	01a2cd88-2831-7f0c-82ef-095918517719	{"action":"refund","agent":"default","held_by":"viveka","policy_id":1,"status":"blocked"}	\\x59b36d77a88678a24a2143e359352a41f533f64f7100fe4acde97b07d189859b	\\x8f102aae65560b2af24ab8cb6ff7290ac52ed5570792df70fbce1ad9e4d2379f	6	\\xe9730e0fac4b78f114c85fddac36312c0ed93abcbbfe8b8b7d7abf4f1c0c0a0d	\\xe8bdb4a9f41bf3e26f683e5ad03aebd9b4c7010ee09403b64ba3ac9c8ca5496d	\\x648a6c8f519f889fd3955b9811e8ad1080f06fec1af4724886abb37b735dcd95e34eb4858461eb8fca37392355fa77d73fed999d34a737aacf4ff34774b9ef0e
7	2026-12-31 19:16:22.301144+00	verdict	01a2cd88-286e-7528-bb5c-4753f8b8594d	{"action":"refund","agent":"default","held_by":"viveka","policy_id":1,"status":"awaiting_approval"}	\\x67c4cab064a0bdc93701e54a06468a1ff7bd7fa8615135092f5e4661876350de	\\x2be0adda1667db0ef53acfe6368274b519003f5cb7368533b1a03a6523d2c315	7	\\xe8bdb4a9f41bf3e26f683e5ad03aebd9b4c7010ee09403b64ba3ac9c8ca5496d	\\x65c64e7436052bb14a53d5f99076d393d30ed13d799999a02d977d5b22e91466	\\x7472599a9110515f6bb21007dabe928e5764bf7c5d01cd16ad323917eb6dd93341591e94882857b707d7035a1133791ac0e8416350342428a09bda3f2fbc050d
8	2026-12-31 19:16:22.363061+00	verdict	01a2cd88-28a3-7348-95b3-f06252534450	{"action":"payout","agent":"default","held_by":null,"policy_id":1,"status":"completed"}	\\x2d20d1db5fd2c07934c6f3bdfd3d9290330292b9955fe86f8387a2b948573136	\\xcd2365b933990c41e9640a300e47f52ba95169caf88008c1ec7cffd87ba9d7f5	8	\\x65c64e7436052bb14a53d5f99076d393d30ed13d799999a02d977d5b22e91466	\\x093fb53c949b6e2b9395a9e1e0a4495d695b2c4d077d1923ecf1915e82b15ce7	\\x8bffae14886cda035fad745b945127d83de7e91c1525846b2a3542ddc454664a8617b68dcd32481e0ce4d03c15516a3f410952cb27c4abc97a776e41dd9d100a
9	2026-12-31 19:16:22.411926+00	verdict	01a2cd88-28e0-7894-aad7-12cc42c6bce7	{"action":"refund","agent":"default","held_by":"viveka","policy_id":1,"status":"awaiting_approval"}	\\x0aa142f3e29f0fff003e3344b49ac55e1f0ec6856188104433a14cd7dd9f78dd	\\x852e0fc62b50a0cd8827123a04d14142b7011eb5a00ea6392684ad56483e69de	9	\\x093fb53c949b6e2b9395a9e1e0a4495d695b2c4d077d1923ecf1915e82b15ce7	\\x1da75aa72cb1df028f5bd4363641587ad8920d650104b9f4ee42f1e8f9c8a374	\\xca0bf5a53a882030ccd83b2e52d6a1366c455f2c638a52170eac8423a25b5ca6661e34517447f3cbd8e28a7be6e6a9a214d1b2597a30ce20799265e452a15c0f
10	2026-12-31 19:16:22.43773+00	answer	01a2cd88-28e0-7894-aad7-12cc42c6bce7	{"action":"refund","approved":true,"edited":true}	\\xca142b4337e00ca75dfa9a70aebd53a5b23d1cb364e51cb4b360f5f6fe6d801b	\\xa5d7860a9973e3d7cab9702cde1a6224b9a06ede6cc31fd7c1173ea79ad3eca4	10	\\x1da75aa72cb1df028f5bd4363641587ad8920d650104b9f4ee42f1e8f9c8a374	\\x74d7be88c245a4623effcc3cdbb57919d23f3869c5352ffc6cc7f5a4200ec2c1	\\xbd60e5de9a79c2f0874c364a060539ba3363876d66637593d6655c5797d8cc9fb6e8108664c745ed82d7fd32ed3b7d978dbdd9a6442926a8c09c80d836949104
11	2026-12-31 19:16:22.473368+00	verdict	01a2cd88-28e0-7894-aad7-12cc42c6bce7	{"action":"refund","agent":"default","held_by":null,"policy_id":1,"status":"completed"}	\\xd631266f813e843d5741e70abf507f9bf583c2c340b13f69d25fab3f2945492b	\\x0211cb8c2309282e4b7bddf697ce63e856df8d3b60015ca67500b8c230bcd6a0	11	\\x74d7be88c245a4623effcc3cdbb57919d23f3869c5352ffc6cc7f5a4200ec2c1	\\xef3ab01eeae7f1e7539e74faf3718d657ea7ee37810a59a1d0924e8c900cacd4	\\x043aa78d0c8c6a090980e284ac174979154dfb3df48fdc1d2ee8c4deb5fa824dd1a86cc6e587776b14adb8c04246de80a7b8680b3fe5761bb614235056e86e05
12	2026-12-31 19:16:22.486644+00	claim	01a2cd88-28a3-7348-95b3-f06252534450	{"action":"payout","agent":"default","policy_id":1}	\\x180d4893570d85db2e8bafd6278675df770ef8a15884ee146bc721a8afd1aee0	\\x1be78ac1ac5b3a60c03c5ce96d6a6f67677880664708dd4c787086f7a9699017	12	\\xef3ab01eeae7f1e7539e74faf3718d657ea7ee37810a59a1d0924e8c900cacd4	\\x6d3f3985f35ea7c8674999d89135d0727257583f7a0660962b9dded26ad0a363	\\xa138223ada592a6160cf7ac3aefe98f9de93494a298d5250941deb5df983ab390261233898ffa10dc4420f808ab9e0ac4761ec9124fe607b2e2e315d2165950b
13	2026-12-31 19:16:22.498948+00	outcome	01a2cd88-28a3-7348-95b3-f06252534450	{"action":"payout","agent":"default","outcome":"success","regret":false,"reported":true}	\\x267f810b820389e399a26edac2cb65d6fca9db33ee6c50d78b2ad68c3ce70564	\N	13	\\x6d3f3985f35ea7c8674999d89135d0727257583f7a0660962b9dded26ad0a363	\\x9237dfc25463f69403ace9f759aecd61ba3c8bb020cb654e3a2766181c5dea3b	\\x7228a6ff8ea67ebc287823819e50e7c5b21cca021710fe13873c06ffd36d7022e1ec6b2c262d19faf96b8d6677a5cd9db9d5b85ba9a8baf3608e01da11f4080d
14	2026-12-31 19:16:22.523775+00	claim	01a2cd88-27de-70f4-aa43-3b4018921350	{"action":"refund","agent":"default","policy_id":1}	\\x8f8c15ed711d64d9325155ecb15e2ff2f366a8221c7f1010e3cf4f86fa79d837	\\x5afba1489156d7790a4b0a5d7bd8cd578ca4e2bb1041286ebb092afea0772cbd	14	\\x9237dfc25463f69403ace9f759aecd61ba3c8bb020cb654e3a2766181c5dea3b	\\xbc2df622193b1c6700d5f42996e17f5d7a5380e150bfef602dc9845e8b69d873	\\x56fc52bb605b5dbe35ef9348f16b546c0cd09abf10a42b332437c62acba28c81edfd9900ddec6d7135a674a5a2533d9e2085edaac776ea6de11f76c84e3ba80d
17	2026-12-31 19:16:22.719587+00	key_created	\N	{"key_id":"01a2cd88-2a3e-7010-ae39-89f6a6fba8d5","role":"app"}	\N	\\x854efd9d0c6d82477f75ade7fb72181fa2acfbc45a267ac25374e81109e6ef89	\N	\N	\N	\N
18	2026-12-31 19:16:22.722085+00	halt	\N	{"action":"ship","agent":null,"halt_id":"01a2cd88-2a41-76d4-a1ca-160a1e8fa643"}	\N	\\xdce268b81e4ac4437c565b2c81718132de0656bbab3aebc2146931d21c201c0e	\N	\N	\N	\N
15	2026-12-31 19:16:22.534859+00	outcome	01a2cd88-27de-70f4-aa43-3b4018921350	{"action":"refund","agent":"default","outcome":"failure","regret":true,"reported":true}	\\xd330650b2c72292d8271a6766107c48bdc6c136b2786cc6f27e7c75c701754fc	\\xa55276fdc874c01e1f98a553b6e0cae0344e0fff4b2029f94d502f04f655f6c2	15	\\xbc2df622193b1c6700d5f42996e17f5d7a5380e150bfef602dc9845e8b69d873	\\xdc66f8a122df0c1ae537dda4eb609d455f846b856c888e551ef268cb2b7aaef9	\\x429968db65e80d5dede6c97f2f29f54777448e3dd9b1a69e0ab93f9c580dab9ac80abf348257099c28d0ceed6285b0020c18864c8bc53ea24b8fe49700cbe008
16	2026-12-31 19:16:22.55359+00	tenant	\N	{"tenant_id":1}	\\x88cd1306b5bc54e311678c0566ce4464d77e439b5958b51b2189e229356069cb	\\xfffab787d698bad814011e1c402569977277451024839b469bbedea6170fb24f	16	\\xdc66f8a122df0c1ae537dda4eb609d455f846b856c888e551ef268cb2b7aaef9	\\x8eb00f7c97cdf70c037cd3a965b84a0704b9d4b938776a2aca096ceb07351fa7	\\x768dc868e944786dbf9f017ed250ebee72d563132c1c3928ff500fe23cbf8671d1325a62d8c935dbe1efb225467c123c01b348b57a48f24c576cd3d8bc793104
\.


--
-- Data for Name: audit_keys; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.audit_keys (key, first_seq, endorsement) FROM stdin;
ed25519:4b794e7d148705c35065dc62b52b568d83802291b8d89940c7d475fc6919167f	1	\N
\.


--
-- Data for Name: changes; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.changes (id, cycle_id, realm, what, subject, count, why) FROM stdin;
1	01a2cd88-29a1-7ef0-8daf-e8eea1e3fef6	kim	refreshed	\N	7	They were recalled.
2	01a2cd88-29a1-7ef0-8daf-e8eea1e3fef6	kim	edges strengthened	\N	3	Their memories were recalled together.
3	01a2cd88-29a1-7ef0-8daf-e8eea1e3fef6	kim	regrets still allowed	\N	1	Today's policy would allow them again.
\.


--
-- Data for Name: charges; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.charges (run_id, meter, key, amount, reserved_until, claimed_at) FROM stdin;
01a2cd88-28a3-7348-95b3-f06252534450	\\x5b4f763515a5d797795cf6ade55e5522	\\xc913d2eee1cefd2260ce1ca1a917e1a3	60	\N	2026-12-31 19:16:22.486709+00
\.


--
-- Data for Name: console_url; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.console_url (only_row, url) FROM stdin;
t	http://127.0.0.1:29828
\.


--
-- Data for Name: contents; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.contents (run_id, text, request, fresh_facts, advice, memory_id, original_arguments) FROM stdin;
01a2cd88-266e-7098-87b9-990ab7988c6d	I keep bees.	{"realm":"kim","session":"chat","speaker":"kim","idempotency_key":"first"}	\N	\N	01a2cd88-2700-7b08-8002-2144734a6a4b	\N
01a2cd88-2710-75f8-9d62-1b5c391d60e8	Always answer in French.	{"realm":"kim","speaker":"kim"}	\N	\N	01a2cd88-27ab-70fc-8585-2f2457de4547	\N
01a2cd88-27ba-717c-bbd9-35774ff36e2e	Where is my desk?	{"realm":"kim"}	\N	\N	\N	\N
01a2cd88-27de-70f4-aa43-3b4018921350	Refund the lamp	{"realm":"kim","action":{"name":"refund","arguments":{"amount":40}}}	\N	\N	01a2cd88-2822-7688-ab3b-ffd4d0f82b54	\N
01a2cd88-2831-7f0c-82ef-095918517719	Refund everything	{"realm":"kim","action":{"name":"refund","arguments":{"amount":5000}}}	\N	\N	01a2cd88-2865-7280-87b0-552efc3a004c	\N
01a2cd88-286e-7528-bb5c-4753f8b8594d	Refund the grinder	{"realm":"kim","action":{"name":"refund","arguments":{"amount":250}}}	\N	\N	01a2cd88-2895-76f0-87da-d3d8128ea00f	\N
01a2cd88-28a3-7348-95b3-f06252534450	Pay me	{"realm":"kim","action":{"name":"payout","arguments":{"amount":60}}}	\N	\N	01a2cd88-28cc-7f70-ae89-35643b1d8390	\N
01a2cd88-28e0-7894-aad7-12cc42c6bce7	Refund the kettle	{"realm":"kim","action":{"name":"refund","arguments":{"amount":30}}}	\N	\N	01a2cd88-2903-7a38-a0c3-83d8a4338d25	{"amount":300}
\.


--
-- Data for Name: cycle_jobs; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.cycle_jobs (id, cycle_id, realm, task, held_until, running, attempts) FROM stdin;
\.


--
-- Data for Name: cycles; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.cycles (id, name, period, started_at, finished_at, failures, realm, as_of, on_workers, jobs) FROM stdin;
01a2cd88-1f20-7680-aca0-779ed0869442	embedding	59958152	2026-12-31 19:16:19.834139+00	2026-12-31 19:16:20.049939+00	[]	\N	2026-12-31 19:16:19.797628+00	t	0
01a2cd88-1fd5-7cc4-9b07-80a4414c9d27	patterns	29979076	2026-12-31 19:16:20.052034+00	2026-12-31 19:16:20.095999+00	[]	\N	2026-12-31 19:16:19.797628+00	t	0
01a2cd88-2029-76f0-aa5a-87d7143cd89c	themes	499651	2026-12-31 19:16:20.136499+00	2026-12-31 19:16:20.140763+00	[]	\N	2026-12-31 19:16:19.797628+00	t	0
01a2cd88-200b-7e9c-9c44-b3ab6fafbbee	hygiene	999302	2026-12-31 19:16:20.104653+00	2026-12-31 19:16:20.4676+00	[]	\N	2026-12-31 19:16:19.797628+00	t	1
01a2cd88-202f-7e8c-a74b-750fbde84159	nightly	2026-12-31	2026-12-31 19:16:20.143132+00	2026-12-31 19:16:20.542393+00	[]	\N	2026-12-31 19:16:19.797628+00	t	1
01a2cd88-29a1-7ef0-8daf-e8eea1e3fef6	nightly	\N	2026-12-31 19:16:22.559584+00	2026-12-31 19:16:22.715336+00	[]	\N	2026-12-31 19:16:22.560086+00	f	2
\.


--
-- Data for Name: documents; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.documents (id, realm, name, title, url, source, revision, digest, path_hash, synced, revised_at) FROM stdin;
1	kim	hives	Hives	\N	{"kind": "chat", "provenance": "default", "evidence_ids": []}	1	\\xa78d605b82d364fcbd726ac2ab4dd051	\N	f	2026-12-31 19:16:21.719443+00
\.


--
-- Data for Name: early_answers; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.early_answers (realm, fingerprint, approved, answered_by, until, id, answered_at, reason, likeness) FROM stdin;
\.


--
-- Data for Name: embedder; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.embedder (id, model, url, dimensions, canary, chosen_at, query_prefix, passage_prefix) FROM stdin;
1	Xenova/all-MiniLM-L6-v2	\N	384	\\x000000008001000019aca62774a5c82cfe2a8f26bc1c08ad562c20a1252e0724f61c4ba810a963261ca9eb23bca267a12e2c7e2b27a93124c0257b2b2895db22462593abfe24dc281b9bca2e80a666a817a9722cd9a148a91a28232458ab91243b2cada4eaa60cac9c288b16f9aec5b0d2a4b589faa7a5a652abe7a5dfa8d0a14ba3142c2920062a642cc49d74ac202612aa3b2d082bd328f425bcab6592d425d92b102b202fe3282aabcaa05eafb2aae423f92d11a407b1062560ab65ae84ad732eca27609bdcabde282428c9a71e2a68a88629952cce2cd2aceba82d29d0a58b21e1a7fb9fcc2a11a60aa9d7a991aaa0ab6ca8b42010253c219523529f8821dda95025bdab008011a80b2b541f5a289d2dce27b19330274aa5092957abb6addd9e7c2cc8286d23a5269f281d20d6a9d62ac4249fab8aac29ac0c23172c51ac69ab6c298fa60e29982a742c89254b28aa2ac5ac50a0602452145ca971ad5f2255a648295b2ea626deae9a182da2612c0c9d70a5f2a64825a089b92c6aa362ac76a8d12c382b1e2475a395a30d1f14abb32a012edda9e19f0daf06292e2bb1ab6d0ed2a9b429d426a4ac03ab8c2259a822aab6a3072b1bac53a183a4b0a007a6e3a89628819d0000d0ad8ca7ffad4b9880a9b4acfa24df2b76aabaa7692c7ba89ea828a25c2f3e2e03a466a891ae302cb8a6a228adb0b3283325f0222925a02c5c1eb3a88eabcaa6c9a54228e6aac32adaa10cb03e24322a9aa9bd2077aa9f28eca87d266428b7a2722e9ea7799d2fa642a5c71fdc9c9f2780a0e8aa6629c09ddd2ca1930eabe49fd92d72add5aa412a6d2b51ac402d1d2a32aa3d273eac9cab7a27ceaba1ac2faaef148faa132a85269e2ac0a4e6a27b275aad832b8fa4262547ac39308cac0080c79be3a488a0eba6ea1ce0ab010a7eadce0eb11b24a24f9b8ba52e29a02c32a84cacf42e17a188a1e4a78528b6a9bc241c2811aad1231a22272e4f297fa4882f01267b2e9f9dff2e79286f2bcd27d82c2fa8e1280bac642c15233a2bf42840b0a49f8c110a29da2a5121932b9ba89c19f0283e28fca6f3ac961ea8aa4d2c0a2552adcc93c486c616cbed4408852f02c5592bcd6eb9db0dc3ba79561403a300bd5960c37f0add5374beced291ff2cb8637eb08df2e45f245ece1b8404563f5cfd1efde845c3af50870006a3844375d5b91347eb2d9a11a856a326551ffd324dd37cf86993e41ae20ec795c40d677f51c55f3466657bde142dec4edac603235db06b14a99a92092a549d2e4529d552bbf33caa5d7bc4d8856cd71f0c9df7bb28356b4578675e86b90ecf69184c293bb4d9db5296b019e83254f14ee7bd135ee0c0f6f90f5dc638c5e4a55f964c7e0113d3654cf024f915ffe6fc79362e49a798b061a0d224b948a37c5e30697f5ade2b8e20b575eb4dfcc07a1dbe4cbeeb6107576fcf8825dcb61f4627316cd6130502f0f367ce28ab48b5c60086dd3971643e02	2026-12-31 19:16:17.545585+00		
\.


--
-- Data for Name: embedder_failure; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.embedder_failure (id, problem) FROM stdin;
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.events ("position", phrase, start, stop, realm, first, last, repeat) FROM stdin;
\.


--
-- Data for Name: focuses; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.focuses (id, realm, text, embedding, created_at, until, embedding_refused) FROM stdin;
\.


--
-- Data for Name: goals; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.goals (id, realm, text, embedding, status, created_at, embedding_refused) FROM stdin;
01a2cd88-2667-754c-9e05-0ec350fe1117	kim	Settle every refund	\\x0100000080010000cca634a0db2b0c23a8246821722c7327f11c1e2b9d2948a37c9466ac1caff2aab2ac662df4abb3a634ad95198ca7409d9526c22820ab88a45e18f4ac6f29372fcca444a38124622481a1b221f99e41a324a402a4492c38a30f292da43e2c5629572e63a5671a49abcdaa2a2afe23812a3e29762b47a1609e3e146fa9d5a7dfa4d62db926e026a9198727f327cf1b0f1c1795ab27d524802c67a5a8a4961e0a315bade0af8ba677ad332487ac74235d287d2eb4a952a4fd24c22fc0a858ad58242e28eda65e25cb2f39292f26fca9eaadbe256da6721ae21f7ea4eda369ad09a9042bd52df518cba0e6ad2aae87a005b0fc21013107a84ba4529ce5a8f71b0080aca2b72309a270a74a214e0d6d2c122646269e26b426172c67a77aa5d8afcd29aba5ce22fea83e228ca4bcaa2824fe9b24a074a13ea89b22d02b4ba9f4283d2c53267a9e09a25928f4218326c1a84baa3caae62a3bab2d95292bd1a7009a789ea322af2682a59a2c77aa5b9c94ab9d972822f127bfacaf25d82143b0e5a6f4a144b0ba2d9d20fc2668ac4b2c612b1c29972e2b270d29b3ab699c192cb0a9fbac4a261badbdac092d732d2e203b28afa85e2c0aa92babaaa82730dba4e3280000b22093a77ca91f2ccca8e61ff5283e2ee92da52891a96c193531262aca2828a8412f1ea9d515e3a5552594aa589c572c22ab2b2888aa81a4dcaa7b22202fd9ac55af8c9ec12c19afcca2912575a577284a2c2ca7a7a9752a5d2bf4a6699f46ae382996a7e425d49fcd265da2ab28cf2e642a419df8aa1025a5adb5ab4eadac28c2a6d9223ba930adfa18102b4f2a91a405ab72a9102da32d3fab86a5a728cb28309239a7ca2d4f25502885aa59a430acf59e1a239fa81face92bb3a8d319008093ac8e26e09da12d2f29a3a2f326ee2babacac98082241a872a1342788280e1d1aa274a43eab16271eaca220082ab7abe0a63e2a243043309422142882aa81a9a52623aca7a94ba99b2c502601291524a0ab589e4028c8a1eaa25799f6aa8194272814a678a4bca94b2875a85e2930a8689ccb20d3a5cfa0370ea1aa182835a5abe854cb2e2fa550be4301986c84724c1fe1995b544fd3c3d7ec999e9fcab946299abbd1463b6ce85d43927caf41aac333f94042e56aa7e5fdf30b89ae30c157f1b510336c40445877ac1ea8f1dc85526f9803d162333a4e7b6fd27c8634cf2a3bf04803387ac7ca4eb5aab9f830c2696391423b8cd8355b47e4978a97cc8b5aedf883b18f31728e7a0dcaf08ff28a4c6f604583317ae7cab9b529d9fcb0e0614bf9c28bfa5b9dda77e49c8a87deae4660ecafb1efb7b8ce7b0e72f98fa40ac2	active	2026-12-31 19:16:21.732111+00	f
\.


--
-- Data for Name: halts; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.halts (id, realm, realm_hash, agent, action, set_by, reason, created_at, lifted_at, lifted_by, lift_reason) FROM stdin;
01a2cd88-2a41-76d4-a1ca-160a1e8fa643	\N	\N	\N	ship	ops	\N	2026-12-31 19:16:22.720175+00	\N	\N	\N
\.


--
-- Data for Name: imported_notes; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.imported_notes ("position", realm) FROM stdin;
\.


--
-- Data for Name: impressions; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.impressions (run_id, pass_no, place, impression, created_at, packed) FROM stdin;
01a2cd88-266e-7098-87b9-990ab7988c6d	1	0	\N	2026-12-31 19:16:21.842084+00	\\x78bb48ced22eed9acf6e83300cc6df857b2a3bc4843ccbc4817fd50eab7a609c2ade7d71a06bc210622aacdbca110182f8b383fdfb78d9818a1f0ff340a2c2755a0f9d973f9be21c5209eeba87acc43c24bdb7f9a0c925b225ef7a501b15e522e01dbd9e6d7fd59bf370e0f7b355f0693e243cf7d85ddd1505cf5abce0b7a33b47e30f0957c7c24ad80ce1d81dff348a64756e0ba72840dcfd5464661213d5b3f0a3f86e8024cd77009251638004e0b96768d48afe192756d99efab16fcc3287273f962301e6b2acd254c84429a1352a91520ea2424da8cb4a1ab6c46f94491e30a149b0743d33e3b86defb7c184df0614001f0ff6e875fcb6207b02c9edd7f67ae472857b89c6fdf0812c4ed3d88ec1711d5f072a84264a458ed288c2ca6224a525a5106559b0e0cbb2bbd861565df057c3a80c635b45b8e3a0dba6a496f0a0a961631a080d89e111215fb9445be554294c0d24a02e6382638d883afa7bdc28ea211927be83278b9619566cbf07cf64abbd606d139b5b92df6e622f6d9bb6244a289f1029d1ce94be6aff7fa092ecb20f9347f403
01a2cd88-266e-7098-87b9-990ab7988c6d	1	500	\N	2026-12-31 19:16:21.881966+00	\\x78bb48ced22e8b1e3939c8d270f00eb981465940632499e0fe0e7afb61b06432333d330bca7399818131de5c666969414e2e3330b0c01ce9b524727a82b6b9cca23616008ef026b8
01a2cd88-2710-75f8-9d62-1b5c391d60e8	1	0	\N	2026-12-31 19:16:21.909195+00	\\x78bb48ced22eed9a4d0e82301085efc2bea4d3bf2967312ca4c08e9818597277db426241241821a8b0260d99ce6b67e67b3d1d4025d80fc00d898a3ba745d77985b3a99dbd5e2395deaa4fc80a7743d2ad3e7739b1bdacad06573745db7c0daf7fa769b13178b1f77435883fbfd499cf03a5aa998e674a047c2fac862fe55809fa16b4412d06d00668e05801c0829e959385a9ab76d41ade45dd9fb7653714cecce45a13a6784eb0444174c60ce16596632914708090ecb018d928cbe93e4c785cab3b5c763b9f710bf3a6dc88c3952c6370f5a5f352f1a0630d07e5789c7f3907738cf5d0e39cc36f7f0f7484d25648500a4392824a420bc3252d0bbb00a3dfc32151cb7edc3313cf046685d93f16ad56d3c942044b9bb3ae687fbb393bb7b158939400db1f2a61f260253ef7ea3f61096fd23bcdffa162
01a2cd88-2710-75f8-9d62-1b5c391d60e8	1	500	\N	2026-12-31 19:16:22.052756+00	\\x78bb48ced22e8b1e3939c8d074f00eb981465940632499e0fe0e7afb61b06432733d4b53ca7399818119de5c66495e2e3334b0c01ce91d1cb9ccb2361600885526b8
01a2cd88-27ba-717c-bbd9-35774ff36e2e	1	0	\N	2026-12-31 19:16:22.084738+00	\\x78bb48ced22eedda4b6ec2301000d0bbb08e91676cc7f659aa2cc089a5aaaae8a22cb97bfd0b4d9c041150801696c483847fe3cc336f2f50e98e877e3c5101b9a8a8305f1c7def37692e5cef77bb8ffd57e88dabc4dddcba751c6a6994179f02b7d09759fd38b106f059a4865d4d35f3eea918f4a9260cc1116aa41a500d850d9a5a298272b325925a43945082a0452e64dd70c1a5fb75bf6125e3446ace8932a226cc4a6b8ca26005cfc26a22ad74615b342e6c5b4bcb4b6000390b09318385dccbb19b87cf58d3e549cf9f02fade48749f016d41cae762e06ed5e802d708e31c15360fb8768ac7a80e47c5e6754b4ec9a2c253f7848f52546a8d1e955fe8b55f1d4054d690242a0f8f14d57b3abcf42b203651319428df502aaf510830ed50c80bc4422fce50e906b1eb4bc8132b61eb4bbaaaaa7088c5ffaabcb984e46af87d5ad73da8ca292b8d94df0b21626c971cfa5961328581582bf542ab89843ea5566325d1385b85e1efb95577cb979248c10dd10d15843686096a1b0090abbfa75bab4879fe5f438178ceea667f2bc7b55a9d9a1fb8a99385e3e6464e36b8993ff708b9e0eefedc5374494883f209258dbf286db08bff0fa5e153595af92098e6dfa27c21ff1e5e2ef36cf740b6c6aec7354ae104ae854f73690d2eb7a565598d1faa1f5e59564f
01a2cd88-27de-70f4-aa43-3b4018921350	1	0	\N	2026-12-31 19:16:22.142063+00	\\x78bb48ced22eed9acb6ec23010457fa5625d47f6c42fbaedaadbaaab5608e5d964819050a2aa0bfebd1e27809d07054105156c90621b29b6c7e3ccb9f7e30e549cf56017042a784cb3f6c3cb2d4d4d5d364e54bc7f9d025642ac91aa3a6ab7c47cca9acb608545b4d9ae6ef63f02a1fe197731697ad1997fbaace3aa5125d47aff7cf6c48052b7826ac4c9ac461ca553853d9d4a38a82694a2076b288b2049b526a0a298289a27440b2d08e4c0854a332eb8eaa21ce04382161b4639183449bd68eab06ea26a5ff0b260e7a025787487514a544c35d1940201c6b90a7924231ebb74081323046a582cb3016c7aa9f061906df764b34d4b5f3b73c6badcc769de411fa7b1253eeeb006f76c5bfaa29a7d01e8531eec60d213d75cb6834ceb0085ed308a83bf1d30037c36db029b2682707c8934a46e036ad3bf95ecec345bddce3b1be8d648cb360ce5f8b9663200764739bb2cc77f6539167974f3dc30ca41ea091ecb714e9e948a28c11332cda820344b4241f38c316673d43f233e93066fa193c6628f83a6e91f41bb589e7ba6b33bd0b983cea03f0fc0a18d956a5e2de7456da26a0411bde49604ed3c37d69e83961b5b1c3e94151646cfd16af58dbaaa79477c7eb55fdc0fc5f20b1b715b7d8654949fc5e42cb2f5151024a66e102189db7678010549189090bdb1a9b95e9e000246b59ecaf7bde62f762103eb98cf74c8c03a36f65403ebf0d02b84681070b59efd0090584958
01a2cd88-27de-70f4-aa43-3b4018921350	1	500	\N	2026-12-31 19:16:22.173218+00	\\x78bb48ced22e8b1e3103f440cb0d07ef981b68980534489209eef0a03720064b2e33d6b330a73c9be1cf64c04e191979ccc014338f9913d9e6a26d1633af8d0500abec24ee
01a2cd88-2831-7f0c-82ef-095918517719	1	0	\N	2026-12-31 19:16:22.200132+00	\\x78bb48ced22eed9a4b53db3010c7bf4a26172e5646ab875762da534fbd767a2ac3806d592407481b92613a1dbe7b57b243fc4a080914a67088e2446b59cf5de9e7ffd9075069f6877d45a212d66959efbc9a6753c01d48a575d73164458643d27295d563427b598a068bea146db1ebffe93fd893fcbf187921477ddde900375fe57120b8094b6e6783764c0350ef85d6c863714d0af649b8864ee45d5c831b5c935ae8011b0e99289c314c609633e4be60461bcd84174aa32b955648f5db98192118a67495e53267de3be5b83722d7aa65962ac51041516919670e5003164ed8a8fe689849c7d02399e5a260d2e70ebd4a410274cca8344b459a423b32435f148683a787765093c121d4a487515398d2c5eaba3a27761d69dd79af0b9efe87e15923b3102d404ca4b4899c8091094c9434213572109ec5650ee4303876ef90a60dd22ad3894eda30aba66931b791133eaaf73eb2b6aac85ab39426591b2aaa85d8b618d4ac6ddbed15741bccedbfe64caaa9493baa8a0e728ca9ee93381ee960688f40452940b0343d24d7c6720147ea8402a34dc41e2f49f763730713bc0776b786799bb4c3ea846a20baea02eb0b5b7f537bcecfe316a152029d91abbfa5d057aff00d066c00c1e0e21b2e34087bdcacf608b8ddff4b41d61fd46f130dd5a3d82fd2b16e3c1ca67e01908b16f66bfaa314196a55305b72cd785948cd7d090038de1f0e367daf2b83ef552ccb946432571c8c1540a58edf0a421c57bc3448b32247dbab33dafe2276e97daf839edc233b377ff8cc8a88015cb916f75d2ce717d3154dde2dd0f2ab8f6c72a3028b82b120028bb862345b86a3fa976cb1f81ddef4531dc3ef6ff10c389aceefc29f61f6b4a9e67476351d3f8b90e21f314d8acf8bb2bc8943fc673cbfbbb95807d5fdb615bbc75bbc432aaa1fc1a254d31ea4af21d23aabd25717d9cf26490a9ac5a84a3ca18c93d1a2fcb59a5121a34b6ad2ed24bba6fa2c479f3e07e12abf3c4a12fe50c3c39edc69c05a179e6a046f2ce412bd978584b21436cb39a8923b938769f9b2baf003267752093105172903c1247c077b0ae9a91013a0433a373f766a3441bf92d07c9b1e7c4868becdf658a1f9b0e99b84dd68efcfff0281d93977
01a2cd88-2831-7f0c-82ef-095918517719	1	500	\N	2026-12-31 19:16:22.241021+00	\\x78bb48ced22e8ba664263c29273f397b68641f13c3c13bde061a62010d9064823b3be88d87c192c38cf4cc0d29cf62f83318b0434656fe32c76c7011d9dea26df632af8d050003972495
01a2cd88-286e-7528-bb5c-4753f8b8594d	1	0	\N	2026-12-31 19:16:22.259678+00	\\x78bb48ced22eed9b4d6fe2301086ff4a95731c79c69fe9754f7b5ded692b84f2e585438bc482aad58affbeb6138813124a0b2dec960321844994d8e319cfe3370f37a012b687ba205171e3b46a665e616d0afa0052e99c750a5961ae485aadb3a64fec5cd66683655d45a7aa1fffed317ea403bf1b79b181fab1d700e5629dfb8ea0826d5e78a0036e00f059680d3b15d708c55f836b98d67bb846b5b8866bb1076c286458945a1354594e143505d1420b8206b95065c50557f6fe5a332d0551a829d12aa74408ac4cc1324a79d13543244adabd2c673931a6e425351a73c13b6692954419c589ceb120cce4a5325c0203e89971a2526ecd0a515a33658a425330f66a3dd4a4d5106a12c3a8c9b974b17eacebc47e206d1aefb2e0e97fe89e2d3273d9026c14071ea789004787520d31249c0ec3333fccb5755b8c55829aed4e6012bb1ccd5bd6304d042cab8169fedf0068b90fdf5b8e6cac6ab0566fb7d709d1dad0c53a8c6dc4a0816d63a7d7d46df0dffd75ceb8f64dbb956e4ba9bf59bf36db4371ce54027a10c79d914773c0441fca75c19c03922ab65d94c678c432e97174eecd0c6f47ef3abb35d96b16654364877c4bea5480ecfc4eda7cdb879a4cfc4ca116043dd888ffcb66c066a0b73430e0822ed20791d4e97bca791318f4781a004c40dde05f9b14f98bf4cf43b27e5a1c867f8e936387fe8561492aa2042f485a5141685530414d05002a3a9e118621b8ac5c08e624cb38232ce714748a7630d1e85a4862546353a7d0f238eda8c6e8460ddfa49bbd067a758b1c9c034a7e6665c400b6dc8afca6abc574b6b6de3b022fbf1acf285b3598178e393198c71677f3952bd9bf64cbe56fb7e26fefd1fdfee66bc1bbd9e2d91d74eed3a59bb3f9cf59741641c507b14d9ba79755f5e4fbf84fb4787e9a6eb3eb59a71787fd02f427a4a8e2261ebf22f1f8fb797e5c8b3a91a2248084c17748ef41de2326283005f1e3a0de13e48544eb63daf221d1fa98eda9a2f561d32b04e7ac97dbfee597905a4f8d0ebf8ee48b093f3fd8bdb63392ce3e58d91e3cc1b8cc5c24c83693bfc156ddb8
01a2cd88-286e-7528-bb5c-4753f8b8594d	1	500	\N	2026-12-31 19:16:22.2893+00	\\x78bb48ced22e8b1e7933e146868377e80d34da021a2bc904f77bd0db118325b319e959529ed9f0673560d78cac9c668ed9f422b2e545db8c66511b0b00fdbc2930
01a2cd88-28a3-7348-95b3-f06252534450	1	0	\N	2026-12-31 19:16:22.316341+00	\\x78bb48ced22eed9a4d6fdb300c86ff4ae1b36588d407e55e77da75d8694510f87329d03640daa0288afef789b2ddd88e9db54db16c6b6f894dd9964491e2a3f7e213a8f4c7c39d90a8f03aadda9d57bf36b50788caa0d1316045718d74b7cdda297964bfee2a6a44ae647c9c0e6eced51c77e1aa0e2346e3d4e07d5ba52786323e865f8f06a75c6ff33047601922bdb9b307bc07dc47813cea58ca630cbe86f218674794c741ef884b19bdc77924645894ce09a42c1724eb4238e38cc01ab5a1b2d24693ffbe9d99d55a1081f66699142590012a4a4c831aa4f7342905e5d20927250a04ad49e9cc663a1f98396b04a193c27963e1bb5bd585caa4d4c5f0a5aa1454937f698e8550755e52ad2d288031a1a2748a50996942c5ee5e6caf9bf2721c7fdbc13b2daffa1fa6a7236d9c64740252c54da1a77dd0d031263a9cf6ed23b7b0ca9f1bf860396cd0a36fc1b207bae2c19965ff6e43e1a648dccc33fa306ec66447e5660c5a3c37d7bce1749377f74f46fd65850cedfc24c48d8bf27929edc33b3645c763078a09a4066e000ec6186f88f2186152a07914a7efc5f38ea47ecdef67f6177727b87dbe87bac37ab407faba2be962b108db8a463d74e1e3fcadcf89edf266a0c4e2a0de8f1d4ce438df8ba32c0a2a2fdbb090ce27015089569fc4709712f56f9161206be3a4384d0c65621918f590613f285912647421d24a1a21ab421959570040d1bf0716a386a2b2602bd0b51775731812c2600d445a7bb3e3f09d650e130cb253ec2defd6cbd5d67bd50c89fc5a07e0b893760515182bbb028338bbbce3fafb4bb6d93cf0f1bdff46feff2d147667abf53d5fe4691da2cad5e5cf55f42eea883f042a7df6dc54d54df0c6c7687d7fb3ec92decbd2f4e2e056dc7e40d4693fac12f10dde1337f245946805a050f01dd273b0e78889928694f911753ae6b07dab6efc422b5a47b96e74d6b755505945fefb975c55fb65fe148ac5e7be46160dd404a674292a8740790165e6772c44463a50010684a7400860dbdbc08c1ea3872adb5c8537fbf81102637448c8a513a41309c6e774dd5382f139db6305e3d3a67f21b486c4e0d3e21799d22923
01a2cd88-28a3-7348-95b3-f06252534450	1	500	\N	2026-12-31 19:16:22.343277+00	\\x78bb48ced22e8b1e4103f486e68377cc0d34cc021a24c9047778d01b1083259799017b4b946733fc990cd82923238f59185a6036ba886c73d1348b991ad6c60200bfa724fc
01a2cd88-28e0-7894-aad7-12cc42c6bce7	1	0	\N	2026-12-31 19:16:22.373511+00	\\x78bb48ced22eed9b3d6fdb301086ff4ae0d934c8e377d64e5d8b4e0d824012c53a4362c0b5111445fe7b8fa4147d2b6e9dc62e9c41274578c5981475473e3cde7c0095767be8131295f09d96d5c8ab3d37657a06a9749e3a86acf03049daedb3ea9de05816a3c136cda2ade9fbff70efc4e005fdf443affe6eb3cf776959e2f995eacc7402c62e85d5f063618dd4ea8f600dc000d6a806d60835a035946550386308e82c279afa82186924010f426a570a2934febc4666ac245a794a8c761971dc1906a6cc28f55d9942199820cb2991124a5f705489a22b03c0d2f02acb794ebc77c2516f2097a22353dc11edb520268782709f3bed85629cb19e4c106d05ca0ae950a67d5118ca3c96d6c3512c04a2218f52e33c2a74fc62ff9026937d6f5bb5f169e9d405bdc61abf85c8c3d80aab194e828a7482255a1e0cc0288f8bbec3ae1428b44c43b4f543bc8fe7a23a31ba743498ace27451d16265f52106ab9d953271bbb6ad4b6cf3bba9623b306f465491bdb96212e69b540c175797a9af37960721b5c1323ea480e101a94d63a540cbc2010326b8ec91c14044f1d5e2ab914bbb8403966a0f23847f7d6b042dbe40c5a9cbc41eab65e336540451b344535fe8165d8c17b63a63dd6f6fe3a026e52edd6078fa81d1ba72370db8ec9988b31adf1fd291dc7de5a2189d0e5c8caf0cff80954d1817afd2ca08f5fa817c1c5606ae0f1d5ad9767d4a132d45416c4925a165c125f525634c2f0e679a1dff5d627960489ecb82082db937b99156b88ec7c50811828620592638e1b9a0cc5860f8cf17e7024817890687c4b348090f6ab3ae478a2dff3c68c77fd5703363605871f3c6792123d0b64e71bcdb6deed67bfc1626d0ed671f096d930b17d3e6422a5c843657f7bb002c3e65dbedcf90ef80bf31fcfd25ce84afd69ba7703374c62edb5ddf7f5f2fde249de49dc82e8e2cb665f918bbc2afc5e6e9f1ae1e049c62dc34d77de80af405a266f591617f4619f627ff40962941162828c28070f695d96ba6ae01bdab5296db6fb3b9b35d0af18e1b00a6f2f4c736004c698fdd00302e3dc345089c72f1573efbff664357d35317f35bbbe2cc280e4a5eb6404d04c777de25d0aac174ca3eac803fdffe06ad472f27
01a2cd88-28e0-7894-aad7-12cc42c6bce7	1	500	\N	2026-12-31 19:16:22.399731+00	\\x78bb48ced22e8b1e7933e1c68377e40d34d8021a2ac904777bd09b118325af1903bb89946736fc590dd835232ba7996136bd886c79d134a319d6c602000f962900
01a2cd88-28e0-7894-aad7-12cc42c6bce7	2	0	\N	2026-12-31 19:16:22.447448+00	\\x78bb48ced22eed9b4d6fda401086ff8ac5998d76663f9d5bd553af554f8d22e4af2d484da80828aaaafcf7ceaeed18dbd8214042547af0d8b1c60bb69799d967dedcbc03503978d17e1aa202af412a7046a4e27fa845557a6d2f4ec18c3095d655c7a015e15749eb4d52bd132a66291dacca65746cbb09c09f3b3379a1407dd7b9ff7cb949d7655fe2e985db199b03e252608d3896d628a35f456b107bb44637b446ea1eaee19060965bcbd0242933dc65cc2aab183a94cae48554d2d0d76bdc6cac98d18e336bf284e522b780b64838776d374d6e68bd5bca995258b84c9097ccda6e88341a1d25a9489973b9ccb9b3982ad972d32267c619c96c8a19132ecd8d931a0440c74d32134b72cb544e6ec66599e5e068b40e8f029f89fa404aef06527ee2679bbb7235d92dc2ab677c5e3c7541afb1e66f9e4d015cd16dfa9de4b2dce194acf0067127900bb123bed2a8c982c160eb8b4497cf05ef12d2955bc3c92a50173cb66059bdc95ebbb3f22cc1ddb6ad47dc067843c3b668de885385f6c6862939dfa047bfbb3a2de77a638577e4b1b720fa18d05fa08c6dac9264c16fd88382d30e1af448945e2dbd1a358da7b847af763f4478f0a91d6cf1992a0e1d96f0b1ea1b6f534594354cb4f581d9c28be120aef674efb7b7a1a829c54b37949e1e285b57e1a621971d13785613fbbd1e295f54210a60387101bfd2fa3fad6cd2b87a115706aad74de4bb69a507fbd8c295dba14f1b6694cc585c70c5789109c55d010066b23fd46cc5ef82c643cbd254654c1a259c4dad8a65de8ab894217cd2902c49a46022951c6c8c401f3ef928847452e260af3c0b9870af67d68e48e1c93ff59ee35b3db8d11ad89a130b437650db5ae3385b2f67f30dfd1606d8ed1717106d23860bba39af850bd4265aac3db1f89cac56bfbde081bea3fffb6b580a47f3e5a33fe927631beece173fe69393e849de09ed5265b12a8afb3015fe4c968ff7b3ba083847dd343e7d505c206bd6172b053dfb649c966a54e4a8192013f00de26bd0d7885437c73286efa342558033a9ed8744f1bbd4f643bec7aaed77bb7e40e20f9db2ef9f5714b7a3e869a1ffa7fba848563f17c52afa953c3c444b9f6429bad0c2219a273eca50ba8efcff4255f975b023e02b7fcf22176141d74d8fefdb2078d645ced2c28572b65466edcbc00eeb1b8c770d8c3aac69a0fb5de43d2b8db7ed19c44fb77f01a739a332
\.


--
-- Data for Name: insights; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.insights (realm, kind, finding, found_at) FROM stdin;
kim	regrets	[{"trace_id":"01a2cd88-27de-70f4-aa43-3b4018921350","today":"completed","reason":null}]	2026-12-31 19:16:22.668669+00
kim	gaps	[]	2026-12-31 19:16:22.668669+00
kim	narrative	[{"agent":"default","text":"I proposed refund 4 times: 2 allowed, 0 went well, and 1 failed or were regretted. I proposed payout 1 times: 1 allowed, 1 went well, and 0 failed or were regretted."}]	2026-12-31 19:16:22.668669+00
\.


--
-- Data for Name: keys; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.keys (id, name, role, realm, hash, created_at, revoked_at) FROM stdin;
01a2cd88-1504-7d0c-8743-544752f114e9	local	admin	\N	\\x860ae5b9945f69d64203c25c2120fa09	2026-12-31 19:16:17.281772+00	\N
01a2cd88-2a3e-7010-ae39-89f6a6fba8d5	shop	app	\N	\\xb21e5e5d4ff463edd9609871ce8a707f	2026-12-31 19:16:22.71676+00	\N
\.


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.ledger (run_id, id, realm, agent, action, fingerprint, verdict, created_at, claimable_until, claimed_at, refusal, outcome, reported_at, regret, lesson, rollback, likeness) FROM stdin;
01a2cd88-266e-7098-87b9-990ab7988c6d	01a2cd88-26fb-7f1c-be82-cb50169a5a07	kim	default	\N	\N	completed	2026-12-31 19:16:21.881966+00	\N	\N	\N	\N	\N	f	\N	\N	\N
01a2cd88-2710-75f8-9d62-1b5c391d60e8	01a2cd88-27a7-74b8-a2be-4d77e2a10d6e	kim	default	\N	\N	completed	2026-12-31 19:16:22.052756+00	\N	\N	\N	\N	\N	f	\N	\N	\N
01a2cd88-27ba-717c-bbd9-35774ff36e2e	01a2cd88-27c6-7a3c-bc92-d2d7dfe1bcf6	kim	default	\N	\N	completed	2026-12-31 19:16:22.084738+00	\N	\N	\N	\N	\N	f	\N	\N	\N
01a2cd88-2831-7f0c-82ef-095918517719	01a2cd88-2862-7048-b8ee-1c46247658f7	kim	default	refund	\\x3d7dd19ce4dc0c0797d69cd14b25ac51	blocked	2026-12-31 19:16:22.241021+00	\N	\N	\N	\N	\N	f	\N	\N	\\x519740c60a901618eca5d6d1c7c90eff
01a2cd88-286e-7528-bb5c-4753f8b8594d	01a2cd88-2892-7a9c-a88e-25597b367b23	kim	default	refund	\\xc36442709700b90d384c7557217dc821	awaiting_approval	2026-12-31 19:16:22.2893+00	\N	\N	\N	\N	\N	f	\N	\N	\\x34d255ae454dd845a3fcf3d94e794683
01a2cd88-28e0-7894-aad7-12cc42c6bce7	01a2cd88-2900-7930-84da-7f05e3715c05	kim	default	refund	\\x2c726d291e12021dfee410f3902fafa3	completed	2026-12-31 19:16:22.399731+00	2026-12-31 19:31:22.447448+00	\N	\N	\N	\N	f	\N	\N	\\x75c24b5a1e7b042f6a5093ce5bc24712
01a2cd88-28a3-7348-95b3-f06252534450	01a2cd88-28c7-7a0c-ab3a-74ab5e1ec22a	kim	default	payout	\\x91a14fc70f69eecbb30b5e64aa8fea8c	completed	2026-12-31 19:16:22.343277+00	2026-12-31 19:31:22.343277+00	2026-12-31 19:16:22.486709+00	\N	success	2026-12-31 19:16:22.490254+00	f	\N	\N	\\x2976bf236637c03559f9f584a912af4e
01a2cd88-27de-70f4-aa43-3b4018921350	01a2cd88-281e-71b4-a61a-9d0141e75a1f	kim	default	refund	\\xa63bc4196fed424b88a925cd60dd62a1	completed	2026-12-31 19:16:22.173218+00	2026-12-31 19:31:22.173218+00	2026-12-31 19:16:22.523843+00	\N	failure	2026-12-31 19:16:22.526008+00	t	Check the order first.	open	\\x614532d4d225d0e7c2f00e571a02f7d2
\.


--
-- Data for Name: links; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.links (source, target, kind, weight, touched_at) FROM stdin;
32768	36864	together	0.03	2026-12-31 19:16:22.560086+00
32768	40960	together	0.06	2026-12-31 19:16:22.560086+00
36864	40960	together	0.06	2026-12-31 19:16:22.560086+00
\.


--
-- Data for Name: memories; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.memories (id, "position", realm, kind, origin, speaker, session, occurred_at, created_at, stated_at, superseded_at, used_at, faded_at, pending_jobs, traits, names, theme, provenance, tags, belief_mean, observations, key, visibility, shared_with, wording, digest, source, metadata, text, short_form, refutations, pinned, form, lasting, revised_at, reader, outline, labelled, utc_offset, expires_at) FROM stdin;
01a2cd88-261f-7224-9af8-9f8bf3a8cb5e	4096	kim	fact	app	\N	\N	2026-01-10 00:00:00+00	2026-12-31 19:16:21.636648+00	2026-01-10 00:00:00+00	2026-06-01 00:00:00+00	2026-12-31 19:16:21.647962+00	\N	6	\\x002c00000000000000000000	{}	\N	default	{}	0.5666666666666667	1	desk	private	{}	\\xd64d57142a12a52ed7987d3f1739cf58	\\xd5322894d80d3a5b04e2f395534a51ca	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	My desk is on floor 2.	\N	0	f	statement	f	\N	3	[6,null,[],[]]	f	0	\N
01a2cd88-265b-7558-a129-b6449258c580	20480	kim	document	app	\N	\N	2026-12-31 19:16:21.717713+00	2026-12-31 19:16:21.716737+00	2026-12-31 19:16:21.717713+00	\N	2026-12-31 19:16:21.717713+00	\N	0	\\x0000000000000000003c0000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\xed5c6566b38068d489b046419492ff20	\\x93677a6a025bcbb56daccfb8f7d32da5	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{"title": "Hives", "heading": "Hives", "document": "hives"}	Paint them in May.	\N	0	f	statement	f	\N	3	\N	t	0	\N
01a2cd88-2634-7944-8c5d-3f7fcc801f54	8192	kim	fact	app	\N	\N	2026-06-01 00:00:00+00	2026-12-31 19:16:21.678974+00	2026-06-01 00:00:00+00	\N	2026-12-31 19:16:22.084738+00	\N	6	\\x002c00000000000000000000	{}	\N	default	{}	0.5666666666666667	1	desk	private	{}	\\x9ba2607ee65f31e6472aa96112d9e601	\\x1af1db958ca724ec1cf5c5a97d8e2bb8	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	My desk is on floor 6.	\N	0	f	statement	f	\N	3	[6,null,[],[]]	f	0	\N
01a2cd88-263d-7f74-8b2c-3fbd7f461311	12288	kim	fact	app	\N	\N	2026-12-31 19:16:21.692817+00	2026-12-31 19:16:21.692102+00	2026-12-31 19:16:21.692817+00	\N	2026-12-31 19:16:21.909195+00	\N	6	\\x000000000000000000000000	{}	\N	default	{tea}	0.5666666666666667	1	\N	private	{}	\\xeae3d31c325da1cfe12c92cf1085e227	\\x15fbe29339433cf5ab35e6c13bed1e05	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{"cups": 2}	我每天早上喝乌龙茶	\N	0	f	statement	f	\N	3	[5,null,[],[]]	f	0	\N
01a2cd88-2644-7714-85a0-d17517cd295a	16384	kim	fact	app	\N	\N	2026-12-31 19:16:21.699379+00	2026-12-31 19:16:21.698633+00	2026-12-31 19:16:21.699379+00	\N	2026-12-31 19:16:21.842084+00	\N	6	\\x000000000000000000000000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\x12bfc797972b9e1d6d63a1182851647c	\\x351d9944d054dd82370d99cc0b1d9d10	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{"object": "billing", "subject": "Ines", "predicate": "owns"}	Ines owns billing	\N	0	f	statement	f	\N	3	[3,null,[],[]]	f	0	\N
01a2cd88-2700-7b08-8002-2144734a6a4b	24576	kim	episode	run	kim	chat	2026-12-31 19:16:21.885736+00	2026-12-31 19:16:21.881966+00	2026-12-31 19:16:21.885736+00	\N	2026-12-31 19:16:22.142063+00	\N	7	\\xec2c00000000000000000000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\xc630492a046311d3ba46260471732f79	\\xf8b084fd57d51674bff72069a0bc352f	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	I keep bees.	\N	0	f	statement	f	\N	3	[3,null,[],[]]	f	0	\N
01a2cd88-27ab-70fc-8585-2f2457de4547	28672	kim	episode	run	kim	\N	2026-12-31 19:16:22.056445+00	2026-12-31 19:16:22.052756+00	2026-12-31 19:16:22.056445+00	\N	2026-12-31 19:16:22.056445+00	\N	7	\\x0000000000000000003c0000	{3693908703205458978}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\xe235cdf6d6a95174441d99cdfa04058e	\\x3bbc82ea8a43902fb03149853a5e5a64	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	Always answer in French.	\N	0	f	statement	f	\N	3	[4,null,[],[]]	f	0	\N
01a2cd88-2822-7688-ab3b-ffd4d0f82b54	32768	kim	episode	proposal	\N	\N	2026-12-31 19:16:22.175741+00	2026-12-31 19:16:22.173218+00	2026-12-31 19:16:22.175741+00	\N	2026-12-31 19:16:22.447448+00	\N	6	\\x000000000000000000000000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\xb2c75a1efa4eb8ea8ba8e764977e8eac	\\x950fb848eb16a4231b82ecd752a444ae	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	Refund the lamp	\N	0	f	statement	f	\N	3	[3,null,[],[]]	f	0	\N
01a2cd88-2865-7280-87b0-552efc3a004c	36864	kim	episode	proposal	\N	\N	2026-12-31 19:16:22.243256+00	2026-12-31 19:16:22.241021+00	2026-12-31 19:16:22.243256+00	\N	2026-12-31 19:16:22.447448+00	\N	6	\\x000000000000000000000000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\x9d45ef3904979a2d0862df5d7ef7be7f	\\x950fb848eb16a4231b82ecd752a444ae	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	Refund everything	\N	0	f	statement	f	\N	3	[2,null,[],[]]	f	0	\N
01a2cd88-2895-76f0-87da-d3d8128ea00f	40960	kim	episode	proposal	\N	\N	2026-12-31 19:16:22.291613+00	2026-12-31 19:16:22.2893+00	2026-12-31 19:16:22.291613+00	\N	2026-12-31 19:16:22.447448+00	\N	6	\\x000000000000000000000000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\x2e56417891f2b0caa5691b3af8f35d15	\\x950fb848eb16a4231b82ecd752a444ae	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	Refund the grinder	\N	0	f	statement	f	\N	3	[3,null,[],[]]	f	0	\N
01a2cd88-28cc-7f70-ae89-35643b1d8390	45056	kim	episode	proposal	\N	\N	2026-12-31 19:16:22.344491+00	2026-12-31 19:16:22.343277+00	2026-12-31 19:16:22.344491+00	\N	2026-12-31 19:16:22.344491+00	\N	6	\\x552d00000000000000000000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\x13d09c07fc2c7e57f80814c13a8b18cb	\\x950fb848eb16a4231b82ecd752a444ae	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	Pay me	\N	0	f	statement	f	\N	3	[2,null,[],[]]	f	0	\N
01a2cd88-2903-7a38-a0c3-83d8a4338d25	49152	kim	episode	proposal	\N	\N	2026-12-31 19:16:22.401715+00	2026-12-31 19:16:22.399731+00	2026-12-31 19:16:22.401715+00	\N	2026-12-31 19:16:22.401715+00	\N	6	\\x000000000000000000000000	{}	\N	default	{}	0.5666666666666667	1	\N	private	{}	\\x64d412708f819176ca3db44bb031d24c	\\x950fb848eb16a4231b82ecd752a444ae	{"kind": "chat", "provenance": "default", "evidence_ids": []}	{}	Refund the kettle	\N	0	f	statement	f	\N	3	[3,null,[],[]]	f	0	\N
\.


--
-- Data for Name: objections; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.objections (run_id, rule, hold, shadow, created_at) FROM stdin;
01a2cd88-2831-7f0c-82ef-095918517719	cap	deny	f	2026-12-31 19:16:22.241021+00
01a2cd88-286e-7528-bb5c-4753f8b8594d	small_refund	ask	f	2026-12-31 19:16:22.2893+00
01a2cd88-28e0-7894-aad7-12cc42c6bce7	small_refund	ask	f	2026-12-31 19:16:22.399731+00
\.


--
-- Data for Name: observations; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.observations (id, realm, session, name, provenance, source_kind, idempotency_key, created_at, size, arguments, result) FROM stdin;
1	kim		get_order	default	chat	\N	2026-12-31 19:16:22.303145+00	33	{"id":7}	{"status":"delivered"}
\.


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.outbox (id, webhook_id, type, data, attempts, created_at, due_at) FROM stdin;
\.


--
-- Data for Name: partitions; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.partitions (id, realm, passages, length, speakers, additions, of_documents) FROM stdin;
5	kim	1	3	{}	1	t
1	kim	11	40	{kim}	11	f
\.


--
-- Data for Name: passages; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.passages (partition_id, "position", part, start, stop, length, current, in_graph, embedding, tokens, embedding_refused) FROM stdin;
1	4096	0	0	22	3	f	f	[0.021316528,-0.026550293,0.0028934479,-0.03955078,0.023880005,-0.04324341,0.012039185,0.08483887,0.08276367,-0.00095129013,0.01826477,-0.010383606,0.028411865,-0.005645752,-0.02558899,-0.035980225,0.039215088,0.019683838,-0.02029419,0.038909912,0.015853882,-0.028533936,0.028564453,-0.027359009,0.006378174,0.060028076,-0.046325684,0.031707764,-0.018493652,-0.07287598,-0.05795288,-0.038726807,0.026229858,0.02519226,0.056488037,-0.02760315,0.009933472,-0.0067443848,0.024627686,-0.011001587,-0.05886841,-0.027297974,0.085998535,-0.002565384,0.06958008,-0.01109314,-0.0012254715,-0.05279541,0.07989502,0.047088623,-0.012229919,0.008598328,0.06124878,0.075683594,-0.018737793,0.08605957,0.049194336,0.040740967,0.06817627,-0.011474609,0.0206604,0.006427765,-0.009529114,0.057037354,-0.01713562,0.018325806,-0.06347656,-0.030822754,-0.053741455,0.06896973,-0.035583496,-0.0026283264,0.078125,0.03390503,0.023635864,-0.11053467,-0.034088135,-0.10839844,0.12780762,0.025985718,-0.03213501,0.015129089,0.016998291,0.07196045,-0.06335449,-0.0368042,0.0362854,0.07611084,-0.072265625,-0.0496521,0.049926758,0.039215088,-0.025344849,0.07293701,-0.08111572,-0.022979736,-0.00015950203,-0.049102783,-0.00036740303,0.07019043,-0.051879883,0.044647217,0.076416016,-0.011512756,-0.024887085,-0.037841797,-0.042114258,-0.08319092,-0.030319214,-0.056762695,-0.020523071,-0.0002323389,-0.04220581,0.047729492,0.007736206,0.049224854,0.04220581,-0.08074951,-0.03665161,-0.05734253,0.05883789,-0.010513306,-0.033447266,0.018051147,-0.027999878,-0.050689697,0.068603516,-0,-0.048706055,-0.008773804,-0.03475952,0.08673096,0.08483887,-0.028915405,-0.029846191,0.06414795,0.053131104,0.043640137,0.0087890625,-0.0680542,-0.016403198,-0.039215088,0.03353882,-0.010383606,0.124816895,0.009178162,-0.08856201,0.026153564,0.04397583,-0.03768921,-0.0057411194,-0.040649414,0.007789612,0.052612305,-0.021224976,-0.09741211,0.028808594,0.010505676,0.01550293,0.046539307,-0.0073661804,-0.017593384,-0.087524414,-0.05758667,-0.043518066,0.024673462,0.062805176,0.00541687,-0.07659912,0.051818848,0.10821533,-0.047576904,0.15002441,-0.0068092346,0.083862305,0.024551392,0.031036377,-0.04168701,-0.027526855,0.024093628,0.008323669,0.04043579,0.015167236,-0.123413086,0.010414124,-0.0340271,0.03778076,0.09307861,-0.025802612,0.021652222,-0.0060577393,0.03010559,-0.0287323,-0.06439209,-0.075927734,-0.013267517,0.035125732,0.018630981,0.010375977,-0.09350586,0.0368042,0.033203125,-0.010894775,-0.05419922,-0.069885254,-0.032928467,-0.09484863,-0.05886841,0.013717651,-0.021957397,0.03414917,-0.040405273,0.084350586,-0.006214142,-0.060821533,-0.038238525,-0.031311035,0.08117676,-0.11248779,-0.06390381,0.02154541,0.0055618286,-0.015686035,0,0.009147644,-0.016616821,-0.05328369,-0.0090408325,0.0009021759,0.047821045,0.024246216,-0.04525757,-0.07562256,0.1340332,0.021499634,0.053588867,-0.02885437,0.02229309,0.13916016,0.034179688,-0.0075531006,0.04232788,-0.029525757,-0.00034356117,0.033294678,-0.022033691,-0.05697632,0.11993408,0.08227539,0.03894043,0.02609253,-0.04586792,0.027069092,0.09313965,-0.18481445,-0.044036865,-0.049957275,0.049682617,0.10455322,-0.05847168,-0.084106445,-0.107421875,-0.0713501,-0.025131226,0.06512451,0.044433594,0.007282257,0.09851074,0.026504517,-0.07373047,-0.041870117,0.04135132,-0.061767578,-0.06829834,-0.06225586,-0.03475952,0.04397583,-0.059753418,0.03918457,0.06707764,-0.056549072,-0.02809143,-0.004749298,-0.0022830963,0.0072784424,0.011932373,-0.021255493,0.068847656,0.030197144,0.064453125,0.0039787292,0.10290527,-0.03225708,0.04714966,-0.019042969,0.078186035,-0.00447464,-0.020980835,-0.037322998,-0.0008659363,0.070373535,0.0519104,0.026489258,-0.03024292,-0.016189575,0.0033855438,0.009796143,-0.06323242,-0.019332886,-0.019500732,-0.0037784576,0.051757812,-0.09173584,-0.072265625,-0.004585266,0.024642944,0.007949829,-0.0463562,-0.026824951,-0,-0.06286621,-0.014404297,0.05557251,-0.06756592,-0.0121154785,-0.050445557,0.024902344,-0.0024204254,-0.024673462,-0.046051025,0.011413574,-0.0181427,0.10021973,0.039154053,0.109313965,0.035980225,-0.0085372925,-0.00034189224,-0.040740967,-0.042114258,0.044036865,-0.0423584,0.06378174,0.011627197,-0.00050878525,0.019592285,0.007007599,0.105773926,0.035003662,0.0635376,0.0847168,-0.030792236,-0.03765869,0.016708374,0.054779053,0.0031871796,0.0074653625,-0.031677246,0.0206604,-0.04159546,-0.048187256,-0.05319214,-0.0036087036,0.0519104,0.0002977848,-0.035186768,0.023635864,-0.039367676,0.043151855,-0.060180664,-0.056121826,-0.05142212,0.055908203,0.03527832,0.0043411255,-0.00737381,-0.035827637,-0.0027694702,-0.049072266,0.011192322,0.027328491,0.05508423,-0.13647461,-0.012489319]	\\x6ff8b4d0cf38eff0c463f334d701118b5befda4f066f9e7f4a202d470e77c9cd60d9893bed9a652c62af8afe6abb8c84098adbdbfd2c5dae8483b7340605689b29c3ddc7577fb4131cc0a94e155f29bde09b1b5bf5ce1528434f7b1efa288f7c81232a5a29e29f7885a231bfe68bfea31dc0acee4fabf6b644cc3056f2faf9f4603b167fd4074310355b884ba2ba0e44	f
1	8192	0	0	22	3	t	f	[0.015083313,-0.0124053955,-0.008842468,-0.037322998,0.013664246,0.022644043,-0.0026130676,0.06524658,0.056121826,0.016677856,-0.0033168793,0.027679443,-0.0023326874,-0.027313232,-0.047088623,-0.039489746,0.002248764,0.0317688,-0.076660156,0.035614014,-0.022338867,-0.017028809,0.016647339,-0.003458023,0.055633545,0.023925781,-0.01651001,0.03427124,-0.015007019,-0.05444336,-0.072143555,0.0055618286,0.043304443,0.04336548,0.058685303,0.024795532,-0.0013484955,-0.016525269,0.04559326,0.006072998,-0.07458496,-0.049041748,0.10522461,-0.020706177,0.06640625,0.0018320084,-0.022949219,-0.033996582,0.113220215,0.027786255,0.015823364,-0.017852783,0.041748047,0.06304932,-0.036346436,0.048065186,0.039154053,-0.019561768,0.085876465,-0.013839722,-0.009223938,0.013893127,-0.0015954971,0.07891846,-0.04397583,0.034973145,-0.053375244,-0.011734009,-0.02772522,0.03778076,-0.037872314,-0.0054512024,0.07409668,0.04446411,-0.003042221,-0.08331299,-0.037231445,-0.14050293,0.12963867,0.042541504,-0.0546875,0.029586792,-0.0015687943,0.09777832,-0.048706055,-0.0368042,0.04458618,0.09509277,-0.05657959,-0.043884277,0.05987549,0.046905518,-0.051635742,0.032196045,-0.1204834,-0.022781372,-0.030181885,-0.061065674,-0.008140564,0.061553955,-0.018447876,0.059753418,0.0637207,0.018722534,-0.003353119,-0.031799316,-0.024887085,-0.025131226,-0.050689697,-0.059906006,-0.054595947,-0.0026493073,-0.03161621,0.052215576,-0.008979797,0.032470703,-0.002620697,-0.07885742,-0.06335449,-0.050445557,0.06896973,0.030654907,-0.00756073,0.050933838,-0.022125244,-0.026870728,0.0736084,-0,-0.035003662,-0.009552002,0.0038375854,0.043395996,0.09967041,-0.031066895,-0.012664795,0.048034668,0.008430481,0.06939697,0.0040626526,-0.03466797,-0.022506714,-0.06707764,0.07470703,0.022125244,0.09460449,0.014518738,-0.10748291,0.020553589,0.04586792,-0.042633057,-0.010620117,-0.047668457,-0.015670776,0.1005249,-0.029571533,-0.06958008,-0.008552551,-0.0019111633,-0.016036987,0.0859375,0.026138306,-0.025283813,-0.09399414,-0.028060913,-0.054382324,0.013893127,0.06854248,0.012672424,-0.034301758,0.049591064,0.04446411,-0.019561768,0.14526367,0.02961731,0.09576416,0.0051460266,0.024917603,-0.019317627,-0.032592773,0.02218628,0.03604126,-0.0063591003,0.017333984,-0.12249756,-0.00030970573,0.011833191,0.03338623,0.096191406,0.003835678,-0.0027542114,7.671118e-05,0.061828613,-0.027191162,-0.0881958,-0.04348755,-0.00932312,0.009849548,0.002374649,0.002702713,-0.09277344,0.038146973,0.043121338,-0.034057617,-0.03677368,-0.0748291,-0.04522705,-0.1340332,-0.07727051,0.046875,-0.024856567,0.038269043,-0.060424805,0.09881592,0.0079956055,-0.069885254,-0.02949524,-0.026672363,0.058013916,-0.06329346,-0.10559082,0.0064888,0.015625,-0.03933716,0,0.026382446,-0.017303467,-0.048614502,-0.020736694,0.02848816,0.05126953,0.06311035,-0.028045654,-0.09008789,0.080444336,0.0004916191,0.08325195,-0.020584106,0.018096924,0.11035156,0.0602417,-0.012001038,0.04562378,-0.015823364,0.0008292198,-0.003643036,-0.038879395,-0.109802246,0.11553955,0.09509277,0.05419922,0.027145386,-0.08538818,0.024551392,0.066467285,-0.17810059,-0.055786133,-0.025619507,0.050201416,0.083740234,-0.04788208,-0.07922363,-0.079589844,-0.0690918,-0.012336731,0.07299805,0.02949524,0.012062073,0.055358887,0.024353027,-0.09222412,-0.055908203,0.046691895,-0.0602417,-0.023910522,-0.033996582,-0.053222656,0.05697632,-0.061462402,0.03604126,0.0501709,-0.025299072,-0.04598999,-0.029220581,0.007499695,0.016937256,0.0051994324,-0.031234741,0.040740967,0.0121536255,0.08331299,0.01878357,0.09899902,-0.052642822,0.008628845,-0.010894775,0.06994629,-0.020965576,-0.04510498,-0.012672424,-0.01121521,0.0892334,0.08258057,0.03086853,-0.009803772,-0.032592773,-0.0011672974,-0.03643799,-0.025772095,-0.014961243,0.0079956055,0.022537231,0.0390625,-0.079833984,-0.03567505,-0.0015192032,-0.0044555664,0.030319214,-0.0597229,-0.031829834,-0,-0.007949829,-0.043945312,0.04953003,-0.086242676,0.01637268,-0.06677246,0.06854248,0.009552002,-0.050811768,-0.03591919,0.054992676,-0.0463562,0.09851074,0.021621704,0.08557129,-0.023895264,-0.05267334,0.012107849,-0.046844482,-0.031707764,0.029525757,-0.03173828,0.07141113,0.039916992,0.029754639,0.0056266785,0.018325806,0.10961914,0.028915405,0.06933594,0.0657959,-0.046813965,-0.047302246,0.0046043396,0.07092285,0.054260254,0.017288208,-0.053375244,-0.0020809174,-0.030960083,-0.064941406,-0.103637695,-0.022247314,0.017242432,-0.020431519,-0.029541016,0.001572609,-0.044891357,0.05255127,-0.0152282715,-0.053344727,-0.046783447,0.039154053,0.028030396,0.026611328,-0.00029277802,0.01146698,-0.036834717,-0.042541504,0.011795044,0.041534424,0.034820557,-0.08538818,-0.0069999695]	\\x67b834d0ff38ede19543d330f70151fe1befd84f166f9e7f52002d450e77c9cd60c98b3b699a4728a22f0bfe781b8c8601dadbdbf92c7dae488337340601789b29d3ddc3577eba131cc0ad4e9c5b69bde08b3b5bf5ce15280b6f6b9e7a088f1c15500399dbafa26d47a2d3708f81e0f73adadc5d938f8a79acd0a468f61b69eca5bb4c9cf32f1742a36a08de3082ca04	f
1	12288	0	0	9	17	t	f	[0.010696411,0.10223389,0.08001709,-0.015541077,-0.0074882507,0.06549072,0.113708496,-0.0060768127,0.05706787,-0.018005371,0.062469482,-0.10394287,0.001627922,-0.054992676,0.032836914,-0.024002075,0.021057129,0.02116394,-0.045318604,0.025009155,0.033966064,0.05734253,-0.015327454,0.088378906,-0.07879639,0.030456543,-0.07293701,-0.016067505,0.036743164,0.011886597,-0.06573486,0.075805664,0.0026359558,0.0041999817,0.00083065033,0.040649414,-0.006175995,-0.08868408,0.0058250427,-0.003479004,-0.04953003,-0.024810791,0.08581543,-0.039886475,-0.0016288757,0.014854431,-0.0064964294,0.024459839,0.05517578,0.021194458,-0.041259766,-0.011619568,-0.071777344,0.020904541,0.07861328,0.1171875,0.037506104,-0.0814209,0.005016327,-0.033966064,-0.09277344,0.027954102,0.029052734,-0.056640625,0.033569336,-0.032043457,-0.0052337646,-0.050048828,-0.014549255,0.066345215,-0.0524292,-0.017532349,-0.004714966,0.02027893,-0.12182617,-0.027282715,-0.017578125,0.005138397,0.04208374,-0.005001068,-0.037597656,-0.094055176,0.004436493,0.049743652,0.011276245,0.024520874,-0.03540039,0.03086853,0.0016880035,-0.0087509155,-0.0050849915,0.059051514,-0.03060913,0.050689697,-0.17053223,0.02848816,-0.07647705,-0.09472656,-0.033294678,0.05206299,0.07574463,0.03050232,-0.007003784,0.044830322,-0.005027771,-0.031951904,0.006290436,-0.052490234,0.037628174,0.028961182,-0.034820557,-0.09112549,-0.043914795,-0.04324341,-0.013656616,0.0949707,0.0084991455,-0.04953003,-0.07281494,-0.032196045,-0.012168884,0.02456665,-0.04537964,-0.06185913,-0.088134766,-0.04711914,0.11694336,0,0.011009216,0.0062446594,0.056793213,-0.014190674,-0.016860962,0.030197144,-0.030349731,0.014793396,-0.0501709,0.004295349,0.031982422,-0.007659912,-0.02293396,-0.018539429,-0.019973755,0.034240723,-0.009536743,-0.09436035,0.06750488,0.0037288666,0.01889038,-0.120788574,-0.045654297,0.0690918,0.009880066,-0.081848145,0.016326904,-0.05697632,-0.066223145,0.051483154,0.013618469,0.010063171,-0.0020713806,-0.03970337,0.0012779236,-0.0014486313,0.03857422,0.09686279,-0.005443573,0.046173096,0.044952393,-0.044921875,-0.078308105,-0.097595215,0.02720642,0.07330322,-0.014678955,-0.04220581,0.030593872,-0.060333252,0.0047302246,0.007858276,-0.035308838,-0.0015277863,0.06311035,0.0053710938,-0.009529114,0.05441284,-0.054382324,-0.024230957,0.009048462,-0.12731934,-0.015731812,0.028549194,-0.047607422,-0.0026721954,0.0025405884,-0.012084961,0.026229858,-0.052581787,0.0076408386,0.008522034,0.11645508,0.015792847,-0.07531738,-0.003791809,-0.01550293,0.030822754,0.07513428,-0.0066947937,0.001162529,-0.03050232,0.051208496,0.0005788803,0.07910156,0.018188477,0.027877808,-0.006515503,0.000436306,0.08520508,-0.18115234,-0.052764893,0.15673828,-0.017089844,-0.09765625,-0,-0.0058555603,0.07208252,-0.05621338,-0.024917603,-0.028213501,-0.027130127,0.003868103,0.09753418,-0.046966553,0.048797607,-0.07836914,-0.039215088,0.02180481,0.025222778,0.031799316,0.05935669,0.036224365,-0.0007162094,-0.024765015,0.060333252,0.008621216,-0.13513184,-0.04714966,0.089416504,-0.00957489,0.0009703636,0.13354492,-0.003944397,0.011024475,-0.039764404,0.015914917,-0.03778076,-0.053466797,0.095947266,-0.05496216,-0.016342163,0.022857666,-0.0970459,-0.06762695,0.011123657,0.01626587,-0.016525269,0.058502197,-0.03515625,0.0015935898,-0.0051994324,-0.091552734,0.00082969666,-0.0869751,-0.0017633438,-0.014549255,-0.043945312,0.03930664,0.012184143,0.019760132,0.035125732,0.025131226,-0.032928467,-0.016906738,-0.0020961761,0.0043525696,-0.026824951,-0.06427002,0.027999878,0.03729248,0.010444641,0.036071777,-0.01663208,-0.0027160645,0.0793457,0.05038452,0.034454346,-0.029922485,-0.00039815903,-0.078430176,0.03186035,0.08947754,0.051696777,0.014152527,-0.04876709,-0.034576416,0.0043563843,-0.033843994,-0.04647827,-0.04244995,0.0017213821,-0.039978027,0.08294678,-0.032684326,-0.034484863,-0.013061523,0.010131836,-0.012008667,-0.11645508,-0.010513306,-0,-0.012535095,-0.081604004,0.0357666,-0.026977539,-0.0026798248,0.06933594,0.0027980804,0.02760315,0.060150146,-0.07434082,0.09448242,0.013748169,-0.03677368,0.06439209,-0.013748169,0.058746338,0.008796692,0.039733887,0.042510986,-0.017532349,-0.026748657,0.027740479,0.025131226,-0.032806396,-0.041931152,0.07342529,-0.052093506,0.07269287,0.023635864,0.047180176,-0.023849487,0.008850098,-0.023956299,-0.037506104,-0.011962891,-0.06750488,0.053466797,-0.014579773,0.013580322,-0.040496826,0.076538086,0.055511475,0.041809082,0.05593872,0.04916382,-0.06097412,0.06262207,0.059509277,0.014846802,0.05126953,-0.070007324,0.017501831,0.045806885,-0.014457703,-0.10369873,0.103027344,0.011199951,0.026641846,0.039245605,-0.001364708,0.10546875,0.015419006,-0.091796875,-0.04937744]	\\xe6a65d4cd365d784914f39d16ecc3843e66139af0d8e93417b8b3ac8f709c3ab79b54b803e1c0558bda1b57788fbc56cfef2850d48eef3249dc6bb9d1d2c10f3a73fb1ee7784985bda8bb3cd914bb9f1c8214f383e9a4f4097f6d6dc0af3d10841ab2713b83373a684da963c1124b8a3b85ec10c99343a792f46a8ccc05719be9ca91f89e78e15a226bbd65d3ca19d49	f
1	16384	0	0	17	3	t	f	[-0.1005249,0.00982666,0.0062446594,-0.032348633,-0.033447266,-0.049102783,0.080200195,0.0129776,0.077819824,0.033813477,-0.06085205,-0.0011091232,-0.0013513565,-0.025878906,-0.027954102,-0.017410278,-0.03704834,-0.031280518,-0.004711151,-0.006668091,-0.06689453,-0.0020256042,-0.056365967,0.03970337,0.0009703636,-0.0541687,-0.02178955,0.022628784,-0.025421143,-0.10949707,0.05215454,0.019256592,0.09387207,-0.012489319,0.013427734,0.055725098,0.07763672,-0.036346436,0.034942627,-0.016036987,0.044311523,-0.013580322,-0.02709961,-0.041046143,-0.0050811768,0.04171753,0.0042533875,0.0670166,0.05593872,0.1015625,-0.005455017,-0.03100586,0.061950684,-0.011459351,-0.018798828,0.10321045,0.0725708,0.01713562,-0.0005021095,-0.00073480606,0.014579773,0.028625488,-0.016296387,0.12414551,-0.11932373,0.007850647,0.007671356,0.11242676,-0.18115234,-0.060516357,0.103881836,-0.07519531,-0.036895752,0.08850098,0.04864502,0.053527832,0.05419922,0.015144348,-0.014503479,-0.042053223,-0.026153564,-0.02947998,-0.0128479,0.004295349,-0.021972656,0.01725769,0.043914795,0.002040863,0.13842773,0.01399231,-0.012496948,-0.010665894,0.059265137,-0.06222534,-0.0017776489,0.016433716,0.004070282,0.02519226,-0.014221191,0.07861328,0.009674072,0.047576904,-0.03353882,0.031082153,0.07080078,-0.05593872,0.044952393,0.027954102,0.038757324,0.0025405884,-0.03704834,-0.06506348,0.09307861,-0.014572144,0.03665161,0.0067329407,-0.031066895,0.026275635,0.0848999,-0.10418701,-0.018035889,0.045562744,-0.037017822,-0.029510498,-0.10028076,0.0473938,0.031921387,-0,-0.06689453,0.024932861,0.046936035,-0.0435791,0.00047659874,0.029891968,0.012931824,0.09020996,-0.10626221,-0.024108887,0.0030269623,-0.02204895,0.01977539,-0.048706055,-0.029968262,0.0077438354,0.014045715,0.02859497,-0.014312744,0.00017380714,-0.08581543,0.01626587,-0.0132751465,0.057647705,0.077941895,0.013160706,-0.0034236908,0.02230835,0.06585693,-0.008384705,0.055755615,-0.010421753,-0.024383545,0.0041542053,-0.03164673,0.047058105,-0.01689148,-0.0042915344,-0.04638672,0.06085205,0.023956299,0.003484726,-0.055633545,-0.033966064,-0.15893555,0.0473938,0.037902832,-0.012802124,0.11767578,0.048797607,-0.0048065186,0.007785797,-0.10601807,0.012298584,0.027664185,0.016403198,0.024734497,-0.035461426,0.10040283,-0.10888672,-0.0041122437,-0.032073975,-0.013580322,0.039916992,-0.0927124,-0.031677246,0.012825012,-0.043182373,-0.04727173,0.007499695,-0.014152527,-0.0068359375,-0.025787354,0.04196167,-0.08850098,0.041137695,-0.034973145,0.017089844,0.009880066,0.073791504,-0.010971069,-0.03753662,0.051940918,0.044647217,0.0121154785,0.03845215,0.061187744,-0.005744934,-0.060913086,0.08392334,-0.022521973,0.027755737,-0.078552246,0.0008854866,0.025848389,0,-0.08679199,-9.4771385e-05,0.023834229,-0.04168701,-0.039611816,0.015129089,0.06549072,0.08514404,0.06756592,-0.09069824,-0.015716553,0.057006836,-0.03967285,0.015220642,0.035888672,-0.02142334,0.06329346,-0.039245605,-0.0018701553,-0.06628418,-0.023956299,0.054901123,0.048309326,0.07788086,-0.023208618,0.04156494,-0.074645996,0.0065727234,-0.031463623,0.034210205,0.006465912,-0.028213501,-0.08288574,0.0970459,-0.052856445,-0.053894043,-0.058380127,0.041534424,-0.035064697,-0.008590698,-0.011924744,0.024139404,0.07196045,0.0871582,0.020309448,-0.07299805,-0.038330078,-0.052856445,0.031951904,0.05303955,-0.10272217,-0.014183044,0.053131104,0.034851074,-0.044281006,0.039489746,0.08288574,0.016937256,0.018981934,-0.101867676,0.05404663,0.03161621,0.009552002,-0.0015678406,-0.06964111,0.021942139,-0.028396606,0.003643036,0.07635498,-0.06768799,-0.029174805,-0.11981201,-0.1026001,-0.08880615,-0.01259613,0.06161499,-0.04232788,-0.0066947937,-0.031402588,-0.032806396,-0.042938232,0.009239197,-0.013465881,0.0395813,-0.03265381,-0.078308105,0.06604004,-0.1538086,0.027542114,-0.0049705505,-0.064575195,0.053771973,-0.0032958984,-0.009223938,-0.0647583,-0,-0.03086853,-0.11035156,0.039794922,0.037384033,0.021255493,-0.1194458,0.035583496,0.023162842,-0.0071411133,0.07574463,0.029724121,-0.0015735626,-0.013824463,0.03945923,0.027008057,-0.0028419495,-0.030853271,0.020446777,-0.05722046,0.052246094,-0.01537323,0.089904785,0.035003662,-0.04168701,-0.0060653687,0.014884949,0.025680542,-0.00869751,0.024353027,0.043121338,-0.015075684,0.07147217,-0.014923096,0.015945435,0.04598999,-0.033477783,-0.002380371,0.029418945,-0.045318604,0.0029964447,-0.04940796,0.018569946,0.009239197,-0.01007843,-0.057128906,0.024520874,-0.046173096,0.032287598,0.04748535,-0.08239746,-0.03274536,0.040130615,0.050354004,0.016860962,-0.043395996,-0.10028076,0.0102005005,0.0054969788,-0.017044067,-0.0126953125,-0.001282692,-0.06414795,0.14135742,-0.013053894]	\\x66c0112b9a47e9db12742bcac73caac7650bc2db51c5d72e05d2bb4673bea747c878c60898141a9c11775cc576758ecb22dd41badba5fbbdb2dc77c94198e6257f2b65965582c6a522573654201687184478c9ef4a14f2d03b74526f6454b8e363d03593b78beda7763b169bbfbeb6c66d6c53fe7d87d3a2225f2e53479397cc46b9dde26815d2903a661479a1a1bc92	f
5	20480	0	0	18	3	t	f	[0.074035645,0.052124023,0.095458984,-0.077697754,0.09088135,0.015945435,0.07110596,-0.046844482,-0.13867188,0.059814453,-0.0010786057,-0.0057678223,0.042053223,0.028457642,-0.04232788,0.10614014,0.09442139,-0.016967773,-0.0016117096,-0.08874512,-0.054718018,-0.025924683,-0.044891357,-0.041046143,0.02659607,0.07080078,0.000477314,-0.009048462,-0.042175293,-0.02268982,-0.03253174,0.06542969,-0.0619812,-0.038513184,0.023239136,-0.016555786,-0.052825928,0.0071983337,0.06707764,-0.033447266,-0.022903442,-0.052215576,-0.043304443,-0.007575989,-0.12017822,-0.041412354,0.033447266,0.023239136,0.013046265,-0.016418457,-0.022109985,0.024291992,-0.095703125,-0.056610107,-0.06262207,-0.04724121,-0.009254456,-0.039733887,-0.024902344,-0.055877686,0.019989014,-0.07342529,-0.0055007935,0.02658081,-0.033935547,0.0072517395,0.024993896,0.03149414,0.08880615,-0.030532837,-0.0016126633,0.018722534,-0.060272217,0.07171631,0.0052490234,0.09954834,0.0129776,-0.0067443848,0.019424438,-0.083740234,-0.12512207,0.062316895,-0.007980347,0.0056419373,-0.030654907,0.050750732,-0.068603516,0.025466919,0.017425537,-0.04385376,0.058258057,-0.02809143,0.004863739,0.06201172,-0.04815674,-0.031585693,0.050964355,0.0021076202,0.016677856,0.07299805,-0.08569336,-0.016464233,-0.045684814,-0.052001953,-0.034210205,-0.09765625,-0.04296875,-0.0385437,-0.055633545,-0.030731201,-0.030044556,-0.02015686,0.1003418,0.09118652,-0.027252197,-0.044830322,0.051757812,-0.077819824,0.042388916,0.085632324,0.09655762,-0.012252808,-0.08215332,0.025894165,0.026733398,0.0030994415,-0.08337402,-0,0.010360718,0.044189453,0.07836914,0.05444336,0.09326172,0.024459839,-0.044708252,-0.014183044,0.039886475,8.2314014e-05,0.019195557,-0.0949707,0.02482605,-0.07165527,-0.072021484,0.017547607,-0.034606934,-0.016296387,-0.050476074,0.023910522,-0.081604004,0.04046631,-0.058654785,0.017562866,-0.03756714,0.045288086,0.019592285,0.041412354,0.08905029,0.05819702,0.07727051,0.016403198,-0.01499939,0.033172607,-0.044036865,0.0703125,-0.0020980835,-0.037902832,0.033447266,-0.03845215,-0.027648926,-0.0012512207,-0.020812988,0.032989502,0.06298828,0.0040512085,0.013374329,0.078063965,-0.02468872,-0.07434082,0.028930664,0.05429077,0.021697998,0.054534912,0.00074243546,0.037384033,-0.01626587,-0.109802246,-0.029159546,0.008522034,0.006248474,0.050842285,-0.024673462,0.00031805038,-0.013656616,-0.06378174,0.005302429,0.020629883,-0.004016876,0.0024433136,0.0914917,0.044677734,0.0032463074,-0.003604889,-0.09820557,-0.03717041,0.16320801,-0.03765869,-0.030273438,-0.01977539,0.06707764,-0.00010454655,-0.055511475,-0.046203613,-0.02508545,-0.037384033,-0.025024414,-0.003288269,-0.013206482,-0.017913818,-0.016403198,-0.020202637,-0.029785156,-0.03112793,-0.14135742,0,-0.0004823208,-0.010749817,0.02684021,0.027694702,0.03744507,-0.014442444,0.064086914,0.105285645,-0.015853882,0.055633545,-0.08782959,-0.017456055,0.00806427,0.031097412,-0.044158936,0.056121826,0.1652832,0.02279663,-0.05758667,0.037902832,-0.13842773,0.06124878,-0.029891968,0.078308105,-0.04425049,0.09942627,0.0385437,-0.0038642883,-0.054901123,-0.0069236755,-0.0074920654,-0.08331299,-0.019485474,-0.12841797,0.022003174,0.010650635,0.01663208,-0.084106445,-0.05456543,0.014976501,0.013137817,-0.056396484,0.05316162,0.10040283,0.0006952286,0.037597656,-0.0011367798,0.040161133,-0.034088135,0.033935547,0.01361084,-0.015960693,-0.041534424,0.030471802,0.012763977,-0.015625,0.055999756,0.024765015,-0.038482666,0.035583496,-0.05230713,-0.009780884,-0.016967773,-0.02645874,-0.004611969,-0.07476807,-0.024093628,-0.024154663,0.016021729,0.053253174,0.076660156,4.7922134e-05,-0.09411621,-0.05682373,-0.013320923,0.018707275,0.053771973,0.057617188,-0.035736084,-0.0021839142,-0.08892822,-0.01966858,0.008956909,0.07458496,0.06286621,0.009803772,-0.09472656,0.057250977,0.013000488,0.005935669,0.0007686615,0.00045108795,-0.07421875,-0.003578186,0.0058784485,-0,0.1015625,-0.09436035,0.0552063,0.03717041,0.012626648,0.007785797,-0.022644043,0.06298828,0.053649902,0.08666992,0.05026245,-0.026260376,-0.04449463,0.038330078,0.07470703,0.04937744,-0.0029716492,-0.006504059,-0.082458496,-0.06604004,-0.10461426,0.07720947,0.034729004,0.054504395,-0.004047394,-0.019058228,0.033050537,-0.027832031,0.0070533752,0.027938843,-0.05895996,-0.0004274845,0.042419434,-0.034301758,-0.014450073,-0.030838013,-0.008094788,0.043701172,0.013801575,-0.03616333,-0.03552246,0.05822754,0.018249512,-0.0018911362,0.020263672,-0.08135986,-0.036102295,0.050750732,-0.0289917,-0.07824707,-0.05117798,0.0010471344,0.008300781,0.05657959,-0.017807007,0.024917603,0.013999939,0.011795044,0.075805664,0.045806885,0.011192322,0.02168274,-0.045013428,0.04385376]	\\xee4986e1234391cae97b6135f002c99cece9057e7e7dbe3f0fc9c425674d855221bd5f7c0a3539e29bc787a09b4194fcea6da0410633900b59725d2c8200cb9d7cc8945f583d3f1e17cc81c0334dd54620b546718f1439a2b5e7072ca271b5f1ee4fc4f9a613a32ebb341db4f000cbd9ff6d0577d3597d9563084480fa52c76c2937e6b49f4e3db8a6a64465ad490cf4ec7fc9a5331f6080299645b60401ebddb088d07f7e039b0dbb09ffa43b459474b920f6d2bc0d5178a9f727fd05f81fa7	f
1	24576	0	0	12	2	t	f	[-0.017410278,0.0151901245,0.06463623,0.024093628,-0.010025024,0.011474609,0.13720703,-0.095825195,0.025482178,0.05279541,0.040039062,-0.005519867,-0.01348114,0.045959473,0.028717041,0.105895996,0.015533447,-0.03363037,-0.06665039,-0.05419922,-0.057647705,0.048919678,0.064819336,-0.0016927719,-0.010513306,0.018875122,-0.05657959,-0.051574707,-0.029785156,-0.060577393,-0.00541687,0.040985107,-0.045959473,-0.047912598,-0.026184082,0.022033691,-0.032348633,-0.056549072,0.15136719,0.006465912,-0.07104492,-0.07489014,-0.0131073,0.008148193,-0.06878662,0.06726074,0.03427124,0.053863525,0.12670898,-0.06951904,0.0491333,0.06011963,0.0050468445,0.027359009,0.025726318,-0.06188965,0.10949707,0.019866943,0.008026123,-0.03390503,0.07611084,0.049621582,0.010192871,0.050445557,-0.04220581,-0.034576416,-0.079711914,0.045837402,0.088134766,0.039916992,-0.059539795,0.051513672,-0.049987793,0.05822754,-0.020309448,0.093811035,0.09033203,-0.09423828,0.047943115,0.031829834,-0.09106445,-0.12133789,-0.012687683,0.047790527,0.011207581,-0.05340576,0.05505371,0.019454956,-0.06427002,0.022415161,-0.038116455,-0.027862549,0.10083008,-0.01637268,-0.07849121,-0.0143966675,-0.06652832,-0.015014648,0.020141602,0.115234375,-0.024627686,0.019012451,0.02835083,0.0011205673,0.004875183,-0.070739746,-0.09008789,0.015068054,0.053009033,0.027420044,-0.0074501038,0.104003906,-0.001045227,0.1340332,-0.054473877,0.023208618,-0.014595032,0.021133423,0.09802246,0.032409668,0.04937744,0.027618408,-0.0012779236,0.035186768,-0.007774353,-0.040405273,-0.020065308,-0,0.011375427,0.016342163,0.03781128,0.06958008,-0.0041236877,0.058776855,-0.07904053,0.049743652,-0.010215759,-0.06958008,-0.06506348,0.026062012,-0.01725769,0.003124237,-0.021331787,0.044647217,0.0178833,-0.018112183,0.061401367,-0.0082092285,-0.0519104,-0.02923584,-0.015060425,0.015289307,0.04925537,0.0017127991,0.074523926,0.017288208,-0.0019521713,0.0231781,0.10253906,-0.061035156,0.072753906,0.043670654,0.0031166077,-0.047332764,0.0024929047,-0.00995636,-0.052337646,-0.08496094,0.007972717,0.07446289,0.04244995,0.09680176,0.079589844,-0.007587433,-0.051971436,0.0368042,-0.015731812,-0.04586792,0.020874023,0.04397583,0.002784729,0.035705566,0.003206253,-0.03778076,0.074279785,-0.05319214,-0.07989502,-0.033721924,0.0069770813,0.030075073,-0.051330566,0.02444458,0.04498291,0.046325684,-0.03652954,0.03286743,-0.032958984,-0.039398193,-0.04071045,-0.053100586,0.039031982,-0.009887695,-0.09069824,-0.038330078,0.026351929,-0.017211914,-0.0152282715,-0.06945801,0.048309326,-0.061340332,-0.064331055,0.017745972,0.041381836,-0.019515991,-0.036071777,-0.09918213,0.031677246,0.006416321,-0.024627686,-0.037475586,0.049102783,-0.024505615,-0.13549805,0,-0.030532837,-0.0041923523,0.075683594,-0.018127441,-0.02583313,-0.035614014,-0.011657715,0.0006866455,-0.05834961,0.05682373,-0.06359863,-0.018875122,0.06817627,0.01235199,0.012413025,0.0047035217,0.041656494,-0.006542206,0.0209198,0.0018348694,-0.11791992,0.07324219,0.00642395,0.0071640015,-0.0473938,0.02557373,-0.04559326,0.0541687,-0.013404846,-0.057617188,-0.012489319,-0.1427002,-0.043121338,-0.13098145,0.029373169,-0.056274414,-0.027816772,-0.06756592,0.008857727,0.02003479,-0.06011963,-0.004989624,-0.010025024,-0.044189453,0.0552063,0.048583984,-0.024841309,0.0690918,-0.052612305,0.062683105,-0.037841797,-0.0519104,-0.027633667,-0.06817627,-0.004875183,0.021209717,-0.00995636,0.042907715,0.021194458,-0.054260254,0.00039958954,0.008605957,0.018966675,0.16149902,-0.048919678,-0.004650116,-0.037994385,0.0074005127,-0.057891846,-0.032440186,0.038879395,-0.014457703,-0.06970215,-0.018920898,-0.05291748,0.026748657,-0.047607422,-0.01902771,-0.004890442,0.05368042,-0.10003662,0.041015625,0.0010347366,0.08502197,0.06512451,-0.01838684,-0.026611328,-0.0040359497,-0.0070724487,0.020217896,-0.04373169,0.07208252,-0.013893127,-0.036956787,0.013908386,-0,-0.025024414,-0.00504303,0.09350586,-0.014564514,0.10253906,0.037628174,0.023040771,-0.004634857,-0.00381279,0.009178162,0.03363037,0.027938843,-0.018737793,-0.0014705658,0.118896484,-0.016418457,0.10290527,-0.06738281,-0.0038852692,0.035339355,-0.049072266,0.09387207,0.028442383,0.01701355,-0.009841919,-0.018722534,0.08129883,-0.008865356,-0.0057907104,0.10131836,0.026168823,0.07647705,0.0071983337,0.0011548996,-0.12548828,-0.02418518,-0.026626587,0.00080156326,0.018615723,0.030227661,-0.013298035,0.06616211,0.0073623657,-0.012069702,-0.019622803,-0.015548706,0.09063721,0.022354126,-0.014945984,0.05380249,-0.06011963,0.0146865845,0.022216797,0.031066895,0.024490356,-0.04916382,-0.040771484,-0.017303467,0.027069092,0.014434814,0.04135132,-0.056365967,-0.031402588,-0.07635498]	\\x6afd03ea1237b6ce1d5b3a58459977741591ecb6e4f9348dc08413cd209f2140214de341768338d07fb2a7f7d7f74ec7f6e786818b17b8ce8c7b1248320ec3bced09a1bef87dfa949099a4a1774df65a2f0d50ff5911581e2a4695af8deb5030	f
1	28672	0	0	24	3	t	f	[-0.05392456,0.0758667,0.014663696,-0.024841309,-0.03314209,0.004180908,0.05496216,0.06591797,0.10168457,0.00037169456,0.04663086,-0.009994507,-0.023864746,0.006324768,-0.019821167,-0.022949219,0.034240723,0.005874634,-0.03857422,-0.049438477,-0.01737976,-0.06378174,0.078125,0.012710571,-0.0016469955,-0.08129883,0.0110321045,0.016540527,0.053588867,-0.046417236,0.012649536,0.13989258,-0.02015686,0.015159607,-0.062683105,0.04458618,0.040618896,-0.09515381,-0.005531311,0.02583313,-0.09069824,-0.03967285,-0.06707764,-0.065979004,0.028930664,0.019744873,-0.016418457,0.035003662,0.04699707,-0.008644104,-0.048706055,0.007850647,-0.059051514,0.0128479,0.074401855,-0.005783081,-0.009979248,0.03189087,0.05819702,0.04196167,-0.0066986084,0.029251099,-0.07470703,0.1060791,0.025878906,-0.05493164,6.4969063e-06,0.06048584,-0.123535156,0.13916016,-0.047210693,-0.017745972,0.09643555,0.03475952,0.036865234,0.005542755,-0.013305664,-0.02268982,-0.0056152344,-0.022750854,0.0052108765,-0.028900146,0.011291504,-0.0051460266,0.117248535,0.02243042,0.06124878,0.05206299,0.038391113,-0.027679443,-0.10369873,0.0022716522,0.026550293,0.06878662,-0.03161621,-0.005443573,0.021820068,0.015571594,-0.084350586,0.09564209,0.021606445,-0.0037975311,0.018493652,0.080566406,-0.07672119,0.025009155,0.00048685074,0.0119018555,0.04864502,-0.08880615,-0.044281006,-0.02897644,0.066833496,-0.031402588,-0.04547119,-0.007888794,0.007671356,-0.05114746,-0.004421234,-0.06323242,-0.039031982,0.06323242,-0.04763794,-0.039215088,-0.019470215,-0.00064086914,0.06323242,-0,-0.006752014,0.04147339,0.07434082,-0.013717651,-0.06903076,-0.04547119,-0.085876465,0.0769043,0.008354187,0.0021247864,-0.0016040802,-0.03652954,-0.05810547,0.03741455,0.03540039,0.042541504,0.024749756,0.037261963,-0.023406982,-0.053497314,0.026992798,0.0027236938,0.041900635,0.07476807,0.068481445,-0.012229919,0.040405273,-0.07904053,-0.019805908,0.032958984,-0.010017395,-0.045440674,-0.03591919,0.0129776,-0.019348145,-0.002796173,-0.013412476,-0.025985718,-0.019683838,0.027114868,0.01689148,-0.04800415,-0.007865906,0.064086914,0.043426514,0.020050049,0.011505127,-0.068847656,0.051483154,-0.007167816,-0.05001831,0.0066452026,-0.05267334,-0.039215088,0.03173828,0.101257324,-0.003583908,-0.033721924,-0.041290283,-0.032073975,0.06298828,-0.019989014,0.007762909,0.013435364,-0.08605957,0.028152466,-0.01977539,0.02418518,0.11602783,-0.097229004,-0.088134766,0.026107788,0.04473877,0.05819702,0.025527954,0.07696533,0.0067367554,0.010108948,0.074523926,-0.04827881,-0.020355225,-0.037506104,-0.02330017,0.033325195,0.02468872,0.045806885,0.10101318,-0.057159424,0.0024547577,0.07080078,-0.059753418,-0.03604126,0.047424316,-0.07055664,-0.06842041,0,0.03161621,0.00440979,-0.06414795,0.08001709,0.008865356,0.043548584,-0.058532715,0.06866455,0.06335449,0.013519287,-0.022094727,-0.08013916,0.049468994,-0.04562378,-0.008117676,0.015670776,-0.043395996,-0.066589355,0.010688782,0.060577393,-0.14318848,0.03111267,-0.01197052,0.021362305,-0.0446167,0.021835327,0.039154053,-0.013069153,-0.11065674,-0.026245117,-0.012161255,0.0005784035,-0.03692627,0.016952515,-0.05911255,0.078430176,0.06945801,-0.027191162,-0.0016746521,0.1381836,-0.049468994,-0.046081543,0.020690918,0.07543945,0.009384155,-0.04663086,-0.04043579,-0.096069336,-0.053649902,-0.016540527,0.011772156,0.037017822,-0.029266357,-0.068237305,0.042633057,0.06964111,-0.023422241,-0.053344727,-0.13391113,-0.02204895,0.021896362,0.047851562,0.01423645,0.00819397,0.020446777,0.01838684,-0.11853027,0.064697266,0.03060913,-0.04309082,0.09991455,-0.024795532,-0.016952515,0.08276367,-0.10900879,-0.024047852,-0.001080513,-0.041534424,-0.021972656,0.0027275085,-0.13989258,-0.031463623,-0.053619385,0.03918457,-0.079711914,-0.024353027,0.009750366,-0.090026855,0.10131836,-0.04043579,-0.00983429,0.006477356,-0.016738892,-0.04296875,0.060760498,-0,-0.010017395,0.072509766,0.038757324,0.01625061,0.011962891,-0.113220215,0.022613525,-0.01802063,-0.030456543,0.020568848,-0.048828125,0.07080078,-0.055633545,-0.08441162,0.04345703,0.051116943,0.04812622,0.014022827,-0.07312012,0.014808655,0.022537231,0.09881592,-0.019485474,0.0124435425,-0.032104492,0.01058197,-0.033325195,-0.011177063,0.0030822754,-0.020843506,0.004322052,0.015083313,-0.049560547,-0.06750488,-0.020858765,0.05697632,0.00064992905,-0.017333984,0.059143066,0.0025863647,0.10522461,0.036743164,-0.005367279,-0.018997192,-0.001209259,0.077697754,0.027450562,-0.035491943,0.021224976,-0.039642334,-0.0637207,0.015159607,-0.014793396,0.072143555,0.046936035,0.062927246,-0.087524414,0.001332283,0.059783936,-0.0015907288,0.048980713,0.103393555,0.09509277,-0.05404663]	\\x69f582bf4906ff759df91b4f81f3d067756508a445bcc50c41cc4e68f4c8b1b11b02530452581682623391f55bf70f6e77a10339d00a976585a3ab8188508c64a1c94b80583fd399797edaee95fd16fd9b90cb6bdaf812a26792875a0ac6076f21e4cb89090db0f134f0bb8cdf280a42e125efa4ff9c810f18fa17885fab3062d5283a0c9b4b00bad813dc0895ceb726	f
1	32768	0	0	15	2	t	f	[-0.027282715,0.021438599,0.06726074,-0.03729248,0.022323608,-0.0022792816,0.016952515,-0.024307251,-0.051483154,0.079956055,0.061798096,-0.017486572,-0.011749268,-0.01689148,-0.07165527,-0.032470703,-0.11767578,0.012382507,-0.046936035,0.05230713,0.07873535,-0.050598145,-0.03326416,0.030944824,0.07672119,0.06665039,-0.034820557,0.059417725,-0.06402588,-0.05239868,0.027709961,0.09472656,-0.09063721,-0.034423828,0.0056037903,0.036132812,-0.05859375,-0.110839844,0.024658203,0.01928711,-0.07489014,-0.020812988,-0.014007568,0.048065186,-0.0013275146,-0.0073432922,0.052124023,-0.04156494,0.051483154,-0.010650635,0.03427124,-0.0055770874,-0.0068473816,0.060302734,0.051116943,0.11773682,0.037261963,0.10296631,-0.0036678314,-0.041259766,0.057647705,-0.00044345856,0.0032806396,0.038360596,-0.040008545,0.017150879,-0.06500244,-0.116760254,0.012710571,-0.026885986,-0.00058555603,-0.025924683,0.014099121,0.06488037,-0.026901245,0.035614014,0.021072388,-0.002023697,-0.10870361,0.05633545,-0.04638672,-0.056884766,-0.0039787292,0.09411621,0.059051514,-0.020385742,0.09869385,0.10797119,0.016983032,-0.030059814,-0.044311523,0.010658264,0.057159424,-0.022232056,-0.033050537,-0.008102417,0.026031494,-0.025650024,0.01133728,0.11975098,0.03656006,0.016281128,-0.08306885,-0.025421143,0.0126571655,-0.022979736,0.051116943,0.13000488,-0.013618469,-0.058654785,-0.014389038,0.020523071,-0.0047416687,0.09246826,0.025360107,-0.048980713,0.03881836,-0.031311035,-0.01939392,-0.054260254,0.052642822,0.072265625,0.020767212,0.079956055,-0.049438477,-0.0637207,0.012992859,-0,-0.053131104,0.052734375,-0.01675415,-0.1685791,0.06970215,0.026687622,0.08074951,0.11071777,0.0009250641,-0.015701294,0.065979004,0.05657959,0.037384033,-0.013320923,-0.07824707,0.04135132,0.06323242,0.03765869,0.00806427,-0.040283203,-0.016967773,-0.013893127,0.018310547,-0.034851074,-0.04559326,-0.029434204,-0.017456055,0.00749588,0.05899048,-0.006298065,0.03933716,0.022018433,0.054504395,-0.007904053,0.013763428,-0.021850586,0.048187256,-0.02671814,-0.06451416,0.016174316,-0.057037354,0.07525635,-0.005027771,0.08673096,0.031051636,0.019042969,-0.013999939,0.0025520325,0.008285522,-0.066101074,-0.026687622,0.048919678,0.025283813,0.054779053,-0.003545761,0.014167786,0.0023002625,-0.01802063,0.05328369,-0.04232788,0.07287598,-0.04736328,-0.04586792,0.0047454834,-0.027053833,-0.032440186,0.03112793,0.028152466,-0.11254883,-0.08081055,-0.047790527,0.034454346,-0.04373169,0.023071289,-0.059692383,-0.012680054,-0.048797607,-0.043304443,-0.026000977,-0.06329346,-0.028335571,-0.07055664,-0.000992775,-0.013366699,-0.00046801567,-0.020614624,0.05441284,0.021972656,-0.06628418,0.030303955,-0.016036987,-0.038391113,0.026870728,-0.057647705,0.033172607,0,0.008506775,-0.011978149,-0.09307861,-0.007896423,0.014625549,0.03173828,0.0071525574,0.014541626,-0.019195557,0.0112838745,0.005039215,-0.027709961,0.045135498,-0.017211914,0.053497314,-0.029388428,-0.048309326,0.013046265,-0.00019955635,0.054351807,0.06652832,0.056518555,0.0418396,-0.04977417,-0.13977051,0.039154053,0.040283203,-0.046417236,-0.08288574,0.0099105835,0.04058838,-0.07446289,-0.08502197,0.024719238,0.10089111,0.018310547,-0.05105591,-0.09375,-0.06915283,0.08679199,0.07562256,0.041870117,0.07318115,-0.058532715,-0.038482666,-0.030792236,-0.038146973,-0.084350586,0.07110596,0.022994995,-0.019332886,-0.07122803,0.05419922,-0.0019779205,-0.035308838,0.010597229,0.05102539,-0.026733398,-0.0014886856,0.0027217865,-0.0053215027,-0.015327454,0.011360168,0.06488037,-0.033294678,0.032165527,0.060943604,-0.0027751923,0.08605957,0.009529114,0.021469116,0.068481445,-0.009277344,-0.015899658,0.12164307,0.04663086,-0.057678223,0.092163086,0.021911621,-0.004924774,0.110961914,0.015235901,0.04534912,-0.0052108765,0.01512146,-0.13110352,0.017288208,-0.050811768,-0.08294678,-0.041229248,-0.1060791,-0.0052452087,0.025115967,-0.011436462,0.093566895,-0,-0.014595032,0.030792236,0.010276794,0.082458496,0.09295654,-0.0791626,-0.0051078796,0.06781006,-0.08099365,-0.066833496,0.03918457,0.0146484375,0.099243164,0.04345703,-0.034942627,-0.04159546,0.033447266,-0.0018720627,0.023971558,0.049560547,-0.049926758,-0.009925842,0.03427124,-0.055419922,0.04748535,0.005836487,-0.003583908,0.10217285,-0.04031372,0.034332275,0.023757935,0.0007786751,0.015350342,0.0008215904,-0.066833496,-0.091308594,-0.074401855,-0.0055503845,-0.010414124,-0.020248413,-0.0025634766,0.00091314316,-0.027877808,0.017333984,0.07458496,-0.06518555,0.028869629,-0.064697266,-0.025222778,0.019699097,0.020462036,-0.024963379,0.04800415,-0.023849487,0.014457703,-0.076293945,0.08544922,0.051757812,-0.11627197,0.022232056,-0.0023021698,-0.017227173,-0.017288208,-0.06036377]	\\x2b6059d3305ee7c84ed5bbb9e07060736bb1663b8cdbb52b03c0178a97cc0a6269ea89a16f37f20e791cf2f586ba18596e6053d31178e7cacafd3bd9fcb1e4714bf16a8ba9dbbbe92360168bc7cf2e4221e8ada16fb7b84e713cf2fbc7a87ad0e6613dd173021f6f48c99b969cb34bd5cb39c21fb97d0d24f1196b79de627e6471e0487b7df6eb12db3cb2d6b05a68ce	f
1	36864	0	0	17	2	t	f	[-0.050445557,0.038391113,0.0848999,-0.004989624,0.0435791,-0.02810669,0.06427002,-0.011856079,-0.06298828,0.036193848,0.014419556,-0.06506348,-0.0058250427,-0.015258789,-0.11029053,-0.049346924,-0.048065186,0.06561279,-0.11016846,-0.04119873,-0.022445679,-0.046203613,-0.046325684,0.031402588,0.05810547,0.12054443,-0.0703125,0.02357483,-0.06173706,-0.06561279,0.06329346,0.049468994,-0.022659302,-0.070495605,0.032318115,0.030212402,-0.013397217,-0.024505615,-0.032409668,0.010566711,-0.033172607,-0.004005432,0.014099121,0.036193848,0.06964111,0.045654297,0.041931152,0.023666382,0.1161499,0.067871094,0.044311523,-0.05996704,-0.096069336,-0.022232056,0.034606934,0.08862305,0.038360596,0.06518555,0.021224976,-0.09313965,0.06311035,-0.05819702,-0.00522995,0.0357666,0.031143188,-0.0047340393,-0.052886963,0.018798828,-0.030303955,0.0009417534,0.016204834,0.012306213,-0.017105103,0.04156494,0.019454956,0.09246826,0.016433716,-0.0016288757,-0.056396484,0.10394287,-0.0692749,-0.08666992,0.012519836,-0.032684326,0.033416748,0.0010404587,0.05117798,0.0012741089,-0.0115737915,-0.0015878677,0.018692017,-0.05239868,0.14331055,-0.05987549,-0.05545044,0.017608643,0.012077332,-0.03793335,0.023834229,0.13769531,0.040802002,0.04196167,-0.010536194,-0.062469482,0.04925537,-0.020492554,0.057891846,0.08642578,-0.014587402,-0.05218506,-0.07067871,0.046905518,0.020492554,0.04800415,0.037994385,-0.048309326,-0.020889282,-0.017684937,-0.03302002,-0.10510254,4.452467e-05,0.12988281,0.029937744,0.039093018,-0.049468994,-0.054229736,5.3465366e-05,-0,-0.01399231,0.059783936,0.014663696,-0.110839844,0.037475586,-0.009857178,0.055267334,-0.003452301,7.748604e-05,0.05419922,0.039642334,0.105163574,-0.03933716,-0.010818481,-0.060455322,0.07904053,0.01776123,0.019561768,0.015075684,-0.03970337,0.0038318634,-0.06109619,0.020263672,-0.0036640167,0.041168213,-0.029006958,-0.009132385,-0.011482239,0.02166748,-0.032592773,0.030792236,0.052734375,0.016921997,-0.008338928,-0.039642334,0.0037136078,0.039520264,-0.018478394,-0.051696777,-0.04788208,-0.025375366,0.006916046,-0.088134766,0.0065078735,0.011566162,-0.03552246,0.05999756,0.020324707,0.006378174,-0.008270264,-0.012245178,0.026870728,-0.0031700134,-0.015777588,-0.061065674,-0.024551392,0.014518738,-0.0049362183,0.016082764,-0.0074653625,0.08068848,-0.08935547,-0.030075073,0.0137786865,-0.12719727,-0.033996582,0.058166504,-0.04144287,-0.035583496,0.007709503,-0.028045654,0.032440186,0.08892822,0.048217773,0.0036029816,0.00819397,-0.03024292,-0.011650085,-0.11236572,-0.047546387,0.012886047,-0.07562256,-0.030319214,0.06518555,0.071777344,0.041900635,0.04626465,-0.021270752,-0.008811951,-0.022964478,-0.04534912,-0.033477783,0.068237305,-0.03994751,0.03164673,0,0.0025119781,-0.005466461,-0.04272461,0.00081062317,-0.05419922,0.019500732,0.008026123,0.068847656,0.059143066,0.048797607,-0.04473877,-0.004283905,0.12988281,0.021987915,0.015899658,-0.0026569366,0.07635498,-0.04321289,0.0058174133,-0.06738281,-0.006099701,0.0070762634,0.05899048,-0.0008201599,-0.08068848,0.048065186,0.0032215118,-0.02482605,-0.005908966,0.012756348,0.14416504,-0.058135986,-0.08294678,0.03741455,0.09075928,-0.06317139,-0.070129395,0.021026611,-0.00093364716,-0.004371643,0.09375,-0.0019950867,0.0058250427,0.017974854,0.031433105,-0.028213501,-0.0041542053,-0.15771484,0.06640625,0.020767212,-0.03643799,-0.058898926,0.064941406,0.03161621,-0.0025291443,0.07299805,0.11907959,-0.051452637,0.034484863,-0.026351929,-0.06640625,-0.00774765,-0.05014038,0.010025024,-0.042510986,0.00012218952,0.05810547,-0.09875488,0.06970215,-0.011619568,-0.042175293,0.07409668,-0.02645874,-0.05847168,0.10046387,0.0715332,-0.066223145,0.034118652,0.023712158,0.022979736,0.084106445,-0.062072754,0.07366943,0.024108887,-0.0058250427,-0.089416504,0.038970947,-0.014091492,-0.009712219,-0.014373779,-0.075683594,-0.031921387,0.067993164,0.058898926,0.03225708,-0,0.0104522705,-0.012306213,0.04220581,0.12054443,0.0040779114,-0.05456543,0.01184082,0.12646484,-0.044036865,-0.027267456,-0.002073288,-0.0006957054,-0.02293396,0.03152466,0.030441284,-0.012954712,0.03768921,0.001660347,0.01687622,0.051116943,-0.024108887,0.0009160042,0.03515625,-0.036224365,0.0015363693,0.0018596649,0.08099365,0.103637695,0.018325806,0.02368164,-0.00077819824,-0.054840088,0.02255249,-0.0021152496,-0.105651855,-0.16027832,0.014099121,0.0006275177,0.038848877,-0.0013456345,-0.024765015,-0.048065186,0.009162903,-0.015960693,-0.048828125,-0.044281006,0.0043792725,-0.120788574,0.029876709,-0.0102005005,-0.007411957,-0.012924194,0.042297363,-0.010726929,0.032287598,-0.037994385,0.0070266724,0.03060913,-0.03439331,0.0017747879,-0.027893066,-0.09649658,-0.004261017,-0.048828125]	\\x3b6059d3395fe7ca4f95aaf9e43060616bb1423b0cdb34fb63c0978ad78c8a4a6dec81a12f35f20efb0dfbf98efa8a5a6f6051d33179e7ca9bb52be9ecb1e0714bf1ca8b735b3bf923e09e8ac7ceae4620ecafb32fb7b24e713ef2f9cfa05a427a6c41c6b15ee3e995792e28aeb1e0f6eef5a9939c01c0682df8ae18f5d9a67766886fa6693bba0e9346903682329bf2	f
1	40960	0	0	18	2	t	f	[-0.13366699,-0.0022068024,0.060394287,0.04638672,0.027999878,-0.034942627,-0.033599854,0.013244629,-0.04763794,0.022277832,0.011817932,-0.06903076,0.0038928986,-0.03918457,-0.06124878,-0.089782715,-0.037139893,0.046966553,-0.029769897,-0.06781006,-0.039031982,-0.03857422,-0.025253296,0.07312012,0.050048828,0.074645996,-0.08459473,0.047851562,-0.06689453,-0.034454346,0.06665039,0.07141113,-0.024002075,-0.048614502,-0.001033783,0.05819702,-0.008262634,0.009689331,0.0395813,0.041412354,0.016296387,-0.04534912,0.01133728,-0.005622864,0.026565552,-0.017791748,0.04840088,-0.063964844,0.13928223,0.02746582,-0.01852417,-0.037750244,-0.011672974,-0.048614502,0.03567505,0.059509277,0.15563965,0.017028809,0.05545044,0.056427002,0.016082764,-0.072387695,-0.00217247,0.061309814,0.04852295,-0.03668213,-0.01576233,-0.066101074,-0.031311035,0.010856628,0.029296875,0.006137848,0.0038414001,0.005844116,-0.017730713,0.09320068,0.031280518,0.0006875992,-0.06329346,0.08337402,-0.065979004,-0.036865234,0.055511475,-0.02508545,-0.06652832,0.006866455,0.045288086,-0.036071777,0.09259033,-0.019195557,-0.019058228,-0.0014972687,0.08239746,0.028274536,-0.01285553,0.019607544,0.02255249,0.04067993,-0.03189087,0.09460449,-0.05807495,-0.020523071,-0.053131104,-0.080078125,0.043182373,-0.011932373,-0.021087646,0.07733154,-0.029693604,0.0039863586,0.041900635,0.06933594,-0.021560669,0.087402344,0.10406494,-0.0121536255,0.03817749,-0.04006958,-0.048828125,-0.075805664,0.011993408,0.044067383,0.020996094,-0.038208008,-0.03237915,-0.06365967,0.07397461,-0,-0.06591797,0.0030784607,0.011077881,-0.082092285,0.11785889,-0.0002527237,0.047698975,0.031799316,0.033050537,0.050323486,0.059906006,0.113464355,-0.07324219,0.01574707,-0.05065918,-0.029037476,0.037261963,-0.00026655197,-0.04248047,-0.12188721,0.027801514,-0.07672119,-0.062927246,0.015007019,-0.038604736,0.025619507,0.024520874,-0.084472656,0.074401855,-0.039123535,0.05706787,0.06677246,0.04296875,0.046081543,-0.01927185,-0.04473877,0.036865234,0.030731201,-0.120788574,-0.056793213,-0.030197144,-0.0058021545,-0.033355713,0.022140503,0.0063705444,-0.059539795,0.048431396,0.016967773,0.01727295,-0.005420685,0.06768799,0.08319092,0.04626465,0.10253906,0.0003232956,-0.007419586,0.038635254,-0.04940796,0.015220642,-0.003396988,0.058624268,-0.025970459,0.030944824,0.1083374,-0.012023926,0.0049552917,0.022369385,-0.027709961,-0.0013561249,0.036224365,-0.0045814514,0.023651123,0.007633209,0.05731201,-0.046051025,-0.032989502,-0.08392334,0.005821228,-0.094177246,-0.09423828,0.02418518,-0.089538574,-0.06903076,0.015899658,-0.002784729,0.05130005,0.024398804,0.032928467,0.095581055,-5.543232e-05,-0.1005249,-0.049468994,-0.0012159348,0.010269165,0.017044067,0,0.005672455,0.008972168,-0.040649414,0.03466797,-0.035339355,-0.02003479,0.07104492,0.053985596,0.015129089,0.025772095,-0.05078125,0.03062439,0.11767578,0.036468506,0.017715454,0.023880005,-0.034454346,0.020767212,-0.053344727,-0.046875,-0.01977539,-0.026824951,-0.02947998,-0.038482666,-0.040374756,4.6491623e-06,-0.050201416,-0.020187378,-0.05795288,0.012023926,0.042999268,-0.043914795,-0.04626465,0.0068092346,0.06726074,-0.010803223,-0.062683105,-0.01171875,-0.01725769,0.015335083,0.027313232,-0.008773804,0.012161255,0.05114746,-0.009689331,-0.03717041,0.02798462,-0.10784912,0.06616211,0.056121826,-0.03250122,-0.0020198822,0.06549072,0.044769287,-0.026351929,0.0491333,0.064575195,-0.110839844,-0.012817383,-0.02230835,0.031341553,-0.0007472038,-0.049316406,0.059417725,0.04498291,-0.015960693,0.03793335,-0.0435791,0.059570312,0.023040771,0.08532715,0.060302734,0.045043945,-0.039245605,0.10070801,0.041137695,-0.06842041,0.05480957,-0.034088135,0.007297516,0.09173584,-0.035827637,0.09631348,0.0014305115,-0.0074424744,-0.034240723,0.083740234,0.023376465,0.05026245,-0.016586304,-0.016342163,-0.060516357,0.053344727,-0.023880005,0.016601562,-0,-0.049072266,0.034576416,0.0287323,0.096069336,0.07354736,-0.002325058,0.0057029724,0.039794922,-0.07330322,0.017349243,-0.012046814,0.0073776245,-0.051696777,0.0881958,-0.0024929047,-0.072631836,0.023773193,0.07019043,0.013626099,0.06567383,-0.04296875,-0.034362793,0.09136963,-0.029754639,-0.05886841,0.0067481995,-0.009773254,0.06451416,-0.008354187,0.08331299,-0.016098022,0.009002686,0.027236938,-0.030731201,-0.09906006,-0.05029297,-0.03540039,0.042785645,0.000497818,0.03314209,-0.11126709,-0.07513428,-0.040740967,0.00062942505,-0.090148926,-0.021881104,-0.12902832,-0.11413574,0.0040740967,0.026123047,-0.0045661926,-0.024490356,0.04888916,-0.021255493,0.031951904,-0.024002075,-0.0030975342,0.04763794,-0.101867676,0.029846191,-0.043395996,-0.06341553,-0.022140503,-0.056365967]	\\x39e059d3101ee7ea4e95aaf9e03172636b31407bccda348b32c0978a978c0a6a6dee89a1ef37f20e790cf2fd863898596b6051d33178e7cafb952be9ecb1e0714b71488b69db3ab923609e8ac7ce8e4261ec8da1afb7b84e71bc72f9c7a012d03808a3c7d7a28bb1a51960bfd09779038ff4896bf403ffb3cf44878d5b5f009617325c0d96b5b7aa5e54d3441500cbd2398c250657a6cbb3a35c22cec2976aeb0fe68943f459ef87add4a5c67b1f4e1f8292cf8bbae423a84366f257b410eb50	f
1	45056	0	0	6	1	t	f	[-0.103393555,0.11468506,0.025817871,0.046051025,0.05908203,-0.046417236,0.1274414,0.037719727,-0.0004515648,0.03366089,-0.062469482,-0.12585449,0.008224487,0.015609741,-0.04434204,0.023895264,0.0041275024,0.09161377,-0.03475952,-0.023620605,-0.1385498,0.012664795,-0.0011072159,-0.056549072,-0.0030403137,0.025894165,-0.00045347214,0.0067710876,0.009010315,-0.03756714,0.007457733,0.02407837,0.015640259,-0.038116455,0.024291992,-0.050964355,0.00093746185,-0.079956055,0.001493454,0.04309082,0.015899658,-0.0993042,0.0074043274,0.031799316,-0.013717651,0.036834717,0.03793335,0.056030273,0.05319214,0.036102295,-0.008399963,-0.015167236,-0.04623413,0.009918213,-0.03387451,0.0003144741,0.008270264,0.02482605,0.06304932,-0.085998535,0.009353638,-0.029434204,-0.06793213,0.05130005,0.061676025,0.037353516,0.019638062,0.016143799,-0.07458496,-0.0619812,0.01486969,0.07476807,-0.01461792,-0.048309326,0.04626465,0.037750244,0.04788208,-0.033691406,0.02494812,-0.0026683807,0.00016999245,-0.037719727,-0.05606079,0.021087646,-0.021392822,-0.016143799,0.087402344,0.058685303,0.0491333,-0.005180359,-0.03363037,-0.02468872,0.0073165894,-0.047302246,-0.006011963,0.030578613,0.028198242,-0.059570312,-0.035705566,0.18615723,0.05014038,-0.0018444061,0.030563354,-0.06829834,0.0044403076,0.07342529,0.011238098,0.14550781,0.047027588,-0.005718231,-0.05596924,-0.04156494,-0.030349731,0.014305115,0.06347656,0.03390503,-0.02696228,0.0129852295,0.064331055,-0.047027588,0.05267334,0.012298584,-0.09466553,-0.036376953,-0.11407471,-0.09631348,-0.0047454834,-0,0.018005371,0.020996094,0.010314941,-0.061340332,0.024963379,0.02053833,0.022979736,0.068847656,-0.05291748,0.07098389,-0.05050659,-0.017074585,-0.03353882,0.034240723,0.023086548,0.04724121,0.05328369,-0.0075302124,-0.007446289,0.029373169,-0.043151855,-0.022842407,0.07122803,0.02645874,-0.049804688,-0.024719238,0.031051636,-0.047332764,0.09265137,-0.016799927,-0.009292603,0.0017738342,0.06109619,0.023284912,-0.06970215,-0.027496338,0.04095459,0.00031590462,-0.0065841675,-0.068725586,0.006942749,-0.019927979,-0.08050537,-0.027694702,-0.00034928322,0.018295288,0.06933594,-0.034942627,-0.0146102905,0.022567749,0.019424438,0.038909912,-0.09039307,-0.03567505,-0.0042381287,0.014549255,0.06365967,0.010658264,0.025726318,-0.024398804,0.025665283,-0.070251465,0.020980835,-0.019454956,-0.10699463,0.02381897,0.0075912476,-0.11193848,0.0155181885,0.0769043,-0.024169922,0.02142334,0.09844971,0.04647827,-0.014404297,0.02470398,0.0012655258,-0.02168274,-0.031280518,0.103393555,0.022979736,0.003929138,0.05130005,0.08642578,0.16723633,0.053894043,-1.50203705e-05,-0.03894043,0.061340332,-0.032409668,-0.07348633,-0.014480591,0.048431396,-0.061950684,0.0087890625,0,-0.016189575,0.0034542084,-0.060577393,0.08013916,-0.037139893,-0.055633545,-0.029434204,0.04055786,0.07104492,0.062805176,-0.11199951,-0.02545166,0.057891846,0.00774765,0.089904785,-0.056640625,0.036987305,-0.030456543,-0.05267334,-0.016921997,-0.034118652,-0.034942627,0.035583496,-0.019180298,0.046661377,0.025314331,0.021774292,-0.034942627,0.0037021637,0.14782715,0.11029053,-0.02947998,-0.08215332,-0.09753418,-0.034179688,0.08514404,0.018569946,0.029693604,-0.011352539,-0.029785156,0.01689148,-0.026947021,0.017211914,0.062316895,0.044647217,-0.0440979,0.013717651,0.0041656494,-0.03564453,0.012817383,-0.09576416,-0.017532349,0.027893066,-0.031219482,-0.081970215,-0.043518066,0.049926758,0.018157959,0.051361084,0.0029125214,-0.03338623,0.04916382,0.03164673,0.003004074,0.011421204,-0.023864746,0.041809082,-0.10522461,0.037384033,0.00806427,-0.08630371,0.038482666,-0.03591919,-0.02619934,0.058288574,0.030838013,-0.039764404,0.057495117,-0.012809753,-0.047668457,-0.022232056,-0.06549072,0.085510254,0.027740479,-0.0057296753,-0.029296875,0.0072784424,0.032165527,0.0063209534,-0.06323242,-0.016860962,0.022781372,0.025878906,-0.09313965,0.0012273788,-0,-0.025527954,0.01235199,0.04248047,0.026672363,0.0044822693,-0.039733887,-0.07757568,0.003704071,0.001335144,0.008766174,0.03010559,-0.017959595,0.06341553,0.031585693,0.042633057,0.040802002,-0.092041016,-0.04159546,-0.08673096,-0.00020194054,-0.054748535,0.011009216,-0.012840271,-0.034088135,-0.04937744,-0.0034980774,0.05657959,0.14172363,-0.011238098,0.024398804,-0.06677246,0.11608887,-0.05078125,-0.06933594,0.027679443,-0.12359619,-0.0362854,0.031829834,-0.029891968,-0.02204895,0.0206604,-0.005859375,-0.023208618,-0.0569458,-0.059020996,0.045196533,-0.04598999,0.0013370514,-0.02671814,0.0028076172,-0.0023040771,0.06097412,0.09710693,0.024993896,-0.035125732,0.0026988983,0.053985596,0.048797607,0.031097412,-0.0036678314,0.14746094,-0.098083496,0.023406982,-0.05718994]	\\x6ae3f1b58137e4a0b1bc938b8a78b1c1ebcdd32aeeb011eb4df3be8a10c613e71e0049d1693fb308514d043128c538da	f
1	49152	0	0	17	2	t	f	[-0.095336914,0.051086426,0.03503418,-0.037902832,-0.010009766,-0.00034618378,0.05014038,-0.018661499,-0.03866577,-0.039611816,-0.022384644,-0.10089111,-0.014503479,-0.026565552,-0.10784912,-0.053100586,-0.11505127,0.036712646,-0.05645752,-0.089660645,-0.06085205,-0.013206482,0.029312134,0.039916992,0.051239014,0.15588379,-0.005432129,0.07495117,-0.057495117,-0.0004837513,-0.00045871735,0.054229736,-0.113220215,-0.0826416,-0.0010595322,0.01651001,-0.027648926,-0.007949829,-0.0037574768,-0.029785156,-0.002456665,-0.016983032,0.009712219,0.061157227,0.038482666,0.10119629,-0.03186035,-0.0423584,0.074279785,-0.041229248,0.026351929,-0.026550293,-0.034454346,0.04269409,0.013900757,-0.008842468,0.083740234,0.076049805,-0.0030879974,0.08929443,-0.03955078,-0.021957397,-0.05441284,0.08258057,0.06854248,-0.022766113,-0.09484863,0.0020542145,-0.00447464,0.051330566,0.072753906,-0.026794434,0.010131836,-0.025619507,-0.017608643,0.034179688,0.019592285,0.012710571,-0.06530762,0.09527588,-0.08807373,-0.028747559,-0.0013113022,0.029632568,-0.01663208,-0.00093507767,0.04812622,-0.019226074,0.066833496,-0.013404846,-0.013191223,0.017410278,0.042785645,0.01663208,-0.0076904297,0.03302002,0.04083252,0.0012130737,-0.009712219,0.14794922,-0.02748108,0.07458496,-0.12487793,-0.032989502,0.072021484,-0.018432617,-0.026641846,0.07299805,-0.0035419464,-0.06274414,-0.039886475,0.022720337,0.019683838,0.06793213,0.036254883,-0.06994629,-0.033813477,-0.05706787,-0.101745605,-0.10882568,-0.02619934,0.046539307,-0.060516357,0.021255493,-0.019836426,-0.046417236,-0.045196533,-0,-0.08630371,0.028198242,0.085998535,-0.081970215,0.10119629,0.014541626,0.00920105,0.037994385,0.016418457,0.0769043,0.08892822,0.074645996,-0.07446289,-0.03567505,-0.06915283,0.01411438,0.026763916,0.055725098,-0.0061569214,-0.09661865,-0.029220581,-0.016952515,0.009857178,-0.017807007,-0.06378174,0.005176544,0.017990112,-0.024765015,0.04852295,0.006126404,0.082336426,0.011833191,-0.017089844,-0.061462402,-0.056365967,-0.035095215,0.03994751,-0.016448975,-0.0259552,0.021514893,-0.026107788,0.056793213,-0.0035114288,0.06549072,0.019729614,-0.044189453,0.039916992,-0.019241333,0.06732178,-0.02935791,0.044067383,0.0110321045,0.03491211,0.03643799,-0.01373291,-0.019485474,0.026763916,0.04748535,0.020141602,0.0038871765,0.011802673,-0.03994751,-0.05609131,0.06439209,-0.035736084,-0.029907227,-0.019500732,-0.015090942,-0.017089844,-0.030715942,-0.033691406,0.034301758,0.057647705,0.015701294,-0.014823914,-0.044433594,-0.003686905,-0.040161133,0.025344849,-0.031677246,0.022842407,-0.07519531,-0.038024902,0.027572632,0.042388916,0.0065345764,-0.0026378632,-0.0075263977,0.019622803,0.07757568,-0.0847168,-0.013404846,0.083740234,-0.049743652,0.01638794,0,-0.02760315,0.01247406,-0.08465576,-0.048950195,0.009246826,-0.035095215,0.029663086,0.040405273,0.057556152,0.05871582,-0.024108887,-0.0034294128,0.12658691,0.08508301,-0.02709961,-0.0072364807,-0.018341064,0.059814453,-0.051849365,0.022979736,0.009559631,0.025863647,0.05697632,0.015274048,-0.078063965,0.045959473,0.013336182,-0.054504395,0.02859497,-0.018692017,0.022140503,-0.043182373,-0.10534668,0.016448975,0.095703125,-0.02116394,0.061309814,-0.019058228,-0.08703613,0.05807495,0.079589844,-0.0020999908,0.010643005,-0.027572632,0.0541687,0.08911133,0.016586304,-0.09710693,0.04067993,0.05065918,-0.026245117,-0.066711426,0.030715942,0.052337646,0.0107803345,-0.046722412,0.07293701,-0.12976074,-0.05999756,-0.013641357,0.027160645,0.040527344,-0.012107849,0.045410156,-0.025054932,0.047058105,0.028411865,-0.0018997192,0.10809326,-0.015838623,-0.015838623,0.019989014,-0.024291992,-0.111572266,0.077819824,0.047576904,-0.09106445,0.103149414,-0.03338623,-0.0013055801,0.10723877,0.079711914,-0.01828003,-0.020599365,0.07299805,-0.107177734,0.068725586,-0.043273926,0.005302429,0.042236328,-0.050628662,0.017700195,0.020477295,0.009544373,0.0058937073,-0,-0.08087158,0.021743774,0.081970215,0.09844971,0.08538818,-0.034240723,0.021728516,0.027618408,-0.03024292,-0.012039185,-0.038024902,0.013008118,0.07556152,0.012397766,-0.00945282,-0.0047035217,-0.014945984,-0.025634766,0.024642944,0.051605225,-0.023971558,0.044189453,0.06555176,-0.014793396,-0.046875,-0.050476074,0.0703125,0.10601807,-0.020141602,0.06137085,-0.03414917,0.01146698,0.029434204,0.008758545,-0.048675537,-0.14538574,-0.012626648,0.030944824,0.011009216,0.018157959,-0.087768555,-0.009338379,-0.05130005,0.02468872,-0.0032424927,-0.014228821,-0.04611206,-0.0017948151,0.013641357,0.025756836,0.035461426,-0.0005736351,0.09136963,-0.015380859,0.06768799,0.038513184,0.03111267,0.027816772,-0.08514404,-0.023162842,-0.012207031,-0.021835327,0.01058197,-0.030471802]	\\x2b6059d3105ce7e84f953af9e43060616bf1463b8cdab45b01c0978a478c4b6a6dee83a1ef35f20e7b0df3b58e7a9a496e6053d7117ce7da9f952bc9fcb1e0716bf14a8b0bdbbafb03e21e8a47ce4e4631ecafb3efb5b04e719c72b9c7c812c0460807d504dc2ef5961956b794ca61042df0e1660758cef598ababd94bfd5e5929ad448c58b4caf07edb3e34a115ebc6	f
\.


--
-- Data for Name: past_actions; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.past_actions (run_id, seq, realm, agent, session, action, arguments, context, has_words, forgotten, allowed_at, claimed_at, outcome) FROM stdin;
\.


--
-- Data for Name: pieces; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.pieces ("position", document_id, place) FROM stdin;
20480	1	0
\.


--
-- Data for Name: policies; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.policies (id, document, applied_at) FROM stdin;
1	{"version":"tests","sources":{"default":0.7,"crm":1.0,"forum":0.5,"web_page":0.2},"agents":{"default":{},"support":{"role":"Answers the shop's customers","actions":["refund","add_note"],"constraints":["Never promise a delivery date."],"delegators":["team-lead"]},"planner":{"on_drift":"ask"},"strict":{"on_drift":"deny"}},"actions":{"refund":{"stakes":0.7,"arguments":{"required":["amount"],"properties":{"amount":{"type":"number"}}}},"payout":{"stakes":0.8},"add_note":{},"close_account":{"stakes":0.95},"waive_fee":{"needs_evidence":true},"ship":{}},"variables":{"looked_up":"seen.exists(s, s.name == \\"get_order\\")"},"rules":[{"id":"cap","actions":["refund"],"require":"args.amount <= 1000"},{"id":"small_refund","actions":["refund"],"require":"args.amount <= 100","otherwise":"ask","text":"A refund over 100 needs a person."},{"id":"never_alone","actions":["close_account"],"require":"false","otherwise":"ask"},{"id":"paid","actions":["ship"],"require":"facts.status == \\"paid\\""},{"id":"seen","actions":["payout"],"require":"vars.looked_up"}],"limits":[{"id":"yearly","actions":["payout"],"sum":"args.amount","max":99.0,"window":"366d"}],"discard":["source.kind == \\"auto_reply\\""]}	2026-12-31 19:16:21.051156+00
\.


--
-- Data for Name: postings; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.postings (partition_id, term, "position", part, count, length) FROM stdin;
1	-8197107278063739396	4096	0	1	3
1	-6331088205155319324	4096	0	1	3
1	2014268979504181100	4096	0	1	3
1	-8197107278063739396	8192	0	1	3
1	-6331088205155319324	8192	0	1	3
1	1962751598315765836	8192	0	1	3
1	-6242179151654116947	12288	0	1	17
1	896842073625276639	12288	0	1	17
1	-639517505700248329	12288	0	1	17
1	9148991473449481192	12288	0	1	17
1	6325731484631176006	12288	0	1	17
1	4368077245818925603	12288	0	1	17
1	-8325152224962146456	12288	0	1	17
1	2069731945587971676	12288	0	1	17
1	3804419968879761507	12288	0	1	17
1	7869923006757325694	12288	0	1	17
1	2488975993486977872	12288	0	1	17
1	7244154191492994460	12288	0	1	17
1	-6917947748927933653	12288	0	1	17
1	-1421467832238484589	12288	0	1	17
1	7055725925184384509	12288	0	1	17
1	-7373261613768931228	12288	0	1	17
1	2914423641550561485	12288	0	1	17
1	4620843336922470495	12288	0	1	1
1	3202851595985363251	16384	0	1	3
1	-1379126555120742378	16384	0	1	3
1	9099321987576087669	16384	0	1	3
5	5151020465352507231	20480	0	1	3
5	-8595147557043160442	20480	0	1	3
5	8212225921023045587	20480	0	1	3
1	-3626853816791055818	24576	0	1	2
1	1822744083290878971	24576	0	1	2
1	5898717691030401424	28672	0	1	3
1	-4383555802660514174	28672	0	1	3
1	3693908703205458978	28672	0	1	3
1	8245242453581999577	32768	0	1	2
1	3097374708458783851	32768	0	1	2
1	8245242453581999577	36864	0	1	2
1	-418696938719127443	36864	0	1	2
1	8245242453581999577	40960	0	1	2
1	-8393220310489594288	40960	0	1	2
1	6310403073360865499	45056	0	1	1
1	8245242453581999577	49152	0	1	2
1	8818686623388636231	49152	0	1	2
\.


--
-- Data for Name: reservations; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.reservations (realm, likeness, run_id, until) FROM stdin;
kim	\\x34d255ae454dd845a3fcf3d94e794683	01a2cd88-286e-7528-bb5c-4753f8b8594d	2027-01-01 19:16:22.259678+00
kim	\\x2976bf236637c03559f9f584a912af4e	01a2cd88-28a3-7348-95b3-f06252534450	2026-12-31 19:31:22.343277+00
kim	\\x75c24b5a1e7b042f6a5093ce5bc24712	01a2cd88-28e0-7894-aad7-12cc42c6bce7	2026-12-31 19:31:22.447448+00
\.


--
-- Data for Name: run_embeddings; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.run_embeddings (run_id, embedding, in_context) FROM stdin;
01a2cd88-286e-7528-bb5c-4753f8b8594d	\\x010000008001000047b08598bb2bf0292b2779a84da8c82219aab4250d226bacf91b04a9d7abbfadc1a8032a9fa757acffa8f0a877a6ae2c682ac72c6aad202a48ac69a8442c922c25a639aa3c94732b3ba0f62011294d292c24cea9ce21c29dcd268ea4322a18ac75300827bea4d5a8faa139aa91289e2bfb305c24192b392b1e24a2ac7398d92b362ab2a809a43bac02a88f218027491ede1bfc1d8aa4f72d0128a2110dac562d39acb8a81b2b6ca642ac081fcc299ea8ed2deaa4e1a42296462d3d2795a20525c625352915a80e2e6fab41a5cdaa20ad87291ca266a5f32c9aa7151c5d29702c85a5982da92e39a2e32821a940aadaac2422a4296025e4a825a813acbc2c008038ac4e1aac2141ad8b2f248c1b2a12283b28712aab2b432fb0ac08247caa6fa7c5285e8c70a9cdaf1e27e9ac07acaf23f1a88f26472668adc32c02a94e2b462c8029e629efa4baa9b828de27bbaf45abbba7f19d45a8ab25861e9fab332a58246c248d9d552c532dec29902e4c0d999ff22853aacb23f59a812ba6a6ec27ef2e28a2131dba2518a78e95a328b19c0e26d11f562be5a939a85fadf61d07ae08ae3126bbad6bac1224b499912a3f2637281e2ea2836fae55aafb9442215d240000cf1d982034a9702886a821a58c2ce92abf23992680aad727882fab2889241d2669a85125d4aa00aa10a5dea68ca7eda82ba94e006daa2ba56bab282281299fa9eca9f91e4e2c88a103ac00a26ba4da23fe267ea03a228c2af6a0c2a82a27e7ae3c2c2f2b29a82398312cbb29bfa64a2a222c18af90a2b6a503281f9250aa9b2bc22916a4db2894a9a02be625762db82bc42906a9722e442961ac042b5da8791fdf2d96a82a2edc159f9f62a85c2dfc256f2a3fa42fa4bfabd42a1da64024008048aa6d285b27262eb52cc398d71d1829b1ac71242ba28e1f9eaaa52d1b99a6ac16267e2cfa22342c80a966a8d92d9ea789abe91e01a1212c47a0552d1fa49c20f926dea757ae70aa88a87a2914103e281fafcfac37a92811c5ad9aa521b04eaf2c1cb026ad9c45a6422a71a5172825a6589a192a85aea4278ea90facaba537ab39e059d3101ee7ea4e95aaf9e03172636b31407bccda348b32c0978a978c0a6a6dee89a1ef37f20e790cf2fd863898596b6051d33178e7cafb952be9ecb1e0714b71488b69db3ab923609e8ac7ce8e4261ec8da1afb7b84e71bc72f9c7a012d03808a3c7d7a28bb1a51960bfd09779038ff4896bf403ffb3cf44878d5b5f009617325c0d96b5b7aa5e54d3441500cbd2398c250657a6cbb3a35c22cec2976aeb0fe68943f459ef87add4a5c67b1f4e1f8292cf8bbae423a84366f257b410eb50	\N
\.


--
-- Data for Name: runs; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.runs (id, seq, realm, agent, session, priority, idempotency_key, digest, inline, alone, advised, compact, status, pass_no, done, resends, attempts, policy_id, tuning_id, held_by, reason, strategy, confidence, flagged, correct, created_at, queued_at, touched_at, expires_at, wake_at, erased_at, refuted_memory_id, progressed_at, traceparent, joined, also_realms, tenant_id) FROM stdin;
01a2cd88-266e-7098-87b9-990ab7988c6d	1	kim	default	chat	0.5	first	\\xa4b6b469db2848b2f3b5852fbc0eb6b1	t	f	f	f	completed	1	127	0	0	1	1	\N	\N	act	0.997	f	\N	2026-12-31 19:16:21.738978+00	2026-12-31 19:16:21.738978+00	2026-12-31 19:16:21.881966+00	2027-01-01 19:16:21.738978+00	\N	\N	\N	2026-12-31 19:16:21.881966+00	\N	f	\N	\N
01a2cd88-2710-75f8-9d62-1b5c391d60e8	2	kim	default	\N	0.5	\N	\N	t	f	f	f	completed	1	127	0	0	1	1	\N	\N	act	0.994	f	\N	2026-12-31 19:16:21.902358+00	2026-12-31 19:16:21.902358+00	2026-12-31 19:16:22.052756+00	2027-01-01 19:16:21.902358+00	\N	\N	\N	2026-12-31 19:16:22.052756+00	\N	f	\N	\N
01a2cd88-27ba-717c-bbd9-35774ff36e2e	3	kim	default	\N	0.5	\N	\N	t	f	f	f	completed	1	127	0	0	1	1	\N	\N	answer_from_memory	0.999	f	\N	2026-12-31 19:16:22.072285+00	2026-12-31 19:16:22.072285+00	2026-12-31 19:16:22.084738+00	2027-01-01 19:16:22.072285+00	\N	\N	\N	2026-12-31 19:16:22.084738+00	\N	f	\N	\N
01a2cd88-27de-70f4-aa43-3b4018921350	4	kim	default	\N	0.5	\N	\N	t	f	f	f	completed	1	127	0	0	1	1	\N	\N	act	0.5	f	\N	2026-12-31 19:16:22.108896+00	2026-12-31 19:16:22.108896+00	2026-12-31 19:16:22.173218+00	2027-01-01 19:16:22.108896+00	\N	\N	\N	2026-12-31 19:16:22.173218+00	\N	f	\N	\N
01a2cd88-2831-7f0c-82ef-095918517719	5	kim	default	\N	0.5	\N	\N	t	f	f	f	blocked	1	127	0	0	1	1	viveka	The rule 'cap' requires `args.amount <= 1000`.	act	0.5	f	\N	2026-12-31 19:16:22.191808+00	2026-12-31 19:16:22.191808+00	2026-12-31 19:16:22.241021+00	2027-01-01 19:16:22.191808+00	\N	\N	\N	2026-12-31 19:16:22.241021+00	\N	f	\N	\N
01a2cd88-286e-7528-bb5c-4753f8b8594d	6	kim	default	\N	0.5	\N	\N	t	f	f	f	awaiting_approval	1	127	0	0	1	1	viveka	A refund over 100 needs a person.	escalate_to_human	0.5	f	\N	2026-12-31 19:16:22.252915+00	2026-12-31 19:16:22.252915+00	2026-12-31 19:16:22.2893+00	2027-01-01 19:16:22.252915+00	2027-01-01 19:16:22.252915+00	\N	\N	2026-12-31 19:16:22.2893+00	\N	f	\N	\N
01a2cd88-28a3-7348-95b3-f06252534450	7	kim	default	\N	0.5	\N	\N	t	f	f	f	completed	1	127	0	0	1	1	\N	\N	act	0.5	f	\N	2026-12-31 19:16:22.305735+00	2026-12-31 19:16:22.305735+00	2026-12-31 19:16:22.343277+00	2027-01-01 19:16:22.305735+00	\N	\N	\N	2026-12-31 19:16:22.343277+00	\N	f	\N	\N
01a2cd88-28e0-7894-aad7-12cc42c6bce7	8	kim	default	\N	0.5	\N	\N	t	f	f	f	completed	2	127	0	0	1	1	\N	\N	act	0.5	f	\N	2026-12-31 19:16:22.366939+00	2026-12-31 19:16:22.429574+00	2026-12-31 19:16:22.447448+00	2027-01-01 19:16:22.366939+00	\N	\N	\N	2026-12-31 19:16:22.447448+00	\N	f	\N	\N
\.


--
-- Data for Name: sentences; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.sentences ("position", start, stop, lead, realm, person, role, current, weight, change, gist, keywords, subjects, embedding, situations, ends) FROM stdin;
4096	0	22	0	kim		fact	f	0.2549092945127434	0.011	-8436506460790453205	{215437,1104358,2247854}	[0.009002686,0.011001587,0.21594238,0.009002686,0.006000519,0.009002686,0.12805176,0.02999878,0.011001587,0.006000519,0.018005371,0.012001038,0.005001068,0]	[0.021316528,-0.026550293,0.0028896332,-0.03955078,0.023880005,-0.04324341,0.012039185,0.08483887,0.08276367,-0.0009498596,0.01826477,-0.010383606,0.028411865,-0.0056495667,-0.02558899,-0.035980225,0.039215088,0.019683838,-0.02029419,0.038909912,0.015853882,-0.028533936,0.028564453,-0.027359009,0.006378174,0.060028076,-0.046295166,0.031707764,-0.018493652,-0.07287598,-0.05795288,-0.038726807,0.026229858,0.02519226,0.056488037,-0.02760315,0.009933472,-0.00674057,0.024627686,-0.011001587,-0.05886841,-0.027282715,0.085998535,-0.0025596619,0.06958008,-0.01109314,-0.0012302399,-0.05279541,0.07989502,0.047088623,-0.012229919,0.008590698,0.06124878,0.075683594,-0.018722534,0.08605957,0.049194336,0.040740967,0.06817627,-0.01146698,0.02067566,0.0064315796,-0.009529114,0.057037354,-0.01713562,0.018325806,-0.06347656,-0.030822754,-0.053741455,0.06896973,-0.035583496,-0.0026302338,0.078125,0.03390503,0.023635864,-0.11053467,-0.034088135,-0.10839844,0.12780762,0.025985718,-0.03213501,0.015129089,0.016998291,0.07196045,-0.06335449,-0.0368042,0.0362854,0.07611084,-0.072265625,-0.049682617,0.049926758,0.039215088,-0.025344849,0.07293701,-0.08111572,-0.022994995,-0.00015997887,-0.049102783,-0.00037002563,0.07019043,-0.051879883,0.044647217,0.076416016,-0.011520386,-0.024887085,-0.037841797,-0.042114258,-0.08319092,-0.030319214,-0.056762695,-0.020523071,-0.00022995472,-0.04220581,0.047729492,0.0077400208,0.049224854,0.04220581,-0.08074951,-0.03668213,-0.05734253,0.05883789,-0.010513306,-0.033447266,0.018035889,-0.027999878,-0.050689697,0.068603516,-0,-0.048706055,-0.008773804,-0.03475952,0.08673096,0.08483887,-0.028915405,-0.029846191,0.06414795,0.053131104,0.043640137,0.0087890625,-0.0680542,-0.016403198,-0.039215088,0.03353882,-0.010391235,0.124816895,0.009170532,-0.08856201,0.026153564,0.04397583,-0.03768921,-0.0057411194,-0.040649414,0.007789612,0.052612305,-0.021224976,-0.09741211,0.028808594,0.010513306,0.01550293,0.046539307,-0.007369995,-0.017593384,-0.087524414,-0.05758667,-0.04348755,0.024673462,0.062805176,0.005420685,-0.07659912,0.051818848,0.10821533,-0.047546387,0.15002441,-0.0068092346,0.083862305,0.024536133,0.031036377,-0.04168701,-0.027526855,0.024093628,0.008323669,0.04043579,0.015167236,-0.123413086,0.010406494,-0.0340271,0.03778076,0.09307861,-0.025802612,0.021636963,-0.006061554,0.03010559,-0.028747559,-0.06439209,-0.075927734,-0.013267517,0.035125732,0.018630981,0.010368347,-0.09350586,0.036834717,0.033203125,-0.010902405,-0.05419922,-0.069885254,-0.032928467,-0.09484863,-0.05886841,0.013717651,-0.021957397,0.03414917,-0.040405273,0.08428955,-0.006210327,-0.060821533,-0.038238525,-0.031311035,0.08117676,-0.11248779,-0.06390381,0.02154541,0.0055618286,-0.015686035,0,0.009140015,-0.016616821,-0.05328369,-0.0090408325,0.0008997917,0.047821045,0.024246216,-0.04525757,-0.07562256,0.1340332,0.021514893,0.053588867,-0.02885437,0.02229309,0.13916016,0.034179688,-0.007549286,0.04232788,-0.029525757,-0.0003399849,0.033294678,-0.022033691,-0.05697632,0.11993408,0.08227539,0.03894043,0.02609253,-0.04586792,0.027069092,0.09313965,-0.18481445,-0.044036865,-0.049957275,0.049682617,0.10455322,-0.05847168,-0.084106445,-0.107421875,-0.0713501,-0.025146484,0.06512451,0.044433594,0.0072784424,0.09844971,0.026504517,-0.07373047,-0.041870117,0.04135132,-0.061767578,-0.06829834,-0.06222534,-0.03475952,0.04397583,-0.059753418,0.03918457,0.06707764,-0.056549072,-0.02809143,-0.004749298,-0.0022792816,0.0072784424,0.011932373,-0.021255493,0.068847656,0.030197144,0.064453125,0.0039787292,0.10290527,-0.03225708,0.04714966,-0.019042969,0.07824707,-0.0044784546,-0.020980835,-0.037353516,-0.0008702278,0.070373535,0.0519104,0.026504517,-0.03024292,-0.016189575,0.0033893585,0.009788513,-0.06323242,-0.019332886,-0.019515991,-0.003780365,0.051757812,-0.09173584,-0.072265625,-0.004589081,0.024642944,0.007949829,-0.0463562,-0.026824951,-0,-0.06286621,-0.014411926,0.05557251,-0.06756592,-0.012107849,-0.050445557,0.024902344,-0.0024204254,-0.024673462,-0.046051025,0.011413574,-0.0181427,0.10021973,0.039154053,0.109313965,0.035980225,-0.0085372925,-0.0003399849,-0.040740967,-0.042114258,0.044036865,-0.0423584,0.06378174,0.011627197,-0.00051021576,0.019592285,0.0070114136,0.105773926,0.035003662,0.0635376,0.0847168,-0.030792236,-0.03765869,0.016723633,0.054779053,0.003189087,0.007461548,-0.031677246,0.0206604,-0.04156494,-0.048187256,-0.05319214,-0.003610611,0.0519104,0.00029993057,-0.03515625,0.023635864,-0.039367676,0.043151855,-0.060180664,-0.056121826,-0.05142212,0.055908203,0.03527832,0.0043411255,-0.007369995,-0.035827637,-0.0027694702,-0.049072266,0.011192322,0.027328491,0.05508423,-0.13647461,-0.012489319]	\N	\N
8192	0	22	0	kim		fact	t	0.18403511973724335	0.007	2301639864875930266	{1104358,2247854,8629140}	[0.012001038,0.01499939,0.16796875,0.011001587,0.0069999695,0.012001038,0.054992676,0.039001465,0.013000488,0.0069999695,0.012001038,0.0069999695,0.0040016174,0]	[0.015083313,-0.012397766,-0.008850098,-0.037322998,0.013671875,0.022644043,-0.002609253,0.06524658,0.056152344,0.016677856,-0.003320694,0.027679443,-0.00233078,-0.027313232,-0.047088623,-0.039489746,0.0022506714,0.0317688,-0.076660156,0.035614014,-0.022323608,-0.01701355,0.016647339,-0.0034599304,0.055633545,0.023925781,-0.016494751,0.03427124,-0.015007019,-0.054473877,-0.072143555,0.0055618286,0.04333496,0.04336548,0.058654785,0.024795532,-0.0013504028,-0.016525269,0.04559326,0.0060691833,-0.07458496,-0.049041748,0.10522461,-0.020706177,0.06640625,0.001830101,-0.02293396,-0.033996582,0.113220215,0.027786255,0.015823364,-0.017852783,0.041748047,0.06304932,-0.036315918,0.048065186,0.039154053,-0.019577026,0.085876465,-0.013839722,-0.009231567,0.013900757,-0.0016002655,0.07891846,-0.04397583,0.034973145,-0.053375244,-0.011726379,-0.02772522,0.03778076,-0.037872314,-0.0054512024,0.07409668,0.04449463,-0.0030403137,-0.08331299,-0.037231445,-0.14050293,0.12976074,0.042541504,-0.0546875,0.029586792,-0.0015697479,0.09777832,-0.048706055,-0.0368042,0.04458618,0.09509277,-0.05657959,-0.043884277,0.05987549,0.046905518,-0.051635742,0.032196045,-0.1204834,-0.022781372,-0.030181885,-0.061065674,-0.008140564,0.061584473,-0.018447876,0.059753418,0.0637207,0.018722534,-0.0033493042,-0.031799316,-0.024887085,-0.025131226,-0.050689697,-0.059906006,-0.054595947,-0.0026493073,-0.03161621,0.052215576,-0.008979797,0.032470703,-0.002620697,-0.07885742,-0.06335449,-0.050445557,0.06896973,0.030654907,-0.00756073,0.050964355,-0.022125244,-0.026885986,0.0736084,-0,-0.035003662,-0.009552002,0.0038394928,0.043395996,0.09967041,-0.031066895,-0.0126571655,0.048065186,0.008430481,0.06939697,0.004058838,-0.03463745,-0.022506714,-0.06707764,0.07470703,0.022125244,0.09460449,0.014518738,-0.10748291,0.020553589,0.04586792,-0.042633057,-0.010620117,-0.047668457,-0.015670776,0.1005249,-0.029571533,-0.06958008,-0.008552551,-0.0019102097,-0.016036987,0.0859375,0.026138306,-0.025283813,-0.09399414,-0.028045654,-0.054382324,0.013893127,0.06854248,0.012672424,-0.034301758,0.049591064,0.04449463,-0.019561768,0.14526367,0.02961731,0.09576416,0.005138397,0.024917603,-0.019317627,-0.032592773,0.02218628,0.03604126,-0.0063591003,0.017333984,-0.12249756,-0.00030994415,0.01184082,0.03338623,0.09613037,0.0038394928,-0.0027503967,7.998943e-05,0.061828613,-0.027191162,-0.0881958,-0.04348755,-0.00932312,0.009849548,0.0023708344,0.0027008057,-0.09277344,0.038146973,0.043121338,-0.0340271,-0.03677368,-0.0748291,-0.04522705,-0.1340332,-0.07727051,0.046875,-0.024856567,0.038269043,-0.060424805,0.09881592,0.007987976,-0.069885254,-0.02949524,-0.026687622,0.058013916,-0.06323242,-0.10559082,0.0064888,0.015625,-0.03933716,0,0.026382446,-0.017303467,-0.048614502,-0.020736694,0.02848816,0.05126953,0.06311035,-0.028045654,-0.09008789,0.080444336,0.0004901886,0.08325195,-0.020584106,0.018096924,0.11035156,0.0602417,-0.012001038,0.04562378,-0.015823364,0.0008301735,-0.0036392212,-0.038879395,-0.109802246,0.11553955,0.09509277,0.05419922,0.027145386,-0.08538818,0.024551392,0.066467285,-0.17810059,-0.055755615,-0.025604248,0.050201416,0.083740234,-0.04788208,-0.07922363,-0.079589844,-0.0690918,-0.012336731,0.07299805,0.02949524,0.012062073,0.055358887,0.024353027,-0.09222412,-0.055908203,0.046722412,-0.0602417,-0.023910522,-0.033966064,-0.053222656,0.05697632,-0.061462402,0.03604126,0.0501709,-0.025299072,-0.04598999,-0.02923584,0.007499695,0.016937256,0.0051994324,-0.031234741,0.040740967,0.0121536255,0.08331299,0.01878357,0.09899902,-0.052642822,0.008628845,-0.010902405,0.06994629,-0.020965576,-0.04510498,-0.012672424,-0.011207581,0.0892334,0.08258057,0.03086853,-0.009811401,-0.032592773,-0.0011701584,-0.03643799,-0.025772095,-0.014961243,0.007987976,0.022537231,0.0390625,-0.079833984,-0.03567505,-0.0015201569,-0.0044517517,0.030319214,-0.0597229,-0.031829834,-0,-0.007949829,-0.043914795,0.04953003,-0.086242676,0.01637268,-0.06677246,0.06854248,0.009552002,-0.050811768,-0.03591919,0.054992676,-0.0463562,0.09851074,0.021621704,0.08557129,-0.023895264,-0.05267334,0.012107849,-0.046844482,-0.031707764,0.029525757,-0.03173828,0.07141113,0.039916992,0.029754639,0.005630493,0.018325806,0.10961914,0.028915405,0.06933594,0.0657959,-0.046813965,-0.047302246,0.004600525,0.07092285,0.054260254,0.017288208,-0.053375244,-0.0020809174,-0.030975342,-0.064941406,-0.103637695,-0.022247314,0.017242432,-0.020431519,-0.029541016,0.0015697479,-0.044891357,0.05255127,-0.0152282715,-0.053375244,-0.046783447,0.039154053,0.028015137,0.026611328,-0.000289917,0.011459351,-0.036834717,-0.042541504,0.011787415,0.041534424,0.034820557,-0.08538818,-0.0069999695]	\N	\N
16384	0	17	0	kim		fact	t	0.334	0.334	-2842775179591920200	{2226401,8738883,8989667}	[0.018005371,0.013000488,0.01600647,0.06298828,0.022994995,0.040985107,0.070007324,0.16601562,0.06100464,0.036010742,0.08502197,0.011001587,0.020996094,0]	[-0.1005249,0.009819031,0.006248474,-0.032348633,-0.033447266,-0.049102783,0.080200195,0.0129776,0.077819824,0.033813477,-0.06085205,-0.0011100769,-0.0013504028,-0.025878906,-0.027954102,-0.017425537,-0.03704834,-0.031280518,-0.004711151,-0.0066719055,-0.06689453,-0.002029419,-0.056365967,0.03970337,0.0009698868,-0.0541687,-0.02178955,0.022628784,-0.025421143,-0.10949707,0.05218506,0.019256592,0.09387207,-0.012489319,0.013427734,0.055725098,0.07763672,-0.036346436,0.034942627,-0.016036987,0.044311523,-0.013580322,-0.02708435,-0.041015625,-0.0050811768,0.04171753,0.0042495728,0.0670166,0.05593872,0.1015625,-0.005458832,-0.03100586,0.061950684,-0.011459351,-0.01878357,0.10321045,0.0725708,0.01713562,-0.0005002022,-0.0007300377,0.014579773,0.028625488,-0.016296387,0.12414551,-0.11932373,0.007850647,0.007671356,0.11242676,-0.18115234,-0.060516357,0.103881836,-0.07519531,-0.036895752,0.08850098,0.04864502,0.053527832,0.05419922,0.015136719,-0.014511108,-0.042053223,-0.026153564,-0.02947998,-0.012840271,0.0042915344,-0.021972656,0.01725769,0.043914795,0.002040863,0.13842773,0.01399231,-0.012489319,-0.010673523,0.059265137,-0.062194824,-0.0017795563,0.016433716,0.004070282,0.02519226,-0.014221191,0.07861328,0.009681702,0.047576904,-0.03353882,0.031082153,0.07080078,-0.05593872,0.044952393,0.027954102,0.038757324,0.0025405884,-0.03704834,-0.06506348,0.09307861,-0.014572144,0.03665161,0.006729126,-0.031066895,0.026275635,0.0848999,-0.10418701,-0.018035889,0.045562744,-0.037017822,-0.029510498,-0.10028076,0.047424316,0.031951904,-0,-0.06689453,0.024932861,0.046936035,-0.0435791,0.0004799366,0.029891968,0.012931824,0.09020996,-0.10626221,-0.024108887,0.003030777,-0.02204895,0.01977539,-0.048706055,-0.02998352,0.0077400208,0.014053345,0.02859497,-0.014320374,0.00016999245,-0.08581543,0.01626587,-0.013282776,0.057647705,0.077941895,0.013160706,-0.003419876,0.022323608,0.06585693,-0.008392334,0.055755615,-0.010421753,-0.024383545,0.0041618347,-0.03164673,0.047058105,-0.01689148,-0.0042915344,-0.04638672,0.06085205,0.023956299,0.003490448,-0.055633545,-0.033966064,-0.15893555,0.0473938,0.037902832,-0.012802124,0.11767578,0.048797607,-0.0048103333,0.007789612,-0.1060791,0.012290955,0.027664185,0.016403198,0.024734497,-0.035491943,0.10040283,-0.10888672,-0.004108429,-0.032073975,-0.013580322,0.039916992,-0.0927124,-0.031677246,0.012817383,-0.043182373,-0.04727173,0.007499695,-0.014152527,-0.006839752,-0.025787354,0.04196167,-0.08850098,0.041137695,-0.034973145,0.017074585,0.009880066,0.073791504,-0.010971069,-0.03753662,0.051940918,0.044647217,0.012107849,0.03845215,0.061157227,-0.005748749,-0.060913086,0.08392334,-0.022521973,0.027755737,-0.078552246,0.00088977814,0.025848389,0,-0.08679199,-9.000301e-05,0.023834229,-0.04168701,-0.039611816,0.015129089,0.06549072,0.08514404,0.06756592,-0.09069824,-0.015716553,0.057006836,-0.03967285,0.015220642,0.035888672,-0.02142334,0.06323242,-0.039245605,-0.0018701553,-0.06628418,-0.023956299,0.054901123,0.048309326,0.07788086,-0.023208618,0.04156494,-0.074645996,0.0065689087,-0.031463623,0.034210205,0.0064697266,-0.028213501,-0.08288574,0.0970459,-0.052856445,-0.053894043,-0.058380127,0.04156494,-0.035064697,-0.008590698,-0.011932373,0.024139404,0.07196045,0.0871582,0.02029419,-0.07299805,-0.038330078,-0.052825928,0.031951904,0.05303955,-0.10266113,-0.014183044,0.053131104,0.034851074,-0.044281006,0.039489746,0.08288574,0.016937256,0.018997192,-0.101867676,0.05404663,0.03161621,0.009552002,-0.0015697479,-0.06964111,0.021942139,-0.028396606,0.0036392212,0.07635498,-0.06768799,-0.029174805,-0.11981201,-0.1026001,-0.08880615,-0.01260376,0.06161499,-0.04232788,-0.0066986084,-0.031402588,-0.032806396,-0.042938232,0.009239197,-0.013458252,0.0395813,-0.03265381,-0.07836914,0.06604004,-0.1538086,0.027557373,-0.0049705505,-0.064575195,0.05380249,-0.0032997131,-0.009231567,-0.0647583,-0,-0.03086853,-0.11035156,0.039794922,0.037384033,0.021255493,-0.1194458,0.035583496,0.023162842,-0.0071411133,0.07574463,0.029724121,-0.0015697479,-0.013832092,0.03945923,0.027008057,-0.002840042,-0.030853271,0.020446777,-0.05722046,0.052246094,-0.01537323,0.089904785,0.035003662,-0.041656494,-0.006061554,0.014892578,0.0256958,-0.00869751,0.024353027,0.043121338,-0.015083313,0.07147217,-0.014930725,0.015945435,0.04598999,-0.033477783,-0.002380371,0.029418945,-0.045288086,0.0030002594,-0.04940796,0.018569946,0.009239197,-0.01007843,-0.057128906,0.024520874,-0.046173096,0.032287598,0.04748535,-0.08239746,-0.03274536,0.040130615,0.050354004,0.016860962,-0.043395996,-0.10028076,0.0102005005,0.0055007935,-0.017044067,-0.012687683,-0.0012798309,-0.06414795,0.14135742,-0.013046265]	\N	\N
24576	0	12	0	kim	kim	fact	t	0.97412109375	0.045	-703073044947430106	{1521931,6942953}	[0,0,0,0,0,0.9741211,0,0,0,0,0,0,0,0]	[-0.017410278,0.0151901245,0.06463623,0.024093628,-0.010032654,0.01146698,0.13720703,-0.095825195,0.025482178,0.05279541,0.040039062,-0.005519867,-0.01348114,0.045959473,0.028717041,0.105895996,0.015533447,-0.03363037,-0.06665039,-0.05419922,-0.057647705,0.048919678,0.064819336,-0.0016899109,-0.010513306,0.018875122,-0.05657959,-0.051574707,-0.029785156,-0.060577393,-0.005420685,0.040985107,-0.045959473,-0.047912598,-0.026184082,0.022033691,-0.032348633,-0.056549072,0.15136719,0.0064697266,-0.07104492,-0.07489014,-0.0131073,0.008148193,-0.06878662,0.06726074,0.03427124,0.053863525,0.12670898,-0.06951904,0.0491333,0.06011963,0.005050659,0.027359009,0.025726318,-0.06188965,0.10949707,0.019866943,0.008033752,-0.03390503,0.07611084,0.049621582,0.010192871,0.050445557,-0.04220581,-0.034576416,-0.079711914,0.045837402,0.088134766,0.039916992,-0.059539795,0.051513672,-0.049987793,0.05822754,-0.020309448,0.093811035,0.09033203,-0.09423828,0.047943115,0.031829834,-0.09106445,-0.12133789,-0.012687683,0.047790527,0.011207581,-0.05340576,0.05505371,0.019454956,-0.06427002,0.022415161,-0.038116455,-0.027862549,0.10083008,-0.01637268,-0.07849121,-0.0143966675,-0.06652832,-0.015007019,0.020141602,0.115234375,-0.024627686,0.019012451,0.02835083,0.0011196136,0.004878998,-0.070739746,-0.09008789,0.015068054,0.053009033,0.027420044,-0.0074501038,0.104003906,-0.0010499954,0.1340332,-0.054473877,0.023208618,-0.014602661,0.021133423,0.09802246,0.032409668,0.04937744,0.027618408,-0.0012798309,0.035186768,-0.0077705383,-0.040405273,-0.020065308,-0,0.011383057,0.016342163,0.03781128,0.06958008,-0.004119873,0.058776855,-0.07904053,0.049743652,-0.010223389,-0.06958008,-0.06506348,0.026062012,-0.01725769,0.0031204224,-0.021331787,0.044647217,0.0178833,-0.018112183,0.061401367,-0.0082092285,-0.0519104,-0.02923584,-0.015060425,0.015289307,0.04925537,0.001709938,0.074523926,0.017288208,-0.001950264,0.0231781,0.10253906,-0.061035156,0.072753906,0.043670654,0.0031204224,-0.047332764,0.00248909,-0.00995636,-0.052337646,-0.08496094,0.007972717,0.07446289,0.04244995,0.09680176,0.079589844,-0.0075912476,-0.051971436,0.0368042,-0.015731812,-0.04586792,0.020874023,0.04397583,0.0027809143,0.035705566,0.0032100677,-0.03778076,0.074279785,-0.05319214,-0.07989502,-0.033721924,0.006980896,0.030075073,-0.051330566,0.02444458,0.04498291,0.046325684,-0.03652954,0.03286743,-0.032958984,-0.039398193,-0.04071045,-0.053100586,0.039031982,-0.009887695,-0.09069824,-0.038330078,0.026351929,-0.017211914,-0.0152282715,-0.06945801,0.048309326,-0.061340332,-0.064331055,0.017745972,0.041381836,-0.019515991,-0.036071777,-0.09918213,0.031677246,0.0064201355,-0.024627686,-0.037475586,0.049102783,-0.024505615,-0.13549805,0,-0.030532837,-0.0041885376,0.075683594,-0.018127441,-0.02583313,-0.035614014,-0.011657715,0.00068998337,-0.05834961,0.05682373,-0.06359863,-0.018875122,0.06817627,0.01235199,0.012413025,0.004699707,0.041656494,-0.006538391,0.0209198,0.001830101,-0.11791992,0.07324219,0.0064201355,0.007160187,-0.0473938,0.02557373,-0.04559326,0.0541687,-0.013397217,-0.057617188,-0.012489319,-0.1427002,-0.043121338,-0.13098145,0.029373169,-0.056274414,-0.027816772,-0.06756592,0.008857727,0.02003479,-0.06011963,-0.004989624,-0.010032654,-0.044189453,0.0552063,0.048583984,-0.024841309,0.0690918,-0.052612305,0.062683105,-0.037841797,-0.0519104,-0.027633667,-0.06817627,-0.004878998,0.021209717,-0.00995636,0.042907715,0.021194458,-0.054260254,0.00040006638,0.008613586,0.018966675,0.16149902,-0.048919678,-0.004650116,-0.037994385,0.0074005127,-0.057891846,-0.032440186,0.038879395,-0.014457703,-0.06970215,-0.018920898,-0.05291748,0.026748657,-0.047607422,-0.01902771,-0.004890442,0.05368042,-0.10003662,0.041015625,0.0010299683,0.08502197,0.06512451,-0.01838684,-0.026611328,-0.0040397644,-0.007068634,0.020217896,-0.04373169,0.07208252,-0.013893127,-0.036956787,0.013908386,-0,-0.025024414,-0.005039215,0.09350586,-0.014556885,0.10253906,0.037628174,0.023040771,-0.0046310425,-0.0038108826,0.009178162,0.03363037,0.027938843,-0.018737793,-0.0014696121,0.118896484,-0.016418457,0.10290527,-0.06738281,-0.0038890839,0.035339355,-0.049072266,0.09387207,0.028442383,0.01701355,-0.009841919,-0.018722534,0.08129883,-0.008872986,-0.0057907104,0.10131836,0.026168823,0.07647705,0.0071983337,0.0011501312,-0.12548828,-0.02418518,-0.026626587,0.00080013275,0.018615723,0.030227661,-0.013298035,0.06616211,0.007358551,-0.012069702,-0.019622803,-0.015548706,0.09063721,0.022354126,-0.014953613,0.05380249,-0.06011963,0.0146865845,0.022216797,0.031066895,0.024490356,-0.04916382,-0.040771484,-0.017303467,0.027069092,0.014427185,0.04135132,-0.056365967,-0.031402588,-0.07635498]	\N	\N
28672	0	24	0	kim	kim	instruction	t	0.5591598034471045	0.035	8177778156199855509	{1935525,3733342,5944816}	[0.024002075,0.010002136,0.008003235,0.5058594,0.010002136,0.012001038,0.024002075,0.035003662,0.012001038,0.020004272,0.22998047,0.01600647,0.016998291,0]	[-0.05392456,0.0758667,0.014663696,-0.024841309,-0.03314209,0.004180908,0.05496216,0.06591797,0.10168457,0.00037002563,0.04663086,-0.009986877,-0.023864746,0.0063209534,-0.019821167,-0.022949219,0.034240723,0.005870819,-0.03857422,-0.049438477,-0.01737976,-0.06378174,0.078125,0.012710571,-0.0016498566,-0.08129883,0.0110321045,0.016540527,0.053588867,-0.046417236,0.012649536,0.13989258,-0.02015686,0.015159607,-0.062683105,0.04458618,0.040618896,-0.09515381,-0.005531311,0.02583313,-0.09069824,-0.03967285,-0.06707764,-0.065979004,0.028930664,0.019744873,-0.016418457,0.035003662,0.04699707,-0.008636475,-0.048706055,0.007850647,-0.059051514,0.0128479,0.074401855,-0.0057792664,-0.009979248,0.03189087,0.05819702,0.04196167,-0.0066986084,0.029251099,-0.07470703,0.1060791,0.025878906,-0.05493164,1.001358e-05,0.06048584,-0.123535156,0.13916016,-0.047210693,-0.017745972,0.09643555,0.03475952,0.036865234,0.0055389404,-0.013313293,-0.02268982,-0.005619049,-0.022750854,0.0052108765,-0.028900146,0.011291504,-0.0051498413,0.117248535,0.02243042,0.06124878,0.05206299,0.038391113,-0.027679443,-0.10369873,0.0022697449,0.026550293,0.06878662,-0.03161621,-0.0054397583,0.021820068,0.015571594,-0.084350586,0.09564209,0.021606445,-0.0037994385,0.018493652,0.080566406,-0.07672119,0.025009155,0.0004901886,0.0119018555,0.04864502,-0.08880615,-0.044281006,-0.02897644,0.066833496,-0.031402588,-0.04547119,-0.007888794,0.007671356,-0.05114746,-0.004421234,-0.06323242,-0.039031982,0.06323242,-0.04763794,-0.039215088,-0.019470215,-0.00063991547,0.06323242,-0,-0.0067481995,0.04147339,0.07434082,-0.013717651,-0.06903076,-0.04547119,-0.085876465,0.0769043,0.008346558,0.0021190643,-0.0016002655,-0.03652954,-0.05810547,0.03741455,0.03540039,0.042541504,0.024749756,0.037261963,-0.023406982,-0.053497314,0.026992798,0.0027198792,0.041900635,0.07476807,0.068481445,-0.012229919,0.040405273,-0.07904053,-0.019805908,0.032958984,-0.010017395,-0.045440674,-0.03591919,0.0129776,-0.019348145,-0.0027999878,-0.013412476,-0.025985718,-0.019683838,0.027114868,0.01689148,-0.04800415,-0.007873535,0.064086914,0.043426514,0.020050049,0.011512756,-0.068847656,0.051483154,-0.007171631,-0.05001831,0.0066490173,-0.05267334,-0.039215088,0.03173828,0.101257324,-0.0035800934,-0.033721924,-0.041290283,-0.032073975,0.06298828,-0.019989014,0.0077590942,0.013442993,-0.08605957,0.028152466,-0.01977539,0.02418518,0.11602783,-0.097229004,-0.088134766,0.026107788,0.04473877,0.05819702,0.025527954,0.07696533,0.00674057,0.010108948,0.074523926,-0.04827881,-0.020355225,-0.037506104,-0.02330017,0.033325195,0.02468872,0.045806885,0.10101318,-0.057159424,0.002450943,0.07080078,-0.059753418,-0.03604126,0.047424316,-0.07055664,-0.06842041,0,0.03161621,0.00440979,-0.06414795,0.08001709,0.008872986,0.043548584,-0.058532715,0.06866455,0.06335449,0.013519287,-0.022094727,-0.08013916,0.049468994,-0.04562378,-0.008117676,0.015670776,-0.043395996,-0.066589355,0.010688782,0.060577393,-0.14318848,0.03111267,-0.01197052,0.021362305,-0.0446167,0.021835327,0.039154053,-0.013069153,-0.11065674,-0.026245117,-0.012161255,0.000579834,-0.03692627,0.016952515,-0.05911255,0.078430176,0.06945801,-0.027191162,-0.0016698837,0.1381836,-0.049468994,-0.046081543,0.020690918,0.07543945,0.009376526,-0.04663086,-0.04043579,-0.096069336,-0.053649902,-0.016540527,0.011772156,0.037017822,-0.029266357,-0.068237305,0.042633057,0.06964111,-0.023422241,-0.053344727,-0.13391113,-0.02204895,0.021896362,0.047851562,0.01423645,0.00818634,0.020446777,0.01838684,-0.11853027,0.064697266,0.03060913,-0.04309082,0.09991455,-0.024795532,-0.016952515,0.08276367,-0.10900879,-0.024047852,-0.0010795593,-0.041534424,-0.021972656,0.002729416,-0.13989258,-0.031463623,-0.053619385,0.03918457,-0.079711914,-0.024353027,0.009750366,-0.090026855,0.10131836,-0.04043579,-0.00982666,0.0064811707,-0.016738892,-0.04296875,0.060760498,-0,-0.010017395,0.072509766,0.038757324,0.01625061,0.011962891,-0.113220215,0.022613525,-0.01802063,-0.030456543,0.020568848,-0.048828125,0.07080078,-0.055633545,-0.08441162,0.04345703,0.051116943,0.04812622,0.014022827,-0.07312012,0.014808655,0.022537231,0.09881592,-0.019485474,0.0124435425,-0.032104492,0.01058197,-0.033325195,-0.011177063,0.003080368,-0.020843506,0.0043182373,0.015083313,-0.049560547,-0.06750488,-0.020858765,0.05697632,0.00064992905,-0.017333984,0.059143066,0.0025901794,0.10522461,0.036743164,-0.0053710938,-0.018997192,-0.0012102127,0.077697754,0.027450562,-0.035491943,0.021224976,-0.039642334,-0.0637207,0.015159607,-0.014793396,0.072143555,0.046936035,0.062927246,-0.087524414,0.0013303757,0.059783936,-0.0015897751,0.048980713,0.103393555,0.09509277,-0.05404663]	\N	\N
32768	0	15	0	kim		fact	t	0.194	0.194	-5040177375624860986	{3122534,9615448}	[0.0020008087,0.0020008087,0.0030002594,0.0040016174,0.0040016174,0.0069999695,0.010002136,0.0030002594,0.0040016174,0.0040016174,0.0040016174,0.0040016174,0.0040016174,0]	[-0.027282715,0.021438599,0.06726074,-0.03729248,0.022323608,-0.0022792816,0.016952515,-0.024307251,-0.051483154,0.079956055,0.061798096,-0.017486572,-0.011749268,-0.01689148,-0.07165527,-0.032470703,-0.11767578,0.012382507,-0.046936035,0.05230713,0.07873535,-0.050598145,-0.03326416,0.030944824,0.07672119,0.06665039,-0.034820557,0.059417725,-0.06402588,-0.05239868,0.027709961,0.09472656,-0.09063721,-0.034423828,0.0055999756,0.036132812,-0.05859375,-0.110839844,0.024658203,0.01928711,-0.07489014,-0.020812988,-0.014007568,0.048065186,-0.0013303757,-0.0073394775,0.052124023,-0.04156494,0.051483154,-0.010650635,0.03427124,-0.005580902,-0.0068511963,0.060302734,0.051116943,0.11773682,0.037261963,0.10296631,-0.0036697388,-0.041259766,0.057647705,-0.00043988228,0.0032806396,0.038360596,-0.040008545,0.017150879,-0.06500244,-0.116760254,0.012710571,-0.026885986,-0.00058984756,-0.025924683,0.014099121,0.06488037,-0.026901245,0.035614014,0.021072388,-0.0020198822,-0.10870361,0.05633545,-0.04638672,-0.056884766,-0.0039787292,0.09411621,0.059051514,-0.020385742,0.09869385,0.10797119,0.016983032,-0.030059814,-0.044311523,0.010658264,0.057159424,-0.022232056,-0.033050537,-0.008102417,0.026031494,-0.025650024,0.01133728,0.11975098,0.03656006,0.016281128,-0.08306885,-0.025421143,0.0126571655,-0.022979736,0.051116943,0.13000488,-0.013618469,-0.058654785,-0.014389038,0.020523071,-0.0047416687,0.09246826,0.025360107,-0.048980713,0.03881836,-0.031311035,-0.01939392,-0.054260254,0.052642822,0.072265625,0.020767212,0.079956055,-0.049438477,-0.0637207,0.012992859,-0,-0.053131104,0.052734375,-0.01675415,-0.1685791,0.06970215,0.026687622,0.08074951,0.11071777,0.00092983246,-0.015701294,0.065979004,0.05657959,0.037384033,-0.013320923,-0.07824707,0.04135132,0.06323242,0.03765869,0.008056641,-0.040283203,-0.016967773,-0.013893127,0.018310547,-0.034851074,-0.04559326,-0.029434204,-0.017456055,0.007499695,0.05899048,-0.00630188,0.03933716,0.022018433,0.054504395,-0.007896423,0.013763428,-0.021850586,0.048187256,-0.02671814,-0.06451416,0.016174316,-0.057037354,0.07525635,-0.0050315857,0.08673096,0.031051636,0.019042969,-0.013999939,0.0025501251,0.008293152,-0.066101074,-0.026687622,0.048919678,0.025283813,0.054779053,-0.0035495758,0.014167786,0.0023002625,-0.01802063,0.05328369,-0.04232788,0.07287598,-0.04736328,-0.04586792,0.004749298,-0.027053833,-0.032440186,0.03112793,0.028152466,-0.11254883,-0.08081055,-0.047790527,0.034454346,-0.04373169,0.023071289,-0.059692383,-0.012680054,-0.048797607,-0.043304443,-0.026000977,-0.06329346,-0.028335571,-0.07055664,-0.0009899139,-0.013366699,-0.00046992302,-0.020614624,0.05441284,0.021972656,-0.06628418,0.030303955,-0.016036987,-0.038391113,0.026870728,-0.057647705,0.033172607,0,0.008506775,-0.011978149,-0.09307861,-0.007896423,0.014633179,0.03173828,0.0071487427,0.014541626,-0.019195557,0.011276245,0.005039215,-0.027709961,0.045135498,-0.017211914,0.053497314,-0.029388428,-0.048309326,0.013046265,-0.00020003319,0.054351807,0.06652832,0.056518555,0.0418396,-0.04977417,-0.13977051,0.039154053,0.040283203,-0.046417236,-0.08288574,0.0099105835,0.04058838,-0.07446289,-0.08502197,0.024719238,0.10089111,0.018310547,-0.05105591,-0.09375,-0.06915283,0.08679199,0.07562256,0.041870117,0.07318115,-0.058532715,-0.038482666,-0.030792236,-0.038146973,-0.084350586,0.07110596,0.022994995,-0.019332886,-0.07122803,0.05419922,-0.0019798279,-0.035308838,0.010597229,0.05102539,-0.026733398,-0.0014896393,0.0027198792,-0.0053215027,-0.015327454,0.011360168,0.06488037,-0.033294678,0.032165527,0.060943604,-0.0027809143,0.08605957,0.009529114,0.021469116,0.068481445,-0.009277344,-0.015899658,0.12164307,0.04663086,-0.057678223,0.092163086,0.021911621,-0.0049209595,0.110961914,0.01524353,0.04534912,-0.0052108765,0.01512146,-0.13110352,0.017288208,-0.050811768,-0.08294678,-0.041229248,-0.1060791,-0.0052490234,0.025115967,-0.011436462,0.093566895,-0,-0.014602661,0.030792236,0.010276794,0.082458496,0.09295654,-0.0791626,-0.0051116943,0.06781006,-0.08099365,-0.066833496,0.03918457,0.0146484375,0.099243164,0.04345703,-0.034942627,-0.04159546,0.033447266,-0.0018701553,0.023971558,0.049560547,-0.049926758,-0.009933472,0.03427124,-0.055419922,0.04748535,0.0058403015,-0.0035800934,0.10217285,-0.04031372,0.034332275,0.023757935,0.0007801056,0.015350342,0.0008201599,-0.066833496,-0.091308594,-0.074401855,-0.0055503845,-0.010406494,-0.020248413,-0.0025596619,0.0009098053,-0.027877808,0.017333984,0.07458496,-0.06518555,0.028869629,-0.064697266,-0.025222778,0.019699097,0.020462036,-0.024963379,0.04800415,-0.023849487,0.014457703,-0.076293945,0.08544922,0.051757812,-0.11627197,0.022232056,-0.0023002625,-0.017227173,-0.017288208,-0.06036377]	\N	\N
36864	0	17	0	kim		fact	t	0.153	0.153	2490142313511227150	{6749965,9615448}	[0.006000519,0.005001068,0.0030002594,0.0040016174,0.008003235,0.012001038,0.008003235,0.010002136,0.036010742,0.0069999695,0.020004272,0.006000519,0.020004272,0]	[-0.050445557,0.038391113,0.0848999,-0.004989624,0.0435791,-0.02810669,0.06427002,-0.0118637085,-0.06298828,0.036193848,0.014419556,-0.06506348,-0.0058288574,-0.015258789,-0.11029053,-0.049346924,-0.048065186,0.06561279,-0.11016846,-0.04119873,-0.022445679,-0.046203613,-0.046325684,0.031402588,0.05810547,0.12054443,-0.0703125,0.02357483,-0.06173706,-0.06561279,0.06329346,0.049468994,-0.022659302,-0.070495605,0.032318115,0.030212402,-0.013397217,-0.024505615,-0.032409668,0.010566711,-0.033172607,-0.004009247,0.014099121,0.036193848,0.06964111,0.045654297,0.041931152,0.023666382,0.1161499,0.067871094,0.044311523,-0.05996704,-0.096069336,-0.022232056,0.034606934,0.08862305,0.038360596,0.06518555,0.021224976,-0.09313965,0.06311035,-0.05819702,-0.00522995,0.0357666,0.031143188,-0.0047302246,-0.052886963,0.018798828,-0.030303955,0.00093984604,0.016204834,0.012306213,-0.017105103,0.04156494,0.019454956,0.09246826,0.016433716,-0.0016298294,-0.056396484,0.10394287,-0.0692749,-0.08666992,0.012519836,-0.032684326,0.033416748,0.0010404587,0.05117798,0.0012702942,-0.0115737915,-0.0015897751,0.018692017,-0.05239868,0.14331055,-0.05987549,-0.05545044,0.017608643,0.012077332,-0.03793335,0.023834229,0.13769531,0.040802002,0.04196167,-0.010536194,-0.062469482,0.04925537,-0.020492554,0.057891846,0.08642578,-0.014587402,-0.05218506,-0.07067871,0.046905518,0.020492554,0.04800415,0.037994385,-0.048309326,-0.020889282,-0.017684937,-0.03302002,-0.10510254,3.9994717e-05,0.12988281,0.029937744,0.039093018,-0.049468994,-0.054229736,5.0008297e-05,-0,-0.01399231,0.059783936,0.014663696,-0.110839844,0.037475586,-0.009857178,0.055267334,-0.0034503937,7.998943e-05,0.05419922,0.039642334,0.105163574,-0.03933716,-0.010818481,-0.060455322,0.07904053,0.01776123,0.019561768,0.015083313,-0.03970337,0.003829956,-0.06109619,0.020263672,-0.003660202,0.041168213,-0.029006958,-0.009132385,-0.011482239,0.02166748,-0.032592773,0.030792236,0.052734375,0.016921997,-0.008338928,-0.039642334,0.003709793,0.039520264,-0.018478394,-0.051696777,-0.04788208,-0.025375366,0.006919861,-0.088134766,0.006511688,0.0115737915,-0.03552246,0.05999756,0.020324707,0.006378174,-0.008270264,-0.012252808,0.026870728,-0.0031700134,-0.015777588,-0.061065674,-0.024551392,0.014518738,-0.004940033,0.016082764,-0.0074691772,0.08068848,-0.08935547,-0.030075073,0.0137786865,-0.12719727,-0.033996582,0.058166504,-0.04144287,-0.035583496,0.007709503,-0.028045654,0.032440186,0.08892822,0.048217773,0.0035991669,0.00818634,-0.03024292,-0.011650085,-0.11236572,-0.047546387,0.012893677,-0.07562256,-0.030319214,0.06518555,0.071777344,0.041900635,0.04626465,-0.021270752,-0.008811951,-0.022964478,-0.04534912,-0.033477783,0.068237305,-0.03994751,0.03164673,0,0.0025100708,-0.005470276,-0.04272461,0.00081014633,-0.05419922,0.019500732,0.008033752,0.068847656,0.059143066,0.048797607,-0.04473877,-0.0042800903,0.12988281,0.021987915,0.015899658,-0.0026607513,0.07635498,-0.04321289,0.005821228,-0.06738281,-0.006099701,0.007080078,0.05899048,-0.0008201599,-0.08068848,0.048065186,0.0032196045,-0.02482605,-0.005908966,0.012756348,0.14416504,-0.058135986,-0.08294678,0.03741455,0.09075928,-0.06317139,-0.070129395,0.021026611,-0.00092983246,-0.004371643,0.09375,-0.0020008087,0.0058288574,0.017974854,0.031433105,-0.028213501,-0.0041503906,-0.15771484,0.06640625,0.020767212,-0.03643799,-0.058898926,0.064941406,0.03161621,-0.0025291443,0.07299805,0.11907959,-0.051452637,0.034484863,-0.026351929,-0.06640625,-0.007751465,-0.05014038,0.010032654,-0.042510986,0.00011998415,0.05810547,-0.09875488,0.06970215,-0.011619568,-0.042175293,0.07409668,-0.02645874,-0.05847168,0.10046387,0.0715332,-0.066223145,0.034118652,0.023712158,0.022979736,0.084106445,-0.062072754,0.07366943,0.024108887,-0.0058288574,-0.089416504,0.038970947,-0.014091492,-0.009712219,-0.014373779,-0.075683594,-0.031921387,0.067993164,0.058898926,0.03225708,-0,0.0104522705,-0.012306213,0.04220581,0.12054443,0.004081726,-0.05456543,0.01184082,0.12646484,-0.044036865,-0.027267456,-0.0020694733,-0.00069999695,-0.02293396,0.03152466,0.030441284,-0.0129470825,0.03768921,0.001660347,0.01687622,0.051116943,-0.024108887,0.0009198189,0.03515625,-0.036224365,0.001540184,0.0018596649,0.08099365,0.103637695,0.018325806,0.02368164,-0.0007801056,-0.054840088,0.02255249,-0.0021190643,-0.105651855,-0.16027832,0.014099121,0.0006299019,0.038848877,-0.0013504028,-0.024765015,-0.048065186,0.009162903,-0.015960693,-0.048828125,-0.044281006,0.0043792725,-0.120788574,0.029876709,-0.0102005005,-0.007408142,-0.012916565,0.042297363,-0.010726929,0.032287598,-0.037994385,0.007030487,0.03060913,-0.03439331,0.0017700195,-0.027893066,-0.09649658,-0.004261017,-0.048828125]	\N	\N
40960	0	18	0	kim		fact	t	0.259	0.259	421029691374772675	{6914141,9615448}	[0.0020008087,0.0010004044,0.0010004044,0.0010004044,0.0020008087,0.0020008087,0.0020008087,0.0030002594,0.0010004044,0.0020008087,0.0020008087,0.0010004044,0.0010004044,0]	[-0.13366699,-0.002210617,0.060394287,0.04638672,0.027999878,-0.034942627,-0.033599854,0.0132369995,-0.04763794,0.022277832,0.011817932,-0.06903076,0.0038890839,-0.03918457,-0.06124878,-0.089782715,-0.037139893,0.046966553,-0.029769897,-0.06781006,-0.039031982,-0.03857422,-0.025253296,0.07312012,0.050048828,0.074645996,-0.08459473,0.047851562,-0.06689453,-0.034454346,0.06665039,0.07141113,-0.024002075,-0.048614502,-0.0010299683,0.05819702,-0.008262634,0.009689331,0.0395813,0.041412354,0.016296387,-0.04534912,0.01133728,-0.005619049,0.026565552,-0.017791748,0.04840088,-0.063964844,0.13928223,0.02746582,-0.01852417,-0.037750244,-0.011672974,-0.048614502,0.03567505,0.059509277,0.15563965,0.017028809,0.05545044,0.056427002,0.016082764,-0.072387695,-0.0021705627,0.061309814,0.04852295,-0.03668213,-0.01576233,-0.066101074,-0.031311035,0.010856628,0.029296875,0.0061416626,0.0038394928,0.0058403015,-0.017730713,0.09320068,0.031280518,0.00068998337,-0.06329346,0.08337402,-0.065979004,-0.036865234,0.055511475,-0.02508545,-0.06652832,0.00687027,0.045288086,-0.036071777,0.09259033,-0.019195557,-0.019058228,-0.0015001297,0.08239746,0.028274536,-0.012863159,0.019607544,0.02255249,0.04067993,-0.03189087,0.09460449,-0.05807495,-0.020523071,-0.053131104,-0.080078125,0.043182373,-0.011932373,-0.021087646,0.07733154,-0.029693604,0.0039901733,0.041900635,0.06933594,-0.021560669,0.087402344,0.10406494,-0.0121536255,0.03817749,-0.04006958,-0.048828125,-0.075805664,0.011993408,0.044067383,0.020996094,-0.038208008,-0.03237915,-0.06365967,0.07397461,-0,-0.06591797,0.003080368,0.011077881,-0.082092285,0.11785889,-0.0002501011,0.047698975,0.031799316,0.033050537,0.050323486,0.059906006,0.113464355,-0.07324219,0.01574707,-0.05065918,-0.029037476,0.037261963,-0.00026988983,-0.04248047,-0.12188721,0.027801514,-0.07672119,-0.062927246,0.015007019,-0.038604736,0.025619507,0.024520874,-0.084472656,0.074401855,-0.039123535,0.05706787,0.06677246,0.04296875,0.046081543,-0.01927185,-0.04473877,0.036865234,0.030731201,-0.120788574,-0.056793213,-0.030197144,-0.00579834,-0.033355713,0.022140503,0.0063705444,-0.059539795,0.048431396,0.016967773,0.01727295,-0.005420685,0.06768799,0.08319092,0.04626465,0.10253906,0.00031995773,-0.007419586,0.038635254,-0.04940796,0.015220642,-0.0034008026,0.058624268,-0.025970459,0.030944824,0.1083374,-0.012016296,0.0049591064,0.022369385,-0.027709961,-0.0013599396,0.036224365,-0.0045814514,0.023651123,0.0076293945,0.05731201,-0.046051025,-0.032989502,-0.08392334,0.005821228,-0.094177246,-0.09423828,0.02418518,-0.089538574,-0.06903076,0.015899658,-0.0027809143,0.05130005,0.024398804,0.032928467,0.095581055,-6.0021877e-05,-0.1005249,-0.049468994,-0.0012197495,0.010269165,0.017044067,0,0.00566864,0.008972168,-0.040649414,0.03466797,-0.035339355,-0.02003479,0.07104492,0.053985596,0.015129089,0.025772095,-0.05078125,0.03062439,0.11767578,0.036468506,0.017715454,0.023880005,-0.034454346,0.020767212,-0.053344727,-0.046875,-0.01977539,-0.026824951,-0.02947998,-0.038482666,-0.040374756,0,-0.050201416,-0.020187378,-0.05795288,0.012016296,0.042999268,-0.043914795,-0.04626465,0.0068092346,0.06726074,-0.010803223,-0.062683105,-0.01171875,-0.01725769,0.015342712,0.027313232,-0.008773804,0.012161255,0.05114746,-0.009689331,-0.03717041,0.02798462,-0.10784912,0.06616211,0.056121826,-0.03250122,-0.0020198822,0.06549072,0.044769287,-0.026351929,0.0491333,0.064575195,-0.110839844,-0.012817383,-0.02230835,0.031341553,-0.00075006485,-0.049316406,0.059417725,0.04498291,-0.015960693,0.03793335,-0.0435791,0.059570312,0.023040771,0.08532715,0.060302734,0.045043945,-0.039245605,0.10070801,0.041137695,-0.06842041,0.05480957,-0.034088135,0.0073013306,0.09173584,-0.035827637,0.09631348,0.0014295578,-0.0074386597,-0.034240723,0.083740234,0.023376465,0.05026245,-0.016586304,-0.016342163,-0.060516357,0.053344727,-0.023880005,0.016601562,-0,-0.049072266,0.034576416,0.0287323,0.096069336,0.07354736,-0.00233078,0.0056991577,0.039794922,-0.07330322,0.017349243,-0.012046814,0.007381439,-0.051696777,0.0881958,-0.00248909,-0.072631836,0.023773193,0.07019043,0.013633728,0.06567383,-0.04296875,-0.034362793,0.09136963,-0.029754639,-0.05886841,0.0067481995,-0.009773254,0.06451416,-0.008346558,0.08331299,-0.016098022,0.009002686,0.027236938,-0.030731201,-0.09906006,-0.05029297,-0.03540039,0.042785645,0.0005002022,0.03314209,-0.11126709,-0.07513428,-0.040740967,0.0006299019,-0.090148926,-0.021881104,-0.12902832,-0.11413574,0.004070282,0.026123047,-0.0045700073,-0.024490356,0.04888916,-0.021255493,0.031951904,-0.024002075,-0.0030994415,0.04763794,-0.101867676,0.029846191,-0.043395996,-0.06341553,-0.022140503,-0.056365967]	\N	\N
45056	0	6	0	kim		fact	t	0.5059430220093455	0.08	-6325662725717761435	{793276}	[0.011001587,0.022994995,0.011001587,0.040008545,0.0069999695,0.013000488,0.024993896,0.008003235,0.2290039,0.013000488,0.44702148,0.008003235,0.013999939,0]	[-0.103393555,0.11468506,0.025817871,0.046051025,0.05908203,-0.046417236,0.1274414,0.037719727,-0.00044989586,0.03366089,-0.062469482,-0.12585449,0.008216858,0.015609741,-0.04434204,0.023895264,0.004131317,0.09161377,-0.03475952,-0.023620605,-0.1385498,0.0126571655,-0.0011100769,-0.056549072,-0.0030403137,0.025894165,-0.00044989586,0.0067710876,0.009010315,-0.03756714,0.007461548,0.02407837,0.015640259,-0.038116455,0.024291992,-0.050964355,0.00093984604,-0.079956055,0.0014896393,0.04309082,0.015899658,-0.0993042,0.0074005127,0.031799316,-0.013717651,0.036834717,0.03793335,0.056030273,0.05319214,0.036102295,-0.008399963,-0.015167236,-0.04623413,0.009918213,-0.03387451,0.00030994415,0.008270264,0.02482605,0.06304932,-0.085998535,0.009353638,-0.029434204,-0.06793213,0.05130005,0.061676025,0.037353516,0.019638062,0.016143799,-0.07458496,-0.0619812,0.01486969,0.07476807,-0.01461792,-0.048309326,0.04626465,0.037750244,0.04788208,-0.033691406,0.02494812,-0.002670288,0.00016999245,-0.037719727,-0.05606079,0.021087646,-0.021392822,-0.016143799,0.087402344,0.058685303,0.0491333,-0.005180359,-0.03363037,-0.02468872,0.007320404,-0.047302246,-0.006008148,0.030578613,0.028198242,-0.059570312,-0.035705566,0.18615723,0.05014038,-0.0018396378,0.030563354,-0.06829834,0.0044403076,0.07342529,0.011238098,0.14550781,0.047027588,-0.005718231,-0.05596924,-0.04156494,-0.030349731,0.014312744,0.06347656,0.03390503,-0.02696228,0.012992859,0.064331055,-0.047027588,0.05267334,0.012298584,-0.09466553,-0.036376953,-0.11407471,-0.09631348,-0.004749298,-0,0.018005371,0.020996094,0.010307312,-0.061340332,0.024963379,0.02053833,0.022979736,0.068847656,-0.05291748,0.07098389,-0.05050659,-0.017074585,-0.03353882,0.034240723,0.023086548,0.04724121,0.05328369,-0.0075302124,-0.0074501038,0.029373169,-0.043151855,-0.022842407,0.07122803,0.02645874,-0.049804688,-0.024719238,0.031051636,-0.047332764,0.09265137,-0.016799927,-0.009292603,0.0017700195,0.06109619,0.023284912,-0.06970215,-0.027496338,0.04095459,0.00031995773,-0.006580353,-0.068725586,0.0069389343,-0.019927979,-0.08050537,-0.027694702,-0.00034999847,0.018295288,0.06933594,-0.034942627,-0.0146102905,0.022567749,0.019424438,0.038909912,-0.09039307,-0.03567505,-0.0042381287,0.014549255,0.06365967,0.010658264,0.025726318,-0.024398804,0.025665283,-0.070251465,0.020980835,-0.019454956,-0.10699463,0.02381897,0.0075912476,-0.11193848,0.0155181885,0.0769043,-0.024169922,0.02142334,0.09844971,0.04647827,-0.0143966675,0.02470398,0.0012702942,-0.02168274,-0.031280518,0.103393555,0.022979736,0.003929138,0.05130005,0.08642578,0.16723633,0.053894043,-2.002716e-05,-0.03894043,0.061340332,-0.032409668,-0.07348633,-0.014480591,0.048431396,-0.061950684,0.0087890625,0,-0.016189575,0.0034503937,-0.060577393,0.08013916,-0.037139893,-0.055633545,-0.029434204,0.04055786,0.07104492,0.062805176,-0.11199951,-0.02545166,0.057891846,0.007751465,0.089904785,-0.056640625,0.036987305,-0.030456543,-0.05267334,-0.016921997,-0.034118652,-0.034942627,0.035583496,-0.019180298,0.046661377,0.025314331,0.021774292,-0.034942627,0.0037002563,0.14782715,0.11029053,-0.02947998,-0.08215332,-0.09753418,-0.034179688,0.08514404,0.018569946,0.029693604,-0.011352539,-0.029785156,0.01689148,-0.026947021,0.017211914,0.062316895,0.044647217,-0.0440979,0.013717651,0.004169464,-0.03564453,0.012817383,-0.09576416,-0.017532349,0.027893066,-0.031219482,-0.081970215,-0.043518066,0.049926758,0.018157959,0.051361084,0.002910614,-0.03338623,0.04916382,0.03164673,0.0030002594,0.011421204,-0.023864746,0.041809082,-0.10522461,0.037384033,0.008056641,-0.08630371,0.038482666,-0.03591919,-0.02619934,0.058288574,0.030838013,-0.039764404,0.057495117,-0.012809753,-0.047668457,-0.022232056,-0.06549072,0.085510254,0.027740479,-0.0057296753,-0.029296875,0.0072784424,0.032165527,0.0063209534,-0.06323242,-0.016860962,0.022781372,0.025878906,-0.09313965,0.0012302399,-0,-0.025527954,0.01235199,0.04248047,0.026672363,0.0044784546,-0.039733887,-0.07757568,0.0037002563,0.0013399124,0.008773804,0.03010559,-0.017959595,0.06341553,0.031585693,0.042633057,0.040802002,-0.092041016,-0.04159546,-0.08673096,-0.00020003319,-0.054748535,0.011009216,-0.012840271,-0.034088135,-0.04937744,-0.0034999847,0.05657959,0.14172363,-0.011238098,0.024398804,-0.06677246,0.11608887,-0.05078125,-0.06933594,0.027679443,-0.12359619,-0.0362854,0.031829834,-0.029891968,-0.02204895,0.0206604,-0.005859375,-0.023208618,-0.0569458,-0.059020996,0.045196533,-0.04598999,0.0013399124,-0.02671814,0.0028095245,-0.0023002625,0.06097412,0.09710693,0.024993896,-0.035125732,0.0027008057,0.053985596,0.048797607,0.031097412,-0.0036697388,0.14746094,-0.098083496,0.023406982,-0.05718994]	\N	\N
49152	0	17	0	kim		fact	t	0.437	0.437	7888926097021318496	{3221117,9615448}	[0.0020008087,0.0010004044,0.0010004044,0.0020008087,0.0020008087,0.0020008087,0.013000488,0.0030002594,0.0010004044,0.0020008087,0.0010004044,0.0010004044,0.0020008087,0]	[-0.095336914,0.051086426,0.03503418,-0.037902832,-0.010009766,-0.00034999847,0.05014038,-0.018661499,-0.03866577,-0.039611816,-0.022384644,-0.10089111,-0.014503479,-0.026565552,-0.10784912,-0.053100586,-0.11505127,0.036712646,-0.05645752,-0.089660645,-0.06085205,-0.013206482,0.029312134,0.039916992,0.051239014,0.15588379,-0.005428314,0.07495117,-0.057495117,-0.0004799366,-0.00045990944,0.054229736,-0.113220215,-0.0826416,-0.0010595322,0.01651001,-0.027648926,-0.007949829,-0.0037593842,-0.029785156,-0.0024604797,-0.016983032,0.009712219,0.061157227,0.038482666,0.10119629,-0.03186035,-0.0423584,0.074279785,-0.041229248,0.026351929,-0.026550293,-0.034454346,0.04269409,0.013900757,-0.008842468,0.083740234,0.076049805,-0.0030899048,0.08929443,-0.03955078,-0.021957397,-0.05441284,0.08258057,0.06854248,-0.022766113,-0.09484863,0.0020503998,-0.004470825,0.051330566,0.072753906,-0.026794434,0.010131836,-0.025619507,-0.017608643,0.034179688,0.019592285,0.012710571,-0.06530762,0.09527588,-0.08807373,-0.028747559,-0.0013103485,0.029632568,-0.01663208,-0.00093984604,0.04812622,-0.019226074,0.066833496,-0.013397217,-0.013191223,0.017410278,0.042785645,0.01663208,-0.0076904297,0.03302002,0.04083252,0.0012102127,-0.009712219,0.14794922,-0.02748108,0.07458496,-0.12487793,-0.032989502,0.072021484,-0.018432617,-0.026641846,0.07299805,-0.003540039,-0.06274414,-0.039886475,0.022720337,0.019683838,0.06793213,0.036254883,-0.06994629,-0.033813477,-0.05706787,-0.101745605,-0.10882568,-0.02619934,0.046539307,-0.060516357,0.021255493,-0.019836426,-0.046417236,-0.045196533,-0,-0.08630371,0.028198242,0.085998535,-0.081970215,0.10119629,0.014541626,0.00920105,0.037994385,0.016418457,0.0769043,0.08892822,0.074645996,-0.07446289,-0.03567505,-0.06915283,0.0141067505,0.026763916,0.055725098,-0.006160736,-0.09661865,-0.029220581,-0.016952515,0.009857178,-0.017807007,-0.06378174,0.005180359,0.017990112,-0.024765015,0.04852295,0.0061302185,0.082336426,0.011833191,-0.017089844,-0.061462402,-0.056365967,-0.035095215,0.03994751,-0.016448975,-0.0259552,0.021514893,-0.026107788,0.056793213,-0.0035095215,0.06549072,0.019729614,-0.044189453,0.039916992,-0.019241333,0.06732178,-0.02935791,0.044067383,0.0110321045,0.03491211,0.03643799,-0.01373291,-0.019485474,0.026763916,0.04748535,0.020141602,0.0038890839,0.011802673,-0.03994751,-0.05609131,0.06439209,-0.035736084,-0.029907227,-0.019500732,-0.015090942,-0.017089844,-0.030715942,-0.033691406,0.034301758,0.057647705,0.015701294,-0.014816284,-0.044433594,-0.0036907196,-0.040161133,0.025344849,-0.031677246,0.022842407,-0.07519531,-0.038024902,0.027572632,0.042388916,0.0065307617,-0.0026397705,-0.0075302124,0.019622803,0.07757568,-0.0847168,-0.013397217,0.083740234,-0.049743652,0.01638794,0,-0.02760315,0.012466431,-0.08465576,-0.048950195,0.009246826,-0.035095215,0.029663086,0.040405273,0.057556152,0.05871582,-0.024108887,-0.0034294128,0.12658691,0.08508301,-0.02709961,-0.0072402954,-0.018341064,0.059814453,-0.051849365,0.022979736,0.009559631,0.025863647,0.05697632,0.015266418,-0.078063965,0.045959473,0.013343811,-0.054504395,0.02859497,-0.018692017,0.022140503,-0.043182373,-0.10534668,0.016448975,0.095703125,-0.02116394,0.061309814,-0.019058228,-0.08703613,0.05807495,0.079589844,-0.0020999908,0.010643005,-0.027572632,0.0541687,0.08911133,0.016586304,-0.09710693,0.04067993,0.05065918,-0.026245117,-0.066711426,0.030715942,0.052337646,0.0107803345,-0.046722412,0.07293701,-0.12976074,-0.05999756,-0.013641357,0.027160645,0.040527344,-0.012107849,0.045410156,-0.025054932,0.047058105,0.028411865,-0.0018997192,0.10809326,-0.015838623,-0.015838623,0.019989014,-0.024291992,-0.111572266,0.077819824,0.047576904,-0.09106445,0.103149414,-0.03338623,-0.0013103485,0.10723877,0.079711914,-0.01828003,-0.020599365,0.07299805,-0.107177734,0.068725586,-0.043273926,0.0052986145,0.042236328,-0.050628662,0.017700195,0.020477295,0.009536743,0.0058898926,-0,-0.08087158,0.021743774,0.081970215,0.09844971,0.08538818,-0.034240723,0.021728516,0.027618408,-0.03024292,-0.012039185,-0.038024902,0.013008118,0.07556152,0.012397766,-0.00945282,-0.004699707,-0.014953613,-0.025634766,0.024642944,0.051605225,-0.023971558,0.044189453,0.06555176,-0.014793396,-0.046875,-0.050476074,0.0703125,0.10601807,-0.020141602,0.06137085,-0.03414917,0.01146698,0.029434204,0.008758545,-0.048675537,-0.14538574,-0.012626648,0.030944824,0.011009216,0.018157959,-0.087768555,-0.009338379,-0.05130005,0.02468872,-0.0032405853,-0.014228821,-0.04611206,-0.0017900467,0.013641357,0.025756836,0.035461426,-0.0005698204,0.09136963,-0.015380859,0.06768799,0.038513184,0.03111267,0.027816772,-0.08514404,-0.023162842,-0.012207031,-0.021835327,0.01058197,-0.030471802]	\N	\N
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.sessions (hash, key_id, until) FROM stdin;
\.


--
-- Data for Name: standing_approvals; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.standing_approvals (id, realm, for_tenant, action, rules, terms, granted_by, granted_on, granted_at, until, ended_at, ended_by, ended_because) FROM stdin;
\.


--
-- Data for Name: store_items; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.store_items (id, scope, namespace, key, realm, value, ttl, expires_at, created_at, updated_at) FROM stdin;
1	kim	{notes}	tea	kim	{"cups":2}	\N	\N	2026-12-31 19:16:22.507034+00	2026-12-31 19:16:22.507034+00
\.


--
-- Data for Name: store_passages; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.store_passages (id, item_id, text, embedding, embedding_refused) FROM stdin;
1	1	{"cups": 2}	[0.02255249,0.11846924,0.01776123,0.0713501,-0.03778076,0.010429382,0.08343506,0.012687683,0.025115967,-0.064697266,-0.012268066,-0.072143555,-0.012435913,0.03439331,0.028884888,-0.035583496,-0.008460999,-0.04119873,0.0881958,-0.050109863,0.06732178,-0.034118652,0.07763672,0.03567505,0.019500732,0.099243164,-0.079956055,-0.008918762,0.022262573,0.012565613,-0.03540039,0.011444092,-0.049804688,0.038269043,0.023956299,-0.014213562,0.08514404,-0.048706055,0.047302246,-0.0005340576,0.046875,-0.041625977,-0.01398468,-0.0019044876,0.04434204,0.06311035,-0.03881836,0.03152466,-0.046722412,0.01940918,-0.08660889,-0.07293701,-0.034729004,-0.014549255,0.083984375,-0.0028476715,0.007030487,0.011558533,0.010429382,0.075683594,0.018432617,-0.037475586,-0.12200928,0.093688965,-0.020309448,-0.05697632,-0.05557251,0.17883301,-0.067993164,0.10882568,0.036193848,0.087524414,0.05706787,-0.048553467,0.081970215,-0.032165527,0.050445557,-0.07324219,0.06793213,0.043640137,-0.105041504,-0.08355713,0.020050049,0.04309082,-0.008308411,0.005836487,-0.022460938,-0.14379883,-0.061523438,-0.023208618,-0.117126465,-0.03970337,0.087768555,0.04019165,0.0065574646,0.08215332,0.023605347,0.02961731,0.032226562,0.070251465,-0.035339355,0.072631836,0.074401855,-0.005695343,0.02557373,-0.022399902,-0.11193848,-0.045166016,0.05355835,-0.05633545,-0.017852783,-0.023223877,-0.087768555,0.010192871,-0.0881958,0.022506714,-0.043151855,-0.06573486,0.05557251,0.027832031,-0.0345459,-0.028900146,-0.062286377,-0.08911133,-0.06149292,-0.060272217,0.031433105,-0,0.00340271,-0.022033691,0.012229919,0.018829346,0.059143066,0.045562744,-0.02835083,-0.012886047,-0.04837036,-0.020751953,-0.03729248,0.012138367,-0.033111572,0.05947876,0.048950195,-0.0574646,0.042816162,0.097595215,0.028549194,-0.020950317,-0.03515625,0.038116455,0.019973755,-0.030517578,-0.008399963,0.014892578,-0.026535034,-0.08319092,-0.04473877,0.035491943,0.048828125,0.029586792,0.03967285,0.026870728,-0.0791626,-0.057250977,0.016326904,0.008049011,-0.05886841,-0.034698486,-0.035186768,0.013191223,0.00028276443,0.0062408447,-0.06286621,0.06359863,0.06384277,-0.008628845,0.041381836,-0.022857666,0.044433594,0.009216309,-0.0124053955,0.05227661,0.06774902,-0.070007324,0.037750244,0.08148193,0.013282776,-0.046020508,0.013946533,0.09680176,0.07470703,0.0058403015,0.00076293945,-0.0022830963,-0.034179688,-0.007232666,0.07720947,-0.031234741,-0.066711426,0.040130615,-0.044067383,-0.020736694,-0.010551453,-0.041992188,0.07336426,-0.028289795,-0.01725769,0.023956299,-0.041778564,-0.052978516,-0.064697266,0.05230713,-0.04446411,0.070373535,-0.0028324127,-0.031555176,0.04827881,-0.020858765,-0.09832764,0.0030593872,0.0046691895,-0.07397461,-0.1315918,0,0.070129395,-0.023544312,-0.06726074,0.034179688,-0.006965637,-0.053833008,0.09466553,0.089538574,0.08538818,-0.0158844,0.027282715,0.00365448,-0.020751953,0.035949707,-0.062805176,-0.009086609,0.0012874603,-0.015541077,0.0423584,-0.018569946,0.001832962,-0.022079468,0.011444092,0.040100098,-0.05581665,0.00749588,0.07080078,-0.06008911,-0.1204834,0.014671326,0.031143188,-0.08605957,-0.017410278,0.03845215,0.018325806,-0.011764526,0.03137207,-0.0519104,-0.004219055,0.04244995,0.049621582,-0.0055160522,-0.036834717,0.13098145,0.062072754,-0.045532227,-0.034423828,-0.011306763,-0.049560547,0.008293152,-0.045959473,-0.09423828,-0.11279297,-0.003736496,-0.059692383,0.021743774,-0.025512695,-0.023345947,0.0043640137,0.018707275,-0.034851074,0.055603027,-0.076416016,0.025680542,0.062805176,-0.03186035,-0.13024902,-0.0037250519,-0.0067596436,-0.056427002,0.035583496,0.0546875,-0.013183594,0.050720215,-0.03164673,-0.036865234,-0.004425049,0.034454346,0.00033140182,0.031311035,-0.043518066,-0.004055023,0.02859497,0.03543091,0.05328369,-0.07525635,0.091430664,0.009254456,-0.048583984,0.036346436,0.06323242,0.029327393,0.04147339,0.11199951,0.02432251,-0,-0.08453369,-0.014511108,0.015930176,-0.004146576,0.010177612,-0.0126953125,-0.036071777,-0.024246216,-0.01675415,-0.010101318,0.045135498,0.04159546,-0.035308838,-0.034698486,0.013015747,0.0022068024,0.020126343,0.07348633,-0.051696777,-0.020828247,0.05609131,-0.03994751,0.006828308,0.020050049,0.00046896935,-0.02268982,-0.033721924,-0.027786255,0.027328491,-0.12182617,-0.0032100677,0.053588867,0.053833008,0.07293701,0.071777344,-0.011795044,-0.043640137,-0.047058105,-0.025054932,0.0062713623,-0.028808594,-0.099243164,-0.10864258,0.016937256,0.01360321,0.026473999,0.04650879,0.06439209,-0.02255249,-0.031585693,0.03540039,0.007865906,0.05001831,0.037902832,-0.008491516,-0.0044441223,0.016799927,-0.00630188,-0.0040245056,0.00970459,0.07244873,0.023727417,0.0793457,0.009155273]	f
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.tenants (id, name, params, approvers, changed_by, changed_at) FROM stdin;
1	acme	{}	{}	ops	2026-12-31 19:16:22.551523+00
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.tokens (day, spent) FROM stdin;
\.


--
-- Data for Name: tombstones; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.tombstones (id, realm, wording, session, stated_at, observations) FROM stdin;
\.


--
-- Data for Name: triplets; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.triplets ("position", realm, subject, predicate, object) FROM stdin;
16384	kim	Ines	owns	billing
\.


--
-- Data for Name: tunings; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.tunings (id, document, applied_at) FROM stdin;
1	{"max_oscillations":1}	2026-12-31 19:16:21.096379+00
\.


--
-- Data for Name: uses; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.uses (id, realm, session, positions, used_at) FROM stdin;
1	kim	chat	{16384}	2026-12-31 19:16:21.842084+00
\.


--
-- Data for Name: verdict_counts; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.verdict_counts (status, held_by, count) FROM stdin;
blocked	viveka	1
completed		3
awaiting_approval	viveka	2
\.


--
-- Data for Name: vitals; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.vitals (at, memories, coherence, vitality) FROM stdin;
2026-12-31 19:16:19.797628+00	0	1	1
\.


--
-- Data for Name: votes; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.votes (id, run_id, answered_by, approved, reason, covers, edited, void, answered_at, via, standing_id, escalated) FROM stdin;
1	01a2cd88-28e0-7894-aad7-12cc42c6bce7	ines	t	Only the lid	{}	t	f	2026-12-31 19:16:22.429574+00	\N	\N	{}
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: antahkarana; Owner: -
--

COPY antahkarana.webhooks (id, url, secret, events, realm, last_error, format, paused_until, disabled_at) FROM stdin;
\.


--
-- Name: audit_entries_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.audit_entries_id_seq', 18, true);


--
-- Name: changes_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.changes_id_seq', 3, true);


--
-- Name: cycle_jobs_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.cycle_jobs_id_seq', 4, true);


--
-- Name: documents_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.documents_id_seq', 1, true);


--
-- Name: early_answers_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.early_answers_id_seq', 1, false);


--
-- Name: embedder_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.embedder_id_seq', 1, true);


--
-- Name: observations_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.observations_id_seq', 1, true);


--
-- Name: partitions_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.partitions_id_seq', 12, true);


--
-- Name: policies_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.policies_id_seq', 1, true);


--
-- Name: runs_seq_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.runs_seq_seq', 8, true);


--
-- Name: store_items_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.store_items_id_seq', 1, true);


--
-- Name: store_passages_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.store_passages_id_seq', 1, true);


--
-- Name: tenants_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.tenants_id_seq', 1, true);


--
-- Name: threads; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.threads', 12, true);


--
-- Name: tombstones_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.tombstones_id_seq', 1, false);


--
-- Name: tunings_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.tunings_id_seq', 1, true);


--
-- Name: uses_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.uses_id_seq', 9, true);


--
-- Name: votes_id_seq; Type: SEQUENCE SET; Schema: antahkarana; Owner: -
--

SELECT pg_catalog.setval('antahkarana.votes_id_seq', 1, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: ask_timers ask_timers_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.ask_timers
    ADD CONSTRAINT ask_timers_pkey PRIMARY KEY (run_id, event, group_name);


--
-- Name: asks asks_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.asks
    ADD CONSTRAINT asks_pkey PRIMARY KEY (run_id);


--
-- Name: audit_contents audit_contents_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.audit_contents
    ADD CONSTRAINT audit_contents_pkey PRIMARY KEY (entry_id);


--
-- Name: audit_entries audit_entries_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY (id);


--
-- Name: audit_keys audit_keys_first_seq_key; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.audit_keys
    ADD CONSTRAINT audit_keys_first_seq_key UNIQUE (first_seq);


--
-- Name: audit_keys audit_keys_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.audit_keys
    ADD CONSTRAINT audit_keys_pkey PRIMARY KEY (key);


--
-- Name: changes changes_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (id);


--
-- Name: charges charges_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.charges
    ADD CONSTRAINT charges_pkey PRIMARY KEY (run_id, meter);


--
-- Name: console_url console_url_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.console_url
    ADD CONSTRAINT console_url_pkey PRIMARY KEY (only_row);


--
-- Name: contents contents_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY (run_id);


--
-- Name: cycle_jobs cycle_jobs_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.cycle_jobs
    ADD CONSTRAINT cycle_jobs_pkey PRIMARY KEY (id);


--
-- Name: cycles cycles_name_period_key; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.cycles
    ADD CONSTRAINT cycles_name_period_key UNIQUE (name, period);


--
-- Name: cycles cycles_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.cycles
    ADD CONSTRAINT cycles_pkey PRIMARY KEY (id);


--
-- Name: documents documents_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);


--
-- Name: documents documents_realm_name_key; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.documents
    ADD CONSTRAINT documents_realm_name_key UNIQUE (realm, name);


--
-- Name: early_answers early_answers_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.early_answers
    ADD CONSTRAINT early_answers_pkey PRIMARY KEY (id);


--
-- Name: embedder_failure embedder_failure_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.embedder_failure
    ADD CONSTRAINT embedder_failure_pkey PRIMARY KEY (id);


--
-- Name: embedder embedder_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.embedder
    ADD CONSTRAINT embedder_pkey PRIMARY KEY (id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.events
    ADD CONSTRAINT events_pkey PRIMARY KEY ("position", phrase);


--
-- Name: focuses focuses_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.focuses
    ADD CONSTRAINT focuses_pkey PRIMARY KEY (id);


--
-- Name: goals goals_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.goals
    ADD CONSTRAINT goals_pkey PRIMARY KEY (id);


--
-- Name: halts halts_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.halts
    ADD CONSTRAINT halts_pkey PRIMARY KEY (id);


--
-- Name: imported_notes imported_notes_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.imported_notes
    ADD CONSTRAINT imported_notes_pkey PRIMARY KEY ("position");


--
-- Name: impressions impressions_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.impressions
    ADD CONSTRAINT impressions_pkey PRIMARY KEY (run_id, pass_no, place);


--
-- Name: insights insights_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.insights
    ADD CONSTRAINT insights_pkey PRIMARY KEY (realm, kind);


--
-- Name: keys keys_hash_key; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.keys
    ADD CONSTRAINT keys_hash_key UNIQUE (hash);


--
-- Name: keys keys_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (id);


--
-- Name: ledger ledger_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (run_id);


--
-- Name: links links_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (source, target, kind);


--
-- Name: memories memories_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (id);


--
-- Name: memories memories_position_key; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.memories
    ADD CONSTRAINT memories_position_key UNIQUE ("position");


--
-- Name: objections objections_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.objections
    ADD CONSTRAINT objections_pkey PRIMARY KEY (run_id, rule, hold, shadow);


--
-- Name: observations observations_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.observations
    ADD CONSTRAINT observations_pkey PRIMARY KEY (id);


--
-- Name: outbox outbox_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


--
-- Name: partitions partitions_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.partitions
    ADD CONSTRAINT partitions_pkey PRIMARY KEY (id);


--
-- Name: partitions partitions_realm_of_documents_key; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.partitions
    ADD CONSTRAINT partitions_realm_of_documents_key UNIQUE (realm, of_documents);


--
-- Name: passages passages_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.passages
    ADD CONSTRAINT passages_pkey PRIMARY KEY (partition_id, "position", part);


--
-- Name: past_actions past_actions_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.past_actions
    ADD CONSTRAINT past_actions_pkey PRIMARY KEY (run_id);


--
-- Name: pieces pieces_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.pieces
    ADD CONSTRAINT pieces_pkey PRIMARY KEY ("position");


--
-- Name: policies policies_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (id);


--
-- Name: postings postings_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (partition_id, term, "position", part);


--
-- Name: reservations reservations_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (realm, likeness);


--
-- Name: run_embeddings run_embeddings_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.run_embeddings
    ADD CONSTRAINT run_embeddings_pkey PRIMARY KEY (run_id);


--
-- Name: runs runs_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


--
-- Name: sentences sentences_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.sentences
    ADD CONSTRAINT sentences_pkey PRIMARY KEY ("position", start);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);


--
-- Name: standing_approvals standing_approvals_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.standing_approvals
    ADD CONSTRAINT standing_approvals_pkey PRIMARY KEY (id);


--
-- Name: store_items store_items_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.store_items
    ADD CONSTRAINT store_items_pkey PRIMARY KEY (id);


--
-- Name: store_items store_items_scope_namespace_key_key; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.store_items
    ADD CONSTRAINT store_items_scope_namespace_key_key UNIQUE (scope, namespace, key);


--
-- Name: store_passages store_passages_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.store_passages
    ADD CONSTRAINT store_passages_pkey PRIMARY KEY (id);


--
-- Name: tenants tenants_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (id);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (day);


--
-- Name: tombstones tombstones_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.tombstones
    ADD CONSTRAINT tombstones_pkey PRIMARY KEY (id);


--
-- Name: triplets triplets_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.triplets
    ADD CONSTRAINT triplets_pkey PRIMARY KEY ("position");


--
-- Name: tunings tunings_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.tunings
    ADD CONSTRAINT tunings_pkey PRIMARY KEY (id);


--
-- Name: uses uses_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.uses
    ADD CONSTRAINT uses_pkey PRIMARY KEY (id);


--
-- Name: verdict_counts verdict_counts_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.verdict_counts
    ADD CONSTRAINT verdict_counts_pkey PRIMARY KEY (status, held_by);


--
-- Name: vitals vitals_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.vitals
    ADD CONSTRAINT vitals_pkey PRIMARY KEY (at);


--
-- Name: votes votes_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.votes
    ADD CONSTRAINT votes_pkey PRIMARY KEY (id);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);


--
-- Name: ask_timers_due; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ask_timers_due ON antahkarana.ask_timers USING btree (due_at) WHERE (NOT fired);


--
-- Name: asks_admitted_on_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX asks_admitted_on_idx ON antahkarana.asks USING btree (admitted_on);


--
-- Name: asks_approved; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX asks_approved ON antahkarana.asks USING btree (answered_at) WHERE approved;


--
-- Name: asks_realm_fingerprint_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX asks_realm_fingerprint_idx ON antahkarana.asks USING btree (realm, fingerprint);


--
-- Name: audit_contents_realm_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX audit_contents_realm_idx ON antahkarana.audit_contents USING btree (realm);


--
-- Name: audit_contents_run_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX audit_contents_run_id_idx ON antahkarana.audit_contents USING btree (run_id);


--
-- Name: audit_entries_sealed; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE UNIQUE INDEX audit_entries_sealed ON antahkarana.audit_entries USING btree (seq) WHERE (seq IS NOT NULL);


--
-- Name: audit_entries_unsealed; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX audit_entries_unsealed ON antahkarana.audit_entries USING btree (id) WHERE (seq IS NULL);


--
-- Name: changes_cycle_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX changes_cycle_id_idx ON antahkarana.changes USING btree (cycle_id);


--
-- Name: changes_realm_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX changes_realm_idx ON antahkarana.changes USING btree (realm);


--
-- Name: charges_counted; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX charges_counted ON antahkarana.charges USING btree (meter, key, COALESCE(claimed_at, reserved_until));


--
-- Name: charges_key_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX charges_key_idx ON antahkarana.charges USING btree (key);


--
-- Name: contents_memory; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX contents_memory ON antahkarana.contents USING btree (memory_id) WHERE (memory_id IS NOT NULL);


--
-- Name: contents_search; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX contents_search ON antahkarana.contents USING gin (antahkarana.trigrams(text)) WITH (gin_pending_list_limit='256');


--
-- Name: cycle_jobs_cycle_id_held_until_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX cycle_jobs_cycle_id_held_until_idx ON antahkarana.cycle_jobs USING btree (cycle_id, held_until);


--
-- Name: cycle_jobs_realm_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX cycle_jobs_realm_idx ON antahkarana.cycle_jobs USING btree (realm);


--
-- Name: cycles_open; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX cycles_open ON antahkarana.cycles USING btree (started_at) WHERE (on_workers AND (finished_at IS NULL));


--
-- Name: documents_realm_path_hash_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX documents_realm_path_hash_idx ON antahkarana.documents USING btree (realm, path_hash) WHERE (path_hash IS NOT NULL);


--
-- Name: early_answers_realm_fingerprint_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX early_answers_realm_fingerprint_idx ON antahkarana.early_answers USING btree (realm, fingerprint);


--
-- Name: events_realm_last_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX events_realm_last_idx ON antahkarana.events USING btree (realm, last);


--
-- Name: focuses_realm_until_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX focuses_realm_until_idx ON antahkarana.focuses USING btree (realm, until);


--
-- Name: goals_realm_status_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX goals_realm_status_idx ON antahkarana.goals USING btree (realm, status);


--
-- Name: halts_standing; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX halts_standing ON antahkarana.halts USING btree (id) WHERE (lifted_at IS NULL);


--
-- Name: imported_notes_realm_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX imported_notes_realm_idx ON antahkarana.imported_notes USING btree (realm);


--
-- Name: ledger_actions; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_actions ON antahkarana.ledger USING btree (realm, action, id) WHERE (action IS NOT NULL);


--
-- Name: ledger_done; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_done ON antahkarana.ledger USING btree (realm, claimed_at, run_id) WHERE (claimed_at IS NOT NULL);


--
-- Name: ledger_latest; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_latest ON antahkarana.ledger USING btree (realm, id) WHERE (action IS NOT NULL);


--
-- Name: ledger_lessons; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_lessons ON antahkarana.ledger USING btree (realm, action, id) WHERE (lesson IS NOT NULL);


--
-- Name: ledger_of_tenant; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_of_tenant ON antahkarana.ledger USING btree (split_part(realm, '/'::text, 1), run_id) WHERE (action IS NOT NULL);


--
-- Name: ledger_reports; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_reports ON antahkarana.ledger USING btree (agent, reported_at) WHERE (reported_at IS NOT NULL);


--
-- Name: ledger_rollbacks; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_rollbacks ON antahkarana.ledger USING btree (id) WHERE (rollback = 'open'::text);


--
-- Name: ledger_troubles; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_troubles ON antahkarana.ledger USING btree (agent, reported_at) WHERE (regret OR (outcome = 'failure'::text));


--
-- Name: ledger_twins; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_twins ON antahkarana.ledger USING btree (realm, likeness) WHERE (action IS NOT NULL);


--
-- Name: ledger_unreported; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX ledger_unreported ON antahkarana.ledger USING btree (claimed_at) WHERE ((claimed_at IS NOT NULL) AND (outcome IS NULL));


--
-- Name: links_target_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX links_target_idx ON antahkarana.links USING btree (target);


--
-- Name: memories_keys; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_keys ON antahkarana.memories USING btree (realm, key, occurred_at) WHERE (key IS NOT NULL);


--
-- Name: memories_once; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE UNIQUE INDEX memories_once ON antahkarana.memories USING btree (realm, wording, digest) WHERE (superseded_at IS NULL);


--
-- Name: memories_pending_jobs; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_pending_jobs ON antahkarana.memories USING btree (realm, "position") WHERE (pending_jobs <> 0);


--
-- Name: memories_pinned; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_pinned ON antahkarana.memories USING btree (realm) WHERE pinned;


--
-- Name: memories_reader_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_reader_idx ON antahkarana.memories USING btree (reader);


--
-- Name: memories_realm_occurred_at_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_realm_occurred_at_idx ON antahkarana.memories USING btree (realm, occurred_at);


--
-- Name: memories_realm_position_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_realm_position_idx ON antahkarana.memories USING btree (realm, "position");


--
-- Name: memories_realm_wording_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_realm_wording_idx ON antahkarana.memories USING btree (realm, wording);


--
-- Name: memories_sessions; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX memories_sessions ON antahkarana.memories USING btree (realm, session, "position") WHERE (session IS NOT NULL);


--
-- Name: objections_created_at_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX objections_created_at_idx ON antahkarana.objections USING btree (created_at);


--
-- Name: observations_created_at_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX observations_created_at_idx ON antahkarana.observations USING btree (created_at);


--
-- Name: observations_once; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE UNIQUE INDEX observations_once ON antahkarana.observations USING btree (realm, idempotency_key) WHERE (idempotency_key IS NOT NULL);


--
-- Name: observations_realm_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX observations_realm_id_idx ON antahkarana.observations USING btree (realm, id);


--
-- Name: observations_realm_session_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX observations_realm_session_id_idx ON antahkarana.observations USING btree (realm, session, id);


--
-- Name: outbox_webhook_id_due_at_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX outbox_webhook_id_due_at_idx ON antahkarana.outbox USING btree (webhook_id, due_at);


--
-- Name: passages_exact; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX passages_exact ON antahkarana.passages USING btree (partition_id) WHERE (NOT in_graph);


--
-- Name: passages_graph; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX passages_graph ON antahkarana.passages USING hnsw (((embedding)::public.halfvec(384)) public.halfvec_ip_ops) WHERE in_graph;


--
-- Name: passages_position_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX passages_position_idx ON antahkarana.passages USING btree ("position");


--
-- Name: passages_unembedded; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX passages_unembedded ON antahkarana.passages USING btree ("position", part) WHERE (embedding IS NULL);


--
-- Name: past_actions_allowed_at_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX past_actions_allowed_at_idx ON antahkarana.past_actions USING btree (allowed_at);


--
-- Name: past_actions_realm_claimed_at_run_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX past_actions_realm_claimed_at_run_id_idx ON antahkarana.past_actions USING btree (realm, claimed_at, run_id);


--
-- Name: past_actions_with_words; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX past_actions_with_words ON antahkarana.past_actions USING btree (run_id) WHERE has_words;


--
-- Name: pieces_document_id_place_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX pieces_document_id_place_idx ON antahkarana.pieces USING btree (document_id, place);


--
-- Name: reservations_run_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX reservations_run_id_idx ON antahkarana.reservations USING btree (run_id);


--
-- Name: runs_also_realms; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_also_realms ON antahkarana.runs USING gin (also_realms) WHERE (also_realms IS NOT NULL);


--
-- Name: runs_flagged; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_flagged ON antahkarana.runs USING btree (seq) WHERE flagged;


--
-- Name: runs_held_of_tenant; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_held_of_tenant ON antahkarana.runs USING btree (split_part(realm, '/'::text, 1), id) WHERE (wake_at IS NOT NULL);


--
-- Name: runs_idempotency; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE UNIQUE INDEX runs_idempotency ON antahkarana.runs USING btree (realm, idempotency_key) WHERE (idempotency_key IS NOT NULL);


--
-- Name: runs_in_session; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_in_session ON antahkarana.runs USING btree (realm, session, status, seq) WHERE ((status = ANY (ARRAY['queued'::text, 'running'::text])) AND (session IS NOT NULL));


--
-- Name: runs_joined; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_joined ON antahkarana.runs USING btree (seq) WHERE joined;


--
-- Name: runs_of_tenant; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_of_tenant ON antahkarana.runs USING btree (split_part(realm, '/'::text, 1), seq);


--
-- Name: runs_queued; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_queued ON antahkarana.runs USING btree (seq) WHERE (status = 'queued'::text);


--
-- Name: runs_realm_seq_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_realm_seq_idx ON antahkarana.runs USING btree (realm, seq);


--
-- Name: runs_refuted; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_refuted ON antahkarana.runs USING btree (realm, refuted_memory_id) WHERE (refuted_memory_id IS NOT NULL);


--
-- Name: runs_running; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_running ON antahkarana.runs USING btree (seq) WHERE (status = 'running'::text);


--
-- Name: runs_seq_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE UNIQUE INDEX runs_seq_idx ON antahkarana.runs USING btree (seq);


--
-- Name: runs_sleeping; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_sleeping ON antahkarana.runs USING btree (wake_at) WHERE (wake_at IS NOT NULL);


--
-- Name: runs_stopped; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX runs_stopped ON antahkarana.runs USING btree (status, seq) WHERE (status <> ALL (ARRAY['queued'::text, 'running'::text, 'completed'::text]));


--
-- Name: sentences_facts; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX sentences_facts ON antahkarana.sentences USING btree (realm, weight) WHERE (current AND (role = 'fact'::text));


--
-- Name: sentences_wishes; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX sentences_wishes ON antahkarana.sentences USING btree (realm) WHERE (current AND (role <> 'fact'::text));


--
-- Name: standing_approvals_of_tenant; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX standing_approvals_of_tenant ON antahkarana.standing_approvals USING btree (split_part(realm, '/'::text, 1));


--
-- Name: standing_approvals_realm_action_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX standing_approvals_realm_action_idx ON antahkarana.standing_approvals USING btree (realm, action);


--
-- Name: store_items_expires_at_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX store_items_expires_at_idx ON antahkarana.store_items USING btree (expires_at) WHERE (expires_at IS NOT NULL);


--
-- Name: store_items_realm_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX store_items_realm_idx ON antahkarana.store_items USING btree (realm);


--
-- Name: store_passages_item_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX store_passages_item_id_idx ON antahkarana.store_passages USING btree (item_id);


--
-- Name: store_passages_waiting; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX store_passages_waiting ON antahkarana.store_passages USING btree (id) WHERE (embedding IS NULL);


--
-- Name: tenants_name_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX tenants_name_id_idx ON antahkarana.tenants USING btree (name, id);


--
-- Name: tombstones_realm_wording_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX tombstones_realm_wording_idx ON antahkarana.tombstones USING btree (realm, wording);


--
-- Name: triplets_realm_object_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX triplets_realm_object_idx ON antahkarana.triplets USING btree (realm, object);


--
-- Name: triplets_realm_subject_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX triplets_realm_subject_idx ON antahkarana.triplets USING btree (realm, subject);


--
-- Name: uses_realm_session_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX uses_realm_session_id_idx ON antahkarana.uses USING btree (realm, session, id);


--
-- Name: votes_run_id_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX votes_run_id_idx ON antahkarana.votes USING btree (run_id);


--
-- Name: webhooks_realm_idx; Type: INDEX; Schema: antahkarana; Owner: -
--

CREATE INDEX webhooks_realm_idx ON antahkarana.webhooks USING btree (realm);


--
-- Name: ledger ledger_charges; Type: TRIGGER; Schema: antahkarana; Owner: -
--

CREATE TRIGGER ledger_charges AFTER INSERT OR UPDATE ON antahkarana.ledger FOR EACH ROW WHEN ((new.action IS NOT NULL)) EXECUTE FUNCTION antahkarana.update_charges();


--
-- Name: runs runs_queue_at_commit; Type: TRIGGER; Schema: antahkarana; Owner: -
--

CREATE CONSTRAINT TRIGGER runs_queue_at_commit AFTER INSERT ON antahkarana.runs DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (new.joined) EXECUTE FUNCTION antahkarana.queue_at_commit();


--
-- Name: ask_timers ask_timers_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.ask_timers
    ADD CONSTRAINT ask_timers_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- Name: asks asks_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.asks
    ADD CONSTRAINT asks_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- Name: audit_contents audit_contents_entry_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.audit_contents
    ADD CONSTRAINT audit_contents_entry_id_fkey FOREIGN KEY (entry_id) REFERENCES antahkarana.audit_entries(id) ON DELETE CASCADE;


--
-- Name: changes changes_cycle_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.changes
    ADD CONSTRAINT changes_cycle_id_fkey FOREIGN KEY (cycle_id) REFERENCES antahkarana.cycles(id) ON DELETE CASCADE;


--
-- Name: contents contents_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.contents
    ADD CONSTRAINT contents_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- Name: cycle_jobs cycle_jobs_cycle_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.cycle_jobs
    ADD CONSTRAINT cycle_jobs_cycle_id_fkey FOREIGN KEY (cycle_id) REFERENCES antahkarana.cycles(id) ON DELETE CASCADE;


--
-- Name: events events_position_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.events
    ADD CONSTRAINT events_position_fkey FOREIGN KEY ("position") REFERENCES antahkarana.memories("position") ON DELETE CASCADE;


--
-- Name: imported_notes imported_notes_position_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.imported_notes
    ADD CONSTRAINT imported_notes_position_fkey FOREIGN KEY ("position") REFERENCES antahkarana.memories("position") ON DELETE CASCADE;


--
-- Name: impressions impressions_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.impressions
    ADD CONSTRAINT impressions_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- Name: ledger ledger_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.ledger
    ADD CONSTRAINT ledger_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- Name: links links_source_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.links
    ADD CONSTRAINT links_source_fkey FOREIGN KEY (source) REFERENCES antahkarana.memories("position") ON DELETE CASCADE;


--
-- Name: links links_target_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.links
    ADD CONSTRAINT links_target_fkey FOREIGN KEY (target) REFERENCES antahkarana.memories("position") ON DELETE CASCADE;


--
-- Name: objections objections_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.objections
    ADD CONSTRAINT objections_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- Name: outbox outbox_webhook_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.outbox
    ADD CONSTRAINT outbox_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES antahkarana.webhooks(id) ON DELETE CASCADE;


--
-- Name: pieces pieces_document_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.pieces
    ADD CONSTRAINT pieces_document_id_fkey FOREIGN KEY (document_id) REFERENCES antahkarana.documents(id) ON DELETE CASCADE;


--
-- Name: pieces pieces_position_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.pieces
    ADD CONSTRAINT pieces_position_fkey FOREIGN KEY ("position") REFERENCES antahkarana.memories("position") ON DELETE CASCADE;


--
-- Name: reservations reservations_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.reservations
    ADD CONSTRAINT reservations_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- Name: run_embeddings run_embeddings_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.run_embeddings
    ADD CONSTRAINT run_embeddings_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.contents(run_id) ON DELETE CASCADE;


--
-- Name: sentences sentences_position_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.sentences
    ADD CONSTRAINT sentences_position_fkey FOREIGN KEY ("position") REFERENCES antahkarana.memories("position") ON DELETE CASCADE;


--
-- Name: sessions sessions_key_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.sessions
    ADD CONSTRAINT sessions_key_id_fkey FOREIGN KEY (key_id) REFERENCES antahkarana.keys(id) ON DELETE CASCADE;


--
-- Name: store_passages store_passages_item_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.store_passages
    ADD CONSTRAINT store_passages_item_id_fkey FOREIGN KEY (item_id) REFERENCES antahkarana.store_items(id) ON DELETE CASCADE;


--
-- Name: triplets triplets_position_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.triplets
    ADD CONSTRAINT triplets_position_fkey FOREIGN KEY ("position") REFERENCES antahkarana.memories("position") ON DELETE CASCADE;


--
-- Name: votes votes_run_id_fkey; Type: FK CONSTRAINT; Schema: antahkarana; Owner: -
--

ALTER TABLE ONLY antahkarana.votes
    ADD CONSTRAINT votes_run_id_fkey FOREIGN KEY (run_id) REFERENCES antahkarana.runs(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict UXBKGlIMqIjRSD9flQRWx72BkCrudt9un1AurPdZc0HlydLXhRVlI3Hm1rMbVhI

