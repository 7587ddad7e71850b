"""pytest-celery's clusters, around the processes of the local stack in place of containers."""

import os
import signal

import pytest
from pytest_celery import (
    CeleryBackendCluster,
    CeleryBrokerCluster,
    CeleryTestBackend,
    CeleryTestBroker,
    CeleryTestContainer,
    CeleryTestWorker,
    CeleryWorkerCluster,
)

from antahkarana.contracts.names import Group
from antahkarana.tasks.app import build_app
from antahkarana.tasks.runtime import build_runtime
from tests.support import eventually


class LocalProcess(CeleryTestContainer):
    """A process of the Procfile, or a server. The supervisor starts it again when it dies."""

    def __init__(self, home, name):
        self._home = home
        self._name = name

    @property
    def name(self):
        return self._name

    @property
    def pid(self):
        process = self._home.read().living().get(self._name)
        return process and process.pid

    @property
    def status(self):
        return "running" if self.pid else "exited"

    @property
    def celeryconfig(self):
        url = self._home.read().servers.redis_url
        return {"url": url, "host_url": url}

    def ready(self):
        return bool(eventually(lambda: self.pid))

    def logs(self):
        return self._home.log(self._name).read_text()

    def kill(self, signal="SIGKILL"):
        victim = self.pid
        os.kill(victim, signals[signal])
        if signal == "SIGKILL":
            eventually(lambda: self.pid != victim)

    def reload(self):
        self.ready()


signals = signal.Signals


@pytest.fixture
def runtime(servers):
    runtime = build_runtime(servers)
    yield runtime
    runtime.close()


@pytest.fixture
def celery_setup_app(runtime):
    with build_app(runtime) as app:
        yield app


@pytest.fixture
def celery_broker_cluster(home):
    return CeleryBrokerCluster(CeleryTestBroker(LocalProcess(home, "redis")))


@pytest.fixture
def celery_backend_cluster(home):
    return CeleryBackendCluster(CeleryTestBackend(LocalProcess(home, "redis")))


@pytest.fixture
def celery_worker_cluster(home, celery_setup_app):
    nodes = (CeleryTestWorker(LocalProcess(home, group.value), celery_setup_app) for group in Group)
    return CeleryWorkerCluster(*nodes)


@pytest.fixture
def workers(celery_setup):
    return {worker.name(): worker for worker in celery_setup.worker_cluster}
