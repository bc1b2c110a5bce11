"""Works out a memory's category, tags and importance from its words, and from its context where one is given."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from memory_core.language.traits import traits
from memory_core.language.words import STOP_WORDS, data, terms, words
from memory_core.model import MemoryRecord, Role

EXCERPT = 2000
MAX_TAGS = 5

CATEGORIES = {name: frozenset(terms(cues)) for name, cues in data("words")["categories"].items()}
_WEIGHTY = frozenset(terms(data("words")["weighty"]))
_ABOUT_SELF = re.compile(r"\b(?:I|my|we|our)\b", re.IGNORECASE)
_NAME = re.compile(r"#(\w{2,40})|(?<=[\w,] )([A-Z]\w{2,40})\b")
_BASE_IMPORTANCE: dict[Role, float] = {"note": 0.5, "user": 0.4, "summary": 0.4, "assistant": 0.25}


class Estimate(NamedTuple):
    category: str
    tags: tuple[str, ...]
    importance: float


def estimate(text: str, role: Role, context: str = "") -> Estimate:
    text, context = text[:EXCERPT], context[:EXCERPT]
    kind, own, around = traits(text), set(terms(text)), set(terms(context))
    votes = Counter({name: 2 * len(cues & own) + len(cues & around) for name, cues in CATEGORIES.items()})
    votes["preference"] += 3 * kind.states_preference
    category, support = votes.most_common(1)[0]

    importance = _BASE_IMPORTANCE[role] - 0.15 * kind.asking - 0.15 * (len(own) < 2)
    if role != "assistant":
        is_about_self = bool(_ABOUT_SELF.search(text)) and kind.asking < 1
        importance += 0.1 * is_about_self + 0.15 * (is_about_self and bool(votes["personal"] + votes["health"]))
        importance += 0.15 * kind.states_preference + 0.2 * bool(_WEIGHTY & (own | around))
    return Estimate(category if support else "general", _tags(text, context), round(min(max(importance, 0.1), 1), 2))


def _tags(text: str, context: str) -> tuple[str, ...]:
    """Hashtags and names first, then the longest words, which tend to be the most particular."""
    names = [(hashtag or name).lower() for hashtag, name in _NAME.findall(text)]

    def longest(source: str) -> list[str]:
        return sorted((word for word in words(source) if 4 <= len(word) <= 30), key=len, reverse=True)

    own = longest(text)
    ranked = dict.fromkeys([*names, *own[:3], *longest(context)[:2], *own])
    return tuple(tag for tag in ranked if tag not in STOP_WORDS and tag != "redacted")[:MAX_TAGS]


def labelled(draft: MemoryRecord, context: str = "") -> MemoryRecord:
    """With the category, tags and importance that its words suggest. Nothing of that importance has decayed yet."""
    category, tags, importance = estimate(draft.content, draft.role, context)
    return replace(draft, category=category, tags=tags, importance=importance, full_importance=importance)
