"""The Python API for PubMed. The key is read from NCBI_API_KEY."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING

from acres_db.errors import AcresError
from acres_db.etl.api import tally_frame
from acres_db.etl.database import open_database
from acres_db.etl.pubmed import MAX_RECORDS, saved
from acres_db.etl.pubmed.fetching import parse_request, run_fetch
from acres_db.etl.pubmed.session import open_session
from acres_db.etl.rows import Table
from acres_db.location import DatabasePath

if TYPE_CHECKING:
    import pandas as pd


class IncompleteUpdate(AcresError):
    def __init__(self, message: str, changes: pd.DataFrame) -> None:
        super().__init__(message)
        self.changes = changes


def fetch(
    query: str | None = None,
    *,
    pmids: Iterable[int | str] | int | str = (),
    file: str | Path | None = None,
    missing: bool = False,
    max_records: int = MAX_RECORDS,
    save: bool = True,
    email: str | None = None,
    workers: int | None = None,
    db: DatabasePath = None,
) -> pd.DataFrame:
    """Download and store what a search finds, or records by PMID. Returns the tally as one row.

    If anything could not be had, the rest is stored and an AcresError says what is lacking.
    """
    request = parse_request(query, [pmids] if isinstance(pmids, int | str) else pmids, [file] if file else [], missing)
    with open_session(db, create=not missing, email=email, workers=workers) as session:
        run_fetch(session, request, max_records, save)
    session.raise_problems()
    frame = tally_frame(session.tally)
    frame.attrs["notes"] = session.notes
    return frame


def update(
    *, everything: bool = False, email: str | None = None, workers: int | None = None, db: DatabasePath = None
) -> pd.DataFrame:
    """Bring the database up to date with PubMed. Returns a row for each retraction and each changed answer.

    `attrs` holds the tally. If PubMed did not deliver everything, the rows are the `changes` of an IncompleteUpdate.
    """
    from acres_db.etl.pubmed.updating import Change, run_update

    with open_session(db, create=False, email=email, workers=workers) as session:
        changes = run_update(session, everything)
    frame = Table([field.name for field in fields(Change)], [astuple(change) for change in changes]).to_frame()
    frame.attrs.update(tally=session.tally.counts(), notes=session.notes)
    if session.problems:
        raise IncompleteUpdate(" ".join(session.problems), frame)
    return frame


def searches(*, db: DatabasePath = None) -> pd.DataFrame:
    """The saved searches."""
    with open_database(db) as connection:
        return saved.list_searches(connection).to_frame()


def forget_search(search_id: int, *, db: DatabasePath = None) -> None:
    """Stop following a saved search. Its articles stay."""
    with open_database(db, write=True) as connection:
        saved.forget_search(connection, search_id)
