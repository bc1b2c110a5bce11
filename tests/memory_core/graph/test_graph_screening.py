from pathlib import Path

import pytest
import yaml

from memory_core.graph import Statement
from memory_core.graph.extraction import parser
from memory_core.graph.extraction.screening import may_state_a_fact


@pytest.mark.parametrize("text", ["Thanks!", "That is great, Ruth!", "You should rest .", "I hope it goes well ."])
def test_small_talk_is_not_parsed(text):
    assert not may_state_a_fact(text)


def test_screening_loses_no_claim(extractor, monkeypatch):
    groups = yaml.safe_load(Path(__file__).with_name("conversations.yaml").read_text(encoding="utf-8"))
    texts = {text for cases in groups.values() for case in cases for text in case["say"]}
    texts |= {"That is odd, because Ruth is vegan.", "yeah and omar lives in cairo", "I agree and love jazz."}
    turns = [Statement("t", text) for text in sorted(texts)]
    screened = extractor.read(turns)
    monkeypatch.setattr(parser, "may_state_a_fact", lambda _: True)
    assert [turn.text for turn, a, b in zip(turns, screened, extractor.read(turns), strict=True) if a != b] == []
