"""The attributes of a `Memory`, and the records that they and the service take and give, under one name."""

from memory_core.documents import Document, Documents
from memory_core.export import as_json
from memory_core.graph import Answer, Connectivity, Description, Entity, Fact, RelationUse, Statistics
from memory_core.intent import Intent
from memory_core.language.text import estimated_tokens
from memory_core.learning.observation import Observation
from memory_core.lifecycle.upkeep import Upkeep
from memory_core.recall.process import Draft
from memory_core.recall.prompt import LOOK_BACK, Layout, Prompt, Reply
from memory_core.signals.clusters import Cluster
from memory_core.signals.rules import Rule
from memory_core.store.accounts import Account, AuditEntry, Pause
from memory_core.store.objects import ProviderObject, Thread
from memory_core.store.pipeline import Phase, Run
from memory_core.store.projects import ProjectClues
from memory_core.store.prompts import INSTRUCTIONS_FIELD, INSTRUCTIONS_MESSAGE, Place, Thinking
from memory_core.store.usage import COUNTS, UsageKey, UsageLog
from memory_core.view import View
from memory_core.views.browsing import ChatRequest, ExplainedRecall, FoundConversation, RecalledLine, Selection
from memory_core.views.graph import GraphView, SuppressedFact
from memory_core.views.memories import (
    Conversation,
    ConversationsView,
    EvidenceView,
    LinkStatus,
    MemoriesView,
    ProjectsView,
)
from memory_core.views.pipeline import Activation, Merge, PhaseState, PipelineView, RunResult, Suggestion
from memory_core.views.preview import Lesson, Preview, PreviewView
from memory_core.views.signals import EntityState, LoggedFiring, Priority, SentinelStatus, SignalsView
