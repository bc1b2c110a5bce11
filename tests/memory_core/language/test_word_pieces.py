import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from memory_core.language.embedding import DEFAULT_MODEL, model_file
from memory_core.language.word_pieces import WordPieces

LIMIT = 24
TEXTS = st.text(string.printable + " " * 20) | st.text(string.ascii_letters + string.punctuation + " ") | st.text()


@pytest.fixture(scope="module")
def pieces():
    return WordPieces(model_file(DEFAULT_MODEL, "tokenizer.json"), LIMIT)


@pytest.fixture(scope="module")
def tokenizer():
    tokenizer = Tokenizer.from_file(model_file(DEFAULT_MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LIMIT)
    tokenizer.encode_special_tokens = True
    return tokenizer


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(TEXTS | st.sampled_from(["Don't ", "snake_case", "3.14", "x" * 101, " unaffable "])).map("".join))
def test_word_by_word_gives_the_ids_of_the_whole_text(pieces, tokenizer, text):
    assert pieces.ids(text) == tokenizer.encode(text).ids


@pytest.mark.parametrize("text", ["a [SEP] b", "é [SEP] b"])
def test_a_typed_separator_is_only_text(pieces, tokenizer, text):
    assert pieces.ids(text).count(tokenizer.token_to_id("[SEP]")) == 1
