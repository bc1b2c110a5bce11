"""Servers on loopback: an event loop in a thread, and real programs."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    """Waits for a condition. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


def program(name, package, also_in=()):
    """A missing server skips its tests and says so, except in CI, where that would hide them."""
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, also_in)])):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed (apt-get install {package})")
    return None


def children_of(pid):
    listed = subprocess.run([program("pgrep", "procps"), "-P", str(pid)], capture_output=True, text=True, check=False)
    return [int(child) for child in listed.stdout.split()]


class BackgroundLoop:
    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(120)

    def stop(self):
        async def cancel_the_rest():
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        self.run(cancel_the_rest())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()


class RedisServer:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis(port=self.port, host="127.0.0.1")

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes", "--appendfsync", "always"]
        command = [program("redis-server", "redis-server"), *options]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            return self.client.ping()
        except redis.RedisError:
            return False


class PostgresServer:
    """PostgreSQL refuses to run as root, so there it runs as `nobody`, in a folder that `nobody` can reach."""

    def __init__(self):
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(program("initdb", "postgresql", installed)).resolve().parent
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="postgres-")), free_port()
        self.run_as = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            self.run_as["user"] = "nobody"
        options = ["-D", "data", "-U", "test", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([self._programs / "initdb", *options], check=True, **self.run_as)
        self.process = None

    def url_of(self, database):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def new_database(self, like="template1"):
        name = f"test_{uuid.uuid4().hex[:12]}"
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        return self.url_of(name)

    def start(self):
        if not self._answers():
            eventually(self._started)

    def signal(self, number):
        """To the server, which is first stopped from making more, and to each process of its own."""
        self.process.send_signal(signal.SIGSTOP)
        for pid in (*children_of(self.process.pid), self.process.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

    def remove(self):
        if self.process.poll() is None:
            self.signal(signal.SIGCONT)
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _started(self):
        # After a kill it declines to start until the last of the old processes has gone.
        if self.process is None or self.process.poll() is not None:
            # Killing a process loses nothing that it has written, so the tests need not wait for the disk.
            options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F", "-B", "4096"]
            self.process = subprocess.Popen(
                [self._programs / "postgres", *options], stderr=subprocess.DEVNULL, **self.run_as
            )
        return self._answers()

    def _answers(self):
        try:
            psycopg.connect(self.url_of("postgres"), connect_timeout=10).close()
        except psycopg.OperationalError:
            return False
        return True


@contextmanager
def pgbouncer(postgres):
    """Pools by transaction, and hands each to the session that has rested longest. Gives its port."""
    port, settings = free_port(), postgres.folder / "pgbouncer.ini"
    (postgres.folder / "users.txt").write_text('"test" ""')
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = trust\nauth_file = users.txt\n"
        "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
        # This wipes each session after each transaction, so whatever leans on one fails every time.
        "server_reset_query = DISCARD ALL\nserver_reset_query_always = 1\n"
    )
    command = [program("pgbouncer", "pgbouncer", ["/usr/sbin"]), settings]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **postgres.run_as) as process:
        try:
            eventually(lambda: _is_listening(port))
            yield port
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def small_disk(folder, megabytes):
    """A real file system, mounted in a namespace of its own so that it takes no rights."""
    script = f'mount -t tmpfs -o size={megabytes}m small "$0" && echo mounted && exec cat'
    command = [program("unshare", "util-linux"), "--user", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system, as many containers do, allows no user namespaces")
        yield SmallDisk(holder.pid, folder)


class SmallDisk:
    """`path` leads to it from outside. A command that begins with `prefix` sees it at `folder`."""

    def __init__(self, holder, folder):
        self.path = Path(f"/proc/{holder}/root{folder}")
        self.prefix = ["nsenter", f"--target={holder}", "--user", "--mount", "--preserve-credentials", "--wd=."]

    def fill(self):
        with suppress(OSError), (self.path / "filler").open("ab", buffering=0) as file:
            while True:
                file.write(bytes(2**16))

    def free(self):
        (self.path / "filler").unlink()
