"""The mark-up of a labelled message, in which the training data is kept and the helper model answers."""

import re

from memory_core.reading.labels import LABELS, TAGS, Mark, Passage, Status, Tagged, Voice, topics_of

_MARK = re.compile(rf"\[(@?)([-<!+^]?)({'|'.join(LABELS)})(\??)(?::([a-z]+))?\|([^\[\]|]+)\]")
_STATUSES: dict[str, Status] = {"": "holds", "-": "ended", "<": "past", "!": "denied", "+": "also", "^": "died"}
_VOICES: dict[str, Voice] = {"R: ": "assistant", "S: ": "app"}


def parse(line: str) -> Tagged:
    """Raises `ValueError` for a tag or a topic that the reader does not have."""
    body, _, tags = line.rpartition(" ## ") if " ## " in line else (line, "", "")
    if unknown := set(tags.split()) - set(TAGS):
        raise ValueError(f"{min(unknown)} is no tag")
    *earlier, message = body.replace("\\n", "\n").split(" ||| ")
    context = {part[:3]: part[3:] for part in earlier}
    voice = _VOICES.get(message[:3], "user")
    text, marks, position = "", [], 0 if voice == "user" else 3
    for found in _MARK.finditer(message):
        other, status, label, unnamed, topic, words = found.groups("")
        if topic not in topics_of(label):
            raise ValueError(f"{topic} is no topic of {label}")
        text += message[position : found.start()]
        marks.append(Mark(label, len(text), len(text + words), _STATUSES[status], bool(other), bool(unnamed), topic))
        text, position = text + words, found.end()
    passage = Passage(text + message[position:], voice, *(context.get(key, "") for key in ("S: ", "U: ", "A: ")))
    return Tagged(passage, tuple(marks), dict.fromkeys(tags.split(), 1.0))
