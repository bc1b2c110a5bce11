"""The knowledge graph: turns are read into claims, and claims are folded into facts. Nothing here is stored."""

from memory_core.graph.assertions import is_role_play, role_play_after
from memory_core.graph.claims import USER, Claim, ContextTurn, Mention, Statement
from memory_core.graph.extraction.extractor import Extractor
from memory_core.graph.extraction.parser import ParserUnavailable
from memory_core.graph.graph import KnowledgeGraph
from memory_core.graph.records import Answer, Connectivity, Description, Entity, Fact, RelationUse, Statistics

__all__ = [
    "USER",
    "Answer",
    "Claim",
    "Connectivity",
    "ContextTurn",
    "Description",
    "Entity",
    "Extractor",
    "Fact",
    "KnowledgeGraph",
    "Mention",
    "ParserUnavailable",
    "RelationUse",
    "Statement",
    "Statistics",
    "is_role_play",
    "role_play_after",
]
