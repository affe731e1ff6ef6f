"""Whole CSV and JSON downloads. Datasette's own stop at a page, or at a number of rows, without saying so."""

import asyncio
import csv
import io
import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from datasette import Response
from datasette.app import Datasette
from datasette.utils import escape_fts, sqlite_timelimit

from .formatting import is_list
from .snapshot import DATABASE, config, read_only

_BATCH_ROWS = 2000
_MEDIA_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json; charset=utf-8"}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Batches = Iterator[list[sqlite3.Row]]


async def download(
    datasette: Datasette, name: str, extension: str, sql: str, parameters: Any, trusted: bool = True
) -> Response:
    """Streams from one cursor, so that the file is of one moment even if the snapshot changes meanwhile.

    SQL that a visitor wrote is not `trusted`: Datasette's time limit then holds for all of it, not for each batch.
    """
    connection = read_only(datasette.get_database(DATABASE).path)
    connection.row_factory = sqlite3.Row
    connection.create_function("escape_fts", 1, escape_fts)

    started = time.monotonic()

    def in_time(step: Callable[[], Any]) -> Any:
        spent = 0 if trusted else 1000 * (time.monotonic() - started)
        with sqlite_timelimit(connection, datasette.sql_time_limit_ms - spent):
            return step()

    try:
        cursor = await asyncio.to_thread(in_time, lambda: connection.execute(sql, parameters))
    except BaseException:
        connection.close()
        raise
    columns = [column[0] for column in cursor.description]
    batches = iter(lambda: in_time(lambda: cursor.fetchmany(_BATCH_ROWS)), [])
    kinds = [config(datasette)["kinds"].get(column) for column in columns]
    chunks = (_csv if extension == "csv" else _json)(columns, kinds, batches)
    return _Stream(f"{name}.{extension}", _MEDIA_TYPES[extension], chunks, connection)


class _Stream(Response):
    def __init__(self, filename: str, media_type: str, chunks: Iterator[str], connection: sqlite3.Connection) -> None:
        super().__init__(
            headers={"content-disposition": f'attachment; filename="{filename}"', "content-type": media_type}
        )
        self.chunks, self.connection = chunks, connection

    async def asgi_send(self, send: Any) -> None:
        """An error part-way breaks the connection, so that the browser reports a failed download."""
        with closing(self.connection):
            headers = [(name.encode(), value.encode()) for name, value in self.headers.items()]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while chunk := await asyncio.to_thread(next, self.chunks, ""):
                await send({"type": "http.response.body", "body": chunk.encode(), "more_body": True})
            await send({"type": "http.response.body", "body": b""})


def _csv(columns: list[str], kinds: list[str | None], batches: Batches) -> Iterator[str]:
    def lines(rows: Any) -> str:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return text.getvalue()

    def cell(value: Any, kind: str | None) -> Any:
        if kind == "boolean" and value in (0, 1):
            return "true" if value else "false"
        return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value

    yield "\ufeff" + lines([columns])  # without the byte-order mark Excel misreads ∞ and accents
    for rows in batches:
        yield lines(map(cell, row, kinds) for row in rows)


def _json(columns: list[str], kinds: list[str | None], batches: Batches) -> Iterator[str]:
    def typed(value: Any, kind: str | None) -> Any:
        if kind == "boolean" and value in (0, 1):
            return bool(value)
        return json.loads(value) if kind == "list" and is_list(value) else value

    yield "["
    for number, rows in enumerate(batches):
        objects = (dict(zip(columns, map(typed, row, kinds), strict=True)) for row in rows)
        yield ("," if number else "") + ",".join(
            "\n" + json.dumps(one, ensure_ascii=False, default=bytes.hex) for one in objects
        )
    yield "\n]\n"
