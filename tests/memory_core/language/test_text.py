from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core.language.dates import periods
from memory_core.language.embedding import load_embedder, unit_length
from memory_core.language.encoder import Speakers
from memory_core.language.segments import PASSAGE_COST, SCRAP_COST, passage_spans
from memory_core.language.text import cost
from memory_core.language.traits import says_the_same
from memory_core.language.words import terms

WEDNESDAY = date(2025, 6, 18)


@given(st.lists(st.sampled_from(["A word ", "end. ", "\n\n", "猫が好き", "。", "x" * 500, "🙂" * 90]), max_size=60))
def test_passages_cover_the_text_exactly_and_none_is_long(pieces):
    text = "".join(pieces)
    passages = [text[start:stop] for start, stop in passage_spans(text)]
    assert "".join(passages) == text and all(cost(passage) <= PASSAGE_COST for passage in passages[:-1])
    assert cost(passages[-1]) <= PASSAGE_COST + SCRAP_COST


def test_a_long_message_is_cut_where_its_structure_says():
    intro = "Wash and dry the leaves well before you begin, since any water left on them thins the dressing. " * 3
    code = "```python\nfor leaf in basket:\n\n    wash(leaf)\n    dry(leaf, minutes=5)\n```\n"
    items = [f"{n}. Step {n} is to stir the bowl.\n   - {'Keep stirring it gently. ' * 7}\n" for n in (1, 2)]
    text = f"{intro}\n{code}### Dressing\n\n{''.join(items)}"
    passages = [text[start:stop] for start, stop in passage_spans(text)]
    assert passages == [f"{intro}\n", code, f"### Dressing\n\n{items[0]}", items[1]]


def test_a_run_on_is_cut_between_its_clauses():
    text = "so we drove up to the lake on the friday and the van broke down, " * 12
    assert all(text[start:stop].endswith("down, ") for start, stop in passage_spans(text))


def test_scripts_that_cost_more_tokens_count_more():
    assert [cost(text) for text in ("abcd", "абвг", "猫猫猫猫")] == [4, 10, 16]


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("buying", "I bought it"),
        ("cafe", "the Café"),
        ("PO-7731/b", "about po-7731/B."),
        ("7731", "PO-7731/B"),
        ("東京", "私は東京に住んでいます"),
        ("แมว", "ฉันมีแมวสองตัว"),
        ("बिल्ली", "मेरी बिल्ली सो रही है"),
        ("КОШКА", "моя кошка спит"),
    ],
)
def test_a_keyword_finds_its_text_in_any_script(asked, said):
    assert terms(asked) and set(terms(asked)) <= set(terms(said))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("yesterday", "2025-06-17", "2025-06-17"),
        ("the day before yesterday", "2025-06-16", "2025-06-16"),
        ("last May", "2025-05-01", "2025-05-31"),
        ("last June", "2024-06-01", "2024-06-30"),
        ("in October", "2024-10-01", "2024-10-31"),
        ("last week", "2025-06-09", "2025-06-15"),
        ("last weekend", "2025-06-14", "2025-06-15"),
        ("last Wednesday", "2025-06-11", "2025-06-11"),
        ("next Friday", "2025-06-20", "2025-06-20"),
        ("three months ago", "2025-03-01", "2025-03-31"),
        ("over the past 3 days", "2025-06-15", "2025-06-18"),
        ("last winter", "2024-12-01", "2025-02-28"),
        ("on the 8th of May, 2021", "2021-05-08", "2021-05-08"),
        ("Sept 3 2020", "2020-09-03", "2020-09-03"),
        ("2024-02-29", "2024-02-29", "2024-02-29"),
        ("the last week of August 2023", "2023-08-01", "2023-08-31"),
        ("back in 2019", "2019-01-01", "2019-12-31"),
    ],
)
def test_a_time_is_read_against_the_day_it_was_said(text, first, last):
    assert [(str(period.first), str(period.last)) for period in periods(text, WEDNESDAY)] == [(first, last)]


@pytest.mark.parametrize("text", ["I may march on", "this may be so", "31 February 2020", "room 2019", "we fall down"])
def test_what_only_looks_like_a_time_is_none(text):
    assert periods(text, WEDNESDAY) == []


@given(
    st.lists(
        st.sampled_from(["last", "next", "in", "999", "31", "2099", "feb", "years", "ago", "winter", "on", "sun"])
    ),
    st.dates(date(1000, 1, 1), date(9000, 12, 31)),
)
def test_any_period_runs_forwards(words, today):
    assert all(period.first <= period.last for period in periods(" ".join(words), today))


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("I really love hiking in the hills.", "i enjoy hiking in the hills", True),
        ("The deployment failed.", "The deploy has failed!", True),
        ("Locker 12 is mine.", "Locker 21 is mine.", False),
        ("I eat fish.", "I don't eat fish.", False),
        ("We meet on Monday.", "We meet on Friday.", False),
        ("my wife is noor", "my wife is nora", False),
        ("Imke owes Joris money.", "Joris owes Imke money.", False),
        ("Take the pill before dinner.", "Take the pill after dinner.", False),
        ("I prefer tea to coffee.", "I prefer coffee to tea.", False),
        ("Copy staging to production every night.", "Copy production to staging every night.", False),
        ("Alert when load > limit.", "Alert when load < limit.", False),
        ("Retry if status == ok.", "Retry if status != ok.", False),
        ("Bring bread and cheese.", "Bring bread or cheese.", False),
        ("All the tests pass.", "Some tests pass.", False),
        ("I should eat more salt.", "I should eat salt.", False),
        ("On Sundays I swim in the sea.", "I swim in the sea on Sundays.", True),
        ("The heating is on.", "The heating is off.", False),
    ],
)
def test_one_changed_detail_makes_another_statement(first, second, same):
    assert says_the_same(first, second) is same


def test_a_speakers_name_goes_only_where_it_is_a_greeting():
    speakers = Speakers(["Annelies", "Will"])
    assert speakers.without_greetings("Thanks, Anne! I told Annelies.") == "Thanks, ! I told Annelies."
    assert speakers.in_first_person("Where will Annelies's dog stay?") == "Where will my dog stay?"


def test_the_int8_model_agrees_with_the_sentence_transformers_original():
    texts = ["My ferret is called Bristow.", "The boathouse opens at six on weekdays.", "ok"]
    ours, theirs = (load_embedder(*name).embed(texts) for name in ((), ("sentence-transformers/all-MiniLM-L6-v2",)))
    assert np.sum(unit_length(ours) * unit_length(theirs), axis=1).min() > 0.97
