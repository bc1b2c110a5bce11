"""`observe()`: stores turns exactly once, and gives effect to the recalls that went with them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.language.redaction import REDACTION_VERSION, redact_together
from memory_core.language.speakers import speakers_in, split_label
from memory_core.learning.admission import note_growth
from memory_core.learning.branches import follow_branch
from memory_core.learning.hiding import hide_acknowledgements, hide_late_echoes
from memory_core.learning.labels import labelled
from memory_core.learning.observation import Observation, Utterance
from memory_core.learning.understanding import understand
from memory_core.model import (
    GIVEN_AGAIN,
    ROLE_PLAY,
    UNKNOWN_AUTHOR,
    MemoryRecord,
    Owner,
    Passage,
    Recall,
    new_id,
    sections_among,
)
from memory_core.recall.process import prepare
from memory_core.store import Ledger

USED = 3  # the top of a recall counts as used; the rest was merely there


def learn(engine: Engine, owner: Owner, observations: Sequence[Observation]) -> list[MemoryRecord]:
    """Stores one user's observations, and reads whatever is unread. Returns the turns that were new."""
    with engine.indexes.checked_once(owner):
        stored = _stored(engine, owner, observations)
        understand(engine, owner)
        hide_late_echoes(engine, owner, stored)
        if observations[-1].utterances and observations[-1].source == "chat":
            prepare(engine, owner, observations[-1].viewer)
    return stored


def store_turns(engine: Engine, owner: Owner, observations: Sequence[Observation]) -> None:
    """The quick part of `learn`, after which the turns can be recalled."""
    hide_late_echoes(engine, owner, _stored(engine, owner, observations))


def _stored(engine: Engine, owner: Owner, observations: Sequence[Observation]) -> list[MemoryRecord]:
    """In order and in one transaction."""
    with engine.store.reading(owner) as ledger:
        done = ledger.receipts.known(item.id for item in observations)
    if not (observations := [_redacted_again(item) for item in observations if item.id not in done]):
        engine.indexes.refresh(owner)
        return []
    now = engine.clock()
    with engine.indexes.open(owner) as index:
        speakers, drawn_on = index.speakers, {item.id: _project_answered_from(index, item) for item in observations}
    observations = [_with_speakers(engine, item, speakers.names) for item in observations]
    drafts = [[_draft(engine, item, said, now, drawn_on[item.id]) for said in item.utterances] for item in observations]
    every = [draft for own in drafts for draft in own]
    # The slow part comes before the transaction, so that it holds up no other writer.
    passages = engine.encoder.passages(every, speakers.including(draft.speaker for draft in every))

    stored: list[MemoryRecord] = []
    with engine.indexes.writing(owner, create=True) as ledger:
        admitted = _admit(ledger, owner, observations, now)
        for observation, own in zip(observations, drafts, strict=True):
            if observation.id in admitted:
                admitted.remove(observation.id)
                stored += _add_turns(engine, ledger, observation, own, passages)
                follow_branch(ledger, observation)
                if observation.recall:
                    _log_recall(ledger, observation.recall, observation.reinforce)
        if stored:
            hide_acknowledgements(ledger, stored)
            note_growth(engine, ledger)
        else:
            ledger.drop_if_new()
    return stored


def _redacted_again(observation: Observation) -> Observation:
    """It may have been queued by an earlier release, which knew fewer secrets."""
    if observation.redaction >= REDACTION_VERSION:
        return observation
    texts = redact_together([said.content for said in observation.utterances])
    said = (old.model_copy(update={"content": text}) for old, text in zip(observation.utterances, texts, strict=True))
    return observation.model_copy(update={"utterances": tuple(said)})


def _with_speakers(engine: Engine, observation: Observation, known: frozenset[str]) -> Observation:
    """A message that opens with a name is that speaker's. Of one with several, it is not known who said what."""

    def attributed(said: Utterance) -> Utterance:
        model = engine.interpreter.minilm
        if said.role != "user" or said.speaker or not model or not (names := speakers_in(said.content, model, known)):
            return said
        speaker, words = split_label(said.content)
        changes = {"has_unknown_author": True} if len(names) > 1 else {"speaker": speaker, "content": words}
        return said.model_copy(update=changes)

    return observation.model_copy(update={"utterances": tuple(map(attributed, observation.utterances))})


def _project_answered_from(index: UserIndex, observation: Observation) -> str | None:
    """Outside any project, a reply that retells a project's line would carry it into all the others."""
    if observation.project_id or not (index.projects and observation.recall and observation.recall.shown):
        return None
    best = index.memories.get(observation.recall.shown[0].id)
    return best.project_id if best and not index.columns.portable[index.rows_of[best.id][0]] else None


def _draft(
    engine: Engine, observation: Observation, said: Utterance, now: datetime, drawn_on: str | None
) -> MemoryRecord:
    recall = observation.recall if said.role == "assistant" else None
    in_view = (*(line.id for line in recall.shown), *recall.briefing.sources) if recall else ()
    marks = {ROLE_PLAY: engine.interpreter.sets_a_scene(observation.set_up), UNKNOWN_AUTHOR: said.has_unknown_author}
    draft = MemoryRecord(
        content=said.content,
        role=said.role,
        kind="turn",
        created_at=said.said_at,
        stored_at=now,
        timezone=observation.timezone,
        speaker=said.speaker,
        agent_id=observation.agent_id,
        project_id=observation.project_id or (drawn_on if recall else None),
        source=observation.source,
        metadata={mark: True for mark, holds in marks.items() if holds},
        sources=tuple(dict.fromkeys(in_view)),
    )
    return labelled(draft)


