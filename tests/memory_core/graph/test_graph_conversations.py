"""Short conversations, and exactly the facts that each leaves."""

from pathlib import Path

import pytest
import yaml

from memory_core.reading.labels import ALIKE, FACTS

FILES = [yaml.safe_load(path.read_text(encoding="utf-8")) for path in sorted(Path(__file__).parent.glob("*.yaml"))]
GROUPS = [group for file in FILES for group in file.items()]
CASES = [pytest.param(case, id=f"{group}: {case['say'][-1][:50]}") for group, cases in GROUPS for case in cases]

# Alike predicates count as one. Of the ties only these do, or a wife would pass for an ex.
CANONICAL = {FACTS[label]: FACTS[group[0]] for group in ALIKE for label in group if label in FACTS}
CANONICAL |= {"wife": "partner", "husband": "partner"}


def canonical(facts):
    return {" ".join(CANONICAL.get(word, word) for word in fact.split()) for fact in facts}


@pytest.mark.parametrize("case", CASES)
def test_conversation_leaves_exactly_its_facts(tell, stated, case):
    assert canonical(stated(tell(*case["say"]))) == canonical(case["facts"])
