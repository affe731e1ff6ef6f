from pathlib import Path

import click

from acres_db.cli.options import db_option, format_option


@click.command()
@click.argument("pmid")
@format_option("text", "json", "html", "xml")
@db_option
def show(pmid: str, output_format: str, db: Path) -> None:
    """Summarise one trial: who was studied, the groups, and each result with its ARR and NNT.

    An article without a PMID is named by its DOI or its article_id.
    """
    from acres_db.etl.database import open_database
    from acres_db.etl.summary import find_article, trial_summary
    from acres_db.summaries import render

    with open_database(db) as connection:
        summary = trial_summary(connection, find_article(connection, pmid))
    click.echo(render(summary, output_format))
