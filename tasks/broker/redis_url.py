"""Reads a Redis URL once, so that our client, Celery and Flower all reach the same place.

Each of them reads URLs in its own way, and fails on options that another accepts.
"""

import re
import ssl
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote

from redis import ConnectionPool, Redis, RedisError, SSLConnection
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from antahkarana.contracts.errors import InvalidInput

_CERTIFICATE_CHECKS = {
    "none": ssl.CERT_NONE,
    "optional": ssl.CERT_OPTIONAL,
    "required": ssl.CERT_REQUIRED,
}


@dataclass(frozen=True)
class RedisUrl:
    """A parsed URL, less the timeouts, pool sizes and decoding, which are the host app's."""

    host: str
    port: int
    socket_path: str | None
    db: int
    username: str | None
    password: str | None = field(repr=False)
    protocol: int | None
    tls: dict[str, Any] = field(repr=False)
    """redis-py's `ssl_` options. Without TLS it is empty."""

    @classmethod
    def parse(cls, url: str) -> Self:
        if re.match(r"[\w+-]*sentinel[\w+-]*://", str(url), re.IGNORECASE):
            raise InvalidInput(
                "Redis Sentinel is not supported: we connect to one address, and don't ask the "
                "sentinels for the primary. Give a redis:// URL that always leads to the primary, "
                "such as a managed endpoint or a proxy."
            )
        try:
            options: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
            if options.get("connection_class") is SSLConnection:
                check = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
                options["ssl_cert_reqs"] = _CERTIFICATE_CHECKS[check]
            pool = ConnectionPool(**options)
            pool.connection_class(**pool.connection_kwargs)  # checks the options, and opens nothing
        except (ValueError, AttributeError, TypeError, KeyError, RedisError):
            raise InvalidInput(
                "The Redis URL must look like redis://:password@host:6379/0, "
                "with no unknown option."
            ) from None
        return cls(
            host=options.get("host", "localhost"),
            port=options.get("port", 6379),
            socket_path=options.get("path"),
            db=options.get("db", 0),
            username=options.get("username"),
            password=options.get("password"),
            protocol=options.get("protocol"),
            tls={name: value for name, value in options.items() if name.startswith("ssl_")},
        )

    @property
    def protocol_option(self) -> dict[str, Any]:
        return {"protocol": self.protocol} if self.protocol else {}

    @property
    def for_celery(self) -> str:
        """Return the URL without TLS options or protocol, which Celery takes as settings."""
        login = ""
        if self.username or self.password:
            login = f"{quote(self.username or '', safe='')}:{quote(self.password or '', safe='')}@"
        if self.socket_path:
            return f"redis+socket://{login}{quote(self.socket_path)}?virtual_host={self.db}"
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'rediss' if self.tls else 'redis'}://{login}{host}:{self.port}/{self.db}"

    def client(self, timeout: float) -> Redis:
        """Return a client, which opens no connection until it is used."""
        return Redis(
            host=self.host,
            port=self.port,
            unix_socket_path=self.socket_path,
            db=self.db,
            username=self.username,
            password=self.password,
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(NoBackoff(), 1),  # once, for a connection that died while it was idle
            ssl=bool(self.tls),
            **self.tls,
            **self.protocol_option,
        )
