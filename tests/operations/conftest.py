import json
import logging

import pytest
import yaml
from typer.testing import CliRunner

from gateway.cli import app


@pytest.fixture
def command(tmp_path):
    """Runs `mnemogate …` in this process, with a configuration."""
    root = logging.getLogger()
    handlers = root.handlers[:]

    def run(config, *arguments, status=0):
        (file := tmp_path / "command.yaml").write_text(yaml.safe_dump(config))
        result = CliRunner().invoke(app, [*map(str, arguments), "--config", str(file)], catch_exceptions=False)
        root.handlers[:] = handlers
        for name in ("gateway", "memory_core"):
            logging.getLogger(name).setLevel(logging.NOTSET)
        assert result.exit_code == status, result.output
        result.records = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
        return result

    return run
