"""Reads the operator's YAML files, and says in one sentence what is wrong with one."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from gateway.errors import StartupError
from memory_core.arguments import describe

FROM_ENVIRONMENT = "os.environ/"


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _Loader)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turns a failure to read or validate a file into a `StartupError` that names it."""
    try:
        yield
    except OSError as error:
        raise StartupError(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        raise StartupError(f"{path}{_where_and_why(error)}") from None
    except (yaml.YAMLError, RecursionError):
        raise StartupError(f"{path} is not YAML saved as UTF-8 or UTF-16") from None
    except ValidationError as error:
        raise StartupError(f"{path}: {describe(error.errors())}") from None


def _where_and_why(error: yaml.MarkedYAMLError) -> str:
    """YAML's own words do not lead to a character that looks like a space, and may blame a later line."""
    if (mark := error.problem_mark) is None:
        return f": {error.problem}"
    is_syntax = isinstance(error, yaml.scanner.ScannerError | yaml.parser.ParserError)
    for number, line in enumerate((mark.buffer or "").splitlines()[: mark.line + 1] if is_syntax else (), 1):
        if re.match(r"[ -]*(?:\t|(?:\w+:)?\xa0)", line):
            return f", line {number}: a tab or a no-break space stands where YAML needs a plain space"
    return f", line {mark.line + 1}: {error.problem}"


class _Loader(yaml.SafeLoader):
    """Fills in `os.environ/NAME`, and refuses a repeated key, of which YAML would silently keep the last."""

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        value = super().construct_scalar(node)
        if not value.startswith(FROM_ENVIRONMENT):
            return value
        name = value.removeprefix(FROM_ENVIRONMENT)
        if not (found := os.environ.get(name, "").strip()):
            raise yaml.MarkedYAMLError(
                problem=f"the environment variable {name} is not set", problem_mark=node.start_mark
            )
        return found

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)
