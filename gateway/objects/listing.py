"""Lists a caller's own objects, out of all that the provider holds under the gateway's key."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from gateway.objects.holdings import Holdings
from gateway.protocols.base import objects_in, require, string_in
from gateway.providers.base import Answer, Call, Provider, at_once, json_answer
from gateway.wire import Json, parse_leniently
from memory_core.store.objects import ProviderObjects

PAGE = 100  # the most that every kind allows


async def own_page(provider: Provider, call: Call, holdings: Holdings, kind: str) -> Answer:
    """Pages are cut anew, since the provider's cursors would name other people's objects."""
    query = dict(parse_qsl(call.query))
    limit = query.get("limit", str(PAGE))
    require(limit.isdecimal() and len(limit) < 6 and int(limit) > 0, "limit", "a number above 0")
    await holdings.require(query[name] for name in ("after", "before") if name in query)
    unseen = await holdings.read(lambda ledger: ProviderObjects.of(ledger).ids_of(kind))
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
