"""The models that read a turn: the reader, its parser and the intent encoder. Memory goes on without any."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from memory_core.intent import Correction, Intent, IntentEncoder, Intents, adapt
from memory_core.language.embedding import MiniLM, Vectors, load_minilm
from memory_core.language.helper import Helper
from memory_core.language.text_caches import text_cache
from memory_core.reading.parser import ParserUnavailable, load_parser
from memory_core.reading.reader import Reader
from memory_core.reading.record import PARTLY_READ, VERSION

log = logging.getLogger(__name__)

RECENT_TEXTS = 256  # a turn is heard when it is asked, and beside the next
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
        self._reader: Reader | None = None
        self._loading = threading.Lock()
        self.minilm: MiniLM | None = None
        self.faults: dict[str, str] = {}

    @property
    def reader(self) -> Reader | None:
        """Loaded when it is first wanted, since a process that only serves chats never wants it."""
        with self._loading:
            if self._reader is None and "reader" not in self.faults:
                self._load_reader()
        return self._reader

    @property
    def version(self) -> int:
        """Of the readings that it makes."""
        return VERSION if self.reader and "parser" not in self.faults else PARTLY_READ

    def load(self) -> None:
        try:
            self.minilm, encoder = load_minilm(), IntentEncoder()
            self._read = text_cache(RECENT_TEXTS)(partial(_intents_and_vector, self.minilm, encoder))
        except Exception as error:  # noqa: BLE001 - hubs, runtimes and model files each fail in their own way
            self._do_without("intents", f"MiniLM could not be loaded ({type(error).__name__}); no request is cautioned")

    def _load_reader(self) -> None:
        try:
            parser = load_parser(self._parser_model)
        except ParserUnavailable as error:
            parser = None
            self._do_without("parser", f"{error}. Relatives are told by word order, and the graph will catch up")
        try:
            self._reader = Reader(parser, self._helper)
        except Exception as error:  # noqa: BLE001 - as above
            cause = f"the reader could not be loaded ({type(error).__name__})"
            self._do_without("reader", f"{cause}. Turns are stored and recalled, and the graph will catch up")

    def hear(self, texts: Sequence[str], corrections: Sequence[Correction]) -> list[Heard]:
        if self._read is None:
            return [Heard(dict.fromkeys(Intent, 0.0), {}) for _ in texts]
        heard = []
        for intents, vector in map(self._read, texts):
            moved = adapt(UNDECIDED, vector, corrections).items() if corrections else ()
            verdicts = {intent: value > 0.5 for intent, value in moved if abs(value - 0.5) >= DECIDED}
            heard.append(Heard(adapt(intents, vector, corrections), verdicts, vector))
        return heard

    def sets_a_scene(self, set_up: str) -> bool:
        """Whether an app's system prompt gives the user a part to play."""
        return bool(set_up) and "reader" not in self.faults and _sets_a_scene(set_up)

    def _do_without(self, part: str, fault: str) -> None:
        self.faults[part] = fault
        log.warning(fault)


@text_cache(RECENT_TEXTS)  # an app sends the same each time
def _sets_a_scene(set_up: str) -> bool:
    """It takes the reader's model, but not its parser."""
    try:
        return Reader(None).sets_a_scene(set_up)
    except Exception:  # noqa: BLE001 - loading the whole reader meets the same fault, and reports it
        return False


def _intents_and_vector(minilm: MiniLM, encoder: IntentEncoder, text: str) -> tuple[Intents, Vectors]:
    [tokens] = minilm.token_vectors([text])
    return encoder.read(tokens), tokens.mean(axis=0)
