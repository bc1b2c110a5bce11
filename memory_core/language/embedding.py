"""Text to vectors: the protocol, and the two local implementations."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from operator import itemgetter
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from cachetools import LRUCache
from numpy.typing import ArrayLike, NDArray

from memory_core.language.lean_model import lean_model
from memory_core.language.text_caches import register
from memory_core.language.word_pieces import WordPieces

Vectors: TypeAlias = NDArray[np.float32]
Work: TypeAlias = Future[Vectors | None]  # on one text's token vectors; None if it failed

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
MAX_ANTICIPATED = 64
HANDOVER_SECONDS = 0.001
RECENT_TOKENS = 12_000  # 18 MB of token vectors

_POSITIONS = np.arange(MAX_TOKENS, dtype=np.int64)[None]


@runtime_checkable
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
        self._word_pieces = WordPieces(model_file(self.name, "tokenizer.json"), MAX_TOKENS)
        self._session = _session(model_file(self.name, "onnx/model_quantized.onnx"))
        self._ahead = ThreadPoolExecutor(1, "embedding")  # a second thread would only crowd the event loop
        self._latest_ahead: deque[Work] = deque(maxlen=MAX_ANTICIPATED)
        self._recent: LRUCache[str, tuple[int, Work]] = LRUCache(RECENT_TOKENS, getsizeof=itemgetter(0))
        self._lock = threading.Lock()
        register(self)

    def cache_clear(self) -> None:
        with self._lock:
            self._recent.clear()
            self._latest_ahead = deque(maxlen=MAX_ANTICIPATED)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.array([np.add.reduce(tokens) / len(tokens) for tokens in self.token_vectors(texts)], dtype=np.float32)

    def anticipate(self, text: str) -> Work | None:
        """Begins on a text that will be asked for in a moment. Returns the work, unless there is none to wait for."""
        if work := self._work_on(text):
            return None if work.done() else work
        latest = self._latest_ahead
        if len(latest) == MAX_ANTICIPATED and not latest[0].done():
            return None
        ids, is_idle, begun = self._word_pieces.ids(text), not latest or latest[-1].done(), SimpleQueue[None]()
        latest.append(work := self._ahead.submit(self._work_ahead, ids, begun))
        if is_idle:
            with suppress(Empty):  # the thread cannot begin until the caller lets go of the GIL
                begun.get(timeout=HANDOVER_SECONDS)
        self._keep(text, ids, work)
        return work

    def token_vectors(self, texts: Sequence[str]) -> list[Vectors]:
        """For each text, one row per token. A turn is wanted several times in a row: to recall, store and read it."""
        return [self._recent_or_new(text) for text in texts]

    def _recent_or_new(self, text: str) -> Vectors:
        if (work := self._work_on(text)) is None or (tokens := work.result()) is None:
            work, ids = Future(), self._word_pieces.ids(text)
            work.set_result(tokens := self._run(ids))
            self._keep(text, ids, work)
        return tokens

    def _work_on(self, text: str) -> Work | None:
        with self._lock:
            return self._recent[text][1] if text in self._recent else None

    def _keep(self, text: str, ids: list[int], work: Work) -> None:
        with self._lock:
            self._recent[text] = len(ids), work

    def _work_ahead(self, ids: list[int], begun: SimpleQueue[None]) -> Vectors | None:
        begun.put(None)
        with suppress(Exception):  # whoever asks for the text meets the fault again, and reports it
            return self._run(ids)
        return None

    def _run(self, ids: list[int]) -> Vectors:
        """One text at a time: int8 scales a batch as a whole, so a text's vector would depend on its company."""
        given = {"ids": np.array([ids], np.int64), "positions": _POSITIONS[:, : len(ids)]}
        tokens: Vectors = self._session.run(None, given)[0][0]
        return tokens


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


def _session(weights: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # callers run side by side; threads within one would only contend
    options.enable_mem_pattern = False  # it plans anew for each length of text
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # its fusions are slower
    return onnxruntime.InferenceSession(lean_model(Path(weights)), options, providers=["CPUExecutionProvider"])
