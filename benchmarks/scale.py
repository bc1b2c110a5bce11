"""Resident memory and cold recall with many users. Usage: python -m benchmarks.scale [USERS] [CACHE_MB] [DATABASE_URL]

A few users are learned for real, and their rows are copied until there are enough: to embed and parse a million turns
would take hours, and would measure nothing more. Then each user sends one chat through a real gateway process, to a
provider on loopback that answers at once. Linux only, since it reads /proc.
"""

import random
import re
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from memory_core import Engine, Memory, Owner
from memory_core.store import schema
from tests.support.gateway import GatewayProcess
from tests.support.provider import FakeProvider

MEMORIES, ORIGINALS, REPORTS = 100, 20, 10
ID = re.compile(r"[0-9a-f]{32}")
PG_SIZE = sa.text("SELECT pg_database_size(current_database())")
WORDS = {
    "name": "Imke Joris Noor Pavel Rosa Tomas Yara Idris Mina Olaf Priya Kwame",
    "kin": "sister brother cousin neighbour colleague aunt friend",
    "city": "Ghent Porto Tartu Leeds Graz Turin Malmo Cork Lyon Split",
    "thing": "bicycle kettle tent camera piano greenhouse kayak laptop sofa telescope",
    "hobby": "rowing baking climbing knitting chess birdwatching pottery running sketching",
    "food": "lentils mushrooms ramen olives pancakes curry dumplings risotto",
    "day": "Monday Tuesday Wednesday Thursday Friday Saturday",
    "n": " ".join(map(str, range(2, 90))),
}
SAID = (
    "My {kin} {name} lives in {city}, and we talk about {hobby} nearly every {day} evening.",
    "I bought a second-hand {thing} for {n} euros last {day}, but it needs more repairs than I had hoped.",
    "I love {food}, though {name} says that I put far too much salt in whenever I cook for guests.",
    "Can you help me plan {n} days in {city}? I would like to fit in some {hobby} while I am there.",
    "The {hobby} club moved its meeting to {day}, so I have to leave work {n} minutes early.",
)
REPLIED = (
    "That sounds like a good plan. You could start with the {thing}, leave {n} minutes for {hobby}, and ask {name} "
    "whether {day} suits. If you pass through {city}, the market there is known for its {food}."
)


def sentence(template: str, dice: random.Random) -> str:
    return re.sub(r"\{(\w+)\}", lambda slot: dice.choice(WORDS[slot[1]].split()), template)


def seed(location: str | Path, users: int) -> None:
    dice = random.Random(1)
    with closing(Engine(location)) as engine:
        began = time.process_time()
        for number in range(ORIGINALS):
            memory = Memory.of(engine, Owner(f"user{number}"))
            for turn in range(MEMORIES // 2):
                said, reply = sentence(dice.choice(SAID), dice), sentence(REPLIED, dice)
                memory.observe([{"role": "user", "content": said}], reply, conversation_id=f"talk{turn // 5}")
        each = (time.process_time() - began) / (ORIGINALS * MEMORIES // 2)
        print(f"learning a question and its reply: {each * 1000:.0f} ms of CPU", flush=True)
        for start in range(ORIGINALS, users, 200):
            with engine.store.database.writing() as connection:
                for number in range(start, min(start + 200, users)):
                    copy_user(connection, Owner(f"user{number % ORIGINALS}"), Owner(f"user{number}"))
        with engine.store.database.reading() as connection:
            size = location.stat().st_size if isinstance(location, Path) else connection.scalar(PG_SIZE)
            count = connection.scalar(sa.select(sa.func.count()).select_from(schema.memories))
        print(
            f"{count:,} memories take {size / 2**20:,.0f} MB in the store: {size / count:,.0f} bytes each", flush=True
        )


def copy_user(connection: sa.Connection, original: Owner, copy: Owner) -> None:
    """Ids get a new beginning wherever they stand, so that the copy's rows refer to each other."""
    row = dict(connection.execute(schema.users.select().where(schema.users.c.key == original.key)).mappings().one())
    old = row.pop("id")
    names = {"key": copy.key, "outer_key": copy.key, "name": copy.user, "maintain_at": None}
    new = connection.execute(schema.users.insert().values(row | names).returning(schema.users.c.id)).scalar_one()
    ids = set(connection.scalars(sa.select(schema.memories.c.id).where(schema.memories.c.user_id == old)))

    def renamed(value: object) -> object:
        if isinstance(value, str) and len(value) >= 32:
            return ID.sub(lambda found: f"{new:08x}{found[0][8:]}" if found[0] in ids else found[0], value)
        return value

    for table in schema.metadata.sorted_tables:
        if "user_id" in table.c:
            query = table.select().where(table.c.user_id == old).order_by(*table.primary_key)
            rows = [
                {name: renamed(value) for name, value in found.items() if name != "seq"} | {"user_id": new}
                for found in connection.execute(query).mappings()
            ]
            if rows:
                connection.execute(table.insert(), rows)


def resident_mb(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) // 1024


def ask(gateway: GatewayProcess, number: int) -> float:
    began = time.perf_counter()
    answer = gateway.chat(f"user{number}", "What did I pay for the second-hand things?", {"X-Memory": "read"})
    took = (time.perf_counter() - began) * 1000
    assert answer.headers["x-memory-status"] == "ok" and "euros" in gateway.provider.block
    gateway.provider.received.clear()
    return took


def spread(times: list[float]) -> str:
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return f"median {cuts[49]:.1f} ms, p95 {cuts[94]:.1f}, p99 {cuts[98]:.1f}, slowest {max(times):.0f}"


def main(users: int = 10_000, cache_mb: int = 1024, database_url: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        seed(database_url or Path(folder) / "data" / "memory.db", users)
        config = {"cache_mb": cache_mb, "lifecycle": {"background": False}}
        gateway = GatewayProcess(
            FakeProvider(), Path(folder), database_url=database_url, memory=config, recall_deadline_ms=60_000
        )
        try:
            pid, cold = gateway.start().process.pid, []
            print(f"{0:>6} users seen: {resident_mb(pid):,} MB resident", flush=True)
            for number in range(users):
                cold.append(ask(gateway, number))
                if (number + 1) % (users // REPORTS) == 0:
                    print(f"{number + 1:>6} users seen: {resident_mb(pid):,} MB resident", flush=True)
            print(f"a cold user's first chat: {spread(cold)}")
            print(f"a warm user's chat: {spread([ask(gateway, users - 1 - turn % 100) for turn in range(300)])}")
        finally:
            gateway.kill()


if __name__ == "__main__":
    main(*(int(argument) if argument.isdigit() else argument for argument in sys.argv[1:]))  # type: ignore[arg-type]
