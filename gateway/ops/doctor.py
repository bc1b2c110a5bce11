"""`mnemogate doctor`: tries each part as the gateway would use it, and says how to fix what fails."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import httpx

from gateway.errors import QueueError, StartupError
from gateway.providers.library import address_of, litellm, provider_of
from gateway.providers.relay import TAKE_APPS_KEY
from gateway.queue.redis_streams import RedisQueue
from gateway.runtime.services import open_engine, open_queue
from gateway.settings import ListedModel, Settings, Upstream, load_settings
from memory_core import StoreError
from memory_core.storage import Store

TIMEOUT_SECONDS = 5
MIN_FREE_MB = 500
MIN_KEY_LENGTH = 16
MAX_LAG_SECONDS = 60
MAX_SKEW_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Literal["ok", "warn", "FAIL"]
    part: str
    found: str
    fix: str = ""


async def examine(config: Path | None) -> AsyncIterator[Finding]:
    try:
        settings = load_settings(config)
    except StartupError as error:
        yield Finding("FAIL", "config", str(error), "correct that; docs/configuration.md lists every key")
        return
    for check in (_config, _models, _store, _disk):
        for finding in await asyncio.to_thread(list, check(settings)):
            yield finding
    async for finding in _queue(settings):
        yield finding
    if settings.upstream:
        yield await _upstream(settings.upstream, is_keyed=bool(settings.keys))
    for entry in settings.model_list:
        yield await _listed(entry, is_keyed=bool(settings.keys))


def _config(settings: Settings) -> Iterator[Finding]:
    callers = f"keys: {len(settings.keys):,}" if settings.keys else "no keys, so loopback only"
    yield Finding("ok", "config", f"{settings.source or 'the defaults'}; {callers}")
    if short := sum(len(entry.key.get_secret_value()) < MIN_KEY_LENGTH for entry in settings.keys):
        yield Finding("warn", "config", f"keys that are short enough to guess: {short:,}", "use `openssl rand -hex 24`")
    if not settings.upstream and not settings.model_list:
        yield Finding("FAIL", "providers", "there are none, so every chat gets 404", "add `upstream` or `model_list`")


def _models(settings: Settings) -> Iterator[Finding]:
    with closing(open_engine(settings, in_memory=True)) as engine:
        engine.load_models()
        for part, fault in (faults := engine.faults()).items():
            fix = "check the model's name, and run `mnemogate fetch` where the model hub can be reached"
            yield Finding("FAIL", "models", f"{part}: {fault}", fix)
        if not faults:
            embedder = settings.hosted_embedding_model or settings.memory.embedding_model
            yield Finding("ok", "models", f"all load; vectors are by {embedder}")


def _store(settings: Settings) -> Iterator[Finding]:
    try:
        with closing(Store(settings.store_location)) as store:
            store.tallies.add({"doctor": 1})  # a write that harms nothing
            skew, is_empty = abs(store.database.now().timestamp() - time.time()), not store.recently_active(1)
    except StoreError as error:
        postgres = "start PostgreSQL, and check that `database_url` names a database in which its user may make tables"
        sqlite = "make `data_dir` writable by this user, or restore a backup into an empty one"
        yield Finding("FAIL", "store", str(error), postgres if settings.database_url else sqlite)
        return
    yield Finding("ok", "store", f"{store.database.name} can be read and written")
    if skew > MAX_SKEW_SECONDS:
        yield Finding("warn", "store", f"its clock is {skew:.0f} s from this machine's", "run NTP on both")
    if settings.database_url and settings.store_file.exists():
        fix = "run `mnemogate migrate-store`" if is_empty else "if it has been migrated, delete it"
        yield Finding("warn", "store", f"{settings.store_file} is not in use, and no erasure reaches it", fix)


def _disk(settings: Settings) -> Iterator[Finding]:
    if settings.data_path.is_dir() and (free := shutil.disk_usage(settings.data_path).free >> 20) < MIN_FREE_MB:
        yield Finding("warn", "disk", f"only {free} MB are free in {settings.data_path}", "free some, or move it")


async def _queue(settings: Settings) -> AsyncIterator[Finding]:
    if settings.redis_url:
        yield (redis := await _redis(settings.redis_url))
        if redis.verdict == "FAIL":
            return
    try:
        async with aclosing(open_queue(settings)) as queue:
            backlog = await queue.backlog()
    except (QueueError, StoreError) as error:
        fix = "it lives in `data_dir`, and in PostgreSQL if there is one: fix that"
        yield Finding("FAIL", "queue", str(error), fix)
        return
    if backlog.lag_seconds > MAX_LAG_SECONDS:
        found = f"jobs waiting: {backlog.jobs:,}, the oldest for {backlog.lag_seconds:.0f} s"
        yield Finding("warn", "queue", found, "start `mnemogate worker`, or more of them")
    else:
        yield Finding("ok", "queue", f"jobs waiting: {backlog.jobs:,}")
    if backlog.dead_letters:
        fix = "see why with `mnemogate dead-letters list`, then `replay` them"
        yield Finding("warn", "queue", f"dead letters: {backlog.dead_letters:,}", fix)


async def _redis(url: str) -> Finding:
    try:
        async with aclosing(RedisQueue(url)) as queue:
            told = await queue.settings()
    except QueueError as error:
        return Finding("FAIL", "redis", str(error), "start Redis, and check the address and password in `redis_url`")
    safe = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    if unsafe := [f"`{name} {value}`" for name, value in safe.items() if told.get(name, value) != value]:
        return Finding("warn", "redis", "it can lose turns that it has accepted", f"set {' and '.join(unsafe)}")
    return Finding("ok", "redis", "it answers" + (", and writes each turn to disk" if told else ""))


async def _upstream(upstream: Upstream, is_keyed: bool) -> Finding:
    """Asks for the list of models, which costs nothing."""
    name, key = _address(upstream.base_url), upstream.api_key
    headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
    status = await _status_of(f"{upstream.base_url.rstrip('/')}/models", headers)
    if isinstance(status, str):
        return Finding("FAIL", "upstream", f"{name} cannot be reached: {status}", "start it, or correct `base_url`")
    if status in (401, 403) and (key or is_keyed):
        found = f"{name} refuses the key" if key else f"{name} wants a key, and callers' keys never go on to it"
        return Finding("FAIL", "upstream", found, "set `upstream.api_key` to one that it accepts")
    if status >= 300 and status not in (401, 403):
        return Finding("warn", "upstream", f"{name} answers /models with {status}", "`base_url` mostly ends in /v1")
    return Finding("ok", "upstream", f"{name} answers")


async def _listed(entry: ListedModel, is_keyed: bool) -> Finding:
    """No model is called, since that would cost money."""
    part, params = f"model {entry.model_name}", entry.litellm_params.model_dump()
    model, address = params["model"].replace("*", "any"), address_of(params)
    if params["model"] != "*":
        try:
            litellm().get_llm_provider(model, params.get("custom_llm_provider"), address)
        except litellm().BadRequestError:
            return Finding("FAIL", part, f"LiteLLM knows no provider of {params['model']}", "write it as PROVIDER/NAME")
    if address:
        if isinstance(status := await _status_of(address, {}), str):
            found = f"{_address(address)} cannot be reached: {status}"
            return Finding("FAIL", part, found, "start it, or correct `api_base`")
        return Finding("ok", part, f"{_address(address)} answers")
    if missing := litellm().validate_environment(model, api_key=params.get("api_key"))["missing_keys"]:
        if not is_keyed and provider_of(params) in TAKE_APPS_KEY:
            return Finding("ok", part, "it is called with the app's own key")
        fix = f"set {' or '.join(missing)}, or put it in `litellm_params`"
        return Finding("warn", part, "its key or address is not set", fix)
    return Finding("ok", part, "its credentials are set; they were not tried")


async def _status_of(url: str, headers: dict[str, str]) -> int | str:
    """The status of a GET, or the kind of failure."""
    try:
        async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS) as client:
            return (await client.get(url, headers=headers)).status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return type(error).__name__


def _address(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]
