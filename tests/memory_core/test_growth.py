"""Nothing grows faster than its input. Work is counted in calls, which no machine's speed or load can change."""

import cProfile
import pstats

import numpy as np
import pytest

from memory_core.index import vectors
from memory_core.language.encoder import pack_vector
from memory_core.reading.reader import Reader
from memory_core.reading.record import USER, Claim, Mention, Reading, Target, Wish

TOWNS = ["Ghent", "Namur", "Lyon"]
SISTER = Mention("Odile", "sister", USER)


def stating(subject, predicate, value):
    return lambda text: Reading(claims=(Claim(subject, predicate, value(text), quote=text),))


def ordering(text):
    return Reading(wishes=(Wish(text, standing=True),))


def last_word(text):
    return text.split()[-1].strip(".")


HABITS = {
    "one fact": (lambda n: "I live in Ghent.", stating(USER, "lives_in", last_word)),
    "one fact of kin": (lambda n: "My sister Odile lives in Ghent.", stating(SISTER, "lives_in", last_word)),
    "moving to and fro": (lambda n: f"I moved to {TOWNS[n % 3]}.", stating(USER, "lives_in", last_word)),
    "many facts": (lambda n: f"I love tea{n}.", stating(USER, "likes", last_word)),
    "one rule": (lambda n: "Always answer in Dutch.", ordering),
    "many rules": (lambda n: f"Avoid w{n} {n * 7919 % 1009} q{n * 31}.", ordering),
}


def calls_of(work):
    profile = cProfile.Profile()
    profile.runcall(work)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("habit", HABITS)
def test_a_turn_costs_the_same_however_many_like_it_came_before(habit, open_memory, tmp_path, monkeypatch):
    say, read = HABITS[habit]
    monkeypatch.setattr(Reader, "read", lambda _, statements: [read(each.text) for each in statements])
    memory, turns, loads = open_memory(tmp_path / "memory.db"), [], []

    def chat(number):
        memory.process(say(number), conversation_id=f"c{number}")
        memory.observe(say(number), "Noted.", conversation_id=f"c{number}")

    for size in (300, 900):
        memory.conversations.add([{"role": "user", "content": say(n)} for n in range(size // 3, size)])
        memory.maintain()
        turns.append(min(calls_of(lambda n=size + n: chat(n)) for n in range(3)))
        memory.engine.indexes.discard([memory.owner.key])
        loads.append(calls_of(lambda: memory.process("Hello")) / len(memory.memories.all()))
    assert memory.graph.facts() or memory.signals.rules()
    assert turns[1] < 1.25 * turns[0] and loads[1] < 1.5 * loads[0]


@pytest.mark.parametrize("target", [Target("all"), Target("phrase", "where I live", "home"), Target("phrase", "Ghent")])
def test_an_old_turn_costs_the_same_however_much_a_request_to_forget_has_hidden(target, memory, monkeypatch):
    def read(text):
        is_request = text.startswith("Forget")
        return Reading(forgets=True, targets=(target,)) if is_request else stating(USER, "lives_in", last_word)(text)

    def bring(year, count):
        said = [{"role": "user", "content": f"In week {n} I live in Ghent."} for n in range(count)]
        said[0]["created_at"] = f"{year}-03-01T10:00:00Z"
        memory.conversations.add([*said, {"role": "assistant", "content": "So you live in Ghent."}])

    monkeypatch.setattr(Reader, "read", lambda _, statements: [read(each.text) for each in statements])
    memory.observe("Forget it.")
    costs = []
    for year, count in ((2001, 50), (2003, 150)):
        bring(year, count)
        costs.append(calls_of(lambda year=year: bring(year + 1, 5)))
    assert not memory.graph.facts() and costs[1] < 1.25 * costs[0]


def test_a_turn_that_opens_countless_conversations_is_not_fetched_from_each(memory):
    for number in range(40):
        memory.observe("hi", conversation_id=f"c{number}")
    with memory.engine.store.reading(memory.owner) as ledger:
        [mark] = set(ledger.memories.fingerprints_of(turn.id for turn in memory.memories.all()))
        latest, oldest = (ledger.memories.with_fingerprints([mark], None, place)[mark] for place in (None, "c0"))
    assert len(latest) < 10 and [turn.conversation_id for turn in (latest[-1], *oldest)] == ["c39", "c0"]


def test_a_new_vector_is_compared_only_with_those_stored_around_it(monkeypatch):
    monkeypatch.setattr(vectors, "AROUND", 1500)
    drawn = np.random.default_rng(0).normal(size=(4000, 128))
    drawn[[10, 3000]] = drawn[-1]
    index = vectors.VectorIndex()
    index.extend([None, *map(pack_vector, drawn)])
    found = index.shortlist_among(4000, index.around(4000))
    assert len(found) == vectors.SHORTLIST and {3001, 4000} <= {*found} and min(found) >= 2500
    assert not index.around(0).size
