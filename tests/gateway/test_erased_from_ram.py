"""What is erased stays in no cache of the libraries that the gateway uses."""

import gc

from tests.support.chats import Chat


def is_in_ram(backwards):
    """The word is given backwards, so that the test itself does not hold it."""
    gc.collect()
    pending, seen = gc.get_objects(), set()
    while pending:
        if type(each := pending.pop()) is str:
            if backwards in each.lower()[::-1]:
                return True
        elif id(each) not in seen:
            seen.add(id(each))
            pending += (inner for inner in gc.get_referents(each) if not gc.is_tracked(inner))
    return False


def test_neither_a_secret_nor_an_edit_outlasts_its_user(start_gateway, user):
    gateway, backwards = start_gateway(), "talbroz"
    Chat(gateway, user).ask(f"My password is {backwards[::-1]}77x! Is {backwards[::-1]}77x! long enough?")
    key = gateway.memories(user)[0]["id"]
    gateway.api("PATCH", f"/memories/{key}", user, {"content": f"The gate is a {backwards[::-1]}."})
    assert is_in_ram(backwards)
    gateway.api("DELETE", "", user)
    gateway.provider.reset()
    gateway.chat(f"{user}-other", "Hello.").raise_for_status()
    assert not is_in_ram(backwards)
