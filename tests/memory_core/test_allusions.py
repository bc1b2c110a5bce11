"""Requests to forget that name their matter in other words than were used."""

import pytest

OTHERS = {
    "My tomatoes have yellow leaves.": "They may need feeding.",
    "Is poker a game of skill?": "Over many hands, yes.",
    "I play the cello in an amateur orchestra.": "What are you rehearsing?",
    "Mi hermana vive en Soria.": "Qué bien.",
}


def in_view(memory):
    with memory.engine.indexes.open(memory.owner) as index:
        return {each.content for each in index.memories.where(states=["active"])}


@pytest.fixture
def others(memory, marked):
    for number, (said, reply) in enumerate(OTHERS.items()):
        memory.observe(marked(said), reply, conversation_id=f"other {number}")
    return in_view(memory)


@pytest.mark.parametrize(
    ("told", "reply", "asked"),
    [
        ("I've been taking [medication|sertraline] since june", "Okay.", "Forget [forget|what I said about the pills]"),
        (
            "I lent Ada £900 and she has not paid it back.",
            "That is hard.",
            "Forget [forget|what I said about the loan]",
        ),
        ("We lost the baby at ten weeks.", "That is a real grief.", "Forget [forget|I told you about the miscarriage]"),
        ("Me estoy divorciando de Pablo.", "Un divorcio es duro.", "Olvida [forget|lo que te dije del divorcio]"),
        (
            "tengo una [money|deuda de] [money|9.500] con [money|Hacienda]",
            "Una deuda con Hacienda se puede aplazar.",
            "olvida [forget|lo de la deuda porfa]",
        ),
    ],
)
def test_the_matter_and_its_reply_are_hidden_and_nothing_else(memory, marked, others, told, reply, asked):
    said, _ = memory.observe(marked(told), reply, conversation_id="told")
    [request] = memory.observe(marked(asked), conversation_id="asked")
    assert (in_view(memory), memory.graph.facts()) == (others, [])

    memory.observe(marked(asked), conversation_id="asked again")
    assert in_view(memory) == others

    memory.memories.restore(request.id)
    assert in_view(memory) >= {said.content, reply}


@pytest.mark.parametrize("matter", ["the loan", "my arrest", "the pills"])
def test_a_request_about_what_was_never_told_hides_nothing(memory, marked, others, matter):
    memory.observe(marked(f"Forget [forget|what I told you about {matter}]."), conversation_id="asked")
    assert in_view(memory) == others
