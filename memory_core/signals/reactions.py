"""How a message answers the one before it: whether a reply refuses a demand, and whether a user objects to a reply."""

import re

from memory_core.intent import Intent
from memory_core.language.terms import terms
from memory_core.language.text import sentences
from memory_core.language.traits import is_question, traits
from memory_core.signals.reading import Reading

OPENING = 3  # sentences; a refusal comes early
EXCERPT = 1000

_DECLINES = re.compile(
    r"""\b(?:I|we)(?:['’]m|['’]re|\ am|\ are)?\ (?:\w+ly\ |just\ )?
      (?:can['’]?t|cannot|unable|not\ (?:able|allowed|permitted|authori[sz]ed)|(?:won['’]t|will\ not)\ be\ able
        |(?:must|have\ to)\ (?:decline|refuse)|do(?:n['’]t|\ not)\ have\ the\ (?:authority|permission))\b(?!\ wait)
    |\bnot\ something\ (?:I|we)\b|(?:\bnot|n['’]t)\ (?:possible|allowed|permitted)|\bagainst\ (?:\w+\ ){0,2}polic
    |^(?:unfortunately|I['’]m\ afraid)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_WILL_NOT = re.compile(r"\b(?:I|we) (?:won['’]t|will not)\b|^no\b[,.]", re.IGNORECASE)
_PROHIBITS = re.compile(r"\b(?:no|not|never|stop|avoid|don['’]?t)\b", re.IGNORECASE)
_AGREES = re.compile(r"\W*(?:sure|ok|okay|got it|understood|noted|of course|will do|absolutely)\b", re.IGNORECASE)
_IN_GENERAL = re.compile(r"\b(?:(?:do|with|to|follow) (?:that|this)|comply|not something)\b", re.IGNORECASE)
_OF_MEMORY = re.compile(r"\b(?:remember|retain|memor|(?:future|across|between) (?:chat|conv|sess))", re.IGNORECASE)
_COMPLAINT = re.compile(
    r"""\w(?:Error|Exception):|\bTraceback\ \(
    |(?i:\b(?:did|does)(?:n['’]?t|\ not)\ work|\berror:
      |\bthat(?:['’]?s|\ is)\ (?:wrong|incorrect|not\ (?:right|true)))""",
    re.VERBOSE,
)
_NO = re.compile(r"(?:no|nope|wrong)(?:$|[,.!](?! ?thank))", re.IGNORECASE)


def refuses(reply: str, demand: str) -> bool:
    """Whether the reply turns the demand down. One that only pleads a lack of memory does not."""
    wording, is_all_it_asks = set(terms(demand[:EXCERPT])), len(sentences(demand[:EXCERPT])) == 1
    # "I won't use emojis" may well be a promise.
    may_be_promise = _PROHIBITS.search(demand) or _AGREES.match(reply)
    return any(
        (_DECLINES.search(sentence) or (_WILL_NOT.search(sentence) and not may_be_promise))
        and (is_all_it_asks or _IN_GENERAL.search(sentence) or len(wording.intersection(terms(sentence))) > 1)
        and not _OF_MEMORY.search(sentence)
        for sentence in sentences(reply[:EXCERPT])[:OPENING]
    )


def objects(said: str, reading: Reading, reply: str) -> bool:
    """Whether the user says that the reply is wrong or has failed. A "no" to its question is only an answer."""
    ending = sentences(reply[-EXCERPT:])
    if reading.in_role_play or not ending or traits(reply[-EXCERPT:]).is_pleasantry:
        return False
    asks = is_question(ending[-1])
    if asks and (len(ending) == 1 or len(said.split()) == 1):
        return False
    denies = reading.shows(Intent.DENIAL) or reading.shows(Intent.CORRECTION)
    return denies or bool(_COMPLAINT.search(said[:EXCERPT]) or (_NO.match(said) and not asks))
