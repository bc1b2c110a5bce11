"""Checks what callers pass in, so that a bad argument is refused by name before anything is touched."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar
from zoneinfo import ZoneInfo

import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from memory_core.errors import InvalidInputError
from memory_core.language.text import storable
from memory_core.model import Scope, Viewer, Visibility, digest

Model = TypeVar("Model", bound=BaseModel)

MAX_NAME_LENGTH = 256
MAX_BUDGET = 100_000
MAX_HITS = 1000
MAX_TAGS = 64
MAX_REMARK = 4000
MAX_METADATA = 65_536  # characters, as JSON
MAX_METADATA_DEPTH = 32


def _known_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("is not an IANA time zone such as Europe/Vienna") from None
    return name


def _moment(value: datetime) -> datetime:
    if not 1000 <= value.year <= 9000:
        raise ValueError("must lie between the years 1000 and 9000")
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def text_of(content: object) -> object:
    """The text of a message's content, which may be absent or a list of parts."""
    if isinstance(content, list):
        texts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
        return "\n".join(text for text in texts if isinstance(text, str))
    return "" if content is None else content


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


def _small_json(value: dict[str, Any]) -> dict[str, Any]:
    if nests_deeper(value, MAX_METADATA_DEPTH):
        raise ValueError(f"must not nest deeper than {MAX_METADATA_DEPTH} levels")
    try:
        size = len(json.dumps(value, allow_nan=False, ensure_ascii=False))
    except (TypeError, ValueError):
        raise ValueError("must hold only JSON values") from None
    if size > MAX_METADATA:
        raise ValueError(f"must not exceed {MAX_METADATA} characters as JSON")
    return value


def _usable_pattern(pattern: str) -> str:
    try:
        if regex.search(pattern, ""):
            raise ValueError("matches the empty text, and so would match everywhere")
    except regex.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


