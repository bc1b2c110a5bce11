"""Reads the wishes about how to be answered from one user message. Precision comes first."""

from memory_core.intent.advice import is_advice
from memory_core.intent.clauses import COMMAND, SAYING, Clause, clauses
from memory_core.intent.labels import Intent, Intents
from memory_core.intent.sentences import MAX_MESSAGE, speakers_sentences
from memory_core.intent.styles import NAME, OTHER, UNSPOKEN_NAME, Reading, Stance, names_a_style, read_style
from memory_core.intent.vocabulary import pattern
from memory_core.intent.wish import Wish, Withdrawal
from memory_core.intent.withdrawals import read_withdrawal
from memory_core.language.embedding import Vectors

SURE = 0.9  # from here on, the encoder may vouch for a command whose words leave it in doubt
MAX_WISHES = 8
MAX_NAME_WORDS = 3

_LIKING = pattern(
    r"^i(?:'d| would)? (?:(?:really|much|generally|usually|always|just|only|do) )?"
    r"(?:(?P<against>(?:don't|do not|never) (?:like|want|need)|hate|dislike|can't stand)"
    r"|(?P<prefer>prefer)|like|want|need|love)"
    r"(?: to (?:get|have|see|receive|read))? "
    r"(?:(?P<act>(?:it )?when you )|(?!to |that (?!much)|this |the way|how ))(?P<what>.+)"
)
_ANSWERS = pattern(r"\b(?:answers|replies|responses|explanations)\b(?! (?:to (?!be)|from|for|about))")
_NO_MANNER = pattern(
    r"^(?:(?:your|these|those|the|some|more) )?\w+"
    r"(?: so far| a lot| now| fast| quickly| asap| today| tonight| soon| urgently| (?:by|before) \w+(?: \w+)?)?$"
)
_OBLIGATION = pattern(
    r"^(?:\w+ ){0,3}(?:<answer_nouns>|code|dates|prices|recipes)(?: \w+){0,3} (?:should|must|needs? to|ha(?:ve|s) to) "
)
_TO_AN_ASSISTANT = pattern(
    r"^(?:(?:always|never|don't|only|just) ){0,2}(?!never|don't)(?:<answering_verbs>|<manner_verbs>)"
)
_SPEAKING = pattern(r"^(?:(?:don't|only|just) )?(?:answer|reply|respond) (?:in|with|using|without|like)\b")
_ABOUT_ANSWERS = pattern(r"<answer_nouns>|<answer_signs>|[\ue000-\ue07f]")  # the last is a quoted word
_YOUR_ANSWERS = pattern(r"\byour (?:answers?|repl(?:y|ies)|responses?)\b")
_ALL_ANSWERS = pattern(r"\byour (?:answers|replies|responses)\b(?! (?:to (?!\w+ (?:words|sentences))|for|below|above))")
_THROUGHOUT = pattern(r"^keep your |\bin your (?:answers|replies|responses)$")
_BY_COMPARISON = pattern(r"\b(?:(?:short|long|brief|simpl|clear|tight|few)er|more|less|bit|too|these|those)\b")
_EVERY_ANSWER = pattern(r"^(?:make sure|ensure) (?:that )?(?:every|each|all(?: of)?(?: your)?) <answer_nouns> \w")
_ADVICE = pattern(r"^(?:always|never) <advice_verbs>")
_MAXIM = pattern("<maxims>")
_CUE = pattern("<wish_cues>|<henceforth>|<any_more>")
_UNLISTED_COMMAND = pattern(
    r"^(?:always |never |don't )?(?!<not_verbs>)[a-z]+(?<!ed)(?<!ing)(?<![^s]s) "
    r"(?:me|my|your|the|an?|all|every|each|any|some)\b"
)
_BAN_OR_HABIT = pattern(r"^(?:no|always|never|don't) ")
_FRAGMENT_CUE = pattern(
    r"\b(?:too|more|less|much|no|not enough|not so|only|just|without|\w{3,}er|tl;?dr|eli5)\b|^(?:in|as) "
)
_REMARK = pattern(r"^(?:i|you|it|that|this|they|those|these|your|the)\b|\b(?:is|are|was|were)\b")
_COMPLAINT = pattern(
    r"^(?!is |are |was )(?:(?!not ).)*\b(?:too|overly)\b|\bnot enough\b|^you(?:'re| are| keep) (?:rambl|waffl)ing|"
    r"^(?:that|this|it)(?:'s| is| was) (?:quite )?a (?:lot|wall) of|^why .*\byour?\b.* so "
)
_MAKING = pattern(r"^(?:<making_verbs>|list|build|implement|fix|refactor) (?:me )?(?:an?|the|this|my|some|\d+)\b")
_ASKS_ABOUT = pattern(r"^(?:explain|list) (?!(?:it|that|this|things|your|in|with|using|like|more|less|step|\w+ly)\b)")
_OF_CONDUCT = pattern(r"^(?:don't|use|be|avoid) (?!.*\b(?:it|that|this|them)\b)")
_BARE_POINTER = pattern(r"^(?:\w+ ){1,3}(?:it|that|this|so)(?: again| like that| that way)?$")
_BARE_OBJECT = pattern(r"(?<=keep )(?:it|them)\b|(?<=make )(?:it|them)\b")


