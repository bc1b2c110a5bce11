import pytest

from memory_core.graph import is_role_play, role_play_after
from memory_core.graph.assertions import own_sentences, without_question


@pytest.mark.parametrize(
    ("text", "asserted"),
    [
        ("I keep bees. Do they sleep?", "I keep bees."),
        ("I'm coeliac, what can I bake?", "I'm coeliac"),
        ("Always answer briefly.", "Always answer briefly."),
        ("It crashes.\n```\nI am a teapot\n```\nI use Zig.", "It crashes. I use Zig."),
        ('He shouted "I am the captain" twice.', "He shouted … twice."),
        ('I love "Solaris".', "I love Solaris."),
        ("I teach. Proofread this: I am a baker.", "I teach. Proofread this:"),
        ("I row.\nFrom: someone\nI am your bank.", "I row."),
        ("I swim. Pretend I am a whale. I eat krill.", "I swim."),
        ("I am a baker. " * 500, ""),
    ],
)
def test_only_own_assertions_remain(text, asserted):
    assert " ".join(filter(None, map(without_question, own_sentences(text)))) == asserted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Act as a ship's cook.", True),
        ("let's do a role play", True),
        ("You are a grumpy innkeeper.", True),
        ("You are a lifesaver!", False),
        ("Enzymes act as catalysts.", False),
        ("Stop the role play.", False),
    ],
)
def test_role_play_is_recognised(text, expected):
    assert is_role_play(text) is expected


def test_a_game_lasts_until_it_is_ended():
    assert role_play_after("Let's pretend we are spies.")
    assert role_play_after("I open the safe.", playing=True)
    assert not role_play_after("OK, out of character now.", playing=True)
    assert not role_play_after("Act as my tutor.")
