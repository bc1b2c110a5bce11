"""The reader as a torch model: a pretrained encoder with a smaller vocabulary, its heads, and its export."""

import json
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import regex
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from memory_core.neural.training import write_onnx
from memory_core.reading.labels import TAGS
from memory_core.reading.tagger import COLUMNS, HEADS, SIGNS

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
