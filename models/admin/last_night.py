"""What the last night changed and found, a page at a time, for a realm or a whole tenant."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from antahkarana.models.admin import cycles, tenants
from antahkarana.models.admin.cycles import ChangeRow, InsightRow
from antahkarana.models.db.base import equal_to, fetch_all
from antahkarana.models.runs import reviews


class Changes(NamedTuple):
    rows: list[ChangeRow]
    kinds: dict[str, int]
    """How many rows there are of each kind, on all pages."""


class Gap(NamedTuple):
    realm: str
    trace_id: str
    question: str
    times: int


def changes(db: Connection, realm: str | None, kind: str | None, size: int, offset: int) -> Changes:
    if (night := cycles.latest(db, realm).get("nightly")) is None:
        return Changes([], {})
    own = [ChangeRow.cycle_id == night.id, *tenants.within(db, ChangeRow.realm, realm)]
    kinds = select(ChangeRow.what, func.count()).where(*own).group_by(ChangeRow.what)
    page = select(ChangeRow).where(*own, *equal_to({ChangeRow.what: kind})).order_by(ChangeRow.id)
    return Changes(
        fetch_all(db, ChangeRow, page.offset(offset).limit(size)),
        dict(db.execute(kinds.order_by(ChangeRow.what)).all()),
    )


def gaps(db: Connection, realm: str | None, realms: int) -> list[Gap]:
    """The unanswered questions of the realms that were reviewed last, most asked first."""
    newest = (
        select(InsightRow.realm, InsightRow.finding)
        .where(InsightRow.kind == "gaps", func.json_array_length(InsightRow.finding) > 0)
        .where(*tenants.within(db, InsightRow.realm, realm))
        .order_by(InsightRow.found_at.desc())
    )
    found = [(name, gap) for name, finding in db.execute(newest.limit(realms)) for gap in finding]
    questions = reviews.texts(db, [gap["trace_id"] for _, gap in found])
    named = (
        Gap(name, gap["trace_id"], questions[gap["trace_id"]], gap["times"])
        for name, gap in found
        if gap["trace_id"] in questions
    )
    return sorted(named, key=lambda gap: -gap.times)