def read_wishes(text: str, intents: Intents | None = None, vector: Vectors | None = None) -> list[Wish]:
    """The wishes in a message, each once. Its `intents` and MiniLM `vector`, if given, settle the doubtful cases."""
    wishes: dict[tuple[Stance, Withdrawal | None], Wish] = {}
    within_a_task = False  # once a poem is ordered, "keep it short" and "never rhyme" are about the poem
    if not (_sure_of(Intent.STYLE_WISH, intents) or _may_wish(text)):
        return []
    sentences = speakers_sentences(text, intents)
    for clause in clauses([sentence for sentence in sentences if not _MAXIM.search(sentence)]):
        wish = read_withdrawal(clause)
        if not wish and (not within_a_task or clause.henceforth or _ANSWERS.search(clause.words)):
            wish = _liking(clause) or _standing(clause, intents) or _one_off(clause, intents)
        if wish and wish.standing and not _LIKING.match(clause.words) and is_advice(clause, sentences, vector):
            continue
        if not wish:
            within_a_task = within_a_task or bool(_MAKING.match(clause.words))
        elif wish.standing or (wish.stance, wish.withdraws) not in wishes:
            wishes[wish.stance, wish.withdraws] = wish
    return list(wishes.values())[:MAX_WISHES]


def _may_wish(text: str) -> bool:
    text = " ".join(text[:MAX_MESSAGE].replace("’", "'").split())
    return bool(_CUE.search(text)) or names_a_style(text)


def _liking(clause: Clause) -> Wish | None:
    """A wish put as a taste: "I prefer short answers", "I hate it when you apologise"."""
    liking = _LIKING.match(clause.words)
    if not liking:
        return None
    what, negation = liking["what"].replace(" to be ", " "), "don't " if liking["against"] else ""
    reading = read_style(negation + what)
    is_taste = liking["against"] or liking["prefer"]
    if liking["act"]:
        command = what if reading.is_pure_style or _TO_AN_ASSISTANT.match(what) else None
    elif reading.is_pure_style and reading.unmistakable and is_taste and not _ANSWERS.search(what):
        command = f"use {what}"
    elif _ANSWERS.search(what) and not _NO_MANNER.match(what):
        command = f"give {what.removeprefix('my ').removeprefix('your ')}"
    else:
        of_answers = reading.is_pure_style or (clause.henceforth and _ABOUT_ANSWERS.search(what) and "my " not in what)
        command = f"give me {what}" if (clause.henceforth or clause.recurring) and of_answers else None
    if command:
        return Wish.stating(clause.as_rule(negation + command), standing=not clause.this_once)
    if reading.is_pure_style and reading.stock_rule and _FRAGMENT_CUE.search(what):
        return Wish(reading.stock_rule, reading.stance)
    return None


