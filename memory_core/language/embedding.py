"""Text to vectors: the protocol, and the two local implementations."""

import atexit
import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import cache
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from cachetools import LRUCache
from numpy.typing import ArrayLike, NDArray

Vectors: TypeAlias = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
MAX_ANTICIPATED = 64
RECENT_TOKENS = 12_000  # 18 MB of token vectors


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
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(model_file(self.name, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        weights = model_file(self.name, "onnx/model_quantized.onnx")
        self._session = _session(weights, threads=1)  # callers run side by side; threads within one would only contend
        self._ahead = _session(weights, threads=2)  # the runtime counts the caller as one
        self._recent: LRUCache[str, Vectors] = LRUCache(RECENT_TOKENS, getsizeof=len)
        self._coming: dict[str, Future[Vectors]] = {}
        self._lock = threading.Lock()
        atexit.register(lambda: wait(list(self._coming.values())))  # the runtime must not call into a dead interpreter

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.array([np.add.reduce(tokens) / len(tokens) for tokens in self.token_vectors(texts)], dtype=np.float32)

    def anticipate(self, text: str) -> Future[Vectors] | None:
        """Begins on a text that will be asked for in a moment. Returns the work, unless there is none to wait for.

        It runs on the runtime's own thread, since one of ours could not begin until the caller let go of the GIL.
        """
        with self._lock:
            if text not in self._recent and text not in self._coming and len(self._coming) < MAX_ANTICIPATED:
                inputs = self._inputs(text)
                self._ahead.run_async(None, inputs, self._arrive, (text, inputs))  # the inputs must outlive the run
                self._coming[text] = Future()
                self._coming[text].set_running_or_notify_cancel()  # so that no waiter can cancel it for the others
            return self._coming.get(text)

    def token_vectors(self, texts: Sequence[str]) -> list[Vectors]:
        """For each text, one row per token. A turn is wanted several times in a row: to recall, store and read it."""
        with self._lock:
            known = {text: self._recent[text] for text in texts if text in self._recent}
            coming = {text: self._coming[text] for text in texts if text in self._coming}
        if missing := [text for text in dict.fromkeys(texts) if text not in known and text not in coming]:
            computed = dict(zip(missing, self._run(missing), strict=True))
            with self._lock:
                self._recent.update(computed)
            known |= computed
        return [known[text] if text in known else coming[text].result() for text in texts]

    def _arrive(self, outputs: Sequence[Vectors], asked: tuple[str, object], error: str) -> None:
        with self._lock:
            future = self._coming.pop(text := asked[0])
            if error:
                future.set_exception(RuntimeError(error))
            else:
                self._recent[text] = tokens = outputs[0][0].copy()
                future.set_result(tokens)

    def _run(self, texts: Sequence[str]) -> list[Vectors]:
        """One text at a time: int8 scales a batch as a whole, so a text's vector would depend on its company."""
        return [self._session.run(None, self._inputs(text))[0][0] for text in texts]

    def _inputs(self, text: str) -> dict[str, NDArray[np.int64]]:
        ids = self._tokenizer.encode(text).ids
        given = np.array([[ids], [[1] * len(ids)], [[0] * len(ids)]], np.int64)
        return dict(zip(("input_ids", "attention_mask", "token_type_ids"), given, strict=True))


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


def _session(weights: str, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it plans anew for each length of text
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
