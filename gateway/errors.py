"""The errors that the gateway itself answers with."""

from collections.abc import Mapping
from typing import Any

from memory_core import InvalidInputError, MemoryCoreError, NotFoundError, PausedError, StorageFullError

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

    @classmethod
    def of(cls, error: MemoryCoreError) -> "ApiError":
        if isinstance(error, InvalidInputError):
            return cls(400, str(error), "invalid_value")
        if isinstance(error, NotFoundError):
            return cls(404, str(error), "not_found")
        if isinstance(error, PausedError):
            return cls(409, f'{error}; PUT /v1/memory/pause {{"pause": "none"}} resumes it', "paused")
        if isinstance(error, StorageFullError):
            return cls(413, str(error), "storage_full")
        return cls(503, "the memory store is unavailable; the gateway's log says why", "store_unavailable")

    @property
    def type(self) -> str:
        return _TYPES.get(self.status, "api_error" if self.status >= 500 else "invalid_request_error")

    def in_openai_shape(self) -> dict[str, Any]:
        return {"error": {"message": self.message, "type": self.type, "param": None, "code": self.code}}
