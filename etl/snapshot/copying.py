"""Copy tables from DuckDB to SQLite."""

import re
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from acres_db.etl.catalog import describe_columns, empty_database
from acres_db.etl.database import Connection
from acres_db.etl.rows import any_of
from acres_db.etl.snapshot.layout import SEARCH_TABLE, SEARCHED_COLUMNS, TABLES

_BATCH_ROWS = 10_000
_SQLITE_TYPES = {"BIGINT": "INTEGER", "INTEGER": "INTEGER", "BOOLEAN": "INTEGER", "DOUBLE": "REAL", "FLOAT": "REAL"}
# The index is never written again, so merging its few segments would only take time.
_SEARCH_INDEX = f"""
    CREATE VIRTUAL TABLE {SEARCH_TABLE} USING fts5(
        {", ".join(SEARCHED_COLUMNS)}, content="articles", content_rowid=article_id, tokenize='porter unicode61'
    );
    INSERT INTO {SEARCH_TABLE} ({SEARCH_TABLE}, rank)
        VALUES ('hashsize', 64000000), ('automerge', 0), ('crisismerge', 200);
    INSERT INTO {SEARCH_TABLE} ({SEARCH_TABLE}) VALUES ('rebuild');
"""


@dataclass(frozen=True)
class Column:
    name: str
    type: str  # DuckDB's
    description: str
    sql: str | None = None

    @property
    def is_list(self) -> bool:
        return self.type.endswith("[]")

    @property
    def selected(self) -> str:
        """Lists become JSON, and a boolean 0 or 1."""
        if self.is_list:
            return f'to_json("{self.name}")::VARCHAR'
        cast = {"TIMESTAMP": "::VARCHAR", "BOOLEAN": "::TINYINT"}.get(self.type, "")
        return self.sql or f'"{self.name}"{cast}'


@cache
def snapshot_columns() -> dict[str, list[Column]]:
    """Taken from the schema and not from the user's file, so that nothing they have added to it is published."""
    with empty_database() as connection:
        described = describe_columns(connection).dicts()
    tables = {}
    for table, layout in TABLES.items():
        rows = [row for row in described if row["table"] == (layout.source or table)]
        columns = [Column(row["column"], row["type"], row["description"]) for row in rows]
        columns += [Column(name, "VARCHAR", about, sql) for name, (sql, about) in layout.extra.items()]
        # SQLite reads a row up to the last column that it needs, so the long ones go last.
        columns.sort(key=lambda column: column.name == "abstract")
        tables[table] = [column for column in columns if column.name not in layout.without.split()]
    return tables


def new_file(path: Path) -> sqlite3.Connection:
    """With no journal, since a draft that fails is thrown away."""
    connection = sqlite3.connect(path, check_same_thread=False)
    for setting in ("page_size = 16384", "journal_mode = OFF", "synchronous = OFF", "cache_size = -50000"):
        connection.execute(f"PRAGMA {setting}")
    return connection


def copy_tables(
    connection: Connection, snapshot: sqlite3.Connection, spare_path: Path, checkpoint: Callable[[], None]
) -> None:
    """Indexing the articles takes as long as all the other tables, so those are built meanwhile in a spare file."""

    def index_articles() -> None:
        _create_indexes(snapshot, "articles")
        snapshot.executescript(_SEARCH_INDEX)

    others = [table for table in TABLES if table != "articles"]
    _create_table(snapshot, "articles")
    copy_rows(connection, snapshot, "articles", checkpoint=checkpoint)
    with ThreadPoolExecutor(1) as pool, closing(new_file(spare_path)) as spare:
        indexing = pool.submit(index_articles)
        try:
            for table in others:
                _create_table(spare, table)
                copy_rows(connection, spare, table, checkpoint=checkpoint)
                _create_indexes(spare, table)
            spare.commit()
            indexing.result()
        finally:
            snapshot.interrupt()  # does nothing unless the work above has failed
    snapshot.execute("ATTACH ? AS spare", [str(spare_path)])
    for table in others:
        _create_table(snapshot, table)
        _create_indexes(snapshot, table)
        # Between like tables SQLite copies the rows and the finished indexes as they are.
        snapshot.execute(f'INSERT INTO main."{table}" SELECT * FROM spare."{table}"')
    snapshot.commit()
    snapshot.execute("DETACH spare")
    spare_path.unlink()


def _create_table(snapshot: sqlite3.Connection, table: str) -> None:
    layout = TABLES[table]
    lines = [
        f'"{column.name}" {_SQLITE_TYPES.get(column.type, "TEXT")}'
        + (" PRIMARY KEY" if column.name == layout.key else "")
        + (f' REFERENCES "{other}" ({TABLES[other].key})' if (other := layout.links.get(column.name)) else "")
        for column in snapshot_columns()[table]
    ]
    snapshot.execute(f'CREATE TABLE "{table}" (\n    ' + ",\n    ".join(lines) + "\n)")


def _create_indexes(snapshot: sqlite3.Connection, table: str) -> None:
    """Each facet leads an index that holds the others too, so that no choice of facets reads the table."""
    layout = TABLES[table]
    facets = layout.facets.split()
    indexes = [f"({', '.join(facets[at:] + facets[:at])})" for at in range(len(facets))] + list(layout.indexes)
    indexed = {layout.key, *(re.split(r"\W+", index)[1] for index in indexes)}
    indexes += [f"({column})" for column in layout.links if column not in indexed]
    for number, index in enumerate(indexes, 1):
        snapshot.execute(f'CREATE INDEX "{table}_{number}" ON "{table}" {index}')


def copy_rows(
    connection: Connection,
    snapshot: sqlite3.Connection,
    table: str,
    source: str | None = None,
    checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """`source` is what follows FROM, by default the whole table. `checkpoint` is called between batches."""
    layout, columns = TABLES[table], snapshot_columns()[table]
    selected = ", ".join(column.selected for column in columns)
    source = source or f'"{layout.source or table}"'
    order = f" ORDER BY {layout.key}" if layout.key else ""
    result = connection.execute(f"SELECT {selected} FROM {source}{order}")
    insert = f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(columns))})'
    while rows := result.fetchmany(_BATCH_ROWS):
        snapshot.executemany(insert, rows)
        checkpoint()


def replace_rows(
    connection: Connection,
    snapshot: sqlite3.Connection,
    table: str,
    column: str,
    values: set[int],
    source: str | None = None,
) -> None:
    where = f"WHERE {column} IN {any_of(values)}"
    snapshot.execute(f'DELETE FROM "{table}" {where}')
    copy_rows(connection, snapshot, table, f"{source or table} {where}")
