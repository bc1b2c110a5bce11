"""Each phase of the graph pipeline against its simplest alternative. Usage: python -m benchmarks.ablation [PART...]

Everything is synthetic or model-written. The habits, shapes, sounds and roles below lie outside those of training.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import yaml
from rapidfuzz.fuzz import WRatio

from memory_core import Engine, Memory, MemoryConfig, Owner
from memory_core.graph.reasoner import Reasoner
from memory_core.language.models import ExportedModel
from memory_core.neural.attention import Habits, SimulatedHistory, SimulatedTurn, history
from memory_core.neural.completion import CircleGenerator, CircleShape, InventedGraph, Syllables
from memory_core.pipeline.activation import Network, attend, is_quiet, propagate
from memory_core.pipeline.links import Suggester, TransE
from memory_core.pipeline.matcher import EntityMatcher
from memory_core.pipeline.phases import ATTENTION, LINKER, MATCHER

HERE = Path(__file__).parent
SEED = 100_000  # above every seed of training
DEFAULTS = MemoryConfig().pipeline
HABITS = (
    Habits(days=365, sessions=120, concerns=60, lasting=0.1, flare_days=30, skew=0.4, feedback=0.05, chatter=0.2),
    Habits(days=30, sessions=60, concerns=40, lasting=0.05, flare_days=4, skew=0.8, feedback=0, chatter=0.5),
    Habits(days=240, sessions=70, concerns=30, lasting=0.8, flare_days=10, skew=1.5, feedback=0.5, chatter=0.05),
)
SYLLABLES = Syllables((*"ghjpwz", "sh", "ch", "tr", "kl"), ("", "m", "k", "sh", "th"))
SHAPES = (
    CircleShape(200, roles=("colleague",), group_size=25, cohesion=0.9, syllables=SYLLABLES),
    CircleShape(
        120, roles=("classmate", "client", "friend", "neighbour"), group_size=2, cohesion=0.5, syllables=SYLLABLES
    ),
    CircleShape(
        90, roles=("cousin", "aunt", "nephew", "roommate", "friend"), group_size=15, cohesion=0.7, syllables=SYLLABLES
    ),
)
SUBJECTS = ("pottery", "sailing", "chess", "baking", "cycling", "opera", "gardening", "fencing")


def histories(each: int) -> list[SimulatedHistory]:
    return [history(habits, SEED + seed) for habits in HABITS for seed in range(each)]


def worlds(each: int, **changes: Any) -> list[InventedGraph]:
    return [CircleGenerator(replace(shape, **changes), SEED + seed).world() for shape in SHAPES for seed in range(each)]


def foresight(users: Sequence[SimulatedHistory], activate: Callable[[Network], Any]) -> float:
    """The share of later turns whose memory is among the most active fifth."""
    shares = []
    for user in users:
        top = np.argsort(-np.asarray(activate(user.network())), kind="stable")[: len(user.turns) // 5]
        active = {user.turns[row].trace.id for row in top}
        shares.append(fmean(turn.trace.id in active for turn in user.needs))
    return fmean(shares)


def merges_by_model(world: InventedGraph, model: ExportedModel = MATCHER) -> list[tuple[str, str]]:
    matches = EntityMatcher(world.graph.outline(), world.allowed).matches(model, DEFAULTS.merge_confidence)
    return [(match.kept, match.merged) for match in matches]


def merge_quality(
    graphs: Sequence[InventedGraph], merges: Sequence[Sequence[tuple[str, str]]]
) -> tuple[float, float, int]:
    """Precision, recall, and how many people had two entities."""
    verdicts = [world.is_one(*pair) for world, pairs in zip(graphs, merges, strict=True) for pair in pairs]
    doubles = sum(count == 2 for world in graphs for count in Counter(world.identity.values()).values())
    return fmean(verdicts or [0]), sum(verdicts) / doubles, doubles


def link_guesses(world: InventedGraph, model: ExportedModel = LINKER) -> Iterator[dict[str, float]]:
    """For each untold fact, which methods guess it, and the model's confidence."""
    outline = world.graph.outline()
    transe, people = TransE(outline.edges), list(dict.fromkeys(edge.subject for edge in world.untold))
    proposed = {proposal.edge[:2]: proposal for proposal in Suggester(outline, transe).proposals(model, people)}
    for edge in (edge for edge in world.untold if edge[:2] in proposed):
        values = [
            value
            for value, _ in Counter(e.object for e in outline.edges if e.predicate == edge.predicate).most_common()
        ]
        yield {
            "relation frequency": values[0] == edge.object,
            "TransE alone": values[transe.objects([edge.subject], edge.predicate, values).argmax()] == edge.object,
            "with neighbourhoods": proposed[edge[:2]].edge == edge,
            "confidence": proposed[edge[:2]].confidence,
        }


