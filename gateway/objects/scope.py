"""What a call to any of the provider's other APIs touches."""

import re
from dataclasses import dataclass

from gateway.errors import ApiError
from gateway.objects.forms import fields_of
from gateway.objects.references import used_by
from gateway.protocols.base import object_in
from gateway.wire import Json, parse_object

# Each object of these kinds has one owner.
KINDS = (
    "assistants", "batches", "chat/completions", "containers", "conversations", "files", "responses", "skills",
    "threads", "uploads", "vector_stores", "videos",
)  # fmt: skip
# These keep nothing at the provider.
STATELESS = (
    "audio/speech", "audio/transcriptions", "audio/translations", "images/edits", "images/generations",
    "images/variations", "moderations", "rerank", "responses/compact", "responses/input_tokens",
)  # fmt: skip
# Further paths that make an object, with its kind.
_MAKE_ONE = {"threads/runs": "threads", "videos/edits": "videos", "videos/extensions": "videos"}
# A provider must not be able to read the path in any other way than we do.
_SEGMENT = re.compile(r"(?!\.+$)[\w.:@+=~-]+", re.ASCII)
_MAX_FIELD = 2000


@dataclass(frozen=True, slots=True)
class Target:
    """With a `kind` and no `object_id`, the call makes or lists. `is_part` means something within the object."""

    kind: str | None = None
    object_id: str | None = None
    is_part: bool = False
    is_known: bool = True


def target_of(path: str) -> Target:
    """`path` is below /v1/."""
    if not all(map(_SEGMENT.fullmatch, path.split("/"))):
        raise ApiError(404, f"no API has the path /v1/{path[:200]}", "not_found")
    if path in STATELESS:
        return Target()
    if path in KINDS or path in _MAKE_ONE:
        return Target(_MAKE_ONE.get(path, path))
    for kind in KINDS:
        if path.startswith(f"{kind}/"):
            object_id, _, part = path.removeprefix(f"{kind}/").partition("/")
            return Target(kind, object_id, bool(part))
    return Target(is_known=False)


def read_guarded(raw: bytes, content_type: str) -> tuple[Json, set[str]]:
    """The fields of a body that goes out under the gateway's key, and the objects that it uses."""
    if content_type.lower().startswith("multipart/"):
        return _read_form(fields_of(raw, content_type))
    body = parse_object(raw) if raw else {}
    if body.get("purpose") == "batch":
        raise ApiError(
            400, "purpose: a batch's requests must be checked whole; send them to /v1/files", "invalid_value"
        )
    return body, used_by(body)


def _read_form(fields: list[tuple[str, bytes]]) -> tuple[Json, set[str]]:
    for name, content in fields:
        is_upload = name == "video" and not content.decode(errors="replace").strip().isprintable()
        if len(content) > _MAX_FIELD and not is_upload and (name == "purpose" or used_by(_nested(name, "id"))):
            raise ApiError(400, f"{name[:100]}: must be at most {_MAX_FIELD} bytes", "invalid_value")
    short = [(name, content.decode(errors="replace")) for name, content in fields if len(content) <= _MAX_FIELD]
    used = {
        key for name, text in short if name != "video" or text.isprintable() for key in used_by(_nested(name, text))
    }
    if ("purpose", "batch") in ((name, text.strip()) for name, text in short):
        # The provider will run each line as a request, under the gateway's key.
        lines = (line for name, content in fields if name == "file" for line in content.split(b"\n") if line.strip())
        used.update(key for line in lines for key in used_by(object_in(parse_object(line).get("body"))))
    return dict(short), used


def _nested(name: str, text: str) -> Json:
    """`video[id]` stands for `{"video": {"id": …}}`."""
    first, *inner = re.findall(r"[^\[\]]+", name)[:8] or [""]
    value: object = text
    for key in reversed(inner):
        value = {key: value}
    return {first: value}
