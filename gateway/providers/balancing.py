"""A model with several entries in `model_list`, or with fallbacks.

LiteLLM's Router chooses among the entries and cools down those that fail. The calls stay ours, since each API is
put to each provider in its own way, and a refusal must reach the app as the provider wrote it.
"""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gateway.errors import ApiError
from gateway.providers.base import Answer, Call, Provider
from gateway.providers.library import litellm
from gateway.runtime import metrics
from gateway.settings import ListedModel, RouterSettings

log = logging.getLogger(__name__)

SHARES = ("order", "rpm", "tpm", "weight")  # what an entry's `litellm_params` may say to the Router
# These, and 5xx, are the provider's fault. Any other refusal is of the request, and another entry would repeat it.
_PROVIDERS_FAULT = (401, 403, 404, 408, 429)


@dataclass(frozen=True, slots=True)
class Deployment:
    position: int  # in `model_list`
    provider: Provider


class Balancer:
    def __init__(self, listed: Sequence[ListedModel], settings: RouterSettings) -> None:
        self._listed = listed
        self._settings = settings

    async def choose(self, untried: Sequence[Deployment]) -> Deployment | None:
        """The Router's choice among one model's entries; None if it is cooling all that are left."""
        by_id = {str(deployment.position): deployment for deployment in untried}
        group = self._group_of(untried[0].position)
        with suppress(ValueError):  # its way of saying that none is available
            if chosen := by_id.get((await self._router.select(group))["model_info"]["id"]):
                return chosen
        cooling = {entry[0] for entry in self._router.health().cooldowns.get_active_cooldowns(list(by_id), None)}
        ready = (deployment for key, deployment in by_id.items() if key not in cooling)
        return min(ready, key=lambda other: self._shares(other.position).get("order", 0), default=None)

    def blame(self, deployment: Deployment, status: int) -> None:
        metrics.FAILOVERS.inc()
        log.warning("entry %d of model_list failed with status %d", deployment.position, status)
        failure = litellm().APIError(status, "it failed", "openai", "entry")  # the Router counts only its own kinds
        self._router.health().record_failure(str(deployment.position), failure, status)

    @cached_property
    def _router(self) -> Any:
        """It is told each entry's share, and no name, address or key: it calls nobody."""
        entries = [
            {
                "model_name": self._group_of(position),
                "litellm_params": {"model": "openai/entry", "api_key": "none"} | self._shares(position),
                "model_info": {"id": str(position)},
            }
            for position in range(len(self._listed))
        ]
        return litellm().Router(model_list=entries, **self._settings.model_dump(exclude={"fallbacks"}))

    def _group_of(self, position: int) -> str:
        return f"group-{[entry.model_name for entry in self._listed].index(self._listed[position].model_name)}"

    def _shares(self, position: int) -> dict[str, Any]:
        return self._listed[position].litellm_params.model_dump(include=set(SHARES), exclude_none=True)


class Balanced:
    """Tries a model's entries, then each fallback's, until one accepts. Once a reply has begun, it stays with it."""

    def __init__(self, balancer: Balancer, groups: Sequence[Sequence[Deployment]]) -> None:
        self._balancer = balancer
        self._groups = groups
        self.uses_apps_key = all(entry.provider.uses_apps_key for group in groups for entry in group)

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[Answer]:
        left = sum(map(len, self._groups))
        async for deployment in self._in_turn():
            left -= 1
            async with AsyncExitStack() as cleanup:
                try:
                    answer = await cleanup.enter_async_context(deployment.provider.open(call))
                except ApiError as error:
                    if self._has_failed(deployment, error.status) and left:
                        continue
                    raise
                if not (self._has_failed(deployment, answer.status) and left):
                    yield answer
                    return

    async def _in_turn(self) -> AsyncIterator[Deployment]:
        """Those that are cooling down come last: a doubtful provider is better than none."""
        cooling: list[Deployment] = []
        for untried in map(list, self._groups):
            while untried and (chosen := await self._balancer.choose(untried)):
                untried.remove(chosen)
                yield chosen
            cooling += untried
        for deployment in cooling:
            yield deployment

    def _has_failed(self, deployment: Deployment, status: int) -> bool:
        if has_failed := status >= 500 or status in _PROVIDERS_FAULT:
            self._balancer.blame(deployment, status)
        return has_failed
