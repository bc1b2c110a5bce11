"""Times every interface that users call, for a small user and for one of 20,000 turns of real size.

Usage: python -m benchmarks.interfaces [--keep FOLDER] [--only WORD]
"""

import itertools
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from benchmarks.chats import Exchange, exchanges, write_history
from benchmarks.rig import gateway_with, parser_for
from tests.support.gateway import MNEMOGATE, ROOT, GatewayProcess, says

USERS = {"small": 200, "large": 20_000}  # turns
MOST_CALLS, SECONDS = 20, 1.5  # a call is repeated so often, or for so long
IMPORTED = 100  # turns
DASHBOARD = """stats graph/stats profile rules?limit=25 requests?limit=25 signals?limit=25 clusters?limit=25
    conversations?limit=25 sentinels?limit=5000 facts?limit=5000 facts/history?limit=5000 graph/entities?limit=5000
    entity-states?limit=5000 graph/merges?limit=5000 graph/suggestions?limit=5000"""
ABOUT_THE_GRAPH = {"question": "Where does my sister live?"}

Call = Callable[[], object]


class Caller:
    """Each call is made by a function, so that finding its arguments is not timed."""

    def __init__(self, gateway: GatewayProcess, user: str, talk: Iterator[Exchange]) -> None:
        self._gateway, self._user, self._talk = gateway, user, talk

    def calls(self) -> Iterator[tuple[str, Callable[[], Call]]]:
        yield "chat completions", lambda: self._chat("chat/completions", "messages")
        yield "chat, Responses", lambda: self._chat("responses", "input")
        yield "chat, Messages", lambda: self._chat("messages", "messages", max_tokens=2000)
        yield "search", lambda: self._api("POST", "search", {"query": self._question()})
        yield "ask the graph", lambda: self._api("POST", "graph/query", ABOUT_THE_GRAPH)
        yield "store a note", lambda: self._api("POST", "memories", {"content": self._question()})
        yield f"import {IMPORTED} turns", self._import
        yield "export", lambda: self._export
        for path in DASHBOARD.split():
            yield f"dashboard, {path.partition('?')[0]}", partial(self._api, "GET", path)
        yield "dashboard, browse", lambda: self._api("POST", "browse?limit=25", {})
        yield "dashboard, browse by text", lambda: self._api("POST", "browse?limit=25", {"text": "sister"})
        yield "dashboard, preview", lambda: self._api("POST", "preview", {"messages": says(self._question())})
        yield "MCP, recall", lambda: self._tool("recall", {"query": self._question()})
        yield "MCP, remember", lambda: self._tool("remember", {"content": self._question()})
        yield "MCP, profile", lambda: self._tool("profile", {})
        yield "MCP, ask_graph", lambda: self._tool("ask_graph", ABOUT_THE_GRAPH)
        at_gateway, on_store = ("--url", self._gateway.url), ("--config", str(self._gateway.config_file))
        yield "command, --help", lambda: self._command("recall", "--help")
        yield "command, recall --url", lambda: self._command("recall", self._question(), *at_gateway)
        yield "command, facts --url", lambda: self._command("facts", *at_gateway)
        yield "command, recall", lambda: self._command("recall", self._question(), *on_store)
        yield "command, stats", lambda: self._command("stats", *on_store)
        yield "command, mcp", lambda: self._command("mcp", *on_store)
        yield "delete a memory, dry run", lambda: self._api("DELETE", f"memories/{self._old()['id']}?dry_run=true")
        yield "delete a memory", lambda: self._api("DELETE", f"memories/{self._old()['id']}")
        yield "delete a conversation", lambda: self._api("DELETE", f"conversations/{self._old()['conversation_id']}")

    def _question(self) -> str:
        return next(self._talk).question

    def _old(self) -> dict[str, str]:
        """A user's turn from the middle of the history."""
        page = self._api("POST", f"browse?limit=1&offset={USERS[self._user] // 8}", {"role": "user"})()
        return page["data"][0]

    def _api(self, method: str, path: str, body: object = None) -> Call:
        return partial(self._gateway.api, method, f"/{path}", self._user, body)

    def _post(self, path: str, **request: object) -> Call:
        return lambda: self._gateway.http.post(f"/u/{self._user}/{path}", **request).raise_for_status()

    def _chat(self, path: str, field: str, **more: object) -> Call:
        question, self._gateway.provider.reply = next(self._talk)
        return self._post(f"v1/{path}", json={"model": "any", field: says(question), **more})

    def _import(self) -> Call:
        file = write_history(self._gateway.config_file.with_name("history.jsonl"), IMPORTED, self._talk)
        return self._post("v1/memory/import", content=file.read_bytes())

    def _export(self) -> None:
        self._gateway.call("GET", "/export", self._user).raise_for_status()

    def _tool(self, name: str, arguments: dict[str, str]) -> Call:
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        post = self._post("mcp", json=body, headers={"Accept": "application/json, text/event-stream"})

        def call() -> None:
            if (result := post().json()["result"]).get("isError"):
                raise RuntimeError(json.dumps(result))

        return call

    def _command(self, *arguments: str) -> Call:
        command = [*MNEMOGATE, *arguments, "--user", self._user]
        return partial(subprocess.run, command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True, check=True)


def milliseconds(call: Call) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def repeated(gateway: GatewayProcess, user: str, make: Callable[[], Call]) -> list[float]:
    times: list[float] = []
    while len(times) < MOST_CALLS and sum(times) < SECONDS * 1000:
        times.append(milliseconds(make()))
        gateway.api("POST", "/flush", user)
    return times


def show(name: str, *by_user: list[float]) -> None:
    cells = (f"{median(times):8,.0f} {max(times):8,.0f} {len(times):5}" for times in by_user)
    print(f"{name:30}", *cells, sep="   ", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", default="", help="only the calls whose names have this in them")
    options = parser.parse_args()
    talk = exchanges(1, options.chats)
    with gateway_with(USERS, options, recall_deadline_ms=600_000) as gateway:
        gateway.start().http.timeout = None
        gateway.chat("newcomer", "Hello")
        print(" " * 30, *(f"{f'{turns:,} turns':>23}" for turns in USERS.values()), sep="   ")
        print(" " * 30, *itertools.repeat("  p50 ms  slowest calls", len(USERS)), sep="   ")
        show("first chat", *([milliseconds(partial(gateway.chat, user, next(talk).question))] for user in USERS))
        for calls in zip(*(Caller(gateway, user, talk).calls() for user in USERS), strict=True):
            if options.only in (name := calls[0][0]):
                show(name, *(repeated(gateway, user, make) for user, (_, make) in zip(USERS, calls, strict=True)))
        show("erase the user", *([milliseconds(partial(gateway.api, "DELETE", "", user))] for user in USERS))


if __name__ == "__main__":
    main()
