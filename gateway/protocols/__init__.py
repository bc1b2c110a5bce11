"""The APIs that call a model. Each knows how to read the turn and collect the reply."""

from gateway.errors import ApiError
from gateway.protocols.chat import ChatCompletions, Completions, Embeddings
from gateway.protocols.messages import CountTokens, Messages
from gateway.protocols.responses import Responses
from gateway.wire import JsonResponse

PROTOCOLS = (ChatCompletions(), Responses(), Messages(), CountTokens(), Completions(), Embeddings())


def error_response(path: str, error: ApiError) -> JsonResponse:
    """An error in the shape that the callers of this path expect."""
    protocol = next((protocol for protocol in PROTOCOLS if path.startswith(f"/v1{protocol.path}")), PROTOCOLS[0])
    return JsonResponse(protocol.error_body(error), error.status, error.headers)
