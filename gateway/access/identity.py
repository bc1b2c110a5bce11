"""Reads who the user is, and what the request wants of memory."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import unquote_to_bytes

from pydantic import Field, TypeAdapter
from starlette.requests import Request

from gateway.access.gate import Caller, as_text
from gateway.apps.settings import Rules
from gateway.policy import Mode, RequestPolicy
from gateway.settings import Settings
from gateway.wire import as_api_error
from memory_core import InvalidInputError, Owner
from memory_core.arguments import Budget, Name, Occasion, Strict, Timezone, checked

ENCODED_USER = "x-user-id-encoded"  # for names with line breaks or outer spaces, which a header cannot hold
USER_FIELDS = ("safety_identifier", "user")
HOW_TO_NAME_A_USER = "name one with /u/NAME/v1 as the base URL, or with an X-User-Id header"

_UNFILLED = re.compile(r"\{\{[^{}]*\}\}")
# Claude Code puts its session into `metadata.user_id`, which would make a new user of each.
_NAMES_A_SESSION = re.compile(r'_account_[\w-]{0,40}_session_|"session_id"')
_NAME = TypeAdapter[str](Name)


class _MemoryHeaders(Strict):
    mode: Mode | None = Field(default=None, alias="X-Memory")
    agent_id: Name | None = Field(default=None, alias="X-Agent-Id")
    project_id: Name | None = Field(default=None, alias="X-Project-Id")
    conversation_id: Name | None = Field(default=None, alias="X-Conversation-Id")
    timezone: Timezone | None = Field(default=None, alias="X-Timezone")
    budget: Budget | None = Field(default=None, alias="X-Memory-Budget")


MEMORY_HEADERS = tuple(str(field.alias) for field in _MemoryHeaders.model_fields.values())


@dataclass(frozen=True, slots=True)
class Visit:
    """`owner` is None where the request names no user. `sender` is the user as named outside the body."""

    tenant: str
    owner: Owner | None
    sender: Owner | None
    occasion: Occasion
    reads: bool
    writes: bool
    policy: RequestPolicy
    is_temporary: bool = False  # the app keeps no record of this chat, and so neither does memory

    def with_occasion(self, **changes: str | None) -> Self:
        return replace(self, occasion=self.occasion.model_copy(update=changes))


def identify(request: Request, body: Mapping[str, Any], settings: Settings) -> Visit:
    headers = {as_text(name): as_text(value) for name, value in reversed(request.headers.raw)}
    if encoded := headers.get(ENCODED_USER):
        headers.setdefault("x-user-id", as_text(unquote_to_bytes(encoded)))  # one set by a proxy in front still wins
    given = {name: value for name in MEMORY_HEADERS if (value := _filled(headers.get(name.lower())))}
    if "X-Memory" in given:
        given["X-Memory"] = given["X-Memory"].lower()
    caller, rules = request.scope["caller"], settings.apps.rules
    if conversation := _first(headers.get(name.lower()) for name in rules.conversation_headers):
        given["X-Conversation-Id"] = conversation
    of_headers = [headers.get(name.lower()) for name in rules.user_headers]
    of_body = [*map(body.get, USER_FIELDS), _anthropic_user(request, body)]
    try:
        with checked():
            asked = _MemoryHeaders.model_validate(given)
        sender = _owner(caller, of_headers, settings)
        is_named_in_body = not _first(of_headers) and any(map(_is_given, of_body))
        owner = _owner(caller, of_headers + of_body, settings) if is_named_in_body else sender
    except InvalidInputError as error:
        raise as_api_error(error) from None
    policy, is_temporary = caller.policy, _is_temporary(headers, body, rules)
    fields = asked.model_dump(exclude={"mode"}) | {"budget": policy.budget_for(asked.budget), "policy": policy}
    mode, occasion = policy.mode_for(asked.mode), Occasion.model_construct(**fields)
    writes = mode in ("on", "write") and not is_temporary
    return Visit(caller.tenant, owner, sender, occasion, mode in ("on", "read"), writes, policy, is_temporary)


def _is_temporary(headers: Mapping[str, str], body: Mapping[str, Any], rules: Rules) -> bool:
    """Any mark counts, since a proxy in between may have added an id of its own."""
    ids: list[object] = [headers.get(name.lower()) for name in rules.conversation_headers]
    ids += [_field(body, path) for path in rules.chat_id_fields]
    return any(map(rules.is_temporary_id, ids)) or any(
        isinstance(value, str | bool) and str(value).lower() == mark.lower()
        for name, mark in rules.temporary_marks.items()
        for value in (headers.get(name.lower()), _field(body, name))
    )


def _field(body: object, path: str) -> object:
    for name in path.split("."):
        body = body.get(name) if isinstance(body, dict) else None
    return body


def _anthropic_user(request: Request, body: Mapping[str, Any]) -> object:
    """In the other APIs, `metadata` holds only the app's own labels."""
    metadata = body.get("metadata") if request.scope["path"].startswith("/v1/messages") else None
    name = metadata.get("user_id") if isinstance(metadata, dict) else None
    return None if isinstance(name, str) and _NAMES_A_SESSION.search(name) else name


def _first(values: Iterable[object]) -> str | None:
    return next(filter(None, map(_filled, values)), None)


def _owner(caller: Caller, inner_names: Sequence[object], settings: Settings) -> Owner | None:
    outer, inner = _filled(caller.user), _first(inner_names)
    if outer and inner is None and any(map(_is_given, inner_names)):
        return None  # an app with users of its own has failed to name one, and they are not all the outer user
    if (user := inner or outer or settings.default_user) is None:
        return None
    within = outer if outer != user else None
    with checked("the user's id"):
        for name in filter(None, (user, within)):
            _NAME.validate_python(name)
    return Owner(user, caller.tenant, within)


def _is_given(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else isinstance(value, int) and not isinstance(value, bool)


def _filled(value: object) -> str | None:
    """A template that the app did not fill in would make one user of everybody."""
    return str(value) if _is_given(value) and not _UNFILLED.search(str(value)) else None
