"""The Python API for loading and querying. `db` is a path; None means ACRES_DB, or else evidence.duckdb."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from acres_db.etl.catalog import describe_columns
from acres_db.etl.database import open_database
from acres_db.etl.querying import run_query
from acres_db.etl.rows import Table
from acres_db.etl.tally import Tally
from acres_db.location import DatabasePath
from acres_db.queries.named import named_queries

if TYPE_CHECKING:
    import pandas as pd


def ingest(
    *paths: str | os.PathLike[str],
    db: DatabasePath = None,
    workers: int | None = None,
    only: str | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Load files and folders. Returns the tally as one row, with the reasons for what was left out in `attrs`."""
    from acres_db.etl.ingest import ingest_sources
    from acres_db.etl.readers import find_sources

    sources, skipped = find_sources([os.fspath(path) for path in paths])
    with open_database(db, create=True) as connection:
        tally = Tally(skipped_files=skipped)
        ingest_sources(connection, sources, workers=workers, only=only, scheduler=scheduler, tally=tally)
    return tally_frame(tally)


def reextract(*, db: DatabasePath = None, everything: bool = False, workers: int | None = None) -> pd.DataFrame:
    """Run the installed extractors over the stored articles that an older version read, or over all of them."""
    from acres_db.etl.ingest import outdated_articles, reextract_articles

    with open_database(db, write=True) as connection:
        return tally_frame(reextract_articles(connection, outdated_articles(connection, everything), workers))


def query(sql_or_name: str, /, *, db: DatabasePath = None, **parameters: object) -> pd.DataFrame:
    """Run a named query or read-only SQL. `attrs["left_out"]` counts the rows that safe defaults hid, by reason."""
    result = run_query(db, sql_or_name, parameters)
    frame = result.table.to_frame()
    frame.attrs["left_out"] = result.left_out
    return frame


def list_queries() -> pd.DataFrame:
    """The named queries, with their parameters."""
    return queries_table().to_frame()


def describe(table: str | None = None, *, db: DatabasePath = None) -> pd.DataFrame:
    """The columns of a table or view, or of all of them, with their types and meanings."""
    with open_database(db) as connection:
        return describe_columns(connection, table).to_frame()


def show(pmid: int | str, *, db: DatabasePath = None, format: str | None = None) -> pd.DataFrame | str:
    """A trial's comparisons, with the rest of its summary in `attrs`; or all of it as text, json, html or xml."""
    from acres_db.etl.summary import find_article, trial_summary
    from acres_db.summaries import render

    with open_database(db) as connection:
        summary = trial_summary(connection, find_article(connection, str(pmid)))
    if format:
        return render(summary, format)
    import pandas as pd

    frame = pd.DataFrame(summary.pop("comparisons"))
    frame.attrs.update(summary)
    return frame


def queries_table() -> Table:
    rows = [
        (query.name, query.title, [parameter.name for parameter in query.parameters], query.description)
        for query in named_queries().values()
    ]
    return Table(("name", "title", "parameters", "description"), rows)


def tally_frame(tally: Tally) -> pd.DataFrame:
    counts = tally.counts()
    frame = Table(list(counts), [list(counts.values())]).to_frame()
    for name in ("rejected", "skipped_files", "not_analysed", "changed_answers"):
        frame.attrs[name] = [str(item) for item in getattr(tally, name)]
    return frame
