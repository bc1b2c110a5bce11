"""Short conversations, and exactly the facts that each leaves."""

from pathlib import Path

import pytest
import yaml

GROUPS = yaml.safe_load(Path(__file__).with_name("conversations.yaml").read_text(encoding="utf-8"))
CASES = [pytest.param(case, id=f"{group}: {case['say'][-1][:50]}") for group, cases in GROUPS.items() for case in cases]


@pytest.mark.parametrize("case", CASES)
def test_conversation_leaves_exactly_its_facts(tell, stated, case):
    assert stated(tell(*case["say"])) == set(case["facts"])
