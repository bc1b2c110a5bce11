"""Writes the manual's reference tables from the code. `make docs` runs it.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`. A setting is described by the comment on or above
its field, a command by its help, and an API call by its docstring.
"""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin
from unittest.mock import Mock

import typer
from pydantic import BaseModel, SecretStr
from pydantic.fields import FieldInfo

from gateway.app import create_app
from gateway.apps.settings import Rules
from gateway.cli import app as command_line
from gateway.policy import RequestPolicy
from gateway.settings import ListedModel, Settings
from memory_core.config import Weights

DOCS = Path(__file__).parent
DESCRIBED_ELSEWHERE = (ListedModel, RequestPolicy, Weights)  # each gets one row, and its fields get none
SCALARS = {bool: "boolean", int: "integer", float: "number", str: "text", SecretStr: "text", Path: "path"}


def table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def comment_on(model: type[BaseModel], name: str) -> str:
    owner = next(base for base in model.__mro__ if name in inspect.get_annotations(base))
    found = re.search(rf"((?:^    # .*\n)*)^    {name}: .*?(?:  # (.*))?$", inspect.getsource(owner), re.M)
    return found[2] or " ".join(line.removeprefix("    # ") for line in found[1].splitlines())


def type_name(annotation: Any) -> str:
    origin, parts = get_origin(annotation), [part for part in get_args(annotation) if part is not NoneType]
    if origin is Literal:
        return quoted(parts)
    if origin in (list, frozenset):
        return f"list of {type_name(parts[0])}" if get_origin(parts[0]) is Literal else "list"
    if origin is Annotated or len(parts) == 1:
        return type_name(parts[0])
    return SCALARS.get(annotation, "mapping")


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    if isinstance(default, bool):
        return f"`{str(default).lower()}`"
    return f"`{default}`" if isinstance(default, str | int | float | Path) else ""


def setting_rows(model: type[BaseModel], prefix: str = "") -> Iterator[list[str]]:
    for name, field in model.model_fields.items():
        if issubclass(model, Rules) and name in Rules.model_fields:  # apps.md and rules.yaml describe these
            continue
        kinds = (field.annotation, *get_args(field.annotation))
        inner = next((kind for kind in kinds if inspect.isclass(kind) and issubclass(kind, BaseModel)), None)
        is_section = inner is not None and inner not in DESCRIBED_ELSEWHERE
        if comment := comment_on(model, name):
            written_as = str if field.validate_default else field.annotation  # such a field is parsed from text
            yield [f"`{prefix}{name}`", type_name(written_as), default_of(field), comment]
        elif not is_section:
            raise ValueError(f"describe {model.__name__}.{name} in a comment on its line")
        if is_section:
            yield from setting_rows(inner, f"{prefix}{name}{'[]' if get_origin(field.annotation) is list else ''}.")


def settings(*, of_memory: bool) -> str:
    rows = (row for row in setting_rows(Settings) if row[0].startswith("`memory.") == of_memory)
    return table(["Key", "Type", "Default", "Meaning"], rows)


def command_rows(group: Any, prefix: str = "") -> Iterator[list[str]]:
    shared = {option.name for option in memory_options()}
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_rows(command, f"{prefix}{name} ")
            continue
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        usage = [each.name.upper() if each.required else f"[{each.name.upper()}]" for each in arguments]
        left_out = shared if shared <= {each.name for each in command.params} else set()
        own = (each for each in command.params if each not in arguments and each.name not in left_out)
        options = quoted((each.secondary_opts if each.default is True else each.opts)[0] for each in own)
        summary = " ".join(command.help.split())
        yield [f"`{' '.join([prefix + name, *usage])}`", summary, options + (" †" if left_out else "")]


def memory_options() -> list[Any]:
    """The options that say whose memory a command works on. `stats` has no others but `--json`."""
    return [each for each in typer.main.get_command(command_line).commands["stats"].params if each.name != "as_json"]


def inputs_of(operation: dict[str, Any], schemas: dict[str, Any]) -> str:
    query = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
    reference = re.search(r"#/components/schemas/([\w-]+)", str(operation.get("requestBody")))
    body = schemas[reference[1]] if reference else {}
    required = body.get("required", ())
    fields = (f"**`{name}`**" if name in required else f"`{name}`" for name in body.get("properties", ()))
    return ", ".join([*fields, *(f"`?{name}`" for name in query if name not in ("limit", "offset"))])


def shown_path(path: str, operation: dict[str, Any]) -> str:
    """Without the common prefix, and with a parameter's choices in place of its name."""
    for parameter in operation.get("parameters", ()):
        if choices := parameter["schema"].get("enum"):
            path = path.replace("{" + parameter["name"] + "}", "{" + "|".join(choices) + "}")
    return path.replace("/v1/memory/", "…/")


def calls() -> str:
    services = Mock(settings=Settings())  # real ones would open a store
    specification, sections = create_app(services).openapi(), defaultdict(list)
    for path, operations in specification["paths"].items():
        for verb, operation in operations.items():
            if "description" not in operation:
                raise ValueError(f"describe {verb.upper()} {path} in its docstring")
            summary = " ".join([f"**{operation['summary'].capitalize()}.**", *operation["description"].split()])
            inputs = inputs_of(operation, specification["components"]["schemas"])
            sections[operation["tags"][0]].append([f"`{verb.upper()} {shown_path(path, operation)}`", summary, inputs])
    headings = ["Call", "Description", "Takes"]
    return "\n\n".join(f"### {tag}\n\n{table(headings, rows)}" for tag, rows in sections.items())


def pages() -> dict[Path, str]:
    """Each page that has a generated table, as it should be."""
    options = ([f"`{each.opts[0]}`", f"`{each.envvar}`", each.help] for each in memory_options())
    tables = {
        "settings": settings(of_memory=False),
        "memory settings": settings(of_memory=True),
        "commands": table(["Command", "Description", "Options"], command_rows(typer.main.get_command(command_line))),
        "memory options": table(["Option", "Variable", "Meaning"], options),
        "calls": calls(),
    }
    marked = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.S)
    texts = {page: page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")}
    return {
        page: marked.sub(lambda found: f"{found[1]}\n{tables[found[2]]}\n\n{found[3]}", text)
        for page, text in texts.items()
        if marked.search(text)
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
