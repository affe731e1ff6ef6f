"""`acres review`, as functions."""

from __future__ import annotations

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from acres_db.errors import AcresError
from acres_db.etl.corrections.results import reviewable_results
from acres_db.etl.corrections.saving import default_reviewer, save_decisions
from acres_db.etl.corrections.sheet import read_sheet, write_sheet
from acres_db.etl.corrections.sheet_files import SUFFIXES
from acres_db.etl.database import open_database
from acres_db.etl.ranking import refresh_cache
from acres_db.etl.rows import Table, any_of
from acres_db.location import DatabasePath

if TYPE_CHECKING:
    import pandas as pd

    from acres_db.etl.questions.asking import Refreshed

_REPORTED_COLUMNS = ("done", "pmid", "article_id", "outcome", "timepoint", "treatment", "comparator")


def export_review(
    path: str | PathLike[str],
    *,
    pmids: Collection[int] = (),
    condition: str = "",
    treatment: str = "",
    outcome: str = "",
    untrusted: bool = False,
    flagged: bool = False,
    overwrite: bool = False,
    db: DatabasePath = None,
) -> int:
    """Write results to an .xlsx or .csv review sheet, and return their number.

    `untrusted` keeps only those with a confidence under 0.9, and `flagged` only reviews of an abstract that has
    changed since.
    """
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise AcresError(f"A review sheet must end in {' or '.join(SUFFIXES)}, which {path.name} does not.")
    if path.exists() and not overwrite:
        raise AcresError(f"{path} exists, and may hold a review. Name another file, or pass --overwrite.")
    if not path.parent.is_dir():
        raise AcresError(f"Cannot write {path}: there is no folder {path.parent}.")
    wanted = {"condition": condition, "treatment": treatment, "outcome": outcome}
    wanted = {name: words for name, words in wanted.items() if words}
    tests = [f"matches({name}_terms, ${name})" for name in wanted]
    switches = {f"pmid IN {any_of(pmids)}": pmids, "NOT trusted": untrusted, "abstract_changed": flagged, "true": True}
    tests += [test for test, on in switches.items() if on]
    with open_database(db) as connection:
        results = reviewable_results(connection, " AND ".join(tests), wanted)
        write_sheet(connection, results, path)
    return len(results)


def import_review(path: str | PathLike[str], *, reviewer: str | None = None, db: DatabasePath = None) -> pd.DataFrame:
    """Store the corrections in a review sheet, all or none, and return a row for each result that changed."""
    return import_sheet(Path(path), reviewer, db)[0].to_frame()


def import_sheet(path: Path, reviewer: str | None, db: DatabasePath) -> tuple[Table, list[Refreshed]]:
    """What was done, and the saved answers that changed with it."""
    from acres_db.etl.questions.asking import refresh_questions

    with open_database(db, write=True) as connection:
        decisions = read_sheet(connection, path)
        saved = save_decisions(connection, decisions, reviewer or default_reviewer())
        refreshed = (
            refresh_questions(connection, sorted({decision.article_id for decision in decisions})) if decisions else []
        )
        refresh_cache(connection)
    return Table(_REPORTED_COLUMNS, [[row[column] for column in _REPORTED_COLUMNS] for row in saved]), refreshed
