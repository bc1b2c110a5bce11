"""Refuses a call that would add to the memory of a user who has paused learning, or has no room."""

from collections.abc import Sequence

from gateway.errors import ApiError
from gateway.runtime.services import Services
from memory_core import Owner
from memory_core.store.accounts import Allowance


def require_room(services: Services, owner: Owner, texts: Sequence[str]) -> None:
    """Refuses new memories before any work is done on them, if the user has paused learning or has no room."""
    services.quota.check(require_unpaused(services, owner), len(texts), sum(map(len, texts)))


def require_unpaused(services: Services, owner: Owner) -> Allowance:
    if (allowance := services.allowance_of(owner)).pause != "none":
        raise ApiError.paused()
    return allowance


def require_room_to_change(services: Services, owner: Owner, memories: int, characters: int) -> None:
    """Putting a memory right is allowed under a pause, and making one shorter is allowed past a limit."""
    if characters > 0:
        services.quota.check(services.allowance_of(owner), memories, characters)
