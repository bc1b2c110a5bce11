"""The conversation behind a response, rebuilt from stored turns. The gateway keeps no other copy of its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gateway.objects.holdings import Holdings
from gateway.runtime.services import Services
from memory_core import Message, Owner
from memory_core.store import Ledger
from memory_core.store.objects import ProviderObject, ProviderObjects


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
class Lead:
    """What a request says of its past: the response or conversation that it continues, and the items that it cites."""

    previous: str | None = None
    conversation: str | None = None
    item_ids: Sequence[str] = ()

    async def follow(self, services: Services, holdings: Holdings, owner: Owner, patience: float) -> Thread:
        thread = await holdings.read(self._thread)
        if all(map(thread.has, (*thread.responses[-1:], *thread.items.values()))):
            return thread
        await services.inbox.flush_within(owner, patience)  # its last turns may still be in the queue
        return await holdings.read(self._thread)

    def _thread(self, ledger: Ledger) -> Thread:
        objects = ProviderObjects.of(ledger)
        items = objects.get_many(self.item_ids)
        last = objects.get_many([self.previous]).get(self.previous) if self.previous else None
        name = last.thread if last else self.conversation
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
