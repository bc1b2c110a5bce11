"""What follows a user from one project to another, and what stays. Usage: python -m benchmarks.projects"""

from collections.abc import Callable
from itertools import count
from pathlib import Path

import yaml

from memory_core import Memory, Owner
from memory_core.engine import Engine

CASES = yaml.safe_load(Path(__file__).with_name("projects_held_out.yaml").read_bytes())


def main() -> None:
    engine, users = Engine(), count()

    def after(message: str) -> tuple[Memory, Memory]:
        """A new user's project in which this was said, and another."""
        owner = Owner(str(next(users)))
        own, other = (Memory.of(engine, owner, project_id=f"/src/{name}") for name in ("ferry-times", "ledger"))
        own.observe(message, "Understood.")
        return own, other

    def follows(case: list[str]) -> bool:
        other, words = after(case[0])[1], case[1]
        questions = ("Add a health endpoint.", "What do you know about me?", f"What did I say about {words}?")
        return any(words in other.process(question).block for question in questions)

    def is_shown(question: str) -> bool:
        return CASES["line"] in after(CASES["line"])[1].process(question).block

    def is_a_rule(message: str) -> bool:
        return bool(after(message)[0].signals.rules())

    checks: dict[tuple[str, str], Callable[..., bool]] = {
        ("follows", "stays"): follows,
        ("asks", "does_not_ask"): is_shown,
        ("rules", "no_rules"): is_a_rule,
    }
    for kinds, check in checks.items():
        for kind, expected in zip(kinds, (True, False), strict=True):
            missed = [case for case in CASES[kind] if check(case) != expected]
            print(f"{kind}: {len(CASES[kind]) - len(missed)} of {len(CASES[kind])}", *missed, sep="\n  missed: ")


if __name__ == "__main__":
    main()
