"""The reader as a torch model, and its training on the labelled messages."""

import math
import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from memory_core.language.embedding import model_file
from memory_core.neural import messages
from memory_core.neural.messages import HELD_OUT, REAL_HELD_OUT
from memory_core.neural.training import SEED, Progress, write_onnx
from memory_core.reading.labels import LABELS, ORDERS, STATUSES, TAGS, TOPICS, Mark, Tagged
from memory_core.reading.tagger import (
    BEGINS,
    COLUMNS,
    HEADS,
    INSIDE,
    OUTSIDE,
    SHIPPED_WEIGHTS,
    Window,
    Windows,
    tokenizer_of,
)

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FROZEN_LAYERS = 2  # the lowest have little to learn, and leaving them be saves time
BATCH_SIZE = 32
POOL = 60  # batches whose windows are sorted together
PADDING = 1
UNKNOWN = -100  # a target that costs nothing
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Schedule(NamedTuple):
    epochs: int
    rate: float


AFRESH, ONWARD = Schedule(10, 2e-4), Schedule(3, 1e-4)


class WindowBatch(NamedTuple):
    ids: Tensor
    targets: Tensor  # (window, token, head)
    tags: Tensor  # (window, tag)


class Logits(NamedTuple):
    tokens: Tensor  # (window, token, column)
    tags: Tensor  # (window, tag)


class ReaderModel(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        # The pieces' vectors stay as they are, so that one never seen in training still lies beside its like.
        encoder.get_input_embeddings().requires_grad_(False)
        self.dropout = nn.Dropout(0.1)
        self.token_heads = nn.Linear(width, sum(HEADS.values()))
        self.tag_heads = nn.Linear(width, len(TAGS))
        self.temperature: Tensor
        self.register_buffer("temperature", torch.ones(()))

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Logits:
        states = self.dropout(self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state)
        return Logits(self.token_heads(states) / self.temperature, self.tag_heads(states[:, 0]) / self.temperature)


def train(output: Path, progress: Progress, real: Path | None = None, *, afresh: bool = False) -> nn.Module:
    """Goes on from the shipped weights, unless `afresh`. `real` has the public messages that `real.labels` labels."""
    torch.manual_seed(SEED)
    examples, held_out = data(real)
    tokenizer = tokenizer_of(SHIPPED_WEIGHTS)
    model, windows = pretrained(tokenizer), Windows(tokenizer)
    if not afresh:
        restore(model, SHIPPED_WEIGHTS)
    fit(model, examples, windows, AFRESH if afresh else ONWARD, progress)
    calibrate(model, held_out, windows)
    export(model, tokenizer, output)
    return model


def data(real: Path | None) -> tuple[list[Tagged], list[Tagged]]:
    """What to train on, and what to calibrate on. Replies, set-ups and real messages are few, and so are repeated."""
    examples, held_out = messages.split(messages.written(), HELD_OUT)
    real_examples, real_held_out = messages.split(messages.real(real) if real else [], REAL_HELD_OUT)
    scarce = [example for example in examples if example.passage.voice != "user"]
    return examples + scarce + real_examples * 2, real_held_out or held_out


def pretrained(tokenizer: Tokenizer) -> ReaderModel:
    """With only those of its 250,000 pieces that the reader's tokenizer has."""
    encoder = AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, attn_implementation="eager")
    whole, own = Tokenizer.from_file(model_file(PRETRAINED, "tokenizer.json")).get_vocab(), tokenizer.get_vocab()
    rows = encoder.get_input_embeddings().weight.detach()[[whole[piece] for piece in sorted(own, key=own.__getitem__)]]
    encoder.set_input_embeddings(nn.Embedding(len(rows), rows.shape[1], _weight=rows))
    for part in (encoder.embeddings, *encoder.encoder.layer[:FROZEN_LAYERS]):
        part.requires_grad_(False)
    return ReaderModel(encoder)


def restore(model: ReaderModel, weights: Path) -> None:
    """Undoes `export`, but for its rounding. A matrix has lost its name, and is known by the node that uses it."""
    graph = onnx.load(weights).graph
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    state = {name.removeprefix("model."): values for name, values in stored.items() if name != "model.temperature"}
    for node in graph.node:
        if node.op_type == "MatMulInteger" and (matrix := node.input[1]) in stored:
            layer = ".".join(node.name.split("/")[2:-1])
            state[f"{layer}.weight"] = (stored[matrix] * stored[matrix.replace("_quantized", "_scale")]).T
    model.load_state_dict(state, strict=False)


