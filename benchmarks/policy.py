"""How often a policy misses what it should cut, and cuts what it should keep.

Usage: python -m benchmarks.policy [FILE] [--show]
"""

import re
import sys
import time
from pathlib import Path

import yaml

from memory_core import Policy
from memory_core.reading.labels import KINDS
from memory_core.reading.screening import Screen


def policy_for(name: str) -> Policy:
    return Policy.model_validate({"never_keep" if name in KINDS else "mask": [name]})


def is_missed(name: str, marked: str, role: str = "user") -> bool:
    [words] = re.findall(r"\{(.+?)\}", marked)
    return words in Screen(policy_for(name)).message(re.sub("[{}]", "", marked), role)


def main() -> None:
    named = [argument for argument in sys.argv[1:] if argument != "--show"]
    cases = yaml.safe_load(Path(named[0] if named else Path(__file__).with_suffix(".yaml")).read_bytes())
    harmless, replies = cases.pop("harmless"), cases.pop("replies")
    Screen(policy_for("health")).message("Hello there.")
    began = time.process_time()
    for name, messages in cases.items():
        missed = [text for text in messages if is_missed(name, text)]
        cut = [text for text in harmless if Screen(policy_for(name)).message(text) != text]
        print(f"{name:8} missed {len(missed)} of {len(messages)}; cut {len(cut)} of {len(harmless)} harmless ones")
        if "--show" in sys.argv:
            print(*(f"    {text!r}" for text in (*missed, *cut)), sep="\n")
    missed = [text for name, text in replies if is_missed(name, text, "assistant")]
    print(f"replies  missed {len(missed)} of {len(replies)}", missed if "--show" in sys.argv else "")
    read = len(harmless) + len(replies) + sum(map(len, cases.values()))
    print(f"{1000 * (time.process_time() - began) / read:.0f} ms of CPU a message")


if __name__ == "__main__":
    main()
