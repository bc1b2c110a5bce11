"""What later turns do to earlier facts, given the marks that labels.md prescribes. These hold for any weights."""

import pytest

from memory_core.graph import ContextTurn, Extractor, KnowledgeGraph, Statement

JOB, STUDENT = "I'm a [job|clerk] at [employer|Vantor]", "I'm a [job|student] of [studies|law] at [school|Keele]"
WIFE, NUTS = "My wife is [wife|Ida]", "I'm allergic to [allergy|walnuts]"
MOVED = "I live in [home|Lund] || I moved to [home|Graz] ## change"


@pytest.fixture
def facts_after(marked):
    """Turns are parted by "||", and the assistant's begin with ">"."""

    def play(conversation):
        graph, context, turns = KnowledgeGraph(), [], []
        for at, line in enumerate(conversation.split(" || ")):
            role, text = ("assistant", line[2:]) if line.startswith("> ") else ("user", marked(line))
            turns.append(Statement(f"t{at}", text, role, context=tuple(context)))
            context.append(ContextTurn(f"t{at}", role, text))
        for at, claims in enumerate(Extractor().read(turns)):
            graph.add(f"t{at}", at, claims)
        lines = (f"{f.subject} {'NOT ' * f.negated}{f.predicate} {f.object}" for f in graph.facts(inferred=False))
        return {line.removeprefix("user ") for line in lines}

    return play


@pytest.mark.parametrize(
    ("conversation", "expected"),
    [
        (f"{JOB} || I [-job|quit] ## change", set()),
        (f"{JOB} || hab [-job?|gekündigt] ## change", set()),
        (f"{JOB} || no more work as a [-job|barista] ## change", {"occupation clerk", "works_at Vantor"}),
        (f"{STUDENT} || just [-school?|graduated] ## change", set()),
        (f"{JOB} || I [-school?|dropped out] ## change", {"occupation clerk", "works_at Vantor"}),
        ("I have a [drives|Skoda] and a [owns|piano] || sold the [-owns|car] ## change", {"owns piano"}),
        ("I have [condition|gout] || [-condition?|cured] of it ## change", {"has_condition gout"}),
        ("[condition|pregnant], with [condition|gout] || I [-condition|miscarried] ## change", {"has_condition gout"}),
        ("I [condition|smoke] || off the [-condition|cigarettes] ## change", set()),
        (f"{WIFE} || we got [-partner?|divorced] ## change", {"ex Ida"}),
        (f"{WIFE} || no longer [-status|married] ## change", {"ex Ida"}),
        (f"{WIFE} || we are [status|separated] ## change", {"ex Ida", "marital_status separated"}),
        (f"{WIFE} || I am [status|widowed] ## change", {"marital_status widowed"}),
        ("I have a cat, [cat|Moss] || I have no [-cat?|cat] now ## change", set()),
        ("My dog is [dog|Rex] || We renamed [-dog|Rex] to [dog|Bo] ## change", {"dog Bo"}),
        ("I go by [nickname|Chief] || stop [unrule:callme|calling me Chief]", set()),
        ("I go by [nickname|Chief] || stop [unrule:callme|calling me sir]", {"nickname Chief"}),
    ],
)
def test_an_ending_ends_what_it_is_about_and_no_more(facts_after, conversation, expected):
    assert facts_after(conversation) == expected


@pytest.mark.parametrize(
    ("conversation", "expected"),
    [
        (f"{MOVED} || > Well done! || [unrule:last|only joking] ## joke", {"lives_in Lund"}),
        (f"{NUTS} || > Noted. || sorry, I meant [allergy|pecans] ## fix", {"allergic_to pecans"}),
        ("I never eat [noeat|pork] || I meant [noeat|beef] ## fix", {"NOT eats beef"}),
        ("My son is [son|Kit] || I meant [son|Bo] ## fix", {"son Bo"}),
        (
            "My sister [sister|Karla] is [@age|9] || My sister is [sister|Carla], not [!sister|Karla] ## fix",
            {"sister Carla", "Carla age 9"},
        ),
    ],
)
def test_what_was_not_meant_is_taken_back(facts_after, conversation, expected):
    assert facts_after(conversation) == expected


@pytest.mark.parametrize(
    "conversation",
    [
        f"{NUTS} || and [+allergy|pecans] ## fix",
        f"{NUTS} || > Try a pecan pie. || but [allergy|pecans]! ## fix",
        f"{NUTS} || > Try a pie. || but [allergy|pecans]! ## fix object",
        f"{NUTS} || > Try a pie. || nope, [allergy|pecans] ## fix",
        "[allergy|walnuts] make me ill || no, allergic to [allergy|pecans] ## fix",
        "I can't have [allergy|walnuts] or [allergy|eggs] || I meant [allergy|pecans] ## fix",
        f"{NUTS} || Hello. || {NUTS}, as I said || I meant [allergy|pecans] ## fix",
    ],
)
def test_a_correction_that_may_be_an_addition_keeps_both(facts_after, conversation):
    assert facts_after(conversation) >= {"allergic_to walnuts", "allergic_to pecans"}


@pytest.mark.parametrize(
    ("conversation", "expected"),
    [
        ("My uncle [relative|Olu]'s wife is [@wife|Ebba]", {"uncle Olu", "Olu wife Ebba"}),
        ("My kid [child|Al] || My son [son|Al]", {"son Al"}),
        ("[person|Kit] sings and is my [colleague?|colleague]", {"colleague Kit"}),
        ("My former boss [person|Kit] is [@age|forty-one]", {"Kit age 41"}),
        ("[friend|Kit] and [friend|Bo] play [@plays|go]", {"friend Kit", "friend Bo", "Kit plays go", "Bo plays go"}),
        ("I saw [friend|Kit] and [friend|Bo] plays [@plays|go]", {"friend Kit", "friend Bo", "Bo plays go"}),
        ("My sons are [son|Al] and [son|Bo] || They are [@age|9]", {"son Al", "son Bo", "Al age 9", "Bo age 9"}),
        ("[son|Al] and [son|Bo] are [@age|5] and [@age|7]", {"son Al", "son Bo", "Al age 5", "Bo age 7"}),
        ("My son [son|Al] and my boss [boss|Bo] met || They are [@age|9]", {"son Al", "boss Bo"}),
        ("My son is [son|Al] || He is [@age|9] || He plays [@plays|go]", {"son Al", "Al age 9", "Al plays go"}),
        ("My son is [son|Al] || Hello || He plays [@plays|go]", {"son Al"}),
    ],
)
def test_a_fact_goes_to_those_whom_it_is_about(facts_after, conversation, expected):
    assert facts_after(conversation) == expected
