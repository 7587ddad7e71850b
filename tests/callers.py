"""People and apps that call the stack's real `web` process."""

import html
import re

import httpx2
import pytest


class Visitor(httpx2.Client):
    def sign_in(self, key):
        self.submit("/console/sign-in", key=key)
        return self

    def submit(self, path, **fields):
        token = re.search(r'name="csrf" value="(\w+)"', self.get("/console/sign-in").text)[1]
        return self.post(path, data=fields | {"csrf": token}, follow_redirects=True)

    def read(self, path, **query):
        return words(self.get(path, params=query or None).raise_for_status())


def words(reply):
    """What a person reads on a page, without the raw receipt."""
    text = re.sub(r"<[^>]*>", "", re.sub(r"(?s)<pre>.*?</pre>", "", reply.text))
    return " ".join(html.unescape(text).split())


@pytest.fixture
def visitor(mind, home):
    """Signs in with a new key, unless the role is None."""
    opened = []

    def connect(name="ana", role="approver", realm=None):
        opened.append(client := Visitor(base_url=home.read().web_url, timeout=60, trust_env=False))
        return client.sign_in(mind.create_key(name, role=role, realm=realm)) if role else client

    yield connect
    for client in opened:
        client.close()


@pytest.fixture
def http(mind, home):
    """A client of the stack's real `web` process, with a new key unless the role is None."""
    opened = []

    def connect(role="app", realm=None):
        headers = (
            {"Authorization": f"Bearer {mind.create_key('kim', role=role, realm=realm)}"}
            if role
            else {}
        )
        opened.append(
            httpx2.Client(
                base_url=home.read().web_url, headers=headers, timeout=60, trust_env=False
            )
        )
        return opened[-1]

    yield connect
    for client in opened:
        client.close()
