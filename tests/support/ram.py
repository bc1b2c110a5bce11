"""Looks for a word among all the strings that the process holds."""

import gc


def is_in_ram(backwards):
    """The word is given backwards, so that the test itself does not hold it."""
    gc.collect()
    containers = gc.get_objects()
    while containers:
        held = gc.get_referents(*containers)
        if backwards in "\n".join({each for each in held if type(each) is str}).lower()[::-1]:
            return True
        containers = [each for each in held if type(each) in (tuple, dict) and not gc.is_tracked(each)]
    return False
