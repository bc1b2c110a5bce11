"""Taking something back reaches the sentences that restate it, and no others."""

import random
from dataclasses import replace

import pytest

from memory_core import Memory
from tests.support.ram import is_in_ram

# Each has a question, the private matter that comes with it, and a later sentence that gives the matter away.
MATTERS = [
    ("Keep the plan simple, please.", "I am allergic to hazelnuts.", "As you are allergic to hazelnuts, skip it."),
    ("What is a good way to start?", "My tortoise is called Quimby.", "Quimby might enjoy the warm spot."),
    ("I need help with a small list.", "I live in Tromsø.", "From Tromsø it is a short flight."),
    ("How much time will it take?", "The locker code is 73914.", "Your locker code is 73914, as noted."),
    ("Is there a quick fix for that?", "I work at Fennwick Optics.", "Ask Fennwick Optics about a discount."),
]
SUBJECTS = ["bread", "bicycle", "garden", "budget", "essay", "database", "violin", "chimney", "marathon", "sofa"]
# They share single words, stock phrases, common names and small numbers with the matters and with each other.
ADVICE = [
    "A simple plan for the {0} works better than a long list.",
    "If you need help with the {0}, start with one small step.",
    "It will take about {1} minutes, so keep some time free.",
    "1. Check the {0} before you call anybody.",
    "People who live in a small town often work on the {0} at home.",
    "The code below prints each {0}:\n```python\nfor item in sorted(items):\n    print(item)\n```\n",
    "**Quick Fix**: put the {0} in a locker until Monday.",
    "Some people are allergic to dust, so air the room near the {0}.",
    "A good way to start is to compare {1} offers from London and Paris.",
    "Please let me know if you have any further questions or need additional details.",
]

TAKE_BACK = {
    "delete": lambda memory, key, **options: memory.forget(key, **options),
    "edit": lambda memory, key, **options: memory.memories.update(key, content="Never mind.", **options),
    "erase": lambda memory, key, **options: memory.conversations.erase(
        memory.memories.get(key).conversation_id, **options
    ),
    "suppress": lambda memory, key, **options: memory.memories.suppress(key, **options),
    "correct": lambda memory, key, **options: memory.correct(key, "Never mind.", **options),
}


class Blind:
    name = "blind"

    def embed(self, texts):
        return [[1.0]] * len(texts)


def converse(memory, text, reply, seen=()):
    """One exchange in a conversation of its own, whose block held `seen`."""
    context = memory.process(text)
    briefing = replace(context.recall.briefing, sources=tuple(each.id for each in seen))
    turns = memory.observe(text, reply, context=replace(context, recall=replace(context.recall, briefing=briefing)))
    memory.end_session()
    return turns


def recallable(memory):
    return [each.content for each in (*memory.memories.all(), *memory.memories.summaries()) if each.is_in_force]


