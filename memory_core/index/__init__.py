"""One user's memories held ready for search. An index is a cache: the store's version number keeps it true."""

import os
import sys
from importlib.util import find_spec

# On macOS, FAISS and torch each bring an OpenMP runtime, and the two crash unless they keep to one thread.
if sys.platform == "darwin" and find_spec("torch"):
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
    os.environ.setdefault("OMP_NUM_THREADS", "1")

from memory_core.index.cache import IndexCache
from memory_core.index.user_index import UserIndex
