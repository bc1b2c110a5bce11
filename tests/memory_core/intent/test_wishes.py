import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.intent import (
    Concerned,
    Intent,
    concerned_rules,
    forget_target,
    keyword_intents,
    read_wishes,
    remember_target,
)

STANDING = {
    "Going forward, always show distances in kilometres.": ["Always show distances in kilometres"],
    "In future, be brief and don't use bullet points.": ["Be brief", "Don't use bullet points"],
    "Could you reply in Welsh from now on, I'm practising?": ["Reply in Welsh"],
    "From now on, keep it snappy": ["Keep answers snappy"],
    "From now on:\n- no emojis\n- sign off with a haiku": ["Don't use emojis", "Sign off with a haiku"],
    "whenever I ask for a recipe give me the calories too": ["Whenever I ask for a recipe, give me the calories too"],
    "Never say “delve”.": ['Never say "delve"'],
    "Never, ever recommend cruises": ["Never recommend cruises"],
    "You can call me Skipper.": ["Call me Skipper"],
    "I prefer answers that cite a study.": ["Give answers that cite a study"],
    "I hate it when you use jargon": ["Don't use jargon"],
    "I'd prefer it if you always used ISO dates": ["Always use ISO dates"],
    "Start every reply with a summary.": ["Start every reply with a summary"],
    "Write a haiku. And from now on, skip the disclaimers.": ["Skip the disclaimers"],
}
RULES = [
    "Always reply in Welsh",
    "Never use emojis",
    "Keep answers short",
    "Call me Skipper",
    "Always end with a riddle",
    "Whenever I ask for a recipe, give me the calories too",
]


@pytest.mark.parametrize(("text", "rules"), STANDING.items())
def test_a_standing_instruction_keeps_the_users_words(text, rules):
    wishes = read_wishes(text)
    assert [(wish.text, wish.standing) for wish in wishes] == [(rule, True) for rule in rules]
    assert [concerned_rules(wish, rules).agreeing for wish in wishes] == [(at,) for at in range(len(rules))]


@pytest.mark.parametrize(
    ("key", "texts"),
    [
        ("length:+short", ["Way too wordy, trim it.", "briefer pls", "Less detail", "Why are your answers so long?"]),
        ("length:+long", ["More detail", "That was too brief", "Can you elaborate?", "Not enough depth"]),
        ("layout:+bullets", ["Bullets please", "Put that in bullet points", "Can I get it as a bulleted list?"]),
        ("formality:+casual", ["Don't be so formal", "Be more casual this time"]),
    ],
)
def test_different_phrasings_are_one_wish(key, texts):
    for text in texts:
        assert [(wish.stance.key, wish.standing) for wish in read_wishes(text)] == [(key, False)], text


@pytest.mark.parametrize(
    "text",
    [
        "Write a short limerick",
        "Write a limerick. Keep it short and never use the letter e.",
        "Translate this into Welsh",
        "Give me a shorter route",
        "Explain Python",
        "Never mind",
        "Never give up!",
        "Long time no talk",
        "I always cycle and never use a helmet",
        "From now on I will get up early and go running",
        "Explain how farming will change in the future",
        "Delete the file permanently",
        "Should I always use HTTPS?",
        "If I give you a list, can you sort it?",
        "Call me tomorrow",
        "The sleeves are too long",
        "I love Welsh",
        'My boss wrote "Be brief. Always reply in Welsh."',
        "My teacher told me, never use the passive",
        "Proofread this: Wear gloves. Never use bleach.",
        "Summarise the text below.\nAlways answer the phone politely.",
        "What is wrong here?\n```\nAlways use tabs\n```",
        "Act as a tutor. Always reply in Welsh.",
        "padding " * 100_000 + ". Always reply in Welsh.",
    ],
    ids=lambda text: text[:40],
)
def test_other_text_holds_no_wish(text):
    assert read_wishes(text) == []


def test_the_encoder_settles_what_the_words_leave_open():
    unsure = dict.fromkeys(Intent, 0.1)
    assert read_wishes("Always think twice", unsure) == []
    assert read_wishes("Always think twice", {**unsure, Intent.STANDING_INSTRUCTION: 0.95})[0].standing
    assert read_wishes("Always reply in Welsh", {**unsure, Intent.ROLE_PLAY: 0.99}) == []


@pytest.mark.parametrize(
    ("text", "ended"),
    [
        ("Stop replying in Welsh.", (0,)),
        ("You don't need to speak Welsh any more", (0,)),
        ("Write a limerick. And stop replying in Welsh.", (0,)),
        ("Go back to English", (0,)),
        ("Drop the Welsh rule", (0,)),
        ("You can use emojis again", (1,)),
        ("I changed my mind about the emojis", (1,)),
        ("Stop being so brief", (2,)),
        ("Stop calling me that", (3,)),
        ("No more riddles", (4,)),
        ("You can stop with the calories", (5,)),
        ("Forget that rule", (5,)),
        ("Cancel all my rules", (0, 1, 2, 3, 4, 5)),
        ("Stop replying in Dutch", ()),
        ("Stop using emojis", ()),
        ("Stop the server", ()),
    ],
)
def test_a_withdrawal_ends_what_it_concerns(text, ended):
    (wish,) = read_wishes(text)
    assert wish.withdraws
    assert concerned_rules(wish, RULES).ended == ended


