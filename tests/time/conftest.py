import pytest


@pytest.fixture
def say(mind, realm):
    def send(text, at=None, **options):
        options = {"realm": realm, "speaker": "user", "inline": True} | options
        return mind.process_cognitive(text, occurred_at=at, **options)

    return send
