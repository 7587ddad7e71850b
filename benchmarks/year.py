"""A simulated year of steady use, with the cycles on and off. It draws `docs/year.svg`.

pip install -e '.[bench]' && python -m benchmarks.year
"""

import random
from pathlib import Path

import yaml
from matplotlib import pyplot

from antahkarana import Antahkarana
from benchmarks.common import fresh_stack
from benchmarks.fit import LABELLED

EPISODES_A_WEEK = 20
NOUNS = ["kettle", "ladder", "canoe", "violin", "tent", "lantern", "drill", "easel", "kite", "loom"]


def a_week_passes(mind: Antahkarana) -> None:
    """Moving every stored time back is moving the clock forward."""
    clocks = {"memories": ("used_at", "faded_at"), "uses": ("used_at",), "links": ("touched_at",)}
    with mind._runtime.database.begin() as db:
        for table, columns in clocks.items():
            moved = ", ".join(f"{name} = {name} - interval '7 days'" for name in columns)
            db.exec_driver_sql(f"UPDATE antahkarana.{table} SET {moved}")


def simulate(mind: Antahkarana, cycles: bool) -> list[int]:
    facts = [
        line.split(" | ") for line in yaml.safe_load((LABELLED / "facts.yaml").read_text("utf-8"))
    ][16:36]
    used = set()
    mind.remember_many({"text": fact[0], "kind": "episode"} for fact in facts[:10])
    beliefs = mind.remember_many({"text": fact[0], "kind": "belief"} for fact in facts[10:])
    draw = random.Random(1)
    sizes = []
    for week in range(52):
        loans = (
            f"Loan {week}-{n}: lent out a {draw.choice(NOUNS)}." for n in range(EPISODES_A_WEEK)
        )
        mind.remember_many({"text": text, "kind": "episode"} for text in loans)
        for fact in facts[week % 4 : 10 : 4]:  # each is asked about once a month
            used.add(mind.recall(fact[1])[0].id)
        for name in ("hygiene", "nightly") if cycles else ():
            mind.run_cycle(name)
        sizes.append(mind.health().memories)
        a_week_passes(mind)
    left = {memory.id for n in (0, 1000) for memory in mind.memories(limit=1000, offset=n)}
    stayed = [f"{len(ids & left)}/{len(ids)}" for ids in (used, {belief.id for belief in beliefs})]
    print(f"Cycles {cycles}: {sizes[-1]} in recall; used {stayed[0]}, beliefs {stayed[1]}")
    mind.erase("default")
    return sizes


if __name__ == "__main__":
    with fresh_stack() as (client, home):
        home.read().living()["beat"].suspend()
        lines = {"cycles on": simulate(client, True), "cycles off": simulate(client, False)}
    pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "year"}
    _, axes = pyplot.subplots(figsize=(6, 3), layout="constrained")
    for label, line in lines.items():
        axes.plot(range(1, 53), line, label=label)
    axes.set(xlabel="week", ylabel="memories in recall", ylim=0)
    axes.legend(frameon=False)
    pyplot.savefig(Path(__file__).parent.parent / "docs/year.svg", metadata={"Date": None})
