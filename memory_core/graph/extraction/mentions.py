"""Finds the people and pets in a sentence: "I", "Ana", "she", "my husband's sister Yara"."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from memory_core.graph.claims import Mention
from memory_core.graph.extraction.parser import Sentence, Word
from memory_core.graph.relations import relation, role_of
from memory_core.graph.words import number, words

GENDERS = {"he": "m", "his": "m", "him": "m", "she": "f", "her": "f"}
_TITLES = frozenset({"dr", "dr.", "mr", "mr.", "mrs", "mrs.", "ms", "ms."})
_NAME_PARTICLES = frozenset({"van", "von", "de", "da", "del", "der", "bin", "al"})
MAX_CHAIN = 8

Antecedent = Callable[[str, list["Span"]], "Span | None"]
"""Whom a pronoun of a gender stands for, given the spans before it in its sentence."""


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    mention: Mention
    plural: bool = False
    count: str = ""
    former: bool = False  # "my old boss"
    doubtful: bool = False  # a word that only might be a name
    premises: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of a plural: "my sons Teo and Max"

    @property
    def members(self) -> list[Mention]:
        if self.plural and self.mention.role:
            return [replace(self.mention, name=name) for name in self.names]
        return [self.mention]


def find_spans(sentence: Sentence, speaker: Mention, antecedent: Antecedent) -> list[Span]:
    spans: list[Span] = []
    i = 0
    while i < len(sentence):
        span = _root(sentence, i, speaker, lambda gender: antecedent(gender, spans))
        if span:
            spans.append(span := _extended(sentence, span))
            if len(spans) > 1 and (apposed := _apposed(sentence, spans[-2], span)):
                spans[-2:] = [span := apposed]
            while (span := _listed_after(sentence, span) or span) is not spans[-1]:
                spans.append(span)
        i = span.end if span else i + 1
    return spans


def _apposed(sentence: Sentence, name: Span, role: Span) -> Span | None:
    """ "Oscar, my cat, ..." is one mention."""
    bare = name.mention.name and not name.mention.role and not name.mention.is_speaker and not name.doubtful
    adjacent = role.start == name.end + 1 and sentence[name.end].text in (",", "(")
    closed = sentence[role.end].pos in ("PUNCT", "") and sentence[name.start - 1].pos not in ("INTJ", "ADP")
    if not (bare and adjacent and closed and role.mention.role and not role.mention.name and not role.plural):
        return None
    end = role.end + (sentence[role.end].text in (",", ")"))
    return replace(role, start=name.start, end=end, mention=replace(role.mention, name=name.mention.name))


def _listed_after(sentence: Sentence, span: Span) -> Span | None:
    """The kids of "my wife and kids" are mine too."""
    if span.mention.owner is None or sentence[span.end].lower != "and" or not role_of(sentence[span.end + 1].lower):
        return None
    return role_phrase(sentence, span.end + 1, span.mention.owner)


def _root(sentence: Sentence, i: int, speaker: Mention, antecedent: Callable[[str], Span | None]) -> Span | None:
    word = sentence[i]
    if word.lower in ("i", "my", "me", "we", "our"):
        return Span(i, i + 1, speaker, plural=word.lower == "we")
    if word.lower in GENDERS:
        meant = antecedent(GENDERS[word.lower])
        return meant and replace(meant, start=i, end=i + 1)
    role = role_of(word.lower)
    if i == 0 and role and role[0] in ("mother", "father", "grandmother", "grandfather", "wife", "husband"):
        return Span(0, 1, Mention(role=role[0], owner=speaker)) if sentence[1].pos in ("VERB", "AUX") else None
    if sentence[i - 1].pos == "DET" or sentence[i - 1].tag == "PRP$":
        return None
    if (end := name_end(sentence, i)) > i:
        sure = word.is_capitalised and (i > 0 or word.pos == "PROPN" or not word.is_common or sentence[end].tag == "POS")
        return Span(i, end, Mention(name=sentence.text(i, end)), doubtful=not sure)
    if word.dep in ("nsubj", "poss") and word.tag in ("NN", "NNP") and _may_be_name(word):
        return Span(i, i + 1, Mention(name=word.text), doubtful=True)
    return None


def _extended(sentence: Sentence, span: Span) -> Span:
    """Follows a chain of possessives as far as it names roles."""
    for _ in range(MAX_CHAIN):
        if sentence[span.end].lower in ("'s", "'") and not span.plural:
            owned = role_phrase(sentence, span.end + 1, span.mention)
        elif span.end == span.start + 1 and sentence[span.start].lower in ("my", "our", "his", "her"):
            owned = role_phrase(sentence, span.end, span.mention)
        else:
            break
        if not owned:
            break
        span = replace(owned, start=span.start, premises=span.premises)
    return span


def role_phrase(sentence: Sentence, start: int, owner: Mention) -> Span | None:
    """Reads "two older sisters" or "dog called Rex"."""
    i = start
    while i < start + 5 and _modifies_role(sentence, i):
        i += 1
    modifiers = [word.lower for word in sentence.words[start:i]]
    role = role_of(sentence[i].lower)
    if not role or words("unreal").intersection(modifiers) or _heads_compound(sentence, i):
        return None
    qualifier = next((word for word in modifiers if word in words("qualifiers")), "")
    counts = [word for word in modifiers if number(word) is not None and "old" not in modifiers]
    former = bool(words("former").intersection(modifiers)) and ("old" not in modifiers or _can_be_old_one(role[0]))
    span = Span(start, i + 1, Mention(role=role[0], owner=owner, qualifier=qualifier), role[1], "".join(counts[:1]), former)
    return _with_names(sentence, span)


def _can_be_old_one(role: str) -> bool:
    """An old boss is a former one; an old friend or dog is not."""
    return relation(role).group == "social" and not relation(role).is_a("friend")


def _modifies_role(sentence: Sentence, i: int) -> bool:
    word = sentence[i]
    if role_of(word.lower):
        return word.lower in ("baby", "twin", "pet", "kid", "tabby") and bool(role_of(sentence[i + 1].lower))
    listed = word.lower in words("qualifiers") or word.lower in ("year", "years", "rescue", "college", "childhood")
    return listed or word.pos in ("ADJ", "NUM") or word.dep == "amod" or word.lower.endswith("-old")


def _heads_compound(sentence: Sentence, i: int) -> bool:
    """ "My dog food" mentions no dog."""
    after = sentence[i + 1]
    if after.pos == "NOUN" and after.lower in words("goods"):
        return True
    if sentence[i].lower in ("parent", "child", "client") and after.pos == "NOUN":
        return True
    is_noun = after.tag == "NN" or (after.tag == "NNS" and after.dep in ("dobj", "pobj"))
    ordinary = after.is_common and not (after.is_namelike and sentence[i + 2].pos in ("VERB", "AUX")) and not after.is_capitalised and after.lower not in words("time_words")
    return is_noun and sentence[i].dep in ("compound", "nmod", "amod") and ordinary and sentence[i + 2].tag not in ("VBZ", "VBD")


def _with_names(sentence: Sentence, span: Span) -> Span:
    i = span.end + (sentence[span.end].text in (",", "(", ":", "-"))
    set_off = i > span.end
    announced = sentence[i].lower in ("named", "called") and (
        sentence[span.start - 1].lower not in ("my", "our", "his", "her", "'s") or sentence[i + 1].is_capitalised
    )
    if announced and sentence[span.start - 1].tag in ("PRP$", "POS") and sentence[i].tag == "VBD":
        return span  # "my sister called Ana" may be a phone call
    names, end = read_names(sentence, i + announced, announced, several=span.plural)
    if not names or (set_off and not announced and sentence[end].pos in ("VERB", "AUX", "PART")):
        return span
    end += set_off and sentence[end].text in (",", ")")
    if span.plural:
        return replace(span, end=end, names=tuple(names))
    return replace(span, end=end, mention=replace(span.mention, name=names[0]))


def read_names(sentence: Sentence, i: int, announced: bool, several: bool = False) -> tuple[list[str], int]:
    names: list[str] = []
    end = i
    while (stop := name_end(sentence, i, announced)) > i:
        names.append(sentence.text(i, stop))
        end = i = stop
        while several and sentence[i].lower in (",", "and", "&"):
            i += 1
        if i == end:
            break
    return names, end


def name_end(sentence: Sentence, start: int, announced: bool = False) -> int:
    """Where the name that begins at `start` ends. After "called", any word in lower case will do."""
    first = start + (sentence[start].lower in _TITLES)
    word = sentence[first]
    capital = word.is_capitalised and first > 0
    if not _may_be_name(word) or (word.is_stop and not capital and sentence[first + 1].tag != "POS"):
        return start
    if word.is_capitalised:
        named = capital or word.pos == "PROPN" or not word.is_common or sentence[first + 1].lower in ("is", "'s")
    else:
        introduced = sentence[first - 2].lower == "i" and sentence[first + 1].pos in ("PUNCT", "CCONJ", "")
        apposed = bool(role_of(sentence[first - 1].lower)) and sentence[first + 1].pos in ("VERB", "AUX")
        named = not word.lower.endswith(("ed", "ing")) or word.pos == "PROPN"
        named &= word.pos == "PROPN" or (word.is_namelike and (introduced or apposed or not word.is_common))
    if not (named or (announced and word.tag not in ("VBG", "RB", "IN", "CD"))):
        return start
    end = first + 1
    while end < first + 4 and _continues_name(sentence, end, word.is_capitalised):
        end += 1
    return end


def _continues_name(sentence: Sentence, i: int, capitalised: bool) -> bool:
    word = sentence[i]
    if capitalised:
        particle = word.lower in _NAME_PARTICLES and sentence[i + 1].is_capitalised
        return particle or (word.is_capitalised and _may_be_name(word) and not word.is_stop)
    return word.pos == "PROPN" and not word.is_common and _may_be_name(word)


def _may_be_name(word: Word) -> bool:
    listed = word.lower in words("not_names") or word.lower in words("time_words") or word.lower in words("adverbs")
    closed = word.tag in ("PRP", "PRP$", "DT", "WP", "WDT", "WRB", "EX", "IN", "CC", "POS")
    return word.text[:1].isalpha() and not listed and not closed and not role_of(word.lower)
