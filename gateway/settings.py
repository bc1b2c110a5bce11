"""The configuration: its keys, their defaults, and reading it from a file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import yaml
from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    PrivateAttr,
    SecretStr,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from gateway.apps.settings import AppSettings
from gateway.errors import StartupError
from gateway.policy import Policies, RequestPolicy
from memory_core import MemoryConfig, Quota
from memory_core.arguments import Name, Strict, describe

FROM_ENVIRONMENT = "os.environ/"


def _url_with(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        try:
            parts = urlsplit(url)
            # PostgreSQL's may name several hosts, or none for the local socket.
            is_usable = parts.scheme.startswith(("postgres", "unix")) or (parts.hostname and parts.port != 0)
        except ValueError:  # its message would quote a password
            raise ValueError("has a malformed host or port; percent-encode any password") from None
        if not url.lower().startswith(tuple(f"{scheme}://" for scheme in schemes)) or not is_usable:
            raise ValueError(f"must be a URL that begins with {' or '.join(f'{scheme}://' for scheme in schemes)}")
        return parts.scheme + url[len(parts.scheme) :]

    return AfterValidator(check)


def _origin(text: str) -> str:
    if text != "*" and not re.fullmatch(r"[a-z][\w+.-]*://[^/?#*\s]+/?", text.lower()):
        raise ValueError("must be an origin with no path, such as https://app.example.com")
    return text.lower().removesuffix("/")


Secret = Annotated[SecretStr, Field(min_length=1)]


def _without_login(url: str) -> str:
    if "@" in urlsplit(url).netloc:
        raise ValueError("must hold no user or password, since requests carry a key; use `api_key`")
    return url


class Upstream(Strict):
    base_url: Annotated[str, _url_with("http", "https"), AfterValidator(_without_login)]
    api_key: Secret | None = None


class LiteLLMParams(Strict):
    model_config = ConfigDict(extra="allow")  # whatever LiteLLM takes: the operator is trusted

    model: Name
    weight: NonNegativeFloat | None = None
    order: int | None = None
    rpm: PositiveInt | None = None
    tpm: PositiveInt | None = None
    fallbacks: list[Name] = Field(default_factory=list)


class ListedModel(Strict):
    model_name: Name
    litellm_params: LiteLLMParams
    model_info: dict[str, Any] = Field(default_factory=dict)


class RouterSettings(Strict):
    """In LiteLLM's format. `fallbacks` gives, for a `model_name` or for `*`, the models to try after it."""

    fallbacks: list[dict[Name, list[Name]]] = Field(default_factory=list)
    routing_strategy: Literal["simple-shuffle"] = "simple-shuffle"
    allowed_fails: NonNegativeInt = 2
    cooldown_time: PositiveFloat = 30


class Key(Strict):
    key: Secret
    tenant: Name
    user: Name | None = None
    admin: bool = False
    chat_only: bool = False
    name: Name | None = None
    requests_per_minute: PositiveInt | None = None
    policy: RequestPolicy | None = None

    @model_validator(mode="after")
    def _admin_is_unrestricted(self) -> Self:
        if self.admin and (self.user or self.chat_only):
            raise ValueError("an admin key acts for the whole tenant, so it can have neither `user` nor `chat_only`")
        return self


class Limits(Quota):
    requests_per_minute: PositiveInt = 120_000


