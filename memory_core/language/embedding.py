"""Text to vectors: the protocol, and the two local implementations."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import groupby
from typing import Protocol, TypeAlias

import numpy as np
from cachetools import LRUCache
from numpy.typing import ArrayLike, NDArray

Vectors: TypeAlias = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
BATCH_SIZE = 16
RECENT_TOKENS = 12_000  # 18 MB of token vectors


class Embedder(Protocol):
    """Anything that turns texts into vectors. Vectors are only ever compared under the same `name`."""

    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> ArrayLike:
        """One row per text."""
        ...


class MiniLM:
    """all-MiniLM-L6-v2 as int8 ONNX: several times quicker than through torch, which it never imports."""

    name = DEFAULT_MODEL

    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(model_file(self.name, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # requests run side by side; threads within one would only contend
        weights = model_file(self.name, "onnx/model_quantized.onnx")
        self._recent: LRUCache[str, Vectors] = LRUCache(RECENT_TOKENS, getsizeof=len)
        self._coming: dict[str, Future[dict[str, Vectors]]] = {}
        self._ahead = ThreadPoolExecutor(os.cpu_count(), "embed")
        self._recent_lock = threading.Lock()
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.array([np.add.reduce(tokens) / len(tokens) for tokens in self.token_vectors(texts)], dtype=np.float32)

    def anticipate(self, text: str) -> None:
        """Begins on a text that will be asked for in a moment, so that other work can go on beside it."""
        with self._recent_lock:
            if text not in self._recent and text not in self._coming:
                self._coming[text] = self._ahead.submit(self._compute, [text])

    def token_vectors(self, texts: Sequence[str]) -> list[Vectors]:
        """For each text, one row per token. A turn is wanted several times in a row: to recall, store and read it."""
        with self._recent_lock:
            known = {text: self._recent[text] for text in texts if text in self._recent}
            coming = {text: self._coming[text] for text in texts if text in self._coming}
        if missing := [text for text in dict.fromkeys(texts) if text not in known and text not in coming]:
            known |= self._compute(missing)
        for future in coming.values():
            known |= future.result()
        return [known[text] for text in texts]

    def _compute(self, texts: Sequence[str]) -> dict[str, Vectors]:
        computed: dict[str, Vectors] = {}
        try:
            computed = dict(zip(texts, self._run(texts), strict=True))
        finally:
            with self._recent_lock:
                self._recent.update(computed)
                for text in texts:
                    self._coming.pop(text, None)
        return computed

    def _run(self, texts: Sequence[str]) -> list[Vectors]:
        encoded = [self._tokenizer.encode(text).ids for text in texts]
        found: dict[int, Vectors] = {}
        for batch in _batches_of_equal_length(encoded):
            ids = np.array([encoded[position] for position in batch], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            found.update(zip(batch, self._session.run(None, inputs)[0], strict=True))
        return [found[position] for position in range(len(texts))]


class SentenceTransformerEmbedder:
    """Any sentence-transformers model, by its name on the hub or its folder."""

    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer

        self.name = name
        self._model = SentenceTransformer(name)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.asarray(self._model.encode(list(texts), show_progress_bar=False), dtype=np.float32)


@cache
def load_minilm() -> MiniLM:
    return MiniLM()


@cache
def load_embedder(name: str = DEFAULT_MODEL) -> Embedder:
    """The local model of that name, fetched on first use and loaded once per process."""
    return load_minilm() if name == DEFAULT_MODEL else SentenceTransformerEmbedder(name)


def model_file(model: str, filename: str) -> str:
    """The path of a model's file. A cached copy is used without asking the hub, so start-up needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, filename)
    return cached if isinstance(cached, str) else hf_hub_download(model, filename)


def unit_length(vectors: ArrayLike) -> Vectors:
    rows = np.asarray(vectors, dtype=np.float32)
    scaled: Vectors = rows / np.maximum(np.sqrt(np.vecdot(rows, rows)), np.float32(1e-9))[..., None]
    return scaled


def _batches_of_equal_length(encoded: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Padding would cost time, and under int8 it would also shift the other tokens' values."""
    by_length = sorted(range(len(encoded)), key=lambda position: len(encoded[position]))
    for _, group in groupby(by_length, key=lambda position: len(encoded[position])):
        positions = list(group)
        for start in range(0, len(positions), BATCH_SIZE):
            yield positions[start : start + BATCH_SIZE]
