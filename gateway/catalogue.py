"""`/v1/models`: the names in `model_list`, and then the upstream's."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from gateway.errors import ApiError
from gateway.protocols.base import objects_in, string_in
from gateway.providers.base import Answer, Call, at_once, json_answer
from gateway.providers.routing import Models
from gateway.services import Services
from gateway.wire import Json, parse_leniently


async def describe_models(services: Services, call: Call) -> Answer:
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


async def _ask_upstream(services: Services, call: Call) -> Answer:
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
