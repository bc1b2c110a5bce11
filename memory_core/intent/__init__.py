"""What a turn is doing: its intents, its wishes about how to be answered, and what it asks to keep or forget."""

from memory_core.intent.adaptation import Correction, adapt
from memory_core.intent.encoder import SHIPPED_WEIGHTS, IntentEncoder
from memory_core.intent.forget_requests import discloses, forget_target, may_tell_of, names_a_secret
from memory_core.intent.keywords import keyword_intents
from memory_core.intent.labels import Intent, Intents
from memory_core.intent.memory_requests import Reach, Target
from memory_core.intent.remember_requests import remember_target
from memory_core.intent.rules import Concerned, concerned_rules
from memory_core.intent.styles import Stance
from memory_core.intent.wish import Wish, Withdrawal
from memory_core.intent.wishes import read_wishes
from memory_core.intent.withdrawals import takes_back

__all__ = [
    "SHIPPED_WEIGHTS",
    "Concerned",
    "Correction",
    "Intent",
    "IntentEncoder",
    "Intents",
    "Reach",
    "Stance",
    "Target",
    "Wish",
    "Withdrawal",
    "adapt",
    "concerned_rules",
    "discloses",
    "forget_target",
    "keyword_intents",
    "may_tell_of",
    "names_a_secret",
    "read_wishes",
    "remember_target",
    "takes_back",
]
