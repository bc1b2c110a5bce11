"""What the gateway is compared with: LiteLLM behind FastAPI, with no memory, keys or logging."""

import os
from collections.abc import AsyncIterator
from typing import Any

import litellm
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

app = FastAPI()
PROVIDER = {"model": "openai/any", "api_base": os.environ["PROVIDER_URL"], "api_key": "none"}


async def as_events(stream: Any) -> AsyncIterator[str]:
    async for chunk in stream:
        yield f"data: {chunk.model_dump_json(exclude_none=True)}\n\n"
    yield "data: [DONE]\n\n"


@app.post("/v1/chat/completions")
async def relay(body: dict[str, Any]) -> StreamingResponse:
    stream = await litellm.acompletion(messages=body["messages"], stream=True, **PROVIDER)
    return StreamingResponse(as_events(stream), media_type="text/event-stream")
