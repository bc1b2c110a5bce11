"""What "unrelated" looks like to an embedder, so that no threshold has to suit one model or one language.

To MiniLM, two unrelated English sentences have a cosine near 0, and two Russian ones near 0.5. To E5, all have 0.8.
"""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import ClassVar, NamedTuple

import numpy as np
import regex
import yaml

from memory_core.language.embedding import Vectors

SCRIPTS = ("Latin", "Cyrillic", "Han", "Hangul", "Arabic", "Devanagari", "Greek", "Hebrew", "Thai")
LATIN, OTHER = 0, len(SCRIPTS)
LEAST_SPREAD = 0.05
OPENING = 200  # characters, which are enough to tell a text's script

_LETTERS = regex.compile(
    "|".join(rf"(\p{{{name}}}+)" for name in SCRIPTS).replace(r"\p{Han}", r"[\p{Han}\p{Hiragana}\p{Katakana}]")
    + r"|(\p{L})"
)


class Baseline(NamedTuple):
    """The mean of unrelated texts' vectors, the mean of their cosines, and the spread of their `likeness_of`."""

    centre: Vectors
    mean: float
    spread: float
    error: float = 0  # of the centre, squared: what it adds to the likeness of any two vectors that it is taken from

    def cosine_at(self, likeness: float) -> float:
        """The cosine that lies this share of the way from unrelated to identical."""
        return self.mean + likeness * (1 - self.mean)

    def likeness_of(self, cosines: Vectors) -> Vectors:
        return (cosines - np.float32(self.mean)) / np.float32(max(1 - self.mean, 0.01))


class Baselines:
    """A script's are measured when they are first wanted, on the sentences in `data/unrelated.yaml`."""

    _measured: ClassVar[dict[tuple[str, int], list[Baseline]]] = {}  # by model and script, for the whole process

    def __init__(self, model: str, encode: Callable[[Sequence[str]], Vectors | None]) -> None:
        self._model, self._encode = model, encode

    def of(self, script: int) -> list[Baseline]:
        """One for each language; none while the embedder fails."""
        if (key := (self._model, script)) not in self._measured:
            languages = _sentences()[script]
            if (vectors := self._encode([sentence for own in languages for sentence in own])) is None:
                return []
            self._measured[key] = list(map(_baseline_of, np.split(vectors, len(languages))))
        return self._measured[key]

    def near(self, vector: Vectors, script: int) -> Baseline:
        """That of the script's language which this text seems to be in."""
        known = (baseline for baseline in self.of(script) if len(baseline.centre) == len(vector))
        unknown = Baseline(np.zeros_like(vector), 0, 2 * LEAST_SPREAD)
        return min(known, key=lambda baseline: float(np.square(baseline.centre - vector).sum()), default=unknown)


def script_of(text: str) -> int:
    """The place in `SCRIPTS` of the one that takes the most bytes, or `OTHER`."""
    if text.isascii():
        return LATIN
    sizes = [0] * (OTHER + 1)
    for run in _LETTERS.finditer(text, 0, OPENING):
        sizes[(run.lastindex or 1) - 1] += len(run[0].encode())
    return sizes.index(max(sizes))


def _baseline_of(vectors: Vectors) -> Baseline:
    cosines = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    mean, centre = float(cosines.mean()), vectors.mean(axis=0)
    kept = max(mean, 0) / max(float(centre @ centre), 1e-9)  # the mean of a few is partly noise, and too long
    spread = max(float(cosines.std()) / max(1 - mean, 0.01), LEAST_SPREAD)
    return Baseline(centre * np.float32(kept), mean, spread, kept**2 / len(vectors))


@cache
def _sentences() -> list[list[list[str]]]:
    """By script and language. For any other script, the likest of the rarer ones stands in."""
    table = yaml.safe_load(files(__package__).joinpath("data/unrelated.yaml").read_bytes())
    known = [[list(map(str.strip, own.split("|"))) for own in table[script].values()] for script in SCRIPTS]
    return [*known, [language for script in known[SCRIPTS.index("Arabic") :] for language in script]]
