"""The kinds of values: rowing is no food, a town is no country, and one place may lie in another."""

from collections.abc import Sequence
from functools import cache

from memory_core.graph.ledger import Entry
from memory_core.language.relations import role_of
from memory_core.language.words import data, name_key, singular, value_key, word_list

TOWN, REGION, COUNTRY, CONTINENT = range(4)


def extent(place: str) -> int:
    return _listed().get(_key(place), (TOWN, ""))[0]


def may_overlap(place: str, other: str) -> bool:
    """There is no map of towns, so a town may lie in any region."""
    (size, country), (other_size, other_country) = (_listed().get(_key(each), (TOWN, "")) for each in (place, other))
    if country and other_country:
        return country == other_country and COUNTRY in (size, other_size)
    return size != other_size


def _key(place: str) -> str:
    return name_key(place).removeprefix("the ")


@cache
def _listed() -> dict[str, tuple[int, str]]:
    """Each name's extent, and its country."""
    listed = {name: (COUNTRY, name) for name in word_list("countries")}
    for names, regions in data("regions").items():
        for size, group in ((COUNTRY, names), (REGION, regions)):
            listed |= {name.replace("_", " "): (size, names) for name in group.split()}
    return listed | dict.fromkeys(word_list("continents"), (CONTINENT, ""))


_OF_ANY_KIND = frozenset({"likes", "dislikes", "plays", "practises", "avoids"})
_ANYTHING = frozenset({"thing", "stuff", "hobby", "interest", "activity", "taste", "else"})


def is_kind(word: str, predicate: str) -> bool:
    return predicate in _OF_ANY_KIND and singular(word) in _kinds()


def of_the_kind_asked(entries: list[Entry], predicate: str, question: Sequence[str]) -> list[Entry]:
    """A value that may be of another kind is no answer."""
    noun = _asked_noun(question)
    if predicate == "lives_in":
        sized = [entry for entry in entries if extent(entry.value) == (COUNTRY if noun == "country" else TOWN)]
        return sized if noun in ("country", "city", "town") else sized or entries
    if predicate not in _OF_ANY_KIND or not noun or noun in _ANYTHING:
        return entries
    members = {noun, *_kinds().get(noun, ())}
    return [entry for entry in entries if value_key(entry.value).rpartition(" ")[2] in members]


def _asked_noun(question: Sequence[str]) -> str:
    """The "food" of "what kind of food do I like"."""
    start = next((i for i, word in enumerate(question) if word in ("what", "which", "many")), len(question))
    after = (word for word in question[start + 1 :] if singular(word) not in ("kind", "type", "sort", "of"))
    noun = next(after, "")
    is_noun = noun.islower() and noun not in word_list("question_words") | {"my", "i"} and not role_of(noun)
    return singular(noun) if is_noun else ""


@cache
def _kinds() -> dict[str, frozenset[str]]:
    return {
        singular(kind): frozenset(singular(member) for name in lists for member in word_list(name))
        for kind, lists in data("kinds").items()
    }
