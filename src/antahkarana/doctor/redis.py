"""The checks of Redis. They read `INFO`, because providers refuse `CONFIG`."""

import ssl
from typing import Any, cast

from redis import RedisError, ResponseError
from redis.exceptions import OutOfMemoryError

from antahkarana.doctor.findings import Status, Verdict, judge_clock, judge_tls
from antahkarana.runs.diagnosis import REDIS_FULL, try_writing
from antahkarana.tasks.broker.redis_url import RedisUrl
from antahkarana.utils.settings import REDIS_URL

MIN_VERSION = 7
TIMEOUT = 3


def connection(url: RedisUrl) -> Verdict:
    try:
        info = _info(url)
        if info.get("cluster_enabled"):
            return Status.FAILED, "Redis is a cluster, which Celery can't use. Use a single server."
        with url.client(TIMEOUT) as redis:
            try_writing(redis)
    except OutOfMemoryError:
        return Status.FAILED, REDIS_FULL
    except RedisError as error:
        remedy = f"Start it, or check {REDIS_URL}."
        if "CERTIFICATE" in str(error):
            remedy = "Set `ssl_ca_certs` in the URL to the file of the server's CA."
        return Status.FAILED, f"Redis can't be used ({error}). {remedy}"
    if "redis_version" not in info:
        return Status.WARNING, f"Redis hides its version. Check that it is {MIN_VERSION} or later."
    version = str(info["redis_version"])
    if int(version.partition(".")[0]) < MIN_VERSION:
        return Status.FAILED, f"Redis is at {version}. Upgrade it to {MIN_VERSION} or later."
    return Status.OK, f"Redis {version}."


def tls(url: RedisUrl) -> Verdict:
    return judge_tls(
        url.socket_path or url.host,
        is_encrypted=bool(url.tls),
        is_verified=url.tls.get("ssl_cert_reqs") != ssl.CERT_NONE,
        remedy="use a `rediss://` URL with no `ssl_cert_reqs`",
    )


def eviction(url: RedisUrl) -> Verdict:
    """Warn if Redis evicts keys. Postgres can rebuild them, so this is no failure."""
    policy = _info(url).get("maxmemory_policy", "hidden")
    if policy == "noeviction":
        return Status.OK, "Redis evicts nothing."
    return Status.WARNING, (
        f"Redis's eviction policy is {policy}. If it drops a queue, runs wait until they are "
        "resent. Set `maxmemory-policy` to `noeviction`."
    )


def time_of_day(url: RedisUrl) -> Verdict:
    with url.client(TIMEOUT) as redis:
        return judge_clock("Redis", lambda: redis.time()[0])


def _info(url: RedisUrl) -> dict[str, Any]:
    """Return Redis's `INFO`, which is empty if our user may not ask."""
    with url.client(TIMEOUT) as redis:
        try:
            return cast(dict[str, Any], redis.info())
        except ResponseError:
            return {}
