"""The intent encoder as a torch model, with its training on the reader's messages and its export."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from memory_core.intent import Intent
from memory_core.language.embedding import MiniLM
from memory_core.neural import messages, needs
from memory_core.neural.messages import HELD_OUT
from memory_core.neural.training import Progress, begin, descend, self_attention, write_onnx
from memory_core.reading.labels import Excerpt, Tagged
from memory_core.reading.reader import intents_of
from memory_core.store.table import in_chunks

TOKEN_WIDTH = 384
WIDTH = 64
HEADS = 2
EPOCHS = 8
BATCH_SIZE = 48
REACTIONS = frozenset({"angry", "praise", "object"})
LEARNING_RATE = 3e-3


class IntentModel(nn.Module):
    """Token vectors projected to 64, one block of two-head self-attention, and a head per task.

    Each head chooses the tokens that it reads, so one telling clause is not averaged away in a long turn.
    There is no position encoding, as MiniLM's vectors already carry their place.
    """

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(0.25), nn.Linear(TOKEN_WIDTH, WIDTH), nn.LayerNorm(WIDTH))
        self.query_key_value = nn.Linear(WIDTH, 3 * WIDTH)
        self.feed_forward = nn.Sequential(nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        self.settle = nn.Sequential(nn.LayerNorm(WIDTH), nn.Dropout(0.1))
        self.task_focus = nn.Linear(WIDTH, len(Intent))
        self.task_verdict = nn.Linear(WIDTH, len(Intent))

    def forward(self, tokens: Tensor, padding: Tensor | None = None) -> Tensor:
        """Logits (text, intent) for tokens (text, token, 384). `padding` (text, token) is true where no token is."""
        states = self.project(tokens)
        states = states + self_attention(self.query_key_value(states), HEADS, padding)
        states = self.settle(states + self.feed_forward(states))
        focus = self.task_focus(states)
        if padding is not None:
            focus = focus.masked_fill(padding[:, :, None], -torch.inf)
        logits: Tensor = (focus.softmax(dim=1) * self.task_verdict(states)).sum(dim=1)
        return logits


def export(model: IntentModel, output: Path) -> None:
    inputs = {"tokens": torch.zeros(5, TOKEN_WIDTH)}
    write_onnx(model, lambda tokens: model(tokens[None])[0].sigmoid(), output, inputs, ["probabilities"])


class TokenBatch(NamedTuple):
    tokens: Tensor  # in half precision, to halve the memory that training holds
    padding: Tensor
    targets: Tensor


def train(output: Path, progress: Progress) -> nn.Module:
    """Train from scratch and write the ONNX file `output`, which `IntentEncoder` loads."""
    begin()
    examples = [example for example in messages.split(messages.written(), HELD_OUT)[0] if _suits(example)]
    # Reactions are few among the reader's messages, and they are what a request needs this head for.
    reactions = [example for example in examples if not REACTIONS.isdisjoint(example.tags)]
    # Plain tasks are few too, and a terse one would be taken for a complaint.
    requests = needs.requests_in(*sorted(needs.FOLDER.glob("*.tsv")))
    examples = examples[::3] + reactions + [Tagged(Excerpt(each.text)) for each in requests if each.labels == ["task"]]
    progress(f"Embedding {len(examples):,} examples")
    # Texts of like length go together, so that little of each batch is padding.
    ordered, embedder = sorted(examples, key=lambda example: len(example.passage.text)), MiniLM()
    batches, model = [_batch(chunk, embedder) for chunk in in_chunks(ordered, BATCH_SIZE)], IntentModel()
    shares = torch.cat([batch.targets for batch in batches]).mean(dim=0)
    weights = (0.2 / shares).clamp(1, 8)  # so that a rare intent is not learned as "never"

    def loss_of(batch: TokenBatch) -> Tensor:
        logits = model(batch.tokens.float(), batch.padding)
        return binary_cross_entropy_with_logits(logits, batch.targets, pos_weight=weights)

    descend(model, batches, loss_of, progress, epochs=EPOCHS, rate=LEARNING_RATE, decay=0.1)
    export(model, output)
    return model


def _suits(example: Tagged) -> bool:
    """The head sees no context, so it cannot learn from a turn in a scene, or from a bare answer."""
    passage = example.passage
    return passage.voice == "user" and not passage.scene and not (passage.reply.endswith("?") and example.marks)


def _batch(examples: Sequence[Tagged], embedder: MiniLM) -> TokenBatch:
    # One text at a time, as when serving: int8 scales are shared within a call and would shift the vectors.
    rows = [torch.from_numpy(embedder.token_vectors([example.passage.text])[0]).half() for example in examples]
    tokens = pad_sequence(rows, batch_first=True)
    lengths = torch.tensor([len(row) for row in rows])
    labels = torch.tensor([[float(intents[intent]) for intent in Intent] for intents in map(intents_of, examples)])
    return TokenBatch(tokens, torch.arange(tokens.shape[1]) >= lengths[:, None], labels)
