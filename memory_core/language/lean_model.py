"""Keeps the rebuilt MiniLM beside the hub's cache, since building it takes a second and 100 MB."""

import os
import zlib
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from memory_core.model import new_id


def lean_model(published: Path) -> Path | bytes:
    """Its file; or the model itself, where none can be written."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    recipe = zlib.crc32(files(__package__).joinpath("minilm_graph.py").read_bytes())
    path = Path(HF_ASSETS_CACHE, "mnemogate", f"minilm-{zlib.crc32(published.read_bytes(), recipe):08x}.onnx")
    if path.is_file():
        return path
    from memory_core.language.minilm_graph import rebuilt

    model, draft = rebuilt(published), path.with_suffix(f".{new_id()}")  # another process may be writing it too
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(model)
            file.flush()
            os.fsync(file.fileno())
        return draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        return model
