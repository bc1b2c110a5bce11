"""What a turn means given the turns before it: short answers, corrections, and sentences that assert nothing."""

import re

from memory_core.graph.claims import Statement
from memory_core.graph.pasted import FORM_FIELD
from memory_core.graph.words import data, words

MAX_ANSWER_WORDS = 6

_CORRECTION = re.compile(
    r"^(?:no|nope|wait|oops|sorry|correction)\b ?[,.:!-]|\bactually\b|\bi (?:meant|misspoke|mistyped|was wrong)\b|"
    r"\b(?:that|this|you)(?:'s| is|'re| are) (?:wrong|incorrect|mistaken|not (?:right|true|correct))|"
    r"\b(?:my mistake|typo)\b",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:now|moved|relocated|joined|started|switched|changed|turned|any ?more|longer|"
    r"moving|settled|[ei]m+igrated|these days|nowadays|since)\b",
    re.IGNORECASE,
)
_REJECTION = re.compile(
    r"(?:no|nope)?[,.! ]{0,3}(?:(?:that(?:'?s| is) )?(?:wrong|incorrect|not (?:right|true|correct)|"
    r"out of date|outdated)|not any ?more|i don'?t|i'?m not)[.! ]{0,3}",
    re.IGNORECASE,
)
_FORGET = re.compile(
    r"(?:^|[,:] |\b(?:please|you|to|and|now|just|also|pls) )(?:forget|erase|disregard|ignore|unlearn)\b(?! to |"
    r" the typo)|"
    r"\b(?:delete|remove|wipe|drop)\b[^.]{0,60}\b(?:memory|memories|fact|records?|that (?:i|my))\b|"
    r"\b(?:stop remembering|(?:don'?t|do not|never) (?:remember|store|save|record))\b(?<!i don't remember)",
    re.IGNORECASE,
)
_REMEMBER = re.compile(
    r"^(?:(?:please|also|and|just|oh),? ){0,2}(?:(?:don'?t|do not|never) forget|remember|note|keep in mind|"
    r"bear in mind)(?: that|[,:])? ",
    re.IGNORECASE,
)
_SUPPOSITION = re.compile(
    r"^(?:(?:and|but|so|even|only) )?(?:if|unless|in case|had i|were i)\b|\b(?:yeah right|as if)\b|/s$"
    r"|, (?:am i|do i|is s?he|does s?he|are we|do we)\?$",  # "I'm not allergic, am I?"
    re.IGNORECASE,
)
_YES = re.compile(r"(?:yes|yeah|yep|yup|correct)(?:,? i (?:am|do))?", re.IGNORECASE)
_NO = re.compile(r"(?:no|nope|nah)(?:,? i(?:'m not| don'?t))?|not any ?more", re.IGNORECASE)
_ANSWER_PADDING = re.compile(
    r"^(?:(?:yes|yeah|yep|oh|um|well|just|only|(?:his|her|its) name(?: is|'s)|it'?s|it is|that'?s|in|at|from|"
    r"for)\b,? ){1,3}",
    re.IGNORECASE,
)
_NEW_WHEREABOUTS = (
    (
        "(?:at|with)",
        "work at",
        re.compile(r"\b(?:(?:changed|switched) (?:jobs|companies)|new job|i (?:quit|left))\b", re.I),
    ),
    ("in", "live in", re.compile(r"\b(?:moved|relocated)(?: house| again| last \w+| recently)?\W*$", re.I)),
)
_OBJECTION = re.compile(r"\b(?:that(?:'?s| is) (?:out of date|outdated|old (?:news|info))|^not any ?more)\b", re.I)
_TOLD_WHEREABOUTS = (
    ("at", "work at", re.compile(r"\byou(?:'re| are)? (?:\w+ )?work(?:ing)? (?:at|for)\b", re.I)),
    ("in", "live in", re.compile(r"\byou(?:'re| are)? (?:\w+ )?(?:live|living|based) in\b", re.I)),
)
_NAMED_TO_STAY = r"(?=(?:(?-i:[A-Z])\w{1,30} ?){1,3}(?:now)?[.!]?$)"
_FIELD_VERBS = {"location": "I live in", "allergies": "I am allergic to", "diet": "I am", "languages": "I speak"}
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]?")


def is_correction(text: str) -> bool:
    return bool(_CORRECTION.search(text))


def tells_of_change(text: str) -> bool:
    return bool(_CHANGE.search(text))


