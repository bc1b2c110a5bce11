"""Rewords what is said of the user, or to them, as they would say it themselves, which is what the reader knows."""

import regex

from memory_core.language.segments import spaced_sentences

_FIRST_PERSON = regex.compile(r"\bI\b|(?i:\b(?:me|my|we|our)\b)")
_THE_USER = regex.compile(
    r"(?i)(?:^\W*\K(?:the )?|\bthe |\b(?=user['’]s))user(?:(['’]s)\b|(?= \w))(?: (is|has|does)\b)?"
)
_VERBS = {"is": " am", "has": " have", "does": " do"}
_SECOND_PERSON = {"you are": "I am", "you're": "I'm", "you were": "I was", "your": "my", "you": "I"}
_YOU = regex.compile(r"(?i)\b(?:\L<words>)\b", words=_SECOND_PERSON)


def from_third_person(text: str) -> dict[str, str]:
    """For a note such as "User lives in Graz": its sentences reworded, each with the original. Otherwise empty."""

    def reword(found: regex.Match[str]) -> str:
        return "my" + f" {found[2] or ''}".rstrip() if found[1] else "I" + _VERBS.get((found[2] or "").lower(), "")

    if "user" not in text.lower() or _FIRST_PERSON.search(text):  # whoever says "I" means somebody else by "the user"
        return {}
    return {_THE_USER.sub(reword, sentence): sentence for sentence in spaced_sentences(text)}


def from_second_person(sentence: str) -> str:
    """Empty for one that does not address the user."""
    reworded, count = _YOU.subn(lambda found: _SECOND_PERSON[found[0].casefold()], sentence.replace("’", "'"))
    return reworded if count else ""
