"""Medicines with their doses."""

import re
from collections.abc import Iterator

from memory_core.graph.claims import Claim
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.patterns import one_of
from memory_core.graph.words import words

_DOSE = r"\d[\d.,]{0,6} ?(?:mg|mcg|µg|iu)\b"
_HOW_OFTEN = r"(?: (?:(?:once|twice|\w{1,5} times) )?(?:daily|nightly|weekly|(?:a|per|every|at) \w{3,9}))?"
_ITEM = re.compile(
    rf"(?:,? and |, | ?)(?:(?P<before>{_DOSE}) (?:of )?)?(?P<name>(?:vitamin )?[a-z][\w-]{{0,30}})"
    rf"(?: \(?(?P<after>{_DOSE})\)?)?{_HOW_OFTEN}",
    re.IGNORECASE,
)
_NAME_ENDS = re.compile(r" ?[.,!;]|$| (?:and|but|so|for|because|since|now|too|btw|with|in the)\b")
_DRUG_ENDING = re.compile(rf"[a-z]{{2,20}}{one_of('drug_endings')}")


def medications(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """A medicine that is not listed is known by its dose or by the ending of its name."""
    is_on = clause.verb == "be" and reading.sentence[clause.at + 1].lower == "on"
    if not (is_on or clause.verb == "take") or clause.past or clause.able:
        return
    text, at = reading.sentence.text(clause.at + 1 + is_on), 0
    while item := _ITEM.match(text, at):
        name, at = item["name"].lower(), item.end()
        is_common = any(word.lower == name and word.is_common for word in reading.sentence.words)
        is_rare = len(name) > 4 and not is_common and not name.endswith("ly")
        is_dosed = bool(item["before"] or item["after"]) and is_rare and name not in words("not_medicines")
        if not (is_dosed or name in words("medications") - words("not_medicines") or _DRUG_ENDING.fullmatch(name)):
            return
        if is_dosed or _NAME_ENDS.match(text, at):  # not "insulin duty"
            yield from claims_of(clause, "takes_medication", item["name"])
