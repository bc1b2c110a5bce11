"""The demo's invented user, whose chats are played through the real recall and learning."""

from datetime import datetime, timedelta
from pathlib import Path

import yaml

from gateway.runtime.services import open_engine
from gateway.settings import Settings
from memory_core import Memory, Message, Owner
from memory_core.arguments import Strict
from memory_core.model import utc_now

USER = "maren"
SCRIPT = Path(__file__).with_name("sample.yaml")
BETWEEN_TURNS = timedelta(minutes=2)


class SampleExchange(Strict):
    user: str
    assistant: str
    helped: bool | None = None


class SampleConversation(Strict):
    id: str
    days_ago: float
    exchanges: list[SampleExchange]


class SampleNote(Strict):
    content: str
    pinned: bool = False


class Script(Strict):
    conversations: list[SampleConversation]
    notes: list[SampleNote]


class _Clock:
    """Stands where the script has got to, so that turns and the recall log bear the script's dates."""

    def __init__(self) -> None:
        self.now = utc_now()

    def __call__(self) -> datetime:
        self.now += timedelta(milliseconds=1)
        return self.now


def plant(settings: Settings) -> None:
    script, today = Script.model_validate(yaml.safe_load(SCRIPT.read_bytes())), utc_now()
    engine = open_engine(settings)
    engine.clock = clock = _Clock()
    try:
        engine.load_models()
        memory = Memory.of(engine, Owner(USER))
        for conversation in script.conversations:
            clock.now = today - timedelta(days=conversation.days_ago)
            _play(memory, conversation, clock)
            memory.maintain()
        for note in script.notes:
            stored = memory.remember(note.content)
            if note.pinned:
                memory.memories.pin(stored.id)
    finally:
        engine.close()


def _play(memory: Memory, conversation: SampleConversation, clock: _Clock) -> None:
    messages: list[Message] = []
    for exchange in conversation.exchanges:
        messages.append(Message("user", exchange.user))
        context = memory.process(messages, conversation_id=conversation.id)
        memory.observe(messages, exchange.assistant, context=context, conversation_id=conversation.id)
        if exchange.helped is not None:
            memory.feedback(recall_id=context.recall.id, helped=exchange.helped)
        messages.append(Message("assistant", exchange.assistant))
        clock.now += BETWEEN_TURNS
