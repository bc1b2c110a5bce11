import numpy as np
import pytest
import torch

from memory_core.intent import SHIPPED_WEIGHTS, IntentEncoder
from memory_core.language.embedding import MiniLM
from memory_core.neural import intents, messages
from memory_core.neural.intents import IntentModel, export
from memory_core.reading.reader import intents_of


@pytest.fixture(scope="module")
def minilm():
    return MiniLM()


def probabilities(weights, vectors):
    return np.array([list(reading.values()) for reading in map(IntentEncoder(weights).read, vectors)])


def test_the_exported_model_equals_the_torch_one_at_any_length(minilm, tmp_path):
    torch.manual_seed(0)
    model = IntentModel().eval()
    export(model, tmp_path / "model.onnx")
    vectors = minilm.token_vectors(["", "Bees swarm in May.", "A longer text. " * 100])
    tokens = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(rows) for rows in vectors], batch_first=True)
    expected = model(tokens, (tokens == 0).all(dim=-1)).sigmoid().detach().numpy()
    np.testing.assert_allclose(probabilities(tmp_path / "model.onnx", vectors), expected, atol=1e-5)


def test_training_beats_the_untrained_model_and_the_shipped_one_beats_both(minilm, tmp_path, monkeypatch):
    trained_on, held_out = messages.split(messages.written(), messages.HELD_OUT)
    monkeypatch.setattr(messages, "written", lambda: trained_on[::25])
    intents.train(trained := tmp_path / "trained.onnx", [].append)
    assert trained.stat().st_size < 300_000

    torch.manual_seed(0)
    export(IntentModel(), tmp_path / "untrained.onnx")
    vectors = minilm.token_vectors([example.passage.text for example in held_out])
    truth = np.array([list(intents_of(example).values()) for example in held_out]) > 0.5

    def f1(weights):
        found = probabilities(weights, vectors) > 0.5
        return 2 * (found & truth).sum() / (found.sum() + truth.sum())

    assert f1(tmp_path / "untrained.onnx") + 0.2 < f1(trained) < f1(SHIPPED_WEIGHTS)
