"""The records that the attributes of a `Memory` take and give, under one name."""

from memory_core.export import as_json
from memory_core.graph import Answer, Connectivity, Description, Entity, Fact, RelationUse, Statistics
from memory_core.intent import Intent
from memory_core.signals.clusters import Cluster
from memory_core.signals.rules import Rule
from memory_core.store.accounts import Account, AuditEntry, Pause
from memory_core.store.pipeline import Phase, Run
from memory_core.views.browsing import ChatRequest, RecalledLine, Selection
from memory_core.views.graph import SuppressedFact
from memory_core.views.memories import Conversation, LinkStatus
from memory_core.views.pipeline import Activation, Merge, PhaseState, RunResult, Suggestion
from memory_core.views.preview import Lesson, Preview
from memory_core.views.signals import EntityState, LoggedFiring, Priority, SentinelStatus
