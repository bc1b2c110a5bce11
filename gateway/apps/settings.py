"""The `apps` key of the configuration."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import Field, model_validator

from memory_core.arguments import Name, Strict

Phrase = Annotated[str, Field(min_length=1)]


class Chore(Strict):
    """A request is a chore if its question, or a system message, `starts` so and `contains` all of these."""

    role: Literal["user", "system"] = "user"
    starts: Phrase | None = None
    contains: list[Phrase] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_a_shape(self) -> Self:
        if not self.starts and not self.contains:
            raise ValueError("a chore needs `starts` or `contains`")
        return self


class Preamble(Strict):
    """An app's own text: from a line that `starts` so, through `ends` or with none to the end of the message."""

    starts: Phrase
    ends: Phrase | None = None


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
    project_marks: list[ProjectMark] = Field(default_factory=list)

    def is_temporary_id(self, chat_id: object) -> bool:
        return isinstance(chat_id, str) and chat_id.strip().startswith(tuple(self.temporary_ids))


BUILT_IN = Rules.model_validate(yaml.safe_load(Path(__file__).with_name("rules.yaml").read_bytes()))


class AppSettings(Rules):
    recalled_turns: Literal["system", "latest_user_message"] = "latest_user_message"
    shared_objects: list[Name] = Field(default_factory=list)

    @cached_property
    def rules(self) -> Rules:
        """The built-in rules, then the operator's."""
        both = ((name, known, getattr(self, name)) for name, known in BUILT_IN)
        return Rules(**{name: known | own if isinstance(own, dict) else known + own for name, known, own in both})
