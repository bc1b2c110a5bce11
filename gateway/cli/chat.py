"""The commands through which a model uses the memory: `chat`, a small app like any other, and `mcp`."""

import json
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.output import one_line, say, table
from gateway.cli.session import AsJson, MemoryAddress, Session, repository_at, session
from gateway.errors import GatewayError

DEFAULT_MODEL = "gpt-5-mini"
HELP = "/why shows what the last reply was told, /new begins another conversation, and /exit or Ctrl-D leaves."


def chat(
    target: MemoryAddress,
    message: Annotated[list[str] | None, typer.Argument(help="Say this and stop. Without it, talk on.")] = None,
    model: Annotated[str, typer.Option("--model", "-m", envvar="MNEMOGATE_MODEL")] = DEFAULT_MODEL,
    system: Annotated[str | None, typer.Option(help="A system prompt.")] = None,
    why: Annotated[bool, typer.Option("--why", help="After each reply, show what was recalled for it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Talk to a model that remembers you."""
    with session(target, os.environ.get("OPENAI_API_KEY"), chats=True) as gateway:
        talk = _Talk(gateway, model, system, why, as_json)
        for line in [" ".join(message)] if message else _typed():
            try:
                if line == "/why":
                    talk.explain()
                elif line == "/new":
                    talk.begin()
                else:
                    talk.answer(line)
            except (GatewayError, KeyboardInterrupt) as error:
                if message or not sys.stdin.isatty():
                    raise
                say(f"mnemogate: {one_line(error) or 'stopped'}", aside=True)


class _Talk:
    def __init__(self, gateway: Session, model: str, system: str | None, why: bool, as_json: bool) -> None:
        self._gateway, self._model, self._why, self._as_json = gateway, model, why, as_json
        self._opening = [{"role": "system", "content": system}] if system else []
        self.begin()

    def begin(self) -> None:
        self._messages = self._opening
        self._conversation = uuid.uuid4().hex
        self._recall_id: str | None = None

    def answer(self, text: str) -> None:
        asked, pieces = [*self._messages, {"role": "user", "content": text}], list[str]()

        def show(piece: str) -> None:
            pieces.append(piece)
            if not self._as_json:
                say(piece, end="")

        try:
            headers = {"x-conversation-id": self._conversation}
            answered = self._gateway.wait(self._gateway.memory.chat, self._model, asked, headers, show)
        finally:
            if pieces and not self._as_json:
                say("")
        self._messages = [*asked, {"role": "assistant", "content": "".join(pieces)}]
        self._recall_id, status = answered.get("x-memory-recall-id"), answered.get("x-memory-status", "ok")
        if self._as_json:
            about = {"conversation_id": self._conversation, "recall_id": self._recall_id, "memory_status": status}
            say(json.dumps({"reply": "".join(pieces)} | about | ({"recalled": self._recalled()} if self._why else {})))
            return
        if status != "ok":
            say(f"(memory: {one_line(status)})", aside=True)
        if self._why:
            self.explain()

    def explain(self) -> None:
        if lines := self._recalled():
            table(["recalled", "why"], ((line["text"], line["why"]) for line in lines), aside=True)
        else:
            say("Nothing was recalled.", aside=True)

    def _recalled(self) -> list[dict[str, object]]:
        return list(self._gateway.call("GET", f"/recalls/{self._recall_id}")["lines"]) if self._recall_id else []


def _typed() -> Iterator[str]:
    if at_terminal := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 - it gives `input` its history and its editing keys
        say(HELP, aside=True)
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("> " if at_terminal else "").strip()) not in ("/exit", "/quit"):
            if line:
                yield line


async def mcp(target: MemoryAddress) -> None:
    """Serve the memory to an MCP client, over standard input and output. In a repository, that is its project."""
    from gateway.cli.connection import connect
    from gateway.mcp.tools import create_server

    if target.project is None:
        target = replace(target, project=repository_at(Path.cwd()))
    async with connect(target) as memory:
        await create_server(lambda _: nullcontext(memory)).run_stdio_async()
