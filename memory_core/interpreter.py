"""The models that read a turn: the intent encoder and the parser. Without either, memory goes on and says so."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from memory_core.graph import Claim, Extractor, ParserUnavailable, Statement
from memory_core.graph.extraction.apart import ExtractorProcess
from memory_core.intent import Correction, Intent, IntentEncoder, Intents, adapt, keyword_intents
from memory_core.language.embedding import MiniLM, Vectors, load_minilm
from memory_core.language.helper import Helper
from memory_core.language.text_caches import text_cache

log = logging.getLogger(__name__)

RECENT_TEXTS = 256  # a turn is heard when it is asked, when it is learned, and beside the next
UNDECIDED: Intents = dict.fromkeys(Intent, 0.5)
DECIDED = 0.4  # how far a user's corrections must move an undecided reading to count as their verdict


@dataclass(frozen=True, slots=True)
class Heard:
    """`verdicts` are what the user's own corrections say of a text like this one."""

    intents: Intents
    verdicts: dict[Intent, bool]
    vector: Vectors | None = None


class Interpreter:
    def __init__(self, parser_model: str, helper: Helper | None) -> None:
        self._parser_model = parser_model
        self._helper = helper
        self._read: Callable[[str], tuple[Intents, Vectors]] | None = None
        self._extractor: Extractor | ExtractorProcess | None = None
        self._apart: ExtractorProcess | None = None
        self.minilm: MiniLM | None = None
        self.faults: dict[str, str] = {}

    @property
    def can_parse(self) -> bool:
        return self._extractor is not None

    def parse_apart(self) -> None:
        """For a server, before `load`. A helper cannot be called from another process, so with one it does nothing."""
        if self._helper is None:
            self._apart = ExtractorProcess(self._parser_model)

    def load(self) -> None:
        try:
            self.minilm, encoder = load_minilm(), IntentEncoder()
            self._read = text_cache(RECENT_TEXTS)(partial(_intents_and_vector, self.minilm, encoder))
        except Exception as error:  # noqa: BLE001 - hubs, runtimes and model files each fail in their own way
            self.faults["intents"] = f"MiniLM could not be loaded ({type(error).__name__}); intents are read by keyword"
            log.warning(self.faults["intents"])
        try:
            if self._apart:
                self._apart.wait_until_loaded()
            self._extractor = self._apart or Extractor(self._helper.ask if self._helper else None, self._parser_model)
        except ParserUnavailable as error:
            self._do_without_parser(error)

    def hear(self, texts: Sequence[str], corrections: Sequence[Correction]) -> list[Heard]:
        if self._read is None:
            return [Heard(keyword_intents(text), {}) for text in texts]
        heard = []
        for intents, vector in map(self._read, texts):
            moved = adapt(UNDECIDED, vector, corrections).items() if corrections else ()
            verdicts = {intent: value > 0.5 for intent, value in moved if abs(value - 0.5) >= DECIDED}
            heard.append(Heard(adapt(intents, vector, corrections), verdicts, vector))
        return heard

    def claims(self, statements: Sequence[Statement]) -> list[list[Claim]]:
        try:
            if extractor := self._extractor:
                return extractor.read(statements)
        except ParserUnavailable as error:
            self._do_without_parser(error)
        return [[] for _ in statements]

    def close(self) -> None:
        if self._apart:
            self._apart.close()

    def _do_without_parser(self, error: ParserUnavailable) -> None:
        self._extractor = None
        self.faults["parser"] = f"{error}. Turns are stored and recalled, and the graph will catch up"
        log.warning(self.faults["parser"])


def _intents_and_vector(minilm: MiniLM, encoder: IntentEncoder, text: str) -> tuple[Intents, Vectors]:
    [tokens] = minilm.token_vectors([text])
    return encoder.read(tokens), tokens.mean(axis=0)
