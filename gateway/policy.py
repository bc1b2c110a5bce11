"""The operator's policy: for all requests, for a tenant's and for a key's; and what a caller may choose under it."""

import re
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field

from memory_core import Owner, Policy
from memory_core.arguments import Budget, Name

Mode: TypeAlias = Literal["on", "read", "write", "off"]


def _as_word(given: object) -> object:
    """YAML reads a bare `on` or `off` as true or false."""
    return ("on" if given else "off") if isinstance(given, bool) else given


def _as_percentage(given: object) -> float:
    """The sign is needed, since a bare 0.1 could be meant either way."""
    text = {"shadow": "0%", "all": "100%"}.get(str(given), str(given))
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)? ?%", text) or float(text[:-1]) > 100:
        raise ValueError("must be shadow, all, or a percentage of the users from 0% to 100%, such as 10%")
    return float(text[:-1])


class RequestPolicy(Policy):
    mode: Annotated[Mode, BeforeValidator(_as_word)] = "on"  # What holds for a request with no `X-Memory`.
    budget: Budget | None = None  # Takes the place of `memory.budget`.
    caller_may_override: bool = True  # If false, `X-Memory-Budget` is ignored and `X-Memory` can only ask for less.
    # Who is given memory: `shadow`, a percentage of the users such as `10%`, or `all`.
    rollout: Annotated[float, BeforeValidator(_as_percentage)] = Field(default="all", validate_default=True)

    def under(self, narrower: "RequestPolicy | None") -> Self:
        """What a narrower policy sets holds, but it can only add to what is never kept."""
        if narrower is None:
            return self
        given = {name: getattr(narrower, name) for name in narrower.model_fields_set}
        added = {"never_keep": self.never_keep | narrower.never_keep, "mask": self.mask | narrower.mask}
        patterns = dict(self.patterns)
        for name, pattern in narrower.patterns.items():
            free_name = name
            while patterns.setdefault(free_name, pattern) != pattern:  # to reuse a name must not undo the wider pattern
                free_name += "+"
        return self.model_copy(update=given | added | {"patterns": patterns})

    def mode_for(self, asked: Mode | None) -> Mode:
        """A caller who may not override can still ask for less, so that nothing marked `off` is ever stored."""
        if asked is None or self.caller_may_override:
            return asked or self.mode
        return asked if self.mode in ("on", asked) else self.mode if asked == "on" else "off"

    def budget_for(self, asked: int | None) -> int | None:
        return asked if asked is not None and self.caller_may_override else self.budget

    def holds_out(self, owner: Owner | None) -> bool:
        """A user's hash gives them a fixed place in line, so every node agrees, and a higher percentage only adds."""
        return owner is not None and int(owner.key[:8], 16) / 16**8 * 100 >= self.rollout


class Policies(RequestPolicy):
    tenants: dict[Name, RequestPolicy] = Field(default_factory=dict)  # Overrides the keys above, by tenant.

    def of(self, tenant: str) -> RequestPolicy:
        return self.under(self.tenants.get(tenant))
