"""The one service behind both `Memory` and a proxy, so that pauses, limits and edits hold for both."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from memory_core.arguments import Occasion, Policy
from memory_core.dialogue import Dialogue
from memory_core.engine import Engine
from memory_core.errors import PolicyError, StorageFullError, StoreError
from memory_core.language.dates import local_day
from memory_core.language.text import CHARS_PER_TOKEN, cost
from memory_core.learning.admission import admitted, require_room, require_within_quota
from memory_core.learning.branches import edited_away_by
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn, store_turns
from memory_core.learning.policy import screened_turns
from memory_core.model import Briefing, MemoryRecord, Owner, Recall, Viewer
from memory_core.reading.screening import Screen
from memory_core.recall.block import today, written
from memory_core.recall.process import Draft, draft_for, prepare
from memory_core.recall.prompt import Prompt, Reply
from memory_core.recall.withholding import still_allowed
from memory_core.results import Context
from memory_core.store.accounts import Allowance
from memory_core.store.objects import ObjectRegistry
from memory_core.store.projects import ProjectClues


class Consultation(NamedTuple):
    """What a request is given, if anything, and what its user has paused and holds."""

    draft: Draft | None
    allowance: Allowance


class Service:
    """It keeps nothing of its own, takes whatever locks a call needs, and is safe to share between threads."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.accounts, self.audit, self.tallies = engine.store.accounts, engine.store.audit, engine.store.tallies
        self.usage = engine.store.usage

    def now(self) -> datetime:
        return self.engine.clock()

    def allowance(self, owner: Owner) -> Allowance:
        return self.engine.store.allowance(owner)

    def require_room(self, owner: Owner, texts: Sequence[str]) -> None:
        """Raises if the user has paused learning, or has no room for these."""
        require_room(self.engine, owner, texts)

    def is_full(self, held: Allowance) -> bool:
        try:
            require_within_quota(self.engine, held)
        except StorageFullError:
            return True
        return False

    def project_of(self, owner: Owner, clues: ProjectClues, *, may_learn: bool) -> str:
        """The id of the project that a request shows. Any new sign of it is noted at once, for the next request."""
        store, now = self.engine.store, self.now()
        with store.reading(owner) as ledger:
            project_id, new = ledger.projects.find(clues)
        if new and may_learn and self.allowance(owner).pause == "none":
            with suppress(StoreError), store.noting(owner, now, create=True) as noting:
                if noting is not None:
                    noting.projects.add(project_id, new)
        return project_id

    def replay(self, owner: Owner, prompt: Prompt) -> Prompt | None:
        """With the blocks that its conversation has had so far. It needs neither the index nor a model."""
        return None if self.allowance(owner).pause == "all" else prompt.replayed(self.engine.store, owner)

    def consult(
        self,
        owner: Owner,
        dialogue: Dialogue,
        occasion: Occasion,
        prompt: Prompt | None = None,
        *,
        may_branch: bool = True,
    ) -> Consultation:
        """Recalls for a request. It only reads.

        Without `may_branch`, the conversation's id is not the app's own, and so is no proof of an edit.
        """
        engine = self.engine
        with engine.indexes.checked_once(owner) as allowance:
            if allowance.pause == "all":
                return Consultation(None, allowance)
            if dialogue.earlier and not dialogue.in_tool_loop:
                is_named = may_branch and occasion.conversation_id is not None
                with engine.store.reading(owner) as ledger:
                    left = edited_away_by(ledger, dialogue, occasion, is_named=is_named)
                dialogue.edited_away = frozenset(turn.content for turn in left)
            draft = draft_for(engine, owner, dialogue, occasion, prompt, has_documents=bool(allowance.shelves))
            return Consultation(draft, allowance)

    def without_recall(self, owner: Owner, prompt: Prompt | None) -> Consultation:
        """For a request that wants none, and for a later step of a turn, which has what its first step was given."""
        recall = prompt and prompt.recall_again()
        return Consultation(
            Draft(Context("", recall), lambda: recall, prompt) if recall else None, self.allowance(owner)
        )

    def brief(self, owner: Owner, occasion: Occasion, prompt: Prompt | None) -> Draft | None:
        """The rules and the profile alone, for a request whose recall comes too late. It needs no index."""
        config, now = self.engine.config, self.now()
        if self.allowance(owner).pause == "all":
            return None
        in_view = {key for line in prompt.lines for key in line.keys} if prompt else set()
        stored = self.engine.store.briefing(owner, occasion.viewer, local_day(now, config.timezone))
        if occasion.policy.digest:
            with self.engine.store.reading(owner) as ledger:
                stored = still_allowed(stored, ledger, occasion.policy)
        lines = [line for line in stored if in_view.isdisjoint(line.keys[:1])]
        if lines and (date := today(now, occasion.timezone or config.timezone)).keys[0] not in in_view:
            lines.insert(0, date)
        while cost(written(lines)) > (config.budget if occasion.budget is None else occasion.budget) * CHARS_PER_TOKEN:
            lines.pop()
        if all(line.part == "today" for line in lines):
            return None
        rules, profile = (tuple(line.keys[0].id for line in lines if line.part == part) for part in ("rule", "profile"))
        sources = {source: None for line in (*lines, *(prompt.lines if prompt else ())) for source in line.sources}
        briefing = Briefing(rules, profile, sources=tuple(sources))
        recall = Recall(at=now, briefing=briefing, **occasion.model_dump(exclude={"timezone", "budget"}))
        prompt = prompt and replace(prompt.with_block(lines), recall_id=recall.id)
        return Draft(Context("" if prompt else written(lines), recall), lambda: recall, prompt)

    def keep(self, owner: Owner, prompt: Prompt, reply: Reply, *, create: bool) -> None:
        """Stores a request's blocks for the next. Only with `create` is a user made for them."""
        prompt.keep(self.engine, owner, reply, create=create)

    def screened(
        self, policy: Policy, observations: Iterable[Observation], dialogue: Dialogue | None = None
    ) -> Iterator[Observation]:
        """Less what the policy excludes. It comes before any queue, and may take the reader."""
        return screened_turns(self.engine, policy, observations, dialogue)

    def learn(self, observations: Sequence[Observation]) -> list[MemoryRecord]:
        """Learns one user's observations as things stood when each was made. Returns the turns that were new."""
        return [turn for owner, own in admitted(self.engine, observations) for turn in learn(self.engine, owner, own)]

    def store(self, observations: Sequence[Observation]) -> None:
        """Makes their words recallable, and leaves the slow reading of them to `learn`, which must still follow."""
        for owner, own in admitted(self.engine, observations):
            store_turns(self.engine, owner, own)

    def prepare(self, owner: Owner, viewer: Viewer) -> None:
        """Takes in what a worker has learned, if the user's index is at hand, so that the next request need not."""
        if self.engine.indexes.holds(owner):
            prepare(self.engine, owner, viewer)

    def unstored(self, owner: Owner, observation_ids: Collection[str]) -> set[str]:
        with self.engine.store.reading(owner) as ledger:
            return set(observation_ids) - ledger.receipts.known(observation_ids)

    def objects(self, holder: Owner) -> ObjectRegistry:
        return ObjectRegistry(self.engine.store, holder)

    def load_models(self, *, with_reader: bool = True, policies: Iterable[Policy] = ()) -> None:
        """Only a policy that goes by the reader's labels has its model loaded in a process that merely serves."""
        self.engine.load_models(with_reader=with_reader)
        if policy := next((policy for policy in policies if policy.needs_reader), None):
            with suppress(PolicyError):  # each turn then meets the same fault, and reports it
                Screen(policy).message("Hello.")

    def users(self) -> list[Owner]:
        return self.engine.store.recently_active(None)

    def faults(self) -> Mapping[str, str]:
        """What is not working as it should, by part."""
        store = self.engine.store.database.fault
        return self.engine.faults() | ({"store": store} if store else {})

    def model_faults(self) -> dict[str, str]:
        """The models that could not be loaded for reading. Unlike other faults, these last as long as the process."""
        return dict(self.engine.interpreter.faults)

    @property
    def is_by_keyword_only(self) -> bool:
        return bool(self.engine.encoder.fault)

    @property
    def cache_bytes(self) -> int:
        return self.engine.indexes.size
