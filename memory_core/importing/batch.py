"""What every import comes down to: checked, redacted batches. They pass over HTTP, so new fields need defaults."""

import re
from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from memory_core.arguments import MAX_HITS, MAX_REMARK, MAX_TAGS, Metadata, Moment, Name, Share, Strict, Text, Timezone
from memory_core.intent import Intent
from memory_core.language.redaction import redact, redact_values
from memory_core.model import Alert, Role, Signal, State, Visibility, digest

MAX_ITEMS = 1000  # of one kind in a batch
MAX_LISTED = 1000  # unreadable records that a report names

_PLAIN_ID = re.compile(r"[!~]?[0-9A-Za-z][\w.-]{0,100}", re.ASCII)


def _redacted(value: object, info: ValidationInfo) -> object:
    """A validation's context is a text that has been redacted already."""
    return redact(value) if isinstance(value, str) and value is not info.context else value


def _usable_id(value: object) -> object:
    """An id goes into paths and logs, so an odd one is replaced, in the same way wherever it stands."""
    if not isinstance(value, str | int):
        return value
    return str(value) if _PLAIN_ID.fullmatch(str(value)) else digest(value)


Id = Annotated[str, BeforeValidator(_usable_id)]
Label = Annotated[Name, BeforeValidator(_redacted)]
Remark = Annotated[str, Field(max_length=2 * MAX_REMARK), BeforeValidator(_redacted)]
Values = Annotated[Metadata, AfterValidator(redact_values)]
Count = Annotated[int, Field(ge=0, le=2**30)]
Amount = Annotated[float, Field(ge=0, le=2**30)]


class Item(Strict):
    model_config = ConfigDict(extra="ignore")  # an export also has what is derived, such as a link's strength


class IntentCorrection(Item):
    target: Intent
    on: bool
    at: Moment


class ImportedMemory(Item):
    """A memory. A `restored` one comes from our own export, so whatever it asked for has been done already."""

    id: Id
    content: Annotated[Text, BeforeValidator(_redacted)]
    role: Role = "note"
    kind: Label | None = None
    created_at: Moment | None = None
    stored_at: Moment | None = None
    timezone: Timezone | None = None
    speaker: Label | None = None
    conversation_id: Name | None = None
    agent_id: Name | None = None
    project_id: Name | None = None
    visibility: Visibility = "local"
    source: Label = "import"
    provenance: Remark | None = None
    category: Label | None = None
    tags: Annotated[tuple[Label, ...], Field(max_length=MAX_TAGS)] | None = None
    metadata: Values = Field(default_factory=dict)
    importance: Share | None = None
    full_importance: Share | None = None
    rated_by: Literal["rule", "helper", "caller"] = "rule"
    pinned: bool = False
    state: State = "active"
    replaced_by: Id | None = None
    uses: Count = 0
    used_at: Moment | None = None
    follows: Id | None = None
    sources: tuple[Id, ...] = ()
    restored: bool = False
    fingerprint: Id | None = None
    topic: Id | None = None
    verdicts: tuple[IntentCorrection, ...] = ()


class StatedFact(Item):
    """A fact that a turn still stated, or had ended, when the export was made."""

    predicate: Label
    words: Annotated[str, BeforeValidator(_redacted)]
    position: Count | None = None  # of its claim in the turn
    ended: bool = False


class SparedFacts(Item):
    """What a request to forget left standing in one of the turns that it hid."""

    request: Id
    memory_id: Id
    facts: tuple[StatedFact, ...]


class ExportedSwitch(Item):
    """`turns` are those from whose ids the target's may derive. `rule` or `value` is what it was a switch for."""

    target: Id
    on: bool
    at: Moment
    memory_id: Id
    turns: tuple[Id, ...] = ()
    rule: str = ""
    value: str = ""


class ExportedFiring(Item):
    id: Id
    signal: Signal
    trigger: Label
    at: Moment
    memory_id: Id
    targets: tuple[Id, ...] = ()


class ExportedReport(Item):
    """`vector` is the question's, in hexadecimal."""

    memory_id: Id
    helped: Share
    at: Moment
    agent_id: Name | None = None
    recall_id: Id | None = None
    reason: Remark | None = None
    metadata: Values = Field(default_factory=dict)
    model: Name | None = None
    vector: Annotated[str, Field(pattern="^([0-9a-f]{4})+$")] | None = None


