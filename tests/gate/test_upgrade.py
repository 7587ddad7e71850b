"""Totals and duplicates that were stored by their spelling still count after an upgrade."""

import json
from contextlib import closing

from antahkarana import Antahkarana
from antahkarana.contracts.request import digest
from antahkarana.models.db import migrations
from antahkarana.models.db.database import Database
from antahkarana.policy.loading import load_policy
from tests.promises.formats import DUMPS, REALM, restore
from tests.support import action

IBAN = "GB33 BUKB 2020 1555 5555 55"
LIMIT = {"id": "payee", "sum": "args.amount", "per": "args.iban", "max": 200, "window": "1d"}
POLICY = {"version": "1", "actions": {"payout": {"stakes": 0.8}}, "limits": [LIMIT]}


def test_a_payment_from_before_the_upgrade_counts_in_every_spelling(spare, spare_database, own_sql):
    restore(spare_database, DUMPS / "0009.sql")
    paid = json.loads((DUMPS / "0009.json").read_text())["receipts"]["paid"]["trace_id"]
    request = json.dumps({"realm": REALM, "action": action("payout", amount=60, iban=IBAN)})
    total = (load_policy(POLICY).compiled.limits[0].meter, digest(IBAN))
    own_sql("UPDATE antahkarana.contents SET request = %s WHERE run_id = %s", request, paid)
    own_sql("UPDATE antahkarana.charges SET meter = %s, key = %s WHERE run_id = %s", *total, paid)
    own_sql("UPDATE antahkarana.ledger SET claimed_at = now() WHERE run_id = %s", paid)
    with closing(Database(spare_database)) as database:
        migrations.upgrade(database)
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        payouts = [action("payout", amount=n, iban=IBAN.lower()) for n in (141, 60, 140)]
        results = [
            mind.process_cognitive("Go", realm=REALM, action=a, inline=True) for a in payouts
        ]
    assert [result.status for result in results] == ["blocked", "awaiting_approval", "completed"]
