"""Trains the model of how far words reach, on the sentences and frames in `data/reach.yaml`."""

import random
from collections.abc import Iterator
from pathlib import Path

import torch
import yaml
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from memory_core.intent.needs import PROJECT_NAME, Reach, grams
from memory_core.neural.messages import written
from memory_core.neural.needs import FOLDER, RARE_MARK, fit, requests_in, vectors_of
from memory_core.neural.training import SEED, Progress, begin
from memory_core.reading.labels import MAY_BE_WORK, ORDERS, Tagged

IF_FRAMED = {"conventions": True, "habits": True, "work": False, "person": None}  # whether each is then lasting
USES = 16  # of each frame
TASKS = 600  # ordinary requests, which reach no further than their project
TOLD = 600  # of the reader's messages of each kind, which tell of far more than is written here
SHORT = 70  # characters
REPEATS = 3  # of each written sentence, so that it weighs enough beside the borrowed ones


def train(output: Path, progress: Progress) -> nn.Module:
    begin()
    texts, labels, lasting = zip(*_examples(random.Random(SEED)), strict=True)
    kinds = torch.tensor([Reach._fields.index(label) for label in labels])
    is_lasting, is_known = torch.tensor([[each is True, each is not None] for each in lasting]).float().T
    weights = is_known + (RARE_MARK - 1) * is_lasting

    def loss(logits: Tensor) -> Tensor:
        of_lasting = binary_cross_entropy_with_logits(logits[:, -1], is_lasting, weights, reduction="sum")
        return cross_entropy(logits[:, :-1], kinds, reduction="sum") + of_lasting

    own = [grams(text, ()) for text in texts]
    return fit(output, own, vectors_of(texts, progress), len(Reach._fields), loss, plain=[])


def _examples(chance: random.Random) -> Iterator[tuple[str, str, bool | None]]:
    """Each text with its kind, and whether it is a lasting order, where that is known."""
    stored = yaml.safe_load(FOLDER.with_name("reach.yaml").read_bytes())
    own_names, other_names = (line.split(" | ") for line in stored.pop("names"))
    openings = stored.pop("lasting")[0].split(" | ")
    said = {label: " | ".join(lines).split(" | ") for label, lines in stored.items()}
    framed = [(text, IF_FRAMED[label]) for label in IF_FRAMED for text in said[label] if "?" not in text]
    for label, text in ((label, text) for label, texts in said.items() for text in texts):
        if "{}" in text:
            yield from ((text.format(inner), label, lasting) for inner, lasting in chance.sample(framed, USES))
            continue
        lasting = None if label == "person" else label == "conventions"
        yield from [(text, label if label in Reach._fields else "work", lasting)] * REPEATS
        if label == "person":  # what also deals with the work must stay with it
            both = chance.sample([text, chance.choice(said["work"])], 2)
            yield chance.choice([" and ", " so ", ", but "]).join(both), "work", None
        elif label in ("elsewhere", "overview") and PROJECT_NAME in text and text.isascii():
            for names, kind in ((own_names, "here"), (other_names, label)):
                yield from ((text.replace(PROJECT_NAME, name), kind, False) for name in chance.sample(names, REPEATS))
    for kind in ("person", "work"):
        told = [each.passage.text for each in written() if _kind_of(each) == kind]
        yield from ((text, kind, False) for text in chance.sample(told, min(len(told), TOLD)))
    tasks = [each.text for each in requests_in(*sorted(FOLDER.glob("english-*.tsv"))) if each.labels == ["task"]]
    yield from ((text, "work", False) for text in chance.sample(tasks, TASKS))
    orders = [text for text in tasks if len(text) <= SHORT and "?" not in text]
    yield from ((f"{chance.choice(openings)} {text}", "work", True) for text in chance.sample(orders, TASKS // 4))


def _kind_of(message: Tagged) -> str | None:
    """By the labels of one of the reader's messages, where they leave no doubt."""
    labels, text = {mark.label for mark in message.marks}, message.passage.text
    if not labels or "?" in text or message.passage.reply:
        return None
    if labels <= {"tool", "project", "colleague", "boss"}:
        return "work"
    return "person" if len(text) <= SHORT and labels.isdisjoint([*ORDERS, *MAY_BE_WORK]) else None
