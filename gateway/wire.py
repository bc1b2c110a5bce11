"""JSON on the wire: reading a request's body within limits, and writing an answer."""

import json
import math
from typing import Any, TypeAlias

from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from gateway.errors import ApiError
from memory_core import InvalidInputError, MemoryCoreError, NotFoundError, PausedError, PolicyError, StorageFullError
from memory_core.arguments import nests_deeper

Json: TypeAlias = dict[str, Any]

MAX_DEPTH = 128

_COMPACT = json.JSONEncoder(separators=(",", ":"))


async def read_body(request: Request, max_mb: float) -> bytes:
    limit = int(max_mb * 2**20)
    if int(request.headers.get("content-length", 0)) > limit:
        raise _too_large(max_mb)
    if request.headers.get("content-encoding", "identity") != "identity":
        raise ApiError(415, "the request body is compressed; send it without Content-Encoding", "unsupported_encoding")
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            chunks.append(chunk)
            if (size := size + len(chunk)) > limit:
                raise _too_large(max_mb)
    except ClientDisconnect:
        raise ApiError(400, "the request body was cut short", "invalid_json") from None
    return b"".join(chunks)


def parse_object(raw: bytes) -> Json:
    try:
        body = json.loads(raw, parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise ApiError(400, f"the request body is not valid JSON: {error}", "invalid_json") from None
    if not isinstance(body, dict):
        raise ApiError(400, "the request body must be a JSON object", "invalid_json")
    if raw.count(b"[") + raw.count(b"{") > MAX_DEPTH and nests_deeper(body, MAX_DEPTH):
        raise _too_deep()
    return body


def parse_leniently(raw: bytes) -> Json:
    """What a provider sent, if it is an object. It goes to the app either way."""
    for parse in (from_json, json.loads):  # the first is thrice as quick, but refuses half of a surrogate pair
        try:
            value = parse(raw)
        except (ValueError, RecursionError):
            continue
        return value if isinstance(value, dict) else {}
    return {}


def objects_in(value: Any) -> list[Json]:
    """The objects in what should be a list of them. A provider's answer is not ours to refuse."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def object_in(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def string_in(value: Any) -> str:
    return value if isinstance(value, str) else ""


def encode(value: object) -> bytes:
    """As ASCII, the one form in which a lone surrogate survives."""
    return _COMPACT.encode(value).encode()


class JsonResponse(JSONResponse):
    def render(self, content: object) -> bytes:
        return encode(content)


def as_api_error(error: MemoryCoreError) -> ApiError:
    if isinstance(error, InvalidInputError):
        return ApiError(400, str(error), "invalid_value")
    if isinstance(error, NotFoundError):
        return ApiError(404, str(error), "not_found")
    if isinstance(error, PausedError):
        return ApiError(409, f'{error}; PUT /v1/memory/pause {{"pause": "none"}} resumes it', "paused")
    if isinstance(error, PolicyError):
        return ApiError(503, str(error), "policy_unavailable")
    if isinstance(error, StorageFullError):
        return ApiError(413, str(error), "storage_full")
    return ApiError(503, "the memory store is unavailable; the gateway's log says why", "store_unavailable")


def _too_large(max_mb: float) -> ApiError:
    return ApiError(413, f"the request body is larger than the limit of {max_mb:g} MB", "body_too_large")


def _too_deep() -> ApiError:
    return ApiError(400, f"the request body nests deeper than the limit of {MAX_DEPTH} levels", "invalid_json")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number
