"""Reads a request for what to look for: what it needs, its meaning, its terms, and the people and times it names."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from memory_core.engine import Engine
from memory_core.intent import Correction, Intents
from memory_core.intent.needs import KINDS, Needs, load_needs_model
from memory_core.language.baseline import script_of
from memory_core.language.dates import Period, local_day, periods
from memory_core.language.embedding import Vectors, unit_length
from memory_core.language.encoder import Speakers
from memory_core.language.text import storable
from memory_core.language.words import terms
from memory_core.model import Message

ENDS = 600  # of a long message, this many characters at each end say what it is for
BACKGROUND_WEIGHT = 0.35
FRAMING = 0.04  # a term that this share of like requests has, such as "remind", counts half
LIKELY = 0.5

_RELATIVE_TIME = frozenset(terms("yesterday today tonight tomorrow ago last next"))  # in an old turn, other days
_SURELY_A_LOOKUP = dict.fromkeys(KINDS, 0.0) | {"lookup": 1.0}


class Query(NamedTuple):
    text: str
    needs: Needs
    intents: Intents
    goes_on: bool  # it has no subject but that of the messages before it
    terms: dict[str, float]  # each with its weight
    vector: Vectors | None
    script: int
    speakers: list[set[str]]
    periods: list[Period]
    now: datetime
    projects: tuple[str, ...] = ()  # other than its own, that it asks about

    def as_a_search(self) -> "Query":
        """Whoever searches wants an answer, where a chat request may need none."""
        needs = self.needs
        lookup = needs.lookup + needs.task + needs.tells + needs.filler
        return self._replace(needs=needs._replace(lookup=lookup, task=0, tells=0, filler=0))


def read_query(
    engine: Engine,
    text: str,
    speakers: Speakers,
    timezone: str,
    *,
    earlier: Sequence[Message] = (),
    background: str = "",
    corrections: Sequence[Correction] = (),
) -> Query:
    """`earlier` messages count only if it goes on from them; a `background` always counts a little.

    It runs the embedder, so no lock should be held for it.
    """
    text, now, model = ends(text), engine.clock(), load_needs_model()
    wording = speakers.in_first_person(text)
    estimate = engine.interpreter.estimate(wording, corrections)
    needs, own = model.read(wording, estimate.vector), terms(text)
    goes_on = needs.sequel + needs.filler >= LIKELY or (len(set(own)) <= 1 and needs.overview < LIKELY)
    before = earlier[-2:] if goes_on else ()
    context = " ".join(ends(part) for part in (background, *(message.content for message in before)) if part)
    if asked := [message.content for message in before if message.role == "user"]:
        needs = _inherited(needs, model.read(ends(asked[-1])))
    elif needs.filler >= LIKELY:
        needs = Needs(filler=1)
    if named := speakers.named_in(text) or (speakers.named_in(context) if goes_on else []):
        needs = needs._replace(**_SURELY_A_LOOKUP)
    if times := periods(text, local_day(now, timezone))[:4]:
        own = [term for term in own if term not in _RELATIVE_TIME]

    share = 1 if goes_on else BACKGROUND_WEIGHT
    vectors = engine.encoder.encode([part for part in (wording, speakers.in_first_person(context)) if part.strip()])
    if vectors is not None and len(vectors) == 2:
        vectors = unit_length(vectors[:1] + share * vectors[1:])
    names = {term for group in named for name in group for term in terms(name)}  # they say who, and not what about
    weights = dict.fromkeys(terms(context), share / 2) | dict.fromkeys(own, 1.0)
    return Query(
        text=f"{context} {text}" if context and goes_on else text,
        needs=needs,
        intents=estimate.intents,
        goes_on=goes_on,
        terms={
            term: weight / (1 + (model.framing.get(term, 0) / FRAMING) ** 2)
            for term, weight in weights.items()
            if term not in names
        },
        vector=None if vectors is None else vectors[0],
        script=script_of(text),
        speakers=named,
        periods=times,
        now=now,
    )


def has_a_subject(text: str) -> bool:
    needs = load_needs_model().read(text)
    return needs.overview + needs.filler < LIKELY


def ends(text: str) -> str:
    return storable(text if len(text) <= 2 * ENDS else f"{text[:ENDS]} {text[-ENDS:]}")


def _inherited(own: Needs, before: Needs) -> Needs:
    """ "Go on" needs whatever the request before it did."""
    return Needs(*map(max, own, before))._replace(filler=0, resume=own.resume, profile=own.profile)