def told(engine: Engine, user: str, story: Sequence[str]) -> Memory:
    memory = Memory.of(engine, Owner(user))
    for sentence in story:
        memory.observe([{"role": "user", "content": sentence}])
    return memory


def answers(memory: Memory, questions: dict[str, Any], reasoner: Reasoner | None) -> Counter[str]:
    tally: Counter[str] = Counter()
    with memory.engine.indexes.open(memory.owner) as index:
        for question, expected in questions.items():
            found = memory.engine.knowledge(index, memory.viewer).graph.ask(question, reasoner).answer
            found = sorted(found) if isinstance(found, list) else found
            tally["right" if repr(found) == repr(expected) else "unknown" if found is None else "wrong"] += 1
    return tally


def data(name: str) -> Any:
    return yaml.safe_load((HERE / f"ablation_{name}.yaml").read_text(encoding="utf-8"))


def activation() -> Iterator[str]:
    users = histories(20)
    methods: dict[str, Callable[[Network], Any]] = {
        "recency": lambda network: [-trace.age_days for trace in network.traces],
        "recency without noise": lambda network: [-trace.age_days - 1e6 * is_quiet(trace) for trace in network.traces],
        "propagation": propagate,
        "attention without edges": lambda network: attend(replace(network, neighbours=_alone(network)), ATTENTION),
        "attention": lambda network: attend(network, ATTENTION),
    }
    for name, method in methods.items():
        yield f"{name}: {foresight(users, method):.3f} of later needs, over {len(users)} users"


def completion() -> Iterator[str]:
    graphs = worlds(4)
    precision, recall, doubles = merge_quality(graphs, [merges_by_model(world) for world in graphs])
    unrelated = sum(Counter(world.identity.values())[person] == 2 for world in graphs for person in world.pet_named)
    yield f"merges: precision {precision:.3f}, recall {recall:.3f} of {doubles}"
    yield f"merges: recall {recall * doubles / (doubles - unrelated):.3f} without the {unrelated} unrelated pet names"
    scored = [_string_scores(world) for world in graphs]
    by_threshold = {
        least: merge_quality(graphs, [[pair for pair, score in own.items() if score >= least] for own in scored])
        for least in range(70, 100, 2)
    }
    least, best = max(by_threshold.items(), key=lambda item: item[1][0] * item[1][1] / (sum(item[1][:2]) or 1))
    yield f"string similarity, same vetoes, best threshold ({least}): precision {best[0]:.3f}, recall {best[1]:.3f}"
    engine = Engine()
    for kind, stories in data("names").items():
        merged = sum(bool(told(engine, f"{kind}{n}", story).maintain().resolved) for n, story in enumerate(stories))
        yield f"stories of {kind}: merged in {merged} of {len(stories)}"
    guesses = [guess for world in worlds(3, twice_named=0, look_alikes=0) for guess in link_guesses(world)]
    for method in ("relation frequency", "TransE alone", "with neighbourhoods"):
        yield f"links, {method}: {fmean(guess[method] for guess in guesses):.3f} of {len(guesses)}"
    shown = [guess for guess in guesses if guess["confidence"] >= DEFAULTS.suggest_confidence]
    right, confidence = (fmean(guess[key] for guess in shown) for key in ("with neighbourhoods", "confidence"))
    yield f"suggestions shown: {len(shown)}, {right:.3f} right, at a mean confidence of {confidence:.3f}"


