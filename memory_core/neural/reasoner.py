"""The reasoner as a torch model, and the masked questions that it learns from, expanded from `questions.yaml`."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

import torch
import yaml
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from memory_core.graph.reasoner import MODES, RELATIONS, SLOTS, Mode, Plan, as_text, stems
from memory_core.language.embedding import MiniLM
from memory_core.neural.intents import TOKEN_WIDTH
from memory_core.neural.training import SEED, Progress, begin, descend, self_attention, write_onnx
from memory_core.store.table import in_chunks

PER_FRAME = 4  # and more for a relation with many wordings
PER_FRAME_BEYOND = 90
PER_PHRASING = 70
MAX_REPEATS = 3
FILLERS = ("now", "these days", "currently", "at the moment", "nowadays", "at present", "exactly", "anyway", "then")

_CHOICE = re.compile(r"\{([^{}]*)\}")
_BLANK = re.compile(r"\b[A-Z]{2,}\b")
_PREPOSITIONS = frozenset({"in", "at", "for", "from", "by", "to", "of", "as", "on", "about", "with"})

WIDTH = 56
HEADS = 4
LAYERS = 2
EPOCHS = 9
BATCH_SIZE = 64
IGNORED = -100
CHOICES = {"mode": MODES, "relation": RELATIONS, "subject": SLOTS, "object": SLOTS}


def questions(seed: int) -> list[tuple[str, Plan]]:
    """A phrasing with few variants is drawn again and again. A few repeats stay, so that it is not drowned."""
    chance, plans, draws = random.Random(seed), dict[str, Plan](), Counter[str]()
    for text, plan in _draws(chance):
        said = text.split()
        if chance.random() < 0.12:
            said += chance.choice(FILLERS).split()
        elif chance.random() < 0.05 and "X" in said[1:-1] and "s" not in said:
            said.insert(said.index("X") + 1, chance.choice(("currently", "still", "actually", "now")))
        draws[as_text(said)] += plans.setdefault(as_text(said), plan) == plan
    return [(text, plan) for text, plan in plans.items() for _ in range(min(draws[text], MAX_REPEATS))]


def _draws(chance: random.Random) -> Iterator[tuple[str, Plan]]:
    """Written phrasings come first and those beyond the graph last, since a text keeps its first plan."""
    data: dict[str, Any] = yaml.safe_load(files("memory_core.neural").joinpath("data", "questions.yaml").read_bytes())
    for relation, by_key in data["phrasings"].items():
        for key, templates in by_key.items():
            for template in templates * PER_PHRASING:
                yield _chosen(template, chance), _plan(key, relation)
    for relation, wordings in (*data["attributes"].items(), ("none", data["beyond"])):
        draws = PER_FRAME_BEYOND if relation == "none" else PER_FRAME + len(wordings.get("verbs", ())) * 2
        for key, frames in data["frames"].items():
            for frame in frames * draws:
                if text := _filled(_chosen(frame, chance), wordings, chance):
                    yield text, _plan(key, relation)


def _plan(key: str, relation: str) -> Plan:
    mode, subject, value = key.split()
    return Plan("none") if relation == "none" else Plan(cast("Mode", mode), relation, subject, value)


def _chosen(template: str, chance: random.Random) -> str:
    while "{" in template:
        template = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), template)
    return template


def _filled(frame: str, wordings: Mapping[str, Sequence[str]], chance: random.Random) -> str | None:
    """None where the relation has no wording for one of the frame's blanks."""
    wh, kind, noun, verb, state = (
        chance.choice(wordings.get(name) or [""]) for name in ("wh", "kinds", "nouns", "verbs", "states")
    )
    # "Where" takes the place of the preposition as well: "where does X live", but "what is X fond of".
    drops = "PREP" in frame or wh.startswith("where")
    (bare_verb, after_verb), (bare_state, after_state) = _split(verb, drops), _split(state, drops)
    blanks = {
        "WH": wh,
        "KIND": kind,
        "KINDS": kind and re.sub("(?<=[^aeiou])y$", "ie", kind) + "s",
        "NOUN": noun,
        "VERB": verb,
        "VERBS": _third_person(verb),
        "DO": bare_verb,
        "DOES": _third_person(bare_verb),
        "STATE": state,
        "BE": bare_state,
        "PREP": after_state if "BE" in frame else after_verb,
    }
    if not all(blanks[blank] for blank in _BLANK.findall(frame)):
        return None
    return _BLANK.sub(lambda blank: blanks[blank[0]], frame)


