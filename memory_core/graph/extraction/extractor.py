"""Reads turns into claims."""

from collections.abc import Sequence
from dataclasses import replace

from memory_core.graph.assertions import MAX_CHARACTERS, own_sentences
from memory_core.graph.claims import USER, Claim, Mention, Statement
from memory_core.graph.extraction import amendments, contrasts, dialogue, groups, helper
from memory_core.graph.extraction.download import MODEL
from memory_core.graph.extraction.mentions import Span, find_spans
from memory_core.graph.extraction.parser import Parser, Sentence, load_parser
from memory_core.graph.extraction.pieces import PRONOUN, Piece, is_playing, pieces_of, previous_turn
from memory_core.graph.extraction.reading import Reading
from memory_core.graph.extraction.sentences import read_sentence
from memory_core.graph.relations import relation
from memory_core.language.helper import LLM

MAX_CLAIMS = 60


class Extractor:
    """Safe to share between threads. It keeps nothing of what it reads."""

    def __init__(self, llm: LLM | None = None, model: str = MODEL) -> None:
        self._parser = load_parser(model)
        self._llm = llm

    def read(self, turns: Sequence[Statement]) -> list[list[Claim]]:
        pieces = [pieces_of(turn) for turn in turns]
        # Any sentence may name whom a pronoun stands for, or be in a language that only the helper reads.
        whole = [bool(self._llm or PRONOUN.search(turn.text, 0, MAX_CHARACTERS)) for turn in turns]
        screened = [not is_whole for is_whole, own in zip(whole, pieces, strict=True) for _ in own]
        parsed = iter(self._parser.parse([piece.text for own in pieces for piece in own], screened))
        return [
            _TurnReader(turn, self._parser, self._llm).read([(piece, next(parsed)) for piece in own])
            for turn, own in zip(turns, pieces, strict=True)
        ]


