"""Finds who does what in a sentence, and whether the sentence stands behind it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from memory_core.graph.claims import Time
from memory_core.graph.extraction.mentions import Span
from memory_core.graph.extraction.parser import Sentence, Word
from memory_core.graph.relations import cues
from memory_core.graph.words import singular, words

Stance = Literal["firm", "hedged", "none"]
_BE = frozenset({"am", "is", "are", "was", "were", "be", "been"})
_NEGATIONS = frozenset({"not", "never", "no"})
_ONLY = frozenset({"only", "just", "merely"})
_STOPPING = frozenset({"stop", "quit"})
_STARTING = frozenset({"start", "begin"})
# Words just before a subject that make its clause a dream, a fear or a rumour, with no verb for the parse to show it.
_DISOWNING = re.compile(
    r"\b(?:(?:dream|nightmare|fantasy|fear|worry|hope|goal|plan|wish|rumou?r|joke|lie|excuse) "
    r"(?:is|was|has it|that|where)|worried|scared|terrified|paranoid|(?:feels?|felt|feeling|it is|it was) like|"
    r"as though|nor(?: \w+)?|put (?:down )?that)(?: that)?$",
    re.IGNORECASE,
)
# "Never again will I fly": what would deny the clause stands before its subject.
_INVERTED = re.compile(
    r"\b(?:never|no way|rarely|seldom|hardly|no longer|no circumstances|not (?:once|in a)|at no)\b[\w ]{0,30}"
    r"(?<=\w )(?:will|would|shall|should|could|can|do|does|did|am|have)$",
    re.IGNORECASE,
)
_HEARSAY = re.compile(r"\baccording to\b|\b(?:supposedly|allegedly)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Clause:
    subject: Span
    verb: str = ""  # its lemma
    at: int = 0
    negated: bool = False
    past: bool = False
    perfect: bool = False
    progressive: bool = False
    able: bool = False  # "can"
    ended: bool = False  # "used to", "stopped"
    hedged: bool = False
    additional: bool = False

    @property
    def time(self) -> Time:
        return "ended" if self.ended else "past" if self.past else "present"


def find_clauses(sentence: Sentence, spans: list[Span]) -> Iterator[Clause]:
    for position, span in enumerate(spans):
        clause = _clause_of(sentence, span)
        if clause is None:
            continue
        partner = spans[position - 1] if position else None
        joint = partner and partner.end + 1 == span.start and sentence[partner.end].lower == "and"
        subjects = [span, partner] if partner and joint and _opens_clause(sentence, partner.start) else [span]
        for each in (clause, *_conjoined(sentence, clause, spans)):
            held = stance(sentence, each.at, span.start)
            if held != "none":
                yield from (replace(each, subject=s, hedged=each.hedged or held == "hedged") for s in subjects)


def _clause_of(sentence: Sentence, span: Span) -> Clause | None:
    i = span.end + (sentence[span.end].text == "," and sentence[span.end + 1].lower == "who")
    if sentence[i].lower == "who":
        return verb_group(sentence, i + 1, Clause(span))
    if span.indefinite or sentence[span.end - 1].lower in ("my", "our", "his", "her", "him", "its"):
        return None
    before = sentence[span.start - 1]
    if _INVERTED.search(sentence.text(max(0, span.start - 7), span.start)):
        return None
    governed = before.pos == "ADP" and sentence[span.end - 1].lower not in ("i", "we", "he", "she", "they")
    if governed or (sentence[span.start].lower == "me" and before.lower != "and"):
        return None
    return verb_group(sentence, span.end, Clause(span))


def _opens_clause(sentence: Sentence, i: int) -> bool:
    return i == 0 or sentence[i - 1].pos in ("PUNCT", "CCONJ", "SCONJ", "ADV", "INTJ")


def _conjoined(sentence: Sentence, first: Clause, spans: list[Span]) -> Iterator[Clause]:
    """Further verbs that share the subject: "I live in Turku and work at a bank"."""
    starts = {span.start for span in spans}
    for word in sentence.words[first.at + 1 :]:
        if word.dep in ("nsubj", "nsubjpass") and (word.i in starts or word.pos == "PRON" or word.head > word.i):
            if sentence[word.head].dep != "relcl" and sentence[word.i - 1].lower != "when":
                return
        elif word.lower in ("and", "but", "or", ",") and (
            clause := verb_group(sentence, word.i + 1, Clause(first.subject))
        ):
            bare = clause.at == word.i + 1 and sentence[clause.at].tag in ("VB", "NN")
            if word.lower == "or":  # "I don't drink or smoke" denies both; "I drive or cycle" asserts neither
                yield from [replace(first, verb=clause.verb, at=clause.at)] if bare and first.negated else []
            elif _is_predicate(sentence, word, clause):
                yield replace(clause, ended=first.ended) if bare and word.lower == "and" else clause


def _is_predicate(sentence: Sentence, joint: Word, clause: Clause) -> bool:
    """Is the verb after "and" or a comma about the subject, rather than a list's item, a plan or a request?"""
    verb = sentence[clause.at]
    if verb.pos != "VERB" and (verb.lower == "like" or (verb.pos == "NOUN" and sentence[verb.i + 1].pos == "PUNCT")):
        return False
    if verb.tag == "VBG":
        return clause.progressive
    under_infinitive = verb.dep == "conj" and sentence[verb.head].dep in ("xcomp", "advcl")
    request = joint.lower == "," and not _is_listed_verb(clause.verb)
    return verb.tag != "VB" or not (under_infinitive or request)


