"""The command that deletes. It first asks the gateway what would go, and then the user."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gateway.cli.reaching import AsJson, Session, session
from gateway.cli.remembering import EXCERPT
from gateway.cli.showing import counted, fail, one_line, say, say_json, table

if TYPE_CHECKING:
    from gateway.client.connecting import Target


def forget(
    target: "Target",
    ids: Annotated[list[str] | None, typer.Argument(help="Memories, by the ids that `recall` shows.")] = None,
    conversation: Annotated[str | None, typer.Option(help="A whole conversation, by its id.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase the user, and the users within.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would go, and delete nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete memories, a conversation or everything, for good."""
    if bool(ids) + (conversation is not None) + everything != 1:
        fail("name one thing to forget: ids of memories, --conversation ID, or --all")
    if everything and target.agent:
        fail("--all erases every agent's memories, so it cannot be limited by --agent")
    asks = not (yes or dry_run)
    with session(target) as gateway:
        if everything:
            done = _erase_user(gateway, asks, dry_run)
        else:
            if conversation is not None:
                paths, question = _conversation(gateway, conversation)
            else:
                paths, question = _memories(gateway, list(dict.fromkeys(ids or ())), asks)
            if asks:
                _show_others(_delete(gateway, paths, dry_run=True), aside=True)
                _confirm(question)
            done = _delete(gateway, paths, dry_run=dry_run)
    if as_json:
        say_json({name: value for name, value in done.items() if value or name == "deleted"})
    else:
        say(f"{'Would delete' if dry_run else 'Deleted'} {counted(done['deleted'], 'memory', 'memories')}.")
        _show_others(done, aside=False)


def _erase_user(gateway: Session, asks: bool, dry_run: bool) -> dict[str, Any]:
    held = gateway.call("GET", "/stats")["total"]
    if asks:
        _show_others(gateway.wait(gateway.memory.delete, "", dry_run=True), aside=True)
        whose = f"the user {gateway.memory.user!r}" if gateway.memory.user else "this key's user"
        _confirm(f"Erase {whose}, with {counted(held, 'memory', 'memories')} and any users within, for good?")
    return {"deleted": held, "within": gateway.wait(gateway.memory.delete, "", dry_run=dry_run).get("within")}


def _conversation(gateway: Session, conversation: str) -> tuple[list[str], str]:
    """The path to delete, and the question to ask first."""
    from gateway.client.api import segment

    path = f"/conversations/{segment(conversation)}"
    turns = gateway.wait(gateway.memory.call, "GET", "/memories", params={"conversation_id": conversation, "limit": 1})
    if not turns["total"]:
        fail(f"no conversation {conversation[:64]!r}")
    opening = one_line(turns["data"][0]["content"])[:EXCERPT]
    return [path], f'Delete the {counted(turns["total"], "turn")} that begin "{opening}" for good?'


def _memories(gateway: Session, ids: list[str], shows: bool) -> tuple[list[str], str]:
    from gateway.client.api import segment

    paths = [f"/memories/{segment(key)}" for key in ids]
    going = [gateway.call("GET", path) for path in paths]  # a mistyped id stops all of it
    if shows:
        table(["date", "memory"], ((each["created_at"][:10], each["content"][:EXCERPT]) for each in going), aside=True)
    return paths, f"Delete {'this' if len(ids) == 1 else 'these'} for good?"


def _delete(gateway: Session, paths: list[str], *, dry_run: bool) -> dict[str, Any]:
    from gateway.client.api import segment

    deleted, also = 0, list[Any]()
    for path in paths:
        if not any(each["change"] == "deleted" and path == f"/memories/{segment(each['id'])}" for each in also):
            answer = gateway.wait(gateway.memory.delete, path, dry_run=dry_run)
            deleted, also = deleted + answer["deleted"], also + answer.get("also", [])
    return {"deleted": deleted, "also": also}


def _show_others(answer: dict[str, Any], *, aside: bool) -> None:
    if also := answer.get("also"):
        rows = ((each["id"], each["change"], " ".join(each["sentences"])[:EXCERPT]) for each in also)
        table(["id", "also", "what goes"], rows, aside=aside)
    if within := answer.get("within"):
        table(["user within", "memories"], within.items(), aside=aside)


def _confirm(question: str) -> None:
    say(f"{question} [y/N] ", aside=True, end="")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        fail("nothing was deleted; answer y, or give --yes")
