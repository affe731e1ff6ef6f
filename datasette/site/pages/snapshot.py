"""Read the snapshot, and render a page from it."""

import json
import sqlite3
from functools import cache
from pathlib import Path
from typing import Any

from datasette import Response
from datasette.app import Datasette
from datasette.utils.asgi import Request

DATABASE = "evidence"
PAGE_SIZE = 50
LARGEST_INTEGER = 2**53

Row = dict[str, Any]


def config(datasette: Datasette) -> Row:
    """What the pages know of the tables and queries; empty for a Datasette that serves something else."""
    return _parsed(datasette.metadata("acres") or "{}")


@cache
def _parsed(text: str) -> Row:
    return json.loads(text)


def read_only(path: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)


async def fetch(datasette: Datasette, sql: str, parameters: Any = ()) -> list[Row]:
    return [dict(row) for row in await datasette.get_database(DATABASE).execute(sql, parameters)]


async def fetch_one(datasette: Datasette, sql: str, parameters: Any = ()) -> Row | None:
    return next(iter(await fetch(datasette, sql, parameters)), None)


async def facts(datasette: Datasette) -> Row:
    return {row["name"]: json.loads(row["value"]) for row in await fetch(datasette, "SELECT * FROM site_facts")}


async def page(datasette: Datasette, request: Request, template: str, status: int = 200, **context: Any) -> Response:
    return Response.html(await datasette.render_template(template, context, request=request), status=status)


def whole_number(text: str | None) -> int | None:
    digits = (text or "").strip().replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 17 and int(digits) < LARGEST_INTEGER else None


def is_on(request: Request, switch: str) -> bool:
    return request.args.get(switch, "").strip().lower() not in ("", "0", "no", "false", "off")


def page_number(request: Request) -> int:
    return min(whole_number(request.args.get("page")) or 1, 10**6)
