"""The `apps` key of the configuration."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import Field, model_validator

from memory_core.arguments import Name, Strict

Phrase = Annotated[str, Field(min_length=1)]


class TextShape(Strict):
    """A text that `starts` so and `contains` all of these, in any case.

    With `app`, it counts only in a request whose User-Agent, or the opening of whose instructions, has that phrase.
    """

    starts: Phrase | None = None
    contains: list[Phrase] = Field(default_factory=list)
    app: Phrase | None = None

    @model_validator(mode="after")
    def _has_a_shape(self) -> Self:
        if not self.starts and not self.contains:
            raise ValueError("a rule needs `starts` or `contains`")
        return self


class Chore(TextShape):
    """The shape of a chore's question, or of one of its system messages."""

    role: Literal["user", "system"] = "user"


class Quote(TextShape):
    """An app's text that passes on the user's words, which stand `after` one phrase and `before` another."""

    after: Phrase
    before: Phrase | None = None


class Preamble(Strict):
    """An app's own text: from a line that `starts` so, through `ends` or with none to the end of the message."""

    starts: Phrase
    ends: Phrase | None = None
    app: Phrase | None = None


class ProjectMark(Strict):
    """Where an app shows its project: from `starts` to `ends`, in a header or `after` some words of a message."""

    shows: Literal["folder", "root", "slug", "remote", "outline", "files"] = "folder"
    role: Literal["user", "system"] = "system"
    header: Name | None = None
    after: Phrase | None = None
    starts: Phrase
    ends: Phrase = "\n"


class Rules(Strict):
    """They are phrases and not patterns, so that no rule can make a request slow."""

    user_headers: list[Name] = Field(default_factory=list)
    conversation_headers: list[Name] = Field(default_factory=list)
    temporary_ids: list[Phrase] = Field(default_factory=list)
    chat_id_fields: list[Name] = Field(default_factory=list)
    temporary_marks: dict[Name, Phrase] = Field(default_factory=dict)
    chore_headers: list[Name] = Field(default_factory=list)
    chores: list[Chore] = Field(default_factory=list)
    wrapper_tags: list[Annotated[Name, Field(pattern=r"^[\w:.-]+$")]] = Field(default_factory=list)
    separators: list[Phrase] = Field(default_factory=list)
    preambles: list[Preamble] = Field(default_factory=list)
    prompts: list[TextShape] = Field(default_factory=list)
    results: list[TextShape] = Field(default_factory=list)
    asides: list[TextShape] = Field(default_factory=list)
    summaries: list[TextShape] = Field(default_factory=list)
    summary_ends: list[Phrase] = Field(default_factory=list)
    quotes: list[Quote] = Field(default_factory=list)
    typed_tags: list[Name] = Field(default_factory=list)
    command_tags: list[Name] = Field(default_factory=list)
    command_outputs: list[Phrase] = Field(default_factory=list)
    interruptions: list[Phrase] = Field(default_factory=list)
    steerable_apps: list[Phrase] = Field(default_factory=list)
    quoting_apps: list[Phrase] = Field(default_factory=list)
    tool_words: list[Phrase] = Field(default_factory=list)
    result_words: list[Phrase] = Field(default_factory=list)
    envelope_marks: list[Phrase] = Field(default_factory=list)
    sender_fields: list[Name] = Field(default_factory=list)
    id_fields: list[Name] = Field(default_factory=list)
    text_fields: list[Name] = Field(default_factory=list)
    group_marks: list[Name] = Field(default_factory=list)
    project_marks: list[ProjectMark] = Field(default_factory=list)

    @property
    def app_names(self) -> set[str]:
        """The phrases by which some rule knows its app."""
        listed = (self.chores, self.preambles, self.prompts, self.results, self.asides, self.summaries, self.quotes)
        return {*(rule.app for rules in listed for rule in rules if rule.app), *self.steerable_apps, *self.quoting_apps}

    def is_temporary_id(self, chat_id: object) -> bool:
        return isinstance(chat_id, str) and chat_id.strip().startswith(tuple(self.temporary_ids))


BUILT_IN = Rules.model_validate(yaml.safe_load(Path(__file__).with_name("rules.yaml").read_bytes()))


class AppSettings(Rules):
    # `system` rewrites the whole block in the system prompt on each turn, at the price of the provider's cache.
    recalled_turns: Literal["system", "latest_user_message"] = "latest_user_message"
    shared_objects: list[Name] = Field(default_factory=list)  # Ids at the provider that any user may attach.

    @cached_property
    def rules(self) -> Rules:
        """The built-in rules, then the operator's."""
        both = ((name, known, getattr(self, name)) for name, known in BUILT_IN)
        return Rules(**{name: known | own if isinstance(own, dict) else known + own for name, known, own in both})
