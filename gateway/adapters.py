"""Any LiteLLM provider as the library's helper model or embedder: `Memory(llm=LiteLLMHelper("openai/gpt-5-mini"))`."""

from collections.abc import Iterator, Sequence
from typing import Any

from gateway.providers.library import for_a_stream, litellm, provider_has_finished, safe_params

TIMEOUT_SECONDS = 30


class LiteLLMHelper:
    """Text in, text out. `params` are LiteLLM's, such as `api_key` and `api_base`."""

    def __init__(self, model: str, **params: Any) -> None:
        self._params = safe_params({"model": model, "timeout": TIMEOUT_SECONDS} | params)

    def __call__(self, prompt: str) -> str:
        answer = litellm().completion(messages=[{"role": "user", "content": prompt}], **self._params)
        return str(answer.choices[0].message.content or "")

    def stream(self, prompt: str) -> Iterator[str]:
        messages = [{"role": "user", "content": prompt}]
        for chunk in (chunks := litellm().completion(messages=messages, stream=True, **for_a_stream(self._params))):
            if chunk.choices and chunk.choices[0].delta.content:
                yield chunk.choices[0].delta.content
        if not provider_has_finished(chunks):
            raise ConnectionError("the provider broke off before its answer was complete")


class LiteLLMEmbedder:
    """A hosted embedding model. `params` are LiteLLM's, such as `api_key` and `dimensions`."""

    def __init__(self, model: str, **params: Any) -> None:
        self.name = f"{model}@{params['dimensions']}" if "dimensions" in params else model
        self._params = safe_params({"model": model, "timeout": TIMEOUT_SECONDS} | params)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        rows = litellm().embedding(input=[text.strip() or "." for text in texts], **self._params).data
        return [row["embedding"] for row in sorted(rows, key=lambda row: row["index"])]
