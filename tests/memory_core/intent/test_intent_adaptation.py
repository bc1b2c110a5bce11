import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.intent import Correction, Intent, adapt

HIGH = dict.fromkeys(Intent, 0.9)


def test_a_correction_reaches_like_sentences_only(minilm):
    corrected, alike, unrelated = minilm.embed(["This track is sick!", "That track is so sick", "My printer is jammed"])
    corrections = [Correction(corrected, Intent.FRUSTRATION, holds=False)]
    assert adapt(HIGH, corrected, corrections) == {**HIGH, Intent.FRUSTRATION: pytest.approx(0.047, abs=0.001)}
    assert adapt(HIGH, alike, corrections)[Intent.FRUSTRATION] < 0.5
    assert adapt(HIGH, unrelated, corrections) == HIGH


def test_the_later_of_two_corrections_wins():
    vector = np.array([1, 0], dtype=np.float32)
    corrections = [Correction(vector, Intent.DENIAL, holds=False), Correction(vector, Intent.DENIAL, holds=True)]
    assert adapt(HIGH, vector, corrections)[Intent.DENIAL] > 0.95
    assert adapt(HIGH, vector, corrections[::-1])[Intent.DENIAL] < 0.05


@settings(derandomize=True)
@given(st.floats(0, 1), st.floats(0, 3.14), st.booleans())
def test_a_correction_never_pushes_the_wrong_way(probability, angle, holds):
    correction = Correction(np.array([1, 0], dtype=np.float32), Intent.DENIAL, holds)
    vector = np.array([np.cos(angle), np.sin(angle)], dtype=np.float32)
    adapted = adapt(dict.fromkeys(Intent, probability), vector, [correction])[Intent.DENIAL]
    assert 0 <= adapted <= 1
    assert (adapted - probability) * (1 if holds else -1) >= -1e-9