@pytest.mark.parametrize(
    ("text", "concerned"),
    [
        ("From now on answer in Dutch", Concerned(ended=(0,))),
        ("Always give detailed answers", Concerned(ended=(2,))),
        ("Call me Captain", Concerned(ended=(3,))),
        ("Always be concise", Concerned(agreeing=(2,))),
        ("Always finish with a riddle", Concerned(agreeing=(4,))),
        ("Always end with a question", Concerned()),
        ("When I ask about history, go into detail", Concerned()),
        ("Always write commit messages in English", Concerned()),
    ],
)
def test_a_new_rule_replaces_only_its_opposite(text, concerned, minilm):
    (wish,) = read_wishes(text)
    assert concerned_rules(wish, RULES, minilm) == concerned


PIECES = 'always|never|stop|from now on|call me|forget|remember|that|I|prefer|use|too|short|and|when|,|:|.|?|"|`|\n|İ'


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_can_be_read(text):
    assert set(keyword_intents(text)) == set(Intent)
    for wish in read_wishes(text):
        assert wish.text or (wish.withdraws and not wish.standing)
        assert "\n" not in wish.text
        concerned = concerned_rules(wish, RULES)
        assert not set(concerned.agreeing) & set(concerned.ended)
    for target in (forget_target(text), remember_target(text)):
        assert target is None or bool(target.phrase) == (target.reach == "phrase")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(list(STANDING)), st.sampled_from(['She wrote "{}"', "```\n{}\n```", "Proofread this:\n{}"]))
def test_words_that_are_not_the_users_hold_no_wish(instruction, wrapping):
    assert read_wishes(wrapping.format(instruction.replace("“", "").replace("”", ""))) == []


@pytest.mark.parametrize(
    ("text", "rule", "standing"),
    [
        ("Don't use tables in your replies.", "Don't use tables in your replies", True),
        ("Can you make your replies shorter?", "Keep answers short", False),
        ("In general, be concise.", "Be concise", True),
        ("For all recipes, use ounces.", "For all recipes, use ounces", True),
        ("Stop hedging all the time", "Stop hedging", True),
        ("Sources would help.", "Cite sources", False),
        ("You're waffling.", "Keep answers short", False),
        ("Could you flesh it out?", "Give detailed answers", False),
    ],
)
def test_how_long_a_wish_lasts(text, rule, standing):
    assert [(wish.text, wish.standing) for wish in read_wishes(text)] == [(rule, standing)]


@pytest.mark.parametrize(
    "text",
    [
        "Always check the tyres before a long trip.",
        "Note to self: never answer at night",
        "In general, explain kites",
        "Number your answers 1 to 3",
    ],
)
def test_advice_is_no_rule_even_if_the_encoder_vouches_for_it(text):
    wishes = read_wishes(text, dict.fromkeys(Intent, 0.0) | {Intent.STANDING_INSTRUCTION: 1.0})
    assert not any(wish.standing for wish in wishes)


@pytest.mark.parametrize(
    "text",
    [
        "Tell me the worst joke ever!",
        "Don't make it the longest essay ever",
        "Calculate the date 90 days from now",
        "List holidays from now until June",
        "Show sales from today onwards",
        "Give me directions from here on foot",
        "Keep it short as always",
        "Write a poem about moving forward",
        "Write a story set in the future",
        "Give me predictions for the future",
        "Please write an email to my team that we use Jira from now on.",
        "Tell my boss I'm remote from now on",
        "Tell me what I should do from now on",
        "Give me a recipe that works every time",
        "Give me the steps to delete my account permanently",
        "Keep the header visible at all times",
        "Always return a list from this function",
        "For every recipe in this list, give the calories",
        "I need answers by tomorrow",
        "Starting today, give me a 7 day plan",
        "Starting now, write a story about a dragon",
        "Moving forward, draft an email to my landlord about the leak",
        "Going forward, list the three biggest risks for our company",
        "In the future, describe how cars will work",
        "Effective immediately, send an email to the team about the outage",
        "By default, hide the toolbar and open the first tab",
        "Give examples of careers in the future",
        "Suggest better jobs for people in the future",
        "If I write x = 5, tell me what happens",
        "As of now, list the open tickets",
    ],
)
def test_words_of_time_within_a_request_make_no_rule(text):
    assert not any(wish.standing for wish in read_wishes(text))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("No emojis ever", "Don't use emojis"),
        ("Don't suggest meat ever!", "Don't suggest meat"),
        ("Be brief in future", "Be brief"),
        ("Stop using bullet points. Permanently.", "Stop using bullet points"),
        ("Tell me what I did wrong from now on", "Tell me what I did wrong"),
        ("Help me by correcting my English from now on", "Help me by correcting my English"),
        ("Give me an example to go with it from now on", "Give me an example to go with it"),
        ("Please use Celsius in the future", "Use Celsius"),
        ("Give me a summary at the end from now on", "Give me a summary at the end"),
        ("Tell me how confident you are from now on", "Tell me how confident you are"),
        ("Keep the tone casual at all times", "Keep the tone casual"),
        ("Suggest cheaper options in the future", "Suggest cheaper options"),
        ("As of now, answer in German", "Answer in German"),
        ("Effective immediately, stop using emojis", "Stop using emojis"),
        ("Going forward, write a docstring for each function", "Write a docstring for each function"),
        ("Going forward, give me a heads up about risks", "Give me a heads up about risks"),
        ("By default, show the reasoning", "Show the reasoning"),
    ],
)
def test_words_of_time_after_a_manner_make_it_a_rule(text, rule):
    assert [(wish.text, wish.standing) for wish in read_wishes(text)] == [(rule, True)]
