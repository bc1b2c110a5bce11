"""What memory adds to the bill for a conversation's input, under both kinds of prompt cache.

Usage: python -m benchmarks.prompt_cache

A real gateway relays generated conversations to a provider on loopback, with memory and without. Prompts are priced by
the character, and no cache expires, so the figures depend on no hardware. It exits with 1 if the default is too dear.
"""

import os.path
import random
import sys
import tempfile
import uuid
from collections.abc import Callable
from pathlib import Path

from tests.support.chats import APIS, BLOCK, Chat
from tests.support.gateway import ThreadedGateway
from tests.support.provider import FakeProvider

MOST = 1.15  # times the bill with no memory, beside the blocks' own tokens
READ, WRITE = 0.1, 1.25  # of the price of plain input: from the cache, and into one that matches at breakpoints
SYSTEM = "You are a careful assistant, who answers briefly and says so when unsure. " * 80
REPLY = "Here are some thoughts on that, with the reasons for each and what I would try first. " * 24
RESULT = "a line of a file that a tool has read\n" * 80
TOPICS = {
    "garden": ("tomatoes", "roses", "compost"),
    "bicycle": ("brakes", "chain", "saddle"),
    "kitchen": ("oven", "knives", "sourdough"),
    "choir": ("concert", "rehearsals", "solo"),
    "thesis": ("deadline", "sources", "outline"),
}
PAIRS = [(topic, part) for topic, parts in TOPICS.items() for part in parts]
WORRIES = ("the cost", "the time it takes", "what the neighbours say", "doing it alone", "the winter", "old advice")
NEWS = ("I have moved to Haifa.", "From now on, always use metric units.")
# Each with its API, its turns, and the tool calls in each.
CONVERSATIONS = {"chat": (APIS[0], 30, 0)} | {f"agent, {api}": (api, 10, 4) for api in APIS}

Prompt = list[str]


def prompts_of(gateway: ThreadedGateway, user: str, mode: str, api: str, turns: int, calls: int) -> list[Prompt]:
    """On the way, the user changes a fact and sets a rule in other conversations."""
    notes = (
        f"For my {topic}, what bothers me about the {part} is {worry}." for topic, part in PAIRS for worry in WORRIES
    )
    gateway.api("POST", "/memories/batch", user, {"memories": [{"content": note} for note in notes]})
    gateway.chat(user, "I live in Ghent.")
    chat, news = Chat(gateway, user, api, SYSTEM, {"X-Memory": mode}), dict(zip((3, 7), NEWS, strict=True))
    for turn, (topic, part) in enumerate(random.Random(0).choices(PAIRS, k=turns)):
        if turn in news:
            gateway.provider.reply = "Noted."
            gateway.chat(user, news[turn])
        chat.ask(f"About my {topic}: what should I do about the {part}?", f"{turn}. {REPLY}", [RESULT] * calls)
    return chat.prompts


def by_prefix(prompt: Prompt, earlier: list[Prompt]) -> int:
    """The characters that are cached where any beginning of an earlier prompt is."""
    return max((len(os.path.commonprefix(["".join(prompt), "".join(other)])) for other in earlier), default=0)  # noqa: RUF071


def by_breakpoint(prompt: Prompt, earlier: list[Prompt]) -> int:
    """The same where only whole entries are: the system prompt, and each prompt up to its end."""
    entries = (entry for other in earlier for entry in (other[:1], other))
    return max((sum(map(len, entry)) for entry in entries if prompt[: len(entry)] == entry), default=0)


def bill(prompts: list[Prompt], cached: Callable[[Prompt, list[Prompt]], int], price: float) -> float:
    hits = [cached(prompt, prompts[:position]) for position, prompt in enumerate(prompts)]
    return sum(READ * hit + price * (sum(map(len, prompt)) - hit) for prompt, hit in zip(prompts, hits, strict=True))


def bill_for_blocks(prompts: list[Prompt], price: float) -> float:
    """The least that they could cost: each in full once, and from the cache after that."""
    blocks = [block for prompt in prompts for piece in prompt for block in BLOCK.findall(piece)]
    return READ * sum(map(len, blocks)) + (price - READ) * sum(map(len, set(blocks)))


def measure(gateway: ThreadedGateway, name: str) -> list[tuple[float, float]]:
    """For each kind of cache, the bill against no memory: beside the blocks' own tokens, and in all."""
    without, remembered = (prompts_of(gateway, uuid.uuid4().hex, mode, *CONVERSATIONS[name]) for mode in ("off", "on"))
    ratios = []
    for cached, price in ((by_prefix, 1), (by_breakpoint, WRITE)):
        least, whole = bill(without, cached, price), bill(remembered, cached, price)
        ratios.append(((whole - bill_for_blocks(remembered, price)) / least, whole / least))
    return ratios


def main() -> None:
    provider, patient, is_too_dear = FakeProvider(), {"recall_deadline_ms": 60_000, "queue_wait_ms": 30_000}, False
    for place in ("latest_user_message", "system"):
        with tempfile.TemporaryDirectory() as folder:
            gateway = ThreadedGateway(provider, Path(folder), apps={"recalled_turns": place}, **patient)
            try:
                for name in CONVERSATIONS:
                    ratios = measure(gateway, name)
                    prefix, breakpoints = (f"{beside:.2f} ({whole:.2f} in all)" for beside, whole in ratios)
                    print(f"{place:20} {name:24} by prefix {prefix}, at breakpoints {breakpoints}")
                    is_too_dear |= place != "system" and any(beside > MOST for beside, _ in ratios)
            finally:
                gateway.stop()
    provider.stop()
    sys.exit(is_too_dear)


if __name__ == "__main__":
    main()
