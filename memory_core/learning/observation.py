"""What there is to learn from one request or transcript: redacted, and fit to wait in a queue."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from memory_core.arguments import Occasion
from memory_core.dialogue import Dialogue
from memory_core.language.redaction import REDACTION_VERSION, redact
from memory_core.model import Message, Owner, Recall, Viewer, digest, new_id
from memory_core.store.table import in_chunks

TRANSCRIPT_CHUNK = 100  # messages in one observation, so that a long import leaves room for other users
TICK = timedelta(microseconds=10)  # keeps in order the messages that came at one time


class Utterance(BaseModel):
    """A message to store. A `resent` one is the same turn as any earlier with its fingerprint, however long ago."""

    role: Literal["user", "assistant"]
    content: str
    speaker: str | None = None
    said_at: datetime
    fingerprint: str
    resent: bool = False
    has_unknown_author: bool = False


class Observation(BaseModel):
    """Its JSON is a stored format: it waits in queues across upgrades, so new fields need defaults."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    id: str = Field(default_factory=new_id)
    owner: Owner
    at: datetime  # when the request arrived; an erasure after this moment turns it away
    source: Literal["chat", "transcript"] = "chat"
    agent_id: str | None = None
    project_id: str | None = None
    conversation_id: str | None = None  # None: find it by the anchors
    timezone: str | None = None
    anchors: tuple[str, ...] = ()  # fingerprints of the messages before these, newest first
    utterances: tuple[Utterance, ...] = ()
    redaction: int = 0  # the version that its utterances have been through
    set_up: str = ""  # is judged once, and goes no further than the queue
    recall: Recall | None = None
    reinforce: bool = True
    is_sequel: bool = False  # an earlier observation has carried this request's question
    may_branch: bool = False  # the app itself has named the conversation, so any history that differs is an edit

    @classmethod
    def of(cls, owner: Owner, occasion: Occasion, at: datetime, **fields: object) -> Self:
        return cls.model_validate({"owner": owner, "at": at} | occasion.model_dump(exclude={"budget"}) | fields)

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.agent_id, self.project_id)

    def erasure_keys(self, owner: Owner) -> list[str]:
        """Under which the erasure of its conversation or project would be marked: by the user, or by its agent."""
        parts = [self.conversation_id, *([("project", self.project_id)] if self.project_id else ())]
        return [erasure_key(owner, part, agent_id) for part in parts for agent_id in {None, self.agent_id}]

    def with_turn(self, dialogue: Dialogue, reply: str | None = None) -> Self:
        """Adds a request's new user messages and, if it has come, the reply."""
        typed = {position for position in dialogue.asked if dialogue.messages[position].author != "app"}
        if dialogue.asked and not typed:
            return self.model_copy(update={"reinforce": False})
        asked = [] if dialogue.in_tool_loop else sorted(typed.intersection(dialogue.spoken))
        # Of several messages in a row, all but the last may have come before, in a request that got no answer.
        said = [_utterance(dialogue, position, self.at, resent=position != asked[-1]) for position in asked]
        anchors = dialogue.anchors(asked[0] if asked else len(dialogue.messages) - bool(dialogue.prefill))
        if reply and reply.strip():
            answered = dialogue.answered(reply)
            if answered.messages[-1].content.strip():  # it may have been all reasoning
                said.append(_utterance(answered, len(answered.messages) - 1, self.at, resent=False))
        for position, utterance in enumerate(said):
            utterance.said_at += position * TICK
        fields = {"anchors": anchors, "utterances": tuple(said), "is_sequel": self.is_sequel or not asked}
        return self.model_copy(
            update=fields | {"set_up": dialogue.set_up if asked else "", "redaction": REDACTION_VERSION}
        )

    def in_parts(self) -> Iterator[Self]:
        """For a queue, in which a request of very many messages must take turns with other users."""
        said = self.utterances
        for start in range(0, len(said) or 1, TRANSCRIPT_CHUNK):
            part: dict[str, object] = {"utterances": said[start : start + TRANSCRIPT_CHUNK]}
            if start:
                part |= {"id": new_id(), "may_branch": False, "anchors": (said[start - 1].fingerprint,)}
            if start + TRANSCRIPT_CHUNK < len(said):
                part["recall"] = None  # it goes with the reply
            yield self.model_copy(update=part)

    def with_transcript(self, messages: Sequence[Message]) -> Iterator[Self]:
        """One observation for each stretch of a transcript. An undated message takes the time of the one before."""
        dialogue = Dialogue(messages)
        moment = next((message.created_at for message in messages if message.created_at), self.at)
        for positions in in_chunks(dialogue.spoken, TRANSCRIPT_CHUNK):
            said = []
            for position in positions:
                dated = dialogue.messages[position].created_at
                moment = dated or moment + TICK
                # A lone undated message may well be said anew; anything else, posted again, is the same transcript.
                said.append(_utterance(dialogue, position, moment, resent=bool(dated) or len(dialogue.spoken) > 1))
            fields = {"id": new_id(), "source": "transcript", "anchors": dialogue.anchors(positions[0])}
            words = {"utterances": tuple(said), "set_up": dialogue.set_up, "redaction": REDACTION_VERSION}
            yield self.model_copy(update=fields | words)


def erasure_key(owner: Owner, part: object, agent_id: str | None) -> str:
    return digest(owner.key, part, agent_id)


def _utterance(dialogue: Dialogue, position: int, said_at: datetime, *, resent: bool) -> Utterance:
    message = dialogue.messages[position]
    return Utterance(
        role="user" if message.role == "user" else "assistant",
        content=dialogue.redacted(position),
        speaker=message.name and redact(message.name),
        said_at=said_at,
        fingerprint=dialogue.fingerprint(position),
        resent=resent,
        has_unknown_author=message.author == "unknown",
    )
