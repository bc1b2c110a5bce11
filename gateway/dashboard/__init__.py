"""The dashboard at /ui and the API's reference at /docs: static files, which use only the public API."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# FastAPI's own page runs a CDN's script, which could then read every memory.
# Relative addresses, so that it works under a reverse proxy's prefix.
REFERENCE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>mnemogate's API</title>
<link rel="icon" href="ui/logo.svg">
<link rel="stylesheet" href="ui/vendor/swagger-ui/swagger-ui.css">
<div id="reference"></div>
<script src="ui/vendor/swagger-ui/swagger-ui-bundle.js"></script>
<script src="ui/reference.js"></script>
</html>
"""
REFERENCE_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


async def _reference(_: Request) -> Response:
    return HTMLResponse(REFERENCE, headers={"content-security-policy": REFERENCE_POLICY})


FILES = Path(__file__).with_name("static")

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


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        if media_type := MEDIA_TYPES.get(Path(path).suffix):
            response.headers["content-type"] = media_type
        return response


async def _add_slash(_: Request) -> Response:
    return RedirectResponse("ui/")  # relative, so that it works under a reverse proxy's prefix


def add_dashboard(app: FastAPI) -> None:
    app.add_route("/ui", _add_slash, include_in_schema=False)
    app.add_route("/docs", _reference, include_in_schema=False)
    app.mount("/ui", _Files(directory=FILES, html=True))