def verb_group(sentence: Sentence, i: int, clause: Clause) -> Clause | None:
    """Reads auxiliaries, adverbs and the verb they lead to. What is only possible or planned gives nothing."""
    for _ in range(10):
        word = sentence[i]
        if word.lower in words("modals") or (clause.negated and word.lower in _ONLY):
            return None  # "I don't just work there" denies nothing, and "I can't just quit" states nothing
        if (modified := _with_modifier(word, clause)) is not None:
            clause, i = modified, i + 1
        elif step := _with_auxiliary(sentence, i, clause):
            clause, i = step
        else:
            return _with_verb(sentence, i, clause)
    return None


def _with_modifier(word: Word, clause: Clause) -> Clause | None:
    if word.lower in _NEGATIONS:
        return replace(clause, negated=True)
    if clause.negated and word.lower in _ONLY:  # "I'm not only allergic to…"
        return replace(clause, negated=False, additional=True)
    if word.lower in words("adverbs") or (word.pos == "ADV" and word.lower.endswith("ly")):
        hedged = clause.hedged or word.lower in words("hedges")
        able = clause.able or word.lower in ("rarely", "hardly", "seldom", "almost", "nearly")
        return replace(clause, hedged=hedged, additional=clause.additional or word.lower == "also", able=able)
    return None


def _with_auxiliary(sentence: Sentence, i: int, clause: Clause) -> tuple[Clause, int] | None:
    word, following = sentence[i], sentence[_skip_modifiers(sentence, i + 1)]
    if word.lower == "can":
        return replace(clause, able=True), i + 1
    if word.lower in ("do", "does", "did") and (following.pos in ("VERB", "AUX") or sentence[i + 1].lower == "not"):
        return replace(clause, past=word.lower == "did"), i + 1
    if word.lower in ("have", "has", "had") and following.tag in ("VBN", "VBD") and following.dep != "amod":
        return replace(clause, perfect=True, past=word.lower == "had"), i + 1
    if word.lower in _BE and following.tag == "VBG":
        return replace(clause, progressive=True, past=word.lower in ("was", "were")), i + 1
    if word.lower in ("used", "use") and following.lower == "to":
        return replace(clause, ended=True), i + 2
    if (
        word.lower in ("try", "tend", "tries", "tends")
        and following.lower == "to"
        and sentence[i + 2].lower in ("eat", "avoid", "drink")
    ):
        return clause, i + 2
    if word.lemma in _STOPPING | _STARTING and following.lower.endswith("ing"):
        planned = clause.progressive or clause.negated or clause.able
        return None if planned else (replace(clause, ended=word.lemma in _STOPPING, perfect=True), i + 1)
    return None


