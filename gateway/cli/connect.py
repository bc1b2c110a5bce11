"""`mnemogate connect`: points an app at the gateway, as `apps/setups.yaml` says."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Annotated, Any

import typer

from gateway.cli.output import fail, say
from gateway.cli.session import repository_at

FROM_A_CONTAINER = "host.docker.internal"
ONE_MEMORY = "Every account of this app will have your memory. If others use it too, add --shared."
ON_LINUX_WITHOUT_A_KEY = (
    "A gateway with no keys serves only this machine, so start the container with --network host (in Compose, "
    "network_mode: host). Or make a key with `mnemogate init --with-key`, and run this again with --key."
)
ON_LINUX_WITH_A_KEY = (
    f"Start the container with --add-host {FROM_A_CONTAINER}:host-gateway, and the gateway with --host set to the "
    "address of Docker's bridge, which is usually 172.17.0.1."
)


def connect(
    app: Annotated[str, typer.Argument(help="claude-code, codex, aider, opencode, open-webui or librechat.")],
    write: Annotated[bool, typer.Option("--write", help="Change the app's files, keeping its other settings.")] = False,
    file: Annotated[Path | None, typer.Option(help="The app's settings, if they are not in the usual place.")] = None,
    url: Annotated[str, typer.Option(envvar="MNEMOGATE_URL", help="The gateway.")] = "http://127.0.0.1:4000",
    user: Annotated[str | None, typer.Option(envvar="MNEMOGATE_USER", help="Otherwise the URL's, or `me`.")] = None,
    key: Annotated[str | None, typer.Option(envvar="MNEMOGATE_KEY", help="If the gateway has keys.")] = None,
    model: Annotated[str | None, typer.Option(help="A model that the gateway serves.")] = None,
    docker: Annotated[bool, typer.Option("--docker", help="The app runs in a container on this machine.")] = False,
    shared: Annotated[bool, typer.Option("--shared", help="Give each of the app's accounts its own memory.")] = False,
) -> None:
    """Print, or write, the settings that send an app through the gateway."""
    from gateway.cli import app_files

    setup = _setup_of(app)
    if shared and not setup.get("has_accounts"):
        fail(f"{app} has no accounts, so --shared means nothing for it; give each person their own --user")
    if write and setup.get("has_accounts") and not shared and user is None:
        fail(f"say whose memory {app}'s accounts get: --shared gives each its own, and --user me gives all yours")
    if any(value is not None and not re.fullmatch(r"[^\s\"'#]+", value) for value in (key, model)):
        fail("--key and --model must each be one word, with no quotation mark or #")
    is_on_linux = docker and sys.platform == "linux"
    values = _address(url, user, is_shared=shared, in_container=docker and bool(key or not is_on_linux))
    values |= {name: value for name, value in {"key": key, "model": model, **_repository()}.items() if value}
    conditions = {"always", "shared" if shared else "personal", *values, *(() if key else ["no_key"])}

    texts = {}  # all are worked out first, so that a fault in one file leaves every file as it was
    for number, entry in enumerate(setup["files"]):
        if any(_changes(entry, conditions, values)):
            path = file if file and not number else _path_of(entry, values)
            old = app_files.read(path) if write else ""
            for name in entry.get("overruled_by", ()):
                if re.search(rf"^(?:export )?{name}=['\"]?\w", old, re.MULTILINE):
                    fail(f"{path} sets {name}, which lists several connections; add the gateway to those by hand")
            changes = list(_changes(entry, conditions if old.strip() else conditions | {"new"}, values))
            texts[path] = old, app_files.edited(path, entry["path"], old, changes), entry.get("is_mounted")
    for path, (old, new, is_mounted) in texts.items():
        if write and new != old:
            app_files.write(path, new, is_secret=bool(key and key in new and not is_mounted))
        say(f"# {path}\n{new}" if not write else f"Wrote {path}." if new != old else f"{path} is already set up.")
    notes = {
        setup.get("note", ""): "note" in setup,
        ON_LINUX_WITH_A_KEY if key else ON_LINUX_WITHOUT_A_KEY: is_on_linux,
        ONE_MEMORY: "has_accounts" in setup and not shared,
        "Nothing was changed. Add --write to have these settings merged into the app's own.": not write,
    }
    for note in filter(notes.get, notes):
        say(note, aside=True)


def _setup_of(app: str) -> dict[str, Any]:
    import yaml

    setups: dict[str, dict[str, Any]] = yaml.safe_load(files("gateway.apps").joinpath("setups.yaml").read_bytes())
    letters = re.sub(r"[\W_]", "", app.lower())
    known = (name for name in setups if letters in (name.replace("-", ""), name.removesuffix("-code")))
    if (name := next(known, None)) is None:
        fail(f"there is no set-up for {app}; choose from {', '.join(setups)}, or see docs/apps.md for other apps")
    return setups[name]


def _address(url: str, user: str | None, *, is_shared: bool, in_container: bool) -> dict[str, str]:
    from gateway.access.gate import is_loopback
    from gateway.cli.connection import DEFAULT_USER, gateway_url
    from gateway.client import segment

    address = gateway_url(url)
    if in_container and is_loopback(address.host):
        address = address.copy_with(host=FROM_A_CONTAINER)
    gateway, _, in_url = str(address).rstrip("/").removesuffix("/v1").partition("/u/")
    name = (in_url or DEFAULT_USER) if user is None else segment(user)
    root = gateway if is_shared else f"{gateway}/u/{name}"
    user_header = "X-User-Id-Encoded" if "%" in name else "X-User-Id"
    return {"root": root, "base": f"{root}/v1", "user": name, "user_header": user_header}


def _repository() -> dict[str, str | None]:
    """A header holds only ASCII. Where the path is not that, the gateway tells the project by the code in it."""
    project = repository_at(here := Path.cwd())
    checkout = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), None)
    return {"project": project, "checkout": str(checkout)} if project and checkout and project.isascii() else {}


def _path_of(entry: Mapping[str, Any], values: Mapping[str, str]) -> Path:
    path = Path(Template(entry["path"]).substitute(values)).expanduser()
    variable, _, within = entry.get("folder_variable", "").partition("/")
    return Path(folder, within, path.name) if (folder := os.environ.get(variable)) else path


def _changes(entry: Mapping[str, Any], conditions: set[str], values: Mapping[str, str]) -> Iterator[Any]:
    def filled(setting: Any) -> Any:
        if isinstance(setting, dict):
            return {filled(name): filled(value) for name, value in setting.items()}
        if isinstance(setting, list):
            return list(map(filled, setting))
        return Template(setting).safe_substitute(values) if isinstance(setting, str) else setting

    return (filled(group) for when, group in entry.items() if conditions.issuperset(when.split(" and ")))
