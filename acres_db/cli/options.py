"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from acres_db.location import DATABASE_VARIABLE, DEFAULT_DATABASE, database_path

db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default=DEFAULT_DATABASE,
    envvar=DATABASE_VARIABLE,
    callback=lambda context, option, value: database_path(value),
    show_default=True,
    show_envvar=True,
    help="The database file.",
)

workers_option = click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="Processes that extract.  [default: one per core]"
)


def format_option(*formats: str) -> Callable[[Any], Any]:
    """--format, as the argument `output_format`. The first is the default."""
    return click.option(
        "--format", "output_format", type=click.Choice(formats), default=formats[0], show_default=True, help="Output."
    )
