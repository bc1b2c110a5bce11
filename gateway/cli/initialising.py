"""`mnemogate init`."""

import os
import secrets
import shlex
from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.reaching import AsJson
from gateway.cli.showing import fail, say, say_json

TEMPLATE = """\
# mnemogate's configuration. Any string may be os.environ/NAME, which is read from the environment.

# Where the memory is kept. A relative path begins at this file.
data_dir: ~/.mnemogate

# Every model that is not listed below goes here, byte for byte. Any OpenAI-compatible server will do.
upstream:
  base_url: https://api.openai.com/v1
  # Without `keys`, each app's own key is passed on. With them, the provider needs one from here.
  # api_key: os.environ/OPENAI_API_KEY

# These go through LiteLLM, which reads ANTHROPIC_API_KEY, GEMINI_API_KEY and OLLAMA_API_BASE.
model_list:
  - model_name: anthropic/*
    litellm_params: {model: anthropic/*}
  - model_name: gemini/*
    litellm_params: {model: gemini/*}
  - model_name: ollama_chat/*
    litellm_params: {model: ollama_chat/*}

# memory:
#   budget: 1000     # tokens of memory in each prompt
#   timezone: UTC    # in which "yesterday" is read

# Who may call. With no keys, only this machine may.
"""
NO_KEYS = "# keys:\n#   - {key: os.environ/MNEMOGATE_KEY, tenant: default}\n"


def init(
    file: Annotated[Path, typer.Argument(help="An existing file is never replaced.")] = Path("mnemogate.yaml"),
    with_key: Annotated[bool, typer.Option("--with-key", help="Make a key, to serve beyond this machine.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a commented configuration to start from."""
    key = f"mg-{secrets.token_urlsafe(32)}" if with_key else None
    keys = f"keys:\n  - {{key: {key}, tenant: default}}\n" if key else NO_KEYS
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as output:
            output.write(TEMPLATE + keys)
    except FileExistsError as error:
        fail(f"{error.filename} exists, and was left as it is; name another file")
    except OSError as error:
        fail(f"cannot write {file}: {error.strerror}")
    if as_json:
        say_json({"file": str(file), "key": key})
        return
    say(f"Wrote {file}. To use it:\n  export MNEMOGATE_CONFIG={shlex.quote(str(file.resolve()))}\n  mnemogate serve")
    if key:
        say(f"Give your apps this key:\n  {key}\nand set `upstream.api_key` in the file, for the provider.")
