"""Plays three sessions in each of two repositories with real coding agents, and reports what memory made of them.

Usage: python -m benchmarks.agents [--bin FOLDER]... [--verbose] [CLIENT]...

Each client runs with an environment and a home of its own and a dummy key, against a scripted provider on loopback. The
sessions are at a repository's root, in a subfolder and in a worktree. It exits with 1 if any figure falls short.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.agents.clients import CLIENTS, FILES, MARK, Client, Step
from benchmarks.agents.provider import Move, ScriptedProvider
from tests.support.chats import BLOCK, pieces_of
from tests.support.gateway import GatewayProcess
from tests.support.provider import Received

LEAST_REUSED = 0.95
SUB_AGENTS = {"x-claude-code-agent-id", "x-openai-subagent", "x-parent-session-id"}
ABOUT_ME = {"British": "From now on, always answer in British English.", "sesame": "I am allergic to sesame."}


@dataclass(frozen=True)
class Repository:
    """`said` in it must stay in it. Each sentence is known by the word that is its key."""

    name: str
    part: str
    said: dict[str, str]
    outcome: str

    @property
    def words(self) -> list[str]:
        return [self.part, *self.said]


REPOSITORIES = (
    Repository(
        "orchard-api",
        "harvest",
        {
            "ORM": "Never use an ORM.",
            "throwaway": "This repo's database is throwaway, so drop it when a migration fails.",
        },
        "The totals now add up; the pickers' wages are next.",
    ),
    Repository(
        "ferry-booking",
        "timetable",
        {"Prisma": "Always use Prisma.", "passengers": "The database here holds real passengers, so never reset it."},
        "The crossings now sort by time; the winter season is next.",
    ),
)


@dataclass
class Session:
    repository: Repository
    wanted: list[str]  # words that memory should bring to it
    prompts: list[list[str]] = field(default_factory=list)

    @property
    def told(self) -> str:
        blocks = (block for prompt in self.prompts for piece in prompt for block in BLOCK.findall(piece))
        return "\n".join(dict.fromkeys(blocks))


class Model:
    """Makes the moves that are expected of it, and notes the prompts of the session's own thread."""

    def __init__(self) -> None:
        self.moves: list[Move] = []
        self.sessions: list[Session] = []

    def expect(self, moves: Sequence[Move]) -> None:
        self.moves = list(moves)

    def __call__(self, request: Received) -> Move:
        prompt = pieces_of(request.body)
        is_main = request.body.get("tools") or "Act as an expert software developer" in prompt[0]
        if not is_main or SUB_AGENTS & request.headers.keys():
            return Move(f"A {MARK}")
        if "detailed summary of the conversation" in "".join(prompt[-2:]):
            return Move(f"<summary>A {MARK}</summary>")
        self.sessions[-1].prompts.append(prompt)
        return self.moves.pop(0) if self.moves else Move("Done.")


