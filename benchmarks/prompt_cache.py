"""How much of a long chat's prompts a provider could serve from its cache, for each place of the recalled turns.

Usage: python -m benchmarks.prompt_cache

A real gateway relays one generated chat to a provider on loopback. A prompt counts as cached as far as it begins like
an earlier one, character for character. Real caches work in steps of tokens and expire, so this is their upper bound.
"""

import os.path
import random
import tempfile
from pathlib import Path

from tests.support.gateway import ThreadedGateway
from tests.support.provider import FakeProvider

TURNS = 40
SYSTEM = "You are a careful assistant, who answers briefly and says so when unsure. " * 27
REPLY = "Here are some thoughts on that, with the reasons for each and what I would try first. " * 9
TOPICS = {
    "garden": ("tomatoes", "roses", "compost"),
    "bicycle": ("brakes", "chain", "saddle"),
    "kitchen": ("oven", "knives", "sourdough"),
    "choir": ("concert", "rehearsals", "solo"),
    "thesis": ("deadline", "sources", "outline"),
}
PAIRS = [(topic, part) for topic, parts in TOPICS.items() for part in parts]


def prompts_of_a_chat(provider: FakeProvider, place: str, mode: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        patient = {"recall_deadline_ms": 60_000, "queue_wait_ms": 30_000}
        gateway = ThreadedGateway(provider, Path(folder), apps={"recalled_turns": place}, **patient)
        try:
            for topic, part in PAIRS:
                gateway.api("POST", "/memories", "u", {"content": f"For my {topic}, I worry most about the {part}."})
            provider.reset()
            provider.reply, history = REPLY, [{"role": "system", "content": SYSTEM}]
            for topic, part in random.Random(0).choices(PAIRS, k=TURNS):
                history.append({"role": "user", "content": f"About my {topic}: what should I do about the {part}?"})
                gateway.chat("u", history, {"X-Memory": mode}).raise_for_status()
                history.append({"role": "assistant", "content": REPLY})
        finally:
            gateway.stop()
    return ["".join(f"<{m['role']}>{m['content']}" for m in request.body["messages"]) for request in provider.received]


def cached_share(prompts: list[str], kept: int) -> float:
    """With a cache that holds the last `kept` prompts."""
    cached = 0
    for position, prompt in enumerate(prompts):
        held = prompts[max(0, position - kept) : position]
        cached += max((len(os.path.commonprefix([prompt, earlier])) for earlier in held), default=0)  # noqa: RUF071
    return cached / sum(map(len, prompts))


def main() -> None:
    provider = FakeProvider()
    for place, mode in (("system", "off"), ("system", "on"), ("latest_user_message", "on")):
        prompts = prompts_of_a_chat(provider, place, mode)
        blocks = sum("<memory>" in prompt for prompt in prompts)
        shares = f"last prompt {cached_share(prompts, 1):.0%}, all prompts {cached_share(prompts, TURNS):.0%}"
        print(f"{place if mode == 'on' else 'no memory':20} {shares}; {blocks} blocks")
    provider.stop()


if __name__ == "__main__":
    main()