def _as_one_error(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("must be true, false or a number from 0 to 1") from None


def nests_deeper(value: object, levels: int) -> bool:
    """Whether a JSON value has more than so many levels of arrays and objects."""
    layer = [value]
    for _ in range(levels):
        inner = (item.values() if isinstance(item, dict) else item for item in layer if isinstance(item, _CONTAINERS))
        if not (layer := [item for items in inner for item in items if isinstance(item, _CONTAINERS)]):
            return False
    return True


_CONTAINERS = (dict, list, tuple)

Text = Annotated[str, AfterValidator(_not_blank), AfterValidator(storable)]
Metadata = Annotated[dict[str, Any], AfterValidator(_small_json)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")]
Timezone = Annotated[Name, AfterValidator(_known_timezone)]
Moment = Annotated[datetime, AfterValidator(_moment)]
Share = Annotated[float, Field(ge=0, le=1)]
Budget = Annotated[int, Field(ge=0, le=MAX_BUDGET)]
Category = Literal["name", "age", "home", "work", "health", "family", "beliefs", "money", "contact"]


class Strict(BaseModel):
    """A model in which an unknown field is an error, because it is most likely a misspelt one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Said(Strict):
    """One message of a transcript. With a `name`, "I" is that speaker. A time without a zone is in UTC."""

    model_config = ConfigDict(extra="ignore", from_attributes=True)  # chat messages carry all sorts of other fields

    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    content: Annotated[str, BeforeValidator(text_of)] = ""
    name: Annotated[Name | None, BeforeValidator(lambda name: name or None)] = None
    created_at: Moment | None = None


class Identity(Strict):
    namespace: Name
    user: Name
    agent_id: Name | None = None
    project_id: Name | None = None


class Policy(Strict):
    """What may be kept and recalled. `patterns` are regular expressions, each under a name by which it is counted."""

    rules: bool = True  # Whether the user's standing instructions are given to the model.
    profile: bool = True  # Whether every block has the profile. Without it, a fact still goes to a request about it.
    replies: bool = True  # Whether the model's replies are stored and recalled.
    never_keep: frozenset[Category] = frozenset()  # The categories of which no sentence is kept.
    # Your own regular expressions, by name. Their matches become `[REDACTED]`.
    patterns: dict[Name, Annotated[str, AfterValidator(_usable_pattern)]] = Field(default_factory=dict)
    mask: frozenset[Literal["email", "phone", "address"]] = frozenset()  # What else becomes `[REDACTED]`.

    def gives(self, part: str) -> bool:
        """Whether a block may have this part."""
        return self.rules if part == "rule" else self.profile or part != "profile"

    @property
    def cuts_words(self) -> bool:
        return bool(self.never_keep or self.patterns or self.mask)

    @property
    def keeps_less(self) -> bool:
        return self.cuts_words or not self.replies

    @property
    def needs_reader(self) -> bool:
        return bool(self.never_keep) or "address" in self.mask

    @property
    def digest(self) -> str | None:
        """Equal for policies that allow the same. None for one that allows everything."""
        if not self.keeps_less and self.rules and self.profile:
            return None
        lists = map(sorted, (self.never_keep, self.patterns.values(), self.mask))
        return digest(self.rules, self.profile, self.replies, *lists)


NO_POLICY = Policy()


class Occasion(Strict):
    """Where a request is made: by which agent, in which project, conversation and time zone, and with how much room."""

    agent_id: Name | None = None
    project_id: Name | None = None
    conversation_id: Name | None = None
    timezone: Timezone | None = None
    budget: Budget | None = None
    policy: Policy = Field(default_factory=lambda: NO_POLICY, exclude=True)

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.agent_id, self.project_id)


class Labels(Strict):
    """What may be said of a memory beside its words. Category, tags and importance are worked out unless given."""

    kind: Name | None = None
    category: Name | None = None
    tags: Annotated[list[Name], Field(max_length=MAX_TAGS)] | None = None
    metadata: Metadata | None = None
    importance: Share | None = None
    visibility: Visibility | None = None
    source: Name | None = None
    provenance: Annotated[str, Field(max_length=MAX_REMARK)] | None = None


class Note(Labels):
    """Something to remember. `context` helps to label it, and is not stored."""

    content: Text
    context: Annotated[str, Field(max_length=MAX_METADATA)] | Metadata | None = None
    created_at: Moment | None = None
    conversation_id: Name | None = None
    timezone: Timezone | None = None


class Edit(Labels):
    """Changes to a memory; what is left out stays as it is."""

    content: Text | None = None


class Search(Strict):
    """`metadata_filter` wants each of its keys equal. `context` is what was being talked about."""

    query: Text
    limit: int = Field(default=10, ge=1, le=MAX_HITS)
    kind: Name | None = None
    kinds: Annotated[list[Name], Field(min_length=1)] | None = None
    metadata_filter: Metadata | None = None
    min_score: Share = 0
    min_importance: Share = 0
    scope: Scope = "merged"
    context: str | None = None
    timezone: Timezone | None = None


class Feedback(Strict):
    """On the memories `ids`, or on all that `recall_id` showed. It counts for like questions only."""

    ids: Annotated[list[Name], Field(min_length=1, max_length=MAX_HITS)] | None = None
    recall_id: Name | None = None
    helped: Annotated[StrictBool | Annotated[Share, Field(strict=True)], WrapValidator(_as_one_error)]
    query: Text | None = None
    reason: Annotated[str, Field(max_length=MAX_REMARK)] | None = None
    metadata: Metadata | None = None

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.ids is None and self.recall_id is None:
            raise ValueError("give ids or recall_id")
        return self


class Amendment(Strict):
    value: Annotated[Text, Field(max_length=300)] | None = None  # no line of a block is longer


class Question(Strict):
    question: Annotated[Text, Field(max_length=MAX_REMARK)]


class IntentVerdict(Strict):
    memory_id: Name
    intent: Name
    holds: StrictBool


def describe(errors: Iterable[Mapping[str, Any]], within: str = "") -> str:
    """Pydantic's errors as one sentence that names each field, and never repeats its value."""
    faults = []
    for error in list(errors)[:5]:
        path = ".".join(str(part)[:80] for part in (within, *error["loc"]) if part != "")
        reason = "is not a known key" if error["type"] == "extra_forbidden" else error["msg"]
        reason = reason.removeprefix("Value error, ")
        faults.append(f"{path}: {reason}" if path else reason)
    return "; ".join(faults)


@contextmanager
def checked(argument: str = "") -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InvalidInputError(describe(error.errors(), argument)) from None


def from_arguments(model: type[Model], arguments: Mapping[str, Any]) -> Model:
    """Checks those of a function's `locals()` that are the model's fields."""
    with checked():
        return model.model_validate({name: arguments[name] for name in model.model_fields})


def require(holds: object, argument: str, what: str) -> None:
    if not holds:
        raise InvalidInputError(f"{argument}: must be {what}")
