"""Chooses the sentences of a turn that are worth parsing, and spells out what they leave unsaid."""

import re
from dataclasses import dataclass, replace

from memory_core.graph.assertions import own_sentences, role_play_after, without_question
from memory_core.graph.claims import Statement
from memory_core.graph.extraction import amendments, contrasts, dialogue, figures
from memory_core.graph.extraction.news import plain_news
from memory_core.graph.extraction.retractions import retraction_in
from memory_core.graph.extraction.rewording import reworded
from memory_core.graph.pasted import FORM_FIELD, was_announced

MAX_SENTENCES = 30
MAX_LOOK_BACK = 6
_ABOUT_ME = re.compile(r"\b(?:about (?:me|myself)|my (?:details|info|background))\b", re.IGNORECASE)
PRONOUN = re.compile(r"\b(?:he|she|his|her|him|hes|shes|its name)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    """A sentence to parse. One that asserts nothing may still introduce somebody for a pronoun to stand for."""

    text: str
    asserts: bool = True
    premises: tuple[str, ...] = ()
    taken_back: bool = False
    in_jest: bool = False
    amendment: tuple[str, str, str] | None = None  # the right value, the wrong one and the message amended


def pieces_of(turn: Statement) -> list[Piece]:
    previous = previous_turn(turn)
    if turn.role != "user" or is_playing(turn) or (previous and was_announced(previous.text, turn.text)):
        return []
    if rejected := dialogue.rejected_statement(turn):
        return [Piece(rejected, premises=(turn.context[-1].id,), taken_back=True)]
    if previous and (amendment := _amendment(turn.text, previous.text)) and (earlier := _retracted(turn)):
        return [replace(piece, taken_back=False, amendment=(*amendment, previous.text)) for piece in earlier]
    reply = "".join(last.text for last in turn.context[-1:] if last.role == "assistant")
    if news := plain_news(turn.text, previous.text if previous else "", reply):
        return [Piece(news)]
    sentences = own_sentences(turn.text)[:MAX_SENTENCES]
    if not _ABOUT_ME.search(turn.text[:200]):  # a form that is not said to be the speaker's may be anybody's
        sentences = [sentence for sentence in sentences if not FORM_FIELD.match(sentence)]
    pieces: list[Piece] = []
    for position, whole in enumerate(sentences):
        pieces, sentence = _after_any_retraction(turn, pieces, whole, opens_the_turn=not position)
        told = dialogue.factual(sentence) and dialogue.factual(without_question(sentence))
        if not sentence or figures.is_exasperation(turn, sentence):
            continue
        if told and position == 0 and (answer := dialogue.answer_in_full(turn, told))[0]:
            pieces.append(Piece(answer[0], premises=(turn.context[-1].id,) if answer[1] else ()))
        elif told:
            pieces.append(Piece(_in_full(turn, sentences[position - 1] if position else "", told)))
        elif PRONOUN.search(turn.text):
            pieces.append(Piece(sentence, asserts=False))
    return pieces


def _amendment(text: str, previous: str) -> tuple[str, str] | None:
    if found := amendments.amendment(text) or amendments.starred(text, previous):
        return found
    contrast = contrasts.contrast(text)
    return contrast[:2] if contrast and contrast[1].casefold() in previous.casefold() else None


def _in_full(turn: Statement, before: str, sentence: str) -> str:
    sentence = dialogue.whereabouts_in_full(before, dialogue.mine_in_full(turn, before, sentence))
    return reworded(dialogue.update_in_full(turn, sentence))


def is_playing(turn: Statement) -> bool:
    playing = turn.in_role_play
    for earlier in turn.context:
        if earlier.role == "user" and earlier.speaker == turn.speaker:
            playing = role_play_after(earlier.text, playing)
    return playing and role_play_after(turn.text, playing)


def previous_turn(turn: Statement) -> Statement | None:
    """The same speaker's last turn, with what is left of the context."""
    context = turn.context[-MAX_LOOK_BACK:]
    for position in reversed(range(len(context))):
        earlier = context[position]
        if earlier.role == "user" and earlier.speaker == turn.speaker:
            return Statement(earlier.id, earlier.text, speaker=turn.speaker, context=context[:position])
    return None


def _after_any_retraction(
    turn: Statement, pieces: list[Piece], sentence: str, *, opens_the_turn: bool
) -> tuple[list[Piece], str]:
    """The pieces so far, and what is left of the sentence to be read."""
    if (retraction := retraction_in(sentence)) is None:
        return pieces, sentence
    if retraction.before:
        return pieces, retraction.after if retraction.concerns(retraction.before) else retraction.before
    if opens_the_turn:
        pieces = [replace(piece, in_jest=True) for piece in _retracted(turn) if retraction.concerns(piece.text)]
    elif pieces and retraction.concerns(pieces[-1].text):
        pieces = pieces[:-1]
    return pieces, retraction.after


def _retracted(turn: Statement) -> list[Piece]:
    previous = previous_turn(turn)
    told = [piece for piece in pieces_of(previous) if piece.asserts and not piece.taken_back] if previous else []
    return [replace(piece, premises=(previous.id,), taken_back=True) for piece in told[-1:] if previous]
