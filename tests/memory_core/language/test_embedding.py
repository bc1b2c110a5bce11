import numpy as np

from memory_core.language.embedding import MAX_TOKENS, MiniLM, load_minilm
from memory_core.language.text import clear_text_caches


def test_a_text_has_one_vector_whatever_its_company():
    text = "The gate needs paint."
    assert np.array_equal(MiniLM().embed([text, "Our ferret ate it."])[0], MiniLM().embed([text])[0])


def test_a_long_text_is_cut_and_a_typed_special_token_is_text():
    long, typed = load_minilm().token_vectors(["The gate needs paint. " * 500, "[SEP]"])
    assert len(long) == MAX_TOKENS and len(typed) > 3


def test_one_run_gives_a_question_both_its_vector_and_its_intents(memory, monkeypatch):
    memory.remember("The gate is green.")
    runs, run = [], load_minilm()._session.run
    monkeypatch.setattr(load_minilm()._session, "run", lambda *given: runs.append(1) or run(*given))
    clear_text_caches()
    context = memory.process("You keep getting it wrong, the garden gate needs painting again this spring!")
    assert "green" in context.block and len(runs) == 1
