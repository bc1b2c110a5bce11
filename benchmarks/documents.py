"""How often a block has the passage of a document that a question needs, and what documents add to a request.

Usage: python -m benchmarks.documents
"""

import time
from pathlib import Path
from statistics import mean, median

import yaml

from memory_core import Memory
from memory_core.language.text import CHARS_PER_TOKEN
from memory_core.records import Documents


def milliseconds(memory: Memory, question: str) -> float:
    began = time.process_time()
    memory.process(question)
    return 1000 * (time.process_time() - began)


def main() -> None:
    cases = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    with Memory() as memory:
        before = [milliseconds(memory, question) for _ in range(3) for question in cases["questions"]]
        for name, text in cases["documents"].items():
            Documents(memory.engine, "default").put(name, text)
        after = [milliseconds(memory, question) for _ in range(3) for question in cases["questions"]]
        blocks = {text: memory.process(text).block for text in (*cases["questions"], *cases["unrelated"])}
    missed = [question for question, needed in cases["questions"].items() if needed not in blocks[question]]
    for kind, texts in (("questions", missed), ("unrelated", [text for text in cases["unrelated"] if blocks[text]])):
        tokens = mean(len(blocks[text]) for text in cases[kind]) / CHARS_PER_TOKEN
        print(f"{kind}: {len(texts)} of {len(cases[kind])} wrong, {tokens:.0f} tokens on average", *texts, sep="\n  ")
    print(f"median CPU of a recall: {median(before):.1f} ms without documents, {median(after):.1f} ms with")


if __name__ == "__main__":
    main()
