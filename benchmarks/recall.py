"""Evidence recall beside plain search. Usage: python -m benchmarks.recall FOLDER...

Each folder holds one set as JSON files, in one of the three layouts that docs/benchmarks.md describes.
"""

import html
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from memory_core import Memory, Message
from memory_core.index.keywords import KeywordIndex
from memory_core.language.embedding import load_embedder, unit_length
from memory_core.language.words import terms

BUDGETS = (250, 1000, 4000)
WEAR_BUDGET = 1000
BANDS = (0.5, 0.1, 0.01, 0)  # of scores
UNANSWERABLE = 5  # LoCoMo's kind of question that has no evidence
PREFERENCES_EACH, TURNS_BETWEEN = 10, 10


class User(NamedTuple):
    conversations: list[list[Message]]
    questions: list[tuple[str, list[str]]]  # each with the texts that should be recalled for it


def plain(text: str) -> str:
    """Letters and digits alone, so that layout never decides a match."""
    return re.sub(r"[\W_]+", "", html.unescape(text).lower())


def dated(began: datetime, said: list[tuple[str, str, str | None]]) -> list[Message]:
    return [Message(*each, began.replace(tzinfo=UTC) + timedelta(seconds=20 * at)) for at, each in enumerate(said)]


def from_chats(data: dict[str, Any]) -> User:
    talks = [
        dated(
            datetime.fromisoformat(talk["started"]),
            [(m["role"], m["content"], m.get("name")) for m in talk["messages"]],
        )
        for talk in data["conversations"]
    ]
    return User(talks, [(each["question"], each["spans"]) for each in data["questions"]])


def from_locomo(data: dict[str, Any]) -> User:
    data, talks, texts = data | data.get("conversation", {}), [], {}
    for number in sorted(int(found[1]) for key in data if (found := re.fullmatch(r"session_(\d+)", key))):
        began = datetime.strptime(data[f"session_{number}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        texts |= {turn["dia_id"]: turn["text"] for turn in data[f"session_{number}"]}
        talks.append(dated(began, [("user", turn["text"], turn["speaker"]) for turn in data[f"session_{number}"]]))
    answerable = (each for each in data["qa"] if each["category"] != UNANSWERABLE)
    cited = (
        (each, set(re.findall(r"D\d+:\d+", " ".join(each.get("evidence", [])))) & texts.keys()) for each in answerable
    )
    return User(talks, [(each["question"], [texts[turn] for turn in turns]) for each, turns in cited if turns])


def from_prefeval(topics: list[list[dict[str, str]]], small_talk: list[str]) -> Iterator[User]:
    """Each user has some preferences of every topic, with other sets' turns between them."""
    for start in range(0, min(map(len, topics)), PREFERENCES_EACH):
        cases, others = [case for topic in topics for case in topic[start : start + PREFERENCES_EACH]], iter(small_talk)
        talks = [
            [Message("user", text) for text in (case["preference"], *islice(others, TURNS_BETWEEN))] for case in cases
        ]
        yield User(talks, [(case["question"], [case["preference"]]) for case in cases])


def users_in(folder: Path, small_talk: list[str]) -> list[User]:
    files = [json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))]
    samples = [sample for data in files for sample in (data if isinstance(data, list) else [data])]
    if not samples:
        sys.exit(f"{folder} holds no JSON files")
    if "preference" in samples[0]:
        return list(from_prefeval(files, small_talk))
    return [from_locomo(sample) if "qa" in sample else from_chats(sample) for sample in samples]


class PlainSearch:
    """Passages of 300 characters, by z-scored cosine + 0.6 times z-scored BM25, less something for a reply's."""

    ABOUT_A_REPLY = re.compile(r"\b(?:did you|you (?:\w+ed|said|told|gave|wrote)|our (?:previous|last))\b", re.I)

    def __init__(self, user: User) -> None:
        said = [message for talk in user.conversations for message in talk]
        cut = [(each, text) for each in said for text in re.findall(r".{1,300}(?:\s|$)|.{300}", each.content, re.S)]
        texts = [f"{each.name}: {text}" if each.name else text for each, text in cut]
        self._lines = [f"2000-01-01 {each.name or each.role}: {text}\n" for each, text in cut]
        self._is_reply = np.array([each.role == "assistant" for each, _ in cut])
        self._vectors, self._keywords = unit_length(load_embedder().embed(texts)), KeywordIndex()
        for text in texts:
            self._keywords.append(terms(text))

    def block(self, question: str, budget: int) -> str:
        _, rows, scores = self._keywords.match(list(set(terms(question))))
        cosines = self._vectors @ unit_length(load_embedder().embed([question]))[0]
        bm25 = np.bincount(rows, scores, len(self._lines))
        total = sum(weight * (each - each.mean()) / (each.std() + 1e-9) for weight, each in ((1, cosines), (0.6, bm25)))
        total -= self._is_reply * (1.2 if self.ABOUT_A_REPLY.search(question) else 4)
        chosen, room = [], 4 * budget
        for row in np.argsort(-total)[: budget // 4].tolist():
            if len(self._lines[row]) <= room:
                chosen.append(row)
                room -= len(self._lines[row])
        return "".join(self._lines[row] for row in sorted(chosen))


def measure(user: User, results: dict[str, list[float]]) -> None:
    def score(name: str, blocks: list[str]) -> None:
        for block, (_, evidence) in zip(blocks, user.questions, strict=True):
            results[name].append(mean(plain(text) in own for own in [plain(block)] for text in evidence))
            results[f"{name}, tokens used"].append(len(block) / 4)

    search, asked = PlainSearch(user), [question for question, _ in user.questions]
    with Memory(config={"lifecycle": {"background": False}}) as memory:
        for talk in user.conversations:
            memory.conversations.add(talk)
        memory.maintain()
        for budget in BUDGETS:
            score(f"{budget}: plain search", [search.block(question, budget) for question in asked])
            score(f"{budget}: mnemogate", [memory.process(question, budget=budget).block for question in asked])
        for question, evidence in user.questions:
            for line in memory.process(question).recall.shown:
                text = plain(memory.memories.get(line.id).content[line.start : line.stop])
                band = next(least for least in BANDS if line.score >= least)
                results[f"lines scored from {band}, their mean score"].append(line.score)
                results[f"lines scored from {band}, with evidence"].append(any(plain(own) in text for own in evidence))
        for question in asked * 2:
            memory.observe(question, "Let me see.", context=memory.process(question))
            memory.end_session()
        memory.maintain()
        score(f"{WEAR_BUDGET}: worn", [memory.process(question, budget=WEAR_BUDGET).block for question in asked])


def main(folders: list[Path]) -> None:
    small_talk: list[str] = []
    for folder in folders:
        users, results = users_in(folder, small_talk), defaultdict[str, list[float]](list)
        small_talk += (each.content for user in users for talk in user.conversations for each in talk if each.name)
        for user in users:
            measure(user, results)
        print(f"{folder.name}, {sum(len(user.questions) for user in users)} questions")
        for name, values in sorted(results.items()):
            print(f"  {name}: {mean(values):.3f} of {len(values)}", flush=True)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:]))) if sys.argv[1:] else sys.exit(__doc__)
