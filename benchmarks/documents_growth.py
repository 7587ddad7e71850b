"""How a sync's time and memory grow with the pages, and what one changed paragraph costs.

python -m benchmarks.documents_growth [PAGES]
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.common import fresh_stack, timed

THINGS = "kettle lamp sofa tent bicycle guitar printer router heater camera".split()  # noqa: SIM905
TOPICS = ("Delivery", "Returns", "Warranty")


def page(n: int) -> str:
    pick = random.Random(n)
    name = f"{pick.choice(THINGS)} {n}"
    sections = (
        f"## {topic}\n\nFor the {name}, allow {pick.randint(2, 90)} days. "
        f"The fee is {pick.randint(1, 50)} euros."
        for topic in TOPICS
    )
    return f"# The {name}\n\n" + "\n\n".join(sections)


def main(pages: int) -> None:
    with tempfile.TemporaryDirectory() as name, fresh_stack() as (mind, _):
        folder = Path(name)
        for n in range(pages):
            (folder / f"{n:06}.md").write_text(page(n))
        last = [time.perf_counter()]

        def progress(done: int, total: int) -> None:
            if done % (pages // 10) == 0:
                last.append(time.perf_counter())
                size = psutil.Process().memory_info().rss / 2**20
                print(f"{done:,} pages: {last[-1] - last[-2]:.1f} s for this tenth, {size:.0f} MB")

        mind.documents.sync(folder, "shop", progress=progress)
        (folder / "000007.md").write_text(page(7).replace("allow", "please allow", 1))
        began = time.perf_counter()
        report = mind.documents.sync(folder, "shop")
        print(f"One edit: {report.embedded} embedded, {time.perf_counter() - began:.1f} s")
        titles = [page(n).partition("\n")[0][6:] for n in range(0, pages, pages // 50)]
        found = []

        def ask(title: str) -> None:
            quotes = mind.context(f"What is the warranty on the {title}?", realm="shop").documents
            found.append((f"The {title}", "Warranty") in [(q.title, q.heading) for q in quotes])

        median = statistics.median(timed(ask, titles))
        print(f"A block: {median:.0f} ms, {sum(found)} of {len(found)} right")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
