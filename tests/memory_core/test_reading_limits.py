"""How much of a long message or an archive is read, at the figures that the manual states."""

import io
import random

import pytest

from memory_core import InvalidInputError
from memory_core.graph import Extractor, Statement
from memory_core.importing import import_history
from tests.support.exports import zipped

MB = 2**20


class Counting:
    name = "counting"

    def __init__(self):
        self.texts = []

    def embed(self, texts):
        self.texts += texts
        return [[1.0, 0.0]] * len(texts)


def test_a_thousand_passages_are_embedded_and_the_rest_found_by_keyword(open_memory):
    memory = open_memory(embedder=(embedder := Counting()))
    passage = "The minutes went on " + "and on " * 55 + "until dusk. "
    embedder.texts.clear()
    memory.observe(passage * 1010 + "The trophy went to Quillfeather.")
    assert sum(text in passage * 2 for text in embedder.texts) == 1000
    assert not any("Quillfeather" in text for text in embedder.texts)
    assert "Quillfeather" in memory.recall("Quillfeather")[0].text


@pytest.mark.parametrize(("sentences", "places"), [(30, {"Ghent", "Haifa", "Lund"}), (300, {"Ghent", "Lund"})])
def test_a_long_message_is_read_whole_up_to_40000_characters(sentences, places):
    filler = "The weather has been mild and rather grey for most of the week so far. " * sentences
    text = f"I live in Ghent. {filler}My sister lives in Haifa. {filler}My brother lives in Lund."
    [claims] = Extractor().read([Statement("t", text)])
    assert {claim.object for claim in claims if claim.predicate == "lives_in"} == places


def test_a_zip_unpacks_to_a_hundred_times_its_size(memory):
    history = b'{"role": "user", "content": "I row on Sundays."}\n'.ljust(20 * MB)
    least = len(zipped({"conversations.json": history, "photo.png": b""}))

    def archive(expansion):
        photo = random.Random(0).randbytes(len(history) // expansion - least)
        return io.BytesIO(zipped({"conversations.json": history, "photo.png": photo}))

    with pytest.raises(InvalidInputError, match="unpacks to 20 MB, past its limit"):
        import_history(memory, archive(101))
    assert import_history(memory, archive(99)).imported == 1
