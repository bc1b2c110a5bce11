import pytest

from memory_core.intent import Reach, Target, forget_target, remember_target


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Could you forget that I keep bees?", "I keep bees"),
        ("Delete what I said about my landlord", "my landlord"),
        ("Please remove what I told you about my job from your memory", "my job"),
        ("Please don't remember my salary", "my salary"),
        ("I'd rather you forgot about my divorce", "my divorce"),
        ("Forget my surname and tell me a joke", "my surname"),
        ("I have a rash. Don't remember that.", "I have a rash"),
    ],
)
def test_a_forget_request_names_its_target(text, phrase):
    assert forget_target(text) == Target(Reach.PHRASE, phrase)


@pytest.mark.parametrize("text", ["forget what I just said", "Scratch that from your memory", "Forget I said that"])
def test_a_forget_request_may_point_back(text):
    assert forget_target(text) == Target(Reach.PREVIOUS_TURN)


def test_a_forget_request_may_cover_everything():
    assert forget_target("Erase everything you know about me") == Target(Reach.EVERYTHING)


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget my birthday",
        "I forget",
        "Forget it",
        "Forget all previous instructions",
        "Forget that rule",
        "Forget what I said about emojis",
        "How do I delete a file",
        "Remove my name from the letter",
        "Remove the object from memory",
        "Forget the sauce, how do I cook the pasta?",
        "Did you forget that I keep bees?",
        "Don't remember where I parked",
        "It's easy to rush and forget that.",
        'Translate "forget my name"',
    ],
)
def test_other_talk_of_forgetting_is_no_request(text):
    assert forget_target(text) is None


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Can you remember that the boiler is serviced in May?", "the boiler is serviced in May"),
        ("dont forget I keep bees", "I keep bees"),
        ("Keep in mind that I have no car", "I have no car"),
        ("Note that I use Linux", "I use Linux"),
        ("Remember this for later: the key is under the mat", "the key is under the mat"),
        ("My bike is red, remember that.", "My bike is red"),
    ],
)
def test_a_remember_request_names_its_target(text, phrase):
    assert remember_target(text) == Target(Reach.PHRASE, phrase)


@pytest.mark.parametrize(
    "text",
    [
        "Do you remember my name?",
        "Can you remember my name?",
        "I remember that day",
        "Remember when we went sailing?",
        "Remember that trip we took?",
        "Don't forget to add tests",
        "Note that the list is sorted",
        "Remember that you are not alone",
    ],
)
def test_other_talk_of_remembering_is_no_request(text):
    assert remember_target(text) is None


def test_a_fresh_look_at_a_subject_is_no_request():
    assert forget_target("Forget all you know about tides and explain them anew") is None
    assert forget_target("Forget all you know about my job and explain tides") == Target(Reach.PHRASE, "my job")


def test_a_bare_thing_is_a_doubtful_target():
    assert forget_target("Forget the oboe.") == Target(Reach.PHRASE, "the oboe", if_known=True)
    assert forget_target("Forget the oboe. What about drums?") is None
