"""The operator's policy: for all requests, for a tenant's and for a key's; and what a caller may choose under it."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field

from memory_core import Policy
from memory_core.arguments import Budget, Name

Mode: TypeAlias = Literal["on", "read", "write", "off"]


def _as_word(given: object) -> object:
    """YAML reads a bare `on` or `off` as true or false."""
    return ("on" if given else "off") if isinstance(given, bool) else given


class RequestPolicy(Policy):
    """`mode` and `budget` stand for the headers X-Memory and X-Memory-Budget."""

    mode: Annotated[Mode, BeforeValidator(_as_word)] = "on"
    budget: Budget | None = None
    caller_may_override: bool = True

    def under(self, narrower: "RequestPolicy | None") -> Self:
        """What a narrower policy sets holds, but it can only add to what is never kept."""
        if narrower is None:
            return self
        given = {name: getattr(narrower, name) for name in narrower.model_fields_set}
        added = {"never_keep": self.never_keep | narrower.never_keep, "mask": self.mask | narrower.mask}
        return self.model_copy(update=given | added | {"patterns": self.patterns | narrower.patterns})

    def mode_for(self, asked: Mode | None) -> Mode:
        """A caller who may not override can still ask for less, so that nothing marked `off` is ever stored."""
        if asked is None or self.caller_may_override:
            return asked or self.mode
        return asked if self.mode in ("on", asked) else self.mode if asked == "on" else "off"

    def budget_for(self, asked: int | None) -> int | None:
        return asked if asked is not None and self.caller_may_override else self.budget


class Policies(RequestPolicy):
    tenants: dict[Name, RequestPolicy] = Field(default_factory=dict)

    def of(self, tenant: str) -> RequestPolicy:
        return self.under(self.tenants.get(tenant))
