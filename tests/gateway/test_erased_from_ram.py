"""What is erased stays in no cache of the libraries that the gateway uses."""

from tests.support.chats import Chat
from tests.support.ram import is_in_ram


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
