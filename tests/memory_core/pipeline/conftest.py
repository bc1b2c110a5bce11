import pytest

from memory_core import Engine, Memory, MemoryConfig, Owner


@pytest.fixture
def engine(clock, tmp_path):
    engine = Engine(tmp_path / "memory.db", config=MemoryConfig(lifecycle={"background": False}), clock=clock)
    yield engine
    engine.close()


@pytest.fixture
def tell():
    def say(memory, *texts):
        return [memory.observe([{"role": "user", "content": text}])[0].id for text in texts]

    return say


@pytest.fixture
def memory(engine):
    return Memory.of(engine, Owner("ilka"))


@pytest.fixture
def refold(engine):
    """Drops the cache, as a restart would."""
    return lambda memory: engine.indexes.discard([memory.owner.key])
