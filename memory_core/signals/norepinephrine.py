"""Norepinephrine widens recall and adds a caution, for one request, when the topic shifts or the user is frustrated."""

import re

from memory_core.config import RecallConfig
from memory_core.intent import Intent, Intents
from memory_core.model import Alert
from memory_core.reading.record import SURE

NEW_TOPIC = 0.12  # below this cosine to the user's previous message
WIDER = 0.8

CAUTIONS: dict[Alert, str] = {
    "frustration": "Caution: the user seems frustrated. Check what they asked for, and do not repeat a mistake.",
    "topic shift": "Caution: the topic has changed. Do not carry assumptions over from the last one.",
}


_HEAT = re.compile(
    r"[.!?,] |\?\?|n['’]t|\b(?:you|your|why|again|still|not|no|never|wrong|this|that|it|hell|damn)\b", re.IGNORECASE
)


def is_plain_question(text: str) -> bool:
    """One question, with no word of blame or of what went before: too calm to be worth the intent encoder's time."""
    return text.endswith("?") and not text.isupper() and not _HEAT.search(text)


def alert_for(intents: Intents, likeness_to_last: float | None) -> Alert | None:
    if intents.get(Intent.FRUSTRATION, 0) >= SURE:
        return "frustration"
    return "topic shift" if likeness_to_last is not None and likeness_to_last < NEW_TOPIC else None


def widened(config: RecallConfig) -> RecallConfig:
    thresholds = {name: getattr(config, name) * WIDER for name in ("bears_on", "related", "direct_question")}
    reach = {"candidates": round(config.candidates / WIDER), "margin": config.margin / WIDER}
    return config.model_copy(update=thresholds | reach)
