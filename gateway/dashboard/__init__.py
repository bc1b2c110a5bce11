"""The dashboard at /ui and the API's reference at /docs, which use only the public API; and a user to show in it."""

from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import yaml
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from gateway.runtime.services import open_engine
from gateway.settings import Settings
from memory_core import Memory, Message, Owner
from memory_core.model import utc_now

FILES, REFERENCE = Path(__file__).with_name("static"), Path(__file__).with_name("reference.html")

REFERENCE_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


# With Trusted Types required and no policy allowed, the browser itself refuses to turn any string into markup.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "content-security-policy": CONTENT_SECURITY_POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # or an upgrade would mix old modules with new
}
# Not left to `mimetypes`: some systems call scripts plain text, and a browser then refuses them.
MEDIA_TYPES = {".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

DEMO_USER = "maren"
BETWEEN_TURNS = timedelta(minutes=2)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        if media_type := MEDIA_TYPES.get(Path(path).suffix):
            response.headers["content-type"] = media_type
        return response


async def _reference(_: Request) -> Response:
    return HTMLResponse(REFERENCE.read_bytes(), headers={"content-security-policy": REFERENCE_POLICY})


async def _add_slash(_: Request) -> Response:
    return RedirectResponse("ui/")  # relative, so that it works under a reverse proxy's prefix


def add_dashboard(app: FastAPI) -> None:
    app.add_route("/ui", _add_slash, include_in_schema=False)
    app.add_route("/docs", _reference, include_in_schema=False)
    app.mount("/ui", _Files(directory=FILES, html=True))


def learn_sample(settings: Settings) -> None:
    """Plays the chats of the demo's invented user through the real recall and learning, at the script's dates."""
    script = yaml.safe_load(Path(__file__).with_name("sample.yaml").read_bytes())
    today = now = utc_now()

    def clock() -> datetime:
        nonlocal now
        return (now := now + timedelta(milliseconds=1))

    with closing(open_engine(settings)) as engine:
        engine.clock = clock
        engine.load_models()
        for conversation in script["conversations"]:
            memory = Memory.of(engine, Owner(DEMO_USER), project_id=conversation.get("project"))
            now, messages = today - timedelta(days=conversation["days_ago"]), list[Message]()
            for exchange in conversation["exchanges"]:
                messages.append(Message("user", exchange["user"]))
                context = memory.process(messages, conversation_id=conversation["id"])
                memory.observe(messages, exchange["assistant"], context=context, conversation_id=conversation["id"])
                if "helped" in exchange:
                    memory.feedback(recall_id=context.recall.id, helped=exchange["helped"])
                messages.append(Message("assistant", exchange["assistant"]))
                now += BETWEEN_TURNS
            memory.maintain()
        memory = Memory.of(engine, Owner(DEMO_USER))
        for note in script["notes"]:
            stored = memory.remember(note["content"])
            if note.get("pinned"):
                memory.memories.pin(stored.id)