def _split(phrase: str, drops: bool) -> tuple[str, str]:
    head, _, last = phrase.rpartition(" ")
    return (head, last) if drops and last in _PREPOSITIONS and last != "from" else (phrase, "")


def _third_person(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    stem = "ha" if verb == "have" else re.sub("(o|s|sh|ch|x)$", r"\1e", re.sub("(?<=[^aeiou])y$", "ie", verb))
    return phrase and f"{stem}s{space}{rest}"


class TransformerBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query_key_value = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, states: Tensor) -> Tensor:
        states = states + self.mix(self_attention(self.query_key_value(states), HEADS))
        settled: Tensor = states + self.feed_forward(states)
        return settled


class ReasonerModel(nn.Module):
    """Two transformer blocks over MiniLM's token vectors, and a head for each of a plan's four choices."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(TOKEN_WIDTH, WIDTH)
        self.blocks = nn.Sequential(*(TransformerBlock() for _ in range(LAYERS)), nn.LayerNorm(WIDTH))
        self.focus = nn.Linear(WIDTH, len(CHOICES))
        self.heads = nn.ModuleList(nn.Linear(WIDTH, len(options)) for options in CHOICES.values())

    def forward(self, tokens: Tensor) -> list[Tensor]:
        """For tokens (text, token, 384), the logits (text, option) of each choice."""
        states = self.blocks(self.project(tokens))
        read = self.focus(states).softmax(dim=1).transpose(1, 2) @ states
        return [head(read[:, position]) for position, head in enumerate(self.heads)]


def export(model: ReasonerModel, output: Path) -> None:
    def serve(tokens: Tensor) -> list[Tensor]:
        return [logits[0].softmax(dim=0) for logits in model(tokens[None])]

    write_onnx(model, serve, output, {"tokens": torch.zeros(5, TOKEN_WIDTH)}, list(CHOICES))


def train(output: Path, progress: Progress) -> nn.Module:
    begin()
    examples = questions(SEED)
    progress(f"Embedding {len(examples):,} questions")
    batches, model = _batches(examples, MiniLM()), ReasonerModel()
    # Blanking whole dimensions keeps the model from leaning on a few, at a fraction of dropout's cost.
    blank = nn.Dropout(0.2)

    def loss_of(batch: tuple[Tensor, Tensor]) -> Tensor:
        tokens, targets = batch
        choices = model(tokens.float() * blank(torch.ones(len(tokens), 1, TOKEN_WIDTH)))
        losses = (
            cross_entropy(logits, wanted, reduction="sum", label_smoothing=0.01)
            for logits, wanted in zip(choices, targets.T, strict=True)
        )
        return torch.stack(list(losses)).sum() / BATCH_SIZE

    descend(model, batches, loss_of, progress, epochs=EPOCHS, rate=4e-3, decay=0.1)
    export(model, output)
    write_vocabulary(examples, output.with_suffix(".json"))
    return model


def write_vocabulary(examples: list[tuple[str, Plan]], output: Path) -> None:
    used: dict[str, set[str]] = {relation: set() for relation in RELATIONS}
    for text, plan in examples:
        used[plan.relation] |= stems(text) if plan.mode != "none" else set()
    listed = {relation: " ".join(sorted(said)) for relation, said in used.items()}
    output.write_text(json.dumps(listed, indent=1) + "\n", encoding="utf-8")


def _batches(examples: list[tuple[str, Plan]], minilm: MiniLM) -> list[tuple[Tensor, Tensor]]:
    """Texts of one length together, so that nothing is padded. Each is embedded alone, as when serving."""
    tokens = {text: torch.from_numpy(minilm.token_vectors([text])[0]).half() for text in dict(examples)}
    by_length = defaultdict(list)
    for text, plan in random.Random(SEED).sample(examples, len(examples)):
        by_length[len(tokens[text])].append((tokens[text], _targets(plan)))
    return [
        (torch.stack([own for own, _ in chunk]), torch.tensor([targets for _, targets in chunk]))
        for group in by_length.values()
        for chunk in in_chunks(group, BATCH_SIZE)
    ]


def _targets(plan: Plan) -> list[int]:
    chosen = [options.index(getattr(plan, name)) for name, options in CHOICES.items()]
    return chosen if plan.mode != "none" else [chosen[0], IGNORED, IGNORED, IGNORED]
