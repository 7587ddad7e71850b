"""A large import that is killed twice, run to its end, and run once more.

python -m benchmarks.importing DATA/recall [ROWS]
"""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path

import psycopg

from benchmarks.common import fresh_stack, read_lines

REALMS = 10


def write_table(path: Path, turns: list[dict], rows: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["text", "realm", "speaker", "session", "row"])
        for n in range(rows):
            turn = turns[n % len(turns)]
            realm = f"realm-{n * REALMS // rows}"
            table.writerow([f"{turn['text']} ({n})", realm, turn["speaker"], f"s{n // 30}", n])


def main(folder: Path, rows: int = 100_000) -> None:
    with fresh_stack() as (_, home), psycopg.connect(home.read().servers.database_url) as db:
        db.autocommit = True
        count = (
            "SELECT count(*), count(DISTINCT metadata), sum(observations) FROM antahkarana.memories"
        )
        write_table(
            path := home.path / "rows.csv", read_lines(folder / "locomo-dev.memories.jsonl"), rows
        )
        env = os.environ | {"ANTAHKARANA_HOME": str(home.path)}
        for kill_at in (rows // 20, rows // 3, None, None):
            began = time.perf_counter()
            run = subprocess.Popen([sys.executable, "-m", "antahkarana", "import", path], env=env)
            while kill_at and db.execute(count).fetchone()[0] < kill_at:
                time.sleep(5)
            if kill_at:
                run.kill()
            peak = os.wait4(run.pid, 0)[2].ru_maxrss / 1024
            print(
                f"{'Killed' if kill_at else 'Ended'} after {time.perf_counter() - began:.0f} s, at "
                f"most {peak:.0f} MB. Memories, rows, observations: {db.execute(count).fetchone()}",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
