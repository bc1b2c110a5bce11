"""What a client in a browser needs in order to name a user: whom its key stands for, and a header for any name."""

from urllib.parse import unquote_to_bytes

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.access.gate import Caller
from gateway.api.access import BoundedRoute, ServicesOf, VisitOf

router = APIRouter(route_class=BoundedRoute, tags=["Conversations and users"])

PLAIN_HEADER, ENCODED_HEADER = b"x-user-id", b"x-user-id-encoded"


class Identity(BaseModel):
    tenant: str
    admin: bool
    keyed: bool = Field(description="Whether this gateway asks for keys.")
    outer: str | None = Field(description="The user that the key or the path fixes.")
    user: str | None = Field(description="Whose memory a request with these headers reaches.")
    within: str | None
    has_provider: bool
    needs_provider_key: bool = Field(description="Whether the caller's own key goes on to the provider.")


@router.get("/whoami")
async def whoami(request: Request, services: ServicesOf, visit: VisitOf) -> Identity:
    caller: Caller = request.scope["caller"]
    settings, relay = services.settings, services.providers.relay
    return Identity(
        tenant=caller.tenant,
        admin=caller.is_admin,
        keyed=bool(settings.keys),
        outer=caller.user,
        user=visit.owner.user if visit.owner else None,
        within=visit.owner.within if visit.owner else None,
        has_provider=bool(relay or settings.model_list),
        needs_provider_key=bool(relay and relay.uses_apps_key),
    )


class EncodedUser:
    """Reads a percent-encoded `X-User-Id-Encoded` as `X-User-Id`, which cannot hold line breaks or outer spaces."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (encoded := dict(scope["headers"]).get(ENCODED_HEADER)) is not None:
            others = [header for header in scope["headers"] if header[0] != ENCODED_HEADER]
            # Last, so that an `X-User-Id` set by a proxy in front of the gateway still wins.
            scope["headers"] = [*others, (PLAIN_HEADER, unquote_to_bytes(encoded))]
        await self._app(scope, receive, send)
