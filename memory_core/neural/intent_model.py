"""The intent encoder as a torch model, and its export for serving."""

from pathlib import Path

import torch
from torch import Tensor, nn

from memory_core.intent.labels import Intent
from memory_core.neural.fitting import write_onnx

TOKEN_WIDTH = 384
WIDTH = 64
HEADS = 2
HEAD_WIDTH = WIDTH // HEADS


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
        states = states + self._attend(states, padding)
        states = self.settle(states + self.feed_forward(states))
        focus = self.task_focus(states)
        if padding is not None:
            focus = focus.masked_fill(padding[:, :, None], -torch.inf)
        logits: Tensor = (focus.softmax(dim=1) * self.task_verdict(states)).sum(dim=1)
        return logits

    def _attend(self, states: Tensor, padding: Tensor | None) -> Tensor:
        texts = states.shape[0]
        by_head = self.query_key_value(states).reshape(texts, -1, 3 * HEADS, HEAD_WIDTH).transpose(1, 2)
        query, key, value = by_head.split(HEADS, dim=1)
        affinity = query @ key.transpose(2, 3) / HEAD_WIDTH**0.5
        if padding is not None:
            affinity = affinity.masked_fill(padding[:, None, None, :], -torch.inf)
        attended: Tensor = (affinity.softmax(dim=-1) @ value).transpose(1, 2).reshape(texts, -1, WIDTH)
        return attended


class _OneText(nn.Module):
    """The served form: one text's tokens in, probabilities out."""

    def __init__(self, model: IntentModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor) -> Tensor:
        return torch.sigmoid(self.model(tokens[None]))[0]


def export(model: IntentModel, output: Path) -> None:
    write_onnx(_OneText(model), output, {"tokens": torch.zeros(5, TOKEN_WIDTH)}, ["probabilities"])
