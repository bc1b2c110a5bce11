"""Finds the ids of a provider's objects: those that a request uses, and those that an answer has made."""

from collections.abc import Iterator
from typing import Any

from gateway.protocols.base import object_in, objects_in, string_in
from gateway.protocols.responses import kind_of
from gateway.wire import Json
from memory_core.model import digest

# The fields that hold an object's id.
IN_MODEL_CALLS = frozenset(
    """cached_content cachedContent comparison_response_id container container_id conversation file_id file_ids file_uri
    fileUri previous_interaction_id previous_message_id previous_response_id skill_id vector_store_ids""".split()  # noqa: SIM905
)
IN_ANY_CALL = IN_MODEL_CALLS | {"assistant_id", "input_file_id", "thread_id", "vector_store_id", "video", "video_id"}
# The app's own data, in which any word may be a key, and the citations in a reply that is sent back.
_FREE_FIELDS = frozenset(
    {
        "annotations",
        "attributes",
        "citations",
        "input_examples",
        "input_schema",
        "metadata",
        "parameters",
        "results",
        "schema",
    }
)
_GEMINI_FILES = "//generativelanguage.googleapis.com"  # their ids are URLs, which only the provider's key can read
_MADE_WITH = {"container_id": "containers", "error_file_id": "files", "output_file_id": "files", "thread_id": "threads"}


def used_by(body: Json, fields: frozenset[str] = IN_ANY_CALL) -> set[str]:
    found = {
        item["id"] for item in objects_in(body.get("input")) + objects_in(body.get("items")) if _is_looked_up(item)
    }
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
