"""The checks of the embedder, the language model, the workers and the audit log's key."""

from contextlib import closing

from antahkarana.audit import keyring
from antahkarana.doctor.findings import Status, Verdict
from antahkarana.llm.providers import Provider
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.models.audit import audit_chain
from antahkarana.models.db.database import Database
from antahkarana.runs.backlog import Backlog
from antahkarana.runs.diagnosis import diagnose
from antahkarana.tasks.broker import presence
from antahkarana.tasks.runtime import build_runtime
from antahkarana.utils import plugins
from antahkarana.utils.settings import AUDIT_KEY, EmbedderSettings, Servers

LLM_SECONDS = 30
LLM_TOKENS = 80
USE_PLUGINS = ("guard", "advice", "web")
"""The processes that call checks, or take texts in."""


def embedder(database: Database) -> Verdict:
    dimensions = Encoder(database, EmbedderSettings.from_env()).probe()
    return Status.OK, f"It gives vectors of {dimensions} dimensions."


def language_model() -> Verdict:
    provider = Provider.from_env()
    if provider is None:
        return Status.SKIPPED, "None is set, and none is needed."
    question = [{"role": "user", "content": "Reply with the word yes."}]
    for model in dict.fromkeys(provider.models):
        if not "".join(provider.stream(model, "", question, LLM_TOKENS, LLM_SECONDS)).strip():
            return (
                Status.FAILED,
                f"{model} gave an empty reply. Check ANTAHKARANA_LLM_URL and _MODEL.",
            )
    return Status.OK, f"A reply came from {', '.join(provider.models)}."


def workers(servers: Servers) -> Verdict:
    with closing(build_runtime(servers, redis_timeout=3)) as runtime:
        diagnosis = diagnose(runtime)
    if diagnosis.problems:
        return Status.FAILED, " ".join(problem for _, problem in diagnosis.problems)
    if diagnosis.warnings:
        return Status.WARNING, " ".join(diagnosis.warnings)
    return Status.OK, "Every process is running, and none is stalled."


def backlog(database: Database) -> Verdict:
    with database.begin() as db:
        warnings = [warning for _, warning in Backlog.read(db).warnings()]
    if warnings:
        return Status.WARNING, " ".join(warnings)
    return Status.OK, "No webhook is failing, and no ask, approved action or night is overdue."


def app_code(servers: Servers) -> Verdict:
    """Check that each process has the checks that the policy names, and the others' redactors."""
    plugins.load()
    with closing(build_runtime(servers, redis_timeout=3)) as runtime:
        with runtime.database.begin() as db:
            rules = runtime.policy_cache.current(db).rulebook.policy.rules
        loaded = {
            f"{process.name} on {process.host}": names
            for process, names in presence.loaded_plugins(runtime.keyspace).items()
            if process.name in USE_PLUGINS
        }
    loaded["this process"] = set(plugins.loaded_names())
    needed = {f"check {rule.check}" for rule in rules if rule.check}
    needed |= {name for names in loaded.values() for name in names if name.startswith("redactor")}
    problems = [
        f"The {name} is missing in: {', '.join(lacking)}."
        for name in sorted(needed)
        if (lacking := sorted(process for process, names in loaded.items() if name not in names))
    ]
    if problems:
        return Status.FAILED, f"{' '.join(problems)} Set {plugins.PLUGINS} there, and restart."
    if not needed:
        return Status.SKIPPED, "The policy names no check, and no process has a redactor."
    return Status.OK, f"Every process has: {', '.join(sorted(needed))}."


def audit_key(database: Database | None) -> Verdict:
    """Check that this host has an audit key, and with `database` that it is the log's."""
    held = [key.public for key in keyring.held_keys()]
    known = []
    if database:
        with database.begin() as db:
            known = [row.key for row in audit_chain.keys(db)]
    if known and known[-1] not in held:
        return Status.WARNING, (
            f"This host lacks the key that signs the audit log. Put it in {AUDIT_KEY} for "
            "`courier` and `web`, or if it is gone, run `antahkarana audit rotate --lost`."
        )
    if not held:
        return Status.WARNING, (
            f"There is no key, so audit entries are not sealed. Set {AUDIT_KEY} for `courier` and "
            "`web`; `openssl rand -hex 32` makes one."
        )
    return Status.OK, "This host has the key."
