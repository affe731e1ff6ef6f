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
_COLUMNS = """
    SELECT table_name AS "table", column_name AS "column", data_type AS type, comment AS description
    FROM duckdb_columns()
    WHERE NOT internal AND table_name = coalesce(?, table_name)
    ORDER BY table_name, column_index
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
