"""The commands that tell, ask and delete. A deletion first asks the gateway what would go, and then the user."""

import sys
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from gateway.cli.output import counted, fail, one_line, say, say_json, table
from gateway.cli.session import AsJson, MemoryAddress, Session, session

EXCERPT = 200


def remember(
    target: MemoryAddress,
    text: Annotated[list[str], typer.Argument(help="What to remember; - reads it from standard input.")],
    tag: Annotated[list[str] | None, typer.Option(help="May be given more than once.")] = None,
    importance: Annotated[float | None, typer.Option(min=0, max=1, help="Otherwise it is worked out.")] = None,
    shared: Annotated[bool, typer.Option("--shared", help="Let every agent of this user recall it.")] = False,
    pin: Annotated[bool, typer.Option("--pin", help="Put it in every prompt, and never let it fade.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store a note."""
    content = _standard_input() if text == ["-"] else " ".join(text)
    note = {"content": content, "tags": tag, "importance": importance, "visibility": "shared" if shared else None}
    with session(target, writes=True) as gateway:
        stored = gateway.call("POST", "/memories", note)
        if pin:
            stored = gateway.call("POST", f"/memories/{stored['id']}/pin")
    if as_json:
        say_json(stored)
    else:
        say(f"Remembered as {stored['id']}." + " A secret in it was left out." * (stored["content"] != content))


def recall(
    target: MemoryAddress,
    query: Annotated[list[str], typer.Argument(help="A question, or a few words.")],
    limit: Annotated[int, typer.Option(min=1, max=1000)] = 5,
    as_json: AsJson = False,
) -> None:
    """Search the memory, and see why each hit came up."""
    with session(target) as gateway:
        found = gateway.wait(gateway.memory.search, " ".join(query), limit=limit)
    if as_json:
        say_json(found)
        return
    for number, hit in enumerate(found["data"], 1):
        say(f"{number}. {one_line(hit['passage'])}")
        about = f"{hit['created_at'][:10]}, {hit['speaker'] or hit['role']}, score {hit['score']:.2f}, id {hit['id']}"
        about += f", in {hit['project_id']}" if hit.get("project_id") else ""
        say(f"   {one_line(about)}\n   why: {one_line(hit['why'])}")
    if not found["data"]:
        say("Nothing remembered bears on that.")


def facts(
    target: MemoryAddress,
    question: Annotated[list[str] | None, typer.Argument(help='Such as "Where does my sister live?"')] = None,
    history: Annotated[bool, typer.Option("--history", help="List what no longer holds.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what is known, or answer a question from it."""
    with session(target) as gateway:
        if question:
            found = gateway.call("POST", "/graph/query", {"question": " ".join(question)})
        else:
            found = {"data": gateway.wait(gateway.memory.all, "/facts/history" if history else "/facts")}
    if as_json:
        say_json(found)
        return
    if question:
        say(one_line(_in_words(found)))
    if listed := found["facts" if question else "data"]:
        table(["subject", "predicate", "object", "since", "standing"], map(_fact_row, listed))
    elif history:
        say("No fact has been retired.")
    elif not question:
        say('No facts yet. Try: mnemogate remember "I live in Namur."')


def stats(target: MemoryAddress, as_json: AsJson = False) -> None:
    """Count what is stored and known."""
    with session(target) as gateway:
        stored, graph = gateway.call("GET", "/stats"), gateway.call("GET", "/graph/stats")
    if as_json:
        say_json(stored | {"graph": graph})
        return

    def shares(counts: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in Counter(counts).most_common() if count)

    by_standing = {name: graph[name] for name in ("stated", "inferred", "retired", "past")}
    rows = [
        ("memories", stored["total"], "; ".join(filter(None, map(shares, (stored["by_kind"], stored["by_state"]))))),
        ("categories", len(stored["by_category"]), shares(stored["by_category"])),
        ("facts", sum(by_standing.values()), shares(by_standing)),
        ("entities", graph["entities"], ""),
        *((name, stored[name], "") for name in ("conversations", "summaries", "links", "feedback")),
    ]
    table(["what", "count", "of which"], ((name, f"{count:,}", detail) for name, count, detail in rows))


def projects(target: MemoryAddress, as_json: AsJson = False) -> None:
    """List the projects in which anything has been said."""
    with session(target) as gateway:
        found = gateway.wait(gateway.memory.all, "/projects")
    if as_json:
        say_json({"data": found})
    elif found:
        rows = ((row["id"], row["memories"], row["last_at"][:10]) for row in found)
        table(["project", "memories", "last used"], rows)
    else:
        say("No projects yet. A coding agent's first message in a repository makes one.")


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        fail("standard input is not UTF-8 text")


def _in_words(found: dict[str, Any]) -> str:
    answer = found["answer"]
    if answer is None or isinstance(answer, bool):
        return {None: "Not known.", True: "Yes.", False: "No."}[answer]
    words = ", ".join(answer) if isinstance(answer, list) else str(answer)
    return f"{words} (or {', '.join(found['alternatives'])})" if found["alternatives"] else words


def _fact_row(fact: dict[str, Any]) -> tuple[str, ...]:
    standing = "inferred" if fact["inferred"] else "stated" if fact["state"] == "current" else fact["state"]
    standing += f" {fact['valid_until'][:10]}" if fact["state"] == "retired" and fact["valid_until"] else ""
    predicate = "not " * fact["negated"] + fact["predicate"]
    return fact["subject"], predicate, fact["object"], (fact["valid_from"] or "")[:10], standing


def forget(
    target: MemoryAddress,
    ids: Annotated[list[str] | None, typer.Argument(help="Memories, by the ids that `recall` shows.")] = None,
    conversation: Annotated[str | None, typer.Option(help="A whole conversation, by its id.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase the --project, or else the whole user.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would go, and delete nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete memories, a conversation, a project or everything, for good."""
    from gateway.client import segment

    if bool(ids) + (conversation is not None) + everything != 1:
        fail("name one thing to forget: ids of memories, --conversation ID, or --all")
    if everything and target.agent and not target.project:
        fail("--all erases every agent's memories, so it cannot be limited by --agent")
    asks, project = not (yes or dry_run), target.project_id or ""
    with session(target) as gateway:
        if everything and target.project is None:
            done = _erase_user(gateway, asks, dry_run)
        else:
            if everything:
                paths, question = {project: f"/projects/{segment(project)}"}, _about_project(gateway, project)
            elif conversation is not None:
                paths = {conversation: f"/conversations/{segment(conversation)}"}
                question = _about_conversation(gateway, conversation)
            else:
                paths = {key: f"/memories/{segment(key)}" for key in ids or ()}
                question = _about_memories(gateway, paths.values(), shows=asks)
            if asks:
                _confirm(question, _delete(gateway, paths, dry_run=True))
            done = _delete(gateway, paths, dry_run=dry_run)
    if as_json:
        say_json({name: value for name, value in done.items() if value or name == "deleted"})
    else:
        say(f"{'Would delete' if dry_run else 'Deleted'} {counted(done['deleted'], 'memory')}.")
        _show_others(done, aside=False)


def _erase_user(gateway: Session, asks: bool, dry_run: bool) -> dict[str, Any]:
    held = gateway.call("GET", "/stats")["total"]
    if asks:
        whose = f"the user {gateway.memory.user!r}" if gateway.memory.user else "this key's user"
        question = f"Erase {whose}, with {counted(held, 'memory')} and any users within, for good?"
        _confirm(question, gateway.wait(gateway.memory.delete, "", dry_run=True))
    within = gateway.wait(gateway.memory.delete, "", dry_run=dry_run).get("within") or {}
    return {"deleted": held + sum(within.values()), "within": within}


def _about_conversation(gateway: Session, conversation: str) -> str:
    turns = gateway.call("GET", "/memories", params={"conversation_id": conversation, "limit": 1})
    if not turns["total"]:
        fail(f"no conversation {conversation[:64]!r}")
    opening = one_line(turns["data"][0]["content"])[:EXCERPT]
    return f'Delete the {counted(turns["total"], "turn")} that begin "{opening}" for good?'


def _about_project(gateway: Session, project: str) -> str:
    held = {row["id"]: row["memories"] for row in gateway.wait(gateway.memory.all, "/projects")}
    if project not in held:
        fail(f"no project {project[:200]!r}; `mnemogate projects` lists them")
    return f"Erase {project!r}, with {counted(held[project], 'memory')}, for good?"


def _about_memories(gateway: Session, paths: Iterable[str], *, shows: bool) -> str:
    going = [gateway.call("GET", path) for path in paths]  # a mistyped id stops all of it
    if shows:
        table(["date", "memory"], ((each["created_at"][:10], each["content"][:EXCERPT]) for each in going), aside=True)
    return f"Delete {'this' if len(going) == 1 else 'these'} for good?"


def _delete(gateway: Session, paths: dict[str, str], *, dry_run: bool) -> dict[str, Any]:
    """`paths` are by id, since one memory may go along with another."""
    deleted, also = 0, list[Any]()
    for key, path in paths.items():
        if not any((each["id"], each["change"]) == (key, "deleted") for each in also):
            answer = gateway.wait(gateway.memory.delete, path, dry_run=dry_run)
            deleted, also = deleted + answer["deleted"], also + answer.get("also", [])
    return {"deleted": deleted, "also": also}


def _show_others(answer: dict[str, Any], *, aside: bool) -> None:
    if also := answer.get("also"):
        rows = ((each["id"], each["change"], " ".join(each["sentences"])[:EXCERPT]) for each in also)
        table(["id", "also", "what goes"], rows, aside=aside)
    if within := answer.get("within"):
        table(["user within", "their memories"], within.items(), aside=aside)


def _confirm(question: str, foreseen: dict[str, Any]) -> None:
    _show_others(foreseen, aside=True)
    say(f"{question} [y/N] ", aside=True, end="")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        fail("nothing was deleted; answer y, or give --yes")
