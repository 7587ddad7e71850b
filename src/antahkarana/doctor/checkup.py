"""Runs the checks in order, and skips each one that needs what has already failed."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.doctor import postgres, redis, services
from antahkarana.doctor.findings import Finding, Status, Verdict
from antahkarana.local.home import find_servers
from antahkarana.models.db.database import Database
from antahkarana.tasks.broker.redis_url import RedisUrl
from antahkarana.utils.settings import Environment, Servers

_LONG_SECRET = 12
"""The length from which a secret is hidden. Hiding an ordinary word would give it away."""


class _Checkup:
    def __init__(self) -> None:
        self.findings: dict[str, Finding] = {}
        self._blocked_by: dict[str, str] = {}

    def run(self, name: str, check: Callable[[], Verdict], *needs: str) -> None:
        if causes := [self._blocked_by[need] for need in needs if need in self._blocked_by]:
            self._blocked_by[name] = causes[0]
            self.findings[name] = Finding(name, Status.SKIPPED, f"Fix {causes[0]} first.")
            return
        self.findings[name] = Finding(name, *_verdict_of(check))
        if self.findings[name].status is Status.FAILED:
            self._blocked_by[name] = name

    def passed(self, name: str) -> bool:
        return name not in self._blocked_by


def check_deployment() -> list[Finding]:
    """Check what the environment names, or else the local stack. No fault makes it raise."""
    checkup = _Checkup()
    with ExitStack() as opened:
        servers = cache(find_servers)

        @cache
        def database() -> Database:
            return opened.enter_context(closing(Database(servers().database_url)))

        def redis_url() -> RedisUrl:
            return RedisUrl.parse(servers().redis_url)

        run = checkup.run
        run("settings", _settings)
        run("postgres", lambda: postgres.connection(database()), "settings")
        run("postgres_tls", lambda: postgres.tls(database()), "postgres")
        run("postgres_clock", lambda: postgres.time_of_day(database()), "postgres")
        run("pooler", lambda: postgres.pooler(database()), "postgres")
        run("pgvector", lambda: postgres.pgvector(database()), "postgres")
        run("privileges", lambda: postgres.privileges(database()), "postgres")
        run("schema", lambda: postgres.schema(database()), "postgres")
        run("redis", lambda: redis.connection(redis_url()), "settings")
        run("redis_tls", lambda: redis.tls(redis_url()), "redis")
        run("redis_clock", lambda: redis.time_of_day(redis_url()), "redis")
        run("eviction", lambda: redis.eviction(redis_url()), "redis")
        run("embedder", lambda: services.embedder(database()), "schema", "pgvector", "privileges")
        run("llm", services.language_model)
        run("workers", lambda: services.workers(servers()), "schema", "privileges", "redis")
        run("backlog", lambda: services.backlog(database()), "schema", "privileges")
        run("plugins", lambda: services.app_code(servers()), "schema", "privileges", "redis")
        tables_work = checkup.passed("schema") and checkup.passed("privileges")
        run(
            "audit_key", lambda: services.audit_key(database() if tables_work else None), "settings"
        )
    return [_without_secrets(finding) for finding in checkup.findings.values()]


def _settings() -> Verdict:
    find_servers()
    return Status.OK, "The two URLs are set." if Servers.from_env() else "The local stack is used."


def _verdict_of(check: Callable[[], Verdict]) -> Verdict:
    try:
        return check()
    except AntahkaranaError as error:
        return Status.FAILED, " ".join(str(error).split())
    except Exception as error:  # noqa: BLE001 (the other checks must still run)
        # Its message is left out, since we can't know that it holds no password.
        return Status.FAILED, f"The check raised {type(error).__name__}. See that server's log."


def _without_secrets(finding: Finding) -> Finding:
    message = finding.message
    for secret in sorted(filter(None, _secrets()), key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message, flags=re.IGNORECASE)
    return replace(finding, message=message)


def _secrets() -> Iterator[str]:
    """Yield what to hide in errors: keys, and each password and its parts."""
    env = Environment()
    whole = [env.llm_key, env.embeddings_key]
    for url in filter(None, (env.database_url, env.redis_url, env.llm_url, env.embeddings_url)):
        for password in re.findall(r"://[^:/]*:(.*)@", url):
            whole += [password, unquote(password)]
            if re.search("[@/?#]", password):
                yield from re.split("[@/?#:]", password)
    yield from (secret for secret in whole if secret and len(secret) >= _LONG_SECRET)
