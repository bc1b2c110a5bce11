"""A policy: what it keeps off the disk, and from the provider."""

import io
import json
import sqlite3
from contextlib import ExitStack

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from gateway.access.keys import Keyring
from gateway.cli import app
from gateway.errors import StartupError
from gateway.policy import RequestPolicy
from gateway.settings import load_settings
from memory_core import Memory, Policy, PolicyError
from memory_core.importing import import_history
from memory_core.reading import screening
from memory_core.reading.reader import Reader
from memory_core.reading.record import Reading
from tests.conftest import PATIENT
from tests.support.exports import as_lines
from tests.support.gateway import ThreadedGateway, says
from tests.support.servers import eventually

STRICT = {"never_keep": ["health"], "mask": ["email", "phone", "address"], "patterns": {"ticket": r"TKT-\d+"}}
POLICIES = {
    "loose": None,
    "strict": STRICT,
    "bare": {"rules": False, "profile": False, "replies": False},
    "fixed": {"mode": "read", "budget": 0, "caller_may_override": False},
    "slow": {"patterns": {"runaway": r"(a|aa)+\1$"}},
}
KEYS = [{"key": name, "tenant": "shop", "policy": policy, "admin": True} for name, policy in POLICIES.items()]
ILL, FERRET = "I have epilepsy.", "My ferret is called Bristow."


def key(name, **headers):
    return {"Authorization": f"Bearer {name}"} | {name.replace("_", "-"): value for name, value in headers.items()}


def with_key(gateway, name="loose"):
    gateway.http.headers.update(key(name))
    return gateway


def chat_of(*texts):
    return [{"role": "assistant" if at % 2 else "user", "content": text} for at, text in enumerate(texts)]


@pytest.fixture(scope="module")
def keyed(shared_provider, tmp_path_factory):
    gateway = ThreadedGateway(shared_provider, tmp_path_factory.mktemp("policy"), keys=KEYS, **PATIENT)
    yield gateway
    gateway.stop()


@pytest.fixture
def shop(keyed, provider):
    return with_key(keyed)


def test_what_is_excluded_reaches_the_provider_and_neither_the_queue_nor_the_store(start_gateway, provider):
    queueing = start_gateway(with_worker=False, policy=STRICT)
    said = f"{FERRET} I take lamotrigine for my epilepsy. Mail zed@example.com or ring 07700 900412 about TKT-5521."
    provider.reply = "Lamotrigine can make people drowsy."
    set_up = {"role": "system", "content": "The customer has narcolepsy."}
    queueing.chat("ann", [set_up, *says(said)], stream=True)
    assert provider.last.body["messages"][-1]["content"] == said
    provider.reply = (
        "Sure. Since you have epilepsy, sit down. Lamotrigine is fine. It goes to 14 Larch Grove on Monday."
    )
    queueing.chat("ann", chat_of(said, "Lamotrigine can make people drowsy.", "When does the parcel come?"))
    assert queueing.on_disk("Bristow")
    for word in ("lamotrigine", "epilepsy", "drowsy", "zed@", "900412", "TKT-5521", "Larch", "narcolepsy"):
        assert not queueing.on_disk(word), word
    queueing.stop()
    second = start_gateway(policy={"tenants": {"default": STRICT, "rival": {"patterns": {"secret": "x"}}}})
    shown = second.http.get("/v1/admin/policy")
    assert shown.json()["cuts"] == {"health": 3, "address": 1, "email": 1, "phone": 1, "ticket": 1, "reply": 1}
    assert shown.json()["policy"]["never_keep"] == ["health"] and "rival" not in shown.text
    assert second.stored("ann") == [
        f"{FERRET} [REDACTED] Mail [REDACTED] or ring [REDACTED] about [REDACTED].",
        "When does the parcel come?",
        "Sure. [REDACTED] [REDACTED] It goes to [REDACTED] on Monday.",
    ]


def test_cuts_are_counted_once_and_the_log_keeps_no_vector_of_a_cut_question(shop, user):
    shop.chat(user, FERRET)
    before = shop.metric("policy_cuts_total", reason="health"), shop.metric("policy_cuts_total", reason="reply")
    with_key(shop, "strict").chat(user, f"{ILL} What is my ferret called?")
    assert "Bristow" in shop.provider.block
    after = shop.metric("policy_cuts_total", reason="health"), shop.metric("policy_cuts_total", reason="reply")
    assert after == (before[0] + 1, before[1] + 1)
    shop.api("POST", "/search", user, {"query": "my ferret and my epilepsy"})
    shop.chat(user, "Is a ferret good company with my epilepsy?", {"X-Memory": "read"})
    shop.api("POST", "/flush", user)
    [owner] = [each for each in shop.services.memory.users() if each.user == user]
    assert [recall.vector for recall in Memory.of(shop.services.memory.engine, owner).recalls.all()] == [None] * 4


