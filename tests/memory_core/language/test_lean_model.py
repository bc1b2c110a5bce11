from pathlib import Path

import pytest
from huggingface_hub import constants

from memory_core.language.embedding import DEFAULT_MODEL, MiniLM, model_file
from memory_core.language.lean_model import lean_model


@pytest.fixture
def published():
    return Path(model_file(DEFAULT_MODEL, "onnx/model_quantized.onnx"))


def test_the_model_is_built_once(published, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    first = lean_model(published)
    written = first.stat().st_ino
    assert lean_model(published).stat().st_ino == written
    assert list(first.parent.iterdir()) == [first]


def test_it_loads_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "in the way").touch()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "in the way"))
    assert MiniLM().embed(["The gate needs paint."]).shape == (1, 384)
