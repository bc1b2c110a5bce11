"""Fuzzes the parsers that we wrote: none may raise what it does not promise, or slow down faster than its input grows.

    python -m benchmarks.fuzz [--seed N] [--rounds N] [--only NAME]

The same seed gives the same inputs. Exits with 1 if anything is found.
"""

import argparse
import random
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress

from benchmarks.fuzz_targets import Target, targets

GROWTH = 8  # the larger input over the smaller
TOLERATED = 2.5  # times that; a quadratic parser comes to 8
NOISE_SECONDS = 0.02


def crashes(target: Target, chance: random.Random, rounds: int) -> Iterator[str]:
    places = set()
    for _ in range(max(1, rounds // target.cost)):
        given = target.sample(chance)
        try:
            target.read(given)
        except target.refusals:
            pass
        except Exception as error:  # noqa: BLE001 - finding these is the point
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := f"{frame.filename}:{frame.lineno}") not in places:
                places.add(place)
                yield f"{type(error).__name__} at {place} on {given!r:.400}"


def slowdowns(target: Target, chance: random.Random, rounds: int) -> Iterator[str]:
    for name, grown in target.growths(chance, rounds // 50 // target.cost):
        small, large = grown(target.size), grown(target.size * GROWTH)
        # Measured again before it is believed: the machine may have been busy.
        for _ in range(3):
            if (slow := seconds(target, large)) < NOISE_SECONDS:
                break
            if slow < (quick := seconds(target, small)) * GROWTH * TOLERATED:
                break
        else:
            yield f"{GROWTH} times the length took {slow / quick:.0f} times as long ({slow:.2f} s) on {name:.200}"


def seconds(target: Target, given: object) -> float:
    began = time.thread_time()
    with suppress(*target.refusals):
        target.read(given)
    return time.thread_time() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=1000, help="random inputs for each parser; fewer for slow ones")
    parser.add_argument("--only", help="the parsers whose names hold this")
    options = parser.parse_args()
    found = 0
    for name, target in targets().items():
        if options.only and options.only not in name:
            continue
        chance, began = random.Random(f"{options.seed} {name}"), time.process_time()
        faults = [*crashes(target, chance, options.rounds), *slowdowns(target, chance, options.rounds)]
        print(f"{name}: {len(faults)} found, {time.process_time() - began:.1f} s", *faults, sep="\n  ", flush=True)
        found += len(faults)
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(main())