def factual(sentence: str) -> str:
    """A sentence less its "remember that"; nothing if it supposes or asks to forget."""
    if field := FORM_FIELD.match(sentence):
        label = field[1].lower()
        return f"{_FIELD_VERBS.get(label, f'My {label} is')} {sentence[field.end() :]}"
    sentence = _REMEMBER.sub("", sentence)
    return "" if _FORGET.search(sentence) or _SUPPOSITION.search(sentence) else sentence


def rejected_statement(turn: Statement) -> str:
    """What the assistant just said of the speaker, in the first person, if this turn is a plain "that's wrong"."""
    if not _REJECTION.fullmatch(turn.text.strip().replace("’", "'")):
        return ""
    said = [s for s in _assistant_sentences(turn) if re.search(r"\byour?\b", s, re.IGNORECASE) and s[-1] != "?"]
    return _first_person(re.sub(r"\byou(?:'re| are)\b", "I am", said[0], flags=re.IGNORECASE)) if len(said) == 1 else ""


def answer_in_full(turn: Statement, answer: str) -> tuple[str, bool]:
    """The sentence that a short answer stands for, and whether it takes words from the question."""
    questions = [sentence for sentence in _assistant_sentences(turn) if sentence.endswith("?")]
    answer = answer.strip(".! ")
    if len(questions) != 1 or len(answer.split()) > MAX_ANSWER_WORDS:
        return "", False
    question = _first_person(re.sub(r"(?i)\b(what|who|when)'s", r"\1 is", questions[0].rstrip("? ")))
    if _YES.fullmatch(answer) or _NO.fullmatch(answer):
        if " or " in question:
            return "", False
        return _filled("closed", question, "" if _YES.fullmatch(answer) else "not ")
    answer = _ANSWER_PADDING.sub("", answer)
    first = answer.partition(" ")[0].lower().strip(",")
    is_sentence = re.search(r"\b(?:i|my|we|you|me|is|are|not)\b", answer, re.IGNORECASE)
    if (
        is_sentence
        or first in words("not_names") - {"new"}
        or first in words("idle_verbs")
        or first in ("never", "rather")
    ):
        return "", False
    return _filled("open", question, answer)


def whereabouts_in_full(before: str, sentence: str) -> str:
    """After "I changed jobs", "I'm at X now" tells of the new one, and likewise after "we moved"."""
    for link, verb, change in _NEW_WHEREABOUTS:
        if change.search(before):
            return re.sub(rf"(?i)^(i|we)(?:'m|'re| am| are) (now )?{link} (?=(?-i:[A-Z]))", rf"\1 \2{verb} ", sentence)
    return sentence


def update_in_full(turn: Statement, sentence: str) -> str:
    """After the assistant's "you work at X", "that's out of date, I'm at Y" names the employer; likewise a home."""
    if _OBJECTION.search(turn.text, 0, 60):
        reply = " ".join(_assistant_sentences(turn))
        for link, verb, told in _TOLD_WHEREABOUTS:
            if told.search(reply):
                sentence = re.sub(rf"(?i)\bi(?:'?m| am) (?:now )?{link} {_NAMED_TO_STAY}", f"I now {verb} ", sentence)
    return sentence


def mine_in_full(turn: Statement, before: str, sentence: str) -> str:
    """Spells out "mine is red" after a question about "your favourite colour", whoever asked it."""
    asked = re.search(r"(?i)\byour ([a-z ]{2,30}?) ?\?$", before or " ".join(_assistant_sentences(turn)[-1:]))
    return re.sub(r"(?i)^mine(?: is|'s)\b", f"My {asked[1]} is", sentence) if asked else sentence


def _filled(kind: str, question: str, answer: str) -> tuple[str, bool]:
    for pattern, template in data("answers")[kind]:
        if asked := re.search(pattern, question, re.IGNORECASE):
            return template.format(answer, **asked.groupdict()) + ".", bool(asked.groupdict())
    return "", False


def _assistant_sentences(turn: Statement) -> list[str]:
    if not turn.context or turn.context[-1].role != "assistant":
        return []
    ending = turn.context[-1].text[-600:].replace("’", "'").replace("*", "")
    return [sentence for match in _SENTENCE.findall(ending) if (sentence := match.strip())]


def _first_person(text: str) -> str:
    text = re.sub(r"\bI\b", "someone", text)
    return re.sub(r"(?i)\byour\b", "my", re.sub(r"(?i)\byou\b", "I", text))
