"""Reads a request for what to look for: its meaning, its terms, and the people and times that it names."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Self

from memory_core.language.dates import Period, local_day, periods
from memory_core.language.embedding import Vectors, unit_length
from memory_core.language.encoder import Encoder
from memory_core.language.speakers import Speakers
from memory_core.language.terms import terms
from memory_core.language.text import storable
from memory_core.language.traits import traits

ENDS = 600  # of a long message, this many characters at each end say what it is for
FOLLOW_UP_WEIGHT = 1.0
BACKGROUND_WEIGHT = 0.35

_RELATIVE_TIME = frozenset(terms("yesterday today tonight tomorrow ago last next"))  # in an old turn, other days
_POINTS_BACK = re.compile(
    r"^\W*(?:and|but|or|so|also|then|what about|how about)\b"
    r"|\b(?:it|its|that|those|these|them|they|their|he|him|his|she|her|ones?|other|another|same|there|else)\b",
    re.IGNORECASE,
)
_ASKS_WHEN = re.compile(r"\W*(?:when|how long|since when|(?:what|which) (?:year|month|day|date))\b", re.IGNORECASE)
_ASKS_FOR_SEVERAL = re.compile(
    r"^\W*(?:(?:what|which)\b.{0,30}\ws (?:has|have|did|does|do|are)\b|how many|list\b)"
    r"|\b(?:has|have) \w+ \w+(?:ed|en|ne)\b|\bboth\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_NAME = re.compile(
    r"\W*(?:where|who|which|what .{0,60}\b(?:name|called|cit[yi]|countr|state|town|place|book|movie|film|song|game))",
    re.IGNORECASE,
)
_ASKS_OF_ASSISTANT = re.compile(
    r"\b(?:did|had|have) you\b|\byour (?:\w+ )?(?:answer|advice|suggestion|recommendation|idea|plan|list|recipe)"
    r"|\byou(?:'ve|'d| had| have)? (?:\w+ed|said|told|gave|wrote|made|sent|came up)\b",
    re.IGNORECASE,
)
_ASKS_OF_REQUESTS = re.compile(r"\b(?:I|we)(?: \w+)? (?:ask|talk|discuss|chat|work(?:ed|ing) on|spoke)", re.IGNORECASE)
_ASKS_OF_RECORD = re.compile(
    r"\b(?:did|was|were|had|happened|said|told|mentioned|planned|scheduled|am I|do I have)\b", re.IGNORECASE
)
_LOOKS_UP = re.compile(
    r"\W*(?:what|when|where|who|which|why|how)\b[^.?]{0,40}?\b(?:did|was|were|has|my)\b", re.IGNORECASE
)
_ASKS_FOR_ADVICE = re.compile(
    r"\b(?:should|could|can|would|best|good|some|recommend|suggest|prefer|like|plan|idea|tip|advi[cs]e|help)",
    re.IGNORECASE,
)


class Query(NamedTuple):
    text: str
    wording: str  # the request's own words, as they are embedded
    context: str
    is_follow_up: bool
    terms: dict[str, float]  # each with its weight
    speakers: list[set[str]]
    periods: list[Period]
    asks_when: bool
    asks_for_several: bool  # "which instruments do I play?", whose answers lie in many conversations
    asks_for_a_name: bool
    asks_of_assistant: bool  # "what did you recommend?"
    asks_of_requests: bool  # "what did I ask?"
    asks_of_record: bool  # "what happened?", "what is planned?"
    wants_advice: float  # "where should I eat?", to which a stated preference matters more than its words show
    now: datetime
    vector: Vectors | None = None

    def embedded(self, encoder: Encoder) -> Self:
        """A step of its own, since it is the slow one, and no lock should be held for it."""
        vectors = encoder.encode([part for part in (self.wording, self.context) if part.strip()])
        if vectors is not None and len(vectors) == 2:
            vectors = unit_length(vectors[:1] + _share_of_context(self.is_follow_up) * vectors[1:])
        return self._replace(vector=None if vectors is None else vectors[0])


def read_query(
    text: str,
    *,
    speakers: Speakers,
    now: datetime,
    timezone: str,
    earlier: Sequence[str] = (),
    background: str = "",
) -> Query:
    """`earlier` messages count only for a follow-up; a `background` that the caller gives always counts a little."""
    text = ends(text)
    weights = dict.fromkeys(terms(text), 1.0)
    is_follow_up = follows_up(text)
    context = " ".join(ends(part) for part in (background, *(earlier[-2:] if is_follow_up else ())) if part)
    named = speakers.named_in(text) or (speakers.named_in(context) if is_follow_up else [])
    if times := periods(text, local_day(now, timezone))[:4]:
        weights = {term: weight for term, weight in weights.items() if term not in _RELATIVE_TIME}
    return Query(
        text=f"{context} {text}" if context and is_follow_up else text,
        wording=speakers.in_first_person(text),
        context=speakers.in_first_person(context),
        is_follow_up=is_follow_up,
        terms=dict.fromkeys(terms(context), _share_of_context(is_follow_up) / 2) | weights,
        speakers=named,
        periods=times,
        asks_when=bool(_ASKS_WHEN.match(text)),
        asks_for_several=bool(_ASKS_FOR_SEVERAL.search(text)),
        asks_for_a_name=bool(_ASKS_FOR_A_NAME.match(text)),
        asks_of_assistant=bool(_ASKS_OF_ASSISTANT.search(text)),
        asks_of_requests=bool(_ASKS_OF_REQUESTS.search(text)),
        asks_of_record=bool(_ASKS_OF_RECORD.search(text)),
        wants_advice=0 if named else _wants_advice(text),
        now=now,
    )


def follows_up(text: str) -> bool:
    """Whether a request says too little to be searched without what came before it."""
    own_terms = len(set(terms(text := ends(text))))
    return own_terms <= 1 or (own_terms <= 4 and bool(_POINTS_BACK.search(text)))


def _share_of_context(is_follow_up: bool) -> float:
    return FOLLOW_UP_WEIGHT if is_follow_up else BACKGROUND_WEIGHT


def _wants_advice(text: str) -> float:
    """Surely, if it says so; perhaps, if it is any request that does not look something up."""
    if _ASKS_FOR_ADVICE.search(text):
        return 1
    return 0.6 if traits(text).asking and not _LOOKS_UP.match(text) else 0


def ends(text: str) -> str:
    return storable(text if len(text) <= 2 * ENDS else f"{text[:ENDS]} {text[-ENDS:]}")
