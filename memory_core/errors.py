"""What the library raises. Errors of the libraries beneath it are translated into these."""


class MemoryCoreError(Exception):
    """The base of every error below."""


class InvalidInputError(MemoryCoreError, ValueError):
    """An argument is unusable. The message names it."""


class NotFoundError(MemoryCoreError, LookupError):
    """This user has nothing under that id."""


class PausedError(MemoryCoreError):
    """The user has paused learning."""


class StorageFullError(MemoryCoreError):
    """A user holds as much as they may. The message names the limit."""


class StoreError(MemoryCoreError):
    """The database cannot be opened, read or written."""


class DiskFullError(StoreError):
    """There is no room to write."""
