"""The extractor in a process of its own."""

from contextlib import closing

import pytest

from memory_core import Engine, Memory, Owner
from memory_core.graph import Extractor, ParserUnavailable, Statement
from memory_core.graph.extraction import apart
from memory_core.graph.extraction.download import MODEL


def test_it_reads_as_the_extractor_does():
    turns = [Statement("a", "My sister Imke lives in Namur. She is 41."), Statement("b", "Thanks!")]
    with closing(apart.ExtractorProcess(MODEL)) as process:
        assert process.read(turns) == Extractor().read(turns) != [[], []]


def test_a_missing_model_is_named():
    with closing(apart.ExtractorProcess("no_such_model")) as process, pytest.raises(ParserUnavailable, match="no_such"):
        process.wait_until_loaded()


def test_turns_that_met_a_parser_which_cannot_restart_are_parsed_later(tmp_path, monkeypatch):
    with closing(Engine(tmp_path / "store.db", load_models=False)) as engine:
        engine.interpreter.parse_apart()
        engine.load_models()
        monkeypatch.setattr(apart, "_CHILD", "pass")
        engine.interpreter.close()
        Memory.of(engine, Owner("default")).observe("I live in Namur.")
        assert "keeps ending" in engine.faults()["parser"]
    with Memory(tmp_path / "store.db") as memory:
        assert [fact.object for fact in memory.graph.facts()] == ["Namur"]
