"""An app's own check and redactor. Load them with ANTAHKARANA_PLUGINS=examples.plugins."""

import re

import antahkarana

LISTED = {"Shady Ltd"}
MEMBER_NUMBER = re.compile(r"\bM-\d{6}\b")


@antahkarana.check("sanctions")
def sanctions(proposal: antahkarana.Proposal) -> str | None:
    return "The payee is listed." if proposal.action.arguments["payee"] in LISTED else None


@antahkarana.redactor
def hide_member_numbers(text: str) -> str:
    return MEMBER_NUMBER.sub("[MEMBER]", text)
