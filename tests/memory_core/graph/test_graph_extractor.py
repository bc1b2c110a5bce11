import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import TypeAdapter

from memory_core.graph import USER, Claim, ContextTurn, Extractor, Mention, ParserUnavailable, Statement

CLAIMS = TypeAdapter(list[Claim])


def test_claims_survive_json(extractor):
    [claims] = extractor.read([Statement("t", "My wife's brother Hugo doesn't eat fish.")])
    assert [claim.predicate for claim in claims] == ["wife", "brother", "eats"]
    assert CLAIMS.validate_json(CLAIMS.dump_json(claims)) == claims


def test_the_stored_format_stays_readable():
    stored = '[{"subject": {"is_speaker": true}, "predicate": "aunt", "object": {"name": "Gerda"}}]'
    assert CLAIMS.validate_json(stored) == [Claim(USER, "aunt", Mention("Gerda"))]


def test_a_named_speaker_is_not_the_user(extractor):
    [claims] = extractor.read([Statement("t", "I live in Tartu.", speaker="Oona")])
    assert [(claim.subject, claim.object) for claim in claims] == [(Mention("Oona", is_speaker=True), "Tartu")]


def test_the_assistant_and_a_running_game_assert_nothing(extractor):
    turns = [Statement("a", "I live in Tartu.", "assistant"), Statement("b", "I live in Tartu.", in_role_play=True)]
    assert extractor.read(turns) == [[], []]


def test_a_borrowed_name_lists_its_turn(extractor):
    context = (ContextTurn("first", "user", "My uncle Heinz called."), ContextTurn("reply", "assistant", "Nice."))
    [claims] = extractor.read([Statement("t", "He lives in Linz.", context=context)])
    assert (claims[-1].subject.name, claims[-1].object) == ("Heinz", "Linz")
    assert {claim.premises for claim in claims} == {("first",)}


def test_threads_get_the_same_claims(extractor):
    turns = [Statement(str(age), f"I am {age} years old.") for age in range(20, 36)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda turn: extractor.read([turn])[0], turns))
    assert results == extractor.read(turns)
    assert [claim.object for (claim,) in results] == [str(age) for age in range(20, 36)]


def test_a_missing_model_says_how_to_get_it():
    with pytest.raises(ParserUnavailable, match="no_such_model is missing; run: python -m spacy download"):
        Extractor(model="no_such_model")


def test_importing_the_graph_does_not_import_spacy():
    code = "import sys, memory_core.graph; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_helper_has_the_last_word_on_an_ending():
    prompts = []
    extractor = Extractor(lambda prompt: prompts.append(prompt) or '["[-drives|Corsa] [owns|cargo bike]"]')
    turns = [Statement("a", "What is a monad?"), Statement("b", "I sold my Corsa and get about on a cargo bike.")]
    _, claims = extractor.read(turns)
    assert [(claim.predicate, claim.object, claim.time) for claim in claims] == [
        ("drives", "Corsa", "ended"),
        ("owns", "cargo bike", "present"),
    ]
    assert len(prompts) == 1 and "monad" not in prompts[0]
