from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from acres_db.cli.fetch import email_option
from acres_db.cli.ingest import print_tally
from acres_db.cli.options import db_option, format_option, workers_option
from acres_db.cli.output import note, print_json, print_table

if TYPE_CHECKING:
    from acres_db.etl.pubmed.updating import Change

_HEADINGS = {
    "retracted": "Retracted: PMID {id}, {subject}",
    "not in PubMed": "No longer in PubMed, but kept: PMID {id}, {subject}",
    "answer": "The answer to question {id} changed: {subject}",
}


@click.command()
@click.option("--all", "everything", is_flag=True, help="Download every stored PMID again, those from files too.")
@click.option("--list", "show_list", is_flag=True, help="Only list the saved searches.")
@click.option("--forget", type=int, metavar="SEARCH_ID", help="Only stop following this search. Its articles stay.")
@format_option("text", "json")
@email_option
@workers_option
@db_option
def update(
    everything: bool,
    show_list: bool,
    forget: int | None,
    output_format: str,
    email: str | None,
    workers: int | None,
    db: Path,
) -> None:
    """Fetch what is new, revised or retracted, and say which answers changed.

    Runs the saved searches again, checks every stored article for retraction, and asks the saved questions again.
    """
    from acres_db.etl.database import open_database
    from acres_db.etl.pubmed import saved

    if forget is not None:
        with open_database(db, write=True) as connection:
            note(f"No longer following: {saved.forget_search(connection, forget)}")
        return
    if show_list:
        with open_database(db) as connection:
            print_table(saved.list_searches(connection), "json" if output_format == "json" else "table")
        return

    from acres_db.etl.pubmed.session import open_session
    from acres_db.etl.pubmed.updating import run_update

    with open_session(db, create=False, email=email, workers=workers, note=note) as session:
        changes = run_update(session, everything)
    if output_format == "json":
        changed = [asdict(change) for change in changes]
        print_json({"tally": session.tally.counts(), "changes": changed, "problems": session.problems})
    else:
        print_tally(session.tally)
        _print_changes(changes)
        if not session.problems and not any(change.kind == "answer" for change in changes):
            click.echo("No saved answer changed.")
    session.raise_problems()


def _print_changes(changes: list[Change]) -> None:
    for change in changes:
        click.echo(_HEADINGS[change.kind].format(id=change.id, subject=change.subject))
        for detail in change.details:
            click.echo(f"  {detail}")
