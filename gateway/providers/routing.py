"""Picks the provider for a model's name."""

import re

from gateway.errors import ApiError
from gateway.providers.base import Provider
from gateway.providers.bridging import Bridging
from gateway.providers.relay import Relay
from gateway.providers.routed import Routed
from gateway.settings import ListedModel, Settings
from gateway.wire import Json

# What a wildcard may stand for. Some providers put the model's name into a URL, with the gateway's key on it.
_MODEL_NAME = r"((?!.*\.\.)[\w.:@/+-]{1,200})"


class Providers:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.provider_timeout_seconds
        self.relay = Relay(settings.upstream, settings) if settings.upstream else None
        self._upstream = (
            Bridging(self.relay, settings.upstream.base_url, self._timeout)
            if self.relay and settings.upstream
            else None
        )
        self._models = Models(settings.model_list)

    def serving(self, model: str) -> Provider:
        if (params := self._models.params_for(model)) is not None:
            return Routed(params, self._timeout)
        if self._upstream is None:
            message = f"the model {model[:100]!r} is not in the gateway's model_list, and it has no upstream"
            raise ApiError(404, message, "model_not_found")
        return self._upstream

    async def close(self) -> None:
        if self.relay:
            await self.relay.close()


class Models:
    """`model_list`, in which an exact name wins over a wildcard, and a longer wildcard over a shorter."""

    def __init__(self, listed: list[ListedModel]) -> None:
        in_order = sorted(listed, key=lambda entry: ("*" in entry.model_name, -len(entry.model_name)))
        self._patterns = [(_pattern(entry.model_name), entry.litellm_params.model_dump()) for entry in in_order]

    def params_for(self, model: str) -> Json | None:
        for pattern, params in self._patterns:
            if match := pattern.fullmatch(model):
                target = params["model"]
                for part in match.groups():
                    target = target.replace("*", part, 1)
                return params | {"model": target}
        return None


def _pattern(model_name: str) -> re.Pattern[str]:
    return re.compile(_MODEL_NAME.join(map(re.escape, model_name.split("*"))), re.ASCII)
