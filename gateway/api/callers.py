"""Tells a client whom its key stands for."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gateway.api.bodies import BoundedRoute
from gateway.api.dependencies import CallerOf, ServicesOf, VisitOf

router = APIRouter(route_class=BoundedRoute, tags=["Conversations and users"])


class Identity(BaseModel):
    tenant: str
    admin: bool
    keyed: bool = Field(description="Whether this gateway asks for keys.")
    outer: str | None = Field(description="The user that the key or the path fixes.")
    user: str | None = Field(description="Whose memory a request with these headers reaches.")
    within: str | None
    has_provider: bool
    needs_provider_key: bool = Field(description="Whether the caller's own key goes on to the provider.")
    dry_runs: bool = Field(default=True, description="A gateway without this would take a dry run for the real call.")


@router.get("/whoami")
async def whoami(services: ServicesOf, caller: CallerOf, visit: VisitOf) -> Identity:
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
