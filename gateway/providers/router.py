"""Picks the provider for a model's name.

Among several entries or fallbacks, LiteLLM's Router chooses, and cools down those that fail. The calls stay ours, since
each API is put to each provider in its own way, and a refusal must reach the app as the provider wrote it.
"""

import logging
import re
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cached_property
from typing import Any

from gateway.errors import ApiError
from gateway.providers.base import Call, Provider, ProviderAnswer
from gateway.providers.bridges import BridgedUpstream, Claude
from gateway.providers.library import address_of, litellm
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
_OLLAMA = re.compile(r"ollama|:11434\b|^\S+:\S+ ")  # its name, its port, or a model's tag as in "qwen3:8b"


class Balancer:
    """An entry is known by its position in `model_list`."""

    def __init__(self, listed: Sequence[ListedModel], settings: RouterSettings) -> None:
        self._listed = listed
        self._settings = settings

    async def choose(self, untried: Collection[int]) -> int | None:
        """The Router's choice among one model's entries; None if it is cooling all that are left."""
        ids = {str(position): position for position in untried}
        with suppress(ValueError):  # its way of saying that none is available
            if (chosen := (await self._router.select(self._group_of(min(untried))))["model_info"]["id"]) in ids:
                return ids[chosen]
        cooling = {entry[0] for entry in self._router.health().cooldowns.get_active_cooldowns(list(ids), None)}
        ready = (position for key, position in ids.items() if key not in cooling)
        return min(ready, key=lambda position: self._shares(position).get("order", 0), default=None)

    def blames(self, position: int, status: int) -> bool:
        """Whether the status is the entry's fault, which is then counted against it."""
        if status < 500 and status not in _PROVIDERS_FAULT:
            return False
        metrics.FAILOVERS.inc()
        log.warning("entry %d of model_list failed with status %d", position, status)
        failure = litellm().APIError(status, "it failed", "openai", "entry")  # the Router counts only its own kinds
        self._router.health().record_failure(str(position), failure, status)
        return True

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

    def __init__(self, balancer: Balancer, groups: Sequence[Mapping[int, Provider]]) -> None:
        self._balancer = balancer
        self._groups = groups
        self.uses_apps_key = all(provider.uses_apps_key for group in groups for provider in group.values())

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[ProviderAnswer]:
        left = sum(map(len, self._groups))
        async for position, provider in self._in_turn():
            left -= 1
            async with AsyncExitStack() as cleanup:
                try:
                    answer = await cleanup.enter_async_context(provider.open(call))
                except ApiError as error:
                    if self._balancer.blames(position, error.status) and left:
                        continue
                    raise
                if not (self._balancer.blames(position, answer.status) and left):
                    yield answer
                    return

    async def _in_turn(self) -> AsyncIterator[tuple[int, Provider]]:
        """Those that are cooling down come last: a doubtful provider is better than none."""
        cooling: list[tuple[int, Provider]] = []
        for untried in map(dict, self._groups):
            while untried and (chosen := await self._balancer.choose(untried)) is not None:
                yield chosen, untried.pop(chosen)
            cooling += untried.items()
        for entry in cooling:
            yield entry


class Providers:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.provider_timeout_seconds
        self._is_keyless = not settings.keys
        self._connections = Connections(settings)
        self.relay = Relay(settings.upstream, settings, self._connections) if settings.upstream else None
        self._upstream = self.relay and BridgedUpstream(self.relay)
        self._listed, self._models = settings.model_list, Models(settings.model_list)
        self._balancer = Balancer(settings.model_list, settings.router_settings)
        self._fallbacks = {name: after for rule in settings.router_settings.fallbacks for name, after in rule.items()}

    def serving(self, model: str, headers: Mapping[str, str]) -> Provider:
        if matches := self._models.matching(model):
            names = self._with_fallbacks(model, matches)
            if len(names) == len(matches) == 1:
                return self._provider(matches[min(matches)], headers)
            groups = (self._models.matching(name).items() for name in names)
            return Failover(self._balancer, [{at: self._provider(own, headers) for at, own in each} for each in groups])
        if self._upstream is None:
            message = f"the model {model[:100]!r} is not in the gateway's model_list, and it has no upstream"
            raise ApiError(404, message, "model_not_found")
        return self._upstream

    def may_be_ollama(self, model: str) -> bool:
        """Its models have system prompts of their own, which it drops for any that a request brings."""
        names = self._with_fallbacks(model, matches) if (matches := self._models.matching(model)) else ()
        entries = [params for name in names for params in self._models.matching(name).values()]
        entries = entries or [{"model": model, "api_base": self.relay and self.relay.base_url}]
        return any(_OLLAMA.search(f"{params['model']} {address_of(params)}") for params in entries)

    async def close(self) -> None:
        await self._connections.close()

    def _with_fallbacks(self, model: str, positions: Iterable[int]) -> list[str]:
        entries = [self._listed[at] for at in positions]
        own = [name for entry in entries for name in entry.litellm_params.fallbacks]
        rules = (self._fallbacks.get(name) for name in (model, entries[0].model_name, "*"))
        return list(dict.fromkeys([model, *(own or next(filter(None, rules), []))]))

    def _provider(self, params: Json, headers: Mapping[str, str]) -> Provider:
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

    def matching(self, model: str) -> dict[int, Json]:
        """By position, LiteLLM's parameters for each entry of the name that fits best, with any wildcard filled in."""
        for pattern, entries in self._groups:
            if found := pattern.fullmatch(model):
                return {position: _params(entry, found.groups()) for position, entry in entries}
        return {}

    def params_for(self, model: str) -> Json | None:
        return next(iter(self.matching(model).values()), None)


def _params(entry: ListedModel, wildcards: tuple[str, ...]) -> Json:
    target = entry.litellm_params.model
    for part in wildcards:
        target = target.replace("*", part, 1)
    return entry.litellm_params.model_dump(exclude={"fallbacks", *SHARES}) | {"model": target}


def _pattern(model_name: str) -> re.Pattern[str]:
    return re.compile(_MODEL_NAME.join(map(re.escape, model_name.split("*"))), re.ASCII)
