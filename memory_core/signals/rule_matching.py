"""Which of a user's rules a wish repeats, replaces or withdraws. In doubt, two rules stand together."""

import re
from collections.abc import Sequence

from memory_core.language.embedding import Embedder, unit_length
from memory_core.language.terms import terms
from memory_core.reading.labels import STYLES
from memory_core.reading.record import Wish, Withdrawal

SAME_MATTER = 0.8  # the likeness from which a rule takes another's place, whichever way each points
SAME_SETTING = 0.45  # the same, for two rules of a topic that has one value, as the language of answers has
POINTED_AT = 0.4  # a withdrawal recalls its rule loosely

_CONDITION = re.compile(r"\b(?:when(?:ever)?|if|unless)\b|^(?:for|in)\b.*,", re.IGNORECASE)
_RIVALS = {style: styles for styles in STYLES for style in styles}


def agreeing(wish: Wish, rules: Sequence[Wish]) -> int | None:
    """The position of a rule that already says what the wish says."""

    def says_it(rule: Wish) -> bool:
        is_same = (rule.text.casefold(), rule.until) == (wish.text.casefold(), wish.until)
        return is_same or (not wish.standing and rule.topic == wish.topic and len(_RIVALS.get(wish.topic, ())) > 1)

    return next((at for at, rule in enumerate(rules) if says_it(rule)), None)


def ended(wish: Wish, rules: Sequence[Wish], embedder: Embedder | None) -> list[int]:
    """The positions, among rules that come oldest first, of those that cannot stand if the wish does."""
    positions = list(range(len(rules)))
    if wish.withdraws is Withdrawal.ALL or not rules:
        return positions
    likeness = _likeness(wish, rules, embedder)
    if wish.withdraws:
        on_topic = [at for at in positions if rules[at].topic in _RIVALS.get(wish.topic, ())]
        best = max(on_topic or positions, key=lambda at: (likeness[at], at))
        return [best] if on_topic or likeness[best] >= POINTED_AT else []
    return [at for at in positions if _replaces(wish, rules[at], likeness[at])]


def _replaces(wish: Wish, rule: Wish, likeness: float) -> bool:
    rivals = _RIVALS.get(wish.topic, ())
    if rule.topic not in rivals and likeness < SAME_MATTER:
        return False
    if bool(_CONDITION.search(wish.text)) != bool(_CONDITION.search(rule.text)):
        return False  # an exception stands beside the general rule
    if rule.topic not in rivals or _CONDITION.search(wish.text):
        return likeness >= SAME_MATTER
    return likeness >= (SAME_SETTING if len(rivals) == 1 else SAME_MATTER) or rule.topic != wish.topic


def _likeness(wish: Wish, rules: Sequence[Wish], embedder: Embedder | None) -> list[float]:
    """By meaning; and for a withdrawal, or with no embedder, by the share of its words that a rule has."""
    wording, by_words = set(terms(wish.text)), rules if wish.withdraws or embedder is None else ()
    shared = [len(wording.intersection(terms(rule.text))) / max(len(wording), 1) for rule in by_words]
    if embedder is None:
        return shared
    vectors = unit_length(embedder.embed([wish.text, *(rule.text for rule in rules)]))
    cosines: list[float] = (vectors[1:] @ vectors[0]).tolist()
    return list(map(max, cosines, shared)) if wish.withdraws else cosines
