"""Does feedback beat plain keyword and vector search over repeated tasks? Usage: python benchmarks/feedback.py

The data is generated. Each fault of each machine has several plausible fixes on record, of which one, drawn at random,
works; no wording gives it away. An agent meets each fault again and again, in new words, tries the top three fixes in
order, and reports on each one that it tries.
"""

import random
from collections.abc import Callable
from statistics import mean

import numpy as np

from memory_core import Memory, Owner
from memory_core.language.words import terms

MACHINES = ["label printer", "coolant pump", "badge reader", "packing robot", "mail server", "oven", "lift", "scanner"]
FAULTS = {
    "overheats": [
        "The {} is overheating",
        "Why does the {} get so hot?",
        "{} temperature alarm",
        "The {} runs too hot",
    ],
    "will not start": [
        "The {} won't start",
        "Cannot turn on the {}",
        "{} is dead at start-up",
        "The {} does not power up",
    ],
    "is noisy": [
        "The {} makes a loud noise",
        "Why is the {} rattling?",
        "Strange sound from the {}",
        "{} is very loud",
    ],
}
FIXES = [
    "clean the vent",
    "reseat the cable",
    "replace the fuse",
    "update the firmware",
    "tighten the bracket",
    "reset it",
]
ROUNDS, TRIES, SEED = 8, 3, 7


def main() -> None:
    rng = random.Random(SEED)
    with Memory(config={"lifecycle": {"background": False}}) as learner:
        frozen = Memory.of(learner.engine, Owner("no feedback"))
        tasks = [(machine, fault) for machine in MACHINES for fault in FAULTS]
        notes = [f"When the {machine} {fault}, {fix}." for machine, fault in tasks for fix in FIXES]
        works = {task: f"When the {task[0]} {task[1]}, {rng.choice(FIXES)}." for task in tasks}
        ids = {note.content: note.id for note in learner.remember_many(notes)}
        frozen.remember_many(notes)

        def plainly(score: Callable[[str], np.ndarray]) -> Callable[[str], list[str]]:
            return lambda query: [notes[row] for row in np.argsort(-score(query)[1:], kind="stable")[:TRIES]]

        def by_keyword(query: str) -> np.ndarray:
            with frozen.engine.indexes.open(frozen.owner) as index:
                _, rows, worth = index.keywords.match([term for term in terms(query) if term in index.keywords])
                return np.bincount(rows, worth, index.row_count)

        def by_vector(query: str) -> np.ndarray:
            vectors = frozen.engine.encoder.encode([query])
            with frozen.engine.indexes.open(frozen.owner) as index:
                return index.vectors.similarities(None if vectors is None else vectors[0])

        searches = {
            "BM25": plainly(by_keyword),
            "vectors": plainly(by_vector),
            "no feedback": lambda query: [hit.text for hit in frozen.recall(query, limit=TRIES)],
            "feedback": lambda query: [hit.text for hit in learner.recall(query, limit=TRIES)],
        }
        print("Share of tasks whose first fix works, by round")
        shares: dict[str, list[float]] = {name: [] for name in searches}
        for round_number in range(ROUNDS):
            right: dict[str, list[bool]] = {name: [] for name in searches}
            for task in rng.sample(tasks, len(tasks)):
                query = FAULTS[task[1]][round_number % len(FAULTS[task[1]])].format(task[0])
                found = {name: search(query) for name, search in searches.items()}
                for name, fixes in found.items():
                    right[name].append(fixes[:1] == [works[task]])
                for fix in found["feedback"]:
                    learner.feedback(ids[fix], fix == works[task])
                    if fix == works[task]:
                        break
            for name in searches:
                shares[name].append(mean(right[name]))
        for name, by_round in shares.items():
            print(f"{name:12}", *(f"{share:.2f}" for share in by_round))


if __name__ == "__main__":
    main()
