"""F1 of the intent encoder beside the keyword reader. Usage: python -m benchmarks.intent [FOLDER]

FOLDER may hold any of these public sets, which are not part of the project:

    goemotions.tsv    GoEmotions (Demszky et al., 2020), in the format of its test.tsv
    prefeval/*.json   PrefEval's explicit preferences (Zhao et al., 2025)
    locomo/*.json     LoCoMo's conversations (Maharana et al., 2024)
    persona.jsonl     PersonaExt (Zhu et al., 2023), as {"text": ...}
    roleplay.jsonl    awesome-chatgpt-prompts, as {"text": ...}
    noise.txt         Self-Instruct's seed tasks (Wang et al., 2022), one a line
"""

import csv
import json
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import yaml

from memory_core.intent import Intent, IntentEncoder, Intents, forget_target, keyword_intents, read_wishes
from memory_core.language.embedding import MiniLM

HELD_OUT = Path(__file__).with_name("intent_held_out.yaml")
THRESHOLD = 0.5
PRAISE = {"0", "13", "15", "17", "18"}  # GoEmotions' admiration, excitement, gratitude, joy and love
ANNOYANCE = {"2", "3"}  # its anger and annoyance

Reader = Callable[[str], Intents]
Task = tuple[str, Intent, Sequence[str], Sequence[str]]  # the source, the intent, texts with it, texts without


def held_out_tasks() -> Iterator[Task]:
    groups = yaml.safe_load(HELD_OUT.read_text(encoding="utf-8"))
    rows = [
        (text, group["labels"], group.get("unsure", [])) for group in groups for text in group["texts"].splitlines()
    ]
    for intent in Intent:
        positives = [text for text, labels, _ in rows if intent in labels]
        yield "held out", intent, positives, [text for text, labels, unsure in rows if intent not in labels + unsure]


def public_texts(folder: Path) -> dict[str, list[str]]:
    def lines(name: str) -> list[str]:
        return [line for path in folder.glob(name) for line in path.read_text(encoding="utf-8").splitlines()]

    cases = [case for path in sorted(folder.glob("prefeval/*.json")) for case in json.loads(path.read_bytes())]
    talks = [json.loads(path.read_bytes()) for path in sorted(folder.glob("locomo/*.json"))]
    meetings = [talk[key] for talk in talks for key in talk if re.fullmatch(r"session_\d+", key)]
    return {
        "preferences": [case["preference"] for case in cases],
        "questions": [case["question"] for case in cases],
        "small talk": [turn["text"] for meeting in meetings for turn in meeting],
        "personas": [json.loads(line)["text"] for line in lines("persona.jsonl")],
        "role play": [json.loads(line)["text"] for line in lines("roleplay.jsonl")],
        "tasks": lines("noise.txt"),
    }


def public_tasks(folder: Path, texts: dict[str, list[str]]) -> Iterator[Task]:
    """But for GoEmotions, a text's label is the set that it comes from."""
    for path in folder.glob("goemotions.tsv"):
        rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
        for intent, emotions in ((Intent.ENTHUSIASM, PRAISE), (Intent.FRUSTRATION, ANNOYANCE)):
            positives = [row[0] for row in rows if emotions & set(row[1].split(","))]
            yield "GoEmotions", intent, positives, [row[0] for row in rows if row[0] not in positives]
    yield "PrefEval against LoCoMo", Intent.PREFERENCE, texts["preferences"], texts["small talk"]
    yield "PersonaExt against tasks", Intent.PERSONAL, texts["personas"], texts["tasks"]
    yield "prompts against tasks, LoCoMo", Intent.ROLE_PLAY, texts["role play"], texts["tasks"] + texts["small talk"]
    yield "tasks against PersonaExt, PrefEval", Intent.REQUEST, texts["tasks"], texts["personas"] + texts["preferences"]


def score(read: Reader, intent: Intent, positives: Sequence[str], negatives: Sequence[str]) -> str:
    """F1, with precision and recall in brackets."""
    hits, alarms = (sum(read(text)[intent] >= THRESHOLD for text in texts) for texts in (positives, negatives))
    f1 = 2 * hits / (hits + alarms + len(positives))
    return f"{f1:.2f} ({hits / max(hits + alarms, 1):.2f}, {hits / len(positives):.2f})"


def milliseconds_each(work: Callable[[], object], count: int) -> str:
    started = time.process_time()
    work()
    return f"{(time.process_time() - started) * 1000 / count:.3f} ms"


def main(folder: Path | None) -> None:
    embedder, encoder = MiniLM(), IntentEncoder()
    encode = cache(lambda text: encoder.read(*embedder.token_vectors([text])))
    keywords = cache(keyword_intents)
    texts = public_texts(folder) if folder else {}
    tasks = [*held_out_tasks(), *(public_tasks(folder, texts) if folder else [])]

    print("| source | intent | with, without | encoder | keywords |\n| --- | --- | --- | --- | --- |")
    for source, intent, positives, negatives in tasks:
        if positives and negatives:
            scores = " | ".join(score(read, intent, positives, negatives) for read in (encode, keywords))
            print(f"| {source} | {intent} | {len(positives)}, {len(negatives)} | {scores} |")

    print("\n| texts | count | standing wishes | one-off wishes | forget requests |\n| --- | --- | --- | --- | --- |")
    for name, group in texts.items():
        wishes = [[wish for wish in read_wishes(text, encode(text)) if wish.text] for text in group]
        standing, one_off = (sum(any(w.standing == kind for w in found) for found in wishes) for kind in (True, False))
        print(f"| {name} | {len(group)} | {standing} | {one_off} | {sum(bool(forget_target(t)) for t in group)} |")

    sample = (texts.get("small talk") or tasks[0][3])[:500]
    vectors = embedder.token_vectors(sample)
    print("\nencoder:", milliseconds_each(lambda: list(map(encoder.read, vectors)), len(sample)))
    for reader in (keyword_intents, read_wishes, forget_target):
        print(f"{reader.__name__}:", milliseconds_each(lambda read=reader: list(map(read, sample)), len(sample)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
