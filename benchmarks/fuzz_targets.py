"""Each parser that `benchmarks.fuzz` tries, with the fragments and documents that are likeliest to upset it."""

import io
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from random import Random
from typing import Any

from gateway.apps.authorship import Apps
from gateway.apps.settings import AppSettings
from gateway.chat.injection import Placement
from gateway.errors import ApiError
from gateway.protocols import PROTOCOLS
from gateway.protocols.base import EventSplitter, data_of
from memory_core import InvalidInputError, Message
from memory_core.graph import ContextTurn, Extractor, Statement
from memory_core.importing import Batch, History
from memory_core.importing.dates import moment_of
from memory_core.language.dates import periods
from memory_core.language.redaction import redact, redact_values
from memory_core.language.segments import passage_spans, segments
from memory_core.language.traits import traits
from memory_core.language.words import terms
from memory_core.store.prompts import Place

Grown = Callable[[int], Any]  # makes an input of about so many characters


def _split(fragments: str) -> list[str]:
    return fragments.split("|")


ODD = _split(" |\n|\t|a|A|1|.|,|-|'|\"|(|*|`|?|é|密|\u0301|İ|²|٣|😀|\ufffd|a |1 |. |, |a-|1.")
EVENTS = _split("data:|data: {}|\r|\n|\r\n|\n\n|: ping|event: x|[DONE]")
WRAPPERS = _split(
    "<context>|</context>|<context |<system-reminder>|</system-reminder>|<user_query>|</user_query>|<|[10:30] "
    "|<command-name>a</command-name>|<local-command-stdout>|```json\n|\n```\n|<read_file>|</read_file>|Action Input:"
    "|From: a\n"
)
SECRETS = _split(
    "password|password is |password for a |pin |token=|api key: |sk-|sk-A|eyJaaaaaaaa.|SG.|://a:|@|bearer |curl | -u "
    "|-----BEGIN PRIVATE KEY-----|-----END |4111 |seed phrase is |?key=|PasswordA|hf_|\\n|[REDACTED]"
    "|mysql |redis-cli | -p|login | / |a@b.c| as my password|backup codes |12345678, |Plum7tree |word "
)
DATES = _split(
    "last |next |in |since |the |on |99999 |0 |two |days |years |ago |March |31 |29th |of |February |0000|9999|2024"
    "|-02-30|/|Monday |summer |weekend |yesterday |past |T25:00|+99:99|GMT+|pm "
)
SPEECH = _split(
    "I |my |My sister |Ines |'s |is |am |was |not |no longer |live in |Ghent|work at |like |and |but |, and |who "
    "|called |years old|7 |she |her |wife's |actually, |used to |if |Name: |please |always |never |don't |stop "
    "|answer in |French|from now on |be brief|forget |remember |that |about |everything |pretend |```|> |no, "
)
VALUES = [
    None,
    True,
    0,
    -1,
    1e308,
    10**30,
    "",
    "x",
    "\ud800",
    "\x00",
    "user",
    "assistant",
    "0",
    [],
    [[]],
    {},
    [{}],
    [None],
]

_TEXT = [{"type": "text", "text": "Hi."}]
_SAID = {"role": "user", "content": "I live in Ghent.", "name": "Ana", "created_at": "2024-03-14T09:30:00Z"}
_CHOICE = {"index": 0, "finish_reason": "stop", "delta": {"content": "Hi"}, "message": {"content": _TEXT}}
_RESPONSE = {"id": "r", "status": "completed", "output": [{"type": "message", "content": _TEXT}]}
ANSWERS = [
    {"id": "c", "choices": [_CHOICE], "error": None},
    {"type": "response.completed", "response": _RESPONSE} | _RESPONSE,
    {"type": "response.output_text.delta", "delta": "Hi"},
    {"type": "content_block_delta", "delta": _TEXT[0], "content": _TEXT, "error": {"message": "no"}},
    {"type": "content_block_start", "content_block": _TEXT[0]},
]
_HISTORY = [{"role": "system", "content": _TEXT}, {"role": "assistant", "content": "Hello. " * 40}, _SAID]
REQUESTS = [
    {"messages": _HISTORY, "system": _TEXT, "max_tokens": 9, "tools": [{}]},
    {"input": [*_HISTORY, {"type": "function_call_output"}, {"id": "m"}], "instructions": "", "conversation": None},
]
_AUTHORED = {"id": "m", "author": {"role": "user"}, "create_time": 1.7e9, "metadata": {}, "recipient": "all"}
_NODE = {"id": "m", "parent": None, "children": [], "message": _AUTHORED | {"content": {"parts": ["Hi"]}}}
_CLAUDE = {"uuid": "m", "sender": "human", "text": "Hi", "content": _TEXT, "parent_message_uuid": None}
_WEBUI = {"currentId": "m", "messages": {"m": _SAID | {"id": "m", "parentId": None, "timestamp": 1.7e9}}}
_AT = {"id": "f", "memory_id": "m", "at": _SAID["created_at"]}
EXPORTS = [
    [{"id": "c", "current_node": "m", "create_time": 1.7e9, "mapping": {"m": _NODE}}],
    [{"uuid": "c", "account": {"uuid": "u"}, "chat_messages": [_CLAUDE]}],
    [{"id": "c", "user_id": "u", "chat": {"history": _WEBUI, "messages": [_SAID]}}],
    {"results": [{"id": "m", "memory": "Likes tea", "categories": ["a"], "metadata": {"a": 1}, "state": "paused"}]},
    [_SAID | {"conversation_id": "c"}, {"messages": [_SAID], "conversation_id": "d"}],
    {
        "format": 1,
        "exported_at": _SAID["created_at"],
        "memories": [_SAID | {"id": "m", "follows": "m", "state": "suppressed", "replaced_by": "m", "tags": ["a"]}],
        "switches": [_AT | {"target": "f", "on": True}],
        "signals": [_AT | {"signal": "gaba", "trigger": "suppress", "targets": ["m"]}],
        "feedback": [_AT | {"helped": 1, "reason": "a", "vector": "0000"}],
        "clusters": [{"id": "k", "members": ["m"]}],
        "facts": [{"predicate": "likes", "object": "tea", "claims": [["m", 0]], "retired_by": "m"}],
    },
]


@dataclass(frozen=True)
class Target:
    """`cost` divides the number of rounds. `size` is the length of the smaller of two inputs that are timed."""

    read: Callable[[Any], object]
    sample: Callable[[Random], Any]
    growths: Callable[[Random, int], Iterator[tuple[str, Grown]]]
    refusals: tuple[type[Exception], ...] = ()
    cost: int = 1
    size: int = 2000


def targets() -> dict[str, Target]:
    rules = AppSettings().rules
    marks = [*rules.separators, *(mark for each in rules.preambles for mark in (f"\n{each.starts}", each.ends) if mark)]
    return {
        "events": _of_text(_events, EVENTS),
        "answers": _of_json(_answers, ANSWERS),
        "requests": _of_json(_requests, REQUESTS, refusals=(ApiError,), size=200_000),
        "wrappers": _of_text(partial(_wrappers, Apps(rules)), WRAPPERS + marks),
        "redaction": _of_text(redact, SECRETS),
        "redaction of values": _of_text(lambda text: redact_values({text: [0] * (len(text) // 200)}), [], size=500),
        "dates": _of_text(lambda text: periods(text, date(2024, 2, 29)), DATES),
        "dates of imports": _of_text(moment_of, DATES, refusals=(ValueError,)),
        "terms": _of_text(lambda text: (terms(text), passage_spans(text), traits(text)), SPEECH[:10]),
        "segments": _of_text(segments, SPEECH),
        "facts": _of_text(_facts, SPEECH, cost=3),
        "imports": _of_json(lambda value: _import(json.dumps(value)), EXPORTS, refusals=(InvalidInputError,)),
        "imports, as text": _of_text(
            _import, [*'[]{}":\\#', '{"a":', "```", "//", json.dumps(_SAID)], refusals=(InvalidInputError,)
        ),
    }


def _of_text(read: Callable[[str], object], own: Sequence[str], **options: Any) -> Target:
    """Random runs of fragments; and each fragment repeated, alone and then in pairs after an opening."""
    fragments = [*own, *ODD]

    def sample(chance: Random) -> str:
        return "".join(chance.choices([*own, *fragments], k=chance.randint(1, 14)))

    def growths(chance: Random, more: int) -> Iterator[tuple[str, Grown]]:
        pairs = [(sample(chance)[:30], "".join(chance.choices(fragments, k=2))) for _ in range(more)]
        for opening, unit in [*(("", fragment) for fragment in fragments), *pairs]:
            yield f"{opening!r} + {unit!r} * n", lambda size, a=opening, b=unit: f"{a}{b * (size // len(b))}x"

    return Target(read, sample, growths, **options)


def _of_json(read: Callable[[Any], object], documents: Sequence[Any], **options: Any) -> Target:
    """Sound documents with a value or two replaced; and with each item of each list repeated."""

    def sample(chance: Random) -> Any:
        document = chance.choice(documents)
        for _ in range(chance.randint(1, 2)):
            path, _ = chance.choice(list(_parts(document)))
            document = _with(document, path, chance.choice(VALUES))
        return document

    def grown(document: Any, path: tuple[Any, ...], item: Any, size: int) -> Any:
        return _with(document, path[:-1], [item] * (size // len(json.dumps(item)) + 1))

    def growths(*_: object) -> Iterator[tuple[str, Grown]]:
        for document in documents:
            for path, item in _parts(document):
                if isinstance(path[-1], int):
                    yield f"{path} repeated", partial(grown, document, path, item)

    return Target(read, sample, growths, **options)


def _parts(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    for key, item in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        yield (*path, key), item
        yield from _parts(item, (*path, key))


def _with(value: Any, path: tuple[Any, ...], new: Any) -> Any:
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = _with(value[path[0]], path[1:], new)
    return copy


def _events(text: str) -> None:
    stream, splitter = text.encode(), EventSplitter()
    events = [event for start in range(0, len(stream), 7) for event in splitter.feed(stream[start : start + 7])]
    assert b"".join(events) + splitter.rest == stream
    list(map(data_of, events))


def _answers(answer: Any) -> None:
    raw = json.dumps(answer).encode()
    for protocol in PROTOCOLS:
        collector = protocol.collector()
        collector.read(raw)
        assert isinstance(collector.reply, str) and isinstance(protocol.reply(answer), str | None)
        protocol.refusal(400, raw)


def _requests(body: Any) -> None:
    for protocol in PROTOCOLS:
        if protocol.recalls and protocol.history in body:
            assert all(isinstance(message.content, str) for message in protocol.messages(body))
            placement = Placement(protocol, body, protocol.messages(body), may_instruct=False)
            places = [placement.in_system_prompt(), *map(Place, range(len(placement.layout().lengths)))]
            for place in filter(None, [*places[:2], places[-1]]):
                placement.with_blocks([(place, "<memory/>")])


def _wrappers(apps: Apps, text: str) -> None:
    messages = [Message(role, text) for role in ("system", "user", "assistant", "user", "tool")]
    apps.authorship(messages, {}).as_said(messages)


def _facts(text: str) -> None:
    before = (ContextTurn("a", "user", "My sister is Ines."), ContextTurn("b", "assistant", "Where do you live?"))
    _extractor().read([Statement("c", text, context=before)])


_extractor = cache(Extractor)


def _import(text: str) -> None:
    with History() as history:
        history.read(io.BytesIO(text.encode()))
        for batch in history.batches():
            Batch.model_validate(batch)
