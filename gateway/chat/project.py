"""Reads which project a request is made in, from what coding agents send anyway."""

import asyncio
import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from gateway.access.identity import Visit
from gateway.apps.settings import ProjectMark
from gateway.runtime.logs import cause_of
from gateway.runtime.services import Services
from memory_core import Message
from memory_core.arguments import MAX_NAME_LENGTH
from memory_core.dialogue import INSTRUCTING_ROLES
from memory_core.model import digest
from memory_core.records import ProjectClues

log = logging.getLogger(__name__)

MAX_VALUE = 1024
MAX_OUTLINE = 1000  # lines of each kind of listing
MAX_LISTING = 200_000  # characters

_ABSOLUTE = re.compile(r"~?/|[A-Za-z]:/")
_REMOTE = re.compile(r"(?:\w+://)?(?:[^/]*@)?([^/:]+)(?::\d+(?=/))?[/:]+(.+?)(?:\.git)?/*")
_OUTLINED_FILE = re.compile(r"^([^│⋮\n]+?)(?::\n((?:[│⋮].*\n?)+)|$)", re.MULTILINE)
_FENCE = re.compile(r"`{3,}|</?(?:source|code|pre|codeblock|sourcecode)>")


async def in_its_project(
    services: Services, visit: Visit, messages: Sequence[Message], headers: Mapping[str, str]
) -> Visit:
    """The visit with the project that its request shows, unless it has named one."""
    if visit.occasion.project_id or visit.owner is None or not (visit.reads or visit.writes):
        return visit
    if (clues := clues_in(messages, headers, services.settings.apps.rules.project_marks)) is None:
        return visit
    try:
        finding = asyncio.to_thread(services.memory.project_of, visit.owner, clues, may_learn=visit.writes)
        found = await asyncio.wait_for(finding, services.settings.recall_deadline_ms / 1000)
    except Exception as error:  # noqa: BLE001 - whatever is wrong with memory, the chat goes on
        log.warning("a project was named by its request alone: %s", cause_of(error))
        found = clues.name
    return visit.with_occasion(project_id=found)


def clues_in(
    messages: Sequence[Message], headers: Mapping[str, str], marks: Sequence[ProjectMark]
) -> ProjectClues | None:
    shown: dict[str, str] = {}
    for mark in marks:
        if mark.shows not in shown and (value := next(filter(None, _values(mark, messages, headers)), None)):
            shown[mark.shows] = value
    if not (folder := shown.get("folder", shown.get("root"))):
        return _by_outline(shown.get("outline", ""), shown.get("files", ""))
    remote, slug = _as_id(shown.get("remote", "")), shown.get("slug", "")
    above = [folder, *map(str, PurePosixPath(folder).parents[:-1])]  # less "/", which opencode gives for no root
    root = next((path for path in above if path == shown.get("root") or _slug(path) == slug), None)
    if root is None and slug and "---" not in slug:  # a slug has lost all other scripts, so then it tells too little
        # A worktree mostly lies beside its main checkout, after which the project is named.
        beside = (f"{path}/{slug[len(path) + 1 :]}" for path in above if slug.startswith(f"{_slug(path)}-"))
        name = _as_id(next(beside, folder))
        return ProjectClues(name, remote, (f"root {slug}", f"worktree {slug}"), (folder, f"worktree {slug}"))
    slug = _slug(root := root or folder)
    return ProjectClues(_as_id(root), remote, (root, f"worktree {slug}"), (root, folder, f"root {slug}"))


def _values(mark: ProjectMark, messages: Sequence[Message], headers: Mapping[str, str]) -> Iterator[str | None]:
    if mark.header:
        yield _value(mark, headers.get(mark.header.lower(), ""))
        return
    roles = INSTRUCTING_ROLES if mark.role == "system" else ("user",)
    for text in (message.content for message in messages if message.role in roles):
        if mark.shows in ("outline", "files"):
            yield text[:MAX_LISTING].partition("\n\n")[2] if text.startswith(mark.starts) else None
        elif not mark.after or mark.after in text:
            # The last counts, since the app puts its own part after whatever files it quotes.
            yield _value(mark, text[text.rfind(mark.after) :] if mark.after else text)


def _value(mark: ProjectMark, text: str) -> str | None:
    _, starts, rest = text.partition(mark.starts)
    value, ends, _ = f"{rest}\n".partition(mark.ends)
    value = value.rpartition(mark.starts)[2].strip()
    if not (starts and ends and value.isprintable() and len(value) <= MAX_VALUE):
        return None
    if mark.ends == '"':
        with suppress(ValueError):
            value = json.loads(f'"{value}"').encode(errors="replace").decode().replace("\0", "")
    if mark.shows == "remote":  # without its credentials, and the same over SSH as over HTTPS
        return "/".join(parts.groups()).lower() if (parts := _REMOTE.fullmatch(value)) else None
    return value if mark.shows == "slug" else _as_path(value)


def _as_path(value: str) -> str | None:
    if not _ABSOLUTE.match(path := value.strip("`'\"").replace("\\", "/")):
        return None
    return str(PurePosixPath(path[0].upper() + path[1:]))  # Windows writes its drives both ways


def _as_id(name: str) -> str:
    return name[-MAX_NAME_LENGTH:]


def _slug(path: str) -> str:
    """As Claude Code names a repository's own folder of notes."""
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def _by_outline(outline: str, files: str) -> ProjectClues | None:
    """Each sign is a file's name with one of its lines. Bare names are too much alike, and are a last resort."""
    listed = _OUTLINED_FILE.findall(outline)
    mapped = [f"{name} {line[1:].strip()}" for name, lines in listed for line in lines.splitlines() if line[1:].strip()]
    mapped, whole = (list(dict.fromkeys(signs))[:MAX_OUTLINE] for signs in (mapped, _lines_of(files)))
    if not (shown := mapped or whole or [name for name, _ in listed][:MAX_OUTLINE]):
        return None
    return ProjectClues(f"repository-{digest(shown)[:6]}", "", tuple({*shown, *whole}), tuple(shown), outline=True)


def _lines_of(files: str) -> Iterator[str]:
    """Each file is fenced, after a blank line and its name."""
    name, lines = "", ["", "", *files.splitlines()]
    for gap, before, line in zip(lines, lines[1:], lines[2:], strict=False):
        if _FENCE.fullmatch(line) and before and not gap and " " not in before:
            name = before
        elif name and line[:1].isalpha():  # an outline has mostly those that are not indented
            yield f"{name} {line.strip()}"