def test_every_other_way_in_is_screened(shop, user):
    with_key(shop, "strict")
    labels = {"tags": ["pets", "haemophilia"], "metadata": {"to": ["quill@example.com", 4155550199]}}
    note = shop.api("POST", "/memories", user, {"content": f"{FERRET} I have haemophilia."} | labels)
    assert (note["content"], note["metadata"]) == (f"{FERRET} [REDACTED]", {"to": ["[REDACTED]"] * 2})
    refused = shop.call("POST", "/memories", user, {"content": "I have haemophilia."})
    assert refused.status_code == 400 and "policy" in refused.text
    shop.api("POST", "/feedback", user, {"ids": [note["id"]], "helped": True, "reason": "See TKT-777123"})
    shop.api("PATCH", f"/memories/{note['id']}", user, {"content": "I keep bees. I have haemophilia."})
    shop.api("POST", f"/memories/{note['id']}/correct", user, {"content": "I keep wasps, says TKT-777123."})
    told = chat_of("I play the oboe. I have haemophilia.", "Haemophilia needs care.", "Write to quill@example.com")
    shop.api("POST", "/conversations", user, {"messages": told})
    lines = as_lines(chat_of("I have haemophilia.", "That needs care.", "I row. My ticket is TKT-777123."))
    report = shop.http.post("/v1/memory/import", content=lines, headers={"X-User-Id": user}).json()
    assert (report["imported"], report["excluded"]) == (1, 2)
    assert shop.api("POST", "/preview", user, {"messages": told[:1]})["stored_as"] == "I play the oboe. [REDACTED]"
    assert len(shop.stored(user)) == 5
    assert not any(map(shop.on_disk, ("haemophilia", "quill@", "4155550199", "777123", "needs care")))


def test_a_request_to_forget_is_heard_though_its_sentence_is_cut(shop, user):
    with_key(shop, "strict").chat(user, FERRET)
    shop.chat(user, chat_of(FERRET, "Noted.", "I have epilepsy, please forget everything in this chat."))
    assert "Bristow" not in shop.block_for(user, "What is my ferret called?")
    shop.chat(user, "Don't remember this but I have asthma. I also loathe Quentin.")
    shop.chat(user, "Forget that I have asthma.")
    assert not any(word in str(shop.stored(user)) for word in ("asthma", "Quentin"))


def test_a_request_to_forget_that_cannot_be_kept_hides_what_a_looser_policy_let_in(shop, user):
    for said in (f"I have emphysema. {FERRET}", "I am allergic to kiwis.", "My email is wren@example.com."):
        shop.chat(user, said)
    with_key(shop, "strict").api("POST", "/flush", user)
    for _ in range(2):
        shop.chat(user, "Forget that I have emphysema.")
    block = with_key(shop).block_for(user, "What do you know of my emphysema, my allergies and my ferret?")
    assert "emphysema" not in block and "kiwis" in block and "Bristow" in block
    [request] = (each for each in shop.memories(user) if each["role"] == "note")
    assert not shop.on_disk("Forget that I have")
    shop.api("POST", f"/memories/{request['id']}/restore", user)
    assert "emphysema" in shop.block_for(user, "Do I have emphysema?")
    shop.chat(user, "Forget that my email is wren@example.com.", key("strict"))
    assert "wren@" not in shop.block_for(user, "What is my email?")


def test_masks_hold_for_a_speaker_and_a_source_wherever_they_come_from(open_memory, tmp_path):
    loose = open_memory(tmp_path / "memory.db")
    loose.observe([{"role": "user", "name": "wren@example.com", "content": "I live in Ghent."}])
    strict, copy = (open_memory(path, policy={"mask": ["email"]}) for path in (tmp_path / "memory.db", None))
    assert "wren@" in loose.process("Who lives in Ghent?").block
    assert "wren@" not in strict.process("Who lives in Ghent?").block
    import_history(copy, io.BytesIO(json.dumps(loose.export()).encode()))
    copy.remember("I keep bees.", source="wren@example.com")
    strict.purge()
    assert all("Ghent" in (held := str(each.export())) and "wren@" not in held for each in (strict, copy))


