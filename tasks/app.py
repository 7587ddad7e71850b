"""The Celery app: a task for each group, and the chord that joins attend and align."""

import logging
import os
import time
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from celery import Celery, chord
from kombu.transport import TRANSPORT_ALIASES

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.names import Group
from antahkarana.models.runs.progress import RunningRun
from antahkarana.tasks import order
from antahkarana.tasks.broker import presence
from antahkarana.tasks.broker.redis_url import RedisUrl
from antahkarana.tasks.loop.attempts import try_step
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)

ADVICE = "advice"
"""The queue for every step of a run that waits on a language model."""
_SOCKET = {"socket_connect_timeout": 2, "socket_timeout": 10, "socket_keepalive": True}


def build_app(runtime: Runtime) -> Celery:
    """Build the Celery app. This waits for Postgres, since our queues' names depend on it."""
    app = configured_app(runtime.servers.redis_url, _key_prefix(runtime))
    for group in Group:
        _register(app, runtime, group)
    return app


def configured_app(redis_url: str, key_prefix: str) -> Celery:
    """Configure Celery. This affects the whole process, so only our own processes call it."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # a host's CELERY_BROKER_URL would override our settings
    TRANSPORT_ALIASES.update(
        dict.fromkeys(("redis", "rediss"), "antahkarana.tasks.broker.transport:Transport")
    )
    url = RedisUrl.parse(redis_url)
    shared = {"global_keyprefix": key_prefix} | url.protocol_option
    backend = url.for_celery.replace("redis+socket", "socket", 1)
    app = Celery("antahkarana", fixups=[])
    app.conf.update(
        broker_url=url.for_celery,
        broker_use_ssl=url.tls or None,  # Flower reads these here, and never from the URL
        broker_transport_options=shared | _SOCKET | {"ack_emulation": False},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        result_backend=f"antahkarana.tasks.broker.transport:Backend+{backend}",
        result_backend_transport_options=shared | {"retry_policy": {"max_retries": 1}},
        redis_backend_use_ssl=url.tls or None,
        redis_socket_connect_timeout=2,
        redis_socket_timeout=10,
        result_expires=300,
        # Messages are acknowledged early and never retried: Postgres knows what to resend.
        task_ignore_result=True,
        task_publish_retry_policy={"max_retries": 1},
        worker_send_task_events=True,
        worker_consumer="antahkarana.tasks.broker.transport:Consumer",
        worker_prefetch_multiplier=0,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


def send(app: Celery, stage: int, runs: Sequence[RunningRun], batch_size: int) -> None:
    """Dispatch runs in as few messages as may be. One that is too slow to share goes alone."""
    shared = [run.id for run in runs if not run.alone]
    for start in range(0, len(shared), batch_size):
        dispatch(app, stage, shared[start : start + batch_size])
    for run in (run for run in runs if run.alone):
        dispatch(app, stage, [run.id], advised=run.advised)


def dispatch(
    app: Celery, stage: int, ids: Sequence[UUID], *, resent: bool = False, advised: bool = False
) -> None:
    """Send runs to a stage. One with several groups is a chord, whose body is the stage after."""
    if not ids or stage == len(order.STAGES):
        return
    header = [
        _call(app, group, ids, resent=resent, advised=advised) for group in order.STAGES[stage]
    ]
    if len(header) == 1:
        header[0].apply_async()
    else:
        [body] = order.STAGES[stage + 1]
        chord(header, _call(app, body, ids, advised=advised), app=app).apply_async()


def _key_prefix(runtime: Runtime) -> str:
    while True:
        try:
            return runtime.keyspace.key("celery:")
        except Unavailable as error:
            log.warning("Waiting for Postgres: %s", error)
            time.sleep(1)


def _register(app: Celery, runtime: Runtime, group: Group) -> None:
    stage = order.stage_of(group)

    @app.task(name=f"antahkarana.{group}", shared=False)
    def step(trace_ids: list[str], resent: bool = False, advised: bool = False) -> int:
        ids = [UUID(trace_id) for trace_id in trace_ids]
        done = try_step(runtime, group, ids, resent=resent)
        if len(order.STAGES[stage]) == 1:  # after a header, the chord sends the body
            dispatch(app, stage + 1, done, advised=advised)
        if done:
            presence.mark_progress(runtime.keyspace, group)
        return len(done)


def _call(app: Celery, group: Group, ids: Sequence[UUID], **flags: bool) -> Any:
    raised = {name: True for name, is_set in flags.items() if is_set}
    call = app.tasks[f"antahkarana.{group}"].si([str(run_id) for run_id in ids], **raised)
    return call.set(queue=ADVICE if flags["advised"] else group.value)
