"""The gateway's own errors, and those by which it tells of a provider's failure. It imports nothing slow."""

from collections.abc import Mapping
from typing import Any

_TYPES = {401: "authentication_error", 403: "permission_error", 404: "not_found_error", 429: "rate_limit_error"}


class StartupError(Exception):
    """The gateway cannot start. The message is one sentence for the operator."""


class QueueError(Exception):
    """The queue cannot be reached or written."""


class QueueFullError(QueueError):
    """It takes no more jobs, but gives out those that it has."""


class ApiError(Exception):
    """A request cannot be served. The message is for the caller, and names the cause."""

    def __init__(
        self, status: int, message: str, code: str | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.code = code
        self.headers = dict(headers or {})

    @property
    def type(self) -> str:
        return _TYPES.get(self.status, "api_error" if self.status >= 500 else "invalid_request_error")

    def in_openai_shape(self) -> dict[str, Any]:
        return {"error": {"message": self.message, "type": self.type, "param": None, "code": self.code}}


class GatewayError(Exception):
    """A command's or a tool's call to a gateway has failed. The message names the cause, and is for the user."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


def not_bridged(field: str, instead: str) -> ApiError:
    message = f"{field}: this model is reached through chat completions, which cannot do that; {instead}"
    return ApiError(400, message, "unsupported_parameter")


def broken_off(reason: str = "") -> ApiError:
    message = "the provider broke off before its answer was complete"
    return ApiError(502, f"{message}: {reason}" if reason else message, "provider_disconnected")


def timed_out(provider: str) -> ApiError:
    return ApiError(504, f"the provider {provider} did not answer in time", "provider_timeout")


def unreachable(provider: str, error: BaseException) -> ApiError:
    root = causes(error)[-1]
    reason = root.strerror if isinstance(root, OSError) and root.strerror else type(root).__name__
    if isinstance(root, ConnectionRefusedError):
        reason = "nothing is listening there"
    return ApiError(502, f"cannot reach the provider {provider}: {reason}", "provider_unreachable")


def causes(error: BaseException) -> list[BaseException]:
    """The error, then each that led to it."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain
