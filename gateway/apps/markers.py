"""Finds what apps write in one text: the markers of `rules.yaml`, common structures, and chat bridges' envelopes."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from gateway.apps.settings import Preamble, Rules, TextShape
from gateway.wire import Json, object_in, parse_leniently, string_in
from memory_core.arguments import MAX_NAME_LENGTH

S = TypeVar("S", bound=TextShape)

FENCE = "```"
MAX_LAYERS = 10

_FENCE_LINE = re.compile(rf"\n(?P<gap>\n?){FENCE}(?P<language>.*)")
_CLOSING_TAG = re.compile(r"</([\w:.-]{1,60})>\Z")
_NAMED_CALL = re.compile(
    r'^Action: *(\w+)\s+Action Input:|\A\s*(?:```\w*\s*)?\{\s*"(?:tool|action|name)\w*": *"(\w+)', re.M
)
_QUOTED = re.compile(r'"((?:\\"|[^"])*+)"')
_LABEL = re.compile(r"[^:\n]{1,80}(?=:)|[\[<{`].{0,80}")
# The layers of an envelope.
_STAMP = re.compile(r"\[(?=[^\]\n]{0,200}?(?:\d:\d\d|\d{4}-\d\d-\d\d))[^\]\n]{1,240}\](?!\()\s*")
_JSON = re.compile(r"([^\n]{1,160}\n)?```json\n(.*?)\n```\s*", re.DOTALL)
_HEADERS = re.compile(r"(?:[\w -]{1,30}: [^\n]{1,200}\n){2,12}\n\s*")
_HEADER = re.compile(r"(.+?): (.+)")
_ELEMENT = re.compile(r"(?:<messages>\s*)?<message( [^<>]{1,500})>([^<]*)</message>\s*(?:</messages>\s*)?")
_ATTRIBUTE = re.compile(r' ([\w-]+)="([^"]*)"')


class ShapeFinder(Generic[S]):
    def __init__(self, shapes: Iterable[S]) -> None:
        self._shapes = [(each, (each.starts or "").lower(), [*map(str.lower, each.contains)]) for each in shapes]
        self._openings = tuple(opening for _, opening, _ in self._shapes)
        self._reach = max(map(len, self._openings), default=0)

    def find(self, text: str) -> S | None:
        """The first that fits."""
        if (text := text.lstrip())[: self._reach].lower().startswith(self._openings):
            text = text.lower()
            for shape, opening, phrases in self._shapes:
                if text.startswith(opening) and all(map(text.__contains__, phrases)):
                    return shape
        return None


class Markers:
    """Those that hold for the requests of some `apps`."""

    def __init__(self, rules: Rules, apps: frozenset[str]) -> None:
        def shapes(listed: Iterable[S]) -> ShapeFinder[S]:
            return ShapeFinder(shape for shape in listed if shape.app is None or shape.app in apps)

        self.rules = rules
        self.chores = {role: shapes(each for each in rules.chores if each.role == role) for role in ("user", "system")}
        self.prompts, self.results, self.asides = shapes(rules.prompts), shapes(rules.results), shapes(rules.asides)
        self.summaries, self._quotes = shapes(rules.summaries), shapes(rules.quotes)
        self.is_steerable = not apps.isdisjoint(rules.steerable_apps)
        self._adds_quotes = not apps.isdisjoint(rules.quoting_apps)
        self._preambles = [each for each in rules.preambles if each.app is None or each.app in apps]
        self._preamble = re.compile(f"\n(?:{_any_of(each.starts for each in self._preambles)})")
        self._summary = re.compile(f"\n(?:{_any_of(each.starts for each in rules.summaries if each.starts)})")
        self._pairs = [(f"<{tag}>", f"</{tag}>") for tag in rules.wrapper_tags if tag not in rules.command_tags]
        self._pairs += [(each.starts, each.ends) for each in self._preambles if each.ends]
        self._tag = re.compile(rf"<(/?)({_any_of(rules.wrapper_tags)})(?:\s[^<>]{{0,500}})?(?<!/)>", re.IGNORECASE)

    def own_words(self, text: str) -> str:
        """A text without the app's additions. One that has none is returned as it is."""
        words = text
        for preamble in self._preambles if self._preamble.search(f"\n{text}") else ():
            words = _without_preamble(words, preamble)
        words = self._untagged(self.without_wrappers(words))
        return self._unquoted(text if words == text else words.strip())

    def without_wrappers(self, text: str) -> str:
        kept, position = [], 0
        for start, stop in sorted(self._wrapped_spans(text)):
            kept.append(text[position:start])
            position = max(position, stop)
        return "\n".join(filter(None, map(str.strip, [*kept, text[position:]]))) if kept else text

    def quoted(self, text: str) -> str | None:
        """The user's words in a text of the app's that passes them on; None if it is no such text."""
        if (quote := self._quotes.find(text)) is None or quote.after not in text:
            return None
        rest = text.partition(quote.after)[2]
        return (rest.partition(quote.before)[0] if quote.before else rest).strip()

    def around_summary(self, text: str) -> tuple[str, str] | None:
        """What an app has joined on before a summary of the history, and after it. None if the text holds none."""
        line = None if self.summaries.find(text) else self._summary.search(text)
        start = line.start() if line else 0
        if not self.summaries.find(text[start:]) or any(at < start < end for at, end in self._wrapped_spans(text)):
            return None
        closing = max((text.rfind(f"\n{phrase}", start) for phrase in self.rules.summary_ends), default=-1)
        command = text.find(f"<{self.rules.command_tags[0]}>", max(start, closing))
        after = text[command:] if command >= 0 else text[closing + 1 :].partition("\n")[2] if closing >= 0 else ""
        return text[:start].strip(), after.strip()

    def is_enclosed(self, text: str) -> bool:
        """Whether it opens and closes as one wrapper. A file within cannot then pass for more by closing that early."""
        text = text.strip()
        return text.endswith(">") and any(text.endswith(end) and text.startswith(start) for start, end in self._pairs)

    def command_in(self, text: str) -> tuple[str, str] | None:
        """The slash command with which a text opens, as it was typed, and what follows its tags."""
        tags = self.rules.command_tags
        if (name := _element(text, tags[0])) is None or self.own_words(text.partition(f"<{tags[0]}>")[0]).strip():
            return None
        typed = map(self._unquoted, filter(None, (name, _element(text, tags[1]))))
        end = max(text.find(f"</{tag}>") for tag in tags)
        return " ".join(typed), text[end:].partition(">")[2]

    def call_in(self, reply: str) -> tuple[int, str] | None:
        """Where a reply that ends by calling a tool in plain text begins to do so, and the tool's name."""
        reply = reply.rstrip()
        if (closing := _CLOSING_TAG.search(reply[-64:])) and (start := reply.find(f"<{closing[1]}")) >= 0:
            is_tool = any(word in self.rules.tool_words for word in re.split(r"[_:.-]", closing[1].lower()))
            return (start, closing[1]) if is_tool else None
        is_call = "Action Input:" in reply or (reply.endswith(("}", "```")) and re.search('"(?:arg|action_in)', reply))
        named = _NAMED_CALL.search(reply) if is_call else None
        return (named.start(), named[1] or named[2]) if named else None

    def is_result_of(self, tool: str, text: str) -> bool:
        """Whether it opens with a bracket, a fence, or a label that names the tool or a result."""
        label = found[0].lower() if (found := _LABEL.match(text.lstrip())) else ""
        return label.startswith(tuple("[<{`")) or any(word in label for word in (tool, *self.rules.result_words))

    def _unquoted(self, words: str) -> str:
        found = _QUOTED.fullmatch(words.strip()) if self._adds_quotes else None
        return found[1].replace('\\"', '"') if found else words

    def _untagged(self, words: str) -> str:
        """Some templates put the user's words in a tag, and may then repeat them."""
        for tag in self.rules.typed_tags if words.lstrip().startswith("<") else ():
            if words.lstrip().startswith(f"<{tag}>") and (typed := _element(words, tag)) is not None:
                after = words.partition(f"</{tag}>")[2].strip()
                return after if typed in after else words if after else typed
        return words

    def _wrapped_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """A tag that is never closed is only being talked about. One closed twice was closed early by its content."""
        opened: dict[str, int] = {}
        last_opened: dict[str, int] = {}
        for tag in self._tag.finditer(text):
            closes, name = tag[1], tag[2].lower()
            if not closes:
                last_opened[name] = opened.setdefault(name, tag.start())
            elif name in last_opened:
                opened.pop(name, None)
                yield last_opened[name], tag.end()


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(map(re.escape, phrases)) or "(?!)"


