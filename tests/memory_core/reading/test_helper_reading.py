import json

import pytest

from memory_core.language.models import Helper
from memory_core.reading.labels import Excerpt, Mark, Tagged
from memory_core.reading.reader import ASKED_AT_ONCE, reconsidered

TEXT = "the boat is moored at Leith now\n> I keep goats"
DOUBTED = Tagged(Excerpt(TEXT), (Mark("home", 22, 27, confidence=0.5),))
SURE = Tagged(Excerpt(TEXT), (Mark("home", 22, 27, confidence=0.99),))


def second_opinion(answer, tagged=DOUBTED):
    return reconsidered(Helper(lambda _: json.dumps([answer])), [tagged])[0]


def test_only_doubted_messages_are_sent_and_in_batches():
    prompts = []
    reconsidered(Helper(prompts.append), [SURE, Tagged(Excerpt("hello")), *[DOUBTED] * (ASKED_AT_ONCE + 1)])
    assert [prompt.count("moored at Leith") for prompt in prompts] == [ASKED_AT_ONCE, 1]


def test_the_helper_may_change_or_drop_a_mark():
    read = second_opinion("[owns|boat] ## tells")
    assert [(mark.label, read.words(mark)) for mark in read.marks] == [("owns", "boat")] and read.odds("tells") > 0.9
    assert second_opinion("").marks == ()


@pytest.mark.parametrize(
    "answer", ["[home|Perth]", "[pet?|goats]", "I cannot help", "[home|Leith] ## nonsense", "[town|Leith]"]
)
def test_words_that_are_not_the_writers_and_nonsense_change_nothing(answer):
    assert second_opinion(answer) == DOUBTED


@pytest.mark.parametrize("llm", [lambda _: 1 / 0, lambda _: None, lambda _: '["", ""]', lambda _: "[1]"])
def test_a_failure_changes_nothing(llm):
    assert reconsidered(Helper(llm), [DOUBTED]) == [DOUBTED]


def test_the_helper_alone_cannot_have_anything_hidden():
    assert second_opinion("[forget:all|the boat]").marks == ()
