"""The configuration, and reading it from a file. `make docs` copies each key's comment into the manual."""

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
from memory_core.model import DEFAULT_NAMESPACE

FROM_ENVIRONMENT = "os.environ/"
TEMPLATE = Path(__file__).with_name("template.yaml")  # what `init` writes, and what holds with no file
LITELLM_TENANTS = ("team:", "user:")  # inside LiteLLM's proxy, the owners of its keys are the tenants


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
    # The address of an OpenAI-compatible server. It may hold no login.
    base_url: Annotated[str, _url_with("http", "https"), AfterValidator(_without_login)]
    api_key: Secret | None = None  # Its key. With neither this nor `keys`, the app's own key is passed on.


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
    # For a `model_name` or for `*`, the models to try after it.
    fallbacks: list[dict[Name, list[Name]]] = Field(default_factory=list)
    routing_strategy: Literal["simple-shuffle"] = "simple-shuffle"  # How a name's entries share its requests.
    allowed_fails: NonNegativeInt = 2  # How often an entry may fail before it is tried last.
    cooldown_time: PositiveFloat = 30  # For how many seconds it is then tried last.


class Key(Strict):
    key: Secret  # The secret that a caller sends.
    tenant: Name  # The tenant whose users the key reaches.
    user: Name | None = None  # Limits the key to this user and the users within.
    admin: bool = False  # Lets the key use the admin API and read the metrics.
    chat_only: bool = False  # Keeps the key from the memory API.
    name: Name | None = None  # What the audit log calls the key.
    requests_per_minute: PositiveInt | None = None  # Takes the place of `limits.requests_per_minute`.
    policy: RequestPolicy | None = None  # Overrides the tenant's policy for this key.

    @model_validator(mode="after")
    def _admin_is_unrestricted(self) -> Self:
        if self.admin and (self.user or self.chat_only):
            raise ValueError("an admin key acts for the whole tenant, so it can have neither `user` nor `chat_only`")
        return self


class Limits(Quota):
    requests_per_minute: PositiveInt = 120_000  # How many requests each key may make.


class Settings(Strict):
    data_dir: Path = Path("~/.mnemogate")  # The folder of the store and the queue, relative to this file.
    upstream: Upstream | None = None  # Where requests go for any model that is not in `model_list`.
    model_list: list[ListedModel] = Field(default_factory=list)  # The models served through LiteLLM, in its format.
    router_settings: RouterSettings = RouterSettings()
    keys: list[Key] = Field(default_factory=list)  # Who may call. With no keys, only this machine may.
    keys_file: Path | None = None  # A YAML list of further keys, relative to this file.
    # The origins of the web pages that may call, such as `https://app.example.com`. `*` needs keys.
    cors_origins: list[Annotated[str, AfterValidator(_origin)]] = Field(default_factory=list)
    # A `postgresql://` URL, with any of libpq's options, to use in place of SQLite.
    database_url: Annotated[str, _url_with("postgresql", "postgres")] | None = Field(default=None, repr=False)
    # A Redis server to hold the queue.
    redis_url: Annotated[str, _url_with("redis", "rediss", "unix")] | None = Field(default=None, repr=False)
    default_user: Name | None = None  # The user of a request that names none.
    helper_model: Name | None = None  # A model that checks doubtful facts, rates importance and summarises.
    hosted_embedding_model: Name | None = None  # A provider's embedding model, to use in place of the local one.
    max_body_mb: PositiveFloat = 32  # A larger request gets 413. A megabyte is 1,048,576 bytes.
    recall_deadline_ms: PositiveFloat = 2000  # After this long, a chat goes on without recall.
    queue_wait_ms: float = Field(default=250, ge=0)  # How long a request waits for its user's queued turns.
    provider_timeout_seconds: PositiveFloat = 600  # How long a provider may stay silent.
    client_timeout_seconds: PositiveFloat = 60  # How long a client may pause while it sends or reads.
    drain_seconds: PositiveInt = 30  # How long open streams may go on after SIGTERM.
    log_format: Literal["auto", "json", "text"] = "auto"  # `auto` writes text to a terminal, and JSON elsewhere.
    log_level: Literal["debug", "info", "warning", "error"] = "info"  # `warning` leaves out the request lines.
    audit_days: PositiveFloat = Field(default=365, le=36_500)  # How long the audit log and usage counts are kept.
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
    def tenants(self) -> list[str]:
        return sorted({key.tenant for key in self.keys}) or [DEFAULT_NAMESPACE]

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


_KEYS = TypeAdapter(list[Key])


def load_settings(path: Path | None, *, in_force: Settings | None = None) -> Settings:
    """Paths in the result are whole, and `keys` includes those of `keys_file`.

    A running gateway gives the settings that are `in_force`, since it must take the removal of any key, even the last.
    """
    if path is None:
        return Settings.model_validate(_read_yaml(TEMPLATE))
    with _blaming(path):
        document = _read_yaml(path) or {}
        if not isinstance(document, dict):
            raise StartupError(f"{path} must hold keys and values, such as `data_dir: data`")
        # A key whose entries are all commented out is as good as absent.
        document = {key: value for key, value in document.items() if value is not None}
        settings = Settings.model_validate(document)
    if settings.keys_file:
        keys_file = path.parent / settings.keys_file.expanduser()
        with _blaming(keys_file):
            keys = settings.keys + _KEYS.validate_python(_read_yaml(keys_file) or [])
            settings = Settings.model_validate(document | {"keys": keys, "keys_file": keys_file})
        if not keys and in_force is None:
            raise StartupError(f"{keys_file} lists no keys; add one, such as `- {{key: SECRET, tenant: default}}`")
    for name in sorted(settings.policy.tenants.keys() - settings.tenants):
        if not name.startswith(LITELLM_TENANTS) and not (in_force and name in in_force.policy.tenants):
            known = ", ".join(settings.tenants)
            raise StartupError(f"{path}: policy.tenants.{name}: no key has this tenant; the tenants are {known}")
    settings = settings.model_copy(update={"data_dir": path.parent / settings.data_path})
    settings._source = path
    return settings


def _read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _Loader)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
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
