"""One caller's objects. With the gateway's key on a request, the provider cannot tell callers apart, so we must."""

import asyncio
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from urllib.parse import parse_qsl, urlencode

from gateway.access.identity import Visit
from gateway.errors import ApiError
from gateway.protocols.base import require
from gateway.providers.base import Call, Provider, ProviderAnswer, at_once, json_answer
from gateway.runtime.logs import cause_of
from gateway.runtime.services import Services
from gateway.wire import Json, objects_in, parse_leniently, string_in
from memory_core import Owner, StoreError
from memory_core.records import ProviderObject, Thread

log = logging.getLogger(__name__)


NO_USER = ""  # holds what a tenant makes without naming a user; no request can give this name
_ATTACHMENTS = ("files", "vector_stores")
# Nearly every request of some apps leaves one of these, which the provider itself drops within hours.
_SHORT_LIVED, _SHORT_LIFE = frozenset({"audio", "messages", "resumptions"}), timedelta(days=2)
_STORABLE_ID = re.compile(r"[!-~]{1,1000}")

PAGE = 100  # the most that every kind allows


class OwnedObjects:
    def __init__(self, services: Services, visit: Visit) -> None:
        self._services = services
        self._holder = visit.owner or Owner(NO_USER, visit.tenant)
        self._sender = visit.sender or Owner(NO_USER, visit.tenant)
        self._shared = frozenset(services.settings.apps.shared_objects)
        self.registry = services.memory.objects(self._holder)
        self.arrived_at = services.memory.now()

    async def find(self, ids: Iterable[str], holder: Owner | None = None) -> dict[str, ProviderObject]:
        registry = self._services.memory.objects(holder or self._holder)
        return await asyncio.to_thread(registry.find, wanted) if (wanted := list(filter(is_storable, ids))) else {}

    async def thread(
        self, previous: str | None, conversation: str | None = None, cited: Iterable[str] = (), *, patience: float
    ) -> Thread:
        """The past of a request that continues this response or conversation, and cites these items."""
        read = partial(self.registry.thread, previous, conversation, list(filter(is_storable, cited)))
        thread = await asyncio.to_thread(read)
        if all(map(thread.has, (*thread.responses[-1:], *thread.items.values()))):
            return thread
        await self._services.inbox.flush_within(self._holder, patience)  # its last turns may still be in the queue
        return await asyncio.to_thread(read)

    async def require(self, ids: Iterable[str]) -> None:
        """Refuses a request that uses an object which is not known to be the caller's."""
        missing = set(ids) - self._shared
        missing -= (await self.find(missing)).keys()
        if missing and self._sender != self._holder:
            # An app that names its users in the body has no way to name them when it uploads.
            uploaded = await self.find(missing, self._sender)
            missing -= {item.id for item in uploaded.values() if item.kind in _ATTACHMENTS}
        if missing:
            raise not_found(min(missing))

    async def claim(self, kinds: Mapping[str, str]) -> None:
        """Records those of these ids that are new."""
        try:
            known = await self.find(kinds)
        except StoreError:
            known = {}  # `keep` says so
        await self.keep([ProviderObject(key, kind, self.arrived_at) for key, kind in kinds.items() if key not in known])

    async def keep(self, objects: Sequence[ProviderObject]) -> None:
        """A store that is down costs the caller the later use of these objects, but not the answer."""
        if own := [item for item in objects if is_storable(item.id) and item.id not in self._shared]:
            expired = {item.kind: self.arrived_at - _SHORT_LIFE for item in own if item.kind in _SHORT_LIVED}
            try:
                await asyncio.to_thread(self.registry.put, own, self.arrived_at, expired)
            except StoreError as error:
                log.error("an object's owner could not be recorded: %s", cause_of(error))

    async def release(self, ids: Sequence[str]) -> None:
        await asyncio.to_thread(self.registry.remove, ids)


def is_storable(object_id: str) -> bool:
    return bool(_STORABLE_ID.fullmatch(object_id))


def not_found(object_id: str) -> ApiError:
    """The same for another's object as for none."""
    return ApiError(404, f"this user has no object with the id {object_id[:100]!r}", "not_found")


async def own_page(provider: Provider, call: Call, owned: OwnedObjects, kind: str) -> ProviderAnswer:
    """Pages are cut anew, since the provider's cursors would name other people's objects."""
    query = dict(parse_qsl(call.query))
    limit = query.get("limit", str(PAGE))
    require(limit.isdecimal() and len(limit) < 6 and int(limit) > 0, "limit", "a number above 0")
    await owned.require(query[name] for name in ("after", "before") if name in query)
    unseen = await asyncio.to_thread(owned.registry.ids_of, kind)
    own: list[Json] = []
    cursors: set[str] = set()
    while unseen and len(own) <= int(limit):
        async with provider.open(replace(call, query=urlencode(query | {"limit": str(PAGE)}))) as answer:
            content = await answer.read()
        if not answer.is_success:
            return replace(answer, body=at_once(content))
        page = parse_leniently(content)
        listed = {string_in(item.get("id")): item for item in objects_in(page.get("data"))}
        own += [item for key, item in listed.items() if key in unseen]
        unseen -= listed.keys()
        if not page.get("has_more") or not listed or (last := next(reversed(listed))) in cursors:
            break
        cursors.add(last)
        query["after"] = last
    data = own[: int(limit)]
    ends = {"first_id": data[0]["id"] if data else None, "last_id": data[-1]["id"] if data else None}
    return json_answer({"object": "list", "data": data, "has_more": len(own) > len(data)} | ends)
