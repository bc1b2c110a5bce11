"""What the training of every model shares: the loop and the export."""

import random
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

SEED = 7

T = TypeVar("T")
Progress: TypeAlias = Callable[[str], None]


def begin() -> None:
    """Makes what follows repeatable."""
    torch.set_num_threads(1)  # the same sums in the same order, however many cores there are
    torch.manual_seed(SEED)


def descend(
    model: nn.Module,
    batches: Sequence[T],
    loss_of: Callable[[T], Tensor],
    progress: Progress,
    *,
    epochs: int,
    rate: float,
    decay: float = 0.05,
) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=epochs * len(batches))
    chance = random.Random(SEED)
    model.train()
    for epoch in range(1, epochs + 1):
        mean_loss = 0.0
        for batch in chance.sample(batches, len(batches)):
            loss = loss_of(batch)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
            mean_loss += loss.item() / len(batches)
        if epoch % max(epochs // 10, 1) == 0:
            progress(f"Epoch {epoch} of {epochs}: loss {mean_loss:.4f}")
    model.eval()


def self_attention(query_key_value: Tensor, heads: int, padding: Tensor | None = None) -> Tensor:
    """For the three side by side (text, token, 3 * width). `padding` (text, token) is true where no token is."""
    texts, width = query_key_value.shape[0], query_key_value.shape[2] // 3
    query, key, value = query_key_value.reshape(texts, -1, 3 * heads, width // heads).transpose(1, 2).chunk(3, dim=1)
    attended = scaled_dot_product_attention(query, key, value, None if padding is None else ~padding[:, None, None, :])
    return attended.transpose(1, 2).reshape(texts, -1, width)


class _Served(nn.Module):
    def __init__(self, model: nn.Module, serve: Callable[..., object]) -> None:
        super().__init__()
        self.model, self.forward = model, serve


def write_onnx(
    model: nn.Module, serve: Callable[..., object], output: Path, inputs: Mapping[str, Tensor], outputs: Sequence[str]
) -> None:
    """`serve` calls the model as a request does, with inputs of any length.

    The file appears whole or not at all, as a gateway may be starting.
    """
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = output.with_name(f"{output.name}.part")
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs a further package, onnxscript.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            _Served(model, serve).eval(),
            tuple(inputs.values()),
            draft,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "length"} for name in inputs},
            dynamo=False,
        )
    draft.replace(output)
