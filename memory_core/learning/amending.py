"""Puts one fact or rule right by hand, or removes it.

The sentences that told it are hidden, as by a request to forget. The right value goes into a note that carries its own
reading, so that it holds whether or not the reader would have understood it.
"""

import json
from dataclasses import dataclass, replace
from functools import partial

from memory_core.arguments import Note, Policy, require
from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.graph import Fact
from memory_core.graph.records import claimed_fact_id
from memory_core.index import UserIndex
from memory_core.language.redaction import redact
from memory_core.language.relations import phrase, relation
from memory_core.language.segments import sentences
from memory_core.language.text import one_line
from memory_core.language.words import terms
from memory_core.learning.admission import note_growth, require_room_to_change
from memory_core.learning.editing import CORRECTION_IMPORTANCE, find
from memory_core.learning.forgetting import SubjectMatter, forget_behind_note, rests_after
from memory_core.learning.labels import as_records
from memory_core.learning.policy import screened
from memory_core.learning.rewriting import side_effects, store
from memory_core.model import GIVEN_READING, MemoryRecord, Owner, Switch, Viewer
from memory_core.reading.record import Claim, Mention, Reading, Statement, Wish
from memory_core.results import SideEffect
from memory_core.signals.knowledge import Knowledge
from memory_core.signals.rules import Rule
from memory_core.signals.suppression import claim_id

REQUEST = "Something was taken back by hand. Restore this to bring back the words that told it."


@dataclass(frozen=True)
class _Wrong:
    """What is to go, and all that goes or stays with it."""

    claims: set[str]
    spared: list[str]  # the other claims of its turns
    rests: dict[str, str]  # what may still be recalled of each memory that is hidden
    switches: dict[str, str]  # what is switched off, each with its turn


def amend(
    engine: Engine, owner: Owner, viewer: Viewer, policy: Policy, key: str, value: str | None, dry_run: bool
) -> list[SideEffect]:
    """`key` is the id of a fact or a rule that holds. With no `value` it is removed, or if inferred, denied."""
    with engine.indexes.open(owner) as index:
        knowledge = engine.knowledge(index, viewer)
        target = _holding(knowledge, key)
        source = find(index, target.sources[-1], viewer.agent_id, to_change=True)
        claim = _claim_behind(index, knowledge, target) if isinstance(target, Fact) else None
    is_inferred = isinstance(target, Fact) and target.inferred
    require(not (is_inferred and value), "value", "left out for an inferred fact, which can only be denied")
    # The right value holds wherever the wrong one did.
    is_local = viewer.project_id and claim and claim.portable_words is None
    project_id = target.project_id if isinstance(target, Rule) else source.project_id if is_local else None
    new_note = partial(_note, engine, replace(source, project_id=project_id))

    request, notes = new_note(REQUEST), []
    if value or is_inferred:
        text, reading = _right_version(engine, claim, one_line(value or ""))
        is_kept = screened(engine.screen(owner, policy), Note(content=text)).content == redact(text) == text
        require(is_kept, "value", "free of secrets, and of what the policy excludes")
        require_room_to_change(engine, owner, 1, len(text))
        notes.append(replace(new_note(text), metadata={GIVEN_READING: json.loads(reading.as_stored())}))
    search = partial(_find_wrong, engine, viewer, key)
    with engine.editing_after(owner, search, dry_run=dry_run) as (ledger, index, wrong):
        if not is_inferred:
            forget_behind_note(ledger, index, request, wrong.rests, wrong.claims, wrong.spared)
            for each, turn in wrong.switches.items():
                ledger.switches.add(Switch(each, False, engine.clock(), turn))
        store(ledger, notes)
        note_growth(engine, ledger)
        return side_effects(ledger, index, (), viewer.agent_id)


def _note(engine: Engine, like: MemoryRecord, text: str) -> MemoryRecord:
    note = Note(content=text, importance=CORRECTION_IMPORTANCE, visibility=like.visibility, source="correction")
    return as_records(engine, like.viewer, [note])[0]