class _TurnReader:
    """Reads the sentences of one turn in order, remembering whom they were about."""

    def __init__(self, turn: Statement, parser: Parser, llm: LLM | None) -> None:
        self._turn, self._parser, self._llm = turn, parser, llm
        self._speaker = Mention(name=turn.speaker, is_speaker=True) if turn.speaker else USER
        self._people: list[Span] | None = None  # of the latest sentence that had any
        self._group: Span | None = None  # of the sentence before
        self._is_first = True
        self._choices: dict[tuple[Mention, ...], int | None] = {}

    def read(self, sentences: list[tuple[Piece, Sentence]]) -> list[Claim]:
        claims: list[Claim] = []
        foreign: list[str] = []
        for piece, sentence in sentences:
            if not sentence:
                self._group, self._is_first = None, False
                continue
            reading = Reading(sentence, find_spans(sentence, self._speaker, self._antecedent), self._speaker)
            found = read_sentence(reading) if piece.asserts else []
            self._remember(reading.spans, found)
            they = next((span for span in reading.spans if span.is_they), None)
            self._group, self._is_first = they or groups.group_of(reading, found), False
            if piece.asserts and not found and helper.is_foreign(sentence):
                foreign.append(piece.text)
            if any(claim.predicate == "lives_in" for claim in found) and dialogue.tells_of_change(piece.text):
                found = [replace(claim, change=claim.predicate == "lives_in") for claim in found]
            found = [*found, *amendments.disowned(found, piece.text, self._speaker)]
            if piece.amendment:
                found = amendments.amended(found, *piece.amendment)
            elif piece.taken_back:
                found = [replace(c, time="mistaken", correction=True, in_jest=piece.in_jest) for c in found[-1:]]
            claims += (
                replace(claim, premises=tuple(dict.fromkeys(claim.premises + piece.premises))) for claim in found
            )
        if foreign and self._llm:
            claims += helper.foreign_claims(self._llm, " ".join(foreign), self._speaker)
        if any(c.correction for c in claims) or any(dialogue.is_correction(piece.text) for piece, _ in sentences):
            change = any(dialogue.tells_of_change(piece.text) for piece, _ in sentences)
            claims = [replace(claim, correction=True, change=change) for claim in claims]
        if not claims and (amending := contrasts.correcting_memory(self._turn, self._speaker, self._parser)):
            return amending if self._turn.role == "user" and not is_playing(self._turn) else []
        return list(dict.fromkeys(claims))[:MAX_CLAIMS]

    def _remember(self, spans: list[Span], claims: list[Claim]) -> None:
        values = {claim.object for claim in claims if isinstance(claim.object, str)}
        people = [span for span in _third_parties(spans) if span.mention.name not in values]
        for claim in claims:  # "my wife" and "X" in "my wife is X" are one candidate
            named = claim.object
            if (
                isinstance(named, Mention)
                and named.name
                and relation(claim.predicate).group
                and claim.time == "present"
            ):
                whole = Mention(named.name, claim.predicate, claim.subject, named.qualifier)
                people = [s for s in people if s.mention not in (replace(whole, name=""), Mention(named.name), whole)]
                people.append(Span(0, 0, whole, premises=claim.premises))
        if people:
            self._people = people

    def _antecedent(self, gender: str, before: list[Span]) -> Span | None:
        if gender == "they":
            return None if any(not span.mention.is_speaker for span in before) else self._earlier_group()
        if self._people is None and not _fitting(_third_parties(before), gender):
            self._people = self._earlier_people()
        fitting = _fitting(_third_parties(before), gender)
        nearby = [span for span in _third_parties(before) if span.start == 0 and not span.mention.role and fitting]
        nearby = nearby or [span for span in fitting if span.mention.role]
        candidates = nearby or _fitting(self._people or [], gender)
        if len(candidates) <= 1:
            return candidates[0] if candidates else None
        mentions = tuple(span.mention for span in candidates)
        if self._llm and not self._choices:  # one call a turn at most
            self._choices[mentions] = helper.choose(
                self._llm, self._turn.text[:2000], "she" if gender == "f" else "he", mentions
            )
        chosen = self._choices.get(mentions)
        return None if chosen is None else candidates[chosen]

    def _earlier_people(self) -> list[Span]:
        previous = previous_turn(self._turn)
        people = self._read_again(previous)._people if previous else None
        return [replace(span, premises=(*span.premises, previous.id)) for span in people or [] if previous]

    def _earlier_group(self) -> Span | None:
        previous = previous_turn(self._turn) if self._is_first else None
        if previous is None or not groups.may_name_group(previous.text):
            return self._group
        group = self._read_again(previous)._group
        return group and replace(group, premises=(*group.premises, previous.id))

    def _read_again(self, previous: Statement) -> "_TurnReader":
        """Parses the speaker's previous turn; only a pronoun with no other candidate costs this."""
        pieces = [piece for piece in pieces_of(previous) if not piece.taken_back]
        pieces = pieces or [Piece(text, asserts=False) for text in own_sentences(previous.text)[-3:]]
        reader = _TurnReader(previous, self._parser, None)
        reader.read(list(zip(pieces, self._parser.parse([piece.text for piece in pieces]), strict=True)))
        return reader


def _third_parties(spans: list[Span]) -> list[Span]:
    people = {span.mention: span for span in spans if not span.mention.is_speaker and not span.plural}
    return [span for span in people.values() if not span.doubtful]


def _fitting(people: list[Span], gender: str) -> list[Span]:
    """Those whom the pronoun can stand for. A capitalised word with no role may be a town, so roles come first."""
    if gender == "pet":
        return [span for span in people if relation(span.mention.role).group == "pet"]
    possible = [span for span in people if relation(span.mention.role).gender in ("", gender)]
    return [span for span in possible if span.mention.role] or [
        replace(span, doubtful=True) for span in possible if len(possible) == len(people)
    ]
