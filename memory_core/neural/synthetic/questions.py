"""Expands `data/questions.yaml` into masked questions, each with the plan that answers it."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any, cast

import yaml

from memory_core.graph.reasoner import Mode, Plan, as_text

PER_FRAME = 4  # and more for a relation with many wordings
PER_FRAME_BEYOND = 90
PER_PHRASING = 70
MAX_REPEATS = 3
FILLERS = ("now", "these days", "currently", "at the moment", "nowadays", "at present", "exactly", "anyway", "then")

_CHOICE = re.compile(r"\{([^{}]*)\}")
_BLANK = re.compile(r"\b[A-Z]{2,}\b")
_PREPOSITIONS = frozenset({"in", "at", "for", "from", "by", "to", "of", "as", "on", "about", "with"})


def questions(seed: int) -> list[tuple[str, Plan]]:
    """A phrasing with few variants is drawn again and again. A few repeats stay, so that it is not drowned."""
    chance, plans, draws = random.Random(seed), dict[str, Plan](), Counter[str]()
    for text, plan in _draws(chance):
        said = text.split()
        if chance.random() < 0.12:
            said += chance.choice(FILLERS).split()
        elif chance.random() < 0.05 and "X" in said[1:-1] and "s" not in said:
            said.insert(said.index("X") + 1, chance.choice(("currently", "still", "actually", "now")))
        draws[as_text(said)] += plans.setdefault(as_text(said), plan) == plan
    return [(text, plan) for text, plan in plans.items() for _ in range(min(draws[text], MAX_REPEATS))]


def _draws(chance: random.Random) -> Iterator[tuple[str, Plan]]:
    """Written phrasings come first and those beyond the graph last, since a text keeps its first plan."""
    data: dict[str, Any] = yaml.safe_load(files("memory_core.neural").joinpath("data", "questions.yaml").read_bytes())
    for relation, by_key in data["phrasings"].items():
        for key, templates in by_key.items():
            for template in templates * PER_PHRASING:
                yield _chosen(template, chance), _plan(key, relation)
    for relation, wordings in (*data["attributes"].items(), ("none", data["beyond"])):
        draws = PER_FRAME_BEYOND if relation == "none" else PER_FRAME + len(wordings.get("verbs", ())) * 2
        for key, frames in data["frames"].items():
            for frame in frames * draws:
                if text := _filled(_chosen(frame, chance), wordings, chance):
                    yield text, _plan(key, relation)


def _plan(key: str, relation: str) -> Plan:
    mode, subject, value = key.split()
    return Plan("none") if relation == "none" else Plan(cast("Mode", mode), relation, subject, value)


def _chosen(template: str, chance: random.Random) -> str:
    while "{" in template:
        template = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), template)
    return template


def _filled(frame: str, wordings: Mapping[str, Sequence[str]], chance: random.Random) -> str | None:
    """None where the relation has no wording for one of the frame's blanks."""
    wh, kind, noun, verb, state = (
        chance.choice(wordings.get(name) or [""]) for name in ("wh", "kinds", "nouns", "verbs", "states")
    )
    # "Where" takes the place of the preposition as well: "where does X live", but "what is X fond of".
    drops = "PREP" in frame or wh.startswith("where")
    (bare_verb, after_verb), (bare_state, after_state) = _split(verb, drops), _split(state, drops)
    blanks = {
        "WH": wh,
        "KIND": kind,
        "KINDS": kind and re.sub("(?<=[^aeiou])y$", "ie", kind) + "s",
        "NOUN": noun,
        "VERB": verb,
        "VERBS": _third_person(verb),
        "DO": bare_verb,
        "DOES": _third_person(bare_verb),
        "STATE": state,
        "BE": bare_state,
        "PREP": after_state if "BE" in frame else after_verb,
    }
    if not all(blanks[blank] for blank in _BLANK.findall(frame)):
        return None
    return _BLANK.sub(lambda blank: blanks[blank[0]], frame)


def _split(phrase: str, drops: bool) -> tuple[str, str]:
    head, _, last = phrase.rpartition(" ")
    return (head, last) if drops and last in _PREPOSITIONS and last != "from" else (phrase, "")


def _third_person(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    stem = "ha" if verb == "have" else re.sub("(o|s|sh|ch|x)$", r"\1e", re.sub("(?<=[^aeiou])y$", "ie", verb))
    return phrase and f"{stem}s{space}{rest}"
