"""What the library raises. Errors of the libraries beneath it are translated into these."""

import sys
from importlib.util import find_spec
from typing import Literal

_EXTRAS = {"torch": ("sentence-transformers", "torch"), "train": ("onnx", "sentence-transformers", "torch")}


class MemoryCoreError(Exception):
    """The base of every error below."""


class InvalidInputError(MemoryCoreError, ValueError):
    """An argument is unusable. The message names it."""


class NotFoundError(MemoryCoreError, LookupError):
    """This user has nothing under that id."""


class PausedError(MemoryCoreError):
    """The user has paused learning."""


class PolicyError(MemoryCoreError):
    """A text could not be checked against the policy, and so is neither kept nor recalled."""


class StorageFullError(MemoryCoreError):
    """A user holds as much as they may. The message names the limit."""


class MissingExtraError(MemoryCoreError, ImportError):
    """An optional part of the install is absent. The message gives the command to run."""


class StoreError(MemoryCoreError):
    """The database cannot be opened, read or written."""


class DiskFullError(StoreError):
    """There is no room to write."""


def require_extra(extra: Literal["torch", "train"]) -> None:
    """The command names the packages themselves, so that it holds however mnemogate was installed."""
    if missing := " ".join(name for name in _EXTRAS[extra] if not find_spec(name.replace("-", "_"))):
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise MissingExtraError(f"the `{extra}` extra is not installed; run: {python} -m pip install {missing}")


def load_failure(error: Exception) -> str:
    """Why a model could not be loaded. Another library's message is left out, since it may hold a token."""
    return str(error) if isinstance(error, MissingExtraError) else type(error).__name__
