"""Evidence recall on LoCoMo: the share of each question's evidence turns that stand whole in the block.

Usage: python benchmarks/recall.py FOLDER, where FOLDER holds LoCoMo's conversations as JSON, one or all to a file.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean
from typing import Any

from memory_core import Memory, Message
from memory_core.recall.lines import inert

BUDGETS = (250, 500, 1000, 2000)
KINDS = {1: "multi-hop", 2: "temporal", 3: "open", 4: "single-hop"}  # the fifth kind has no answer to find
WEAR_BUDGET = 1000


def conversations(folder: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob("*.json")):
        document = json.loads(path.read_bytes())
        for sample in document if isinstance(document, list) else [document]:
            yield sample | sample.get("conversation", {})


def learn(memory: Memory, sample: dict[str, Any]) -> dict[str, str]:
    """Returns each turn's text by its id."""
    texts = {}
    for number in sorted(int(found[1]) for key in sample if (found := re.fullmatch(r"session_(\d+)", key))):
        began = datetime.strptime(sample[f"session_{number}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        turns = sample[f"session_{number}"]
        texts |= {turn["dia_id"]: inert(turn["text"]) for turn in turns}
        memory.conversations.add(
            [
                Message("user", turn["text"], turn["speaker"], began + timedelta(seconds=at))
                for at, turn in enumerate(turns)
            ]
        )
    memory.maintain()
    return texts


def questions(sample: dict[str, Any], texts: dict[str, str]) -> Iterator[tuple[str, str, list[str]]]:
    for item in sample["qa"]:
        cited = set(re.findall(r"D\d+:\d+", " ".join(item.get("evidence", [])))) & texts.keys()
        if cited and item["category"] in KINDS:
            yield KINDS[item["category"]], item["question"], [texts[turn] for turn in cited]


def found_share(memory: Memory, question: str, evidence: list[str], budget: int) -> float:
    block = memory.process(question, budget=budget).block
    return mean(turn in block for turn in evidence)


def main(folder: Path) -> None:
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for sample in conversations(folder):
        with Memory(config={"lifecycle": {"background": False}}) as memory:
            asked = list(questions(sample, learn(memory, sample)))
            for budget in BUDGETS:
                for kind, question, evidence in asked:
                    scores[f"{budget} tokens"][kind].append(found_share(memory, question, evidence, budget))
            # Wear: every question is asked twice with learning on, and then all are measured again.
            for _, question, _ in asked * 2:
                memory.observe(question, "Let me see.", context=memory.process(question))
                memory.end_session()
            memory.maintain()
            for kind, question, evidence in asked:
                scores[f"{WEAR_BUDGET} tokens, worn"][kind].append(found_share(memory, question, evidence, WEAR_BUDGET))
    if not scores:
        sys.exit(f"{folder} holds no LoCoMo conversations")
    for row, by_kind in scores.items():
        every = [score for own in by_kind.values() for score in own]
        parts = ", ".join(f"{kind} {mean(own):.2f}" for kind, own in sorted(by_kind.items()))
        print(f"{row}: {mean(every):.3f} of {len(every)} questions ({parts})")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
