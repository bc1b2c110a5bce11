"""An app's other calls (models, audio, images, files, stored responses), relayed to `upstream` without memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from gateway.access.identity import Visit, identify
from gateway.chat.streaming import send_answer, until_hang_up, whole_events
from gateway.errors import ApiError
from gateway.objects.ownership import OwnedObjects, not_found, own_page
from gateway.objects.references import Resource, made_with, read_guarded, target_of
from gateway.objects.tracking import answer_for_bridged, learn_background_reply
from gateway.protocols.base import data_of
from gateway.providers.base import JSON, Call, ProviderAnswer, at_once, json_answer
from gateway.providers.relay import Relay
from gateway.providers.router import Models
from gateway.providers.translator import BRIDGED
from gateway.runtime.services import Services
from gateway.wire import Json, objects_in, parse_leniently, read_body, string_in
from memory_core import StoreError


class Passthrough:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, path = Request(scope, receive), scope["path"].removeprefix("/v1")
        target = target_of(path[1:])
        raw = await read_body(request, self._services.settings.max_body_mb)
        query = scope["query_string"].decode("latin-1")
        call = Call(path, {}, raw, request.headers, query, request.method, request.headers.get("content-type"))
        await until_hang_up(receive, self._serve(request, call, target, send))

    async def _serve(self, request: Request, call: Call, target: Resource, send: Send) -> None:
        services, relay = self._services, self._services.providers.relay
        if call.method == "GET" and call.path.split("/")[1] == "models":
            return await _send_whole(send, await _describe_models(services, call))
        if target.kind == "responses" and target.object_id and target.object_id.startswith(BRIDGED):
            visit = identify(request, {}, services.settings)
            return await _send_whole(
                send, json_answer(await answer_for_bridged(services, visit, call, target.object_id))
            )
        if relay is None:
            raise ApiError(
                404, f"/v1{call.path[:200]} is relayed to an upstream, and the gateway has none", "not_found"
            )
        if relay.uses_apps_key:
            return await self._relay(relay, call, target, identify(request, {}, services.settings), send)

        if not target.is_known:
            message = f"/v1{call.path[:200]} is not relayed with the gateway's key: it could reach other users' objects"
            raise ApiError(403, message, "not_relayed")
        body, used = await asyncio.to_thread(read_guarded, call.raw, call.content_type or "")
        visit = identify(request, body, services.settings)
        owned = OwnedObjects(services, visit)
        await owned.require(used)
        if target.object_id and not await owned.find([target.object_id]):
            raise not_found(target.object_id)
        if target.kind and not target.object_id and call.method != "POST":
            if call.method != "GET":
                raise ApiError(405, f"Method Not Allowed: {call.method} /v1{call.path}")
            return await _send_whole(send, await own_page(relay, call, owned, target.kind))
        if call.raw and not (call.content_type or "").lower().startswith("multipart/"):
            call = replace(call, content_type=JSON)  # as it was read here
        return await self._relay(relay, call, target, visit, send)

    async def _relay(self, relay: Relay, call: Call, target: Resource, visit: Visit, send: Send) -> None:
        is_noted = target.kind == "responses" or (target.kind and not relay.uses_apps_key)
        async with relay.open(call) as answer:
            if not is_noted or not answer.is_success or call.path.endswith("/content"):
                await send_answer(send, answer, {}, answer.body)
            elif answer.is_stream:
                await send_answer(send, answer, {}, self._noted_events(relay, call, target, visit, answer))
            else:
                content = await answer.read()
                await self._note(relay, call, target, visit, parse_leniently(content))
                await send_answer(send, answer, {}, content)

    async def _noted_events(
        self, relay: Relay, call: Call, target: Resource, visit: Visit, answer: ProviderAnswer
    ) -> AsyncIterator[bytes]:
        async for events in whole_events(answer):
            for event in map(parse_leniently, map(data_of, events)):
                if event.get("type") == "response.completed" and isinstance(event.get("response"), dict):
                    await self._note(relay, call, target, visit, event["response"])
                elif event.get("object") == "thread":
                    await self._note(relay, call, target, visit, event)
            yield b"".join(events)

    async def _note(self, relay: Relay, call: Call, target: Resource, visit: Visit, answer: Json) -> None:
        """Records what the call has made or deleted, before the app hears of it."""
        owned = OwnedObjects(self._services, visit)
        with suppress(StoreError):  # the provider has done it, so the app must be told
            if call.method == "DELETE" and target.object_id and not target.is_part:
                await owned.release([target.object_id])
                return
            if not relay.uses_apps_key:
                made = {string_in(answer.get("id")): target.kind} if target.kind and not target.object_id else {}
                await owned.claim(made_with(answer) | made)
            if target.kind == "responses" and target.object_id and not target.is_part:
                await learn_background_reply(self._services, visit, answer, target.object_id)


async def _send_whole(send: Send, answer: ProviderAnswer) -> None:
    await send_answer(send, answer, {}, await answer.read())


async def _describe_models(services: Services, call: Call) -> ProviderAnswer:
    listed, name = services.settings.model_list, call.path.removeprefix("/models").removeprefix("/")
    if name:
        if Models(listed).params_for(name) is not None:
            return json_answer(_in_both_shapes({"id": name}))
        return await _ask_upstream(services, call)
    ours = [{"id": entry.model_name} for entry in listed if "*" not in entry.model_name]
    theirs: list[Json] = []
    if ours or services.providers.relay is None:
        with suppress(ApiError):  # the listed models work without the upstream
            theirs = objects_in(parse_leniently(await (await _ask_upstream(services, call)).read()).get("data"))
    else:
        answer = await _ask_upstream(services, call)
        if not answer.is_success or "anthropic-version" not in call.headers:
            return answer
        theirs = objects_in(parse_leniently(await answer.read()).get("data"))
    by_name: dict[str, Json] = {}
    for model in (*ours, *theirs):
        by_name.setdefault(string_in(model.get("id")), model)
    ends = {"first_id": next(iter(by_name), None), "last_id": next(reversed(by_name), None), "has_more": False}
    return json_answer({"object": "list", "data": list(map(_in_both_shapes, by_name.values()))} | ends)


async def _ask_upstream(services: Services, call: Call) -> ProviderAnswer:
    if services.providers.relay is None:
        raise ApiError(404, "that model is not in the gateway's model_list, and it has no upstream", "model_not_found")
    async with services.providers.relay.open(call) as answer:
        return replace(answer, body=at_once(await answer.read()))


def _in_both_shapes(model: Json) -> Json:
    """OpenAI's and Anthropic's SDKs ask at the same path."""
    openai = {"object": "model", "created": 0, "owned_by": "mnemogate"}
    anthropic = {
        "type": "model",
        "display_name": model.get("id"),
        "created_at": datetime.fromtimestamp(0, UTC).isoformat(),
    }
    return openai | anthropic | model
