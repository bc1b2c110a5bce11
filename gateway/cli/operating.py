"""The operator's commands: checking the setup, and looking at users and the audit log.

They open the store themselves, so they need no running gateway. Each record is one line of JSON.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from gateway.cli.common import ACTOR, ConfigFile, one_sentence_errors, opened_store, print_records

PAGE = 5000

Tenant = Annotated[str, typer.Option(help="A gateway with no keys has only `default`.")]


def doctor(config: ConfigFile = None) -> None:
    """Check the configuration, models, store, queue and providers, and say how to fix each fault."""
    from gateway.ops.doctor import examine
    from gateway.runtime.logs import configure_logging, printable

    async def report() -> bool:
        is_well = True
        async for finding in examine(config):
            typer.echo(printable(f"{finding.verdict:<5} {finding.part}: {finding.found}"))
            if finding.fix:
                typer.echo(printable(f"      fix: {finding.fix}"))
            is_well &= finding.verdict != "FAIL"
        return is_well

    configure_logging(level="critical")  # the findings say it all
    raise typer.Exit(0 if asyncio.run(report()) else 1)


def users(config: ConfigFile = None, tenant: Tenant = "default", prefix: str = "") -> None:
    """List a tenant's users, with how much each holds."""
    with one_sentence_errors(), opened_store(config) as store:
        store.audit.add(tenant, "list_users", ACTOR, None, None)
        _print_pages(lambda offset: store.accounts.page(tenant, PAGE, offset, prefix)[0])


def audit(
    config: ConfigFile = None, tenant: Tenant = "default", user: str | None = None, within: str | None = None
) -> None:
    """Print a tenant's audit log, newest first."""
    from memory_core import Owner

    with one_sentence_errors(), opened_store(config) as store:
        owner = Owner(user, tenant, within) if user else None
        _print_pages(lambda offset: store.audit.page(tenant, owner, PAGE, offset)[0])
        store.audit.add(tenant, "read_audit_log", ACTOR, owner, None)


def _print_pages(page_at: Callable[[int], Sequence[object]]) -> None:
    offset = 0
    while page := page_at(offset):
        print_records(page)
        offset += len(page)
