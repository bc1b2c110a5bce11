"""What the training of every model shares: the loop, the export and the report."""

import random
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

import torch
from torch import Tensor, nn

SEED = 7

T = TypeVar("T")
Progress: TypeAlias = Callable[[str], None]


@dataclass(frozen=True)
class TrainingReport:
    output: Path
    examples: int
    parameters: int
    loss: float
    seconds: float

    @classmethod
    def of(cls, model: nn.Module, output: Path, examples: int, loss: float, started: float) -> "TrainingReport":
        parameters = sum(parameter.numel() for parameter in model.parameters())
        return cls(output, examples, parameters, loss, time.monotonic() - started)


def begin() -> float:
    """Makes what follows repeatable, and gives the time."""
    torch.set_num_threads(1)  # the same sums in the same order, however many cores there are
    torch.manual_seed(SEED)
    return time.monotonic()


def descend(
    model: nn.Module,
    batches: Sequence[T],
    loss_of: Callable[[T], Tensor],
    progress: Progress,
    *,
    epochs: int,
    rate: float,
    decay: float = 0.05,
) -> float:
    """Trains the model in place, and gives the last epoch's mean loss."""
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=epochs * len(batches))
    chance = random.Random(SEED)
    mean_loss = 0.0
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
    return mean_loss


def write_onnx(model: nn.Module, output: Path, inputs: Mapping[str, Tensor], outputs: Sequence[str]) -> None:
    """Every input may have any length. The file appears whole or not at all, as a gateway may be starting."""
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = output.with_name(f"{output.name}.part")
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs a further package, onnxscript.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            draft,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "length"} for name in inputs},
            dynamo=False,
        )
    draft.replace(output)
