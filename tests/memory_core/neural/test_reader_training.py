import copy
import json
import random
from itertools import product

import torch
from transformers import BertConfig, BertModel

from memory_core.neural import messages, reader
from memory_core.neural.reader import ReaderModel, export
from memory_core.reading.labels import parse
from memory_core.reading.tagger import SHIPPED_WEIGHTS, Tagger, Windows, tokenizer_of

LINES = ["we live in [home|Lund] now ## change", "sold the [-drives|Skoda] today", "[rule:short|be brief] from here on"]


def test_the_data_is_large_and_every_line_is_well_formed():
    examples = messages.written()
    assert len(examples) >= 30_000
    assert all(example.words(mark).strip() for example in examples for mark in example.marks)


def test_a_variation_keeps_its_marks_on_words():
    examples = messages.written()[::20]
    variations, chance = messages.Variations(examples), random.Random(0)
    for example in examples:
        varied = variations.of(example, chance)
        assert {mark.label for mark in example.marks} <= {mark.label for mark in varied.marks}
        assert all(a.stop <= b.start for a, b in zip(varied.marks, varied.marks[1:], strict=False))
        assert all(mark.start <= mark.stop <= len(varied.passage.text) for mark in varied.marks)


def test_public_messages_are_joined_to_their_labels(tmp_path, monkeypatch):
    text = "As a [tired] nurse, what should I read?"
    (tmp_path / "labels").write_text(f"{messages.key_of(text)}\t[job|13-18] ## tells\n")
    (tmp_path / "real").write_text(f'{json.dumps({"text": text})}\n{{"text": "unlabelled"}}\n')
    monkeypatch.setattr(messages, "REAL_LABELS", tmp_path / "labels")
    (example,) = messages.real(tmp_path / "real")
    assert (example.words(example.marks[0]), example.tags) == ("nurse", {"tells": 1})


def test_a_model_is_served_as_it_was_trained_and_can_be_trained_onward(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "BATCH_SIZE", 12)
    tokenizer = tokenizer_of(SHIPPED_WEIGHTS)
    examples = [parse(line) for line in [*LINES, "how far away is the nearest star", "U: hi ||| R: Hello there."]]
    sizes = {"hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(vocab_size=tokenizer.get_vocab_size(), attn_implementation="eager", **sizes)
    torch.manual_seed(0)
    model = ReaderModel(BertModel(config, add_pooling_layer=False))
    onward = copy.deepcopy(model)
    reader.fit(model, examples * 120, Windows(tokenizer), reader.Schedule(epochs=8, rate=1e-2), [].append)
    reader.calibrate(model, examples, Windows(tokenizer))
    export(model, tokenizer, tmp_path / "first.onnx")
    reader.restore(onward, tmp_path / "first.onnx")
    export(onward.eval(), tokenizer, tmp_path / "second.onnx")
    for example, weights in product(examples, tmp_path.glob("*.onnx")):
        read = Tagger(weights).tag(example.passage)
        found = [(mark.label, mark.status, mark.topic, read.words(mark)) for mark in read.marks]
        assert found == [(mark.label, mark.status, mark.topic, example.words(mark)) for mark in example.marks]
