"""What a Postgres connection does about a machine that goes silent, at either end."""

from contextlib import suppress
from typing import Any

import psycopg
from sqlalchemy import Dialect, Engine, event

# For the session, so that it costs one statement a connection. Behind a pooler the process ids
# differ and nothing is set: there, the server's peer is the pooler.
_WATCH_CLIENT = """
    SELECT set_config(name, value, false)
    FROM unnest(%s::text[], %s::text[]) AS wanted (name, value) WHERE pg_backend_pid() = %s"""
_SERVER_SETTINGS = {
    "keepalives_idle": "tcp_keepalives_idle",
    "keepalives_interval": "tcp_keepalives_interval",
    "keepalives_count": "tcp_keepalives_count",
    "tcp_user_timeout": "tcp_user_timeout",
}
"""The server's keepalive settings, by the name of the same option in libpq."""


class _Connector:
    def __init__(self) -> None:
        self._latest: tuple[str, str] | None = None

    def connect(self, _: Dialect, __: object, ___: object, options: dict[str, Any]) -> Any:
        connection = psycopg.connect(**self._latest_host_first(options), autocommit=True)
        self._latest = (connection.info.host, str(connection.info.port))
        try:
            _have_server_watch_client(connection, options)
        except BaseException:
            connection.close()
            raise
        return connection

    def _latest_host_first(self, options: dict[str, Any]) -> dict[str, Any]:
        """Put the host that last answered first, so that no connection waits for a dead primary."""
        hosts = str(options.get("host")).split(",")
        ports = [port or "5432" for port in str(options.get("port", "")).split(",")]
        ports *= len(hosts) if len(ports) == 1 else 1
        if len(hosts) == 1 or len(hosts) != len(ports) or "hostaddr" in options:
            return options
        ordered = sorted(zip(hosts, ports, strict=True), key=lambda host: host != self._latest)
        return options | {
            "host": ",".join(host for host, _ in ordered),
            "port": ",".join(port for _, port in ordered),
        }


def prepare_for_silence(engine: Engine) -> None:
    event.listen(engine, "do_connect", _Connector().connect)


def _have_server_watch_client(connection: psycopg.Connection[Any], options: dict[str, Any]) -> None:
    """Postgres gives up on us as soon as we would on it, and so frees a cut-off host's locks.

    By its own defaults that takes two hours. A session that is waiting for a lock needs no setting
    of its own: its socket has timed out by its turn, so it ends as soon as it replies.
    """
    values = [str(options[name]) for name in _SERVER_SETTINGS]
    if str(options.get("keepalives")) != "0":
        with suppress(psycopg.ProgrammingError, psycopg.NotSupportedError):  # a provider may refuse
            connection.execute(
                _WATCH_CLIENT,
                [list(_SERVER_SETTINGS.values()), values, connection.info.backend_pid],
            )
