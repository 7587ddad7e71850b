from datetime import UTC, datetime, timedelta
from itertools import count

import pytest


@pytest.fixture
def say(mind, realm):
    """Send a user's message through the loop, each on a later day than the one before."""
    days = count()

    def send(text, **options):
        day = datetime(2025, 1, 1, 9, tzinfo=UTC) + timedelta(days=next(days))
        defaults = {"realm": realm, "speaker": "user", "occurred_at": day, "inline": True}
        return mind.process_cognitive(text, **defaults | options)

    return send


@pytest.fixture
def block(mind, realm):
    return lambda text, **options: mind.context(text, realm=realm, **options).text
