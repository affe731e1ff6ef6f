"""The saved searches, and the day on which each downloaded record was last known to be current."""

from collections.abc import Collection
from datetime import date

from acres_db.errors import AcresError
from acres_db.etl.database import Connection, transaction
from acres_db.etl.pubmed.search import Hits
from acres_db.etl.rows import Table, encode_rows, fetch_table, insert_encoded, insert_rows


def list_searches(connection: Connection) -> Table:
    return fetch_table(connection, "SELECT search_id, query, found, saved_on, completed_on FROM searches ORDER BY 1")


def save_search(connection: Connection, query: str, hits: Hits, today: date) -> int:
    """Record a run as begun. `complete_search` ends it."""
    with transaction(connection):
        [(search_id,)] = connection.execute(
            "SELECT coalesce(max(search_id) FILTER (query = ?), max(search_id) + 1, 1) FROM searches", [query]
        ).fetchall()
        connection.execute(
            """INSERT INTO searches VALUES (?, ?, ?, NULL, ?, ?) ON CONFLICT DO UPDATE
            SET completed_on = NULL, found = excluded.found, translation = excluded.translation""",
            [search_id, query, today, hits.count, hits.translation],
        )
        connection.execute("DELETE FROM search_results WHERE search_id = ?", [search_id])
        insert_rows(
            connection, "search_results", ({"search_id": search_id, "pmid": pmid} for pmid in sorted(hits.pmids))
        )
    return search_id


def complete_search(connection: Connection, search_id: int, today: date) -> None:
    connection.execute("UPDATE searches SET completed_on = ? WHERE search_id = ?", [today, search_id])


def forget_search(connection: Connection, search_id: int) -> str:
    """Stop following a search, and return its query. Its articles stay."""
    with transaction(connection):
        found = connection.execute("DELETE FROM searches WHERE search_id = ? RETURNING query", [search_id]).fetchone()
        if found is None:
            raise AcresError(f"There is no saved search {search_id}. `acres update --list` shows them.")
        connection.execute(
            """DELETE FROM pubmed_checks WHERE pmid IN (
                SELECT pmid FROM search_results GROUP BY pmid HAVING bool_and(search_id = ?))""",
            [search_id],
        )
        connection.execute("DELETE FROM search_results WHERE search_id = ?", [search_id])
    return found[0]


def last_checked(connection: Connection) -> dict[int, date]:
    """For the downloaded records that are still stored."""
    return dict(
        connection.execute("SELECT pmid, checked_on FROM pubmed_checks SEMI JOIN articles USING (pmid)").fetchall()
    )


def mark_checked(connection: Connection, pmids: Collection[int], today: date) -> None:
    rows = encode_rows({"pmid": pmid, "checked_on": today} for pmid in sorted(pmids))
    insert_encoded(connection, "pubmed_checks", [rows], conflict="OR REPLACE")


def stored_pmids(connection: Connection, condition: str = "true") -> set[int]:
    sql = f"SELECT pmid FROM articles WHERE pmid IS NOT NULL AND ({condition})"
    return {pmid for (pmid,) in connection.execute(sql).fetchall()}
