"""Write the parser's lexicon, `memory/text/lexicon.json`.

    pip install lemminflect && python -m benchmarks.lexicon

The words are those that both LemmInflect and the default embedder's vocabulary hold. The embedder
carries the labels of `data/attributes.yaml` over to the other verbs and nouns. That is done here,
once, so that a write needs no model and reads a sentence alike under any embedder.
"""

import json
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import numpy as np
import yaml

from antahkarana.memory.embedding import model_files, onnx
from antahkarana.memory.embedding.vectors import Floats
from antahkarana.reading.english import lexicon
from antahkarana.utils.settings import DEFAULT_MODEL

LABELS = Path(__file__).parent / "data" / "attributes.yaml"
RIDGE = 0.3
SURE = 0.7
"""The score that a word needs for a label under which it can be strong evidence."""


def label_words(
    vectors: dict[str, Floats], examples: dict[str, str], label: str, threshold: float
) -> list[str]:
    """The words with this label, by kernel ridge regression. An example keeps its own label."""
    truth = {word: name == label for name, words in examples.items() for word in words.split()}
    known = np.stack([vectors[word] for word in truth])
    targets = np.array(list(truth.values()), float)
    inverse = np.linalg.inv(known @ known.T + RIDGE * np.eye(len(known)))
    weights = inverse @ targets
    chosen = targets - weights / np.diag(inverse) >= threshold
    print(
        f"{label}, with each example left out: {targets[chosen].sum():.0f} right of "
        f"{chosen.sum()} chosen, among {targets.sum():.0f}"
    )
    direction = known.T @ weights
    return sorted(
        word for word in vectors if truth.get(word, vectors[word] @ direction >= threshold)
    )


def embed(words: Sequence[str], examples: dict[str, str], frame: str) -> dict[str, Floats]:
    every = sorted({*words, *" ".join(examples.values()).split()})
    embeddings = onnx.OnnxEmbedder(DEFAULT_MODEL).embed([frame.format(word) for word in every])
    return {word: embedding.vector for word, embedding in zip(every, embeddings, strict=True)}


def main() -> None:
    dictionary = import_module("lemminflect")
    labels = yaml.safe_load(LABELS.read_text("utf-8"))
    vocabulary = json.loads(
        (model_files.download(DEFAULT_MODEL) / model_files.TOKENIZER).read_bytes()
    )["model"]["vocab"]
    labelled = " ".join(words for group in labels.values() for words in group.values()).split()
    lemmas: dict[str, set[str]] = {"VERB": set(), "NOUN": set(), "ADJ": set(), "ADV": set()}
    for word in [*filter(str.isalpha, vocabulary), *labelled]:
        for part, found in dictionary.getAllLemmas(word).items():
            lemmas.get(part, set()).update(filter(str.isalpha, found[:1]))
    verbs = sorted(lemmas["VERB"])
    nouns = sorted(lemmas["NOUN"])
    verb_vectors = embed(verbs, labels["verbs"], "to {}")
    noun_vectors = embed(nouns, labels["nouns"], "my {}")
    irregular = {
        form: verb
        for verb in verbs
        for tag in ("VBD", "VBN")
        for form in dictionary.getAllInflections(verb, "VERB").get(tag, ())
        if form.isalpha() and form != verb and not form.endswith("ed")
    }
    lists = {
        "verbs": verbs,
        "nouns": nouns,
        "modifiers": sorted(lemmas["ADJ"] | lemmas["ADV"]),
        "irregular": [f"{form}:{verb}" for form, verb in sorted(irregular.items())],
        "one_value": label_words(verb_vectors, labels["verbs"], "one value", SURE),
        "change": label_words(verb_vectors, labels["verbs"], "change", SURE),
        "several": label_words(noun_vectors, labels["nouns"], "several", 0.6),
    }
    joined = {name: " ".join(words) for name, words in lists.items()}
    Path(lexicon.__file__).with_suffix(".json").write_text(json.dumps(joined, indent=1) + "\n")


if __name__ == "__main__":
    main()
