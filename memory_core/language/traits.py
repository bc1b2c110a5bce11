"""What kind of statement a passage is, judged by its English wording alone."""

import re
from dataclasses import dataclass

from memory_core.language.segments import sentences
from memory_core.language.text_caches import text_cache

_COMMAND = re.compile(
    r"""(?:(?:please|now|ok(?:ay)?|also|and|then|just),?\ ){0,2}
    (?:explain|write|tell|give|list|show|generate|create|make|describe|suggest|recommend|translate|summari[sz]e|find
      |help|draft|rewrite|compare|calculate|convert|define|provide|brainstorm|classify|identify|solve|fix|choose|pick
      |(?:can|could|would|will)\ you
      |(?:what|where|who|how|why|which|when)\ (?:is|are|was|were|do|does|did|should|can))\b""",
    re.VERBOSE | re.IGNORECASE,
)
_PREFERENCE = re.compile(
    r"""\bI(?:['’]?m|\ am|['’]ve|\ have)?\ (?:(?:\w+ly|only|always|just|do|also|much|very)\ ){0,2}
    (?:prefer|dislike|hate|avoid|refuse|despise|detest|loathe|can['’]?t\ (?:stand|eat|have|tolerate)|cannot
      |(?:don['’]?t|do\ not|won['’]?t|will\ not|never)\ (?:\w+ly\ )?
         (?:like|enjoy|eat|want|wear|use|buy|drink|play|watch|consider)
      |allergic|vegan|vegetarian|(?:\w+\ )?intolerant|not\ (?:interested|a\ (?:big\ )?fan|into|comfortable)
      |(?:an?\ )?(?:\w+\ )?(?:aversion|allergy|preference|fear|phobia|intolerance)
      |prioriti[sz]e|require|insist|only|strictly|exclusively|learn\ best)""",
    re.VERBOSE | re.IGNORECASE,
)
_PARTICULAR = re.compile(r'(?<=[a-z] )[A-Z][a-z]|\b\d|(?<!\S)["“]')
_EVENT = re.compile(
    r"\b(?:I|we)(?:['’]ve)? (?:\w+ )?(?:\w+ed|went|got|took|made|had|saw|bought|won|met|found|been)\b", re.IGNORECASE
)
_REFERS_BACK = re.compile(r"(?:it|its|that|this|they|he|she|his|her|their|and|but|also|plus|because)\b", re.IGNORECASE)
_QUESTION_END = re.compile(r"[?？؟][\W_]{0,8}$")

_PLEASANTRY = re.compile(
    r"""(?:\W*+(?:ok(?:ay)?|sure|thanks?(?:\ you)?|thx|hi|hello|hey|bye|great|cool|nice|noted|got\ it|yes|yeah|yep
      |no|nope|alright|understood|you['’]re\ welcome|problem|sounds|good|perfect)\b)*+\W*+""",
    re.VERBOSE | re.IGNORECASE,
)

BARE_WORDS = 8
MAX_PARTICULARS = 4


@dataclass(frozen=True, slots=True)
class Traits:
    asking: float  # the share of it that asks or commands, and so tells nothing
    question: str  # its last question, if it has one
    states_preference: bool
    tells_event: bool
    particulars: int  # names, numbers and titles
    refers_back: bool
    is_short: bool
    is_pleasantry: bool


def is_question(sentence: str) -> bool:
    return bool(_QUESTION_END.search(sentence[-10:]))


@text_cache(256)  # a turn is judged when it is asked, labelled and indexed
def traits(text: str) -> Traits:
    parts = sentences(text)
    questions = [sentence for sentence in parts if is_question(sentence)]
    asked = sum(len(sentence) for sentence in parts if is_question(sentence) or _COMMAND.match(sentence))
    return Traits(
        asking=asked / max(1, sum(map(len, parts))),
        question=questions[-1] if questions else "",
        states_preference=bool(_PREFERENCE.search(text)),
        tells_event=bool(_EVENT.search(text)),
        particulars=min(len(_PARTICULAR.findall(text)), MAX_PARTICULARS),
        refers_back=bool(_REFERS_BACK.match(text)),
        is_short=len(text) <= 60 and len(text.split()) <= BARE_WORDS,
        is_pleasantry=bool(_PLEASANTRY.fullmatch(text)),
    )
