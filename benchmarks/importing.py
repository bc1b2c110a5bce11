"""Peak memory and CPU time of reading an invented ChatGPT export, up to the batches that would be stored.

python -m benchmarks.importing [MEGABYTES]
"""

import json
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, islice
from pathlib import Path

from benchmarks.chats import Exchange, exchanges
from memory_core.importing import History

TURNS = 20


def conversation(number: int, talk: Iterator[Exchange]) -> dict[str, object]:
    began, mapping = 1.7e9 - 3600 * number, {}  # newest first, as ChatGPT lists them
    for step, text in enumerate(chain.from_iterable(islice(talk, TURNS // 2))):
        role, content = "assistant" if step % 2 else "user", {"content_type": "text", "parts": [text]}
        message = {"author": {"role": role}, "create_time": began + step, "content": content}
        mapping[f"n{step}"] = {"parent": f"n{step - 1}", "message": message | {"metadata": {"other": "x" * 400}}}
    return {"id": f"c{number}", "mapping": mapping, "current_node": f"n{TURNS - 1}"}


def write_export(file: Path, size: int) -> None:
    talk, number = exchanges(7), 0
    with file.open("wb") as output:
        while output.tell() < size:
            output.write((b"," if number else b"[") + json.dumps(conversation(number, talk)).encode())
            number += 1
        output.write(b"]")


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as folder, History() as history:
        file = Path(folder, "conversations.json")
        with ProcessPoolExecutor(1) as apart:  # so that writing it does not count towards the peak
            apart.submit(write_export, file, megabytes * 10**6).result()
        before, began = peak_mb(), time.process_time()
        history.read(file)
        turns = sum(len(batch["memories"]) for batch in history.batches())
        print(f"{megabytes} MB, {turns:,} turns: {time.process_time() - began:.0f} s of CPU")
        print(f"peak resident memory: {before:.0f} MB before reading, {peak_mb():.0f} MB after")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
