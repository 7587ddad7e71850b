"""People at the console of the stack's real `web` process, over plain HTTP and in Chromium."""

import html
import os
import re
import shutil

import httpx2
import pytest
from playwright.sync_api import sync_playwright

from tests.support import action

SIZES = {"desktop": {"width": 1200, "height": 800}, "phone": {"width": 360, "height": 740}}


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
def refund(mind, realm):
    def propose(text="My lamp arrived broken", amount=500, realm=realm, **arguments):
        proposed = action("refund", amount=amount, **arguments)
        return mind.process_cognitive(text, realm=realm, action=proposed).trace_id

    return propose


@pytest.fixture(scope="module")
def chromium():
    """It ends with the module, since Playwright runs an event loop that breaks async tests."""
    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("These need `chromium` on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium, mind, home):
    """Opens a path, and signs in when asked to. A script error or a CSP violation fails a test."""
    contexts = []
    errors = []

    def open_tab(path, name="ana", role="approver", size="desktop"):
        contexts.append(chromium.new_context(base_url=home.read().web_url, viewport=SIZES[size]))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.clock.install()
        page.goto(path)
        page.get_by_label("Key").fill(mind.create_key(name, role=role))
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors
