"""The people of a message: who each is, whose relative, and which of them another's fact is about."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from memory_core.language.relations import relation, role_spans, role_written
from memory_core.language.segments import Span, segments, sentence_spans
from memory_core.language.traits import is_question
from memory_core.language.words import STOP_WORDS, word_list
from memory_core.reading.labels import FACTS, PEOPLE, Mark, Tagged
from memory_core.reading.parser import KinParser, Ties, Word
from memory_core.reading.record import ContextTurn, Mention

MAX_PARSED = 400  # characters of a sentence
MAX_UNMARKED = 80  # the same, where the reader has marked nobody
PARSED = 0.8  # the confidence of a tie that the parse alone finds
NEXT_TO = 14  # characters between a role and its holder

_PRONOUNS = {"she": "f", "her": "f", "hers": "f", "he": "m", "him": "m", "his": "m"}
_SPEAKER = frozenset({"i", "me", "my", "mine", "we", "us", "our", "ours"})
_JOINING = frozenset({"and", "both", "my", "our", "his", "her", "their"})
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Person:
    mention: Mention
    mark: Mark
    is_known: bool = False  # "X is my friend" speaks of somebody known; "my friend X" introduces one
    is_plural: bool = False
    is_guess: bool = False  # the role is the reader's label alone, with no word for it that we know
    premises: tuple[str, ...] = ()  # the earlier turn that said who this is, or whose


class People:
    """`earlier` gives the people of the speaker's turn before, and is called only for a pronoun that needs them."""

    def __init__(
        self, tagged: Tagged, speaker: Mention, parser: KinParser | None, earlier: Callable[[], Sequence[Person]]
    ) -> None:
        self._text, self._speaker, self._earlier = tagged.passage.text, speaker, earlier
        self._marks = tagged.marks
        parts = segments(self._text) if tagged.marks or len(self._text) <= MAX_PARSED else []
        self._sentences = [part[1:] for part in parts if part.kind == "sentence"]
        self.all: list[Person] = []
        marks = [mark for mark in tagged.marks if mark.label in PEOPLE]
        in_earnest = max(tagged.odds("play"), tagged.odds("pasted")) < 0.5
        may_be_unmarked = parser and in_earnest and len(self._text) <= MAX_PARSED
        for start, stop in self._sentences if marks or may_be_unmarked else ():
            own = [mark for mark in marks if start <= mark.start < stop]
            if found := own or (list(_may_be_names(self._text, start, stop)) if may_be_unmarked else []):
                span = start, max(stop, found[-1].stop)
                sentence = _Sentence(self._text, span, found, speaker, parser, lambda: self.all or earlier())
                self.all += (person for person in sentence.people(in_earnest) if person.mark.confidence)

    def subjects_of(self, mark: Mark) -> Sequence[Person]:
        """Whom another's fact is about. Better nobody than the wrong one."""
        first, last = next((span for span in self._sentences if mark.start < span[1]), (0, 0))
        before = [person for person in self.all if person.mark.start < mark.start]
        after = next((person for person in self.all if mark.stop <= person.mark.start < last), None)
        is_attribute = _has(self._text[max(mark.start - 4, 0) : mark.start], _SPEAKER)  # "my 5-year-old son"
        if after and is_attribute and after.mark.start - mark.stop <= 2 * NEXT_TO:
            return [after]
        lead = self._text[max([first, *(person.mark.stop for person in before)]) : mark.stop]
        gender = next(filter(None, (_PRONOUNS.get(word) for word in reversed(_WORD.findall(lead.lower())))), "")
        if here := [person for person in before if person.mark.start >= first and _may_be(person, gender)]:
            is_shared = not gender and not _has(lead, {"who"}) and self._are_joined(here, first)
            return self._in_turn(here, mark) if is_shared else here[-1:]
        if not (gender or after) and _has(lead, _SPEAKER):  # the reader has been swayed by the turn before
            return [Person(self._speaker, mark)]
        if after and not gender:
            return [after]
        known = before or self._earlier()
        if _has(lead, {"they"}) and len({(each.mention.role, each.mention.owner) for each in known}) == 1:
            return self._in_turn(known, mark)
        return list(filter(None, [_only(known, gender) or after]))

    def _in_turn(self, people: Sequence[Person], mark: Mark) -> Sequence[Person]:
        """Of several people, all; but "Al and Bo are 5 and 7" gives each their own."""
        alike = [each for each in self._marks if each.of_another and each.label == mark.label]
        if len(alike) == 1 or not relation(FACTS[mark.label]).one or len(people) == 1:
            return people
        return [people[alike.index(mark)]] if len(alike) == len(people) else []

    def _are_joined(self, people: Sequence[Person], start: int) -> bool:
        """Whether the sentence opens with them and nothing else, as in "my brother Ed and his wife Jo"."""
        words = set(_WORD.findall(self._text[start : people[-1].mark.stop].lower()))
        words.difference_update(*(_WORD.findall(person.mention.name.lower()) for person in people))
        return "and" in words and all(word in _JOINING or role_written(word) for word in words)


