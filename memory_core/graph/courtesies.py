"""Takes the courtesies and the idioms out of a question. Their "I" and "me" are not what it asks about."""

import re

_OPENING = re.compile(
    r"^(?:\W{0,5}(?:hey|hi|ok|okay|so|and|also|um|hmm|btw|sorry|please|quick question|by the way|just checking"
    r"|(?:can|could) you|(?:would|will) you(?= (?:please|tell|remind|name|list|count))"
    r"|(?:do|would) you (?:happen to )?(?:know|remember|recall)|(?:tell|remind) me(?: again)?(?: of)?|let me know"
    r"|i(?: have|['’]ve)? (?:forget|forgot(?:ten)?|wonder)|i(?: was| am|['’]m) (?:wondering|curious)"
    r"|i(?: would|['’]d) like to know|i (?:want|need) to know|i can(?:['’]?t|not) (?:remember|recall)|any idea)\b)+\W*",
    re.IGNORECASE,
)
_REWORDINGS = {
    r"(?: please| again|, (?:please|again|correct|right|(?:is|does|do|are)n['’]?t \w+|do you know))\W{0,3}$": "",
    r"\b(?:did|have) i (?:say|said|tell you|told you|mention(?:ed)?)(?: that)?(?= (?!about))": "is it that",
    r"\b(?:do|that) i know (?:who|that) ": "",
    r"\b(people|anyone|person) (?:that |do )?i know\b": r"\1",
    r"^((?:count|tally|list|name|add)\b.*) for me\b": r"\1",
    r"\b(how many|which) folks\b": r"\1 people",
    r"\b(give|show) me\b": r"\1",
    r"\bof (?:mine|ours)\b": "of me",
    r"^(is|are|does|do|has|have)n['’]?t\b": r"\1",
    r"^what do i call\b": "what is the name of",
    r"\b(?:other|better) half\b": "partner",
    r"\b(?:brother and sister|sister and brother)(?=\W{0,3}$)": "siblings",
    r"\b(?:husband|man) and wife\b": "married",
    r"\bi['’]m\b": "I am",
    r"\bi['’]ve\b": "I have",
    r"\b(what|who|where|when|how)['’]?s\b": r"\1 is",
}
_COMPILED = [(re.compile(pattern, re.IGNORECASE), plainer) for pattern, plainer in _REWORDINGS.items()]
_ASKS = re.compile(r"(?:who[ms]?e?|what|where|when|which|how|is|are|am|do|does|name|list|count)\b", re.IGNORECASE)


def plainly(question: str) -> str:
    question = _OPENING.sub("", question.strip())
    for pattern, plainer in _COMPILED:
        question = pattern.sub(plainer, question)
    return question.strip()


def is_question(text: str) -> bool:
    return text.rstrip().endswith("?") or bool(_ASKS.match(_OPENING.sub("", text.strip())))
