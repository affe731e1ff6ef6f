"""acres export"""

from pathlib import Path

import click

from acres_db.cli.options import db_option
from acres_db.cli.output import note


@click.command()
@click.argument("question_id", type=int)
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .docx, .xlsx, .csv, .html, .md, .json or .ris file.",
)
@db_option
def export(question_id: int, output: Path, db: Path) -> None:
    """Write the evidence table of a saved question. The file's extension picks the format.

    The export reflects the database as it now stands, corrections and retractions included.
    """
    from acres_db.etl.questions.api import export_answer

    answer, changes = export_answer(db, question_id, output)
    for change in changes:
        note(f"Changed since it was last asked: {change}")
    note(f"Wrote {output} ({answer.included} included, {answer.excluded} excluded).")
