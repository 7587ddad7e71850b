"""One policy with parameters, and two companies that have set their own values."""

import uuid

import pytest

from tests.support import action
from tests.web.console.conftest import chromium, tab  # noqa: F401

SMALL = {
    "id": "small",
    "actions": ["refund"],
    "require": "args.amount <= params.auto_refund",
    "otherwise": "ask",
    "approvers": "finance",
    "standing": {"max_for": "30d"},
}
POLICY = {
    "version": "tenants",
    "actions": {"refund": {}, "ship": {}},
    "params": {
        "auto_refund": {"type": "number", "default": 100, "maximum": 500},
        "daily": {"type": "number", "default": 100_000, "maximum": 900_000},
    },
    "approvers": {"finance": [], "managers": [], "operators": ["olga"]},
    "rules": [SMALL, {"id": "cap", "actions": ["refund"], "require": "args.amount <= 90000"}],
    "limits": [
        {
            "id": "daily",
            "actions": ["refund"],
            "sum": "args.amount",
            "max": "params.daily",
            "per": "tenant",
            "window": "24h",
        }
    ],
}
TERMS = {"when": "args.amount <= 300", "for": "7d", "sum": "args.amount", "max": 1000}


def with_small(**changes):
    return POLICY | {"rules": [SMALL | changes, *POLICY["rules"][1:]]}


@pytest.fixture
def declare(mind, sql):
    mind.apply_policy(POLICY)

    def put(stem, members, **params):
        name = f"{stem}-{uuid.uuid4().hex[:6]}"
        return mind.tenants.put(name, params, {"finance": members}, by=f"{stem}-admin").name

    yield put
    for table in ("tenants", "standing_approvals"):
        sql(f"DELETE FROM antahkarana.{table}")


@pytest.fixture
def acme(declare):
    return declare("acme", ["ana", "abe"])


@pytest.fixture
def globex(declare):
    return declare("globex", ["gustavo"], auto_refund=7.125, daily=876_543)


@pytest.fixture
def refund(mind, acme):
    def propose(amount, realm=f"{acme}/7", inline=True, text="Refund it", **more):
        proposed = action("refund", amount=amount, **{"order": uuid.uuid4().hex} | more)
        return mind.process_cognitive(text, realm=realm, action=proposed, inline=inline)

    return propose
