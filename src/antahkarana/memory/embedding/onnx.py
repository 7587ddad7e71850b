"""A sentence model in ONNX form, from the Hugging Face hub or a folder."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

# Or importing it starts a thread that reports to its maker, and that a fork would leave locked.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from antahkarana.contracts.errors import Unavailable
from antahkarana.memory.embedding import model_files
from antahkarana.memory.embedding.model_settings import ModelSettings
from antahkarana.memory.embedding.vectors import Embedding, sign_bits, unit
from antahkarana.reading.words import is_common
from antahkarana.utils.settings import DEFAULT_MODEL, MODEL

log = logging.getLogger(__name__)

_POOLED = "sentence_embedding"
"""The output of a graph that holds the model's pooling and later layers."""
_TYPES = {"tensor(int32)": np.int32, "tensor(float)": np.float32, "tensor(float16)": np.float16}
_FOLDER = (
    f"set {MODEL} to a folder that holds tokenizer.json and model.onnx, with model.onnx_data if "
    "the model has one."
)


class OnnxEmbedder:
    def __init__(self, model: str) -> None:
        """The hub is asked only if its cache has no copy that loads."""
        # The hub, the tokenizer and the runtime share no base class for their errors.
        try:
            self._load(model_files.local_folder(model))
        except Exception as error:
            if model_files.is_folder(model):
                raise _unusable(model, "loaded", error, f"Repair it, or {_FOLDER}") from error
            self._download_and_load(model)
        if _POOLED not in self._outputs and model != DEFAULT_MODEL:
            if not self._settings.pooling:
                log.warning("%s has no 1_Pooling/config.json, so mean pooling is assumed.", model)
            if self._settings.has_dense_layer:
                log.warning("%s's Dense layer is not in its ONNX graph, and is left out.", model)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> list[Embedding]:
        embed = partial(self._embed, self.prefixes.query if query else self.prefixes.passage)
        if len(texts) < 3:
            return [embed(text) for text in texts]
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as threads:
            return list(threads.map(embed, texts))

    def _download_and_load(self, model: str) -> None:
        try:
            folder = model_files.download(model)
        except Exception as error:
            remedy = f"Check its name, that it has ONNX weights, and the network, or {_FOLDER}"
            raise _unusable(model, "fetched", error, remedy) from error
        try:
            self._load(folder)
        except Exception as error:
            raise _unusable(model, "loaded", error, f"Name another, or {_FOLDER}") from error

    def _load(self, folder: Path | None) -> None:
        if folder is None:
            raise FileNotFoundError("it is not in the cache")
        weights = model_files.weights_in(folder)
        self._settings = ModelSettings.read(folder)
        self.prefixes = self._settings.prefixes
        tokenizer = Tokenizer.from_file(str(folder / model_files.TOKENIZER))
        tokenizer.truncation = Truncation(max_length=self._settings.max_tokens)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # many short texts gain more from threads of ours
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = self._session.get_inputs()
        first, *others = (node.name for node in self._session.get_outputs())
        self._outputs = [first, _POOLED] if _POOLED in others else [first]
        self._feed([0])  # so that an input that we can't give is reported now

    def _embed(self, prefix: str, text: str) -> Embedding:
        """Alone, because a quantised model's output depends on the rest of its batch."""
        tokens = self._tokens(prefix + text)
        outputs = self._session.run(self._outputs, self._feed(tokens))
        states = outputs[0][0]
        if states.ndim == 1:
            return Embedding(unit(states))
        skipped = _shared_start(self._tokens(prefix), tokens[:-1]) if prefix else 0
        vector = outputs[1][0] if len(outputs) > 1 else self._settings.pool(states, skipped)
        if len(vector) != states.shape[1]:  # words are compared at the vector's width
            return Embedding(unit(vector))
        pieces = (piece.lstrip("▁Ġ").lower() for piece in self._tokenizer.decode_tokens(tokens))
        telling = [piece.lstrip("#").isalnum() and not is_common(piece) for piece in pieces]
        telling[:skipped] = [False] * skipped
        return Embedding(unit(vector), sign_bits(states[telling] if any(telling) else states[:1]))

    def _tokens(self, text: str) -> list[int]:
        """At least one, which a tokenizer that adds no tokens of its own may not give."""
        cased = text.lower() if self._settings.lower_case else text
        return list(self._tokenizer.encode(cased).ids or self._tokenizer.encode(".").ids)

    def _feed(self, tokens: list[int]) -> dict[str, NDArray[Any]]:
        ids = np.array([tokens], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(len(tokens))[None],
        }
        feed: dict[str, NDArray[Any]] = {}
        for node in self._inputs:
            kind = _TYPES.get(node.type, np.int64)
            if node.name in known:
                feed[node.name] = known[node.name].astype(kind)
            elif node.name.startswith("past_key_values"):  # a decoder's cache, which starts empty
                feed[node.name] = np.zeros((1, node.shape[1], 0, node.shape[3]), kind)
            else:
                raise ValueError(f"it needs the input {node.name!r}, which we can't give")
        return feed


def _shared_start(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = list(zip(first, second, strict=False))
    return next((at for at, (left, right) in enumerate(pairs) if left != right), len(pairs))


def _unusable(model: str, verb: str, error: Exception, remedy: str) -> Unavailable:
    cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:300]
    return Unavailable(f"The embedding model {model!r} can't be {verb} ({cause}). {remedy}")
