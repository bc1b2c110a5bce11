import json
import random

import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from memory_core.neural import messages, reader
from memory_core.neural.reader import ReaderModel, export
from memory_core.reading.labels import parse
from memory_core.reading.tagger import SHIPPED_WEIGHTS, Tagger, Windows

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


def test_a_student_learns_from_a_teacher_and_is_served_as_it_was_trained(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "BATCH_SIZE", 12)
    tokenizer = Tokenizer.from_file(str(SHIPPED_WEIGHTS.with_suffix(".json")))
    examples, windows = (
        [parse(line) for line in [*LINES, "how far away is the nearest star", "U: hi ||| R: Hello there."]],
        Windows(tokenizer),
    )
    torch.manual_seed(0)
    teacher, student = (
        ReaderModel(BertModel(BertConfig(**sizes, attn_implementation="eager"), add_pooling_layer=False))
        for width in (48, 32)
        for sizes in [
            {"vocab_size": tokenizer.get_vocab_size(), "hidden_size": width, "intermediate_size": 64}
            | {"num_hidden_layers": 1, "num_attention_heads": 2}
        ]
    )
    schedule = reader.Schedule(epochs=8, rate=1e-2)
    reader.fit(teacher, examples * 120, windows, schedule, [].append)
    reader.fit(student, examples * 120, windows, schedule, [].append, teacher)
    reader.calibrate(student, examples, windows)
    export(student, tokenizer, tmp_path / "reader.onnx")
    for example in examples:
        read = Tagger(tmp_path / "reader.onnx").tag(example.passage)
        found = [(mark.label, mark.status, mark.topic, read.words(mark)) for mark in read.marks]
        assert found == [(mark.label, mark.status, mark.topic, example.words(mark)) for mark in example.marks]
