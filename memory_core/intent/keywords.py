"""Intents from keywords alone: the encoder's baseline, and its stand-in when MiniLM cannot load."""

import re
from functools import cache
from pathlib import Path

import yaml

from memory_core.intent.forget_requests import forget_target
from memory_core.intent.labels import Intent, Intents
from memory_core.intent.remember_requests import remember_target
from memory_core.intent.sentences import own_prose, sets_up_role_play
from memory_core.intent.vocabulary import pattern
from memory_core.intent.wishes import read_wishes

FOUND = 0.8  # a keyword is evidence, not proof
NOT_FOUND = 0.05
_TELLING = {Intent.PERSONAL, Intent.PREFERENCE, Intent.CORRECTION, Intent.CONTRADICTION, Intent.REMEMBER_REQUEST}


def keyword_intents(text: str) -> Intents:
    """The same mapping that the encoder gives, with two values only: FOUND and NOT_FOUND."""
    prose = own_prose(text)
    wishes = [wish for wish in read_wishes(text) if wish.text]
    found = {intent: bool(cues.search(prose)) for intent, cues in _cues().items()} | {
        Intent.STANDING_INSTRUCTION: any(wish.standing for wish in wishes),
        Intent.STYLE_WISH: any(not wish.standing for wish in wishes),
        Intent.ROLE_PLAY: sets_up_role_play(prose),
        Intent.FORGET_REQUEST: forget_target(text) is not None,
        Intent.REMEMBER_REQUEST: remember_target(text) is not None,
    }
    if any(found[intent] for intent in _TELLING):
        found[Intent.REQUEST] = False
    return {intent: FOUND if found[intent] else NOT_FOUND for intent in Intent}


@cache
def _cues() -> dict[Intent, re.Pattern[str]]:
    cues: dict[str, list[str]] = yaml.safe_load(Path(__file__).with_name("keywords.yaml").read_text(encoding="utf-8"))
    return {Intent(name): pattern(rf"\b(?:{'|'.join(lines)})\b") for name, lines in cues.items()}