class _Sentence:
    """Sets a sentence's names and role words together. `earlier` gives those whom a "his" or "her" may stand for."""

    def __init__(
        self,
        text: str,
        span: Span,
        marks: Sequence[Mark],
        speaker: Mention,
        parser: KinParser | None,
        earlier: Callable[[], Sequence[Person]],
    ) -> None:
        self._text, self._speaker, self._earlier = text, speaker, earlier
        self._marks = {(mark.start, mark.stop): mark for mark in marks}
        names = [at for at, mark in self._marks.items() if not self._is_role(mark)]
        listed = (at for at in role_spans(text, *span) if not any(_overlap(at, own) for own in self._marks))
        self._roles = sorted([*listed, *(at for at in self._marks if at not in names)])
        self._ties = Ties({}, {}, {})
        if parser and span[1] - span[0] <= MAX_PARSED and any(map(self._written, self._roles)):
            self._ties = parser.ties(text, span, self._roles, names)
        self._holders = self._find_holders(names)
        self._made: dict[Span, Person | None] = {}

    def people(self, in_earnest: bool) -> Iterator[Person]:
        """A role word that the reader left unmarked counts only if a mark is its owner or its holder."""
        held = set(self._holders.values())
        wanted = {*(at for at in self._marks if at not in held), *self._holders}
        wanted.update(role for role, owner in self._ties.owner.items() if owner[:2] in self._marks)
        for person in sorted(filter(None, map(self._person, sorted(wanted))), key=lambda each: each.mark.start):
            owner = person.mention.owner
            if in_earnest and self._ties.is_plain and person.is_known and person.mention.name and owner and owner.name:
                person = replace(person, mark=replace(person.mark, confidence=max(person.mark.confidence, PARSED)))
            yield person

    def _is_role(self, mark: Mark) -> bool:
        said = self._text[mark.start : mark.stop]
        if role_written(said):
            return mark.unnamed or said.islower()
        return mark.unnamed and not (
            mark.label == "person" and said.istitle() and said.lower() not in word_list("strangers")
        )

    def _written(self, at: Span) -> tuple[str, bool] | None:
        return role_written(self._text[slice(*at)])

    def _find_holders(self, names: Sequence[Span]) -> dict[Span, Span]:
        """A name straight after a role word that it suits is its holder; then comes the parse, then a name nearby."""
        holders = {}
        for role in self._roles:
            parsed = (ties[role] for ties in (self._ties.holder, self._ties.equal) if role in ties)
            near = [name for name in names if 0 <= name[0] - role[1] <= NEXT_TO and self._suits(role, name)]
            adjacent = [name for name in near if self._text[role[1] : name[0]] == " "]
            named = [*adjacent, *((word.start, word.stop) for word in parsed if word.is_name), *near]
            owner = self._ties.owner.get(role, ())[:2]
            if free := [
                name for name in named if name != owner and (name in names or role in self._marks or owner in names)
            ]:
                holders[role] = free[0]
        return holders

    def _suits(self, role: Span, name: Span) -> bool:
        label, written = self._marks[name].label, self._written(role)
        is_parted = any(role[1] <= other[0] < name[0] for other in (*self._roles, *self._marks))
        if is_parted or _has(self._text[role[1] : name[0]], word_list("conjunctions")):
            return False
        return not written or relation(label).group in ("", relation(written[0]).group)

    def _person(self, at: Span) -> Person | None:
        if at not in self._made:
            self._made[at] = None  # a parse may go round in a circle
            role = next((role for role, holder in self._holders.items() if holder == at), None)
            self._made[at] = self._person(role) if role else self._new(at)
        return self._made[at]

    def _new(self, at: Span) -> Person | None:
        is_role = at in self._roles
        name_at = self._holders.get(at) if is_role else at
        any_mark = replace(next(iter(self._marks.values())), label="person", status="holds", of_another=False)
        mark = self._marks.get(name_at or at) or self._marks.get(at) or replace(any_mark, start=at[0], stop=at[1])
        role, is_plural = (is_role and _refined(mark.label, self._written(at))) or (mark.label, False)
        name = self._text[slice(*name_at)] if name_at else ""
        if role == "person":
            return Person(Mention(name), mark) if name else None
        if (owner := self._owner(at, mark)) is None:
            return Person(Mention(name), mark) if name else None
        if at in self._ties.owner and owner.mark in self._marks.values():  # the parse has tied two marks together
            mark = replace(mark, confidence=max(mark.confidence, owner.mark.confidence))
        before = _WORD.findall(self._text[max(at[0] - NEXT_TO, 0) : at[0]].lower())[-1:]
        qualifier = "both" if is_plural and not name else next((w for w in before if w in word_list("qualifiers")), "")
        mention = Mention(name, role, owner.mention, qualifier)
        if mark.status == "holds" and word_list("former").intersection(before):
            mark = replace(mark, status="past")
        is_known = self._ties.equal.get(at, ())[:2] == name_at
        return Person(mention, mark, is_known, is_plural and not name, not is_role, owner.premises)

    def _owner(self, at: Span, mark: Mark) -> Person | None:
        speaker = Person(self._speaker, mark)
        word: Word | None = self._ties.owner.get(at)
        said = self._text[word.start : word.stop].lower() if word else ""
        if said in _SPEAKER:
            return speaker
        if word and (word.is_name or (word.start, word.stop) in self._roles):
            return self._person((word.start, word.stop))
        if not mark.of_another and said not in _PRONOUNS:
            return speaker
        spans = (span for span in reversed(self._marks) if span[0] < at[0] and span != self._holders.get(at))
        near = (person for span in spans if (person := self._person(span)) and _may_be(person, _PRONOUNS.get(said, "")))
        nearest = next(near, None)
        if nearest and nearest.mark.of_another and nearest.mention.owner and not said:  # her boys, X and Y
            return replace(nearest, mention=nearest.mention.owner)
        return nearest or _only(self._earlier(), _PRONOUNS.get(said, ""))


