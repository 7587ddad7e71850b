"""People at the console of the stack's real `web` process, over plain HTTP and in Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import action

SIZES = {"desktop": {"width": 1200, "height": 800}, "phone": {"width": 360, "height": 740}}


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

    def open_tab(path, name="ana", role="approver", size="desktop", realm=None):
        contexts.append(chromium.new_context(base_url=home.read().web_url, viewport=SIZES[size]))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.clock.install()
        page.goto(path)
        page.get_by_label("Key").fill(mind.create_key(name, role=role, realm=realm))
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors
