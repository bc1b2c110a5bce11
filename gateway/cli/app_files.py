"""Changes some settings in another program's file, and leaves the rest of it as it is, comments included."""

import io
import json
import re
import shutil
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import tomlkit
from dotenv.parser import parse_stream
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent
from tomlkit.exceptions import TOMLKitError

from gateway.errors import GatewayError

BACKUP = ".before-mnemogate"


def read(path: Path) -> str:
    """A file that is missing is as good as empty."""
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except OSError as error:
        raise GatewayError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise GatewayError(f"{path} is not UTF-8 text; save it as that. Nothing was changed") from None


def edited(path: Path, like: str, text: str, changes: Sequence[Any]) -> str:
    """The text of a file, which has the format of one named `like`, with the changes made."""
    try:
        return _FORMATS[like.rpartition(".")[2]](text, changes)
    except (ValueError, YAMLError, TOMLKitError, RecursionError) as error:
        # YAML's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        cause = f"line {mark.line + 1}: {getattr(error, 'problem', '').partition(' with value')[0]}" if mark else error
        raise GatewayError(f"{path}: {cause}. Nothing was changed; mend it, or add the settings by hand") from None


def write(path: Path, text: str, *, is_secret: bool) -> None:
    """All at once, through any link, with the file's own line ends. The first version is kept beside it."""
    path = path.resolve()
    backup = path.with_name(path.name + BACKUP)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        newline = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
        with NamedTemporaryFile("w", encoding="utf-8", newline=newline, dir=path.parent, delete=False) as output:
            output.write(text)
        draft = Path(output.name)
        if not is_secret:
            draft.chmod(path.stat().st_mode if path.exists() else 0o644)
        if path.exists() and not backup.exists():
            shutil.copy2(path, backup)
        draft.replace(path)
    except OSError as error:
        raise GatewayError(f"cannot write {path}: {error.strerror}") from None


def _merged(own: Any, change: Any, where: str = "the file") -> Any:
    """Tables are merged by their keys, and lists of tables by their names. Anything else is replaced."""
    if isinstance(change, Mapping):
        if not isinstance(own := {} if own is None else own, MutableMapping):
            raise ValueError(f"{where} must hold keys and values")
        for key, value in change.items():
            if value is None:
                own.pop(key, None)
            elif (old := own.get(key)) != value and (new := _merged(old, value, f"`{key}`")) is not old:
                own[key] = new
        return own
    if isinstance(change, list) and isinstance(change[0], Mapping):
        if not isinstance(own := [] if own is None else own, list):
            raise ValueError(f"{where} must be a list")
        for entry in change:
            same = next((each for each in own if isinstance(each, Mapping) and each.get("name") == entry["name"]), None)
            if (new := _merged(same, entry)) is not same:
                own.append(new)
        return own
    return change


def _with_all(document: Any, changes: Sequence[Any]) -> Any:
    for change in changes:
        document = _merged(document, change)
    return document


def _json(text: str, changes: Sequence[Any]) -> str:
    try:
        document = _with_all(json.loads(text) if text.strip() else None, changes)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not plain JSON, which has no comments or trailing commas") from None
    indent = found[0] if (found := re.search(r"^[ \t]+", text, re.MULTILINE)) else 2
    is_same = text.strip() and document == json.loads(text)
    return text if is_same else json.dumps(document, indent=indent, ensure_ascii=False) + "\n"


def _toml(text: str, changes: Sequence[Any]) -> str:
    return tomlkit.dumps(_with_all(tomlkit.parse(text), changes))


def _yaml(text: str, changes: Sequence[Any]) -> str:
    yaml, output = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 10_000
    document, (_, indent, dash) = yaml.load(text), load_yaml_guess_indent(text)
    if dash:
        yaml.indent(mapping=dash, sequence=indent, offset=dash)
    yaml.dump(_with_all(document, changes), output)
    only_comments = f"{text.rstrip()}\n".lstrip() if document is None else ""
    return only_comments + output.getvalue()


def _env(text: str, changes: Sequence[Any]) -> str:
    """Values have no quotes, which Docker would take for a part of them."""
    values, lines = _with_all(None, changes), list(parse_stream(io.StringIO(text)))
    if broken := next((line for line in lines if line.error), None):
        raise ValueError(f"line {broken.original.line} is not NAME=VALUE")
    kept = "".join(line.original.string for line in lines if line.key not in values or line.value == values[line.key])
    missing = (name for name, value in values.items() if (name, value) not in [line[:2] for line in lines])
    return f"{kept.rstrip()}\n".lstrip() + "".join(f"{name}={values[name]}\n" for name in missing)


_FORMATS: dict[str, Callable[[str, Sequence[Any]], str]] = {
    "json": _json,
    "toml": _toml,
    "yaml": _yaml,
    "yml": _yaml,
    "env": _env,
    "js": lambda _, changes: "".join(changes),
}
