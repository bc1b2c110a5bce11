"""Which projects a request may draw on: its own, and any other only if it asks for it."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.intent.needs import PROJECT_NAME, load_needs_model
from memory_core.language.words import is_common, terms
from memory_core.model import Scope, Viewer
from memory_core.recall.matching import Mask
from memory_core.recall.query import LIKELY, Query, ends

_WORD = re.compile(r"[^\W_]+")
_WITH_NAME = re.compile(rf" \w+ (?:the )?{PROJECT_NAME}(?: \w+)?")  # "in the … repo"


def asking_for_projects(engine: Engine, text: str, query: Query, viewer: Viewer, projects: Collection[str]) -> Query:
    """With the other projects that it asks for. Outside any project, any question to memory may be about all."""
    if not (others := {key: _words_of(key) for key in projects if key != viewer.project_id}):
        return query
    text = ends(text)
    said, own = set(_WORD.findall(text.casefold())), _words_of(viewer.project_id or "")
    named = {key: name for key, name in others.items() if name and said.issuperset(name) and name != own}
    for name in sorted(named.values(), key=len, reverse=True):
        if len(name) > 1 or not all(map(is_common, terms(name[0]))):  # a project may be called "docs"
            text = re.sub(rf"\b{'[-_. ]'.join(name)}\b", PROJECT_NAME, text, flags=re.IGNORECASE)
    reach = engine.interpreter.reach(text)
    if reach.elsewhere + reach.overview < LIKELY:
        is_open = viewer.project_id is None and query.needs.lookup >= LIKELY
        return query._replace(projects=tuple(others)) if is_open else query
    # "The bakery project" names one by a part of its name.
    asked = named or {key: name for key, name in others.items() if not said.isdisjoint(set(name).difference(own))}
    names = set(terms(" ".join(word for name in asked.values() for word in name)))  # they say where, and not what
    unnamed = _WITH_NAME.sub("", text)  # with a name, "where were we?" would pass for a question about it
    resume = load_needs_model().read(unnamed, engine.interpreter.estimate(unnamed).vector).resume
    query = query.as_a_search()
    return query._replace(
        projects=tuple(asked or others),
        needs=query.needs._replace(resume=resume, profile=min(2 * reach.overview, 1)),
        terms={term: weight for term, weight in query.terms.items() if term not in names},
    )


def rows_open_to(index: UserIndex, viewer: Viewer, query: Query, scope: Scope = "merged") -> Mask:
    """Each project has left off somewhere of its own."""
    allowed = index.visible(viewer.agent_id, scope)
    if not index.projects and viewer.project_id is None:
        return allowed
    if query.needs.resume >= LIKELY or (query.projects and query.needs.profile >= LIKELY):
        return allowed & index.in_projects(query.projects or [viewer.project_id])
    is_portable = index.columns.portable[: index.row_count]
    return allowed & (index.in_projects([None, viewer.project_id, *query.projects]) | is_portable)


def _words_of(project_id: str) -> list[str]:
    return _WORD.findall(PurePosixPath(project_id).name.casefold())
