"""The boundary around the embedder: whatever goes wrong beyond it, memory goes on by keyword."""

import logging
from collections.abc import Sequence

import numpy as np

from memory_core.errors import load_failure
from memory_core.language.baseline import LATIN, Baselines
from memory_core.language.embedding import Embedder, Vectors, load_embedder, unit_length
from memory_core.language.segments import Span
from memory_core.language.speakers import Speakers
from memory_core.language.text import passage_spans
from memory_core.model import MemoryRecord, Passage

log = logging.getLogger(__name__)

BATCH = 128
MAX_EMBEDDED_PASSAGES = 1000  # of one message; the rest of it is found by keyword


class Encoder:
    """Gives unit vectors, or None while the embedder is failing; `fault` then says why."""

    def __init__(self, embedder: Embedder | str) -> None:
        self.model = embedder if isinstance(embedder, str) else embedder.name
        self.fault: str | None = None
        self.baselines = Baselines(self.model, self.encode)
        self.embedder = None if isinstance(embedder, str) else embedder

    def load(self) -> None:
        try:
            if self.embedder is None:
                self.embedder = load_embedder(self.model)
                self.baselines.of(LATIN)  # which the first request would otherwise wait for
        except Exception as error:  # noqa: BLE001 - hubs, runtimes and model files each fail in their own way
            self._fail(f"could not be loaded ({load_failure(error)})")

    def encode(self, texts: Sequence[str]) -> Vectors | None:
        if self.embedder is None or not texts:
            return None
        try:
            batches = [self.embedder.embed(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
            vectors = np.concatenate([np.asarray(batch, dtype=np.float32) for batch in batches])
        except Exception as error:  # noqa: BLE001 - the embedder may be the caller's own code, or a remote service
            self._fail(f"failed ({type(error).__name__})")
            return None
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            self._fail("did not give one finite vector per text")
            return None
        self.fault = None
        return unit_length(vectors)

    def passages(self, records: Sequence[MemoryRecord], speakers: Speakers) -> dict[str, list[Passage]]:
        """Each memory's passages. Those that could not be embedded name no model, and are caught up on later."""
        spans = {record.id: passage_spans(record.content) for record in records}
        wanted = [(record, span) for record in records for span in _worth_embedding(record, spans[record.id])]
        vectors = self.encode([searchable(record, *span, speakers) for record, span in wanted])
        if wanted and vectors is None:
            return {key: [Passage(key, *span) for span in own] for key, own in spans.items()}
        places = ((record.id, span) for record, span in wanted)
        packed = dict(zip(places, map(pack_vector, () if vectors is None else vectors), strict=True))
        return {
            key: [Passage(key, *span, self.model, packed.get((key, span))) for span in own]
            for key, own in spans.items()
        }

    def _fail(self, what: str) -> None:
        fault = f"the embedding model {self.model} {what}; recall is by keyword only"
        if fault != self.fault:
            log.warning(fault)
        self.fault = fault


def _worth_embedding(record: MemoryRecord, spans: list[Span]) -> list[Span]:
    """Long replies are most of the text and seldom the evidence. Their words find them, and so does their question."""
    return [] if record.role == "assistant" and len(spans) > 1 else spans[:MAX_EMBEDDED_PASSAGES]


def searchable(record: MemoryRecord, start: int, stop: int, speakers: Speakers) -> str:
    text = record.content[start:stop]
    return speakers.without_greetings(text) if record.speaker else text


def pack_vector(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack_vector(packed: bytes) -> Vectors:
    return np.frombuffer(packed, "<f2").astype(np.float32)
