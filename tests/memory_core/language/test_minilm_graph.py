import numpy as np
import onnxruntime
import pytest
from tokenizers import Tokenizer

from memory_core.language.embedding import DEFAULT_MODEL, MAX_TOKENS, load_minilm, model_file, unit_length


@pytest.mark.parametrize("text", ["", "Where is the spare key?", "Mój żółw śpi. 我的猫", "The gate needs paint. " * 80])
def test_our_graph_gives_the_vectors_of_the_published_one(text):
    tokenizer = Tokenizer.from_file(model_file(DEFAULT_MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    ids = np.array([tokenizer.encode(text).ids])
    published = onnxruntime.InferenceSession(model_file(DEFAULT_MODEL, "onnx/model_quantized.onnx"))
    [[theirs]] = published.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})
    [ours] = load_minilm().token_vectors([text])
    assert ours.shape == theirs.shape
    # Not to the bit: a sum in another order may round to the next int8 step.
    assert unit_length(ours.mean(axis=0)) @ unit_length(theirs.mean(axis=0)) > 0.997
