import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core.intent.needs import KINDS, NeedsModel, load_needs_model
from memory_core.language.baseline import OTHER, SCRIPTS, script_of
from memory_core.language.embedding import load_minilm
from memory_core.neural.needs import FOLDER, requests_in, train


def needs_of(text, model=None):
    needs = (model or load_needs_model()).read(text, load_minilm().embed([text])[0])
    return {name for name, chance in needs._asdict().items() if chance >= 0.5}


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        ("Summarise the causes of the Thirty Years' War.", {"task"}),
        ("Sum up how my allotment has come along since spring.", {"lookup", "thread"}),
        ("Which glue did you recommend for the chair?", {"lookup", "reply"}),
        ("Which glue would you recommend for my chair?", {"advice"}),
        ("gutter invoice", {"lookup"}),
        ("cheers, carry on", {"filler"}),
    ],
)
def test_like_words_are_told_apart(text, needs):
    assert needs_of(text) == needs


@pytest.mark.parametrize("text", ["Shall we try the kayaks?", "Can we go back to the plasterer?", "ok so, the gutters"])
def test_a_request_that_names_a_subject_wants_no_overview(text):
    assert not needs_of(text) & {"resume", "profile", "filler"}


@given(st.text(max_size=300))
def test_any_text_has_needs_and_a_script(text):
    needs = load_needs_model().read(text)
    assert sum(needs[: len(KINDS)]) == pytest.approx(1, abs=1e-4) and all(0 <= chance <= 1 for chance in needs)
    assert 0 <= script_of(text) <= OTHER


@pytest.mark.parametrize(
    ("text", "script"), [("café", "Latin"), ("API の使い方を教えて", "Han"), ("мой VPN сломан", "Cyrillic")]
)
def test_a_borrowed_word_does_not_change_the_script(text, script):
    assert SCRIPTS[script_of(text)] == script


def test_training_writes_a_model_that_serves(tmp_path):
    requests = requests_in(FOLDER / "english-everyday.tsv")[::5]
    train(tmp_path / "needs.npz", lambda _: None, requests)
    model = NeedsModel(tmp_path / "needs.npz")
    assert sum(each.labels[0] in needs_of(each.text, model) for each in requests[:50]) >= 45
