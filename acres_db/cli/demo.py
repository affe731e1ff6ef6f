import shlex
from pathlib import Path

import click

from acres_db.cli.output import note
from acres_db.location import DEMO_DATABASE


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8001, show_default=True, help="Port on 127.0.0.1.")
@click.option("--no-serve", is_flag=True, help="Only build the database.")
@click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default=DEMO_DATABASE,
    show_default=True,
    help="The demo's own database file. ACRES_DB is ignored.",
)
def demo(port: int, no_serve: bool, db: Path) -> None:
    """Load a dozen well-known trials, paraphrased, into a database of their own, and serve it."""
    from acres_db.etl import demonstration

    path = demonstration.demo(db)
    note(
        f"The demo's trials are in {path}. Try: acres query rank_by_nnt -p outcome death --db {shlex.quote(str(path))}"
    )
    if not no_serve:
        from acres_db.site.server import serve

        serve(path, port)
