import shlex
from pathlib import Path

import click

from acres_db.cli.options import db_option
from acres_db.cli.output import note


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--include-abstracts", is_flag=True, help="Publish whole abstracts. You need their publishers' permission."
)
@db_option
def publish(folder: Path, include_abstracts: bool, db: Path) -> None:
    """Write a read-only site to FOLDER, which Datasette can serve anywhere.

    It holds citations, extracted values and short quotations, and no whole abstract.
    """
    from acres_db.site import publishing

    publishing.publish(folder, include_abstracts=include_abstracts, db=db)
    note(f"The site is in {folder}, with instructions in README.md. Try it: datasette {shlex.quote(str(folder))}")
