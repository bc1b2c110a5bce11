"""What the request path asks of a provider, and what it gets back."""

from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from gateway.wire import Json, encode

JSON = "application/json"
EVENT_STREAM = "text/event-stream"
HOP_BY_HOP = frozenset({"connection", "content-length", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"})
_OF_THE_PROVIDERS_SERVER = {"alt-svc", "content-encoding", "date", "server", "set-cookie", "strict-transport-security"}
_NOT_PASSED_BACK = HOP_BY_HOP | _OF_THE_PROVIDERS_SERVER


@dataclass(frozen=True, slots=True)
class Call:
    """`raw` is `body` as bytes: the app's own, unless memory has added to it."""

    path: str  # below /v1
    body: Json
    raw: bytes
    headers: Mapping[str, str]
    query: str = ""
    method: str = "POST"
    content_type: str | None = JSON
    continues: str | None = None  # the response whose history the gateway has written out into the body


@dataclass(frozen=True, slots=True)
class ProviderAnswer:
    """The body raises `ApiError` if the provider breaks off."""

    status: int
    headers: list[tuple[str, str]]
    body: AsyncIterator[bytes]

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_stream(self) -> bool:
        return any(name.lower() == "content-type" and EVENT_STREAM in value for name, value in self.headers)

    async def read(self) -> bytes:
        return b"".join([chunk async for chunk in self.body])


class Provider(Protocol):
    uses_apps_key: bool  # if so, the provider itself keeps callers from each other's objects

    def open(self, call: Call) -> AbstractAsyncContextManager[ProviderAnswer]:
        """Enters once the provider has accepted or refused the call. Leaving early stops the provider."""


async def at_once(body: bytes) -> AsyncIterator[bytes]:
    yield body


def json_answer(value: Json) -> ProviderAnswer:
    return ProviderAnswer(200, [("content-type", JSON)], at_once(encode(value)))


def passed_back(headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The provider's headers, less those that describe its connection to the gateway."""
    return [
        (name, value)
        for name, value in headers
        if name.lower() not in _NOT_PASSED_BACK and not name.lower().startswith(("access-control-", "x-memory"))
    ]


def with_betas(headers: Mapping[str, str], name: str, betas: str) -> dict[str, str]:
    """The headers, with these betas beside any that they have."""
    lowered = {header.lower(): value for header, value in headers.items()}
    return lowered | {name: ",".join(filter(None, (lowered.get(name), betas)))}
