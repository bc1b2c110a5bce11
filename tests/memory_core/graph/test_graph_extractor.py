import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import TypeAdapter

from memory_core.graph import USER, Claim, ContextTurn, Extractor, Mention, ParserUnavailable, Statement

CLAIMS = TypeAdapter(list[Claim])
FOREIGN = "Vivo en Cuenca desde hace años."


class Model:
    """A helper model with one scripted reply."""

    def __init__(self):
        self.reply, self.prompts = "", []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        if isinstance(self.reply, Exception):
            raise self.reply
        return self.reply


@pytest.fixture(scope="module")
def shared():
    model = Model()
    return model, Extractor(model)


@pytest.fixture
def helped(shared):
    model, extractor = shared

    def read(text, reply):
        model.reply, model.prompts = reply, []
        return extractor.read([Statement("t", text)])[0], model.prompts

    return read


def test_claims_survive_json(extractor):
    [claims] = extractor.read([Statement("t", "My wife's brother Hugo doesn't eat fish.")])
    assert [claim.predicate for claim in claims] == ["wife", "brother", "eats"]
    assert CLAIMS.validate_json(CLAIMS.dump_json(claims)) == claims


def test_the_stored_format_stays_readable():
    stored = '[{"subject": {"is_speaker": true}, "predicate": "aunt", "object": {"name": "Gerda"}}]'
    assert CLAIMS.validate_json(stored) == [Claim(USER, "aunt", Mention("Gerda"))]


def test_a_named_speaker_is_not_the_user(extractor):
    [claims] = extractor.read([Statement("t", "I live in Tartu.", speaker="Oona")])
    assert claims == [Claim(Mention("Oona", is_speaker=True), "lives_in", "Tartu")]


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
    assert results == [[Claim(USER, "age", str(age))] for age in range(20, 36)]


def test_a_missing_model_says_how_to_get_it():
    with pytest.raises(ParserUnavailable, match="no_such_model is missing; run: python -m spacy download"):
        Extractor(model="no_such_model")


def test_importing_the_graph_does_not_import_spacy():
    code = "import sys, memory_core.graph; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "text", ["Ich wohne in Ulm.", "J'habite à Nantes.", "Я живу в Казани.", "私は札幌に住んでいます。"]
)
def test_other_languages_reach_the_helper(helped, text):
    assert len(helped(text, "[]")[1]) == 1


def test_the_helper_reads_other_languages(helped):
    claims, [prompt] = helped(FOREIGN, '```json\n[{"subject": "I", "predicate": "lives_in", "object": "Cuenca"}]```')
    assert claims == [Claim(USER, "lives_in", "Cuenca")]
    assert prompt.endswith(json.dumps(FOREIGN, ensure_ascii=False))


@pytest.mark.parametrize(
    "reply",
    [
        '[{"subject": "I", "predicate": "lives_in", "object": "Lima"}]',
        '[{"subject": "Hugo", "predicate": "lives_in", "object": "Cuenca"}]',
        '[{"subject": "I", "predicate": "obeys", "object": "Cuenca"}]',
        "[1, 2]",
        "Sorry, no.",
        None,
        TimeoutError(),
    ],
)
def test_the_helpers_nonsense_yields_nothing(helped, reply):
    assert helped(FOREIGN, reply)[0] == []


@pytest.mark.parametrize("text", ["I live in Tartu.", "Explain monads.", "ok thx", "lol yeah", "fix nginx config pls"])
def test_english_needs_no_helper(helped, text):
    assert helped(text, "")[1] == []


@pytest.mark.parametrize(("reply", "roles"), [("2", ["aunt"]), ("0", []), ("7", [])])
def test_the_helper_breaks_a_tie_between_antecedents(helped, reply, roles):
    claims, _ = helped("My sister met my aunt. She lives in Bath.", reply)
    assert [claim.subject.role for claim in claims if claim.predicate == "lives_in"] == roles
