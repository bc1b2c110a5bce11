"""Where the app's own key may go: to the provider that issued it, and to no other."""

import re
from collections.abc import Mapping

from gateway.access.gate import KEY_HEADERS
from gateway.errors import ApiError
from gateway.providers.library import address_of, provider_of
from gateway.wire import Json

TAKE_APPS_KEY = ("anthropic", "gemini")  # their keys can be told from all others
# Many providers imitate OpenAI's prefix, so `openai` stands for them all.
_ISSUER = re.compile(r"(?P<anthropic>sk-ant-)|(?P<gemini>AIza)|(?P<openai>sk-)|(?P<groq>gsk_)|(?P<xai>xai-)")
_HOSTS = {"api.anthropic.com": "anthropic", "api.openai.com": "openai", "generativelanguage.googleapis.com": "gemini"}


def offered_keys(headers: Mapping[str, str]) -> dict[str, str]:
    """By the header that holds each."""
    return {name: headers[name].split()[-1] for name in KEY_HEADERS if headers.get(name, "").strip()}


def apps_key_for(params: Json, headers: Mapping[str, str]) -> str | None:
    """The app's key, if it is for the provider of this entry of `model_list`, and the entry names none."""
    provider = provider_of(params)
    if params.get("api_key") or provider not in TAKE_APPS_KEY:
        return None
    # A server that imitates Anthropic has keys of no known look, and an app that speaks its API has one of those.
    is_imitation = provider == "anthropic" and address_of(params) and "anthropic-version" in headers
    issuers = (provider, None) if is_imitation else (provider,)
    keys = offered_keys(headers).values()
    return next((key for issuer in issuers for key in keys if _issuer_of(key) == issuer), None)


def refuse_anothers_key(host: str | None, key: str | None) -> None:
    """An Anthropic app names its model with no prefix, which out of the box would take its key to OpenAI."""
    if host in _HOSTS and key and (issuer := _issuer_of(key)) not in (None, _HOSTS[host]):
        message = (
            f"this key is another provider's, and is not sent to the gateway's upstream at {host}; name the model as "
            f"model_list does, such as {issuer}/NAME, or change upstream.base_url"
        )
        raise ApiError(401, message, "invalid_api_key")


def _issuer_of(key: str) -> str | None:
    return found.lastgroup if (found := _ISSUER.match(key)) else None