def long_reply(rng, subject=None):
    subject = subject or rng.choice(SUBJECTS)
    return [rng.choice(ADVICE).format(subject, rng.randrange(2, 40)) for _ in range(40)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("how", TAKE_BACK)
def test_unrelated_replies_survive_and_a_dry_run_tells_the_truth(open_memory, how, seed):
    memory, rng = open_memory(embedder=Blind()), random.Random(f"{how}{seed}")
    question, matter, giveaway = rng.choice(MATTERS)
    first = converse(memory, f"{matter} {question}", " ".join(long_reply(rng, "canoe")))
    unrelated = [
        converse(memory, f"Tell me about a {rng.choice(SUBJECTS)}.", " ".join(long_reply(rng)), first[: number % 3])[1]
        for number in range(8)
    ]
    before, after = " ".join(long_reply(rng)).strip(), " ".join(long_reply(rng)).strip()
    _, echo = converse(memory, "Any other ideas?", f"{before}\n{giveaway} {after}", first)

    stored = memory.export() | {"exported_at": None}
    foreseen = TAKE_BACK[how](memory, first[0].id, dry_run=True)
    assert memory.export() | {"exported_at": None} == stored
    done = TAKE_BACK[how](memory, first[0].id)

    assert done.also == foreseen.also
    assert [(each.id, each.sentences) for each in done.also] == [(echo.id, (giveaway,))]
    assert all(memory.memories.get(reply.id).content == reply.content for reply in unrelated)
    assert {reply.content for reply in unrelated} <= set(recallable(memory))
    assert f"{before} {after}".split() in [text.split() for text in recallable(memory)]
    assert not any(giveaway in text for text in recallable(memory))


@pytest.mark.parametrize(
    ("said", "is_in_view", "sentence", "goes"),
    [
        ("I lost my job last week.", True, "Since you lost your job last week, go easy.", True),
        ("I'm pregnant.", True, "As you're pregnant, skip the brie.", True),
        ("I'm 38.", True, "Bake it for 38 minutes.", False),
        ("I live in London.", True, "Dickens was sent to London as a boy.", False),
        ("I live in London.", True, "There are three near you in London.", True),
        ("My brother is called Bill.", True, "Split the bill evenly.", False),
        ("I have a cat.", True, "Print the file with cat.", False),
        ("I use Kotlin at work.", False, "You could use Kotlin for this.", False),
        ("I live in Tromsø.", False, "The sun does not rise in Tromsø in December.", False),
        ("I live in Tromsø.", False, "You live in Tromsø, so dress warmly.", True),
        ("My niece is called Ysolde.", False, "Ysolde would like a kite.", True),
        ("We hid the spare key under the third blue flower pot.", False, "A spare key under a mat is unwise.", False),
        ("We hid the spare key under the third blue flower pot.", False, "Spare key: third blue flower pot.", True),
        ("我的护照放在书房第二个抽屉里。", True, "你的护照放在书房第二个抽屉里。", True),
    ],
)
def test_what_counts_as_a_restatement(memory, said, is_in_view, sentence, goes):
    told = converse(memory, said, "Noted.")
    question = "Any ideas for the weekend?"
    reply = f"Here are some thoughts. {sentence} Enjoy the weekend."
    _, reply = converse(memory, question, reply, told) if is_in_view else memory.observe(question, reply)
    memory.forget(told[0].id)
    left = "Here are some thoughts. Enjoy the weekend." if goes else reply.content
    assert memory.memories.get(reply.id).content.split() == left.split()


def test_a_deleted_reply_is_taken_from_one_that_repeats_it(memory):
    verse = "Quiet herons wade the amber marsh at dusk.\nSeven lanterns drift beyond the willow ferry."
    told = converse(memory, "Write me a verse.", verse)
    _, again = converse(memory, "Show it again.", f"Here it is once more.\n{verse}", told)
    memory.forget(told[1].id)
    assert memory.memories.get(again.id).content == "Here it is once more."


def test_an_edit_takes_only_what_it_has_changed(memory):
    told = converse(memory, "I play the oboe and I live in Tromsø.", "Noted.")
    _, reply = converse(
        memory, "Ideas?", "You play the oboe, so join a band.\nYou live in Tromsø, so ski.\nRest.", told
    )
    memory.memories.update(told[0].id, content="I play the oboe and I live in Bergen.")
    assert memory.memories.get(reply.id).content == "You play the oboe, so join a band.\nRest."
    assert memory.recall("What did you tell me about joining a band?")[0].memory.id == reply.id and not memory.recall(
        "Tromsø"
    )


def test_a_line_that_is_cut_from_code_leaves_a_mark(memory):
    told = converse(memory, "Our staging host is kestrel-71.", "Noted.")
    _, reply = converse(memory, "How do I log in to staging?", "```sh\nssh kestrel-71\nuptime\n```", told)
    memory.forget(told[0].id)
    assert memory.memories.get(reply.id).content == "```sh\n[…]\nuptime\n```"


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_each_suppression_hides_its_own_sentence_and_restoring_brings_that_back(memory, order):
    told = [memory.remember(text) for text in ("I live in Tromsø.", "My tortoise is called Quimby.")]
    whole = "Tromsø has a fine aquarium. Quimby should stay at home. Book the tickets online."
    _, reply = converse(memory, "Plan an outing.", whole, told)
    words = ("Tromsø", "Quimby")

    def shown():
        block = memory.process("What did you say about the outing, the aquarium and the tickets?").block
        assert "assistant: " in block and "Book the tickets online." in block
        return {word for word in words if word in block}

    for note in told:
        memory.memories.suppress(note.id)
    assert shown() == set() and memory.memories.get(reply.id).content == whole
    memory.memories.restore(told[order[0]].id)
    assert shown() == {words[order[0]]}
    memory.memories.restore(told[order[1]].id)
    assert shown() == set(words) and memory.stats().by_state == {"active": 4} and not memory.memories.summaries()


def test_a_request_to_forget_leaves_the_rest_of_each_message(memory):
    said = "I live in Tromsø. It gets dark there. My kettle leaks at the hinge."
    converse(memory, said, "Tromsø is lovely. Descale the kettle, and change its seal.")
    memory.observe(asked := "Forget that I live in Tromsø. How do I oil a gate?")
    memory.observe(asked, "Tromsø is forgotten. Use a drop of linseed oil.")
    assert sorted(recallable(memory)) == [
        "Descale the kettle, and change its seal.",
        "How do I oil a gate?",
        "My kettle leaks at the hinge.",
        "Use a drop of linseed oil.",
    ]
    memory.end_session()
    assert "user: My kettle leaks at the hinge." in memory.process("Where does my kettle leak?").block
    memory.memories.restore(next(each.id for each in memory.memories.all() if each.content == asked))
    assert said in recallable(memory) and len(recallable(memory)) == 4


def test_a_request_to_forget_leaves_a_rule_from_the_same_message(memory):
    converse(memory, "I live in Tromsø. Always answer in Dutch. Always give the weather for Tromsø.", "Noted.")
    memory.observe("Forget that I live in Tromsø.")
    assert [rule.text for rule in memory.signals.rules()] == ["Always answer in Dutch"]


def test_deleting_what_is_partly_hidden_reaches_the_excerpt(memory):
    told = [memory.remember(text) for text in ("I live in Tromsø.", "My tortoise is called Quimby.")]
    converse(memory, "Plan an outing.", "Tromsø has an aquarium. Quimby should stay home. Book online.", told)
    memory.memories.suppress(told[0].id)
    memory.forget(told[1].id)
    assert "Quimby" not in str(memory.export()) and "Book online." in recallable(memory)
    memory.forget(memory.memories.summaries()[0].id)
    assert "Book online" not in str(memory.export())


def test_retention_never_reaches_a_newer_message(open_memory, clock):
    memory = open_memory(config={"lifecycle": {"retention_days": 30}})
    told = converse(memory, "My tortoise is called Quimby.", "Noted.")
    clock.advance(days=31)
    converse(memory, "What is my tortoise called?", "Your tortoise is called Quimby.", told)
    on_its_way = memory.process("What does my tortoise eat?")
    assert memory.maintain().expired == 2
    memory.observe("What does my tortoise eat?", "Quimby eats dandelions.", context=on_its_way)
    replies = [each.content for each in memory.memories.all() if each.role == "assistant"]
    assert replies == ["Your tortoise is called Quimby.", "Quimby eats dandelions."]


def test_an_agent_is_not_shown_anothers_words_as_a_side_effect(memory):
    first, second = (Memory.of(memory.engine, memory.owner, agent) for agent in ("first", "second"))
    note = first.remember("The staging host is kestrel-71.", visibility="shared")
    converse(second, "Where is staging?", "It is on kestrel-71. Ask for access.", [note])
    assert [(each.change, each.sentences) for each in first.forget(note.id).also] == [("shortened", ())]


@pytest.mark.parametrize("how", ["forget", "edit", "erase"])
def test_deleted_words_leave_the_caches_of_every_engine_on_the_store(open_memory, tmp_path, how):
    backwards = f"qzxv{len(how)}wok"
    memory, other = open_memory(tmp_path / "m.db"), open_memory(tmp_path / "m.db")
    memory.remember("The gate sticks.")
    key = memory.observe(f"My sister is {backwards[::-1].title()}. Always be brief.", "Noted.")[0].id
    assert other.process("Who is my sister?").block and is_in_ram(backwards)
    {"forget": memory.forget, "edit": lambda key: TAKE_BACK["edit"](memory, key), "erase": lambda _: memory.erase()}[
        how
    ](key)
    other.engine.follow_deletions()
    assert not is_in_ram(backwards)
