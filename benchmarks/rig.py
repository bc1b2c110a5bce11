"""What the speed benchmarks share: a provider that streams long replies, stored users, and the way to give a spread."""

import argparse
import asyncio
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from aiohttp import web

from benchmarks.chats import Exchange, exchanges, write_history
from tests.support.gateway import MNEMOGATE, ROOT, GatewayProcess
from tests.support.provider import HEAD, FakeProvider

FIRST_WORD = "Well, "
PAUSE_SECONDS = 0.03  # after the first word, so that the rest of a reply is not in its way


class StreamingProvider(FakeProvider):
    """Streams a new reply to each chat, five words to a chunk."""

    def __init__(self, talk: Iterator[Exchange]) -> None:
        self._talk = talk
        super().__init__()

    async def _stream(self, request: web.Request, body: dict[str, object]) -> web.StreamResponse:
        def event(delta: dict[str, str], reason: str | None = None) -> bytes:
            choices = [{"index": 0, "delta": delta, "finish_reason": reason}]
            chunk = HEAD | {"object": "chat.completion.chunk", "model": body["model"], "choices": choices}
            return f"data: {json.dumps(chunk)}\n\n".encode()

        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(event({"role": "assistant", "content": FIRST_WORD}))
        await asyncio.sleep(PAUSE_SECONDS)
        for piece in re.findall(r"(?:\S+\s*){1,5}", next(self._talk).reply):
            await response.write(event({"content": piece}))
        await response.write(event({}, "stop") + b"data: [DONE]\n\n")
        del self.received[:-1]
        return response


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--chats", type=Path, help="an export to take the turns from, in the place of generated ones")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the stored users, so a later run starts at once")
    return parser


@contextmanager
def gateway_with(users: Mapping[str, int], options: argparse.Namespace, **config: object) -> Iterator[GatewayProcess]:
    """A gateway, not yet started, on a copy of a store in which each user has so many turns."""
    provider = StreamingProvider(exchanges(0, options.chats))
    with tempfile.TemporaryDirectory() as folder:
        kept = options.keep or Path(folder, "kept")
        _store(users, options.chats, provider, kept.resolve())
        gateway = GatewayProcess(provider, Path(folder), **config)
        shutil.copytree(kept / "data", gateway.data_dir)
        try:
            yield gateway
        finally:
            gateway.kill()


def _store(users: Mapping[str, int], source: Path | None, provider: FakeProvider, folder: Path) -> None:
    """Imports those who are missing. A store that other code has written is maintained again, as after an upgrade."""
    folder.mkdir(parents=True, exist_ok=True)
    stamp = folder / "stored.json"
    if any(folder.iterdir()) and not stamp.exists():
        raise SystemExit(f"{folder} is not empty; give --keep a new folder")
    code = str(max(file.stat().st_mtime for file in (ROOT / "memory_core").rglob("*.py")))
    done = json.loads(stamp.read_text()) if stamp.exists() else {}
    stamp.write_text(json.dumps(done))
    if all(done.get(user) == code for user in users):
        return
    gateway = GatewayProcess(provider, folder)
    try:
        gateway.start().http.timeout = None
        for seed, (user, turns) in enumerate(users.items(), 100):
            print(f"Preparing the user {user}, of {turns:,} turns", flush=True)
            if user not in done:
                gateway.api("DELETE", "", user)  # whatever an interrupted run has left
                file = write_history(folder / "history.jsonl", turns, exchanges(seed, source))
                subprocess.run([*MNEMOGATE, "import", file, "--user", user, "--url", gateway.url], cwd=ROOT, check=True)
                file.unlink()
            gateway.api("POST", "/maintenance", user)
            stamp.write_text(json.dumps(done := done | {user: code}))
        stop(gateway)
    finally:
        gateway.kill()


def stop(gateway: GatewayProcess) -> None:
    gateway.process.terminate()
    gateway.process.wait()


def spread(times: Sequence[float], less: float = 0) -> str:
    middle, high = np.percentile(times, [50, 99]) - less
    return f"p50 {middle:6.1f} ms, p99 {high:6.1f} ms"