def _holding(knowledge: Knowledge, key: str) -> Fact | Rule:
    if (rule := knowledge.rules.get(key)) and rule.active:
        return rule
    if (fact := knowledge.graph.fact(key)) and fact.state == "current":
        # That a pet is a cat only rewords the fact that it follows from.
        return fact if fact.object_id else _holding(knowledge, fact.premises[0])
    raise NotFoundError(f"no fact or rule {key[:64]!r} holds; it may have changed since it was shown")


def _find_wrong(engine: Engine, viewer: Viewer, key: str, index: UserIndex) -> _Wrong:
    knowledge = engine.knowledge(index, viewer)
    target, rules = _holding(knowledge, key), knowledge.rules.all()
    told_in = target.sources if isinstance(target, Rule) else [turn for turn, _ in target.claims]
    turns = {turn: find(index, turn, viewer.agent_id, to_change=True) for turn in told_in}
    claims = {(turn, at): claim for turn in turns for at, claim in enumerate(index.readings[turn].claims)}
    if isinstance(target, Rule):
        wording = set(terms(target.text))
        said = (sentences(turn.content) for turn in turns.values())
        matter = SubjectMatter([], turns, [max(own, key=lambda each: len(wording & set(terms(each)))) for own in said])
        # The rules whose place it took must not come back.
        gone = (rule for rule in rules if rule == target or (not rule.active and rule.changed_at == target.created_at))
        switches = {rule.id: rule.sources[0] for rule in gone}
    else:
        own = {place: claims.pop(place) for place in target.claims}
        matter = SubjectMatter([target], turns, [target.object, *(claim.quote for claim in own.values())])
        # Where a turn says the same of two people, to spare the one claim spares both.
        others = {claim_id(turn, claim) for (turn, _), claim in claims.items()}
        shared = ((turn, claim) for (turn, _), claim in own.items() if claim_id(turn, claim) in others)
        switches = {claimed_fact_id(turn, claim): turn for turn, claim in shared}
    spared = [claim_id(turn, claim) for (turn, _), claim in claims.items()]
    rests = rests_after(index, matter, turns, spared)
    for rule in (rule for rule in rules if rule.active and rule != target):
        for turn in turns.keys() & rule.sources:  # a rule holds for as long as its words are in view
            if not set(terms(rule.text)) <= set(terms(rests[turn])):
                rests[turn] = f"{rests[turn]}\n{rule.text}".strip()
    return _Wrong(matter.claims(index), spared, rests, switches)


def _claim_behind(index: UserIndex, knowledge: Knowledge, fact: Fact) -> Claim:
    """In terms that need no other turn. For an inferred fact, its denial."""
    subject, value = map(knowledge.graph.mention, (fact.subject_id, fact.object_id))
    claim = Claim(subject, fact.predicate, value, fact.negated or fact.inferred)
    for turn, at in fact.claims[-1:]:
        told = index.readings[turn].claims[at]
        claim = replace(claim, slot=told.slot, additional=told.additional, portable_words=told.portable_words)
    return claim


def _right_version(engine: Engine, wrong: Claim | None, value: str) -> tuple[str, Reading]:
    """The note's words, and their reading. `wrong` is None for a rule."""
    reader, said = engine.interpreter.reader, value if wrong else f"From now on: {value}"
    read = reader.read([Statement("value", said)])[0] if reader and " " in said else Reading()
    if wrong is None:
        return value, Reading(wishes=(Wish(value, next((wish.topic for wish in read.wishes), ""), standing=True),))
    claim = wrong
    if value:  # somebody who is asked for a town may well write "I live in Tartu"
        kind = wrong.predicate, wrong.negated, "present"
        alike = (each.wording for each in read.claims if (each.predicate, each.negated, each.time) == kind)
        value = " and ".join(dict.fromkeys(filter(None, alike))) or value
        is_somebody = relation(wrong.predicate).group
        claim = replace(wrong, object=Mention(value, wrong.predicate, wrong.subject) if is_somebody else value)
    told = phrase(claim.predicate, value or getattr(claim.object, "label", ""), claim.negated)
    text = claim.subject.label + ("'s " if relation(claim.predicate).group else " ") + told
    text = text[0].upper() + text[1:]
    return text, Reading(claims=(replace(claim, quote=text, correction=True, portable_words=None),))
