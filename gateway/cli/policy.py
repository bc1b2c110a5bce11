"""The operator's commands for what is kept: documents for everyone, and purging what a policy excludes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.admin import ACTOR, AnyTenant
from gateway.cli.output import counted, fail, one_line, say
from gateway.cli.session import ConfigFile, settings_in

if TYPE_CHECKING:
    from memory_core.records import Documents


@dataclass(frozen=True, slots=True)
class Audience:
    tenant: Annotated[str | None, typer.Option(help="Which tenant's, if the keys name several.")] = None
    user: Annotated[str | None, typer.Option(help="Only for this user and those within.")] = None
    config: ConfigFile = None


def add(
    files: Annotated[list[Path], typer.Argument(help="Plain text or Markdown. Each is named after its file.")],
    audience: Audience,
) -> None:
    """Add documents, each in the place of any of the same name."""
    from memory_core import InvalidInputError

    if twice := [name for name, count in Counter(file.name for file in files).items() if count > 1]:
        fail(f"two of the files are called {twice[0]}, and one would replace the other")
    with _documents(audience, "put_document") as documents:
        for file in files:
            try:
                stored = documents.put(file.name, file.read_bytes())
            except OSError as error:
                fail(f"cannot read {file}: {error.strerror}")
            except InvalidInputError as error:
                fail(f"{file}: {error}")
            say(f"Stored {one_line(stored.name)} ({counted(stored.characters, 'character')}).")


def list_(audience: Audience) -> None:
    """List the documents."""
    with _documents(audience, "list_documents") as documents:
        for each in documents.all():
            say(f"{each.stored_at:%Y-%m-%d %H:%M}  {each.characters:>9,}  {one_line(each.name)}")


def remove(name: str, audience: Audience) -> None:
    """Remove a document."""
    with _documents(audience, "remove_document") as documents:
        documents.remove(name)
    say(f"Removed {one_line(name)}.")


def purge(
    config: ConfigFile = None,
    tenant: AnyTenant = None,
    key: Annotated[str | None, typer.Option(help="Go by the policy of the key with this `name`.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count what would go; change nothing.")] = False,
) -> None:
    """Cut from what is stored, for good, all that the policy excludes. A gateway may be running."""
    from gateway.runtime.services import open_engine
    from memory_core.service import Service

    settings, counts = settings_in(config), Counter[str]()
    settings.require_store()
    named = next((each for each in settings.keys if key and each.name == key and tenant in (None, each.tenant)), None)
    if key and named is None:
        fail(f"no key has the name {key!r}")
    tenant, only = (named.tenant, named.user) if named else (tenant, None)
    with closing(Service(open_engine(settings))) as service:
        service.load_models()
        owners = [each for each in service.users() if tenant in (None, each.namespace)]
        owners = [each for each in owners if only in (None, each.within or each.user)]
        for name in () if dry_run else {owner.namespace for owner in owners}:
            service.audit.add(name, "purge", ACTOR, None, None)
        with typer.progressbar(owners, label="Purging") as bar:
            for owner in bar:
                policy = settings.policy.of(owner.namespace).under(named.policy if named else None)
                counts += service.purge(owner, policy, dry_run=dry_run)
    found = ", ".join(f"{reason}: {count:,}" for reason, count in counts.items()) or "nothing to cut"
    say(f"Went through {counted(len(owners), 'user')}; {found}." + " Nothing was changed." * dry_run)


@contextmanager
def _documents(audience: Audience, action: str) -> Iterator["Documents"]:
    from gateway.runtime.services import open_engine
    from memory_core.records import Documents

    settings = settings_in(audience.config)
    known = settings.tenants
    if (tenant := audience.tenant or known[0]) not in known or (len(known) > 1 and not audience.tenant):
        fail(f"give --tenant, which must be one of {', '.join(known)}")
    with closing(open_engine(settings)) as engine:
        if action == "put_document":
            engine.encoder.load()
        engine.store.audit.add(tenant, action, ACTOR, None, None)
        yield Documents(engine, tenant, audience.user)
