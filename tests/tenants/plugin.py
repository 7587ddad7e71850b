"""What an app would name in ANTAHKARANA_PLUGINS."""

import re
import time

import antahkarana


@antahkarana.check("sanctions")
def sanctions(proposal):
    return "The payee is listed." if proposal.facts.get("listed") else None


@antahkarana.check("moody", timeout=0.2)
def moody(proposal):
    time.sleep(proposal.facts.get("sleeps", 0))
    return {"fine": None, "odd": False}[proposal.facts.get("mood", "fine")]


@antahkarana.redactor
def scrub(text):
    if "unreadable" in text:
        raise ValueError(text)
    return re.sub(r"ZX-\d+", "[CODE]", text)
