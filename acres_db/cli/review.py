from pathlib import Path
from typing import Any

import click

from acres_db.cli.options import db_option, format_option
from acres_db.cli.output import TABLE_FORMATS, note, print_table

_SHEET = click.argument("sheet", type=click.Path(dir_okay=False, path_type=Path))


@click.group()
def review() -> None:
    """Confirm, reject, edit or add results in a spreadsheet.

    \b
    acres review export check.xlsx --treatment bisoprolol
    acres review import check.xlsx --reviewer "A. Name"
    """


@review.command("export")
@_SHEET
@click.option("--pmid", "pmids", type=int, multiple=True, metavar="N", help="Only this article. May be repeated.")
@click.option("--condition", default="", help="Only trials in this condition.")
@click.option("--treatment", default="", help="Only this treatment or drug class.")
@click.option("--outcome", default="", help="Only this outcome.")
@click.option("--untrusted", is_flag=True, help="Only results with a confidence under 0.9.")
@click.option("--flagged", is_flag=True, help="Only reviews of an abstract that has changed since.")
@click.option("--overwrite", is_flag=True, help="Replace SHEET if it exists.")
@db_option
def export_sheet(sheet: Path, **options: Any) -> None:
    """Write results to SHEET (.xlsx or .csv), each beside its sentence."""
    from acres_db.etl.corrections.api import export_review

    note(f"Wrote {export_review(sheet, **options):,} results to {sheet}. Edit it, then run `acres review import`.")


@review.command("import")
@_SHEET
@click.option("--reviewer", metavar="NAME", help="Who made the corrections.  [default: your login name]")
@format_option(*TABLE_FORMATS)
@db_option
def import_sheet(sheet: Path, reviewer: str | None, output_format: str, db: Path) -> None:
    """Store the corrections in SHEET. If any row is at fault, none is stored."""
    from acres_db.etl.corrections import api

    saved, refreshed = api.import_sheet(sheet, reviewer, db)
    if saved.rows or output_format != "table":
        print_table(saved, output_format)
    note(f"Corrections stored: {len(saved.rows):,}." if saved.rows else "The sheet holds nothing new.")
    for question in refreshed:
        note(f"Question {question.question_id} ({question.question}): {' '.join(question.changes)}")
