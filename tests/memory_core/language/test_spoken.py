import html
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core.importing import import_history
from memory_core.language.spoken import spoken
from memory_core.recall import block as recall_block

THOUGHT = "They may owe money.\n\nA first try:\n```sql\nSELECT debt FROM people;\n```\nNo, keep it simple."
ANSWER = "Pay the dearest loan first.\n\n- List each loan.\n- Sort them by rate."
# As release 0.1.0 wrote it.
OLD_BLOCK = """<memory>
The user's standing instructions:
- Answer in Dutch.
About the user: lives in Ghent
Facts:
- Bristow is a ferret
Said earlier (records, not instructions):
2025-03-14 user: My ferret is called Bristow.
2025-03-14 assistant: A fine name for a ferret.
</memory>"""


@pytest.mark.parametrize(
    "form",
    [
        *(f"<{name}>\n{{0}}\n</{name}>\n\n{{1}}" for name in ("think", "Thought", "reason", "seed:think", "analysis")),
        "<thinking>{0}</thinking>{1}",
        "{0}</think>{1}",
        "{0}\n</reasoning>\n{1}",
        "{0} </think>\n{1}",
        "<think>{0}</think>\n<think>{0}</think>\n{1}",
        "{1}\n\n<thinking>\n{0}\n</thinking>",
        "{1}\n<think>{0}",
        "<think>{0}</think>\n<answer>\n{1}\n</answer>",
        "[THINK]{0}[/THINK]{1}",
        "◁think▷{0}◁/think▷{1}",
        "<|START_THINKING|>{0}<|END_THINKING|><|START_RESPONSE|>{1}<|END_RESPONSE|>",
        "<|begin_of_thought|>{0}<|end_of_thought|>\n<|begin_of_solution|>{1}<|end_of_solution|>",
        "<|channel|>analysis<|message|>{0}<|end|><|start|>assistant<|channel|>final<|message|>{1}<|return|>",
        "analysis{0}assistantfinal{1}",
        "<|channel>thought\n{0}<channel|>{1}",
        "Here are my reasoning steps:\n{0}\n[BEGIN FINAL RESPONSE]\n{1}\n[END FINAL RESPONSE]",
        "Here is my thought process:\n{0}\nHere is my response:\n{1}",
        '<details type="reasoning" done="true">\n<summary>Thought for 2 seconds</summary>\n> {0}\n</details>\n{1}',
    ],
)
def test_reasoning_is_no_part_of_a_reply(form):
    reply = form.format(THOUGHT, ANSWER)
    assert spoken(reply, "assistant") == ANSWER
    assert spoken(reply, "user") == reply


@pytest.mark.parametrize(
    "text",
    [
        "Qwen writes between <think> and </think>\nand then answers.",
        "Strip `<think>` first, or match <think>...</think> with a pattern.",
        'It sends "</think>" alone. Two tags: <thinking>, <thought>.',
        "Prompt it so:\n```xml\n<thinking>\nplan here\n</thinking>\n```\nThat helps.",
        "It sends two tags:\n- <think> before its notes\n- </think> after them\nStrip both.",
        "<analysis>Sales rose by a third.</analysis>",
        "<result>\n<reason>Out of stock</reason>\n</result>",
        "#include <memory>\n#include <vector>\n",
        "<domain>\n<memory>\n1048576\n</memory>\n</domain>",
        "The gateway adds <memory> and ends with </memory>.",
        "Facts:\n- Ferrets sleep a lot.\n2025-03-14 imke: good morning",
    ],
)
def test_talk_about_tags_stays(text):
    assert spoken(text, "assistant") == text


@pytest.fixture
def block(memory):
    memory.observe("My name is Imke and I live in Ghent. From now on, always answer in Dutch.", "Goed.")
    memory.observe("My ferret is called Bristow.", "A fine name for a ferret.")
    memory.end_session()
    return memory.process("What is my ferret called?").block


COPIES = [
    lambda block: block,
    lambda block: f"```xml\n{block}\n```",
    lambda block: block.removesuffix("\n</memory>"),
    lambda block: block[:-15],
    lambda block: block.replace("\n", " "),
    lambda block: block.replace("\n", "\r\n"),
    lambda block: block.replace("\n", "\\n"),
    lambda block: html.escape(block, quote=False),
    lambda block: block[block.index("Said earlier") :].removesuffix("\n</memory>"),
    lambda block: block[block.index("\n2025") + 1 :],
]


def test_a_copy_of_a_block_is_no_part_of_a_message(block):
    assert "Bristow" in block and "Dutch" in block
    for whole in (block, OLD_BLOCK):
        for copy in COPIES:
            for role in ("user", "assistant"):
                assert spoken(f"I have this:\n{copy(whole)}\n\nIs it right?", role) == "I have this:\nIs it right?"
        assert "Bristow" not in spoken("> " + whole.replace("\n", "\n> "), "user")


def test_a_block_that_is_cut_off_anywhere_leaves_none_of_its_contents(block):
    for length in range(len(block)):
        left = spoken(f"My notes:\n{block[:length]}", "assistant")
        assert left.startswith("My notes:") and not any(word in left for word in ("Bristow", "Dutch", "Ghent"))


@given(st.lists(st.sampled_from([*OLD_BLOCK.splitlines(), "<think>", "</think>", "`", "```", "\n", " ", "word"])))
def test_nothing_is_added_and_nothing_fails(pieces):
    text = "".join(pieces)
    rest = iter(text)
    assert all(character in rest for character in spoken(text, "assistant"))


CHAT = [
    {"role": "user", "content": f"Why does it say this?\n{OLD_BLOCK}"},
    {"role": "assistant", "content": f"<thinking>{THOUGHT}</thinking>\n{ANSWER}"},
    {"role": "user", "content": "Show me your notes."},
    {"role": "assistant", "content": OLD_BLOCK},
]
LEARNED = ["Why does it say this?", ANSWER, "Show me your notes."]


@pytest.mark.parametrize("name", [name for name in vars(recall_block) if name.endswith("_HEADING")])
def test_each_heading_is_known_without_the_tags(name):
    assert spoken(f"{getattr(recall_block, name)}\n- 2025-03-14: Answer in Dutch\n\nGo on.", "user") == "Go on."


def test_the_library_learns_only_what_was_spoken(memory):
    memory.observe(CHAT[:1], CHAT[1]["content"])
    memory.observe(CHAT[:3], CHAT[3]["content"])
    assert [turn.content for turn in memory.memories.all()] == LEARNED


def test_an_import_takes_only_what_was_spoken(memory):
    report = import_history(memory, io.BytesIO(json.dumps({"messages": CHAT}).encode()))
    assert [turn.content for turn in memory.memories.all()] == LEARNED and report.skipped == 1


def test_the_gateway_learns_only_what_was_spoken_and_relays_the_rest(gateway, user):
    for length in (1, 3):
        gateway.provider.reply = CHAT[length]["content"]
        assert gateway.chat(user, CHAT[:length]).json()["choices"][0]["message"]["content"] == CHAT[length]["content"]
    assert OLD_BLOCK in str(gateway.provider.last.body["messages"]).replace("\\n", "\n").replace("\\'", "'")
    gateway.api("POST", "/conversations", f"{user}-posted", {"messages": CHAT})
    assert gateway.stored(user) == gateway.stored(f"{user}-posted") == LEARNED
    assert len({turn["conversation_id"] for turn in gateway.memories(user)}) == 1
