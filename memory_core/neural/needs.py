"""Trains the model of what a request needs, on the labelled requests in `data/requests`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from memory_core.intent.needs import KINDS, Needs, grams, stems, weight_of_each
from memory_core.language.baseline import script_of
from memory_core.language.embedding import load_minilm, unit_length
from memory_core.language.words import terms, words
from memory_core.neural.training import Progress, begin

FOLDER = Path(__file__).with_name("data") / "requests"
STEPS = 150
GRAM_DECAY, VECTOR_DECAY = 0.02, 0.03
RARE_MARK = 3.0  # how much more a missed mark counts than a false one
WITHOUT_VECTOR = 0.2  # the share of the loss that is taken from the words alone
NO_SUBJECT = ("resume", "profile", "filler")
FRAMED = ("lookup", "advice", "reply", "whole", "many", "thread", "when")
KEYWORDS_FROM = 6  # one example in so many
MAX_RUN = 4  # characters that stand for a word, where a script has no spaces
LEAST_FRAMING, LEAST_COUNT = 0.01, 5


class LabelledRequest(NamedTuple):
    labels: list[str]
    text: str
    source: str


def requests_in(*paths: Path) -> list[LabelledRequest]:
    rows = ((*line.split("\t"), path.stem) for path in paths for line in path.read_text("utf-8").splitlines())
    return [LabelledRequest(labels.split(), text.replace("\\n", "\n"), source) for labels, text, source in rows]


def train(output: Path, progress: Progress, examples: Sequence[LabelledRequest] = ()) -> nn.Module:
    """Writes the file that `NeedsModel` loads."""
    begin()
    examples = examples or requests_in(*sorted(FOLDER.glob("*.tsv")))
    framing = _framing(examples)
    examples = [*examples, *_as_keywords(examples)]
    plain = Counter(stem for each in examples if each.labels[0] in NO_SUBJECT for stem in stems(each.text))
    often = {stem for stem, count in plain.items() if count > 1}  # so that no example vouches for itself
    own = [grams(each.text, often if each.labels[0] in NO_SUBJECT else plain) for each in examples]
    vectors = vectors_of([example.text for example in examples], progress)
    targets = torch.tensor([[float(name in example.labels) for name in Needs._fields] for example in examples])
    lists = {"plain": sorted(plain), "terms": [*framing], "shares": [*framing.values()]}
    return fit(output, own, vectors, len(Needs._fields), partial(_loss, targets=targets), **lists)


def vectors_of(texts: Sequence[str], progress: Progress) -> Tensor:
    progress(f"Embedding {len(texts):,} examples")
    return torch.from_numpy(unit_length(load_minilm().embed(texts)))


def fit(
    output: Path, own: list[list[str]], vectors: Tensor, width: int, loss_of: Callable[[Tensor], Tensor], **lists: Any
) -> nn.Module:
    """Writes the file of a `LinearModel` with `width` outputs, given each example's `own` grams and its vector."""
    known = [gram for gram, count in Counter(gram for each in own for gram in each).items() if count > 1]
    places = {gram: place for place, gram in enumerate(known)}
    cells = [(row, places[gram]) for row, each in enumerate(own) for gram in each if gram in places]
    values = [weight_of_each(len(own[row])) for row, _ in cells]
    bags = torch.sparse_coo_tensor(torch.tensor(cells).T, values, (len(own), len(known)), check_invariants=True)

    shapes = {"of_grams": (len(known),), "of_vector": vectors.shape[1:], "bias": ()}
    model = nn.ParameterDict({name: torch.zeros(*shape, width) for name, shape in shapes.items()})
    optimizer = torch.optim.LBFGS(model.parameters(), max_iter=STEPS, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        by_words = bags @ model["of_grams"] + model["bias"]
        total = loss_of(by_words + vectors @ model["of_vector"]) + WITHOUT_VECTOR * loss_of(by_words)
        total += GRAM_DECAY * model["of_grams"].square().sum() + VECTOR_DECAY * model["of_vector"].square().sum()
        torch.autograd.backward(total)
        return total.detach()

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    weights = {name: values.detach().numpy() for name, values in model.items()}
    weights |= {"of_grams": weights["of_grams"].astype(np.float16), "grams": np.array(known)}
    output.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(output, **weights, **lists)
    return model


def _as_keywords(examples: Sequence[LabelledRequest]) -> Iterator[LabelledRequest]:
    """The rarest words of some requests, as people type into a search box. Else all that is short would be filler."""
    counts = Counter(word for example in examples for word in words(example.text))
    for number, (labels, text, source) in enumerate(examples[::KEYWORDS_FROM]):
        if labels[0] in ("lookup", "advice", "task") and "sequel" not in labels:
            rarest = sorted(words(text), key=counts.__getitem__)[: 1 + number % 3]
            yield LabelledRequest(
                ["lookup"], " ".join(word[-MAX_RUN:] if len(words(text)) < 3 else word for word in rarest), source
            )


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    kinds, marks = slice(len(KINDS)), slice(len(KINDS), None)
    return cross_entropy(logits[:, kinds], targets[:, kinds], reduction="sum") + binary_cross_entropy_with_logits(
        logits[:, marks], targets[:, marks], reduction="sum", pos_weight=torch.tensor(RARE_MARK)
    )


def _framing(examples: Sequence[LabelledRequest]) -> dict[str, float]:
    """Each term's highest share of the requests that have one label and are in like languages."""
    sorts: dict[object, list[str]] = defaultdict(list)
    for labels, text, source in examples:
        for label in set(labels).intersection(FRAMED):
            sorts[label, source.partition("-")[0], script_of(text)].append(text)
    shares: dict[str, float] = {}
    for texts in sorts.values():
        for term, count in Counter(term for text in texts for term in set(terms(text))).items():
            if count >= LEAST_COUNT and count / len(texts) > shares.get(term, LEAST_FRAMING):
                shares[term] = count / len(texts)
    return dict(sorted(shares.items()))
