"""A write that waits for the commit must behave as if it had been sent at once."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from antahkarana import AntahkaranaError
from antahkarana.models.db.database import Database
from antahkarana.models.db.prepared import Prepared, Write

SQL = {
    "add to a": "INSERT INTO antahkarana.a VALUES (:n)",
    "add to b": "INSERT INTO antahkarana.b VALUES (:n)",
    "double a": "UPDATE antahkarana.a SET n = 2 * n WHERE n != :n",
    "count a into b": "INSERT INTO antahkarana.b SELECT count(*) + :n FROM antahkarana.a",
    "empty b": "DELETE FROM antahkarana.b WHERE n >= :n",
}
READ = "SELECT ARRAY(SELECT n FROM antahkarana.{} ORDER BY n)"
WAYS = ("deferred", "prepared", "carrying", "sqlalchemy")


@pytest.fixture
def database(spare, own_sql):
    own_sql("CREATE TABLE antahkarana.a (n int CHECK (n >= 0)); CREATE TABLE antahkarana.b (n int)")
    with closing(Database(spare["ANTAHKARANA_DATABASE_URL"])) as database:
        yield database


def run(db, way, name, number):
    if way == "deferred":
        Write(**{name.replace(" ", "_"): SQL[name]}).defer(db, {"n": number})
    elif way == "sqlalchemy":
        db.execute(text(SQL[name]), {"n": number})
    else:
        Prepared(SQL[name], carries=way == "carrying").run(db, {"n": number})


@given(
    st.lists(
        st.tuples(
            st.sampled_from(WAYS[:1] * 3 + WAYS), st.sampled_from(list(SQL)), st.integers(0, 3)
        ),
        max_size=8,
    )
)
def test_any_mix_of_writes_leaves_what_sending_each_at_once_would(database, own_sql, steps):
    def outcome(steps):
        own_sql("DELETE FROM antahkarana.a; DELETE FROM antahkarana.b")
        with database.begin() as db:
            for step in steps:
                run(db, *step)
            seen = Prepared(READ.format("b")).scalar(db)
        return seen, own_sql(READ.format("a")), own_sql(READ.format("b"))

    assert outcome(steps) == outcome([("sqlalchemy", *step[1:]) for step in steps])


def test_a_write_that_waits_is_undone_with_its_transaction(database, own_sql):
    def fail(number):
        with database.begin() as db:
            run(db, "prepared", "add to b", 1)
            run(db, "deferred", "add to a", number)
            assert number < 0

    with pytest.raises(AssertionError):
        fail(1)
    with pytest.raises(AntahkaranaError, match="CheckViolation"):
        fail(-1)
    with database.begin() as db:
        run(db, "deferred", "add to a", 2)
        db.rollback()
    with database.begin():
        pass
    assert own_sql("TABLE antahkarana.a UNION ALL TABLE antahkarana.b") == []
