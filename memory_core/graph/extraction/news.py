"""A message that is one piece of news and nothing else, by the table in `data/news.yaml`."""

import re
from functools import cache

from memory_core.graph.extraction.rewording import compiled, spelled_out
from memory_core.graph.patterns import one_of
from memory_core.graph.words import data

MAX_NEWS = 120  # characters

_PADDING = re.compile(rf"^(?:{one_of('lead_words')}[,:!]? ){{1,3}}|(?:,? btw)?[.! ]{{0,9}}$", re.IGNORECASE)
_DATE = r"(?P<date> (?:today|yesterday|this morning|last (?:night|week)|on (?!holi)\w{3,6}day))?"
# Any other message may set a scene that the next goes on with: "I keep having this dream", "Patient is 54".
_SETS_NO_SCENE = re.compile(
    rf"(?:i(?:'?m| am) (?:{one_of('conditions_been', 'diets', 'marital')}|a student|allergic to \w+)|"
    rf"i have (?:\w+ )?{one_of('conditions_had')}|i (?:take|work|live|study)(?: [\w-]+){{1,4}}|"
    r"(?P<another>my \w+ is \w+|i(?:'?m| am) an? \w+))[.!]?",
    re.IGNORECASE,
)


def plain_news(message: str, before: str, reply: str) -> str:
    """The news in plain words, or "". `before` is the speaker's previous message, and `reply` the assistant's."""
    if len(message) > MAX_NEWS:
        return ""
    told = _PADDING.sub("", spelled_out(message.strip().replace("’", "'")))
    plain_before = _SETS_NO_SCENE.fullmatch(before[:MAX_NEWS])
    is_unprompted = "?" not in reply and (not before or plain_before is not None)
    may_drop_subject = is_unprompted and not (plain_before and plain_before["another"])
    for text in (told, f"I {told}", f"I am {told}") if may_drop_subject else (told,):
        for pattern, plain in _table():
            # With no date, an answer may be of any time: "What happened last time?", "I lost the baby".
            if (news := pattern.fullmatch(text)) and (news["date"] or is_unprompted):
                return news.expand(plain)
    return ""


@cache
def _table() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(compiled(idiom).pattern + _DATE, re.IGNORECASE), plain) for idiom, plain in data("news")]
