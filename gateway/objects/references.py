"""What a call touches at the provider: the objects that its path, body or form names, and those that it has made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser
from pathlib import Path
from typing import Any

import yaml

from gateway.errors import ApiError
from gateway.protocols.responses import kind_of
from gateway.wire import Json, object_in, objects_in, parse_object, string_in
from memory_core.model import digest

_LISTED = yaml.safe_load(Path(__file__).with_name("objects.yaml").read_bytes())
KINDS, STATELESS = _LISTED["kinds"].split(), _LISTED["stateless"].split()
IN_MODEL_CALLS = frozenset(_LISTED["in_model_calls"].split())
IN_ANY_CALL = IN_MODEL_CALLS.union(_LISTED["in_other_calls"].split())
_FREE_FIELDS = frozenset(_LISTED["free"].split())
_MAKE_ONE, _MADE_WITH = _LISTED["make_one"], _LISTED["made_with"]

_GEMINI_FILES = "//generativelanguage.googleapis.com"  # their ids are URLs, which only the provider's key can read
# A provider must not be able to read the path in any other way than we do.
_SEGMENT = re.compile(r"(?!\.+$)[\w.:@+=~-]+", re.ASCII)
_MAX_FIELD = 2000

MAX_PARTS = 1000
MAX_HEAD = 8192


def used_by(body: Json, fields: frozenset[str] = IN_ANY_CALL) -> set[str]:
    items = objects_in(body.get("input")) + objects_in(body.get("items"))
    found = {item["id"] for item in items if _is_looked_up(item)}
    found.update(_ids([message.get("audio") for message in objects_in(body.get("messages"))]), _resumption(body))
    pending: list[Any] = [body]
    while pending:
        value = pending.pop()
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if name in fields and not (name == "skill_id" and value.get("type") == "anthropic"):  # those are public
                found.update(_ids(inner))
            is_arguments = name == "input" and isinstance(inner, dict) and value is not body
            if name == "variables" and isinstance(inner, dict):
                pending.append(list(inner.values()))  # the app names these, so a name says nothing
            elif isinstance(inner, dict | list) and name not in _FREE_FIELDS and not is_arguments:
                pending.append(inner)
    return {name for name in found if name and not _is_public(name)}


def made_with(answer: Json) -> dict[str, str]:
    """The kind of each object that the provider has made along with this one, such as a batch's output."""
    parts = (answer, *objects_in(answer.get("output")))
    made = {string_in(part.get(field)): kind for part in parts for field, kind in _MADE_WITH.items()}
    made |= {string_in(item.get("id")): "items" for item in parts[1:]}
    if answer.get("object") == "upload":
        made[string_in(object_in(answer.get("file")).get("id"))] = "files"
    return {name: kind for name, kind in made.items() if name}


def left_by(answer: Json) -> dict[str, str]:
    """The same for a chat completion or a message of Anthropic's: what a later request may use or continue."""
    replies = (object_in(choice.get("message")) for choice in objects_in(answer.get("choices")))
    audio = [*_ids(answer.get("audio")), *_ids([reply.get("audio") for reply in replies])]
    left = dict.fromkeys(used_by({"content": answer.get("content") or []}, frozenset({"file_id"})), "files")
    left |= dict.fromkeys(_ids(answer.get("container")), "containers") | dict.fromkeys(audio, "audio")
    left |= dict.fromkeys(_resumption(object_in(answer.get("stop_details"))), "resumptions")
    return {name: kind for name, kind in left.items() if name}


def _resumption(holder: Json) -> list[str]:
    """A token may be long, and may hold what was said, so it goes by its hash."""
    token = string_in(object_in(holder.get("resumption")).get("token"))
    return [f"resumption:{digest(token)}"] if token else []


def _is_public(reference: str) -> bool:
    return reference.startswith(("https://", "http://", "data:")) and _GEMINI_FILES not in reference[:100].lower()


def _is_looked_up(item: Json) -> bool:
    """Whether the provider would fill this input item in from what it has stored."""
    if not isinstance(item.get("id"), str):
        return False
    if kind_of(item) == "reasoning":
        return not item.get("encrypted_content") and not item.get("content")
    return kind_of(item) == "item_reference" or item.keys() <= {"id", "type", "status"}


def _ids(value: Any) -> Iterator[str]:
    for item in value if isinstance(value, list) else [value]:
        yield string_in(item) or string_in(object_in(item).get("id"))


@dataclass(frozen=True, slots=True)
class Resource:
    """With a `kind` and no `object_id`, the call makes or lists. `is_part` means something within the object."""

    kind: str | None = None
    object_id: str | None = None
    is_part: bool = False
    is_known: bool = True


def target_of(path: str) -> Resource:
    """`path` is below /v1/."""
    if not all(map(_SEGMENT.fullmatch, path.split("/"))):
        raise ApiError(404, f"no API has the path /v1/{path[:200]}", "not_found")
    if path in STATELESS:
        return Resource()
    if path in KINDS or path in _MAKE_ONE:
        return Resource(_MAKE_ONE.get(path, path))
    for kind in KINDS:
        if path.startswith(f"{kind}/"):
            object_id, _, part = path.removeprefix(f"{kind}/").partition("/")
            return Resource(kind, object_id, bool(part))
    return Resource(is_known=False)


def read_guarded(raw: bytes, content_type: str) -> tuple[Json, set[str]]:
    """The fields of a body that goes out under the gateway's key, and the objects that it uses."""
    if content_type.lower().startswith("multipart/"):
        return _read_form(fields_of(raw, content_type))
    body = parse_object(raw) if raw else {}
    if body.get("purpose") == "batch":
        message = "purpose: a batch's requests must be checked whole; send them to /v1/files"
        raise ApiError(400, message, "invalid_value")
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


def fields_of(raw: bytes, content_type: str) -> list[tuple[str, bytes]]:
    """Each part of a multipart body, with its name."""
    header = Message()
    header["content-type"] = content_type
    boundary = (header.get_boundary() or "").encode("latin-1", "replace")
    parts = (b"\r\n" + raw).split(b"\r\n--" + boundary, MAX_PARTS + 1)
    if not boundary or len(parts) < 2 or parts[-1].rstrip() != b"--":
        raise _malformed(f"it must end with its boundary, after at most {MAX_PARTS} parts")
    fields = []
    for part in parts[1:-1]:
        head, blank_line, content = part.partition(b"\r\n\r\n")
        name = BytesHeaderParser().parsebytes(head[:MAX_HEAD].lstrip()).get_param("name", header="content-disposition")
        if not blank_line or not isinstance(name, str):
            raise _malformed("each part needs a name")
        fields.append((name, content))
    return fields


def _malformed(cause: str) -> ApiError:
    return ApiError(400, f"the request body is not a valid multipart form: {cause}", "invalid_form")
