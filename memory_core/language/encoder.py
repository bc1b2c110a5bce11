"""The boundary around the embedder: whatever goes wrong beyond it, memory goes on by keyword."""

import logging
import re
from collections.abc import Iterable, Sequence

import numpy as np

from memory_core.errors import load_failure
from memory_core.language.baseline import LATIN, Baselines
from memory_core.language.embedding import Embedder, Vectors, load_embedder, unit_length
from memory_core.language.segments import Span, passage_spans
from memory_core.language.words import STOP_WORDS
from memory_core.model import MemoryRecord, Passage

log = logging.getLogger(__name__)

BATCH = 128
MAX_EMBEDDED_PASSAGES = 1000  # of one message; the rest of it is found by keyword

_WORD = re.compile(r"(\w+)(['’]s\b)?")
_CALLED = re.compile(
    r"(?:^|(?<=[,.!?-] )|\b(?i:hey|hi|hello|thanks|wow|congrats|yeah|yes|oh|sorry|bye|you) )(\w{2,})(?=[,.!?]|$| -)"
)


class Speakers:
    """The named speakers in one user's memory. Immutable, so that it can be read without a lock."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = frozenset(names)
        self._by_word: dict[str, set[str]] = {}
        for name in self.names:
            for word in {name.lower(), *re.findall(r"[^\W_]+", name.lower())[:1]}:
                self._by_word.setdefault(word, set()).add(name)
        self._short_forms = {word[:stop] for word in self._by_word for stop in range(2, len(word) + 1)} - STOP_WORDS

    def including(self, names: Iterable[str | None]) -> "Speakers":
        new = {name for name in names if name} - self.names
        return Speakers(self.names | new) if new else self

    def without_greetings(self, text: str) -> str:
        """Drops a name, or its short form, where it only addresses someone: "Thanks, Anne!" is not about her."""

        def drop(match: re.Match[str]) -> str:
            is_name = match[1][0].isupper() and match[1].lower() in self._short_forms
            return match[0].removesuffix(match[1]) if is_name else match[0]

        return _CALLED.sub(drop, text) if self.names else text

    def named_in(self, text: str) -> list[set[str]]:
        """For each speaker's name in the text, in order, the speakers that it may mean."""
        found = [self._meant_by(match[1]) for match in _WORD.finditer(text)] if self.names else []
        return [names for position, names in enumerate(found) if names and names not in found[:position]]

    def in_first_person(self, text: str) -> str:
        """People say "my dog" of what a question calls "Anne's dog"."""

        def reword(match: re.Match[str]) -> str:
            return ("my" if match[2] else "I") if self._meant_by(match[1]) else match[0]

        return _WORD.sub(reword, text) if self.names else text

    def _meant_by(self, word: str) -> set[str]:
        return set() if word in STOP_WORDS else self._by_word.get(word.lower(), set())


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
