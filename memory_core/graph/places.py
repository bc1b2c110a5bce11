"""Whether one place may lie in another. Countries and large regions are listed; anything else is taken for a town."""

from functools import cache

from memory_core.language.words import data, name_key, words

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
    listed = {name: (COUNTRY, name) for name in words("countries")}
    for names, regions in data("regions").items():
        for size, group in ((COUNTRY, names), (REGION, regions)):
            listed |= {name.replace("_", " "): (size, names) for name in group.split()}
    return listed | dict.fromkeys(words("continents"), (CONTINENT, ""))