class _ByteEmbedding(nn.Module):
    """A byte for each number, and a scale for each piece."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.scales = nn.Buffer(weight.detach().abs().amax(dim=1, keepdim=True) / 127)
        self.rows = nn.Buffer((weight.detach() / self.scales).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scales[ids]


def export(model: ReaderModel, tokenizer: Tokenizer, output: Path) -> None:
    """Writes `output`, and the tokenizer beside it. The model cannot be trained afterwards."""
    from onnxruntime.quantization import quantize_dynamic

    def serve(ids: Tensor) -> tuple[Tensor, Tensor]:
        tokens, tags = model(ids[None])
        return torch.cat([tokens[0, :, column].softmax(dim=1) for column in COLUMNS.values()], 1), tags[0].sigmoid()

    encoder = model.cpu().encoder
    encoder.set_input_embeddings(_ByteEmbedding(encoder.get_input_embeddings().weight))
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        write_onnx(model, serve, exact, {"ids": torch.arange(9)}, ["tokens", "tags"])
        # Seven bits, since eight overflow on processors without VNNI.
        quantize_dynamic(exact, small, ["MatMul"], per_channel=True, reduce_range=True)
        tokenizer.save(str(output.with_suffix(".json")), pretty=False)
        small.replace(output)


def fit(
    model: ReaderModel, examples: Sequence[Tagged], windows: Windows, schedule: Schedule, progress: Progress
) -> None:
    model.to(DEVICE).train()
    heads = [*model.token_heads.parameters(), *model.tag_heads.parameters()]
    optimizer = torch.optim.AdamW([{"params": model.encoder.parameters()}, {"params": heads}], fused=True)
    steps, peaks = schedule.epochs * math.ceil(len(examples) / BATCH_SIZE), [schedule.rate, 8 * schedule.rate]
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, peaks, steps, pct_start=0.04, anneal_strategy="linear", cycle_momentum=False
    )
    losses = []
    for step, batch in enumerate(_batches(examples, windows, schedule.epochs), 1):
        ids, targets, tags = (tensor.to(DEVICE) for tensor in batch)
        with torch.autocast(DEVICE, torch.bfloat16):
            loss = _loss(model(ids, ids != PADDING), targets, tags)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        rates.step()
        losses.append(loss.detach())
        if step % math.ceil(steps / 20) == 0:
            progress(f"Step {step} of {steps}: loss {torch.stack(losses).mean().item():.4f}")
            losses.clear()
    model.eval()


@torch.no_grad()
def calibrate(model: ReaderModel, held_out: Sequence[Tagged], windows: Windows) -> None:
    """Sets the temperature at which the model's probabilities best fit messages that it has not seen."""
    rows = sorted((row for each in held_out for row in rows_of(each, windows)), key=lambda row: len(row.ids))
    heats, losses = torch.arange(8, 31) / 10, []
    for at in range(0, len(rows), BATCH_SIZE):
        ids, targets, tags = (tensor.to(DEVICE) for tensor in _stacked(rows[at : at + BATCH_SIZE]))
        tokens, whole = model(ids, ids != PADDING)
        losses.append([_loss(Logits(tokens / heat, whole / heat), targets, tags).item() for heat in heats])
    model.temperature.fill_(heats[torch.tensor(losses).sum(0).argmin()])


def rows_of(example: Tagged, windows: Windows) -> Iterator[WindowBatch]:
    """One for each window. Of a long message, nothing says which window has earned a tag."""
    own = list(windows.of(example.passage))
    tags = [0.0 if tag not in example.tags else 1.0 if len(own) == 1 else UNKNOWN for tag in TAGS]
    for window in own:
        yield WindowBatch(
            torch.tensor(window.ids), torch.tensor(list(_targets(window, example.marks))), torch.tensor(tags)
        )


def _stacked(rows: Iterable[WindowBatch]) -> WindowBatch:
    """To one of a few lengths, since torch compiles its kernels anew for each."""
    ids, targets, tags = map(list, zip(*rows, strict=True))
    longest = max(map(len, ids))
    extra = -longest % (4 if longest < 64 else 16)
    return WindowBatch(
        pad(pad_sequence(ids, True, PADDING), (0, extra), value=PADDING),
        pad(pad_sequence(targets, True, UNKNOWN), (0, 0, 0, extra), value=UNKNOWN),
        torch.stack(tags),
    )


def _batches(examples: Sequence[Tagged], windows: Windows, epochs: int) -> Iterator[WindowBatch]:
    """Varied anew in each epoch. Each has windows of like length, so that little of it is padding."""
    variations, chance = messages.Variations(examples), random.Random(SEED)
    for _ in range(epochs):
        shuffled = chance.sample(examples, len(examples))
        for pool in (shuffled[at : at + POOL * BATCH_SIZE] for at in range(0, len(shuffled), POOL * BATCH_SIZE)):
            rows = [row for example in pool for row in rows_of(variations.of(example, chance), windows)]
            rows = sorted(chance.sample(rows, len(rows))[: len(pool)], key=lambda row: len(row.ids))
            batches = [rows[at : at + BATCH_SIZE] for at in range(0, len(rows), BATCH_SIZE)]
            yield from map(_stacked, chance.sample(batches, len(batches)))


def _targets(window: Window, marks: Sequence[Mark]) -> Iterator[list[int]]:
    """For each token, one for each head."""
    previous = None
    for span in window.spans:
        mark = next((mark for mark in marks if span and mark.start < span[1] and span[0] < mark.stop), None)
        if mark is None:
            yield [OUTSIDE if span else UNKNOWN, *[UNKNOWN] * (len(HEADS) - 1)]
        else:
            about = [STATUSES.index(mark.status), int(mark.of_another), int(mark.unnamed), UNKNOWN]
            if mark.label in ORDERS:
                about = [UNKNOWN, UNKNOWN, UNKNOWN, TOPICS.index(mark.topic)]
            yield [INSIDE if mark is previous else BEGINS, LABELS.index(mark.label), *about]
        previous = mark


def _loss(logits: Logits, targets: Tensor, tags: Tensor) -> Tensor:
    """Summed over tokens and heads, for the average window."""
    loss = binary_cross_entropy_with_logits(logits.tags, tags.clamp(min=0), (tags != UNKNOWN).float(), reduction="sum")
    tokens = logits.tokens.flatten(0, 1)
    for head, column in enumerate(COLUMNS.values()):
        loss = loss + cross_entropy(tokens[:, column], targets[..., head].flatten(), reduction="sum") / 2
    return loss / len(tags)
