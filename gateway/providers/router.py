"""Picks the provider for a model's name.

Among several entries or fallbacks, LiteLLM's Router chooses, and cools down those that fail. The calls stay ours, since
each API is put to each provider in its own way, and a refusal must reach the app as the provider wrote it.
"""

import logging
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from gateway.errors import ApiError
from gateway.providers.base import Call, Provider, ProviderAnswer
from gateway.providers.bridges import BridgedUpstream, Claude
from gateway.providers.library import litellm
from gateway.providers.relay import Connections, Relay, apps_key_for
from gateway.providers.translator import Translator
from gateway.runtime import metrics
from gateway.settings import ListedModel, RouterSettings, Settings
from gateway.wire import Json

log = logging.getLogger(__name__)

SHARES = ("order", "rpm", "tpm", "weight")  # what an entry's `litellm_params` may say to the Router
# These, and 5xx, are the provider's fault. Any other refusal is of the request, and another entry would repeat it.
_PROVIDERS_FAULT = (401, 403, 404, 408, 429)

# What a wildcard may stand for. Some providers put the model's name into a URL, with the gateway's key on it.
_MODEL_NAME = r"((?!.*\.\.)[\w.:@/+-]{1,200})"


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


class Failover:
    """Tries a model's entries, then each fallback's, until one accepts. Once a reply has begun, it stays with it."""

    def __init__(self, balancer: Balancer, groups: Sequence[Sequence[Deployment]]) -> None:
        self._balancer = balancer
        self._groups = groups
        self.uses_apps_key = all(entry.provider.uses_apps_key for group in groups for entry in group)

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[ProviderAnswer]:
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


class ListedMatch(NamedTuple):
    """An entry of `model_list`, and LiteLLM's parameters for it with any wildcard filled in."""

    position: int
    entry: ListedModel
    params: Json


class Providers:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.provider_timeout_seconds
        self._is_keyless = not settings.keys
        self._connections = Connections(settings)
        self.relay = Relay(settings.upstream, settings, self._connections) if settings.upstream else None
        self._upstream = (
            BridgedUpstream(self.relay, settings.upstream.base_url, self._timeout)
            if self.relay and settings.upstream
            else None
        )
        self._models = Models(settings.model_list)
        self._balancer = Balancer(settings.model_list, settings.router_settings)
        self._fallbacks = {name: after for rule in settings.router_settings.fallbacks for name, after in rule.items()}

    def serving(self, model: str, headers: Mapping[str, str]) -> Provider:
        if matches := self._models.matching(model):
            names = dict.fromkeys([model, *self._fallbacks_of(model, matches)])
            if len(names) == len(matches) == 1:
                return self._listed(matches[0].params, headers)
            return Failover(self._balancer, [self._deployments(name, headers) for name in names])
        if self._upstream is None:
            message = f"the model {model[:100]!r} is not in the gateway's model_list, and it has no upstream"
            raise ApiError(404, message, "model_not_found")
        return self._upstream

    async def close(self) -> None:
        await self._connections.close()

    def _fallbacks_of(self, model: str, matches: list[ListedMatch]) -> list[str]:
        own = [name for match in matches for name in match.entry.litellm_params.fallbacks]
        rules = (self._fallbacks.get(name) for name in (model, matches[0].entry.model_name, "*"))
        return own or next(filter(None, rules), [])

    def _deployments(self, model: str, headers: Mapping[str, str]) -> list[Deployment]:
        matches = self._models.matching(model)
        return [Deployment(match.position, self._listed(match.params, headers)) for match in matches]

    def _listed(self, params: Json, headers: Mapping[str, str]) -> Provider:
        apps_key = apps_key_for(params, headers) if self._is_keyless else None
        params = params | {"api_key": apps_key} if apps_key else params
        routed = Translator(params, self._timeout, uses_apps_key=bool(apps_key))
        return Claude(params, self._timeout, self._connections, routed) if Claude.can_serve(params) else routed


class Models:
    """`model_list`, in which an exact name wins over a wildcard, and a longer wildcard over a shorter."""

    def __init__(self, listed: list[ListedModel]) -> None:
        names = sorted(dict.fromkeys(entry.model_name for entry in listed), key=lambda name: ("*" in name, -len(name)))
        self._groups = [
            (_pattern(name), [(position, entry) for position, entry in enumerate(listed) if entry.model_name == name])
            for name in names
        ]

    def matching(self, model: str) -> list[ListedMatch]:
        """All the entries of the `model_name` that fits best."""
        for pattern, entries in self._groups:
            if found := pattern.fullmatch(model):
                return [ListedMatch(position, entry, _params(entry, found.groups())) for position, entry in entries]
        return []

    def params_for(self, model: str) -> Json | None:
        return next((match.params for match in self.matching(model)), None)


def _params(entry: ListedModel, wildcards: tuple[str, ...]) -> Json:
    target = entry.litellm_params.model
    for part in wildcards:
        target = target.replace("*", part, 1)
    return entry.litellm_params.model_dump(exclude={"fallbacks", *SHARES}) | {"model": target}


def _pattern(model_name: str) -> re.Pattern[str]:
    return re.compile(_MODEL_NAME.join(map(re.escape, model_name.split("*"))), re.ASCII)
