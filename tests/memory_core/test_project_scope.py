"""What stays in a project, what follows the person, and what a request may ask of another."""

import io
import json

import pytest

from memory_core import Memory, Owner
from memory_core.importing import import_history

SHOP, CLINIC = "/work/kite-shop", "/work/clinic"
CONVENTION, TASK = "Always retry failed uploads six times.", "Add a health endpoint."


def within(memory, project):
    return Memory.of(memory.engine, memory.owner, project_id=project)


@pytest.fixture
def shop(memory):
    return within(memory, SHOP)


@pytest.fixture
def clinic(memory):
    return within(memory, CLINIC)


@pytest.fixture
def say(clock):
    def say(memory, text, reply="Understood."):
        clock.advance(minutes=30)
        memory.end_session()
        return memory.observe(text, reply, context=memory.process(text))[0]

    return say


def told(memory, question=TASK):
    return memory.process(question).block


def test_conventions_and_decisions_stay_in_their_project(memory, shop, clinic, say):
    say(shop, "In this repo, never use an ORM.")
    say(shop, "The local database is disposable, so wipe it when a migration fails.")
    say(shop, "We use MongoDB for the orders.")
    say(clinic, "Always use Drizzle for queries.")
    question = "The migration fails on the orders database. Which ORM should I use?"
    assert all(word in told(shop, question) for word in ("use an ORM", "disposable"))
    assert "use an ORM" in told(shop) and "Drizzle" not in told(shop, question)
    for other in (told(clinic, question), told(clinic, "What did I say about the database?"), told(memory)):
        assert not any(word in other for word in ("use an ORM", "disposable", "MongoDB"))
    assert [rule.project_id for rule in shop.signals.rules()] == [SHOP]
    assert [fact.object for fact in shop.graph.facts()] == ["MongoDB"] and not clinic.graph.facts()


@pytest.mark.parametrize(
    ("text", "follows", "stays"),
    [
        ("Always answer in Irish. Never commit the lock file.", "Irish", "lock file"),
        ("I'm allergic to lupin and the staging bucket can be emptied.", "lupin", "bucket"),
        ("I live in Tartu, by the way. Rename the orders table.", "Tartu", "orders"),
        ("In all my projects, always sign the tags. We use Gradle.", "sign the tags", "Gradle"),
    ],
)
def test_only_the_personal_part_of_a_message_follows(memory, shop, clinic, say, text, follows, stays):
    assert not told(clinic)  # so that a fold is there to be kept up to date
    say(shop, text)
    for block in (told(clinic), told(memory), told(clinic, f"What do you know about me, and about the {stays}?")):
        assert follows in block and stays not in block


def test_a_rule_of_a_project_stands_in_for_the_general_one_only_there(memory, shop, clinic, say):
    say(memory, "Always answer in German.")
    say(shop, "From now on always answer in Dutch in this project.")
    say(memory, "From now on always answer in Polish.")
    assert "Dutch" in told(shop) and "German" not in told(shop)
    assert [rule.text for rule in clinic.signals.rules()] == ["From now on always answer in Polish"]


def test_the_latest_rule_is_withdrawn_where_it_holds_and_no_other(shop, clinic, say, marked, clock):
    def withdraw(rule):
        say(shop, rule)
        history = [{"role": "user", "content": rule}, {"role": "assistant", "content": "Understood."}]
        clock.advance(minutes=1)
        shop.observe([*history, {"role": "user", "content": marked("[unrule:last|Scrap that rule].")}], "Done.")

    say(shop, "Always answer in German.")
    withdraw(CONVENTION)
    withdraw("Never use emojis.")
    for each in (shop, clinic):
        assert [rule.text for rule in each.signals.rules()] == ["Always answer in German"]


@pytest.mark.parametrize(
    "question",
    [
        "How many times do we retry uploads in kite-shop?",
        "Retry the uploads the way we do in my other project.",
        "What are the conventions in the kite project?",
    ],
)
def test_another_projects_line_is_shown_on_request_and_labelled(shop, clinic, say, question):
    say(shop, CONVENTION)
    assert f"user (in another project {SHOP}): {CONVENTION}" in told(clinic, question)
    assert "own rules" not in told(clinic, question)
    for unasked in ("How many times do we retry uploads?", "Retry the uploads to kite-shop if they time out."):
        assert "six times" not in told(clinic, unasked)


def test_another_projects_line_says_that_it_has_been_overruled_there(memory, shop, clinic, say, marked):
    say(shop, marked("[rule|Always retry failed uploads six times]."))
    say(shop, marked("Drop [unrule|the rule to retry failed uploads six times]."))
    question, mark = "How many times do we retry uploads in kite-shop?", "[outdated: this instruction no longer holds]"
    for elsewhere in (clinic, memory):
        assert f"{CONVENTION} {mark}" in told(elsewhere, question)
        assert [hit.why.endswith(mark) for hit in elsewhere.recall(question) if hit.text == CONVENTION] == [True]


