"""Named queries, and the cells and downloads of every table."""

import re
import sqlite3
from collections import defaultdict
from typing import Any

from datasette import NotFound, Response
from datasette.app import Datasette
from datasette.utils import InvalidSql, validate_sql_select
from datasette.utils.asgi import BadRequest, Request
from markupsafe import Markup

from .downloads import download
from .formatting import cell_text, label, pubmed_url, with_arguments
from .snapshot import DATABASE, PAGE_SIZE, Row, config, fetch, page, page_number

_ARTICLE_COLUMNS = ("article_id", "main_article_id")


async def query_page(datasette: Datasette, request: Request) -> Response:
    name = request.url_vars["name"]
    await datasette.ensure_permissions(request.actor, [("view-query", (DATABASE, name))])
    query = config(datasette)["queries"][name]
    sql = (await datasette.get_canned_query(DATABASE, name, request.actor))["sql"]
    values = {parameter["name"]: request.args.get(parameter["name"], "") for parameter in query["parameters"]}
    problems = [
        f"{label(parameter['name'])} must be a number{' from 0 to 1' if parameter['name'] == 'min_confidence' else ''}."
        for parameter in query["parameters"]
        if parameter["kind"] == "number" and not _is_number(parameter["name"], values[parameter["name"]])
    ]
    missing = [one["name"] for one in query["parameters"] if one["required"] and not values[one["name"]].strip()]
    if extension := request.url_vars.get("extension"):
        if problems or missing:
            raise BadRequest(" ".join([*problems, *(f"{name} is needed." for name in missing)]))
        return await download(datasette, name, extension, sql, values)
    number = page_number(request)
    rows, left_out = None, []
    if not (problems or missing):
        rows = await fetch(datasette, f"{sql}\nLIMIT {PAGE_SIZE + 1} OFFSET {(number - 1) * PAGE_SIZE}", values)
        left_out = await fetch(datasette, query["left_out"], values) if query["left_out"] else []
    return await page(
        datasette,
        request,
        "named_query.html",
        name=name,
        query=query,
        sql=sql,
        values=values,
        problems=problems,
        rows=rows and rows[:PAGE_SIZE],
        left_out=dict(tuple(row.values()) for row in left_out if row["left_out"]),
        paging={"number": number, "size": PAGE_SIZE, "more": len(rows or []) > PAGE_SIZE},
    )


async def table_download(datasette: Datasette, request: Request) -> Response:
    """Datasette turns the filters, search and order into SQL, which is then run without its page limit."""
    name = request.url_vars["name"]
    if name not in config(datasette)["tables"]:
        raise NotFound(f"There is no table {name}.")
    arguments = with_arguments(request, _size=0, _nofacet=1, _nocount=1, _shape=None)
    cookies = {"ds_actor": request.cookies["ds_actor"]} if "ds_actor" in request.cookies else None
    reply = await datasette.client.get(f"/{DATABASE}/{name}.json{arguments}", cookies=cookies)
    if reply.status_code != 200:
        return Response(reply.text, status=reply.status_code, content_type=reply.headers["content-type"])
    query = reply.json()["query"]
    sql = re.sub(r"^select rowid, ", "select ", re.sub(r" limit \d+$", "", query["sql"]))
    return await download(
        datasette, name, request.url_vars["extension"], sql, query["params"], "_where" not in request.args
    )


async def sql_download(datasette: Datasette, request: Request) -> Response:
    await datasette.ensure_permissions(request.actor, [("execute-sql", DATABASE)])
    sql = request.args.get("sql", "")
    try:
        validate_sql_select(sql)
        values = defaultdict(str, {name: request.args[name] for name in request.args})
        return await download(datasette, "query", request.url_vars["extension"], sql, values, trusted=False)
    except (InvalidSql, sqlite3.Error) as error:
        raise BadRequest(str(error)) from None


def cell(datasette: Datasette, kinds: Row, column: str, value: Any) -> Markup | str | None:
    """None leaves the cell to Datasette. A value from another table comes as a dict, with its label."""
    value, name = (value["value"], value["label"]) if isinstance(value, dict) else (value, None)
    if value is None or isinstance(value, bytes):
        return None
    if isinstance(value, int):
        if column in _ARTICLE_COLUMNS:
            return _link(datasette.urls.path(f"/trial/{value}"), value, name)
        if column == "question_id":
            return _link(datasette.urls.path(f"/question/{value}"), value, name)
        if column == "pmid":
            return _link(pubmed_url(value), value)
    return None if name is not None else cell_text(column, value, kinds.get(column))


def _link(url: str, number: int, name: str | None = None) -> Markup:
    if name:
        return Markup('<a class="named" href="{}">{}</a>').format(url, name)
    return Markup('<a href="{}">{}</a>').format(url, number)


def _is_number(name: str, text: str) -> bool:
    if not text.strip():
        return True
    return bool(re.fullmatch(r"\d+\.?\d*|\.\d+", text.strip())) and (name != "min_confidence" or float(text) <= 1)
