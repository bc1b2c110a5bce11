"""The knowledge graph: turns are read into claims, and claims are folded into facts. Nothing here is stored."""

from memory_core.graph.graph import KnowledgeGraph
from memory_core.graph.records import Answer, Connectivity, Description, Entity, Fact, RelationUse, Statistics
from memory_core.reading.parser import ParserUnavailable
from memory_core.reading.reader import Extractor
from memory_core.reading.record import USER, Claim, ContextTurn, Mention, Statement
