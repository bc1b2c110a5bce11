"""The reasoner as a torch model, with its training and its export."""

import json
import random
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from memory_core.graph.reasoner import MODES, RELATIONS, SLOTS, Plan, stems
from memory_core.language.embedding import MiniLM
from memory_core.neural.intent_model import TOKEN_WIDTH
from memory_core.neural.synthetic.questions import questions
from memory_core.neural.training import SEED, Progress, begin, descend, write_onnx
from memory_core.store.table import in_chunks

WIDTH = 56
HEADS = 4
LAYERS = 2
EPOCHS = 9
BATCH_SIZE = 64
IGNORED = -100
CHOICES = {"mode": MODES, "relation": RELATIONS, "subject": SLOTS, "object": SLOTS}


class TransformerBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query_key_value = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, states: Tensor) -> Tensor:
        texts = states.shape[0]
        by_head = self.query_key_value(states).reshape(texts, -1, 3 * HEADS, WIDTH // HEADS).transpose(1, 2)
        query, key, value = by_head.split(HEADS, dim=1)
        attention = (query @ key.transpose(2, 3) / (WIDTH // HEADS) ** 0.5).softmax(dim=-1)
        states = states + self.mix((attention @ value).transpose(1, 2).reshape(texts, -1, WIDTH))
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
