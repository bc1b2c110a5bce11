"""Imports. A `History` reads and sorts a file, and `take_in` stores each of its batches, here or on a gateway."""

from memory_core.importing.batch import Batch, ImportReport, Unreadable
from memory_core.importing.dates import DateOrder
from memory_core.importing.history import History
from memory_core.importing.intake import import_history, take_in
