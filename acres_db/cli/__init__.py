"""The `acres` command. Each subcommand is the function of its name in the module of its name."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from acres_db import __version__
from acres_db.errors import AcresError

COMMANDS = (
    "demo",
    "ingest",
    "fetch",
    "update",
    "reextract",
    "query",
    "schema",
    "show",
    "ask",
    "questions",
    "export",
    "review",
    "serve",
    "publish",
)
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AcresError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when `head` closes the pipe
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error
        except KeyboardInterrupt:
            click.echo("\nInterrupted. What was already stored is kept.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="acres-db")
def main() -> None:
    """Turn Medline abstracts into a database of trial results that you can query, question and publish."""
    # Results hold signs such as ∞, which Windows's encoding for files and pipes lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