class ExportedLink(Item):
    first: Id
    second: Id
    together: Count = 0
    helped: Amount = 0
    failed: Amount = 0
    used_at: Moment


class ExportedLine(Item):
    id: Id
    start: Count
    stop: Count
    times: Count = 1
    score: float = 0
    reasons: tuple[Id, ...] = ()
    outdated: tuple[Id, ...] = ()


class ExportedBriefing(Item):
    rules: tuple[Id, ...] = ()
    profile: tuple[Id, ...] = ()
    facts: tuple[Id, ...] = ()
    alert: Alert | None = None
    cautions: bool = False
    sources: tuple[Id, ...] = ()


class ExportedRecall(Item):
    id: Id
    at: Moment
    agent_id: Name | None = None
    project_id: Name | None = None
    conversation_id: Name | None = None
    request: Id | None = None
    shown: tuple[ExportedLine, ...] = Field(default=(), max_length=10 * MAX_HITS)
    briefing: ExportedBriefing = ExportedBriefing()
    rollout: float = Field(default=100, ge=0, le=100)
    is_shadow: bool = False
    failure: Name | None = None
    helped: float | None = Field(default=None, ge=0, le=1)


Anchors = Annotated[tuple[tuple[Id, Id], ...], Field(min_length=1, max_length=10)]


class ExportedVerdict(Item):
    """A merge, split, confirmation or rejection. Each entity is known by turns that name it, and a mark of the name."""

    id: Id
    ruling: Literal["merged", "split", "confirmed", "rejected"]
    first: Anchors
    second: Anchors
    predicate: Label | None = None
    confidence: Share
    agent_id: Name | None = None
    run_id: Id | None = None
    holds_from: Moment


class InnerRecord(Item):
    """A record of a user within the one whose export it is. `kind` names its list in a `Batch` of that user."""

    user: Name
    kind: Label
    item: dict[str, Any]


class Batch(Strict):
    """A part of an import. Memories come in earlier batches than whatever refers to them."""

    memories: list[ImportedMemory] = Field(default=[], max_length=MAX_ITEMS)
    spared: list[SparedFacts] = Field(default=[], max_length=MAX_ITEMS)
    firings: list[ExportedFiring] = Field(default=[], max_length=MAX_ITEMS)
    switches: list[ExportedSwitch] = Field(default=[], max_length=MAX_ITEMS)
    feedback: list[ExportedReport] = Field(default=[], max_length=MAX_ITEMS)
    links: list[ExportedLink] = Field(default=[], max_length=MAX_ITEMS)
    verdicts: list[ExportedVerdict] = Field(default=[], max_length=MAX_ITEMS)
    recalls: list[ExportedRecall] = Field(default=[], max_length=MAX_ITEMS)
    within: list[InnerRecord] = Field(default=[], max_length=MAX_ITEMS)


class Unreadable(BaseModel):
    position: str
    reason: str


class ImportReport(BaseModel):
    format: str = ""
    imported: int = Field(default=0, description="Turns, notes and summaries that were added.")
    known: int = Field(default=0, description="Those that are here already.")
    deleted: int = Field(default=0, description="Those that were here and have been deleted, and so stay out.")
    excluded: int = Field(default=0, description="Those of which the policy lets nothing be kept.")
    skipped: int = Field(default=0, description="System, tool, hidden and empty messages.")
    temporary: int = Field(default=0, description="Chats left out because their app had marked them as temporary.")
    restored: dict[str, int] = Field(default={}, description="What else our own export added, by kind.")
    warnings: list[str] = []
    unreadable: int = 0
    errors: list[Unreadable] = Field(default=[], description=f"The first {MAX_LISTED} unreadable records.")

    def fault(self, position: str, reason: str) -> None:
        self.unreadable += 1
        if len(self.errors) < MAX_LISTED:
            self.errors.append(Unreadable(position=redact(position), reason=redact(reason)))

    def count_in(self, part: "ImportReport") -> None:
        self.imported += part.imported
        self.known += part.known
        self.deleted += part.deleted
        self.excluded += part.excluded
        self.restored = dict(Counter(self.restored) + Counter(part.restored))


def plain(item: Item) -> dict[str, Any]:
    return item.model_dump(mode="json", exclude_defaults=True)
