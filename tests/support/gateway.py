"""A real gateway on loopback, in a thread of the test's process or as a process of its own."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import openai
import uvicorn
import yaml
from prometheus_client.parser import text_string_to_metric_families

from gateway.app import create_app
from gateway.runtime.services import Services
from gateway.settings import Settings
from tests.support.servers import BackgroundLoop, eventually, free_port

ROOT = Path(__file__).parents[2]
MNEMOGATE = [sys.executable, "-m", "gateway"]


def says(text):
    return [{"role": "user", "content": text}]


class GatewayClient:
    def __init__(self, provider, folder, port, config):
        self.provider = provider
        self.data_dir = folder / "data"
        self.url = f"http://127.0.0.1:{port}"
        self.config = {"data_dir": str(self.data_dir), "upstream": {"base_url": provider.url}} | config
        self.http = httpx.Client(base_url=self.url, timeout=120, headers={"Authorization": "Bearer app-key"})

    def is_ready(self):
        try:
            return self.http.get("/health/ready").status_code == 200
        except httpx.TransportError:
            return False

    def sdk(self, user):
        return openai.OpenAI(base_url=f"{self.url}/u/{user}/v1", api_key="app-key", max_retries=0)

    def chat(self, user, messages, /, headers=None, **fields):
        body = {"model": "any", "messages": says(messages) if isinstance(messages, str) else messages} | fields
        identity = {"X-User-Id": user} if user else {}
        return self.http.post("/v1/chat/completions", json=body, headers=identity | (headers or {}))

    def block_for(self, user, question, headers=None):
        """What the model is told when a new conversation opens with this question."""
        self.chat(user, question, {"X-Memory": "read"} | (headers or {})).raise_for_status()
        return self.provider.block

    def call(self, method, path, user, body=None, headers=None):
        return self.http.request(method, f"/v1/memory{path}", json=body, headers={"X-User-Id": user} | (headers or {}))

    def api(self, method, path, user, body=None, headers=None):
        response = self.call(method, path, user, body, headers)
        assert response.is_success, response.text
        return response.json()

    def memories(self, user):
        self.api("POST", "/flush", user)
        return self.api("GET", "/export", user)["memories"]

    def stored(self, user):
        return [memory["content"] for memory in self.memories(user)]

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        families = text_string_to_metric_families(self.http.get("/metrics").raise_for_status().text)
        samples = (sample for family in families for sample in family.samples if sample.name == f"mnemogate_{name}")
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def on_disk(self, text):
        # From another process: closing a file in this one would drop SQLite's locks on it.
        return subprocess.run(["grep", "-rqiF", "--", text, self.data_dir], check=False).returncode == 0


class ThreadedGateway(GatewayClient):
    def __init__(self, provider, folder, with_worker=True, **config):
        self._listener = socket.create_server(("127.0.0.1", 0))
        super().__init__(provider, folder, self._listener.getsockname()[1], config)
        self.loop = BackgroundLoop()
        self._server = None
        self._serving = asyncio.run_coroutine_threadsafe(self._serve(with_worker), self.loop.loop)
        eventually(lambda: self._serving.result() if self._serving.done() else self._server and self.is_ready())

    def stop(self):
        if not self._serving.done():
            self.http.close()
            self._server.should_exit = True
            self._serving.result(120)
            self.loop.stop()

    async def _serve(self, with_worker):
        self.services = Services(Settings.model_validate(self.config))
        options = uvicorn.Config(
            create_app(self.services), lifespan="off", log_config=None, timeout_graceful_shutdown=2
        )
        async with self.services.running(learns=with_worker):
            self._server = uvicorn.Server(options)
            await self._server.serve([self._listener])


class GatewayProcess(GatewayClient):
    def __init__(self, provider, folder, **config):
        self.port = free_port()
        super().__init__(provider, folder, self.port, config)
        self.config_file, self.log = folder / "config.yaml", folder / "log.txt"
        self.config_file.write_text(yaml.safe_dump(self.config))
        self.processes = []

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            command = [*MNEMOGATE, *arguments, "--config", self.config_file]
            self.processes.append(subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log, start_new_session=True))
        return self.processes[-1]

    def start(self, *options):
        return self.launch(*options).wait_until_ready()

    def launch(self, *options):
        self.process = self.spawn("serve", "--port", str(self.port), *options)
        return self

    def wait_until_ready(self):
        eventually(lambda: self.process.poll() is not None or self.is_ready(), 120)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def kill(self):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.processes.clear()