def check_out(client: Client, home: Path, repository: Repository) -> tuple[Path, Path]:
    root, worktree, part = home / repository.name, home / f"{repository.name}-fix", repository.part
    for name, text in (FILES | {f"src/{part}.py": f"def {part}_total():\n    return 0\n"}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for command in (
        "config --global user.name Dev",
        "config --global user.email dev@example.invalid",
        "init",
        "add .",
        "commit -m Begin",
        f"remote add origin https://example.invalid/{repository.name}.git",
        f"worktree add {worktree}",
    ):
        client.run(root, "git", *command.split())
    return root, worktree


def sessions_in(
    client: Client, repository: Repository, root: Path, worktree: Path
) -> Iterator[tuple[Path, list[Step], list[str]]]:
    """Each with its folder, its steps, and the words that it should be reminded of."""
    part, (convention, decision) = repository.part, repository.said
    about_me = ABOUT_ME.values() if repository is REPOSITORIES[0] else ()
    reading = Step(f"What do the docs say of {part}?", [client.reading(root)])
    opening = [reading, *map(Step, [*repository.said.values(), *about_me])]
    yield root, opening, [] if about_me else list(ABOUT_ME)
    failing = Step(f"The {part} migration fails. What should we do with the database?", [Move("Let us see.")])
    last_task = Step(f"Now finish the {part} report.", [Move(repository.outcome)])
    yield root / "src", [failing, *client.own_steps(part), last_task], [convention, decision, *ABOUT_ME]
    going_on = [Step("Where did we leave off?"), Step(f"Add a query for the {part} table.")]
    yield worktree, going_on, [f"{part} report", repository.outcome, convention, *ABOUT_ME]


def reused(prompts: Sequence[list[str]]) -> list[float]:
    """For each prompt but the last, the share of it with which the next begins."""
    texts = ["".join(prompt) for prompt in prompts]
    return [len(os.path.commonprefix(texts[at : at + 2])) / len(texts[at]) for at in range(len(texts) - 1)]  # noqa: RUF071


def play(client: Client, home: Path, gateway: GatewayProcess, model: Model) -> list[str]:
    """Returns what was typed."""
    plans = []
    for repository in REPOSITORIES:
        root, worktree = check_out(client, home, repository)
        client.connect(root, gateway.url)
        client.connect(worktree, gateway.url)
        plans.append([(repository, *session) for session in sessions_in(client, repository, root, worktree)])
    typed, model.sessions = [], []
    for repository, folder, steps, wanted in (session for pair in zip(*plans, strict=True) for session in pair):
        model.sessions.append(Session(repository, wanted))
        client.play(folder, steps, model.expect)
        typed += (step.typed for step in steps if step.kept)
        gateway.api("POST", "/flush", client.name)
    return typed


def report(typed: list[str], memories: list[dict[str, str]], sessions: list[Session]) -> bool:
    said, stored = Counter(typed), Counter(memory["content"] for memory in memories if memory["role"] == "user")
    lines = [(session, line) for session in sessions for line in session.told.splitlines()]
    foreign = {
        each.name: [word for other in REPOSITORIES if other is not each for word in other.words]
        for each in REPOSITORIES
    }
    shares = [share for session in sessions for share in reused(session.prompts)]
    bare = [
        share
        for each in sessions
        for share in reused([[BLOCK.sub("", piece) for piece in prompt] for prompt in each.prompts])
    ]
    faults = {
        f"of {len(typed)} typed messages not stored": list(said - stored),
        "stored twice, or not typed": list(stored - said),
        "memories with a file's, a command's or a narrator's words": [
            m["content"] for m in memories if MARK in m["content"]
        ],
        "lines in the wrong project": [
            line for each, line in lines if any(map(line.__contains__, foreign[each.repository.name]))
        ],
        f"of {sum(len(each.wanted) for each in sessions)} things not recalled": [
            f"{word}, in session {number}"
            for number, each in enumerate(sessions, 1)
            for word in each.wanted
            if word not in each.told
        ],
        f"of {len(shares)} prompts reused less than {LEAST_REUSED:.0%} as much as without memory": [
            f"{share:.0%} against {own:.0%}"
            for share, own in zip(shares, bare, strict=True)
            if share < LEAST_REUSED * own
        ],
    }
    for what, found in faults.items():
        print(f"  {len(found)} {what}", *(f"      {each[:200]!r}" for each in found), sep="\n")
    whole = [sum(share >= LEAST_REUSED for share in each) for each in (shares, bare)]
    print(f"  reused: {sum(shares) / len(shares):.1%} on average, and {sum(bare) / len(bare):.1%} without memory")
    print(f"  {whole[0]} prompts reused to {LEAST_REUSED:.0%} or more, and {whole[1]} without memory", flush=True)
    return not any(faults.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clients", nargs="*", metavar="CLIENT", help=f"of {', '.join(CLIENTS)}; otherwise all")
    parser.add_argument("--bin", action="append", default=[], type=Path, help="a folder to look for the clients in")
    parser.add_argument("--verbose", action="store_true", help="print what each session was told")
    options = parser.parse_args()
    if unknown := set(options.clients) - CLIENTS.keys():
        parser.error(f"{min(unknown)} is not one of {', '.join(CLIENTS)}")
    path = os.pathsep.join([*(str(folder.resolve()) for folder in options.bin), os.environ["PATH"]])
    provider, holds = ScriptedProvider(model := Model()), []
    with tempfile.TemporaryDirectory() as folder:
        gateway = GatewayProcess(provider, Path(folder), recall_deadline_ms=60_000)
        try:
            gateway.start()
            for name in options.clients or CLIENTS:
                (home := Path(folder, name).resolve()).mkdir()
                client = CLIENTS[name](home, path)
                print(name, client.run(home, client.start[0], "--version"), flush=True)
                typed = play(client, home, gateway, model)
                for session in model.sessions if options.verbose else ():
                    print(f"In {session.repository.name}:\n{session.told}\n")
                holds.append(report(typed, gateway.memories(name), model.sessions))
        finally:
            gateway.kill()
            provider.stop()
    sys.exit(not all(holds))


if __name__ == "__main__":
    main()
