"""Our changes to Celery 5.7 on Redis."""

from collections.abc import Callable
from typing import Any, ClassVar

import redis
from celery.backends.redis import RedisBackend
from celery.signals import heartbeat_sent
from celery.worker import consumer
from kombu.transport import redis as kombu_redis


def _protocol(options: dict[str, Any]) -> dict[str, Any]:
    """Pass on the version of Redis's protocol. Celery has no setting, and some servers need 2."""
    return {"protocol": options["protocol"]} if "protocol" in options else {}


class Channel(kombu_redis.Channel):
    may_consume: ClassVar[Callable[[], bool] | None] = None
    """Whether to take messages. It is no transport option, since those go to Flower as JSON."""

    def _connparams(self, asynchronous: bool = False) -> Any:
        protocol = _protocol(self._options())
        return super()._connparams(asynchronous) | protocol  # type: ignore[misc]

    def _brpop_start(self, timeout: int | None = None) -> None:
        """Ask for no message while `may_consume` says no. The event loop comes here again soon."""
        if Channel.may_consume is None or Channel.may_consume():
            super()._brpop_start(timeout)  # type: ignore[misc]

    def _options(self) -> dict[str, Any]:
        """When Redis goes down under load, kombu asks a closed connection for its settings.

        That `AttributeError` ends the worker. A connection error makes it reconnect.
        """
        if self.connection is None or self.connection.client is None:
            raise redis.ConnectionError("The connection to Redis is closed.")
        return self.connection.client.transport_options or {}


class Transport(kombu_redis.Transport):
    Channel = Channel


class Backend(RedisBackend):
    """Only counts a chord's header. Nobody waits on a result, so nobody subscribes to one.

    Celery's own backend leaks two subscriptions in the sender for each chord.
    """

    app: Any
    connparams: dict[str, Any]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.connparams.update(_protocol(self.app.conf.result_backend_transport_options))

    def on_task_call(self, producer: Any, task_id: str) -> None:
        return

    def add_pending_result(
        self, result: Any, weak: bool = False, start_drainer: bool = True
    ) -> Any:
        return result

    def remove_pending_result(self, result: Any) -> Any:
        return result


class Consumer(consumer.Consumer):
    """Sends Flower's task events in bundles, with each heartbeat. One by one, they cost the
    workers, Redis and Flower a quarter of a run's time."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        heartbeat_sent.connect(lambda **_: self._flush_events(), weak=False)  # type: ignore[attr-defined]

    def on_send_event_buffered(self) -> None:  # type: ignore[override]
        return
