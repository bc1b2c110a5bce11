"""For tests of what follows from a reading, which should hold for any weights."""

from dataclasses import replace

import pytest

from memory_core.reading.labels import parse
from memory_core.reading.tagger import Tagger


@pytest.fixture
def marked(monkeypatch):
    """Gives the text of a marked-up line, and has the model read that text just so."""
    given, tag = {}, Tagger.tag

    def read(tagger, passage):
        return replace(given[passage.text], passage=passage) if passage.text in given else tag(tagger, passage)

    def give(line, confidence=1.0):
        tagged = parse(line)
        marks = tuple(replace(mark, confidence=confidence) for mark in tagged.marks)
        given[tagged.passage.text] = replace(tagged, marks=marks)
        return tagged.passage.text

    monkeypatch.setattr(Tagger, "tag", read)
    return give
