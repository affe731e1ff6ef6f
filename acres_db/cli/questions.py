"""acres questions"""

from pathlib import Path

import click

from acres_db.cli.options import db_option, format_option
from acres_db.cli.output import TABLE_FORMATS, note, print_table


@click.command()
@click.option("--delete", type=int, multiple=True, metavar="ID", help="Delete this question and its answer first.")
@format_option(*TABLE_FORMATS)
@db_option
def questions(delete: tuple[int, ...], output_format: str, db: Path) -> None:
    """List the saved questions, each with its verdict and grade."""
    from acres_db.etl.questions.api import questions_table

    table = questions_table(db, list(delete))
    for question_id in delete:
        note(f"Deleted question {question_id}.")
    print_table(table, output_format)
