"""Short conversations, and exactly the facts that each leaves."""

from pathlib import Path

import pytest
import yaml

FILES = [yaml.safe_load(path.read_text(encoding="utf-8")) for path in sorted(Path(__file__).parent.glob("*.yaml"))]
GROUPS = [group for file in FILES for group in file.items()]
CASES = [pytest.param(case, id=f"{group}: {case['say'][-1][:50]}") for group, cases in GROUPS for case in cases]


@pytest.mark.parametrize("case", CASES)
def test_conversation_leaves_exactly_its_facts(tell, stated, case):
    assert stated(tell(*case["say"])) == set(case["facts"])
