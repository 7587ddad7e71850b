import pytest


@pytest.fixture
def endings(own_sql):
    """The statuses that a run's `run.ended` events tell of."""

    def of(trace_id):
        events = own_sql("SELECT data FROM antahkarana.outbox WHERE type = 'run.ended'")
        return [data["status"] for (data,) in events if data["trace_id"] == trace_id]

    return of
