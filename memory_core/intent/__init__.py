"""What a turn is doing, and the small head that tells it at once, from the embedding that recall needs anyway."""

from memory_core.intent.adaptation import Correction, adapt
from memory_core.intent.encoder import SHIPPED_WEIGHTS, IntentEncoder
from memory_core.intent.labels import Intent, Intents

__all__ = ["SHIPPED_WEIGHTS", "Correction", "Intent", "IntentEncoder", "Intents", "adapt"]
