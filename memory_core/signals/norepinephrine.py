"""Norepinephrine widens recall and adds a caution, for one request, when the topic shifts or the user is frustrated."""

from memory_core.config import RecallConfig
from memory_core.intent import Intent, Intents
from memory_core.model import Alert
from memory_core.reading.record import SURE

NEW_TOPIC = 0.05  # below this share of the way from unrelated to identical, beside the user's previous message
WIDER = 2

CAUTIONS: dict[Alert, str] = {
    "frustration": "Caution: the user seems frustrated. Check what they asked for, and do not repeat a mistake.",
    "topic shift": "Caution: the topic has changed. Do not carry assumptions over from the last one.",
}


def alert_for(intents: Intents, likeness_to_last: float | None) -> Alert | None:
    if intents.get(Intent.FRUSTRATION, 0) >= SURE:
        return "frustration"
    return "topic shift" if likeness_to_last is not None and likeness_to_last < NEW_TOPIC else None


def widened(config: RecallConfig, times: float) -> RecallConfig:
    reach = {"candidates": round(config.candidates * times), "least_chance": config.least_chance / times}
    return config.model_copy(update=reach)