def _may_be_names(text: str, start: int, stop: int) -> Iterator[Mark]:
    """The reader is shy of strangers, who may be famous, but the parse can vouch for a plain tie between two."""
    if (
        stop - start <= MAX_UNMARKED
        and not is_question(text[start:stop].rstrip())
        and any(role_spans(text, start, stop))
    ):
        for word in _WORD.finditer(text, start, stop):
            if word[0].istitle() and word[0].lower() not in STOP_WORDS and not role_written(word[0]):
                yield Mark("person", *word.span(), of_another=True, confidence=0)


def asked_about(question: ContextTurn, speaker: Mention) -> list[Person]:
    """The husband of "What does your husband do?"."""
    *_, (start, stop) = (0, 0), *sentence_spans(question.text, max(len(question.text) - MAX_PARSED, 0))
    owned = (at for at in role_spans(question.text, start, stop) if question.text[: at[0]].lower().endswith("your "))
    roles = filter(None, (role_written(question.text[slice(*at)]) for at in owned))
    return [Person(Mention("", role, speaker), Mark("person", 0, 0), premises=(question.id,)) for role, _ in roles]


def _refined(label: str, written: tuple[str, bool] | None) -> tuple[str, bool] | None:
    """A word may say more than the label, but "the twins" are no siblings if the reader takes them for children."""
    if written == ("sibling", True) and relation(label).is_a("child"):
        return label, True
    return written


def _only(people: Sequence[Person], gender: str) -> Person | None:
    """One who is named only as another's owner is not whom the talk is of."""
    fitting = {person.mention: person for person in people if _may_be(person, gender)}
    left = fitting.keys() - {mention.owner for mention in fitting}
    return fitting[left.pop()] if len(left) == 1 else None


def _may_be(person: Person, gender: str) -> bool:
    return not gender or (relation(person.mention.role).gender in ("", gender) and not person.is_plural)


def _has(text: str, wanted: Set[str]) -> bool:
    return not wanted.isdisjoint(_WORD.findall(text.lower()))


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
