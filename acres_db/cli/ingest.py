from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from acres_db.cli.options import db_option, workers_option
from acres_db.cli.output import note
from acres_db.errors import AcresError

if TYPE_CHECKING:
    from acres_db.etl.tally import Tally


@click.command()
@click.argument("paths", metavar="FILE_OR_FOLDER...", nargs=-1, required=True)
@click.option(
    "--only",
    type=click.Choice(["trials", "evidence"]),
    help="Keep only randomized trials, or only trials, reviews and guidelines. Retraction notices are always kept.",
)
@workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Read and extract on this Dask cluster.")
@db_option
def ingest(paths: tuple[str, ...], only: str | None, workers: int | None, scheduler: str | None, db: Path) -> None:
    """Load abstracts from files and folders, and extract their results.

    The content tells each file's format, and - reads standard input. Loading a record again replaces it, unless the
    new copy is older or poorer. If a run is interrupted, run it again: it skips what is already stored.
    """
    from tqdm import tqdm

    from acres_db.etl.database import open_database
    from acres_db.etl.ingest import ingest_sources
    from acres_db.etl.readers import find_sources
    from acres_db.etl.tally import Tally

    sources, skipped = find_sources(paths)
    for file in skipped:
        note(f"Skipped {file}")
    if not sources:
        raise AcresError(f"Found no file of records in {', '.join(paths)}.")
    tally, size = Tally(), sum(source.size for source in sources)
    with open_database(db, create=True) as connection:
        try:
            with tqdm(total=size, unit="B", unit_scale=True, desc="Ingesting", leave=False, disable=None) as bar:
                ingest_sources(
                    connection,
                    sources,
                    workers=workers,
                    only=only,
                    scheduler=scheduler,
                    progress=bar.update,
                    tally=tally,
                )
        finally:
            if tally.complete:
                print_tally(tally)
    if tally.read and tally.read == len(tally.rejected):
        raise AcresError("Every record was rejected.")


def print_tally(tally: Tally) -> None:
    for rejected in tally.rejected:
        note(f"Rejected {rejected}")
    print_consequences(tally)
    click.echo(tally)
    if tally.fetchable:
        note(
            f"{tally.fetchable:,} came with a PMID but no abstract: `acres fetch --missing` fills them in from PubMed."
        )


def print_consequences(tally: Tally) -> None:
    for failure in tally.not_analysed:
        note(f"Stored without results, since extraction failed on {failure}")
    for change in tally.changed_answers:
        note(change)