def test_outside_any_project_a_question_finds_them_all_and_its_answer_spreads_nothing(memory, shop, clinic, say):
    say(shop, "The upload worker gives up after six attempts.")
    question = "What did I tell you about the upload worker?"
    assert f"(in the project {SHOP})" in told(memory, question)
    assert [hit.memory.project_id for hit in memory.recall("upload worker")] == [SHOP]
    assert not clinic.recall("upload worker")
    say(memory, question, "You said that the upload worker gives up after six attempts.")
    assert "six attempts" not in told(clinic, "What did you say about the upload worker's attempts?")


def test_each_project_has_left_off_at_its_own_last_task(memory, shop, clinic, say):
    say(memory, "Help me plan a walk round the lake.", "Start at the boathouse.")
    say(shop, "Split the cart module.", "The totals are now in totals.py. Coupons are next.")
    say(clinic, "Add reminders for appointments.", "Reminders go out by mail. SMS is still open.")
    outcomes = {"boathouse": memory, "Coupons are next": shop, "SMS is still open": clinic}
    for own, each in outcomes.items():
        assert [outcome for outcome in outcomes if outcome in told(each, "Where did we leave off?")] == [own]
    assert "Split the cart" in told(shop, "Where did we leave off?")
    assert "Coupons are next" in told(clinic, "Where did we leave off in kite-shop?")
    assert not told(within(memory, "/work/new"), "Where did we leave off?")


def test_forgetting_keeps_to_its_project_but_for_what_is_personal(memory, shop, clinic, say):
    for each in (shop, clinic):
        say(each, "We use Postgres for the bookings.")
    say(shop, "I'm allergic to lupin.")
    say(clinic, "Forget that we use Postgres.")
    say(clinic, "Forget that I'm allergic to lupin.")
    assert "Postgres" in told(shop, "What do we use for the bookings?")
    assert "Postgres" not in told(clinic, "What do we use for the bookings?")
    assert not any("lupin" in told(each, "What am I allergic to?") for each in (memory, shop, clinic))


def test_repeats_corrections_and_summaries_keep_to_their_project(memory, shop, clinic, say):
    first, second = say(shop, CONVENTION), say(clinic, CONVENTION)
    for each in (shop, clinic):
        each.remember_many(
            f"The nightly {job} job runs on the big build server." for job in ("backup", "report", "mail")
        )
    memory.maintain()
    assert {each.state for each in memory.memories.all()} == {"active"}
    for summary in memory.memories.summaries():
        assert {memory.memories.get(key).project_id for key in summary.sources} == {summary.project_id}
    assert memory.correct(first.id, "Failed uploads are retried nine times.").project_id == SHOP
    assert memory.memories.get(second.id).state == "active"
    assert "nine" not in told(clinic, "How often are failed uploads retried?")


def test_a_project_is_listed_exported_and_erased_by_itself(memory, shop, clinic, say):
    say(memory, "I live in Namur.")
    say(shop, CONVENTION)
    say(shop, "Never commit the lock file.")
    say(clinic, "Always use Drizzle for queries.")
    shop.signals.switch_rule(shop.signals.rules()[0].id, False)
    assert [(each.id, each.memories) for each in clinic.projects.all()] == [(SHOP, 4), (CLINIC, 2)]
    assert {each["project_id"] for each in shop.export()["memories"]} == {SHOP}

    copy = Memory.of(memory.engine, Owner("copy"))
    import_history(copy, io.BytesIO(json.dumps(memory.export()).encode()))
    assert [rule.text for rule in within(copy, SHOP).signals.rules()] == ["Never commit the lock file"]
    assert "Drizzle" in told(within(copy, CLINIC)) and "Drizzle" not in told(copy)

    assert memory.projects.erase(SHOP, dry_run=True) == 4 == memory.projects.erase(SHOP)
    assert [each.id for each in memory.projects.all()] == [CLINIC] and SHOP not in json.dumps(memory.export())
    assert "Namur" in told(shop) and "lock file" not in told(shop)


def test_a_load_from_the_snapshot_keeps_projects_apart(open_memory, tmp_path, say):
    first = open_memory(tmp_path / "memory.db", project_id=SHOP)
    say(first, CONVENTION)
    say(first, "I go climbing every Thursday evening.")
    first.maintain()
    second = open_memory(tmp_path / "memory.db", project_id=CLINIC)
    assert "six times" not in told(second, "How often do we retry uploads?")
    assert "six times" in told(second, "How often do we retry uploads in kite-shop?")
    assert "climbing" in told(second, "What do I do on Thursday evenings?")
