"""The reader and the intent encoder, on messages that neither was trained on. Usage: python -m benchmarks.reader [REAL]

REAL is the file of public messages that docs/reader.md describes.
"""

import statistics
import sys
import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import yaml

from memory_core.intent import Intent, IntentEncoder
from memory_core.language.embedding import MiniLM
from memory_core.neural import messages
from memory_core.reading.labels import ALIKE, Mark, Tagged
from memory_core.reading.parser import MODEL, load_parser
from memory_core.reading.reader import Reader
from memory_core.reading.record import Statement
from memory_core.reading.tagger import load_tagger

PHRASINGS = Path(__file__).with_name("intent_held_out.yaml")
BANDS = (0.3, 0.5, 0.75, 0.9, 1.01)


def agrees(found: Mark, wanted: Mark) -> bool:
    is_alike = found.label == wanted.label or any({found.label, wanted.label} <= set(labels) for labels in ALIKE)
    overlaps = found.start < wanted.stop and wanted.start < found.stop
    return is_alike and overlaps and (found.status, found.of_another) == (wanted.status, wanted.of_another)


def marks(name: str, examples: Sequence[Tagged]) -> None:
    read = [(example, load_tagger().tag(example.passage).marks) for example in examples]
    judged = [(mark.confidence, any(agrees(mark, own) for own in each.marks)) for each, found in read for mark in found]
    wanted = [any(m.confidence >= 0.5 and agrees(m, own) for m in found) for each, found in read for own in each.marks]
    right = [is_right for confidence, is_right in judged if confidence >= 0.5]
    print(f"{name}: {len(examples)} messages; {sum(wanted)} of {len(wanted)} found, {sum(right)} of {len(right)} right")
    for least, most in pairwise(BANDS):
        band = [is_right for confidence, is_right in judged if least <= confidence < most]
        print(f"  confidence from {least}: {sum(band)} of {len(band)} right")


def intents(reader: Reader) -> None:
    minilm, encoder = MiniLM(), IntentEncoder()
    rows = [(text, group) for group in yaml.safe_load(PHRASINGS.read_bytes()) for text in group["texts"].splitlines()]
    for name, read in (
        ("reader", reader.intents),
        ("encoder", lambda text: encoder.read(*minilm.token_vectors([text]))),
    ):
        verdicts = [(read(text), group) for text, group in rows]
        scores = []
        for intent in Intent:
            known = [
                (odds[intent] >= 0.5, intent in g["labels"])
                for odds, g in verdicts
                if intent not in g.get("unsure", [])
            ]
            scores.append(f"{intent} {2 * known.count((True, True)) / sum(map(sum, known)):.2f}")
        print(f"F1 of the {name}: {', '.join(scores)}")


def cost(reader: Reader, texts: Sequence[str]) -> None:
    def milliseconds(text: str) -> float:
        started = time.process_time()
        reader.read([Statement("", text)])
        return (time.process_time() - started) * 1000

    each = sorted(map(milliseconds, texts))
    print(f"CPU a message: median {statistics.median(each):.1f} ms, mean {statistics.fmean(each):.1f} ms")
    print(f"CPU for 10,000 characters: {milliseconds(' '.join(texts)[:10_000]):.0f} ms")


def main(real_path: Path | None) -> None:
    written = messages.split(messages.written(), messages.HELD_OUT)[1]
    real = messages.split(messages.real(real_path), messages.REAL_HELD_OUT)[1] if real_path else []
    reader = Reader(load_parser(MODEL))
    marks("written", written)
    if real:
        marks("real", real)
    intents(reader)
    cost(reader, [example.passage.text for example in real or written])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
