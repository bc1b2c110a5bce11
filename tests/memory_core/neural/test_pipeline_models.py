"""Each export equals its torch model, and each shipped model beats its untrained self on what training never saw."""

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from benchmarks import ablation
from gateway.cli import app
from memory_core import Engine
from memory_core.graph.reasoner import Reasoner
from memory_core.language.models import ExportedModel
from memory_core.neural import MODELS, attention, completion, reasoner
from memory_core.neural.training import begin
from memory_core.pipeline import links, matcher
from memory_core.pipeline.activation import attend, propagate
from memory_core.pipeline.links import TransE
from memory_core.pipeline.phases import ATTENTION, LINKER


@pytest.fixture(autouse=True)
def seeded():
    begin()


def untrained_scorer(features, path):
    model = completion.Scorer(features)
    completion.export(model, path)
    rows = torch.rand(7, features)
    assert ExportedModel(path)(features=rows.numpy())[0] == pytest.approx(model(rows).sigmoid().tolist(), abs=1e-5)
    return ExportedModel(path)


def test_attention(tmp_path):
    users, model = ablation.histories(2), attention.AttentionModel()
    attention.export(model, tmp_path / "untrained.onnx")
    untrained, network = ExportedModel(tmp_path / "untrained.onnx"), users[0].network()
    in_torch = model(torch.from_numpy(network.features), torch.from_numpy(network.neighbours)).sigmoid()
    assert attend(network, untrained) == pytest.approx(in_torch[: len(network.traces)].tolist(), abs=1e-5)
    shipped = ablation.foresight(users, lambda network: attend(network, ATTENTION))
    assert shipped > ablation.foresight(users, propagate) + 0.03
    assert shipped > ablation.foresight(users, lambda network: attend(network, untrained)) + 0.1


def test_matcher(tmp_path):
    graphs, untrained = ablation.worlds(1), untrained_scorer(matcher.FEATURES, tmp_path / "untrained.onnx")
    precision, recall, _ = ablation.merge_quality(graphs, [ablation.merges_by_model(world) for world in graphs])
    assert precision >= 0.98 and recall >= 0.7  # three graphs only; the ablation has the figure
    assert ablation.merge_quality(graphs, [ablation.merges_by_model(world, untrained) for world in graphs])[1] < 0.1


def test_linker(tmp_path):
    graphs = ablation.worlds(1, twice_named=0, look_alikes=0)
    untrained = untrained_scorer(links.FEATURES, tmp_path / "untrained.onnx")

    def right(model, method="with neighbourhoods"):
        return np.mean([guess[method] for world in graphs for guess in ablation.link_guesses(world, model)])

    assert right(LINKER) > max(right(untrained), right(LINKER, "relation frequency")) + 0.03


def test_transe_learns_the_facts_that_it_is_fitted_to():
    edges = ablation.worlds(1)[2].graph.outline().edges
    homes = {edge.subject: edge.object for edge in edges if edge.predicate == "lives_in"}
    towns = sorted(set(homes.values()))

    def recalled(transe):
        guesses = transe.objects(list(homes), "lives_in", towns).argmax(axis=1)
        return np.mean([towns[guess] == home for guess, home in zip(guesses, homes.values(), strict=True)])

    assert recalled(TransE(edges)) > 0.8 > 0.4 > recalled(TransE(edges, steps=0))


def test_reasoner(tmp_path):
    model, path = reasoner.ReasonerModel(), tmp_path / "untrained.onnx"
    assert 10_000 < sum(parameter.numel() for parameter in model.parameters()) < 100_000
    reasoner.export(model, path)
    tokens = torch.randn(9, 384)
    for served, logits in zip(ExportedModel(path)(tokens=tokens.numpy()), model(tokens[None]), strict=True):
        assert served == pytest.approx(logits[0].softmax(0).tolist(), abs=1e-5)
    engine, cases = Engine(), ablation.data("questions")
    memory, untrained = ablation.told(engine, "user", cases["story"]), Reasoner(engine.interpreter.minilm, path)
    shipped, before = (ablation.answers(memory, cases["held_out"], each) for each in (engine.reasoner, untrained))
    assert shipped["right"] / shipped.total() > 0.9 > 0.6 > before["right"] / before.total()


def test_training_is_seeded(tmp_path, monkeypatch):
    monkeypatch.setattr(attention, "USERS", 6)
    for name in "ab":
        ended = CliRunner().invoke(app, ["train", "--only", "attention", "--output", str(tmp_path / name)])
        assert "parameters" in ended.output
    assert (tmp_path / "a" / "attention.onnx").read_bytes() == (tmp_path / "b" / "attention.onnx").read_bytes()


def test_the_shipped_weights_are_small_and_each_has_its_trainer():
    assert all(callable(model.trainer()) for model in MODELS.values())
    assert sum(model.weights.stat().st_size for name, model in MODELS.items() if name != "reader") < 2 * 2**20
