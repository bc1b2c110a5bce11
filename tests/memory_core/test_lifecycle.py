import pytest

from tests.support.servers import eventually

BEES = [
    f"The bees in the {place} hive need feeding with sugar syrup."
    for place in ("north", "south", "east", "west", "roof")
]
TWINS = ["I really enjoy sea swimming in winter.", "I enjoy sea swimming in winter."]


def state_of(memory, record):
    return memory.memories.get(record.id).state


def test_unused_importance_decays_by_idle_time_and_use_restores_it(memory, clock):
    unused, pinned = memory.remember_many(
        [{"content": text, "importance": 0.8} for text in ("Oars are blue.", "Tea is at four.")]
    )
    memory.memories.pin(pinned.id)
    for _ in range(2):
        clock.advance(days=60)
        assert (memory.maintain().decayed, memory.maintain().decayed) == (1, 0)
    assert [record.importance for record in memory.memories.all()] == [pytest.approx(0.4, abs=0.001), 0.8]
    memory.recall("What colour are the oars?")
    assert memory.memories.get(unused.id).importance == 0.8


def test_the_faded_leave_everyday_recall_but_answer_a_direct_question(memory, clock):
    old = memory.remember("The padlock code of the rowing shed is 7741.")
    loosely = "Plan a rowing outing on the lake"
    memory.remember("We take the rowing boat out on the lake on Sundays.", importance=1)
    assert "7741" in memory.process(loosely).block
    clock.advance(days=330)
    assert memory.maintain().pruned == 1 and state_of(memory, old) == "faded"
    assert "7741" not in memory.process(loosely).block
    assert memory.recall("What is the shed's padlock code?")[0].memory.id == old.id
    assert state_of(memory, old) == "active"


def test_imported_history_decays_but_does_not_fade_at_once(memory, clock):
    memory.remember("Oars are blue.", created_at="2015-01-01T00:00Z")
    first = memory.maintain()
    clock.advance(days=31)
    assert (first.decayed, first.pruned, memory.maintain().pruned) == (1, 0, 1)


def test_near_duplicates_merge_and_can_be_parted(memory):
    older, newer = memory.remember_many(TWINS)
    assert memory.maintain().merged == 1 and memory.memories.get(older.id).replaced_by == newer.id
    assert [hit.memory.id for hit in memory.recall("sea swimming")] == [newer.id]
    memory.memories.restore(older.id)
    assert memory.maintain().merged == 0 and len(memory.recall("sea swimming")) == 2


def test_what_differs_in_a_name_number_date_or_negation_does_not_merge(memory, clock):
    stem = "The committee agreed at its long meeting in the village hall that"
    endings = ["Imke pays 40.", "Inke pays 40.", "Imke pays 41.", "Imke never pays 40.", "we start tomorrow."]
    memory.remember_many(f"{stem} {ending}" for ending in endings)
    clock.advance(days=2)
    memory.remember(f"{stem} we start tomorrow.")
    assert memory.maintain().merged == 0


@pytest.mark.parametrize("labels", [{"importance": 1}, {"tags": ["winter-sports"]}, {"category": "habits"}])
def test_a_merge_hides_no_label_that_a_caller_gave(memory, labels):
    memory.remember(TWINS[0], **labels)
    memory.remember(TWINS[1])
    assert memory.maintain().merged == 0


def test_memories_on_one_subject_gain_a_summary_though_worded_apart(memory):
    memory.remember_many(
        [
            "The greenhouse tomatoes need watering every morning.",
            "I pinch out the side shoots of the tomato plants weekly.",
            "Blight took half of last year's tomato crop.",
            "The cherry tomatoes ripen first, in late July.",
            "I feed the tomatoes with comfrey tea.",
            "Whitefly keeps coming back on the greenhouse tomato leaves.",
        ]
    )
    assert memory.maintain().abstracted == 1


def test_deleting_the_survivor_of_a_merge_frees_the_other(memory):
    older, newer = memory.remember_many(TWINS)
    memory.maintain()
    memory.forget(newer.id)
    assert state_of(memory, older) == "active"


def test_five_related_memories_gain_one_summary_that_goes_with_any_of_them(memory):
    records = memory.remember_many(BEES[:4])
    assert memory.maintain().abstracted == 0
    records += memory.remember_many([BEES[4], "Tea is at four."])[:1]
    assert (memory.maintain().abstracted, memory.maintain().abstracted) == (1, 0)
    [summary] = memory.memories.summaries()
    assert summary.sources == tuple(record.id for record in records) and BEES[0] in summary.content
    assert memory.recall("feeding bees", kind="summary")[0].memory == summary and memory.stats().total == 6
    memory.forget(records[0].id)
    assert memory.memories.summaries() == []


def test_a_helper_rates_turns_and_writes_the_summary(open_memory):
    written, watched = "The bees in each hive need sugar syrup.", []
    memory = open_memory(llm=lambda prompt: "[0.9, 0.9, 0.9, 0.9, 0.1]" if prompt.startswith("Rate") else written)
    memory.conversations.add([{"role": "user", "content": text} for text in BEES])
    assert memory.maintain(watched.append).rated == 5
    assert [record.importance for record in memory.memories.all()] == [0.9] * 4 + [0.1]
    assert memory.memories.summaries()[0].content == written == "".join(watched).strip()


@pytest.mark.parametrize(
    "llm",
    [
        lambda _: 1 / 0,
        lambda _: None,
        lambda _: "[7, 8]",
        lambda _: "As a language model I cannot help with that.",
        lambda _: "The bees in the hive need 40 litres of sugar syrup from Odile.",
    ],
)
def test_a_helpers_failure_or_nonsense_changes_nothing_stored(open_memory, llm):
    def stored(memory):
        memory.remember_many(BEES)
        memory.observe("I keep bees.")
        memory.maintain()
        return [(record.content, record.importance) for record in memory.memories.all() + memory.memories.summaries()]

    assert stored(open_memory(llm=llm)) == stored(open_memory())


def test_retention_is_opt_in_and_really_deletes(open_memory, clock):
    keeping, expiring = open_memory(), open_memory(config={"lifecycle": {"retention_days": 90}})
    for memory in (keeping, expiring):
        memory.remember("Oars are blue.")
    clock.advance(days=91)
    expiring.remember("Tea is at four.")
    assert (keeping.maintain().expired, expiring.maintain().expired) == (0, 1)
    assert [record.content for record in expiring.memories.all()] == ["Tea is at four."]


@pytest.mark.parametrize("trigger", ["fifty memories", "the session's end", "thirty idle minutes"])
def test_maintenance_runs_by_itself(open_memory, clock, trigger):
    memory = open_memory(config={"lifecycle": {"background": True}})
    older, _ = memory.remember_many(TWINS)
    assert memory.engine.store.claim_maintenance(clock(), clock()) is None
    if trigger == "fifty memories":
        memory.remember_many(f"Note {number}" for number in range(48))
    elif trigger == "the session's end":
        memory.end_session()
    else:
        clock.advance(minutes=31)
        memory.engine.maintenance_due.set()  # in place of the wait for the next poll
    assert eventually(lambda: state_of(memory, older) == "merged")
