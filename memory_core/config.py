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
    weights: Weights = Weights()  # How much each feature counts when memories are ranked.
    recency_half_life_days: PositiveFloat = 7  # How quickly a memory stops counting as recent.
    link_half_life_days: PositiveFloat = 60  # How quickly an unused link between memories weakens.
    link_steps: int = Field(default=3, ge=0, le=10)  # How many links in a row recall follows.
    strong_link: Share = 0.45  # How strong a link must be to be followed.
    candidates: PositiveInt = 120  # How many matches are scored for each 1,000 tokens of budget, or for less.
    # How likely to be needed a line of 50 tokens must be. Raise it for smaller blocks. A longer line needs more, and
    # past a budget of 1,000 tokens the bar falls in proportion.
    least_chance: Share = 0.002
    like_question: Share = 0.45  # How alike two questions must be, from 0 to 1, for feedback to carry over.
    rules_share: Annotated[Share, Field(le=0.5)] = 0.2  # The most of the budget that rules take, or 40 tokens.
    profile_share: Annotated[Share, Field(le=0.5)] = 0.18  # The most that the profile takes, or 40 tokens.
    facts_share: Share = 0.1  # The most that other facts take, or 40 tokens.
    documents_share: Share = 0.5  # The most that the documents for all users take.
    # A cross-encoder such as `cross-encoder/ms-marco-MiniLM-L6-v2`. It slows each request, and needs torch.
    reranker: Name | None = None
    rerank_candidates: PositiveInt = 30  # How many matches the reranker scores.


class LifecycleConfig(Strict):
    background: bool = True  # Whether maintenance runs by itself.
    every_memories: PositiveInt = 50  # Maintenance runs after this many new memories.
    idle_minutes: PositiveFloat = 30  # It also runs when a conversation has been quiet for this long.
    decay_half_life_days: PositiveFloat = 120  # How quickly an unused memory loses importance.
    fade_below: Share = 0.1  # Below this importance, a memory leaves everyday recall.
    fade_after_days: NonNegativeFloat = 30  # How long it must first have been stored and unused.
    merge_similarity: Share = 0.92  # How alike two memories must be to count as duplicates.
    summary_similarity: Share = 0.39  # How alike memories must be to be summarised together.
    summary_size: int = Field(default=5, ge=2, le=12)  # How many of them it takes.
    log_days: PositiveFloat = Field(default=30, le=36_500)  # How long the recall log and idle blocks are kept.
    # **Deletes** what was said longer ago than this, even if it is pinned.
    retention_days: PositiveFloat | None = Field(default=None, le=36_500)


class PipelineConfig(Strict):
    """Which phases run by themselves. One that is off can still be run by hand."""

    propagation: bool = True  # Whether activation spreads through the graph.
    attention: bool = True  # Whether to predict which memories later turns will need.
    completion: bool = True  # Whether to merge people known by two names, and suggest missing facts.
    reasoner: bool = True  # Whether a learned model tries the questions that the graph cannot answer.
    merge_confidence: Annotated[Share, Field(ge=0.5)] = 0.7  # How sure a merge of two entities must be.
    suggest_confidence: Share = 0.5  # How sure a suggested fact must be.


class Quota(Strict):
    memories_per_user: PositiveInt = 1_000_000  # How many messages and notes a user may have.
    characters_per_user: PositiveInt = 2_000_000_000  # How much text those may hold together.


class MemoryConfig(Strict):
    budget: Budget = 1000  # The most tokens that a memory block may take.
    # Once a conversation's blocks come to so many budgets, only changes and direct answers are added.
    budgets_per_conversation: float = Field(default=4, ge=1, le=1000)
    timezone: Timezone = "UTC"  # The time zone of a request that names none.
    embedding_model: Name = DEFAULT_MODEL  # Any sentence-transformers model or folder. Others than this need torch.
    parser_model: Name = "en_core_web_sm"  # The name or folder of spaCy's model.
    retry_minutes: NonNegativeFloat = Field(default=10, le=10_000)  # A request repeated this soon is stored once.
    cache_mb: PositiveInt = 1024  # How much RAM a process may spend on all users' search indexes.
    recall: RecallConfig = RecallConfig()
    lifecycle: LifecycleConfig = LifecycleConfig()
    pipeline: PipelineConfig = PipelineConfig()
