import asyncio
import gc
import socketserver
import threading
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from functools import partial, wraps

import httpx2
import psycopg
import pytest
import requests
import urllib3

from antahkarana import ActionHeld, AsyncAntahkarana, InvalidInput
from tests.support import eventually


class AppError(Exception):
    pass


class ConnectAccountMissing(AppError):
    pass


class GatewayError(httpx2.HTTPError):
    pass


@pytest.fixture
def outcome(mind, realm):
    return lambda: mind.karma(realm=realm)[0].outcome


@pytest.fixture
def guard(mind, realm):
    return partial(mind.guard, "payout", realm=realm, failures=AppError)


@pytest.fixture
def bank():
    """A server that takes a request, and drops the connection."""
    taken = []

    class Drop(socketserver.BaseRequestHandler):
        def handle(self):
            taken.append(self.request.recv(65536))

    with socketserver.TCPServer(("127.0.0.1", 0), Drop) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/", taken
        server.shutdown()


def with_urllib3(url):
    urllib3.request("POST", url, retries=False)


def with_requests(url):
    with requests.Session() as session:
        session.trust_env = False
        session.post(url)


def with_httpx(url):
    httpx2.post(url, trust_env=False)


def hiding_the_cause(url):
    try:
        with_httpx(url)
    except httpx2.HTTPError:
        raise AppError("The bank is down") from None


@pytest.mark.parametrize("send", [with_urllib3, with_requests, with_httpx, hiding_the_cause])
def test_a_payment_whose_connection_drops_is_not_sent_again(guard, outcome, bank, send):
    url, taken = bank
    pay = guard(failures=())(send)
    with pytest.raises((urllib3.exceptions.HTTPError, OSError, httpx2.HTTPError, AppError)):
        pay(url)
    assert outcome() == "unknown"
    with pytest.raises(ActionHeld) as held:
        pay(url)
    assert (held.value.status, len(taken)) == ("awaiting_approval", 1)


def test_a_lost_database_connection_is_unknown_until_the_app_reports(
    mind, realm, guard, outcome, sql
):
    with pytest.raises(psycopg.OperationalError):
        guard()(lambda: sql("SELECT pg_terminate_backend(pg_backend_pid())"))()
    assert outcome() == "unknown"
    assert mind.report(mind.karma(realm=realm)[0].trace_id, "success").outcome == "success"


def having(error, **attributes):
    for name, value in attributes.items():
        setattr(error, name, value)
    return error


def raising(error):
    def function():
        raise error

    return function


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (ValueError(), "unknown"),
        (KeyError("receipt"), "unknown"),
        (ConnectAccountMissing(), "failure"),
        (PermissionError("Not your order"), "unknown"),
        (having(AppError(), __cause__=KeyError()), "failure"),
        (ExceptionGroup("", [AppError(), ValueError()]), "unknown"),
        (ExceptionGroup("", [AppError(), ConnectAccountMissing()]), "failure"),
        (BrokenPipeError(), "unknown"),
        (EOFError(), "unknown"),
        (GatewayError(""), "unknown"),
        (KeyboardInterrupt(), "unknown"),
        (SystemExit(), "unknown"),
        (ExceptionGroup("", [AppError(), ExceptionGroup("", [TimeoutError()])]), "unknown"),
    ],
)
def test_only_a_listed_error_is_a_failure(guard, outcome, error, expected):
    with pytest.raises(type(error)):
        guard()(raising(error))()
    assert outcome() == expected


def test_the_app_lists_other_errors(mind, realm, outcome, closed_port):
    guard = partial(AsyncAntahkarana(mind).guard, "payout", realm=realm)
    with pytest.raises(httpx2.ConnectError):
        guard(failures=(httpx2.ConnectError,))(with_httpx)(f"http://127.0.0.1:{closed_port}")
    assert outcome() == "failure"
    with pytest.raises(AppError):
        guard(failures=(AppError,), unknown=(AppError,))(raising(AppError()))()
    assert outcome() == "unknown"
    with pytest.raises(InvalidInput, match="exception classes"):
        guard(failures=("AppError",))


def test_a_held_inner_action_leaves_the_outer_one_unknown(mind, realm, guard, outcome):
    close = mind.guard("close_account", realm=f"{realm}:inner")(lambda: None)
    with pytest.raises(ActionHeld):
        guard()(lambda: close())()
    assert outcome() == "unknown"


def test_a_task_cancelled_during_the_call_is_unknown(guard, outcome):
    @guard()
    async def pay():
        asyncio.current_task().cancel()
        await asyncio.Event().wait()

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(pay())
    assert outcome() == "unknown"


