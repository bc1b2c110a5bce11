import numpy as np
import pytest

from memory_core.language.embedding import MiniLM


def test_a_text_has_one_vector_whatever_its_company_and_whichever_thread_makes_it():
    text = "The gate needs paint."
    alone, in_company, ahead = MiniLM(), MiniLM(), MiniLM()
    ahead.anticipate(text)
    [expected] = alone.embed([text])
    assert np.array_equal(in_company.embed([text, "Our ferret ate it."])[0], expected)
    assert np.allclose(ahead.embed([text])[0], expected, atol=1e-6)


def test_a_text_that_failed_ahead_fails_for_whoever_asks_and_is_tried_again(monkeypatch):
    model, text = MiniLM(), "The gate needs paint."
    with monkeypatch.context() as patch:
        patch.setattr(model, "_session", None)
        model.anticipate(text)
        with pytest.raises(AttributeError):
            model.embed([text])
    assert model.embed([text]).shape == (1, 384)
    assert model.anticipate(text) is None
