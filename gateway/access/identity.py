"""Reads who the user is, and what the request wants of memory."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, TypeAdapter
from starlette.requests import Request

from gateway.access.gate import Caller, as_text
from gateway.errors import ApiError
from gateway.settings import Settings
from memory_core import InvalidInputError, Owner
from memory_core.arguments import Budget, Name, Occasion, Strict, Timezone, checked

USER_HEADERS = ("x-user-id", "x-openwebui-user-id")
USER_FIELDS = ("safety_identifier", "user")
HOW_TO_NAME_A_USER = "name one with /u/NAME/v1 as the base URL, an X-User-Id header, or `user` in the body"

_UNFILLED = re.compile(r"\{\{[^{}]*\}\}")
_NAME = TypeAdapter[str](Name)


class _MemoryHeaders(Strict):
    mode: Literal["on", "read", "write", "off"] = Field(default="on", alias="X-Memory")
    agent_id: Name | None = Field(default=None, alias="X-Agent-Id")
    conversation_id: Name | None = Field(default=None, alias="X-Conversation-Id")
    timezone: Timezone | None = Field(default=None, alias="X-Timezone")
    budget: Budget | None = Field(default=None, alias="X-Memory-Budget")


MEMORY_HEADERS = tuple(str(field.alias) for field in _MemoryHeaders.model_fields.values())


@dataclass(frozen=True, slots=True)
class Visit:
    """`owner` is None where the request names no user."""

    owner: Owner | None
    occasion: Occasion
    reads: bool
    writes: bool


def identify(request: Request, body: Mapping[str, Any], settings: Settings) -> Visit:
    headers = {as_text(name): as_text(value) for name, value in reversed(request.headers.raw)}
    given = {name: value for name in MEMORY_HEADERS if (value := _filled(headers.get(name.lower())))}
    if "X-Memory" in given:
        given["X-Memory"] = given["X-Memory"].lower()
    inner_names = (
        *(headers.get(name.lower()) for name in (*USER_HEADERS, *settings.apps.user_headers)),
        *(body.get(field) for field in USER_FIELDS),
    )
    try:
        with checked():
            wishes = _MemoryHeaders.model_validate(given)
        owner = _owner(request.scope["caller"], next(filter(None, map(_filled, inner_names)), None), settings)
    except InvalidInputError as error:
        raise ApiError.of(error) from None
    occasion = Occasion.model_construct(**wishes.model_dump(exclude={"mode"}))
    return Visit(owner, occasion, reads=wishes.mode in ("on", "read"), writes=wishes.mode in ("on", "write"))


def _owner(caller: Caller, inner: str | None, settings: Settings) -> Owner | None:
    outer = _filled(caller.user)
    if (user := inner or outer or settings.default_user) is None:
        return None
    with checked("the user's id"):
        for name in filter(None, (inner, outer)):
            _NAME.validate_python(name)
    return Owner(user, caller.tenant, within=outer if outer != user else None)


def _filled(value: object) -> str | None:
    """A template that the app did not fill in would make one user of everybody."""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    return value if isinstance(value, str) and value.strip() and not _UNFILLED.search(value) else None
