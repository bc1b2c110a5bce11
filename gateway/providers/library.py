"""LiteLLM, imported late because that takes seconds, and with its habits of calling out and retrying turned off."""

import importlib
import inspect
import logging
import os
import sys
from functools import cache
from typing import Any

# These sign with the machine's own identity and take no API key, so a placeholder would be in the way.
_SIGNING_PROVIDERS = ("azure", "bedrock", "sagemaker", "vertex_ai")
OPENAI_API = "https://api.openai.com/v1"


@cache
def litellm() -> Any:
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
    _pass_every_beta_to_anthropic()
    return module


def load_for_serving() -> None:
    """LiteLLM prices each call before it hands over the first chunk. Nothing here reads that, and it has no switch."""
    litellm()
    accounting: Any = importlib.import_module("litellm.litellm_core_utils.litellm_logging")
    accounting.Logging.response_cost_calculator = lambda *_, **__: None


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


def provider_has_finished(stream: Any) -> bool:
    """At the end of a stream that was cut, LiteLLM makes up a "stop". This tells whether the provider sent one."""
    return bool(stream.received_finish_reason or stream.intermittent_finish_reason or stream.received_any_finish_reason)


def completion_has_finished(stream: Any) -> bool:
    """The same for a legacy completion, whose stream LiteLLM may keep inside a generator."""
    source = stream.completion_stream._resolved
    if inspect.isasyncgen(source):
        source = source.ag_frame.f_locals.get("streamwrapper") if source.ag_frame else None
    return source is None or provider_has_finished(source)
