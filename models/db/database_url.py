"""Reads a Postgres URL as providers hand it out, and gives the driver's options for it."""

import os
import re
import ssl
from urllib.parse import unquote, urlencode

import certifi
from sqlalchemy import URL, exc, make_url

from antahkarana.contracts.errors import InvalidInput

_DEFAULTS = {
    "application_name": "antahkarana",
    "client_encoding": "utf8",
    "connect_timeout": 3,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 5_000,
}
"""A silent machine is given up after five seconds, which is before its runs' leases end."""
_NOT_FOR_LIBPQ = ("pgbouncer", "connection_limit", "pool_timeout", "schema", "supa")
"""Prisma's and Supabase's options, which libpq would refuse."""
_SEVERAL_HOSTS = re.compile(r"([^/]+//(?:[^@]*@)?+)([^/?@]*,[^/?@]*)(/[^?@]*)?(?:\?(.*))?")
_HOST_AND_PORT = re.compile(r"(?:\[([^]]+)]|([^:]+))(?::(\d+))?")


def parse(url: str) -> URL:
    try:
        parsed = _read(url)
    except (exc.ArgumentError, ValueError):
        parsed = None
    if parsed is None or not parsed.drivername.startswith("postgres") or "@" in (parsed.host or ""):
        raise InvalidInput(
            "The database URL must look like postgresql://user:password@host/name. "
            "Write an @ in the password as %40."
        )
    return parsed.set(drivername="postgresql+psycopg")


def _read(url: str) -> URL:
    try:
        return make_url(url)
    except ValueError:  # what it took for a port holds another host
        return make_url(_with_hosts_as_options(url))


def _with_hosts_as_options(url: str) -> str:
    """libpq takes `//one:5432,two:5433/name`. SQLAlchemy needs `?host=one,two&port=5432,5433`."""
    if not (several := _SEVERAL_HOSTS.fullmatch(url)):
        return url
    login, addresses, path, options = several.groups("")
    hosts = []
    ports = []
    for address in addresses.split(","):
        if not (parts := _HOST_AND_PORT.fullmatch(address)):
            raise ValueError
        hosts.append(unquote(parts[1] or parts[2]))
        ports.append(parts[3] or "5432")
    listed = urlencode({"host": ",".join(hosts), "port": ",".join(ports)})
    return f"{login}{path or '/'}?{listed}&{options}"


def address(url: URL) -> str:
    """Return the host and port for an error message, without the password."""
    if url.host:
        return f"{url.host}:{url.port or 5432}"
    return _listed_hosts(url) or f"its socket:{url.port or 5432}"


def _listed_hosts(url: URL) -> str:
    return ",".join(url.normalized_query.get("host", ()))


def names_a_pooler(url: URL) -> bool:
    return str(url.query.get("pgbouncer")).lower() in ("true", "1")


def for_driver(url: URL) -> URL:
    wanted = _DEFAULTS | (
        {"target_session_attrs": "primary"} if "," in (url.host or _listed_hosts(url)) else {}
    )
    defaults = {name: str(value) for name, value in wanted.items() if name not in url.query}
    return url.difference_update_query(_NOT_FOR_LIBPQ).update_query_dict(defaults | _roots(url))


def _roots(url: URL) -> dict[str, str]:
    """Turn `sslrootcert=system` into a file.

    psycopg's wheel has an OpenSSL of its own, which looks for roots where the wheel was built.
    With `system`, libpq also checks the host name and refuses a weaker mode. Both still hold.
    """
    roots = url.query.get("sslrootcert", os.environ.get("PGSSLROOTCERT"))
    mode = url.query.get("sslmode", os.environ.get("PGSSLMODE", "verify-full"))
    is_chosen = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    if roots != "system" or mode != "verify-full" or is_chosen:
        return {}
    file = ssl.get_default_verify_paths().cafile or certifi.where()
    return {"sslrootcert": file, "sslmode": "verify-full"}
