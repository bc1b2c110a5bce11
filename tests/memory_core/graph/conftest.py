from collections.abc import Callable
from dataclasses import replace
from datetime import date

import pytest

from memory_core.graph import USER, ContextTurn, Extractor, KnowledgeGraph, Statement
from memory_core.reading.labels import parse
from memory_core.reading.marks import claims_in
from memory_core.reading.parser import MODEL, load_parser
from memory_core.reading.people import People


@pytest.fixture(scope="session")
def extractor() -> Extractor:
    return Extractor()


@pytest.fixture(scope="session")
def tell(extractor: Extractor) -> Callable[..., KnowledgeGraph]:
    """Plays one conversation. Turn N has the id "tN" and is said at time N; "> text" is the assistant's."""

    def play(*texts: str) -> KnowledgeGraph:
        context: list[ContextTurn] = []
        turns = []
        for number, text in enumerate(texts):
            role = "assistant" if text.startswith("> ") else "user"
            turns.append(Statement(f"t{number}", text.removeprefix("> "), role, context=tuple(context[-6:])))
            context.append(ContextTurn(turns[-1].id, role, turns[-1].text))
        graph = KnowledgeGraph()
        for number, claims in enumerate(extractor.read(turns)):
            graph.add(f"t{number}", number, claims)
        return graph

    return play


@pytest.fixture(scope="session")
def marked() -> Callable[..., KnowledgeGraph]:
    """Like `tell`, but each turn comes marked as in labels.md, so that the test holds for any weights."""

    def play(*lines: str, last_confidence: float = 1.0) -> KnowledgeGraph:
        graph = KnowledgeGraph()
        for number, tagged in enumerate(map(parse, lines)):
            claims = claims_in(tagged, People(tagged, USER, load_parser(MODEL), list), USER, date(2025, 6, 18))
            confidence = last_confidence if number == len(lines) - 1 else 1.0
            claims = [replace(claim, confidence=confidence) for claim in claims]
            if "fix" in tagged.tags:
                claims = [replace(claim, correction=True) for claim in claims]
            graph.add(f"t{number}", number, claims)
        return graph

    return play


@pytest.fixture(scope="session")
def stated() -> Callable[[KnowledgeGraph], set[str]]:
    """The stated facts as short lines, with the subject left out where it is the user."""

    def lines(graph: KnowledgeGraph) -> set[str]:
        facts = graph.facts(inferred=False)
        return {
            f"{f.subject} {'NOT ' * f.negated}{f.predicate} {f.object}".removeprefix("user ").strip() for f in facts
        }

    return lines
