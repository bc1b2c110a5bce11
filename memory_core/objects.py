"""Which of a provider's objects are one user's, and the conversations that their responses stand for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from memory_core.model import Message, Owner
from memory_core.store import Ledger, Store
from memory_core.store.objects import ProviderObject


@dataclass(frozen=True, slots=True)
class Thread:
    """`responses` lead up to the one that is continued, oldest first. `items` are those that a request refers to."""

    responses: Sequence[ProviderObject] = ()
    items: Mapping[str, ProviderObject] = field(default_factory=dict)
    said: Mapping[str, Message] = field(default_factory=dict)  # by fingerprint

    @property
    def messages(self) -> list[Message]:
        return [self.said[turn] for response in self.responses for turn in response.turns if turn in self.said]

    @property
    def is_whole(self) -> bool:
        """Whether `messages` are all that the model was given and gave."""
        has_its_start = bool(self.responses) and self.responses[0].previous is None
        return has_its_start and all(
            response.details.get("whole") and self.has(response) for response in self.responses
        )

    def has(self, item: ProviderObject) -> bool:
        return all(turn in self.said for turn in item.turns)


@dataclass(frozen=True, slots=True)
class ObjectRegistry:
    store: Store
    holder: Owner

    def find(self, ids: Iterable[str]) -> dict[str, ProviderObject]:
        with self.store.reading(self.holder) as ledger:
            return ledger.objects.get_many(ids)

    def ids_of(self, kind: str) -> set[str]:
        with self.store.reading(self.holder) as ledger:
            return ledger.objects.ids_of(kind)

    def put(self, objects: Sequence[ProviderObject], asked_at: datetime, expired: Mapping[str, datetime]) -> None:
        """Unless the holder was erased since `asked_at`. `expired` gives, by kind, the time before which others go."""
        with self.store.writing(self.holder, create=True) as ledger:
            if ledger.was_erased_since(self.holder, asked_at):
                ledger.drop_if_new()
                return
            ledger.objects.put(objects)
            for kind, before in expired.items():
                ledger.objects.remove_older(kind, before)

    def remove(self, ids: Sequence[str]) -> None:
        with self.store.writing(self.holder) as ledger:
            ledger.objects.remove(ids)

    def thread(self, previous: str | None, conversation: str | None, item_ids: Sequence[str]) -> Thread:
        """What leads up to the `previous` response, or else to the last of a `conversation`."""
        with self.store.reading(self.holder) as ledger:
            objects = ledger.objects
            items = objects.get_many(item_ids)
            last = objects.get_many([previous]).get(previous) if previous else None
            name = last.thread if last else conversation
            linked = objects.in_thread(name) if name else []
            responses = _leading_to(last or linked[-1], linked) if linked else []
            return Thread(responses, items, _said(ledger, [*responses, *items.values()]))


def _leading_to(last: ProviderObject, linked: Sequence[ProviderObject]) -> list[ProviderObject]:
    unvisited = {response.id: response for response in linked if response.id != last.id}
    chain = [last]
    while earlier := unvisited.pop(chain[-1].previous or "", None):
        chain.append(earlier)
    return chain[::-1]


def _said(ledger: Ledger, objects: Sequence[ProviderObject]) -> dict[str, Message]:
    said = {}
    for agent_id in {item.agent_id for item in objects}:
        fingerprints = {turn for item in objects if item.agent_id == agent_id for turn in item.turns}
        for fingerprint, turns in ledger.memories.with_fingerprints(fingerprints, agent_id, None).items():
            said[fingerprint] = Message(turns[-1].role, turns[-1].content)
    return said
