"""LiteLLM, imported late because that takes seconds, and with its habits of calling out and retrying turned off.

It takes its own settings in the same namespace as a request's fields, so only fields that it is known to translate
become its arguments. The rest go into the provider's request as they are, or are refused by name.
"""

import importlib
import inspect
import logging
import os
import sys
from dataclasses import dataclass
from functools import cache
from typing import Any

from gateway.errors import ApiError
from gateway.wire import Json, object_in

# These sign with the machine's own identity and take no API key, so a placeholder would be in the way.
_SIGNING_PROVIDERS = ("azure", "bedrock", "sagemaker", "vertex_ai")
OPENAI_API = "https://api.openai.com/v1"

# Labels that apps send to a LiteLLM proxy, and that no provider ever sees.
_FOR_A_PROXY = "drop_params litellm_metadata litellm_session_id litellm_trace_id tags"
# LiteLLM does not list these among its settings. With `models`, OpenRouter would serve a model that is not listed.
_ALSO_STEERING = """additional_drop_params azure_ad_token base_url default_headers deployment_id extra_body
    extra_headers extra_query models organization timeout"""


@cache
def litellm() -> Any:
    if _is_hosted():
        return sys.modules["litellm"]
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")  # or it loads any .env file that it finds
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    os.environ.setdefault("MAX_IMAGE_URL_DOWNLOAD_SIZE_MB", "0")  # a client must not make the gateway fetch a URL
    module: Any = importlib.import_module("litellm")
    module.suppress_debug_info = True
    module.disable_hf_tokenizer_download = True
    module.use_chat_completions_url_for_anthropic_messages = True  # every OpenAI-compatible server has that one
    module.REPEATED_STREAMING_CHUNK_LIMIT = sys.maxsize
    for name in ("LiteLLM", "LiteLLM Proxy", "LiteLLM Router"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # its errors quote prompts
    # Its finalizer only resets the ids in LiteLLM's log. Python 3.11 crashes if that happens amid a `ContextVar.set`.
    module.CustomStreamWrapper.__del__ = lambda _: None
    _pass_every_beta_to_anthropic()
    return module


def load_for_serving() -> None:
    """LiteLLM prices each call before it hands over the first chunk. Nothing here reads that, and it has no switch."""
    if not _is_hosted():
        litellm().Logging.response_cost_calculator = lambda *_, **__: None


def _is_hosted() -> bool:
    """Inside LiteLLM's own proxy, its habits are its operator's to choose."""
    return "litellm.proxy.proxy_server" in sys.modules


def _pass_every_beta_to_anthropic() -> None:
    """LiteLLM drops the betas that it has not heard of. A cloud refuses most of them, but Anthropic knows its own."""
    betas: Any = importlib.import_module("litellm.anthropic_beta_headers_manager")
    known = betas.filter_and_transform_beta_headers

    def kept(beta_headers: list[str], provider: str, *more: Any, **options: Any) -> Any:
        return beta_headers if provider == "anthropic" else known(beta_headers, provider, *more, **options)

    betas.filter_and_transform_beta_headers = kept


def provider_of(params: dict[str, Any]) -> str:
    prefix, slash, _ = params["model"].partition("/")
    unprefixed = {"claude": "anthropic", "gemini": "vertex_ai"}.get(prefix.partition("-")[0], "openai")
    return str(params.get("custom_llm_provider") or (prefix if slash else unprefixed))


def address_of(params: dict[str, Any]) -> str | None:
    return params.get("api_base") or params.get("base_url")


def is_claude(params: dict[str, Any]) -> bool:
    """Whether the provider has Anthropic's own API."""
    provider = provider_of(params)
    return provider == "anthropic" or (provider in ("azure_ai", "bedrock", "vertex_ai") and "claude" in params["model"])


def speaks_openai(params: dict[str, Any]) -> bool:
    compatible = ("azure", "mistral", "openai", "openrouter", *litellm().openai_compatible_providers)
    return provider_of(params) in compatible and not is_claude(params)


def safe_params(params: dict[str, Any]) -> dict[str, Any]:
    """Parameters under which LiteLLM takes neither a key nor an address from the environment unasked."""
    model, has_address = params["model"], bool(address_of(params))
    safe = {"max_retries": 0, "num_retries": 0} | params
    if has_address and not params.get("api_key") and not model.startswith(_SIGNING_PROVIDERS):
        safe["api_key"] = "none"  # or that address is sent the ambient OPENAI_API_KEY
    if not has_address and model.startswith("openai/"):
        safe["api_base"] = OPENAI_API  # OPENAI_BASE_URL may well be this gateway
    return safe


def by_chat_alone(params: dict[str, Any]) -> dict[str, Any]:
    """LiteLLM takes any `openai/` server for OpenAI, and sends a request that asks for reasoning to its /responses."""
    address = address_of(params) or OPENAI_API
    if params["model"].startswith("openai/") and not address.startswith(OPENAI_API):
        return params | {"model": params["model"].replace("openai/", "hosted_vllm/", 1), "api_base": address}
    return params


def for_a_stream(params: dict[str, Any]) -> dict[str, Any]:
    """Given as text, a `mock_response` would end as a cut stream does, and be no stream at all in some APIs."""
    if not isinstance(text := params.get("mock_response"), str):
        return params
    whole = {"delta": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return params | {"mock_response": litellm().ModelResponseStream(choices=[whole])}


def provider_has_finished(stream: Any) -> bool:
    """At the end of a stream that was cut, LiteLLM makes up a "stop". This tells whether the provider sent one."""
    return bool(stream.received_finish_reason or stream.intermittent_finish_reason or stream.received_any_finish_reason)


def completion_has_finished(stream: Any) -> bool:
    """The same for a legacy completion, whose stream LiteLLM may keep inside a generator."""
    source = stream.completion_stream._resolved
    if inspect.isasyncgen(source):
        source = source.ag_frame.f_locals.get("streamwrapper") if source.ag_frame else None
    return source is None or provider_has_finished(source)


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
