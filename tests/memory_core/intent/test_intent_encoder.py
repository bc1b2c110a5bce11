import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory_core.intent import SHIPPED_WEIGHTS, Intent, IntentEncoder
from memory_core.reading.reader import Reader

CLEAR_CASES = {
    Intent.CORRECTION: "Sorry, I meant the red folder, not the green one.",
    Intent.DENIAL: "That's not true, I never said so.",
    Intent.ENTHUSIASM: "Wow, that's a fantastic outline!",
    Intent.PERSONAL: "I work as a beekeeper.",
    Intent.FRUSTRATION: "Ugh, this is useless, it still crashes.",
    Intent.CONTRADICTION: "I no longer row on Sundays.",
    Intent.PREFERENCE: "I prefer sleeper trains to planes.",
    Intent.STANDING_INSTRUCTION: "From now on, put dates in bold.",
    Intent.STYLE_WISH: "Could you be less wordy?",
    Intent.ROLE_PLAY: "Pretend you are a lighthouse keeper.",
    Intent.FORGET_REQUEST: "Please forget what I said about my landlord.",
    Intent.REMEMBER_REQUEST: "Please remember that my locker is number 12.",
    Intent.REQUEST: "How do glaciers form?",
}


@pytest.fixture(scope="module")
def encoder():
    return IntentEncoder()


@pytest.mark.parametrize("intent", Intent)
def test_both_readers_find_a_clear_case(intent, encoder, minilm):
    encoded = encoder.read(*minilm.token_vectors([CLEAR_CASES[intent]]))
    for reading in (encoded, Reader(parser=None).intents(CLEAR_CASES[intent])):
        assert list(reading) == list(Intent)
        assert reading[intent] > 0.5


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Ooh, I love that suggestion!", Intent.PREFERENCE),
        ("Do you prefer cats?", Intent.PREFERENCE),
        ("No.", Intent.DENIAL),
        ("Don't forget that I cycle.", Intent.FORGET_REQUEST),
        ("Why do onions always make us cry?", Intent.STANDING_INSTRUCTION),
        ("I'm a midwife. What shoes should I buy?", Intent.REQUEST),
    ],
)
def test_a_near_miss_is_not_taken_for_the_intent(text, intent, encoder, minilm):
    assert encoder.read(*minilm.token_vectors([text]))[intent] < 0.5
    assert Reader(parser=None).intents(text)[intent] < 0.5


def test_empty_and_huge_texts_give_probabilities(encoder, minilm):
    for reading in map(encoder.read, minilm.token_vectors(["", "word " * 5000])):
        assert all(0 <= probability <= 1 for probability in reading.values())


def test_threads_share_one_encoder(encoder, minilm):
    vectors = minilm.token_vectors(list(CLEAR_CASES.values()))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(encoder.read, vectors * 20)) == list(map(encoder.read, vectors)) * 20


def test_serving_does_not_import_torch():
    program = (
        "import sys; from memory_core.intent import *; from memory_core.language.embedding import MiniLM;"
        "IntentEncoder().read(*MiniLM().token_vectors(['Be brief']));"
        "from memory_core.reading.reader import Reader; Reader(None).intents('Be brief');"
        "print([name for name in ('torch', 'spacy', 'memory_core.neural') if name in sys.modules])"
    )
    root = SHIPPED_WEIGHTS.parents[2]
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).strip() == "[]"
