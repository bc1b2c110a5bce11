"""Finds spaCy's English model, and fetches it into the user's cache if it is not installed."""

import importlib.util
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)

MODEL = "en_core_web_sm"
FETCH_SECONDS = 180


def locate(model: str) -> str:
    """What to give `spacy.load`. Only the default model is fetched; any other is the operator's to install."""
    if model != MODEL or importlib.util.find_spec(MODEL):
        return model
    cache = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser() / "mnemogate" / MODEL
    if not cache.exists():
        _fetch(cache)
    return str(cache)


def _fetch(destination: Path) -> None:
    log.info("fetching spaCy's %s (12 MB)", MODEL)
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
        for command in _commands(Path(folder)):
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    command, stdin=subprocess.DEVNULL, capture_output=True, timeout=FETCH_SECONDS, check=False
                )
            if found := next(Path(folder).rglob(f"{MODEL}-*/config.cfg"), None):
                with suppress(OSError):  # another process got there first
                    found.parent.rename(destination)
                return


def _commands(folder: Path) -> Iterator[list[str]]:
    """spaCy's own download comes from GitHub. Where that is out of reach, conda-forge has the same model."""
    yield [sys.executable, "-m", "spacy", "download", MODEL, "--no-deps", "--target", str(folder / "pip")]
    if conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        yield [
            conda,
            "create",
            "-y",
            "--no-deps",
            "-p",
            str(folder / "conda"),
            "-c",
            "conda-forge",
            f"spacy-model-{MODEL}",
        ]
