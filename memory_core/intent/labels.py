"""What a turn can be doing. A turn may do several of these at once."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeAlias


class Intent(StrEnum):
    """The order is that of the encoder's outputs: change it only together with the weights."""

    CORRECTION = "correction"  # puts a right value in the place of a wrong one
    DENIAL = "denial"  # says that something is untrue or was never said
    ENTHUSIASM = "enthusiasm"  # praise or delight
    PERSONAL = "personal"  # information about the speaker
    FRUSTRATION = "frustration"
    CONTRADICTION = "contradiction"  # something has changed, or the speaker reverses what they said
    PREFERENCE = "preference"  # a lasting like, dislike, constraint or requirement of the speaker's
    STANDING_INSTRUCTION = "standing_instruction"
    STYLE_WISH = "style_wish"  # a one-off wish about how to be answered
    ROLE_PLAY = "role_play"
    FORGET_REQUEST = "forget_request"
    REMEMBER_REQUEST = "remember_request"
    REQUEST = "request"  # only asks or commands, and tells nothing worth recalling


Intents: TypeAlias = Mapping[Intent, float]
"""A probability for every intent."""
