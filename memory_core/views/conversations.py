"""`memory.conversations`: learning a transcript, and listing or erasing conversations."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from memory_core.arguments import Occasion, checked, require
from memory_core.dialogue import SPEAKING_ROLES, Messages, as_messages
from memory_core.learning import deletion
from memory_core.learning.admission import require_room
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn
from memory_core.model import Deletion, new_id
from memory_core.views.base import View


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    turns: int
    started_at: datetime
    last_at: datetime


class ConversationsView(View):
    def add(self, messages: Messages, conversation_id: str | None = None, timezone: str | None = None) -> str:
        """Learns a transcript, and returns its conversation's id. Adding it again adds only what is new."""
        with checked():
            occasion = Occasion(agent_id=self.agent_id, conversation_id=conversation_id or new_id(), timezone=timezone)
        blank = Observation.of(self.owner, occasion, self.engine.clock())
        said = as_messages(messages)
        require_room(self.engine, self.owner, [each.content for each in said if each.role in SPEAKING_ROLES])
        for observation in blank.with_transcript(said):
            learn(self.engine, self.owner, [observation])
        return str(occasion.conversation_id)

    def all(self) -> list[Conversation]:
        found = defaultdict(list)
        with self.engine.store.reading(self.owner) as ledger:
            for group in ledger.memories.groups(self.agent_id):
                found[group.conversation_id].append((group.size, group.first, group.last))
        parts = ((key, *zip(*own, strict=True)) for key, own in found.items() if key is not None)
        return [Conversation(key, sum(sizes), min(firsts), max(lasts)) for key, sizes, firsts, lasts in parts]

    def erase(self, conversation_id: str, *, dry_run: bool = False) -> Deletion:
        """Deletes a conversation, with its summaries and the sentences that restate it elsewhere."""
        require(isinstance(conversation_id, str), "conversation_id", "a string")  # None would mean every loose note
        return deletion.erase_conversation(self.engine, self.owner, conversation_id, self.agent_id, dry_run)
