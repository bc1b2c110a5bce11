"""Recall and quiet in seven languages, and across them. Usage: python -m benchmarks.languages [EMBEDDING_MODEL]"""

import sys
from pathlib import Path
from statistics import mean

import yaml

from memory_core import Memory
from memory_core.language.embedding import DEFAULT_MODEL

CASES = yaml.safe_load(Path(__file__).with_name("languages.yaml").read_bytes())
BUDGET = 250


def remembering(language: str, model: str) -> Memory:
    """With no profile, so that all that is found is found by recall."""
    config = {"embedding_model": model, "lifecycle": {"background": False}, "recall": {"profile_share": 0}}
    memory = Memory(config=config)
    for case in CASES["told"]:
        memory.conversations.add(case["said"][language])
    return memory


def found(memory: Memory, said_in: str, asked_in: str) -> float:
    blocks = (memory.process(case["asked"][asked_in], budget=BUDGET).block for case in CASES["told"])
    return mean(case["said"][said_in] in block for case, block in zip(CASES["told"], blocks, strict=True))


def noisy(memory: Memory, kind: str, language: str) -> float:
    return mean(bool(memory.process(case[language], budget=BUDGET).recall.shown) for case in CASES[kind])


def main(model: str = DEFAULT_MODEL) -> None:
    print("language | found | found in an English memory | unrelated requests given turns | fillers given turns")
    with remembering("en", model) as english:
        for language in CASES["languages"]:
            with remembering(language, model) as own:
                shares = [found(own, language, language), found(english, "en", language)]
                shares += [noisy(own, kind, language) for kind in ("unrelated", "fillers")]
            print(language, *(f"{share:.2f}" for share in shares), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
