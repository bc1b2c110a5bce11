"""The `mnemogate` command. Heavy imports wait inside each command, so that `--help` is quick."""

import typer

from gateway.cli import data, dead_letters, demo, deriving, everyday, operating, pipeline, running

app = typer.Typer(help="Long-term memory for any LLM app.", no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(running.serve)
app.command()(running.worker)
app.command()(running.fetch)
app.command()(operating.doctor)
app.command()(operating.users)
app.command()(operating.audit)
app.add_typer(dead_letters.app, name="dead-letters")
app.command()(data.backup)
app.command()(data.restore)
app.command()(data.migrate_store)
app.command()(deriving.rebuild)
app.command()(deriving.train)
app.add_typer(pipeline.app, name="pipeline")
app.command()(demo.demo)
everyday.register(app)


def main() -> None:
    app()
