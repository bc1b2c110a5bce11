"""Text to vectors: the protocol, and the two local implementations."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memory_core.errors import require_extra
from memory_core.language.text import text_cache

Vectors: TypeAlias = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
RECENT_TEXTS = 32  # a question is wanted twice in a row, for its vector and for its intents, and is run once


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
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(model_file(self.name, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.encode_special_tokens = True  # a "[SEP]" that a user types is text
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # callers run side by side; threads within one would only contend
        options.enable_mem_pattern = False  # it plans anew for each length of text
        weights = model_file(self.name, "onnx/model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokens_of = text_cache(RECENT_TEXTS)(self._run)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.array([self._tokens_of(text).mean(axis=0) for text in texts], dtype=np.float32)

    def token_vectors(self, texts: Sequence[str]) -> list[Vectors]:
        """For each text, one row per token."""
        return list(map(self._tokens_of, texts))

    def _run(self, text: str) -> Vectors:
        """One text at a time: int8 scales a batch as a whole, so a text's vector would depend on its company."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens: Vectors = self._session.run(None, given)[0][0]
        return tokens


class SentenceTransformerEmbedder:
    """Any sentence-transformers model, by its name on the hub or its folder."""

    def __init__(self, name: str) -> None:
        require_extra("torch")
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