def _skip_modifiers(sentence: Sentence, i: int) -> int:
    while sentence[i].lower in _NEGATIONS or sentence[i].lower in words("adverbs"):
        i += 1
    return i


def _with_verb(sentence: Sentence, i: int, clause: Clause) -> Clause | None:
    word = sentence[i]
    lemma = (
        "be"
        if word.lower in _BE
        else word.lemma
        if word.pos == "VERB" or word.lemma in ("have", "do", "get")
        else _listed_lemma(word.lower)
    )
    if not lemma:
        return None
    past = clause.past or (word.tag in ("VBD", "VBN") and not clause.perfect and word.lower != "read")
    if word.lower == "got" and clause.perfect:
        lemma = "have" if sentence[i + 1].lower != "to" else lemma
    also = sentence[len(sentence) - 1 - (sentence[len(sentence) - 1].pos == "PUNCT")].lower in ("too", "well")
    clause = replace(clause, verb=lemma, at=i, past=past, additional=clause.additional or also)
    if lemma in ("be", "have"):  # these take their adverbs and "not" after them
        for after in sentence.words[i + 1 : _skip_modifiers(sentence, i + 1)]:
            clause = replace(_with_modifier(after, clause) or clause, at=after.i)
    return clause


def _listed_lemma(word: str) -> str:
    """The tagger takes many verbs for nouns in careless text; the table knows better."""
    forms = (word, singular(word), word.removesuffix("ing"), word.removesuffix("ing") + "e")
    return next((form for form in forms if _is_listed_verb(form)), "")


def _is_listed_verb(lemma: str) -> bool:
    return lemma in _listed_verbs()


@cache
def _listed_verbs() -> frozenset[str]:
    return frozenset(cue.partition(" ")[0] for cue in cues("verbs"))


def stance(sentence: Sentence, at: int, subject: int) -> Stance:
    """Climbs the parse from a word to see whether it lies under a condition, a wish or somebody else's say-so."""
    if any(word.lower in words("conditions") for word in _same_clause_before(sentence, subject)):
        return "none"
    lead = sentence.text(max(0, subject - 6), subject) if subject else ""
    if _DISOWNING.search(lead):
        return "none"
    before = sentence[subject - 1 - (sentence[subject - 1].lower == "that")]
    if before.lower in ("when", "once", "before", "after") and sentence[at].tag not in ("VBD", "VBN"):
        return "none"
    governors = [before] if before.pos == "VERB" else []
    word = sentence[at]
    while word.head != word.i:
        if word.dep in ("ccomp", "acl") and word.head < word.i:
            governors.append(sentence[word.head])
        elif word.dep == "conj" and sentence[subject - 1].lower == "but":
            break
        word = sentence[word.head]
    stances = {_stance_under(sentence, governor) for governor in governors}
    if "none" in stances:
        return "none"
    return "hedged" if "hedged" in stances or before.lower in words("hedges") or _HEARSAY.search(lead) else "firm"


def _same_clause_before(sentence: Sentence, i: int) -> Iterator[Word]:
    for word in reversed(sentence.words[:i]):
        if word.lower in (",", ";", "but", "because"):
            return
        yield word


def _stance_under(sentence: Sentence, verb: Word) -> Stance:
    before = [word.lower for word in sentence.words[max(0, verb.i - 3) : verb.i]]
    own, denied = "i" in before, "not" in before or "never" in before
    if verb.lemma in words("hedging_verbs"):
        return "hedged" if (own or verb.lemma == "seem") and not denied else "none"
    if verb.lemma == "tell" and sentence[verb.i + 1].lower not in ("you", "u", "ya", "my"):
        return "none"  # what was told to a stranger need not be true
    if verb.lemma in ("say", "tell", "mention") and own and not denied:
        return "firm" if verb.tag == "VBD" or verb.lemma == "mention" else "none"
    if verb.lower in ("true", "sure", "case") or verb.lemma == "be":
        return "none" if sentence[verb.i + 1].lower == "not" else "firm"
    return "none" if verb.lemma in words("unasserting_verbs") else "firm"