def test_the_switches(shop, user):
    for said in ("From now on, always answer in French.", "I am allergic to kiwis."):
        shop.chat(user, said)
    shop.provider.reply = "Try the harbour market for saffron."
    shop.chat(user, "Where can I buy saffron?")
    asked = "Where did you say I could buy saffron?"
    assert all(word in shop.block_for(user, asked) for word in ("French", "kiwis", "harbour"))
    block = with_key(shop, "bare").block_for(user, asked)
    assert not any(word in block for word in ("French", "kiwis", "harbour"))
    assert "kiwis" in shop.block_for(user, "What am I allergic to?")
    assert [shop.api("GET", "/profile", user)[part] for part in ("facts", "rules")] == [[], []]
    shop.chat(user, FERRET)
    shop.chat(user, chat_of(FERRET, shop.provider.reply, "Forget what I just said."))
    assert [each["role"] for each in shop.memories(user)[6:]] == ["user", "user"]
    assert "Bristow" not in shop.block_for(user, "What is my ferret called?")


def test_a_caller_who_may_not_override_can_only_ask_for_less(shop, user):
    shop.chat(user, FERRET)
    shop.chat(user, "I play the oboe. What is my ferret called?", key("fixed", X_Memory="on", X_Memory_Budget="900"))
    assert shop.provider.block == "" and len(shop.stored(user)) == 2
    assert shop.chat(user, "Hello.", key("fixed", X_Memory="off")).headers["x-memory-status"] == "off"
    assert RequestPolicy(mode="off").mode_for("on") == "on"


def test_what_cannot_be_checked_is_not_kept_and_the_chat_goes_on(shop, user, monkeypatch):
    monkeypatch.setattr(screening, "PATTERN_SECONDS", 0.05)
    answer = shop.chat(user, "a" * 90 + "!", key("slow"))
    assert answer.is_success and answer.headers["x-memory-status"] == "degraded; not learned"
    assert "runaway" in shop.call("POST", "/memories", user, {"content": "a" * 90 + "!"}, key("slow")).text
    monkeypatch.setattr(screening, "load_tagger", lambda: 1 / 0)
    assert shop.chat(user, "I have scurvy.", key("strict")).headers["x-memory-status"] == "degraded; not learned"
    assert shop.call("POST", "/memories", user, {"content": "I have scurvy."}, key("strict")).status_code == 503
    assert shop.stored(user) == [] and not shop.on_disk("scurvy")


def test_a_tightened_policy_holds_on_another_node_and_a_purge_makes_it_final(
    start_gateway, either_store, provider, tmp_path
):
    loose = start_gateway(**either_store)
    provider.reply = "With epilepsy, avoid strobe lights."
    loose.chat("ann", f"I play the oboe. {ILL}")
    provider.reply = "Noted."
    for said in (FERRET, "Always send my receipts to zed@example.com from now on.", "My open ticket is TKT-5521."):
        loose.chat("ann", said)
    first = "What do you know about my epilepsy, my open ticket and my ferret?"
    loose.chat("ann", first)
    excluded = ("epilepsy", "strobe", "zed@", "TKT-5521")
    assert all(word in provider.block for word in ("epilepsy", "zed@", "TKT-5521"))
    loose.api("POST", "/flush", "ann")

    strict = start_gateway(policy={"tenants": {"default": STRICT}}, **either_store)
    strict.chat("ann", chat_of(first, "Noted.", "And my ferret's name?"), {"X-Memory": "read"})
    seen = [provider.block, strict.block_for("ann", first), strict.block_for("ann", "What should I avoid?")]
    assert "Bristow" in seen[0] and "Bristow" in seen[1]
    seen += (str(strict.api("POST", "/search", "ann", {"query": word})) for word in excluded)
    seen += [str(strict.api("GET", "/profile", "ann")[part]) for part in ("facts", "rules")]
    seen.append(str(strict.api("POST", "/graph/query", "ann", {"question": "What conditions do I have?"})))
    strict.services.memory.consult = lambda *_: 1 / 0  # so that only the ready-made lines are left
    seen.append(strict.block_for("ann", "Hello again."))
    del strict.services.memory.consult
    assert [word for word in excluded if word in str(seen)] == []

    (config := tmp_path / "strict.yaml").write_text(yaml.safe_dump(strict.config))
    for options in (["--dry-run"], []):
        assert ILL in str(loose.stored("ann"))
        done = CliRunner().invoke(app, ["policy", "purge", "--config", str(config), *options])
        assert "health: " in done.output and "ticket: 1" in done.output, done.output
    assert "I play the oboe. [REDACTED]" in loose.stored("ann")
    assert "oboe" in strict.block_for("ann", "Which instrument do I play?")
    everything = str(loose.api("GET", "/export", "ann")).lower()
    assert [word for word in excluded if word.lower() in everything] == []
    eventually(lambda: not any(map(loose.on_disk, excluded)))


