"""What becomes of each field of a request that goes through LiteLLM.

LiteLLM takes its own settings in the same namespace as a request's fields, so only fields that it is known to
translate become its arguments. The rest go into the provider's request as they are, or are refused by name.
"""

from dataclasses import dataclass
from functools import cache

from gateway.errors import ApiError
from gateway.protocols.base import object_in
from gateway.providers.library import litellm, speaks_openai
from gateway.wire import Json

# Labels that apps send to a LiteLLM proxy, and that no provider ever sees.
_FOR_A_PROXY = "drop_params litellm_metadata litellm_session_id litellm_trace_id tags"
# LiteLLM does not list these among its settings. With `models`, OpenRouter would serve a model that is not listed.
_ALSO_STEERING = """additional_drop_params azure_ad_token base_url default_headers deployment_id extra_body
    extra_headers extra_query models organization timeout"""


@dataclass(frozen=True, slots=True)
class Fields:
    """The fields of one API. Each kind is a list of names, with spaces between."""

    translated: str
    openai_hints: str = ""  # they change no answer, and are left out for a provider with another API
    openai_only: str = ""  # refused for a provider with another API
    unneeded: str = ""  # the gateway sees to these itself, or they mean nothing once translated
    impossible: str = ""

    def arguments(self, body: Json, params: Json) -> Json:
        """LiteLLM's arguments for a request to the entry of `model_list` that has these `params`."""
        is_openai, hints = speaks_openai(params), self.openai_hints.split()
        spent = f"model {self.translated} {self.unneeded} {_FOR_A_PROXY}".split() + ([] if is_openai else hints)
        refused = f"{self.impossible} {'' if is_openai else self.openai_only}".split()
        if name := next(filter(body.get, refused), None):
            raise not_passed(name)
        extra = {name: value for name, value in body.items() if value is not None and name not in spent + refused}
        configured = object_in(params.get("extra_body"))
        reserved = _settings() | set(map(_plain, (*params, *configured)))
        if name := next((name for name in extra if _plain(name) in reserved and name not in hints), None):
            raise steering(name)
        extra |= configured
        return params | chosen(body, self.translated) | ({"extra_body": extra} if extra else {})


def chosen(body: Json, names: str) -> Json:
    return {name: body[name] for name in names.split() if body.get(name) is not None}


def not_passed(name: str) -> ApiError:
    """It opens with Anthropic's words, upon which Claude Code sends the request again without the field."""
    cause = "LiteLLM cannot take this field to that model; leave it out, or use a provider that has it"
    return ApiError(400, f"{name[:100]}: Extra inputs are not permitted. {cause}", "unsupported_parameter")


def steering(name: str) -> ApiError:
    message = f"{name[:100]}: only the gateway's configuration may set this; leave it out"
    return ApiError(400, message, "unsupported_parameter")


@cache
def _settings() -> frozenset[str]:
    """Another LiteLLM further on would obey these, and with the gateway's key."""
    return frozenset(map(_plain, (*litellm().all_litellm_params, *_ALSO_STEERING.split())))


def _plain(name: str) -> str:
    """Gemini reads `safetySettings` and `safety_settings` alike."""
    return name.lower().replace("_", "")
