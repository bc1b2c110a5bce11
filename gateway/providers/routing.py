"""Picks the provider for a model's name."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gateway.errors import ApiError
from gateway.providers.balancing import SHARES, Balanced, Balancer, Deployment
from gateway.providers.base import Provider
from gateway.providers.bridging import Bridging
from gateway.providers.claude import Claude
from gateway.providers.credentials import apps_key_for
from gateway.providers.relay import Connections, Relay
from gateway.providers.routed import Routed
from gateway.settings import ListedModel, Settings
from gateway.wire import Json

# What a wildcard may stand for. Some providers put the model's name into a URL, with the gateway's key on it.
_MODEL_NAME = r"((?!.*\.\.)[\w.:@/+-]{1,200})"


class Match(NamedTuple):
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
            Bridging(self.relay, settings.upstream.base_url, self._timeout)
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
            return Balanced(self._balancer, [self._deployments(name, headers) for name in names])
        if self._upstream is None:
            message = f"the model {model[:100]!r} is not in the gateway's model_list, and it has no upstream"
            raise ApiError(404, message, "model_not_found")
        return self._upstream

    async def close(self) -> None:
        await self._connections.close()

    def _fallbacks_of(self, model: str, matches: list[Match]) -> list[str]:
        own = [name for match in matches for name in match.entry.litellm_params.fallbacks]
        rules = (self._fallbacks.get(name) for name in (model, matches[0].entry.model_name, "*"))
        return own or next(filter(None, rules), [])

    def _deployments(self, model: str, headers: Mapping[str, str]) -> list[Deployment]:
        matches = self._models.matching(model)
        return [Deployment(match.position, self._listed(match.params, headers)) for match in matches]

    def _listed(self, params: Json, headers: Mapping[str, str]) -> Provider:
        apps_key = apps_key_for(params, headers) if self._is_keyless else None
        params = params | {"api_key": apps_key} if apps_key else params
        routed = Routed(params, self._timeout, uses_apps_key=bool(apps_key))
        return Claude(params, self._timeout, self._connections, routed) if Claude.can_serve(params) else routed


class Models:
    """`model_list`, in which an exact name wins over a wildcard, and a longer wildcard over a shorter."""

    def __init__(self, listed: list[ListedModel]) -> None:
        names = sorted(dict.fromkeys(entry.model_name for entry in listed), key=lambda name: ("*" in name, -len(name)))
        self._groups = [
            (_pattern(name), [(position, entry) for position, entry in enumerate(listed) if entry.model_name == name])
            for name in names
        ]

    def matching(self, model: str) -> list[Match]:
        """All the entries of the `model_name` that fits best."""
        for pattern, entries in self._groups:
            if found := pattern.fullmatch(model):
                return [Match(position, entry, _params(entry, found.groups())) for position, entry in entries]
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
