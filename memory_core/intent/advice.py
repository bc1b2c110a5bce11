"""Tells advice ("Always salt the water") from an instruction to the assistant, which has the very same form."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from memory_core.intent.clauses import Clause
from memory_core.intent.styles import read_style
from memory_core.intent.vocabulary import pattern
from memory_core.language.embedding import Vectors, unit_length

WEIGHTS = Path(__file__).with_name("advice.json")
HINT = 0.5  # how far a listed word moves the leaning

_OF_THE_CHAT = pattern(
    r"\b(?:(?<!for )me|i(?: ever)? "
    r"(?:ask|say|send|paste|share|give you|write|type|request|mention|upload|make an?)|i'm|i am)\b"
    r"|\b(?:your|every|each|all|in|the) (?:\w+ )?<answer_nouns>|\b(?:answers|replies|responses|explanations)\b"
    r"|\b(?:you|when|while) (?:answer|reply|respond|explain|suggest|recommend)(?:ing)?\b(?! (?:the|to))"
    r"|\w+s (?:that )?you (?:make|write|give|send|create|generate|draft|propose)\b"
    r"|^(?:always|never) (?:(?:sign|end|start|write|draft|format) (?:off )?(?:all )?my "
    r"(?:\w+ )?(?:<messages>|letters|drafts|code)|sign (?:off|(?:\w+ ){0,2}as)\b"
    r"|(?:talk|speak|write|sound) (?:like|as|in the (?:style|voice) of) (?!you|if|th(?:ough|at|is)\b))"
    r"|\bbefore (?:answer|suggest|recommend)ing\b"
    r"|^\W*(?:(?:always|never|don't|only) ){1,2}(?:<assistant_verbs>|(?:say|use|write) (?:the \w+ )?[\ue000-\ue07f])"
)
_HEADING = pattern(r"<advice_headings>[^.!?]{0,60}:(?: |$)|^(?:ingredients|method|directions)\W*$")
_TO_THE_ASSISTANT = pattern(r"\b(?:for|to|when(?:ever)?|if) (?:you|i)\b|\byour\b|^(?:for|in) (?:all|every|any)\b")
_RETOLD = pattern(
    r"\b(?:used to (?:say|tell)|always (?:says|said|tells)|(?:they|people) (?:always )?say|taught (?:me|us))\b"
    r"|\bi(?:'ve| have)? (?:learn(?:ed|t)|was (?:told|taught))\b"
)
_OF_DAILY_LIFE = pattern("<daily_life>")
_OF_ANSWERS = pattern("<parts_of_answers>")


def is_advice(clause: Clause, sentences: list[str], vector: Vectors | None) -> bool:
    """Whether a command that lasts only by its "always" or "never" is meant for people.

    Words that name the chat settle it. Otherwise the meaning of the whole message does, by its MiniLM `vector`.
    """
    may_be_a_resolution = clause.henceforth and clause.words.lower().startswith("no ")  # "no more late nights"
    if clause.pleaded or not (may_be_a_resolution or (clause.recurring and not clause.henceforth)):
        return False
    if _OF_THE_CHAT.search(clause.words) or _OF_THE_CHAT.search(clause.condition):
        return False
    if any(map(_presents_advice, sentences)):
        return True
    if read_style(clause.words).is_pure_style:
        return False
    words = f"{clause.condition} {clause.words}"
    hint = -HINT if _OF_ANSWERS.search(words) else HINT if _OF_DAILY_LIFE.search(words) else 0
    return (0 if vector is None else leaning(vector)) + hint > 0


def _presents_advice(sentence: str) -> bool:
    """Whether it shows the message to be a recipe, a checklist or somebody's teaching."""
    heading = _HEADING.search(sentence) and not _TO_THE_ASSISTANT.search(sentence.partition(":")[0])
    return bool(heading or _RETOLD.search(sentence))


def leaning(vector: Vectors) -> float:
    """About 1 for advice, and -1 for an instruction."""
    return float(unit_length(vector) @ _weights()[:-1] + _weights()[-1])


@cache
def _weights() -> Vectors:
    return np.array(json.loads(WEIGHTS.read_text(encoding="utf-8")), dtype=np.float32)