class Settings(Strict):
    data_dir: Path = Path("~/.mnemogate")
    upstream: Upstream | None = None
    model_list: list[ListedModel] = Field(default_factory=list)
    router_settings: RouterSettings = RouterSettings()
    keys: list[Key] = Field(default_factory=list)
    keys_file: Path | None = None
    cors_origins: list[Annotated[str, AfterValidator(_origin)]] = Field(default_factory=list)
    database_url: Annotated[str, _url_with("postgresql", "postgres")] | None = Field(default=None, repr=False)
    redis_url: Annotated[str, _url_with("redis", "rediss", "unix")] | None = Field(default=None, repr=False)
    default_user: Name | None = None
    helper_model: Name | None = None
    hosted_embedding_model: Name | None = None
    max_body_mb: PositiveFloat = 32
    recall_deadline_ms: PositiveFloat = 2000
    queue_wait_ms: float = Field(default=250, ge=0)
    provider_timeout_seconds: PositiveFloat = 600
    client_timeout_seconds: PositiveFloat = 60
    drain_seconds: PositiveInt = 30
    log_format: Literal["auto", "json", "text"] = "auto"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    audit_days: PositiveFloat = Field(default=365, le=36_500)
    limits: Limits = Limits()
    policy: Policies = Policies()
    apps: AppSettings = AppSettings()
    memory: MemoryConfig = MemoryConfig()
    _source: Path | None = PrivateAttr(default=None)

    @model_validator(mode="after")
    def _keys_are_distinct(self) -> Self:
        if len({entry.key.get_secret_value() for entry in self.keys}) < len(self.keys):
            raise ValueError("keys: the same key is listed twice")
        return self

    @model_validator(mode="after")
    def _fallbacks_are_listed(self) -> Self:
        named = [name for entry in self.model_list for name in entry.litellm_params.fallbacks]
        for rule in self.router_settings.fallbacks:
            named += [*(rule.keys() - {"*"}), *(name for names in rule.values() for name in names)]
        for name in named:
            if not any(fnmatchcase(name, entry.model_name) or name == entry.model_name for entry in self.model_list):
                raise ValueError(f"fallbacks: {name!r} is not in model_list")
        return self

    @model_validator(mode="after")
    def _any_origin_needs_keys(self) -> Self:
        if "*" in self.cors_origins and not (self.keys or self.keys_file):
            raise ValueError("cors_origins: `*` needs `keys`, or every web page could read every memory")
        return self

    @property
    def source(self) -> Path | None:
        """The file that these were read from."""
        return self._source

    @property
    def store_location(self) -> str | Path:
        return self.database_url or self.store_file

    @property
    def store_file(self) -> Path:
        """Where the store is without a `database_url`."""
        return self.data_path / "memory.db"

    @property
    def queue_file(self) -> Path:
        return self.data_path / "queue.db"

    @property
    def data_path(self) -> Path:
        return self.data_dir.expanduser()

    def require_store(self) -> None:
        """For a command that looks at a store. Opening one under a mistyped path would make it, empty."""
        if self.database_url is None and not self.store_file.exists():
            raise StartupError(f"there is no store at {self.store_file}; check --config")


# What is served with no file. `config.yaml` says the same.
OUT_OF_THE_BOX = {
    "upstream": {"base_url": "https://api.openai.com/v1"},
    "model_list": [
        {"model_name": name, "litellm_params": {"model": name if "/" in name else f"anthropic/{name}"}}
        for name in ("anthropic/*", "claude-*", "gemini/*", "ollama_chat/*")
    ],
}


_KEYS = TypeAdapter(list[Key])


def load_settings(path: Path | None, *, may_lack_keys: bool = False) -> Settings:
    """Paths in the result are whole, and `keys` includes those of `keys_file`."""
    if path is None:
        return Settings.model_validate(OUT_OF_THE_BOX)
    with blaming(path):
        document = read_yaml(path) or {}
        if not isinstance(document, dict):
            raise StartupError(f"{path} must hold keys and values, such as `data_dir: data`")
        # A key whose entries are all commented out is as good as absent.
        document = {key: value for key, value in document.items() if value is not None}
        settings = Settings.model_validate(document)
    if settings.keys_file:
        keys_file = path.parent / settings.keys_file.expanduser()
        with blaming(keys_file):
            keys = settings.keys + _KEYS.validate_python(read_yaml(keys_file) or [])
            settings = Settings.model_validate(document | {"keys": keys, "keys_file": keys_file})
        if not keys and not may_lack_keys:
            raise StartupError(f"{keys_file} lists no keys; add one, such as `- {{key: SECRET, tenant: default}}`")
    settings = settings.model_copy(update={"data_dir": path.parent / settings.data_path})
    settings._source = path
    return settings


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _Loader)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turns a failure to read or validate a file into a `StartupError` that names it."""
    try:
        yield
    except OSError as error:
        raise StartupError(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        raise StartupError(f"{path}{_where_and_why(error)}") from None
    except (yaml.YAMLError, RecursionError):
        raise StartupError(f"{path} is not YAML saved as UTF-8 or UTF-16") from None
    except ValidationError as error:
        raise StartupError(f"{path}: {describe(error.errors())}") from None


def _where_and_why(error: yaml.MarkedYAMLError) -> str:
    """YAML's own words do not lead to a character that looks like a space, and may blame a later line."""
    if (mark := error.problem_mark) is None:
        return f": {error.problem}"
    is_syntax = isinstance(error, yaml.scanner.ScannerError | yaml.parser.ParserError)
    for number, line in enumerate((mark.buffer or "").splitlines()[: mark.line + 1] if is_syntax else (), 1):
        if re.match(r"[ -]*(?:\t|(?:\w+:)?\xa0)", line):
            return f", line {number}: a tab or a no-break space stands where YAML needs a plain space"
    return f", line {mark.line + 1}: {error.problem}"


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
