"""Run a named query or the user's own SQL, without touching the database or any other file."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import count

import duckdb

from acres_db.errors import AcresError
from acres_db.etl.database import Connection, open_database
from acres_db.etl.ranking import cache_is_current
from acres_db.etl.rows import Table, fetch_table
from acres_db.location import DatabasePath
from acres_db.queries.named import NamedQuery, dollar_parameters, left_out_sql, named_queries

_MEMORY_LIMIT = "4GB"


@dataclass(frozen=True)
class QueryResult:
    table: Table
    total: int  # rows before any limit
    left_out: dict[str, int] = field(default_factory=dict)  # rows that the safe defaults hid, by reason
    named: NamedQuery | None = None

    @classmethod
    def first(cls, limit: int | None, table: Table, named: NamedQuery | None = None) -> "QueryResult":
        return cls(Table(table.columns, table.rows[: limit or None]), len(table.rows), named=named)


def run_query(
    db: DatabasePath, sql_or_name: str, parameters: Mapping[str, object], limit: int | None = None
) -> QueryResult:
    if re.fullmatch(r"[\w-]*", sql_or_name.strip()):
        query = find_query(sql_or_name.strip())
        values = query.bind(parameters)
        with open_database(db) as connection:
            return run_named(connection, query, values, limit)
    with tempfile.TemporaryDirectory() as spill, open_database(db) as connection:
        # The order matters: each setting forbids changing those before it.
        connection.execute("SET temp_directory = ?", [spill])
        connection.execute(f"SET memory_limit = '{_MEMORY_LIMIT}'")
        connection.execute("SET enable_external_access = false")
        connection.execute("SET lock_configuration = true")
        return QueryResult.first(limit, _run_own(connection, sql_or_name, parameters))


def find_query(name: str) -> NamedQuery:
    if query := named_queries().get(name.replace("-", "_")):
        return query
    close = get_close_matches(name, named_queries(), n=1)
    hint = f"Did you mean {close[0]}?" if close else "`acres query --list` shows those there are."
    raise AcresError(f"There is no named query {name!r}. {hint}")


def run_named(
    connection: Connection, query: NamedQuery, values: Mapping[str, object], limit: int | None = None
) -> QueryResult:
    sql = dollar_parameters(query.sql)
    if "ranked_comparisons" in sql and cache_is_current(connection):
        sql = sql.replace("ranked_comparisons", "ranking_cache")
    if not (counting := left_out_sql(sql)):
        return QueryResult.first(limit, fetch_table(connection, sql, values), query)
    counts = dict(connection.execute(counting, values).fetchall())
    table = fetch_table(connection, f"{sql} LIMIT {int(limit)}" if limit else sql, values)
    return QueryResult(table, counts.pop(None, 0), counts, query)


def _run_own(connection: Connection, sql: str, parameters: Mapping[str, object]) -> Table:
    try:
        statements = connection.extract_statements(dollar_parameters(sql, parameters))
        if len(statements) != 1:
            raise AcresError(f"Give one SQL statement, not {len(statements)}.")
        table = fetch_table(connection, statements[0].query, dict(parameters) or None)
    except (duckdb.InterruptException, duckdb.FatalException):
        raise
    except duckdb.Error as error:
        if "read-only" in str(error) or isinstance(error, duckdb.PermissionException):
            raise AcresError(
                "Queries are read-only, and see no file but the database. "
                "To save a result, use --format csv and redirect it."
            ) from error
        hint = "\nGive each :name a value with -p NAME VALUE." * ('syntax error at or near ":"' in str(error))
        raise AcresError(f"The SQL failed. {str(error).strip()}{hint}") from error
    return Table(_distinct_names(table.columns), table.rows)


def _distinct_names(columns: Sequence[str]) -> list[str]:
    """A join often gives two columns of one name, and a JSON object would keep only the last."""
    names: list[str] = []
    for column in columns:
        numbered = (name for number in count(1) if (name := f"{column}_{number}") not in (*columns, *names))
        names.append(next(numbered) if column in names else column)
    return names
