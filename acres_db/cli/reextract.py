from pathlib import Path

import click

from acres_db.cli.ingest import print_consequences
from acres_db.cli.options import db_option, workers_option


@click.command()
@click.option("--all", "everything", is_flag=True, help="Include the articles that this version has already read.")
@workers_option
@db_option
def reextract(everything: bool, workers: int | None, db: Path) -> None:
    """Apply the installed extractors to the stored abstracts.

    Run it after an upgrade. It needs none of the original files, and keeps reviewers' corrections.
    """
    from tqdm import tqdm

    from acres_db.etl.database import open_database
    from acres_db.etl.ingest import outdated_articles, reextract_articles

    with open_database(db, write=True) as connection:
        outdated = outdated_articles(connection, everything)
        with tqdm(total=len(outdated), unit=" articles", desc="Extracting", leave=False, disable=None) as bar:
            tally = reextract_articles(connection, outdated, workers, bar.update)
    print_consequences(tally)
    click.echo(f"{tally.replaced:,} extracted again" if outdated else "Every article is up to date.")
