"""Medicines with their doses, and pregnancies."""

import re
from collections.abc import Iterator

from memory_core.graph.claims import Claim
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.patterns import one_of
from memory_core.graph.words import words

_DOSE = r"\d[\d.,]{0,6} ?(?:mg|mcg|µg|iu|units)\b"
_HOW_OFTEN = r"(?: (?:(?:once|twice|\w{1,5} times) )?(?:daily|nightly|weekly|(?:a|per|every|at) \w{3,9}))?"
_ITEM = re.compile(
    rf"(?:,? and |, | ?)(?:(?P<before>{_DOSE}) (?:of )?)?(?P<name>(?:vitamin )?[a-z][\w-]{{0,30}})"
    rf"(?: \(?(?P<after>{_DOSE})\)?)?{_HOW_OFTEN}",
    re.IGNORECASE,
)
_DRUG_ENDING = re.compile(rf"[a-z]{{2,20}}{one_of('drug_endings')}")


def medications(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """A medicine that is not listed is known by its dose or by the ending of its name."""
    is_on = clause.verb == "be" and reading.sentence[clause.at + 1].lower == "on"
    if not (is_on or clause.verb == "take") or clause.past or clause.able:
        return
    text, at = reading.sentence.text(clause.at + 1 + is_on), 0
    while item := _ITEM.match(text, at):
        name, at = item["name"].lower(), item.end()
        is_dosed = bool(item["before"] or item["after"]) and name not in words("not_medicines")
        if not (is_dosed or name in words("medications") - words("not_medicines") or _DRUG_ENDING.fullmatch(name)):
            return
        if is_dosed or not re.match(r" (?:pills|medication)", text[at:]):  # those are read as one phrase
            yield from claims_of(clause, "takes_medication", item["name"])


def without_earlier_pregnancies(claims: list[Claim]) -> list[Claim]:
    """A birth or a loss that is told beside "I'm pregnant" was an earlier one."""
    expecting = {c.subject for c in claims if c.object == "pregnant" and c.time == "present" and not c.negated}
    return [c for c in claims if not (c.object == "pregnant" and c.time == "ended" and c.subject in expecting)]
