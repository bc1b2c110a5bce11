"""What kind of statement a passage is, and whether two say the same, judged by their English wording alone."""

import re
from dataclasses import dataclass

from memory_core.language.segments import clause_spans, sentences
from memory_core.language.text import text_cache
from memory_core.language.words import data, terms, word_list, words

_COMMAND = re.compile(
    r"""(?:(?:please|now|ok(?:ay)?|also|and|but|so|then|just),?\ ){0,2}
    (?:explain|write|tell|give|list|show|generate|create|make|describe|suggest|recommend|translate|summari[sz]e|find
      |help|draft|rewrite|compare|calculate|convert|define|provide|brainstorm|classify|identify|solve|fix|choose|pick
      |(?:can|could|would|will)\ you
      |(?:what|where|who|how|why|which|when)\ (?:is|are|was|were|do|does|did|should|can))\b""",
    re.VERBOSE | re.IGNORECASE,
)
_PREFERENCE = re.compile(
    r"""\bI(?:['’]?m|\ am|['’]ve|\ have)?\ (?:(?:\w+ly|only|always|just|do|also|much|very)\ ){0,2}
    (?:prefer|dislike|hate|avoid|refuse|despise|detest|loathe|can['’]?t\ (?:stand|eat|have|tolerate)|cannot
      |(?:don['’]?t|do\ not|won['’]?t|will\ not|never)\ (?:\w+ly\ )?
         (?:like|enjoy|eat|want|wear|use|buy|drink|play|watch|consider)
      |allergic|vegan|vegetarian|(?:\w+\ )?intolerant|not\ (?:interested|a\ (?:big\ )?fan|into|comfortable)
      |(?:an?\ )?(?:\w+\ )?(?:aversion|allergy|preference|fear|phobia|intolerance)
      |prioriti[sz]e|require|insist|only|strictly|exclusively|learn\ best)""",
    re.VERBOSE | re.IGNORECASE,
)
_QUESTION_END = re.compile(r"[?？؟][\W_]{0,8}$")

_PLEASANTRY = re.compile(
    r"""(?:\W*+(?:ok(?:ay)?|sure|thanks?(?:\ you)?|thx|hi|hello|hey|bye|great|cool|nice|noted|got\ it|yes|yeah|yep
      |no|nope|alright|understood|you['’]re\ welcome|problem|sounds|good|perfect)\b)*+\W*+""",
    re.VERBOSE | re.IGNORECASE,
)

BARE_WORDS = 8
LEAD_IN = 16  # characters of a clause such as "one more thing," that tells nothing

_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nor|neither|without|cannot|dont|cant|wont|isnt)\b|n['’]t\b", re.IGNORECASE
)
_NUMBER = re.compile(r"[-+$€£]?\d+(?:[.,:]\d+)*%?")
_OPERATOR = re.compile(r"[<>=!~*/^&|+]=|[<>=≠≤≥*^&|+→←]|(?<= )[-/](?= )")
_PADDING = frozenset(terms(data("words")["padding"]))
_SYNONYMS = {term: group[0] for group in map(terms, data("words")["synonyms"]) for term in group}


@dataclass(frozen=True, slots=True)
class Traits:
    asking: float  # the share of it that is in sentences which ask or command
    only_asks: bool  # and no clause tells anything on the way, as in "I fly on Friday, what should I pack?"
    question: str  # its last question, if it has one
    states_preference: bool
    is_short: bool
    is_pleasantry: bool


def is_question(sentence: str) -> bool:
    return bool(_QUESTION_END.search(sentence[-10:]))


def _asks(words: str) -> bool:
    return is_question(words) or bool(_COMMAND.match(words))


@text_cache(256)  # a turn is judged when it is asked, labelled and indexed
def traits(text: str) -> Traits:
    parts = sentences(text)
    questions = [sentence for sentence in parts if is_question(sentence)]
    asked = sum(len(sentence) for sentence in parts if _asks(sentence))
    clauses = (part[start:stop] for part in parts for start, stop in clause_spans(part, 0, len(part)))
    return Traits(
        asking=asked / max(1, sum(map(len, parts))),
        only_asks=asked > 0 and all(len(clause) < LEAD_IN or _asks(clause) for clause in clauses),
        question=questions[-1] if questions else "",
        states_preference=bool(_PREFERENCE.search(text)),
        is_short=len(text) <= 60 and len(text.split()) <= BARE_WORDS,
        is_pleasantry=bool(_PLEASANTRY.fullmatch(text)),
    )


def says_the_same(first: str, second: str) -> bool:
    """True if the two differ only in padding, synonyms, case, and a phrase moved from one end to the other."""
    ours, theirs = _substance(first), _substance(second)
    # Any other order may turn round who owes whom, or what is copied to where.
    starts = range(len(ours)) if len(ours) > 2 else [0]
    return _details(first) == _details(second) and any(ours[at:] + ours[:at] == theirs for at in starts)


def contradicts(first: str, second: str) -> bool:
    """True if two texts are about the same thing, but one denies it or gives another number."""
    ours, theirs = (set(_substance(_NUMBER.sub(" ", _NEGATION.sub(" ", text)))) for text in (first, second))
    if len(ours & theirs) < max(2, 0.7 * max(len(ours), len(theirs))):
        return False
    (denied, numbers, _), (other_denied, other_numbers, _) = _details(first), _details(second)
    return denied != other_denied or bool(numbers and other_numbers and set(numbers) - set(other_numbers))


def _details(text: str) -> tuple[int, list[str], list[str]]:
    pivots = [*(word for word in words(text) if word in word_list("pivots")), *_OPERATOR.findall(text)]
    return len(_NEGATION.findall(text)), _NUMBER.findall(text), pivots


def _substance(text: str) -> list[str]:
    return [_SYNONYMS.get(term, term) for term in terms(text) if term not in _PADDING]
