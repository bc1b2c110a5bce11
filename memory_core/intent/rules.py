"""Which of a user's rules a wish repeats, replaces or withdraws. A rule is known by its text alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_core.intent.styles import NAME, OTHER, UNSPOKEN_NAME, Stance, read_style, stems
from memory_core.intent.vocabulary import pattern
from memory_core.intent.wish import Wish, Withdrawal
from memory_core.language.embedding import Embedder, unit_length

SAME_SUBJECT = 0.8  # cosine from which two subjects are one
NEAR_SUBJECT = 0.65  # enough for a withdrawal, which recalls a rule loosely

_TOPICS_OF_VOICE = {"formality", "humour"}
_OF_VOICE = pattern(r"^(?:always |only )?(?:talk|speak|sound|answer|reply|respond) (?:like|as) ")


@dataclass(frozen=True)
class Concerned:
    """Positions among the rules given."""

    agreeing: tuple[int, ...] = ()  # these already say what the wish says
    ended: tuple[int, ...] = ()  # these cannot stand if the wish does


def concerned_rules(wish: Wish, rules: Sequence[str], embedder: Embedder | None = None) -> Concerned:
    """Compare a wish with the texts of rules, oldest first. An embedder also finds rules put in other words."""
    positions = tuple(range(len(rules)))
    if wish.withdraws in (Withdrawal.ALL, Withdrawal.LATEST):
        return Concerned(ended=positions if wish.withdraws is Withdrawal.ALL else positions[-1:])
    if wish.withdraws is Withdrawal.JUST_MADE:
        return Concerned()  # a rule's text does not tell which turn made it
    if wish.withdraws is Withdrawal.VOICE:
        return Concerned(ended=tuple(at for at in positions if _sets_the_voice(rules[at]))[-1:])
    stances = [read_style(rule).stance for rule in rules]
    related = [at for at in positions if _shares_subject(wish, stances[at], rules[at])]
    if not related and embedder and wish.topic == OTHER:
        related = _nearest(wish, stances, embedder)
    if wish.withdraws is Withdrawal.NAMED:
        return Concerned(ended=tuple(at for at in related if _same_choice(wish.stance, stances[at])))
    return Concerned(
        agreeing=tuple(at for at in related if _agree(wish.stance, stances[at])),
        ended=tuple(at for at in related if _conflict(wish.stance, stances[at])),
    )


def _sets_the_voice(rule: str) -> bool:
    reading = read_style(rule)
    if reading.stance.topic == OTHER:
        return bool(_OF_VOICE.match(rule))
    return reading.is_pure_style and reading.stance.topic in _TOPICS_OF_VOICE


def _shares_subject(wish: Wish, rule: Stance, rule_text: str) -> bool:
    """A new rule must have the same reach as an old one, whereas a withdrawal need only point at it."""
    subject = wish.stance.subject
    if not wish.withdraws:
        return wish.topic == rule.topic and subject == rule.subject
    if wish.topic == rule.topic != OTHER:
        return subject <= rule.subject or not rule.subject
    words = subject | stems(wish.stance.choice)
    return len(words & (stems(rule_text) | stems(rule.topic))) > len(words) / 2


def _nearest(wish: Wish, stances: Sequence[Stance], embedder: Embedder) -> list[int]:
    candidates = [at for at, stance in enumerate(stances) if stance.topic == OTHER and stance.subject]
    if not candidates or not wish.stance.subject:
        return []
    vectors = unit_length(embedder.embed([wish.stance.wording, *(stances[at].wording for at in candidates)]))
    cosines = vectors[1:] @ vectors[0]
    return [candidates[cosines.argmax()]] if cosines.max() >= (NEAR_SUBJECT if wish.withdraws else SAME_SUBJECT) else []


def _same_choice(wish: Stance, rule: Stance) -> bool:
    """Across topics the match was by words and only polarity can differ."""
    any_name = (wish.topic, wish.choice) == (NAME, UNSPOKEN_NAME)
    return wish.topic != rule.topic or wish.choice == rule.choice or any_name


def _agree(wish: Stance, rule: Stance) -> bool:
    return _same_choice(wish, rule) and wish.polarity == rule.polarity


def _conflict(wish: Stance, rule: Stance) -> bool:
    return wish.polarity != rule.polarity if _same_choice(wish, rule) else wish.polarity and rule.polarity
