import re
from pathlib import Path

import pytest
import yaml

from memory_core.intent import vocabulary

SOURCE = Path(vocabulary.__file__).with_name("vocabulary.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "entries"), yaml.safe_load(SOURCE).items(), ids=lambda value: value[:20])
def test_a_list_matches_just_as_its_entries_do_in_their_order(name, entries):
    whole = [re.compile(entry).pattern for entry in entries.split(", ")]  # a comma within one would cut it in two
    plain = re.compile(rf"\b(?:{'|'.join(whole)})(?![\w'])", re.IGNORECASE)
    grouped = vocabulary.pattern(f"<{name}>")
    assert [found.span() for found in grouped.finditer(SOURCE)] == [found.span() for found in plain.finditer(SOURCE)]
