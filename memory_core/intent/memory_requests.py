"""What requests to forget and to remember share: the commands of a message, and what they point at."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from memory_core.intent.clauses import PLEASE, unframe
from memory_core.intent.sentences import reveal, speakers_sentences, trim
from memory_core.intent.vocabulary import pattern

PARTICULAR = pattern(r"\b(?:i|my|we|our)\b|\d|^(?:the |(?-i:[A-Z])).*\b(?:is|are|has|have)\b")
_TRAILER = pattern(
    r" (?:<any_more>|for (?:me|good|later|next time|(?:the )?future(?: reference)?)|completely|entirely|<henceforth>)$"
)
_AFTERTHOUGHT = pattern(
    r"(?:,| [–—-]+) .*| but (?:i|my)\b.*"
    r"| (?:and|but) (?:just|then|<answering_verbs>|<everyday_verbs>|help|let's|don't)(?!\w).*"
)
_ABOUT_THE_SAYING = pattern(r"\b(?:said|told|shared|mentioned|that|this|it|mistake|bad|mind)\b")
_COMMAND_START = pattern(
    r"(?:,? (?:and|but|so)|,| [–—-]+) (?=(?:please |just )?(?:<frames> (?:please )?)?"
    r"(?:<erasing_verbs>|<remembering>|don't|do not|keep|pretend))"
)
# Typed in haste, or in brackets: "I have a rash don't save this".
_RUNS_ON = pattern(
    r"((?:i|my)\b\S* (?:\S+ )+?)(?<!you )(?<!they )(?<!ly )"
    r"\(?((?:please |pls )?(?:don't|do not) (?:save|store) (?:this|that))\W*"
)
_SHARES_ITS_SUBJECT = pattern(r"\bto \w+(?: \w+)? and $|^(?:i|we) (?:always|often|sometimes|keep)\b.* and $")


class Reach(StrEnum):
    PHRASE = "phrase"
    THIS_TURN = "this_turn"  # "don't save this, but ..."
    PREVIOUS_TURN = "previous_turn"
    CONVERSATION = "conversation"  # "delete this chat"
    TODAY = "today"  # "forget everything I told you today"
    EVERYTHING = "everything"  # "forget all you know about me"


@dataclass(frozen=True)
class Target:
    reach: Reach
    phrase: str = ""  # in the user's words: "I have asthma", "my old address"
    # What was said earlier must bear it out: "forget the oboe" may only change the subject, unless the oboe is a known
    # fact, and "don't save it" may be about a file. With THIS_TURN, the turn before may be meant as well.
    if_known: bool = False
    if_person: bool = False  # "forget about Tom, it hurts too much" is meant in earnest, but not so of Rust


@dataclass(frozen=True)
class Command:
    words: str
    as_said: str  # with its "please" and its "for good"
    earlier: tuple[str, ...]  # what the message says before it
    later: tuple[str, ...]
    addressed: bool  # "please", "could you"
    asking: bool

    @property
    def core(self) -> str:
        return _TRAILER.sub("", _AFTERTHOUGHT.sub("", self.words))

    @property
    def afterthought(self) -> str:
        """What the sentence goes on to say: ", she can't come", " and tell me a joke"."""
        found = _AFTERTHOUGHT.search(self.words)
        return found[0] if found else ""

    @property
    def message(self) -> str:
        return "\n".join([*self.earlier, self.as_said, *self.later])


def commands(text: str) -> Iterator[Command]:
    pieces = [piece for sentence in speakers_sentences(text) for piece in _pieces(sentence) if trim(piece)]
    said = tuple(map(trim, pieces))
    for at, piece in enumerate(pieces):
        words, framed = unframe(piece)
        addressed = framed or bool(PLEASE.search(piece))
        asking = piece.endswith("?") and not piece.lower().endswith((" ok?", " okay?"))
        if addressed or not asking:
            yield Command(_TRAILER.sub("", words), piece, said[:at], said[at + 1 :], addressed, asking)


def pointed_at(command: Command) -> Target:
    """A bare "that" is the speaker's statement just before it, or else their previous turn."""
    before = command.earlier[-1] if command.earlier else ""
    if PARTICULAR.search(before) and not _ABOUT_THE_SAYING.search(before):
        return Target(Reach.PHRASE, reveal(before))
    return Target(Reach.PREVIOUS_TURN)


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    for boundary in _COMMAND_START.finditer(sentence):
        if not _SHARES_ITS_SUBJECT.search(sentence[: boundary.end()]):  # "it's easy to rush and forget that"
            yield sentence[start : boundary.start()]
            start = boundary.end()
    run_on = _RUNS_ON.fullmatch(sentence, start)
    yield from run_on.groups() if run_on else [sentence[start:]]
