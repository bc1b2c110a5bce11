from dataclasses import replace

import numpy as np
import pytest
import torch

from memory_core.intent import SHIPPED_WEIGHTS, Intent, IntentEncoder
from memory_core.language.embedding import MiniLM
from memory_core.neural import training
from memory_core.neural.intent_model import IntentModel, export
from memory_core.neural.synthetic.intents import Example, expand, join, load_templates


@pytest.fixture(scope="module")
def minilm():
    return MiniLM()


@pytest.fixture(scope="module")
def few_templates():
    return [replace(template, copies=1) for template in load_templates()[::2]]


def probabilities(weights, vectors):
    return np.array([list(reading.values()) for reading in map(IntentEncoder(weights).read, vectors)])


def test_examples_are_seeded_filled_and_cover_every_intent():
    examples = expand(load_templates(), seed=1)
    assert examples == expand(load_templates(), seed=1)
    assert not [example.text for example in examples if set(example.text) & set("{}[]|")]
    assert all(sum(intent in example.labels for example in examples) > 200 for intent in Intent)


def test_a_request_that_also_tells_something_is_no_bare_request():
    request = Example("Any tips?", frozenset({Intent.REQUEST}), frozenset())
    fact = Example("I keep bees.", frozenset({Intent.PERSONAL}), frozenset())
    assert join([fact, request]).labels == {Intent.PERSONAL}
    assert join([request, request]).labels == {Intent.REQUEST}


def test_the_exported_model_equals_the_torch_one_at_any_length(minilm, tmp_path):
    torch.manual_seed(0)
    model = IntentModel().eval()
    export(model, tmp_path / "model.onnx")
    vectors = minilm.token_vectors(["", "Bees swarm in May.", "A longer text. " * 100])
    tokens = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(rows) for rows in vectors], batch_first=True)
    expected = model(tokens, (tokens == 0).all(dim=-1)).sigmoid().detach().numpy()
    np.testing.assert_allclose(probabilities(tmp_path / "model.onnx", vectors), expected, atol=1e-5)


def test_training_beats_the_untrained_model_and_the_shipped_one_beats_both(
    minilm, few_templates, tmp_path, monkeypatch
):
    monkeypatch.setattr(training, "load_templates", lambda: few_templates)
    lines = []
    report = training.train(tmp_path / "trained.onnx", lines.append)
    assert len(lines) == 1 + training.EPOCHS
    assert report.output.stat().st_size < 300_000

    torch.manual_seed(training.SEED)
    export(IntentModel(), tmp_path / "untrained.onnx")
    fresh = expand(few_templates, seed=99)[::4]
    vectors = minilm.token_vectors([example.text for example in fresh])
    truth = np.array([[intent in example.labels for intent in Intent] for example in fresh])
    known = np.array([[intent not in example.unsure for intent in Intent] for example in fresh])

    def f1(weights):
        found = (probabilities(weights, vectors) > 0.5) & known
        return 2 * (found & truth).sum() / (found.sum() + truth.sum())

    assert f1(tmp_path / "untrained.onnx") + 0.3 < f1(report.output) < f1(SHIPPED_WEIGHTS)
    assert f1(SHIPPED_WEIGHTS) > 0.95
