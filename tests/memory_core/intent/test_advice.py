"""Advice and narration that begin with "always" or "never" make no rule. The sentences are model-written."""

import json

import pytest

from memory_core.intent import read_wishes
from memory_core.intent.advice import WEIGHTS, leaning
from memory_core.intent.advice_fitting import fit
from memory_core.language.embedding import unit_length


def rules_from(memory, text):
    memory.observe(text, "Noted.")
    return [rule.text for rule in memory.signals.rules()]


@pytest.mark.parametrize(
    "text",
    [
        "Always add salt to the pasta water",
        "Never use cotton buds in your ears.",
        "Always use two cups of water per cup of rice.",
        "Never reply to your ex at midnight.",
        "You should always use a base coat before nail polish.",
        "Make sure to always close the flue in summer.",
        "When you make risotto, always use warm stock.",
        "Always put my phone on silent at night, it helps.",
        "Pancakes\n1. Whisk flour and milk.\n2. Always use a hot pan.\n3. Never add the syrup early.",
        "Review checklist:\n- Always add tests\n- Never use magic numbers",
        "From now on, no more late nights.",
        "From now on, no more sugar for me.",
        "My gran taught me one thing. Always write thank-you notes.",
    ],
)
def test_advice_makes_no_rule(memory, text):
    assert rules_from(memory, text) == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Always use pnpm.", "Always use pnpm"),
        ("Never use inline styles.", "Never use inline styles"),
        ("Always end with a riddle", "Always end with a riddle"),
        ("Always include a vegan alternative.", "Always include a vegan alternative"),
        ("Always use grams for flour.", "Always use grams for flour"),
        ("Always remind me to salt the water.", "Always remind me to salt the water"),
        ("Never suggest dishes with pork.", "Never suggest dishes with pork"),
        ("Never talk about my ex.", "Never talk about my ex"),
        ("Always say which model you are using.", "Always say which model you are using"),
        ("Please never use butter.", "Never use butter"),
        ("From now on, always add salt.", "Always add salt"),
        ("From now on, no more metaphors.", "No more metaphors"),
        ("Tips for you:\n- Always use sentence case", "Always use sentence case"),
        (
            "Baking tips: always use cold butter. Always put a title on your answers.",
            "Always put a title on your answers",
        ),
    ],
)
def test_an_instruction_of_the_same_form_does(memory, text, rule):
    assert rules_from(memory, text) == [rule]


def test_without_a_vector_the_words_decide():
    assert read_wishes("Always add salt to the pasta water") == []
    assert [wish.standing for wish in read_wishes("Always add type annotations")] == [True]


def test_the_shipped_weights_are_those_of_the_examples(minilm):
    shipped, fitted = unit_length([json.loads(WEIGHTS.read_text()), fit(minilm).tolist()])
    assert shipped @ fitted > 0.98  # int8 arithmetic differs a little between processors
    advice, instruction = minilm.embed(["Always wear boots in the woods.", "Always write unit tests."])
    assert leaning(advice) > 0 > leaning(instruction)
