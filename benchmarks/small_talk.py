"""Seeded, invented things to say and to ask, in any number."""

import random
from collections.abc import Iterator

WHO = ["I", "We", "My brother", "My neighbour", "A colleague", "Our team", "My daughter", "The landlord"]
DID = ["repaired", "painted", "sold", "borrowed", "photographed", "cleaned", "ordered", "measured", "lost", "found"]
WHAT = ["canoe", "piano", "greenhouse", "laptop", "tandem", "telescope", "quilt", "kiln", "beehive", "camper", "loom"]
SORT = ["old", "blue", "second-hand", "noisy", "tiny", "Swedish", "broken", "spare", "wooden", "electric"]
WHEN = ["yesterday", "last week", "in March", "this morning", "two years ago", "on Sunday", "after work"]
REMARKS = [
    "It took longer than expected.",
    "That was a good day.",
    "The weather did not help at all.",
    "I think it was worth the trouble.",
    "Thanks for asking!",
    "Everybody had an opinion about it, of course.",
]
ASKING = ["When was the {} {} {}?", "What do you know of the {} {} that was {}?", "Who said the {} {} had been {}?"]


def statements(seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    while True:
        news = f"{rng.choice(WHO)} {rng.choice(DID)} the {rng.choice(SORT)} {rng.choice(WHAT)} {rng.choice(WHEN)}"
        yield f"{news}, for {rng.randrange(5, 5000)} euros. {rng.choice(REMARKS)}"


def questions(seed: int) -> Iterator[str]:
    """No two in a row are alike, so that no cache answers for the embedder."""
    rng = random.Random(seed)
    while True:
        asked = rng.choice(ASKING).format(rng.choice(SORT), rng.choice(WHAT), rng.choice(DID))
        yield f"{asked[:-1]} for {rng.randrange(5, 5000)}?"
