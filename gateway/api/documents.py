"""Documents for everyone: a tenant's, through the admin API, and a user's for the users within."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import PlainTextResponse

from gateway.api.dependencies import BoundedRoute, CallerOf, MemoryOf, ServicesOf, audit
from gateway.api.replies import Done, Page, Paged
from gateway.errors import ApiError
from gateway.wire import parse_object
from memory_core.arguments import Name, Strict, checked
from memory_core.records import Document, Documents

_TEXT = {"requestBody": {"required": True, "content": {"text/markdown": {"schema": {"type": "string"}}}}}


class DocumentText(Strict):
    content: str


async def _of_the_tenant(request: Request, services: ServicesOf, caller: CallerOf) -> Documents:
    await services.warm.wait()
    await audit(request)
    return Documents(services.memory.engine, caller.tenant)


async def _of_the_user(request: Request, memory: MemoryOf) -> Documents:
    owner = memory.owner
    if owner.within and request.method != "GET":
        raise ApiError(403, "a user within another can read that one's documents, and not change them", "read_only")
    return Documents(memory.engine, owner.namespace, owner.within or owner.user)


def _router(whose: Callable[..., Awaitable[Documents]]) -> APIRouter:
    router = APIRouter(route_class=BoundedRoute, prefix="/knowledge", tags=["Knowledge for everyone"])
    chosen = Depends(whose)

    @router.get("", response_model=Page[Document])
    def list_documents(documents: Annotated[Documents, chosen], page: Paged) -> Any:
        """The documents that are recalled for everyone here, by name, without their text."""
        return page.of(documents.all())

    @router.put("/{name:path}", openapi_extra=_TEXT)
    async def put_document(name: Name, request: Request, documents: Annotated[Documents, chosen]) -> Document:
        """Adds or replaces one. The body is the text itself or, as `application/json`, `{"content": "..."}`."""
        content: str | bytes = (raw := await request.body())
        if request.headers.get("content-type", "").startswith("application/json"):
            with checked():
                content = DocumentText.model_validate(parse_object(raw)).content
        return await asyncio.to_thread(documents.put, name, content)

    @router.get("/{name:path}", response_class=PlainTextResponse)
    def get_document(name: Name, documents: Annotated[Documents, chosen]) -> str:
        """Its text as it is stored, with any secrets redacted."""
        return documents.text(name)

    @router.delete("/{name:path}")
    def remove_document(name: Name, documents: Annotated[Documents, chosen]) -> Done:
        """From the next request it is recalled for nobody, even in a conversation that is under way."""
        documents.remove(name)
        return Done()

    return router


of_the_tenant, of_the_user = _router(_of_the_tenant), _router(_of_the_user)