def retrieval() -> Iterator[str]:
    """Histories are put into words and told to a real memory. A later turn names the subject, or the person too."""
    start, now = datetime(2024, 1, 1, tzinfo=UTC), [datetime(2024, 1, 1, tzinfo=UTC)]
    engine = Engine(clock=lambda: now[0])
    recipes = {"similarity and the rest": (0, 0), "with the graph": (0, 1), "with activation too": (1, 1)}
    ranks: dict[str, list[float]] = {name: [] for name in recipes}
    default = engine.config
    for number, user in enumerate(histories(2)):
        memory, chance, stored = Memory.of(engine, Owner(str(number))), random.Random(number), {}
        people = [SYLLABLES.word(chance, 2) for _ in range(max(turn.concern for turn in user.turns) + 1)]
        for turn in user.turns:
            now[0] = start - timedelta(turn.trace.age_days)
            said = [{"role": "user", "content": _in_words(turn, people[turn.concern], chance)}]
            stored[turn.trace.id] = [
                record.id for record in memory.observe(said, conversation_id=now[0].date().isoformat())
            ]
        now[0] = start
        memory.pipeline.run("attention")
        for turn in user.needs[:40]:
            question = f"What was that about {chance.choice(('', people[turn.concern] + ' and '))}{_subject(turn)}?"
            for name, (beta, gamma) in recipes.items():
                engine.config = _weighted(default, beta, gamma)
                found = [hit.memory.id for hit in memory.recall(question, limit=20, reinforce=False)]
                ranks[name].append(
                    max((1 / (found.index(key) + 1) for key in stored[turn.trace.id] if key in found), default=0)
                )
        engine.config = default
    yield from (f"{name}: mean reciprocal rank {fmean(own):.3f} of {len(own)}" for name, own in ranks.items())


def reasoner() -> Iterator[str]:
    engine, questions = Engine(), data("questions")
    memory = told(engine, "user", questions["story"])
    for part in ("development", "held_out"):
        for name, model in (("symbolic query", None), ("with the reasoner", engine.reasoner)):
            tally = answers(memory, questions[part], model)
            yield f"{part}, {name}: {tally['right'] / tally.total():.3f} of {tally.total()}, {tally['wrong']} wrong"


def _alone(network: Network) -> Any:
    return np.where(np.arange(network.neighbours.shape[1]) == 0, network.neighbours, -1)


def _string_scores(world: InventedGraph) -> dict[tuple[str, str], float]:
    names = {key: member.name for key, member in world.graph.outline().members.items() if member.kind == "person"}
    scores = {pair: WRatio(names[pair[0]], names[pair[1]], score_cutoff=70) for pair in combinations(names, 2)}
    return {pair: score for pair, score in scores.items() if score and world.allowed([pair])[0]}


def _subject(turn: SimulatedTurn) -> str:
    return SUBJECTS[turn.concern % len(SUBJECTS)]


def _in_words(turn: SimulatedTurn, person: str, chance: random.Random) -> str:
    subject, place = _subject(turn), SYLLABLES.word(chance, 2)
    return {
        "fact": f"My friend {person} teaches {subject} at the {place} club.",
        "preference": f"I really prefer {subject} with {person} at {place}.",
        "remark": f"The {subject} session with {person} at {place} ran late.",
        "request": f"Can you suggest something on {subject} for {person} near {place}?",
        "noise": chance.choice(("Thanks!", "Okay.", "Great, thank you.")),
    }[turn.kind]


def _weighted(config: MemoryConfig, beta: float, gamma: float) -> MemoryConfig:
    weights = config.recall.weights
    scaled = {"stored_activation": beta * weights.stored_activation, "graph": gamma * weights.graph}
    recall = config.recall.model_copy(update={"weights": weights.model_copy(update=scaled)})
    return config.model_copy(update={"recall": recall})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (activation, completion, retrieval, reasoner)}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"{min(unknown)} is not one of {', '.join(parts)}")
    for chosen in sys.argv[1:] or parts:
        for line in parts[chosen]():
            print(f"{chosen}: {line}", flush=True)
