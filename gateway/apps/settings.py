"""The `apps` key of the configuration."""

from pydantic import Field

from memory_core.arguments import Name, Strict


class AppSettings(Strict):
    user_headers: list[Name] = Field(default_factory=list)
