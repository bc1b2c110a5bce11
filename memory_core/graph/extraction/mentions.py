"""Finds the people and pets in a sentence: "I", "X", "she", "my husband's sister X"."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from memory_core.graph.claims import Mention
from memory_core.graph.extraction.names import may_be_name, name_end, read_names
from memory_core.graph.extraction.parser import Sentence
from memory_core.graph.relations import relation, role_of
from memory_core.graph.words import number, singular, words

GENDERS = {"he": "m", "his": "m", "him": "m", "she": "f", "her": "f"}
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
    indefinite: bool = False  # "a dog": whether there is one depends on the verb
    doubtful: bool = False  # a word that only might be a name
    premises: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of a plural: "my sons X and Y"
    is_they: bool = False

    @property
    def members(self) -> list[Mention]:
        if self.plural and self.mention.role:
            return [replace(self.mention, name=name) for name in self.names]
        return [self.mention]


def find_spans(sentence: Sentence, speaker: Mention, antecedent: Antecedent) -> list[Span]:
    spans: list[Span] = []
    i = 0
    while i < len(sentence):
        span = _had(sentence, i, spans) or _root(sentence, i, speaker, lambda gender: antecedent(gender, spans))
        if span:
            spans.append(span := _extended(sentence, span))
            if len(spans) > 1 and (apposed := _apposed(sentence, spans[-2], span)):
                spans[-2:] = [span := apposed]
            while (span := _listed_after(sentence, span) or span) is not spans[-1]:
                spans.append(span)
        i = span.end if span else i + 1
    return spans


def _had(sentence: Sentence, i: int, before: list[Span]) -> Span | None:
    """The dog of "I have a dog", so that "his name is X" has somebody to stand for."""
    verb = sentence[i - 1]
    if (
        sentence[i].lower not in ("a", "an", "one", "another")
        or verb.lemma not in ("have", "get", "adopt")
        or not before
    ):
        return None
    asserted = not any(
        w.lower in ("not", "to", "if", "wish", *words("modals")) for w in sentence.words[max(0, i - 5) : i]
    )
    span = role_phrase(sentence, i + 1, before[-1].mention) if asserted and verb.lower != "had" else None
    if span is None:
        return None
    is_new = (
        sentence[i].lower == "another"
        or (verb.lemma != "have" and sentence[i - 2].lemma != "have")
        or verb.lemma == "adopt"
    )
    return replace(newcomer(span) if is_new else span, start=i, indefinite=True, premises=before[-1].premises)


def newcomer(span: Span) -> Span:
    """Marks one who cannot be a holder of the role that is already known."""
    return span if span.mention.name else replace(span, mention=replace(span.mention, qualifier="other"))


def _apposed(sentence: Sentence, name: Span, role: Span) -> Span | None:
    """Makes one mention of "X, my cat"."""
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
    if word.lower in GENDERS or (word.lower == "its" and sentence[i + 1].lower == "name"):
        meant = antecedent(GENDERS.get(word.lower, "pet"))
        return meant and replace(meant, start=i, end=i + 1, indefinite=False)
    if word.lower == "they":
        meant = antecedent("they")
        return meant and replace(meant, start=i, end=i + 1, count="", indefinite=False, is_they=True)
    role = role_of(word.lower)
    if i == 0 and role and role[0] in ("mother", "father", "grandmother", "grandfather", "wife", "husband"):
        return Span(0, 1, Mention(role=role[0], owner=speaker)) if sentence[1].pos in ("VERB", "AUX") else None
    if sentence[i - 1].pos == "DET" or sentence[i - 1].tag == "PRP$" or sentence[i - 1].lower in ("named", "called"):
        return None
    if (end := name_end(sentence, i)) > i:
        sure = word.is_capitalised and (
            i > 0 or word.pos == "PROPN" or not word.is_common or sentence[end].tag == "POS"
        )
        return Span(i, end, Mention(name=sentence.text(i, end)), doubtful=not sure)
    if word.dep in ("nsubj", "poss") and word.tag in ("NN", "NNP") and may_be_name(word):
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
    """Reads "two older sisters" or "dog called X"."""
    i = start
    while i < start + 5 and _modifies_role(sentence, i):
        i += 1
    modifiers = [word.lower for word in sentence.words[start:i]]
    role = role_of(sentence[i].lower)
    if not role or (words("unreal") | words("favourites")).intersection(modifiers) or _heads_compound(sentence, i):
        return None
    qualifier = next((word for word in modifiers if word in words("qualifiers")), "")
    counts = [word for word in modifiers if number(word) is not None and "old" not in modifiers]
    former = bool(words("former").intersection(modifiers)) and ("old" not in modifiers or _can_be_old_one(role[0]))
    span = Span(
        start, i + 1, Mention(role=role[0], owner=owner, qualifier=qualifier), role[1], "".join(counts[:1]), former
    )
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
    """There is no dog in "my dog food"."""
    after = sentence[i + 1]
    if after.pos in ("NOUN", "PROPN") and singular(after.lower) in words("goods") and not after.text.istitle():
        return True
    if sentence[i].lower in ("parent", "child", "client") and after.pos == "NOUN":
        return True
    is_noun = after.tag == "NN" or (after.tag == "NNS" and after.dep in ("dobj", "pobj"))
    ordinary = (
        "noun" in after.kinds
        and not after.is_namelike
        and not after.is_capitalised
        and after.lower not in words("time_words")
    )
    return (
        is_noun
        and sentence[i].dep in ("compound", "nmod", "amod")
        and ordinary
        and sentence[i + 2].tag not in ("VBZ", "VBD")
    )


def _with_names(sentence: Sentence, span: Span) -> Span:
    i = span.end + (sentence[span.end].text in (",", "(", ":", "-"))
    set_off = i > span.end
    announced = sentence[i].lower in ("named", "called") and (
        sentence[span.start - 1].lower not in ("my", "our", "his", "her", "'s") or sentence[i + 1].is_capitalised
    )
    if announced and sentence[span.start - 1].tag in ("PRP$", "POS") and sentence[i].tag == "VBD":
        return span  # "my sister called X" may be a phone call
    names, end = read_names(sentence, i + announced, announced, several=span.plural)
    if not names or (set_off and not announced and sentence[end].pos in ("VERB", "AUX", "PART")):
        return span
    end += set_off and sentence[end].text in (",", ")")
    if span.plural:
        return replace(span, end=end, names=tuple(names))
    return replace(span, end=end, mention=replace(span.mention, name=names[0]))