def test_a_task_cancelled_before_the_call_can_be_tried_again(guard, mind, realm):
    proposing = threading.Event()
    cancelled = threading.Event()

    def text():
        proposing.set()
        cancelled.wait()

    @guard(text=text)
    async def pay():
        return "paid"

    async def cancel():
        task = asyncio.create_task(pay())
        await asyncio.to_thread(proposing.wait)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
        cancelled.set()

    asyncio.run(cancel())  # it doesn't wait for our thread, which gives the claim back
    eventually(lambda: [entry.outcome for entry in mind.karma(realm=realm)] == ["failure"])
    assert asyncio.run(pay()) == "paid"


def logged(function):
    return wraps(function)(lambda: function())


async def times_out():
    raise TimeoutError


class Payer:
    async def __call__(self):
        raise TimeoutError


@pytest.mark.parametrize(
    "function",
    [logged(times_out), partial(times_out), Payer(), lambda: asyncio.ensure_future(times_out())],
)
def test_whatever_gives_an_awaitable_is_reported_when_that_ends(guard, outcome, function):
    async def call():
        await guard()(function)()

    with pytest.raises(TimeoutError):
        asyncio.run(call())
    assert outcome() == "unknown"


def test_a_future_is_reported_when_it_is_done(guard, outcome):
    future = Future()
    assert (guard()(lambda: future)(), outcome()) == (future, None)
    future.set_exception(AppError())
    assert outcome() == "failure"


def steps(error=None):
    yield 1
    if error:
        raise error


async def async_steps(error=None):
    for step in steps(error):
        yield step


def drain(generator):
    async def collect():
        return [item async for item in generator]

    return asyncio.run(collect()) if hasattr(generator, "asend") else list(generator)


@pytest.mark.parametrize("generator", [steps, async_steps])
@pytest.mark.parametrize("wrap", [partial, lambda *call: lambda: call[0](call[1])])
@pytest.mark.parametrize(
    ("error", "expected"), [(None, "success"), (AppError, "failure"), (TimeoutError, "unknown")]
)
def test_a_generator_is_reported_when_it_ends(guard, outcome, generator, wrap, error, expected):
    items = guard()(wrap(generator, error))()
    assert outcome() is None
    with pytest.raises(error) if error else nullcontext():
        assert drain(items) == [1]
    assert outcome() == expected


def test_a_generator_keeps_send_throw_and_its_return_value(guard, outcome):
    @guard()
    def talk():
        try:
            yield (yield "ready")
        except KeyError:
            yield "caught"
        return "done"

    talker = talk()
    assert [next(talker), talker.send(5), talker.throw(KeyError())] == ["ready", 5, "caught"]
    with pytest.raises(StopIteration, match="done"):
        next(talker)
    assert outcome() == "success"


@pytest.mark.parametrize("stop", [lambda g: g.close(), lambda g: g.throw(AppError())])
def test_a_generator_stopped_partway_is_unknown(guard, outcome, stop):
    items = guard()(steps)()
    next(items)
    with suppress(AppError):
        stop(items)
    assert outcome() == "unknown"


@pytest.mark.parametrize("stop", [lambda g: g.aclose(), lambda g: g.athrow(AppError())])
def test_an_async_generator_stopped_partway_cleans_up_and_is_unknown(guard, outcome, stop):
    cleaned = []

    @guard()
    async def echo():
        try:
            yield (yield)
        finally:
            await asyncio.sleep(0)
            cleaned.append(True)

    async def use():
        items = echo()
        await anext(items)
        assert await items.asend(5) == 5
        with suppress(AppError):
            await stop(items)
        assert cleaned

    asyncio.run(use())
    assert outcome() == "unknown"


@pytest.mark.parametrize("generator", [steps, async_steps])
def test_a_generator_that_is_never_started_did_nothing(guard, outcome, generator):
    guard()(generator)()
    gc.collect()
    assert eventually(outcome) == "failure"


@pytest.mark.parametrize("generator", [steps, async_steps])
def test_a_generator_is_held_at_the_call_and_resumed(mind, realm, outcome, generator):
    close = mind.guard("close_account", realm=realm)(generator)
    with pytest.raises(ActionHeld) as held:
        close()
    mind.approve(held.value.trace_id, by="kim")
    items = close.resume(held.value.trace_id)
    assert (outcome(), drain(items), outcome()) == (None, [1], "success")


def test_an_async_generator_takes_async_facts(mind, realm, outcome):
    async def facts(error):
        return {}

    close = mind.guard("close_account", realm=realm, facts=facts)(async_steps)
    with pytest.raises(ActionHeld) as held:
        drain(close())
    mind.approve(held.value.trace_id, by="kim")
    assert (drain(close.resume(held.value.trace_id)), outcome()) == ([1], "success")