def _element(text: str, tag: str) -> str | None:
    inner, closed, _ = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return inner.strip() if closed else None


def _without_preamble(text: str, preamble: Preamble) -> str:
    kept, position, lines = [], 0, f"\n{text}"
    while (start := lines.find(f"\n{preamble.starts}", position)) >= 0:
        if (end := _end_of(preamble, text, start + len(preamble.starts))) is None:
            break
        kept.append(text[position:start])
        position = end
        if preamble.ends == FENCE:  # which is looked for through all the rest, and so only once
            break
    return "".join([*kept, text[position:]])


def _end_of(preamble: Preamble, text: str, start: int) -> int | None:
    if preamble.ends is None:
        return len(text)
    if preamble.ends == FENCE:
        return _end_of_fence(text, start)
    # A closing tag may also stand inside what it wraps, so there the last one counts.
    end = (text.rfind if preamble.ends.startswith("</") else text.find)(preamble.ends, start)
    return None if end < 0 else end + len(preamble.ends)


def _end_of_fence(text: str, start: int) -> int | None:
    """A fenced document may hold pairs of fences, and so may the words after it. Its own end follows a blank line."""
    fences = list(_FENCE_LINE.finditer(text, start))
    bare = [at for at in range(0, len(fences), 2) if not fences[at]["language"]]
    ranked = ((bool(fences[at]["gap"]), not (at and fences[at - 1]["language"]), at) for at in bare)
    return fences[max(ranked)[-1]].end() if bare else None


class Opened(NamedTuple):
    words: str
    sender: str = ""
    is_in_a_group: bool = False


def opened(text: str, rules: Rules) -> Opened:
    """Opens the envelope in which a chat bridge sends a message: a time, and fields that tell who wrote and where."""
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
