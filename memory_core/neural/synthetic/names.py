"""Made-up names, the other ways in which one person's name gets written, and the names of look-alikes."""

import random
from dataclasses import dataclass

from memory_core.pipeline.names import nicknames

VOWELS = "aeiou"
_RESPELLINGS = (("k", "c"), ("f", "ph"), ("i", "y"), ("s", "z"), ("t", "th"), ("l", "ll"), ("n", "nn"), ("v", "w"))


@dataclass(frozen=True)
class Tongue:
    """The sounds that names are made of."""

    onsets: tuple[str, ...]
    codas: tuple[str, ...]

    def word(self, chance: random.Random, syllables: int) -> str:
        open_syllables = "".join(chance.choice(self.onsets) + chance.choice(VOWELS) for _ in range(syllables))
        return (open_syllables + chance.choice(self.codas)).capitalize()

    def person(self, chance: random.Random) -> tuple[str, str]:
        listed = chance.choice(chance.choice(nicknames())[0]).capitalize()
        return listed if chance.random() < 0.4 else self.word(chance, chance.choice((2, 3, 3))), self.word(chance, 2)


def another_form(given: str, family: str, chance: random.Random) -> str:
    """What else the same person may be called. One in twenty is a pet name that no rule could tell."""
    listed = next((short for full, short in nicknames() if given.lower() in full), [])
    short = chance.choice(listed).capitalize() if listed else given[: 3 if len(given) < 8 else chance.choice((3, 5))]
    forms = {
        short: 8,
        f"{short} {family}".strip(): 3,
        f"{_respelled(given, chance)} {family}".strip(): 3,
        _respelled(given, chance): 1.5,
        f"{_mistyped(given, chance)} {family}".strip(): 1,
        pet_name(given): 1,
    }
    if family:
        forms |= {f"{given[0]}. {family}": 3, f"{given} {family[0]}.": 1, f"Dr. {family}": 0.5}
        forms |= {f"{given} {_respelled(family, chance)}": 1.5, f"{given[0]}{family[0]}": 0.5}
    return chance.choices(list(forms), list(forms.values()))[0]


def pet_name(given: str) -> str:
    return f"{given[::-1].capitalize()[:4]}o"


def look_alike(given: str, family: str, tongue: Tongue, chance: random.Random) -> str:
    """Somebody else's name."""
    vowel = chance.choice([place for place, letter in enumerate(given) if letter in VOWELS and place][:1] or [1])
    others = [
        f"{given}{'n' if given[-1] in VOWELS else 'a'} {family}",
        f"{given[:vowel]}{chance.choice(VOWELS.replace(given[vowel], ''))}{given[vowel + 1 :]} {family}",
        f"{chance.choice('BDGHJ'.replace(given[0], ''))}{given[1:]} {family}",
        f"{given[:2]}{tongue.word(chance, 1).lower()} {chance.choice((family, ''))}",
    ]
    if family:
        others += [f"{given} {tongue.word(chance, 2)}", f"{given} {family[:-2]}{tongue.word(chance, 1).lower()}"]
    return chance.choice(others).strip()


def _respelled(word: str, chance: random.Random) -> str:
    options = [(old, new) for old, new in _RESPELLINGS if old in word.lower()]
    return word.lower().replace(*chance.choice(options), 1).capitalize() if options else word


def _mistyped(word: str, chance: random.Random) -> str:
    if len(word) < 6:
        return word
    place = chance.randrange(2, len(word) - 2)
    return word[:place] + word[place + 1] + word[place] * (chance.random() < 0.5) + word[place + 2 :]