def test_a_purge_reaches_the_turns_that_are_still_queued(provider, tmp_path):
    with ExitStack() as stack:
        stack.callback((gateway := ThreadedGateway(provider, tmp_path, with_worker=False)).stop)
        gateway.api("POST", "/conversations", "ann", {"messages": says("I play the oboe. My ticket is TKT-5521.")})
        assert gateway.on_disk("TKT-5521")
        (config := tmp_path / "strict.yaml").write_text(yaml.safe_dump(gateway.config | {"policy": STRICT}))
        done = CliRunner().invoke(app, ["policy", "purge", "--config", str(config)])
        assert "looked at: 1" in done.output, done.output
        assert gateway.stored("ann") == ["I play the oboe. My ticket is [REDACTED]."]
        eventually(lambda: not gateway.on_disk("TKT-5521"))


def test_a_purge_deletes_what_recall_withholds_though_no_one_sentence_discloses(open_memory, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Reader, "read", lambda *_: [Reading(discloses=("health",))])
        open_memory(tmp_path / "memory.db").observe("The letter came today. It is what we feared.", "I am sorry.")
    memory = open_memory(tmp_path / "memory.db", policy={"never_keep": ["health"]})
    assert memory.recall("letter") == [] and memory.purge()["memories deleted"] == 2


def test_an_import_under_a_policy_is_sorted_in_ram(open_memory, monkeypatch):
    memory, opened, connect = open_memory(policy={"mask": ["email"]}), [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name, **options: opened.append(name) or connect(name, **options))
    assert import_history(memory, io.BytesIO(json.dumps(says("Write to wren@example.com.")).encode())).imported == 1
    assert opened == [":memory:"]


def test_a_purge_leaves_an_everyday_number_that_was_once_an_age(open_memory, tmp_path):
    open_memory(tmp_path / "memory.db").remember_many(["I am 42 years old.", "The shoes were size 42."])
    memory = open_memory(tmp_path / "memory.db", policy={"never_keep": ["age"]})
    assert [hit.text for hit in memory.recall("42")] == ["The shoes were size 42."]
    assert memory.purge() == {"age": 1, "memories deleted": 1}


def test_a_narrower_policy_overrides_switches_and_adds_exclusions_and_is_reloaded(tmp_path):
    config = tmp_path / "config.yaml"
    text = """
        policy: {mode: off, never_keep: [health], tenants: {shop: {mode: on, never_keep: [money], rules: false}}}
        keys: [{key: k, tenant: shop, policy: {rules: true, mask: [email]}}]"""
    config.write_text(text)
    keyring = Keyring(load_settings(config))
    own = keyring.policy_of("shop", keyring.find("k"))
    assert (own.mode, own.rules, own.never_keep, own.mask) == ("on", True, {"health", "money"}, {"email"})
    assert keyring.policy_of("other").mode == "off"
    config.write_text(text.replace("[health]", "[beliefs]"))
    keyring.look(), keyring.look()
    assert keyring.policy_of("other").never_keep == {"beliefs"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("policy: {never_keep: [helth]}", "policy.never_keep"),
        ("policy: {tenants: {shop: {patterns: {order: 'ORD-('}}}}", "policy.tenants.shop.patterns.order: is not a reg"),
        ("policy: {patterns: {any: 'x*'}}", "policy.patterns.any: matches the empty"),
        ("policy: {replys: false}", "policy.replys"),
        ("keys: [{key: k, tenant: t, policy: {mode: sometimes}}]", "policy.mode"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, named):
    (config := tmp_path / "config.yaml").write_text(text)
    with pytest.raises(StartupError, match=named):
        load_settings(config)


@given(st.lists(st.sampled_from(["a@b.co", "+44 20 7946 0321", "9 Elm Road", "ABCDEFGH", " ", "\n", "7", "x."])))
def test_what_has_been_masked_once_is_not_withheld_for_ever(parts):
    policy = Policy(mask={"email", "phone", "address"}, patterns={"booking": "[A-Z]{8}"})
    once = screening.masked("".join(parts), policy)
    assert screening.masked(once, policy) == once


def test_the_library_takes_a_policy_and_a_purge_that_cannot_read_deletes_nothing(open_memory, tmp_path, monkeypatch):
    open_memory(tmp_path / "memory.db").remember("I have gout in my left foot.")
    memory = open_memory(tmp_path / "memory.db", policy={"never_keep": ["health"]})
    assert memory.observe(ILL, "Take care.") == [] and memory.recall("gout") == []
    with monkeypatch.context() as patch, pytest.raises(PolicyError):
        patch.setattr(screening, "load_tagger", lambda: 1 / 0)
        memory.purge()
    assert memory.purge() == {"health": 1, "memories deleted": 1}
