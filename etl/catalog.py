"""What there is to query: tables, views, columns and macros, with their descriptions."""

import duckdb

from acres_db.errors import AcresError
from acres_db.etl.database import Connection, migrate
from acres_db.etl.rows import Table, fetch_table

_TABLES = """
    SELECT table_name AS name, 'table' AS kind, comment AS description FROM duckdb_tables() WHERE NOT internal
    UNION ALL
    SELECT view_name, 'view', comment FROM duckdb_views() WHERE NOT internal
    ORDER BY kind DESC, name
"""
# A view that repeats the columns of comparisons shares their descriptions.
_COLUMNS = """
    WITH described AS (SELECT * FROM duckdb_columns() WHERE NOT internal)
    SELECT c.table_name AS "table", c.column_name AS "column", c.data_type AS type,
        coalesce(c.comment, source.comment) AS description
    FROM described c
    LEFT JOIN described source
        ON c.table_name = 'ranked_comparisons' AND source.table_name = 'comparisons'
        AND source.column_name = c.column_name
    WHERE c.table_name = coalesce(?, c.table_name)
    ORDER BY c.table_name, c.column_index
"""
_MACROS = """
    SELECT function_name || '(' || array_to_string(parameters, ', ') || ')' AS macro, comment AS description
    FROM duckdb_functions() WHERE NOT internal ORDER BY function_name
"""


def empty_database() -> Connection:
    connection = duckdb.connect()
    migrate(connection)
    return connection


def describe_tables(connection: Connection) -> Table:
    return fetch_table(connection, _TABLES)


def describe_columns(connection: Connection, table: str | None = None) -> Table:
    columns = fetch_table(connection, _COLUMNS, [table and table.lower()])
    if not columns.rows:
        raise AcresError(f"There is no table or view {table!r}. `acres schema --tables` shows those there are.")
    return columns


def describe_macros(connection: Connection) -> Table:
    return fetch_table(connection, _MACROS)
