"""The API's reference at /docs. FastAPI's own page runs a CDN's script, which could then read every memory."""

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

# Relative addresses, so that it works under a reverse proxy's prefix.
PAGE = """<!doctype html>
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
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


async def reference(_: Request) -> Response:
    return HTMLResponse(PAGE, headers={"content-security-policy": CONTENT_SECURITY_POLICY})
