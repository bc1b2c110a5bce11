"""Months of a user's conversations, and which of their memories the turns after those turn out to need.

A user has concerns, each with a person and a subject: some last, some flare up and die. Nothing of this is in the
traces. A later turn takes up a concern that is alive then, and needs one of its memories, more likely a telling one.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memory_core.pipeline.activation import Trace, Web, weave

HORIZON_DAYS = 21
_TELLING = {"fact": 1.0, "preference": 1.2, "remark": 0.5, "request": 0.05, "noise": 0.0}
_IMPORTANCE = {"fact": 0.6, "preference": 0.65, "remark": 0.45, "request": 0.3, "noise": 0.15}


@dataclass(frozen=True)
class Habits:
    days: int
    sessions: int
    concerns: int
    lasting: float  # the share of concerns that never end
    flare_days: float
    skew: float  # how far a few concerns outweigh the rest
    feedback: float  # how often a needed memory is reported to have helped
    chatter: float


@dataclass
class Concern:
    number: int
    weight: float
    begins: float
    ends: float
    turns: list["SimulatedTurn"] = field(default_factory=list)


@dataclass
class SimulatedTurn:
    trace: Trace
    kind: str
    concern: int
    worth: float


@dataclass(frozen=True)
class SimulatedHistory:
    """`needs` holds, for each later turn, the turn that it needed."""

    turns: list[SimulatedTurn]
    ties: list[tuple[str, str]]
    needs: list[SimulatedTurn]

    def web(self) -> Web:
        return weave([turn.trace for turn in self.turns], self.ties)

    def needed(self) -> list[bool]:
        ids = {turn.trace.id for turn in self.needs}
        return [turn.trace.id in ids for turn in self.turns]


def any_habits(chance: random.Random) -> Habits:
    """The habits of training."""
    return Habits(
        days=chance.choice((2, 14, 45, 90, 150)),
        sessions=chance.choice((4, 12, 25, 40)),
        concerns=chance.randint(8, 24),
        lasting=chance.uniform(0.2, 0.5),
        flare_days=chance.uniform(7, 25),
        skew=chance.uniform(0.5, 1.0),
        feedback=chance.choice((0, 0.1, 0.3)),
        chatter=chance.uniform(0.1, 0.3),
    )


def history(habits: Habits, seed: int) -> SimulatedHistory:
    chance = random.Random(seed)
    concerns = [_concern(number, habits, chance) for number in range(habits.concerns)]
    turns: list[SimulatedTurn] = []
    for day in sorted(chance.uniform(0, habits.days) for _ in range(habits.sessions)):
        concern = _taken_up(concerns, day, chance)
        if (helped := _needed(concern, chance)) and chance.random() < habits.feedback:
            helped.trace = replace(helped.trace, usefulness=(1 + helped.trace.usefulness) / 2)
        for place in range(chance.randint(2, 7)):
            concern = _taken_up(concerns, day, chance) if chance.random() < 0.2 else concern
            turn = _turn(f"m{len(turns)}", concern, habits.days - day, habits, chance)
            turn.trace = replace(turn.trace, beside=(turns[-1].trace.id,) if place else ())
            turns.append(turn)
    later = (habits.days + chance.uniform(0, HORIZON_DAYS) for _ in range(len(turns) // 2))
    needs = [need for day in later if (need := _needed(_taken_up(concerns, day, chance), chance))]
    ties = [(f"person {c.number}", f"thing {c.number}") for c in concerns if any(t.kind == "fact" for t in c.turns)]
    return SimulatedHistory(turns, ties, needs)


def _concern(number: int, habits: Habits, chance: random.Random) -> Concern:
    weight = chance.lognormvariate(0, habits.skew)
    if not number or chance.random() < habits.lasting:
        return Concern(number, weight, 0, float("inf"))
    begins = chance.uniform(-habits.flare_days / 2, habits.days)
    return Concern(number, 4 * weight, begins, begins + chance.expovariate(1 / habits.flare_days))


def _taken_up(concerns: Sequence[Concern], day: float, chance: random.Random) -> Concern:
    alive = [concern for concern in concerns if concern.begins <= day <= concern.ends]
    return chance.choices(alive, [concern.weight for concern in alive])[0]


def _needed(concern: Concern, chance: random.Random) -> SimulatedTurn | None:
    worths = [turn.worth * (0.05 if turn.trace.is_outdated else 1) for turn in concern.turns]
    return chance.choices(concern.turns, worths)[0] if sum(worths) else None


def _turn(key: str, concern: Concern, age: float, habits: Habits, chance: random.Random) -> SimulatedTurn:
    kind = chance.choices(list(_TELLING), (0.25, 0.1, 0.3, 0.25, habits.chatter))[0]
    worth = _TELLING[kind] * chance.lognormvariate(0, 0.7)
    named = [f"{what} {concern.number}" for what in ("person", "thing") if kind != "noise" and chance.random() < 0.55]
    trace = Trace(
        key,
        age,
        entities=tuple(named or [f"person {concern.number}"] * (kind == "fact")),
        topic=None if kind == "noise" else f"topic {concern.number}" if chance.random() < 0.7 else key,
        pinned=worth > 1.5 and chance.random() < 0.1,
        importance=min(max(chance.gauss(_IMPORTANCE[kind], 0.12), 0), 1),
        states_facts=kind == "fact" or (kind == "preference" and chance.random() < 0.5),
        states_preference=kind == "preference",
        asks=kind == "request",
        is_noise=kind == "noise",
    )
    facts = [turn for turn in concern.turns if turn.kind == "fact"]
    if kind == "fact" and facts and chance.random() < 0.2:
        retired = chance.choice(facts)
        retired.trace = replace(retired.trace, is_outdated=True)
    concern.turns.append(SimulatedTurn(trace, kind, concern.number, worth * (3 if trace.pinned else 1)))
    return concern.turns[-1]
