from collections.abc import Callable

import pytest

from memory_core.graph import ContextTurn, Extractor, KnowledgeGraph, Statement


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
def stated() -> Callable[[KnowledgeGraph], set[str]]:
    """The stated facts as short lines, with the subject left out where it is the user."""

    def lines(graph: KnowledgeGraph) -> set[str]:
        facts = graph.facts(inferred=False)
        return {
            f"{f.subject} {'NOT ' * f.negated}{f.predicate} {f.object}".removeprefix("user ").strip() for f in facts
        }

    return lines
