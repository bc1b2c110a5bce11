"""Every number that shapes recall and ageing. The gateway reads these from the `memory` key of its configuration."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from memory_core.arguments import Budget, Name, Share, Strict, Timezone
from memory_core.language.embedding import DEFAULT_MODEL


class Weights(Strict):
    """What each feature adds to a memory's log-odds of being needed. `recall/candidates.py` defines them."""

    meaning: float = 0.6
    keywords: float = 0.2
    coverage: float = 0.45
    like_the_best: float = 4.5
    revision: float = 1.2
    repetition: float = -1.8
    thread: float = 0.1
    conversation: float = 0.2
    speaker: float = 2.4
    time: float = 3.4
    tells_when: float = 0.9
    lead: float = 1.5
    particulars: float = 0.7
    preference: float = 1.2
    second_hand: float = -0.75
    layout: float = 1.5
    overview: float = 20.0
    same_conversation: float = 0.3
    importance: float = 0.4
    recency: float = 0.3
    use: float = 0.05
    usefulness: float = 3.5
    link: float = 3.0
    trust: float = 1.0
    graph: float = 0.3
    cluster: float = 0.3
    activation: float = 0.2
    stored_activation: float = 1.0
    praise: float = 1.0
    outdated: float = -1.5
    rerank: float = 0.4


class RecallConfig(Strict):
    weights: Weights = Weights()
    recency_half_life_days: PositiveFloat = 7
    link_half_life_days: PositiveFloat = 60
    link_steps: int = Field(default=3, ge=0, le=10)
    strong_link: Share = 0.45
    candidates: PositiveInt = 120
    least_chance: Share = 0.002  # of being needed, for a line of 50 tokens; a longer one needs more
    like_question: Share = 0.45  # how far from unrelated to identical a question must be for feedback on it to count
    # The most of the budget that rules, the profile and facts may each take.
    rules_share: Annotated[Share, Field(le=0.5)] = 0.2
    profile_share: Annotated[Share, Field(le=0.5)] = 0.18
    facts_share: Share = 0.1
    documents_share: Share = 0.5  # and the documents that are for everyone
    reranker: Name | None = None
    rerank_candidates: PositiveInt = 30


class LifecycleConfig(Strict):
    background: bool = True
    every_memories: PositiveInt = 50
    idle_minutes: PositiveFloat = 30
    decay_half_life_days: PositiveFloat = 120
    fade_below: Share = 0.1
    fade_after_days: NonNegativeFloat = 30
    merge_similarity: Share = 0.92
    summary_similarity: Share = 0.39
    summary_size: int = Field(default=5, ge=2, le=12)
    log_days: PositiveFloat = Field(default=30, le=36_500)
    retention_days: PositiveFloat | None = Field(default=None, le=36_500)


class PipelineConfig(Strict):
    """Which phases run by themselves. One that is off can still be run by hand."""

    propagation: bool = True
    attention: bool = True
    completion: bool = True
    reasoner: bool = True
    merge_confidence: Annotated[Share, Field(ge=0.5)] = 0.7
    suggest_confidence: Share = 0.5


class Quota(Strict):
    """The most that one user may hold, in turns and notes."""

    memories_per_user: PositiveInt = 1_000_000
    characters_per_user: PositiveInt = 2_000_000_000


class MemoryConfig(Strict):
    budget: Budget = 1000
    # Once a conversation's blocks come to so many budgets, only changes and direct answers are added.
    budgets_per_conversation: float = Field(default=4, ge=1, le=1000)
    timezone: Timezone = "UTC"
    embedding_model: Name = DEFAULT_MODEL
    parser_model: Name = "en_core_web_sm"
    retry_minutes: NonNegativeFloat = Field(default=10, le=10_000)
    cache_mb: PositiveInt = 1024  # room for a user of 100,000 turns, and others beside
    recall: RecallConfig = RecallConfig()
    lifecycle: LifecycleConfig = LifecycleConfig()
    pipeline: PipelineConfig = PipelineConfig()