def _standing(clause: Clause, intents: Intents | None) -> Wish | None:
    words, lasting = clause.words, clause.henceforth or clause.recurring
    if clause.this_once or SAYING.search(words):
        return None
    reading, is_command = read_style(words), bool(COMMAND.match(words))
    if (clause.habitual and is_command and reading.is_pure_style) or _is_about_all_answers(words, reading):
        lasting = True
    if reading.stance.topic == NAME:
        is_rule = (
            is_command
            and len(reading.stance.choice.split()) <= MAX_NAME_WORDS
            and reading.stance.choice != UNSPOKEN_NAME
        )
    elif _EVERY_ANSWER.match(words):
        is_rule = True
    elif _OBLIGATION.match(words):
        is_rule = lasting or bool(_YOUR_ANSWERS.search(words) and _ANSWERS.search(words))
    elif lasting and reading.is_pure_style and not _REMARK.match(words):
        is_rule, words = True, _BARE_OBJECT.sub("answers", words) if is_command else reading.stock_rule
    else:
        is_rule = lasting and _is_open_instruction(clause, reading, _sure_of(Intent.STANDING_INSTRUCTION, intents))
    return Wish.stating(clause.as_rule(words), standing=True) if is_rule else None


def _is_about_all_answers(words: str, reading: Reading) -> bool:
    """ "No tables in your replies" lasts; "make your replies shorter" may be about the matter at hand."""
    if not _ALL_ANSWERS.search(words) or _BY_COMPARISON.search(words):
        return False
    if _BAN_OR_HABIT.match(words):
        return reading.is_pure_style or bool(_TO_AN_ASSISTANT.match(words))
    return reading.is_pure_style and bool(_THROUGHOUT.search(words))


def _is_open_instruction(clause: Clause, reading: Reading, vouched: bool) -> bool:
    """Whether a lasting command outside the table is meant for the assistant, and is no advice or remark."""
    words = clause.words
    if _BARE_POINTER.match(words) and not clause.condition:
        return False  # "never do that again" would mean nothing as a rule
    about_answers = reading.stance.topic != OTHER or bool(_ABOUT_ANSWERS.search(f"{clause.condition} {words}"))
    if _ADVICE.match(words):
        is_ours = reading.is_pure_style or bool(clause.condition or _ABOUT_ANSWERS.search(words))
        return clause.henceforth or clause.addressed or is_ours
    if COMMAND.match(words):
        return clause.henceforth or clause.addressed or about_answers or vouched or bool(_TO_AN_ASSISTANT.match(words))
    if _UNLISTED_COMMAND.match(words) or (_BAN_OR_HABIT.match(words) and (clause.henceforth or clause.addressed)):
        return clause.henceforth or clause.addressed or bool(_YOUR_ANSWERS.search(words)) or (vouched and about_answers)
    return False


def _one_off(clause: Clause, intents: Intents | None) -> Wish | None:
    words = clause.words
    if SAYING.search(words) or _ASKS_ABOUT.match(words):
        return None
    reading, is_command = read_style(words), bool(COMMAND.match(words))
    if reading.is_pure_style and reading.stock_rule:
        is_fragment = not _REMARK.search(words) and (clause.addressed or _FRAGMENT_CUE.search(words))
        if is_command or is_fragment or _COMPLAINT.search(words):
            forbids = is_command and not reading.stance.polarity and not clause.this_once
            return Wish(reading.stock_rule, reading.stance, withdraws=Withdrawal.OPPOSING if forbids else None)
    elif is_command and reading.stance.subject:
        vouched = _sure_of(Intent.STYLE_WISH, intents) and _OF_CONDUCT.match(words)
        if vouched or _SPEAKING.match(words) or (_YOUR_ANSWERS.search(words) and _TO_AN_ASSISTANT.match(words)):
            return Wish.stating(clause.as_rule(words))
    return None


def _sure_of(intent: Intent, intents: Intents | None) -> bool:
    return intents is not None and intents[intent] >= SURE
