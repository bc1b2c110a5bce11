"""The configuration: its keys, their defaults, and reading it from a file."""

import os
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import yaml
from pydantic import AfterValidator, ConfigDict, Field, PositiveFloat, SecretStr, ValidationError, model_validator

from gateway.apps.settings import AppSettings
from gateway.errors import StartupError
from memory_core import MemoryConfig
from memory_core.arguments import Name, Strict, describe

FROM_ENVIRONMENT = "os.environ/"


def _url_with(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in schemes or not (parts.hostname or parts.scheme == "unix") or parts.port == 0:
            raise ValueError(f"must be a URL that begins with {' or '.join(f'{scheme}://' for scheme in schemes)}")
        return url

    return AfterValidator(check)


Secret = Annotated[SecretStr, Field(min_length=1)]


class Upstream(Strict):
    base_url: Annotated[str, _url_with("http", "https")]
    api_key: Secret | None = None


class LiteLLMParams(Strict):
    model_config = ConfigDict(extra="allow")  # whatever LiteLLM takes: the operator is trusted

    model: Name


class ListedModel(Strict):
    model_name: Name
    litellm_params: LiteLLMParams
    model_info: dict[str, Any] = Field(default_factory=dict)


class Key(Strict):
    key: Secret
    tenant: Name
    user: Name | None = None
    admin: bool = False


class Settings(Strict):
    data_dir: Path = Path("~/.mnemogate")
    upstream: Upstream | None = None
    model_list: list[ListedModel] = Field(default_factory=list)
    keys: list[Key] = Field(default_factory=list)
    redis_url: Annotated[str, _url_with("redis", "rediss", "unix")] | None = Field(default=None, repr=False)
    default_user: Name | None = None
    helper_model: Name | None = None
    hosted_embedding_model: Name | None = None
    max_body_mb: PositiveFloat = 32
    recall_deadline_ms: PositiveFloat = 2000
    queue_wait_ms: float = Field(default=250, ge=0)
    provider_timeout_seconds: PositiveFloat = 600
    apps: AppSettings = AppSettings()
    memory: MemoryConfig = MemoryConfig()

    @model_validator(mode="after")
    def _keys_are_distinct(self) -> Self:
        if len({entry.key.get_secret_value() for entry in self.keys}) < len(self.keys):
            raise ValueError("keys: the same key is listed twice")
        return self

    @property
    def data_path(self) -> Path:
        return self.data_dir.expanduser()


# What is served with no file. `config.yaml` says the same.
OUT_OF_THE_BOX = {
    "upstream": {"base_url": "https://api.openai.com/v1"},
    "model_list": [
        {"model_name": pattern, "litellm_params": {"model": pattern}}
        for pattern in ("anthropic/*", "gemini/*", "ollama_chat/*")
    ],
}


def load_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings.model_validate(OUT_OF_THE_BOX)
    try:
        document = yaml.load(path.read_bytes(), _Loader) or {}
        if not isinstance(document, dict):
            raise StartupError(f"{path} must hold keys and values, such as `data_dir: data`")
        # A key whose entries are all commented out is as good as absent.
        settings = Settings.model_validate({key: value for key, value in document.items() if value is not None})
    except OSError as error:
        raise StartupError(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise StartupError(f"{path}{line}: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise StartupError(f"{path} is not YAML saved as UTF-8 or UTF-16") from None
    except ValidationError as error:
        raise StartupError(f"{path}: {describe(error.errors())}") from None
    return settings.model_copy(update={"data_dir": path.parent / settings.data_path})


class _Loader(yaml.SafeLoader):
    """Fills in `os.environ/NAME`, and refuses a repeated key, of which YAML would silently keep the last."""

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        value = super().construct_scalar(node)
        if not value.startswith(FROM_ENVIRONMENT):
            return value
        name = value.removeprefix(FROM_ENVIRONMENT)
        if not (found := os.environ.get(name, "").strip()):
            raise yaml.MarkedYAMLError(
                problem=f"the environment variable {name} is not set", problem_mark=node.start_mark
            )
        return found

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)
