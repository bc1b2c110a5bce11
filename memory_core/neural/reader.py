"""The reader as a torch model, and its training: a large teacher on the labelled messages, then a small student."""

import json
import math
import os
import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import regex
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, mse_loss
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from memory_core.language.embedding import DEFAULT_MODEL, model_file
from memory_core.neural import messages
from memory_core.neural.messages import HELD_OUT, REAL_HELD_OUT
from memory_core.neural.training import SEED, Progress, write_onnx
from memory_core.reading.labels import LABELS, ORDERS, STATUSES, TAGS, TOPICS, Mark, Tagged
from memory_core.reading.tagger import BEGINS, COLUMNS, HEADS, INSIDE, OUTSIDE, SIGNS, Window, Windows

VOCABULARY = 62_000  # of 250,000 pieces; each takes 400 bytes of the shipped file
SPECIAL = 4  # the first pieces: beginning, padding, end and unknown
PADDING = 1

_WIDELY_WRITTEN = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Common}]+")


class Logits(NamedTuple):
    tokens: Tensor  # (window, token, column)
    tags: Tensor  # (window, tag)
    states: Tensor


class ReaderModel(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        # The pieces' vectors stay as they are, so that one never seen in training still lies beside its like.
        self.encoder = encoder
        encoder.get_input_embeddings().requires_grad_(False)
        self.dropout = nn.Dropout(0.1)
        self.token_heads = nn.Linear(width, sum(HEADS.values()))
        self.tag_heads = nn.Linear(width, len(TAGS))
        self.temperature: Tensor
        self.register_buffer("temperature", torch.ones(()))

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Logits:
        states = self.dropout(self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state)
        return Logits(
            self.token_heads(states) / self.temperature, self.tag_heads(states[:, 0]) / self.temperature, states
        )


def chosen_pieces(tokenizer: Tokenizer, texts: Iterable[str]) -> list[int]:
    """The pieces that these texts need, and then the commonest of the others."""
    pieces = json.loads(tokenizer.to_str())["model"]["vocab"][:-1]  # the last is the mask of pretraining
    needed = {*range(SPECIAL), *map(tokenizer.token_to_id, SIGNS.values())}
    needed.update(piece for encoding in tokenizer.encode_batch(list(texts)) for piece in encoding.ids)

    def rank(at: int) -> tuple[bool, float]:
        piece, log_odds = pieces[at]
        return at not in needed, -log_odds - 3 * (len(piece) == 1) + 2 * (not _WIDELY_WRITTEN.fullmatch(piece))

    return sorted(sorted(range(len(pieces)), key=rank)[:VOCABULARY])


def narrowed(tokenizer: Tokenizer, pieces: Sequence[int]) -> Tokenizer:
    whole = json.loads(tokenizer.to_str())
    whole["model"]["vocab"] = [
        (piece, round(odds, 2)) for piece, odds in map(whole["model"]["vocab"].__getitem__, pieces)
    ]
    # So unlikely are the special pieces that a "</s>" which a user types is spelled out.
    whole["model"]["vocab"][:SPECIAL] = [(piece, -1000.0) for piece, _ in whole["model"]["vocab"][:SPECIAL]]
    return Tokenizer.from_str(json.dumps(whole | {"added_tokens": [], "padding": None, "truncation": None}))


def pretrained(name: str, pieces: Sequence[int]) -> ReaderModel:
    from transformers import AutoModel

    encoder = AutoModel.from_pretrained(name, add_pooling_layer=False, attn_implementation="eager")
    rows = encoder.get_input_embeddings().weight.detach()[list(pieces)]
    encoder.set_input_embeddings(nn.Embedding(len(rows), rows.shape[1], _weight=rows))
    return ReaderModel(encoder)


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
        tokens, tags, _ = model(ids[None])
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


# The two share a vocabulary, so the student can learn the teacher's verdict on every token.
TEACHER = "FacebookAI/xlm-roberta-base"
STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH_SIZE = 96
POOL = 20  # batches whose windows are sorted together
UNKNOWN = -100  # a target that costs nothing
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Schedule(NamedTuple):
    epochs: int
    rate: float


TEACHING, LEARNING = Schedule(8, 6e-5), Schedule(16, 2e-4)


class WindowBatch(NamedTuple):
    ids: Tensor
    targets: Tensor  # (window, token, head)
    tags: Tensor  # (window, tag)


def train(output: Path, progress: Progress, real: Path | None = None) -> nn.Module:
    """Minutes on a GPU, and hours without. `real` has the public messages that `real.labels` labels."""
    torch.manual_seed(SEED)
    examples, held_out = data(real)
    whole = Tokenizer.from_file(model_file(TEACHER, "tokenizer.json"))
    pieces = pieces_for(whole, examples)
    tokenizer = narrowed(whole, pieces)
    teacher, student, windows = pretrained(TEACHER, pieces), pretrained(STUDENT, pieces), Windows(tokenizer)
    fit(teacher, examples, windows, TEACHING, progress)
    fit(student, examples, windows, LEARNING, progress, teacher)
    calibrate(student, held_out, windows)
    export(student, tokenizer, output)
    return student


def data(real: Path | None) -> tuple[list[Tagged], list[Tagged]]:
    """What to train on, and what to calibrate on. Replies, set-ups and real messages are few, and so are repeated."""
    examples, held_out = messages.split(messages.written(), HELD_OUT)
    real_examples, real_held_out = messages.split(messages.real(real) if real else [], REAL_HELD_OUT)
    scarce = [example for example in examples if example.passage.voice != "user"]
    return examples + scarce * 2 + real_examples * 2, real_held_out or held_out


def pieces_for(tokenizer: Tokenizer, examples: Sequence[Tagged]) -> list[int]:
    """The embedder's vocabulary serves as a list of English words."""
    english = Tokenizer.from_file(model_file(DEFAULT_MODEL, "tokenizer.json")).get_vocab()
    words = (f"{word} {word.title()}" for word in english if word.isalpha())
    return chosen_pieces(tokenizer, [*words, *(example.passage.text for example in examples)])


def fit(
    model: ReaderModel,
    examples: Sequence[Tagged],
    windows: Windows,
    schedule: Schedule,
    progress: Progress,
    teacher: ReaderModel | None = None,
) -> None:
    batches = _Batches(examples, windows, schedule.epochs)
    bridge = nn.Linear(model.tag_heads.in_features, (teacher or model).tag_heads.in_features)
    trained = nn.ModuleList([model, bridge]).to(DEVICE).train()
    heads = [*model.token_heads.parameters(), *model.tag_heads.parameters(), *bridge.parameters()]
    optimizer = torch.optim.AdamW([{"params": model.encoder.parameters()}, {"params": heads}], fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [schedule.rate, 1e-3], batches.count, pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    losses = []
    for step, batch in enumerate(DataLoader(batches, None, num_workers=(os.cpu_count() or 1) // 2), 1):
        ids, targets, tags = (tensor.to(DEVICE) for tensor in batch)
        with torch.autocast(DEVICE, torch.bfloat16):
            logits = model(ids, ids != PADDING)
            loss = _against_labels(logits, targets, tags)
            if teacher:
                with torch.no_grad():
                    taught = teacher(ids, ids != PADDING)
                loss = loss + _against_teacher(logits, taught, targets[..., 0] != UNKNOWN)
                apart = mse_loss(bridge(logits.states), taught.states, reduction="none").mean(2)
                loss = loss + (apart * (ids != PADDING)).mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(trained.parameters(), 1.0)
        optimizer.step()
        rates.step()
        losses.append(loss.detach())
        if step % (batches.count // schedule.epochs) == 0:
            epoch = round(step / batches.count * schedule.epochs)
            progress(f"Epoch {epoch} of {schedule.epochs}: loss {torch.stack(losses).mean().item():.4f}")
            losses.clear()
    model.eval()


@torch.no_grad()
def calibrate(model: ReaderModel, held_out: Sequence[Tagged], windows: Windows) -> None:
    """Sets the temperature at which the model's probabilities best fit messages that it has not seen."""
    ids, targets, tags = (
        tensor.to(DEVICE) for tensor in _stacked(row for each in held_out for row in rows_of(each, windows))
    )
    model.temperature.fill_(1)
    logits = model(ids, ids != PADDING)

    def loss_at(heat: float) -> float:
        return _against_labels(Logits(logits.tokens / heat, logits.tags / heat, logits.states), targets, tags).item()

    model.temperature.fill_(min((tenths / 10 for tenths in range(8, 31)), key=loss_at))


def rows_of(example: Tagged, windows: Windows) -> Iterator[WindowBatch]:
    """One for each window. Of a long message, nothing says which window has earned a tag."""
    own = list(windows.of(example.passage))
    tags = [0.0 if tag not in example.tags else 1.0 if len(own) == 1 else UNKNOWN for tag in TAGS]
    for window in own:
        yield WindowBatch(
            torch.tensor(window.ids), torch.tensor(list(_targets(window, example.marks))), torch.tensor(tags)
        )


def _stacked(rows: Iterable[WindowBatch]) -> WindowBatch:
    ids, targets, tags = map(list, zip(*rows, strict=True))
    return WindowBatch(pad_sequence(ids, True, PADDING), pad_sequence(targets, True, UNKNOWN), torch.stack(tags))


class _Batches(IterableDataset[WindowBatch]):
    """Every epoch's batches, varied anew. Each has windows of like length, so that little of it is padding."""

    def __init__(self, examples: Sequence[Tagged], windows: Windows, epochs: int) -> None:
        self._windows, self._variations = windows, messages.Variations(examples)
        chance = random.Random(SEED)
        stream = [example for _ in range(epochs) for example in chance.sample(examples, len(examples))]
        self._pools = [stream[at : at + POOL * BATCH_SIZE] for at in range(0, len(stream), POOL * BATCH_SIZE)]
        self.count = sum(math.ceil(len(pool) / BATCH_SIZE) for pool in self._pools)

    def __iter__(self) -> Iterator[WindowBatch]:
        worker = get_worker_info()
        for number in range(worker.id if worker else 0, len(self._pools), worker.num_workers if worker else 1):
            chance, pool = random.Random(number), self._pools[number]
            varied = (self._variations.of(example, chance) for example in pool)
            rows = sorted(
                (row for example in varied for row in rows_of(example, self._windows)), key=lambda row: len(row.ids)
            )
            count = math.ceil(len(pool) / BATCH_SIZE)
            for at in chance.sample(range(count), count):
                yield _stacked(rows[at * len(rows) // count : (at + 1) * len(rows) // count])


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


def _against_labels(logits: Logits, targets: Tensor, tags: Tensor) -> Tensor:
    """Summed over tokens and heads, for the average window."""
    loss = binary_cross_entropy_with_logits(logits.tags, tags.clamp(min=0), (tags != UNKNOWN).float(), reduction="sum")
    tokens = logits.tokens.flatten(0, 1)
    for head, column in enumerate(COLUMNS.values()):
        loss = loss + cross_entropy(tokens[:, column], targets[..., head].flatten(), reduction="sum") / 2
    return loss / len(tags)


def _against_teacher(logits: Logits, taught: Logits, is_text: Tensor, heat: float = 2.0) -> Tensor:
    """What a mark is counts as far as the teacher believes that there is one."""
    loss = binary_cross_entropy_with_logits(logits.tags / heat, (taught.tags / heat).sigmoid(), reduction="sum")
    in_a_mark = is_text * (1 - (taught.tokens[..., COLUMNS["place"]] / heat).softmax(2)[..., OUTSIDE])
    for head, column in COLUMNS.items():
        wanted = (taught.tokens[..., column] / heat).softmax(2)
        given = (logits.tokens[..., column] / heat).log_softmax(2)
        loss = loss - ((wanted * given).sum(2) * (is_text if head == "place" else in_a_mark)).sum() / 2
    return loss * heat / len(is_text)
