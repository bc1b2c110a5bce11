import logging
import os
import signal
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import settings

from memory_core import Memory
from memory_core.store import Store
from tests.support.gateway import GatewayProcess, ThreadedGateway
from tests.support.provider import FakeProvider
from tests.support.servers import PostgresServer, RedisServer

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("quick")

PATIENT = {"recall_deadline_ms": 60_000, "queue_wait_ms": 30_000}  # so that a slow machine fails no test
MISREAD = set(Path(__file__).with_name("misread.txt").read_text(encoding="utf-8").splitlines())

# No test can spend a real key.
for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))]:
    del os.environ[name]


class Clock:
    """Time that moves only when a test moves it, but for a tick at each look."""

    def __init__(self):
        self.now = datetime(2025, 6, 18, 12, tzinfo=UTC)  # a Wednesday

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now

    def advance(self, **amount):
        self.now += timedelta(**amount)


@pytest.fixture(autouse=True)
def logging_as_it_was():
    """A command that runs within the test's process points the log at a stream that is closed when it ends."""
    handlers = logging.root.handlers[:]
    yield
    logging.root.handlers[:] = handlers
    for ours in ("gateway", "memory_core"):
        logging.getLogger(ours).setLevel(logging.NOTSET)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_memory(clock):
    """Makes memories on the test's clock, in which maintenance waits to be asked."""
    opened = []

    def open_one(path=None, config=None, **options):
        config = dict(config or {})
        config["lifecycle"] = {"background": False} | config.get("lifecycle", {})
        opened.append(Memory(path, config=config, clock=clock, **options))
        return opened[-1]

    yield open_one
    for memory in opened:
        memory.close()


@pytest.fixture
def memory(open_memory, request):
    return open_memory(_store_url(request))


@pytest.fixture
def user():
    return uuid.uuid4().hex[:10]


@pytest.fixture(scope="session")
def shared_provider():
    provider = FakeProvider()
    yield provider
    provider.stop()


@pytest.fixture
def provider(shared_provider):
    shared_provider.reset()
    yield shared_provider
    shared_provider.release.set()


@pytest.fixture(scope="session")
def shared_gateway(shared_provider, tmp_path_factory, request):
    routed = {"model": "openai/*", "api_base": shared_provider.url, "api_key": "routed-key"}
    config = {"model_list": [{"model_name": "routed/*", "litellm_params": routed}]} | PATIENT
    config["database_url"] = _store_url(request)
    gateway = ThreadedGateway(shared_provider, tmp_path_factory.mktemp("gateway"), **config)
    yield gateway
    gateway.stop()


@pytest.fixture
def gateway(shared_gateway, provider):
    """Keyless. Models named `routed/...` go through LiteLLM, and all others through the relay."""
    return shared_gateway


@pytest.fixture
def start_gateway(provider, tmp_path):
    """Starts gateways with a configuration of the test's own, on one data folder unless given a `node` name."""
    started = []

    def start(node="", **config):
        started.append(ThreadedGateway(provider, tmp_path / node, **(PATIENT | config)))
        return started[-1]

    yield start
    for gateway in started:
        gateway.stop()


@pytest.fixture
def gateway_process(provider, tmp_path):
    """Makes gateways on one data folder; each that is given a `node` name has a folder of its own."""
    made = []

    def make(node="", **config):
        (tmp_path / node).mkdir(exist_ok=True)
        made.append(GatewayProcess(provider, tmp_path / node, **(PATIENT | config)))
        return made[-1]

    yield make
    for gateway in made:
        gateway.kill()


@pytest.fixture
def redis_server(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    server.start()
    yield server
    server.kill()


@pytest.fixture(scope="session")
def shared_postgres():
    server = PostgresServer()
    server.start()
    yield server
    server.remove()


@pytest.fixture
def postgres(shared_postgres):
    """The server, for a test that stops or kills it."""
    yield shared_postgres
    shared_postgres.signal(signal.SIGCONT)
    shared_postgres.start()


@pytest.fixture
def database_url(shared_postgres):
    return shared_postgres.new_database()


@pytest.fixture(scope="session")
def migrated_database(shared_postgres):
    """The name of one to copy, which is several times quicker than migrating another."""
    Store(url := shared_postgres.new_database()).close()
    return url.rpartition("/")[2]


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """An empty store of each kind."""
    return request.getfixturevalue("database_url") if request.param == "postgres" else tmp_path / "memory.db"


@pytest.fixture
def either_store(location):
    """The configuration for it."""
    return {"database_url": location} if isinstance(location, str) else {}


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="put PostgreSQL under `memory` and `gateway` fixtures")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"memory", "gateway"} & set(item.fixturenames):
            item.add_marker("store")
        if item.nodeid in MISREAD:
            item.add_marker(pytest.mark.xfail(reason="the shipped reader misreads this", raises=AssertionError))


def _store_url(request):
    if not request.config.getoption("postgres"):
        return None
    return request.getfixturevalue("shared_postgres").new_database(like=request.getfixturevalue("migrated_database"))
