"""Opens the envelope in which a chat bridge sends a message: a time, and fields that tell who wrote and where."""

import re
from typing import NamedTuple

from gateway.apps.settings import Rules
from gateway.wire import Json, object_in, parse_leniently, string_in
from memory_core.arguments import MAX_NAME_LENGTH

MAX_LAYERS = 10

_STAMP = re.compile(r"\[(?=[^\]\n]{0,200}?(?:\d:\d\d|\d{4}-\d\d-\d\d))[^\]\n]{1,240}\](?!\()\s*")
_JSON = re.compile(r"([^\n]{1,160}\n)?```json\n(.*?)\n```\s*", re.DOTALL)
_HEADERS = re.compile(r"(?:[\w -]{1,30}: [^\n]{1,200}\n){2,12}\n\s*")
_HEADER = re.compile(r"(.+?): (.+)")
_ELEMENT = re.compile(r"(?:<messages>\s*)?<message( [^<>]{1,500})>([^<]*)</message>\s*(?:</messages>\s*)?")
_ATTRIBUTE = re.compile(r' ([\w-]+)="([^"]*)"')


class Opened(NamedTuple):
    words: str
    sender: str = ""
    is_in_a_group: bool = False


def opened(text: str, rules: Rules) -> Opened:
    fields = Json()
    for _ in range(MAX_LAYERS):
        if (layer := _outer_layer(text, rules)) is None:
            break
        fields, text = fields | layer[0], layer[1]
    if not fields:
        return Opened(text)
    sender = _first(fields, [*rules.sender_fields, "name"])[:MAX_NAME_LENGTH]
    is_in_a_group = any(fields.get(mark) or mark in fields.values() for mark in rules.group_marks)
    return Opened(text.removeprefix(f"{sender}: "), sender, is_in_a_group)


def _outer_layer(text: str, rules: Rules) -> tuple[Json, str] | None:
    """Its fields, and the text within it."""
    if found := _STAMP.match(text):
        is_a_log = _STAMP.match(text, text.find("\n", found.end()) + 1 or len(text))
        return None if is_a_log else ({}, text[found.end() :])
    if found := _JSON.match(text):
        fields, words = _parsed(found[2]), text[found.end() :]
        if any(mark in (found[1] or "") for mark in rules.envelope_marks):
            return fields, words
    elif found := _HEADERS.match(text):
        fields, words = _named(_HEADER.findall(found[0])), text[found.end() :]
    elif found := _ELEMENT.fullmatch(text):
        fields, words = _named(_ATTRIBUTE.findall(found[1])), found[2].strip()
    elif text.startswith("{"):
        words = _first(fields := _parsed(text), rules.text_fields)
    else:
        return None
    tells_of_a_message = _first(fields, rules.sender_fields) and not fields.keys().isdisjoint(rules.id_fields)
    return (fields, words) if words and tells_of_a_message else None


def _parsed(source: str) -> Json:
    return parse_leniently(source.encode(errors="replace"))


def _named(pairs: list[tuple[str, str]]) -> Json:
    return {re.sub("[ -]", "_", name.lower()): value for name, value in pairs if value.lower() != "false"}


def _first(fields: Json, names: list[str]) -> str:
    """The first of these that is a text, or an object with a name."""
    values = (string_in(value) or string_in(object_in(value).get("name")) for value in map(fields.get, names))
    return next(filter(None, map(str.strip, values)), "")