def _admit(ledger: Ledger, owner: Owner, observations: Sequence[Observation], now: datetime) -> set[str]:
    """The ids of the observations that are neither delivered twice nor from before an erasure."""
    keys = {item.id: [owner.key, owner.outer_key, *item.erasure_keys(owner)] for item in observations}
    erased = ledger.erasures({key for own in keys.values() for key in own})
    fresh = {item.id for item in observations if all(item.at > erased[key] for key in keys[item.id] if key in erased)}
    fresh -= ledger.receipts.known(fresh)
    ledger.receipts.add(fresh, now)
    return fresh


def _add_turns(
    engine: Engine,
    ledger: Ledger,
    observation: Observation,
    drafts: Sequence[MemoryRecord],
    passages: dict[str, list[Passage]],
) -> list[MemoryRecord]:
    if not drafts:
        return []
    known = _Known(ledger, observation, timedelta(minutes=engine.config.retry_minutes))
    previous, conversation_id = known.place()
    new: list[MemoryRecord] = []
    for said, draft in zip(observation.utterances, drafts, strict=True):
        twin = known.twin_of(said, conversation_id, previous)
        if twin is None and _echoes_something_deleted(ledger, observation, draft, previous):
            break
        turn = twin or replace(draft, conversation_id=conversation_id, follows=previous.id if previous else None)
        if turn.role == "assistant" and observation.source == "chat" and previous and not new:
            _supersede_other_replies(ledger, previous, turn)
            if twin and not observation.may_branch:  # a retry, or a second chat that opens alike
                ledger.memories.update([twin.id], metadata={**twin.metadata, GIVEN_AGAIN: True})
        if twin is None:
            new.append(turn)
        previous = turn
    fingerprints = {draft.id: said.fingerprint for said, draft in zip(observation.utterances, drafts, strict=True)}
    ledger.memories.add(new, fingerprints)
    ledger.passages.add(passage for turn in new for passage in passages[turn.id])
    return new


class _Known:
    """The stored turns that an observation's messages, or those before them, may be."""

    def __init__(self, ledger: Ledger, observation: Observation, retry_window: timedelta) -> None:
        self._ledger = ledger
        self._observation = observation
        self._retry_window = retry_window
        fingerprints = [*observation.anchors, *(said.fingerprint for said in observation.utterances)]
        found = ledger.memories.with_fingerprints(fingerprints, observation.agent_id, observation.conversation_id)
        self._turns = {mark: own for mark, turns in found.items() if (own := list(filter(self._is_near, turns)))}

    def place(self) -> tuple[MemoryRecord | None, str]:
        """The stored turn that these messages follow, and their conversation."""
        anchors, named = self._observation.anchors, self._observation.conversation_id
        if named:
            direct = self._latest(anchors[:1]) if anchors else self._ledger.memories.last_in(named)
            return direct, named
        kin = self._latest(anchors) or self.twin_of(self._observation.utterances[0], None, None)
        return self._latest(anchors[:1]), (kin.conversation_id if kin else None) or new_id()

    def twin_of(
        self, said: Utterance, conversation_id: str | None, previous: MemoryRecord | None
    ) -> MemoryRecord | None:
        """The stored turn of which this is a retry or a resend. One after the same turn is so at any later time."""
        for turn in reversed(self._turns.get(said.fingerprint, ())):
            # To repeat what one has had forgotten is to say it anew.
            may_be_twin = turn.state != "suppressed" or (self._observation.is_sequel and said.role == "user")
            is_in_place = previous is not None and turn.follows == previous.id
            is_retry = may_be_twin and (is_in_place or abs(said.said_at - turn.created_at) <= self._retry_window)
            if conversation_id in (None, turn.conversation_id) and (said.resent or is_retry):
                return turn
        return None

    def _is_near(self, turn: MemoryRecord) -> bool:
        """The same words in another project are no retry. A reply may have taken the project that it drew on."""
        own = self._observation.project_id
        return bool(self._observation.conversation_id) or turn.project_id == own or (not own and turn.role != "user")

    def _latest(self, fingerprints: Sequence[str]) -> MemoryRecord | None:
        return next((self._turns[known][-1] for known in fingerprints if known in self._turns), None)


def _echoes_something_deleted(
    ledger: Ledger, observation: Observation, draft: MemoryRecord, previous: MemoryRecord | None
) -> bool:
    """Whether this turn's question, or a memory that it drew on, was deleted or rewritten while it was on its way."""
    has_lost_its_question = observation.is_sequel and (draft.role == "user" or previous is None)
    if has_lost_its_question and ledger.has_deleted_since(observation.at):
        return True
    if not (draft.sources and observation.recall and ledger.has_deleted_since(drawn_at := observation.recall.at)):
        return False
    own = set(draft.sources) - sections_among(draft.sources)
    is_rewritten = any(at >= drawn_at for at in ledger.rewritten(own).values())
    return is_rewritten or len(ledger.memories.get_many(own)) < len(own)


def _supersede_other_replies(ledger: Ledger, question: MemoryRecord, reply: MemoryRecord) -> None:
    """After a regenerate, the user has only the latest reply."""
    others = [other for other in ledger.memories.replies_to(question) if other.id != reply.id]
    current = (other.id for other in others if other.role == "assistant" and other.state == "active")
    ledger.memories.update(current, state="superseded", replaced_by=reply.id)
    if reply.state == "superseded":
        ledger.memories.update([reply.id], state="active", replaced_by=None)


def _log_recall(ledger: Ledger, recall: Recall, reinforce: bool) -> None:
    if ledger.recalls.add(recall) and reinforce and recall.shown:
        top = list(dict.fromkeys(line.id for line in recall.shown))[:USED]
        used = ledger.memories.count_use(top, recall.at)
        ledger.links.add_evidence(used, recall.at, together=1)
