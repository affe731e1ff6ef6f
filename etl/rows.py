"""Move rows between Python and DuckDB. JSON carries them in, since pandas and Arrow take a second to import."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from acres_db.etl.database import Connection

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
Parameters = Sequence[Any] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def dicts(self) -> list[Row]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def select(self, columns: Sequence[str]) -> Table:
        places = [self.columns.index(column) for column in columns]
        return Table(columns, [[row[place] for place in places] for row in self.rows])

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(list(self.rows), columns=list(self.columns))


def fetch_table(connection: Connection, sql: str, parameters: Parameters = None) -> Table:
    result = connection.execute(sql, parameters)
    return Table([column[0] for column in result.description], result.fetchall())


def fetch_dicts(connection: Connection, sql: str, parameters: Parameters = None) -> list[Row]:
    return fetch_table(connection, sql, parameters).dicts()


def insert_rows(connection: Connection, table: str, rows: Iterable[Row]) -> None:
    """Insert dicts keyed by column name. A column that a row lacks is NULL."""
    insert_encoded(connection, table, [encode_rows(rows)])


def encode_rows(rows: Iterable[Row]) -> str:
    """The costly half of `insert_rows`, which a worker can do."""
    return json.dumps(list(rows), ensure_ascii=False, separators=(",", ":"), default=str)


def insert_encoded(connection: Connection, table: str, batches: Iterable[str], conflict: str = "") -> None:
    batches = [batch for batch in batches if batch != "[]"]
    if not batches:
        return
    columns = connection.table(table)
    structure = json.dumps([dict(zip(columns.columns, map(str, columns.types), strict=True))])
    connection.execute(
        f'INSERT {conflict} INTO "{table}" SELECT r.* '
        "FROM (SELECT unnest(from_json(batch, $structure)) AS r FROM unnest($batches::VARCHAR[]) t(batch))",
        {"batches": batches, "structure": structure},
    )


def any_of(values: Iterable[int]) -> str:
    """Integers as an SQL list for IN. DuckDB skips row groups by literals, and binds long lists slowly."""
    return f"({', '.join(str(int(value)) for value in values) or 'NULL'})"


def any_of_many(values: Iterable[int]) -> str:
    """The same as a subquery, for a long list and one table; a view needs the literals to skip rows.

    Given literal primary keys, DuckDB fetches each row through the index, which is many times slower than a scan.
    """
    return f"(SELECT unnest('{[int(value) for value in values]}'::BIGINT[]))"
