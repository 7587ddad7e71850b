"""How often the block holds a question's answer from real help pages, beside the usual recipe.

python -m benchmarks.documents DATA_FOLDER

The recipe needs the extra `bench`.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from langchain_text_splitters import RecursiveCharacterTextSplitter

from antahkarana import Antahkarana
from benchmarks.common import Row, fresh_stack, read_lines

SIZES = (4_000, 1_500)


def holds(block: str, question: Row) -> bool:
    """Whether it has the answer's first 60 letters and digits."""
    return _letters(question["span"])[:60] in _letters(block.replace("\\n", " "))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def through_the_loop(mind: Antahkarana, questions: list[Row], chars: int) -> list[bool]:
    """Each question comes from a new customer, whose run also reads the site's realm."""
    mind.apply_tuning({"context_chars": chars})
    jobs = [
        mind.enqueue(each["question"], realm=f"customer:{chars}:{n}", also_realms=[each["site"]])
        for n, each in enumerate(questions)
    ]
    blocks = [job.result(300).context for job in jobs]
    assert max(map(len, blocks)) <= chars
    return list(map(holds, blocks, questions))


def by_the_recipe(mind: Antahkarana, folder: Path, questions: list[Row]) -> dict[int, list[bool]]:
    """Chunks of 1,000 characters, nearest first, until the next would not fit."""
    embed = mind._runtime.encoder.embed
    splitter = RecursiveCharacterTextSplitter(chunk_size=1_000, chunk_overlap=200)
    chunks, vectors = {}, {}
    for site in {each["site"] for each in questions}:
        pages = (page.read_text("utf-8") for page in sorted((folder / site).iterdir()))
        chunks[site] = [chunk for page in pages for chunk in splitter.split_text(page)]
        vectors[site] = np.array([each.vector for each in embed(chunks[site])])
    found = defaultdict(list)
    for each in questions:
        site = each["site"]
        order = np.argsort(-vectors[site] @ embed([each["question"]], query=True)[0].vector)
        best = [chunks[site][n] for n in order[:50]]
        for chars in SIZES:
            count = np.searchsorted(np.cumsum([len(chunk) for chunk in best]), chars, "right")
            found[chars].append(holds("\n".join(best[:count]), each))
    return found


def main(data: Path) -> None:
    folder = data / "documents"
    questions = read_lines(folder / "questions.jsonl")
    sites = sorted({each["site"] for each in questions})
    with fresh_stack() as (mind, _):
        for site in sites:
            assert not mind.documents.sync(folder / site, realm=site).refused
        results = {
            "Antahkarana": {chars: through_the_loop(mind, questions, chars) for chars in SIZES},
            "The recipe": by_the_recipe(mind, folder, questions),
        }
    print(f"{len(questions)} questions")
    for name, by_size in results.items():
        for chars, hits in by_size.items():
            pairs = list(zip(hits, questions, strict=True))
            shares = {
                site: np.mean([hit for hit, q in pairs if q["site"] == site]) for site in sites
            }
            each_site = ", ".join(f"{site} {share:.3f}" for site, share in shares.items())
            print(f"{name}, {chars:,} characters: {np.mean(hits):.3f} ({each_site})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
