"""Attend and align, while attend is held up in the middle of its step."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from antahkarana import Antahkarana
from antahkarana.contracts.names import Group
from antahkarana.memory import forgetting
from antahkarana.models import progress
from antahkarana.tasks.step import take_step
from tests.support import eventually


class Held:
    """Two sensed runs, whose recall waits for a table that we have locked."""

    def __init__(self, mind, db, threads):
        self.mind, self.db, self._threads = mind, db, threads
        self.ids = []
        for realm in ("one", "other"):
            mind.remember("The office is on floor 2.", realm=realm)
            self.ids.append(uuid.UUID(mind.enqueue("Where is the office?", realm=realm).trace_id))
        with mind._runtime.database.begin() as own:
            progress.admit(own, self.ids, inline=False)
        take_step(mind._runtime, [Group.SENSE], self.ids)
        db.execute("LOCK antahkarana.uses")

    def start(self, group):
        return self._threads.submit(take_step, self.mind._runtime, [group], self.ids)

    def attend(self, workers=1):
        steps = [self.start(Group.ATTEND) for _ in range(workers)]
        waiting = (
            "SELECT count(*) FROM pg_locks"
            " WHERE NOT granted AND relation = 'antahkarana.uses'::regclass"
        )
        eventually(lambda: self.db.execute(waiting).fetchone() == (workers,))
        return steps

    def release(self, steps):
        """The runs that the steps took, and the realms in which they noted a use."""
        self.db.commit()
        taken = [one for step in steps for one in step.result(30)]
        used = self.db.execute("SELECT realm FROM antahkarana.uses ORDER BY realm")
        return taken, [realm for (realm,) in used]


@pytest.fixture
def held(spare):
    with (
        Antahkarana(*spare.values()) as mind,
        ThreadPoolExecutor() as threads,
        psycopg.connect(spare["ANTAHKARANA_DATABASE_URL"]) as db,
    ):
        yield Held(mind, db, threads)


def test_align_does_not_wait_for_attend(held):
    steps = held.attend()
    assert held.start(Group.ALIGN).result(30) == held.ids
    assert held.release(steps) == (held.ids, ["one", "other"])


def test_of_two_workers_on_one_step_only_one_leaves_effects(held):
    assert held.release(held.attend(workers=2)) == (held.ids, ["one", "other"])


def test_a_run_erased_during_a_step_leaves_nothing_and_its_batch_goes_on(held):
    steps = held.attend()
    with held.mind._runtime.database.begin() as db:
        forgetting.erase_some(db, "one")
    assert held.release(steps) == (held.ids[1:], ["other"])
