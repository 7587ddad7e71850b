"""Flower, on a Redis whose certificate is our own."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx2
import pytest
import redis

from antahkarana import InvalidInput
from antahkarana.cli.processes import _port
from antahkarana.local.programs import program
from antahkarana.local.servers import free_ports
from antahkarana.tasks.processes import run_flower
from tests.support import eventually


@contextmanager
def running(*words, **options):
    with subprocess.Popen(list(map(str, words)), **options) as process:
        try:
            yield
        finally:
            process.kill()


def test_flower_reads_queues_over_tls_and_takes_only_the_whole_password(client, servers, tmp_path):
    ports = free_ports({"redis": 0, "flower": 0})
    certify = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem "
        "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *certify.split()], cwd=tmp_path, check=True, capture_output=True)
    listen = (
        f"--bind 127.0.0.1 --port 0 --tls-port {ports['redis']} --tls-auth-clients no "
        "--tls-cert-file ca.pem --tls-key-file key.pem"
    )
    url = f"rediss://127.0.0.1:{ports['redis']}/0?ssl_ca_certs={tmp_path}/ca.pem"
    env = os.environ | {
        "ANTAHKARANA_DATABASE_URL": servers.database_url,
        "ANTAHKARANA_REDIS_URL": url,
        "ANTAHKARANA_FLOWER_PORT": str(ports["flower"]),
        "ANTAHKARANA_FLOWER_PASSWORD": "salt,pepper",
        "FLOWER_BASIC_AUTH": "antahkarana:the-host-apps",
        "FLOWER_PORT": "tcp://127.0.0.1:5555",  # as Kubernetes sets it for a service
    }

    def get(path, password="salt,pepper"):
        with suppress(httpx2.ConnectError):
            address = f"http://127.0.0.1:{ports['flower']}{path}"
            return httpx2.get(address, auth=("antahkarana", password), timeout=60, trust_env=False)

    with (
        running(program("redis-server"), *listen.split(), cwd=tmp_path),
        running(sys.executable, "-m", "antahkarana", "flower", env=env),
    ):
        assert eventually(lambda: get("/broker")).status_code == 200
        with redis.Redis.from_url(url) as broker:
            broker.lpush(client._runtime.keyspace.key("celery:celery"), "a", "b")
        assert get("/api/queues/length").json()["active_queues"] == [
            {"name": "celery", "messages": 2}
        ]
        assert {get("/broker", wrong).status_code for wrong in ("salt", "the-host-apps")} == {401}


def test_a_password_that_flower_cannot_compare_is_refused(servers):
    with pytest.raises(InvalidInput, match="ASCII"):
        run_flower(servers, "127.0.0.1", 0, "sésame")


def test_a_kubernetes_link_in_our_own_variable_is_no_port():
    assert [_port(value) for value in ("tcp://127.0.0.1:80", "80")] == [5555, 80]
