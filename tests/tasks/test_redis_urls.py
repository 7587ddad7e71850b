"""Our client, Celery's broker and backend, and Flower all read a Redis URL alike."""

import asyncio

import pytest
from flower.utils.broker import Broker

from antahkarana.contracts.errors import InvalidInput
from antahkarana.tasks.app import configured_app
from antahkarana.tasks.broker.redis_url import RedisUrl

LOGIN = ":p%40ss%2Fword@"


@pytest.mark.parametrize(
    ("url", "db"),
    [
        ("redis://{plain}/1?protocol=2", 1),
        ("redis://{plain}?protocol=3", 0),
        ("redis://{plain}?db=3", 3),
        ("redis://{plain}/1?db=3", 3),
        ("redis://{plain}/2?socket_timeout=5&health_check_interval=9&decode_responses=True", 2),
        ("rediss://{secure}/4?ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={ca}", 4),
        ("rediss://{secure}?ssl_ca_certs={ca}&protocol=2&db=3", 3),
        ("rediss://{secure}?ssl_cert_reqs=CERT_NONE", 0),
        ("rediss://{secure}?ssl_cert_reqs=none", 0),
    ],
)
def test_every_reader_of_a_url_reaches_the_same_database(own_redis, certificate, url, db):
    with own_redis("--requirepass", "p@ss/word") as ports:
        plain, secure = (f"{LOGIN}localhost:{port}" for port in ports)
        url = url.format(plain=plain, secure=secure, ca=certificate)
        with (
            RedisUrl.parse(url).client(5) as ours,
            configured_app(url, "ours:") as app,
            app.connection() as broker,
        ):
            app.send_task("step", queue="sense", connection=broker)
            assert ours.llen("ours:sense") == 1
            flower = Broker(
                broker.as_uri(include_password=True),
                broker_options=app.conf.broker_transport_options,
                broker_use_ssl=app.conf.broker_use_ssl,
            )
            assert asyncio.run(flower.queues(["sense"])) == [{"name": "sense", "messages": 1}]
            clients = (ours, broker.default_channel.client, app.backend.client)
            seen = {(info["db"], info["resp"]) for info in (c.client_info() for c in clients)}
            [(seen_db, protocol)] = seen
            assert seen_db == db
            assert "protocol" not in url or f"protocol={protocol}" in url


def test_the_apps_timeout_in_a_shared_url_is_not_ours():
    client = RedisUrl.parse("redis://127.0.0.1?socket_timeout=5").client(0.4)
    assert client.get_connection_kwargs()["socket_timeout"] == 0.4


@pytest.mark.parametrize(
    "url",
    ["redis://h?colour=red", "redis://h?db=x", "rediss://h?ssl_cert_reqs=maybe", "amqp://h"],
)
def test_a_url_that_makes_no_sense_is_refused(url):
    with pytest.raises(InvalidInput, match="Redis URL"):
        RedisUrl.parse(url)


@pytest.mark.parametrize("url", ["sentinel://h:26379;sentinel://i:26379", "redis+sentinel://h/m"])
def test_a_sentinel_url_is_refused_with_the_reason(url):
    with pytest.raises(InvalidInput, match="Sentinel is not supported: we connect to one address"):
        RedisUrl.parse(url)
