"""The Datasette hooks that add the pages."""

import json
import sqlite3
from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import Any

from datasette import Response, hookimpl
from datasette.app import Datasette
from datasette.utils.asgi import Request
from jinja2 import Environment

from . import formatting, wording
from .questions import question_page, questions_page
from .ranking import ranking_page
from .search import home_page, search_page
from .snapshot import DATABASE, Row, config, facts, is_on
from .tables import cell, query_page, sql_download, table_download
from .trial import trial_page

__all__ = ["extra_template_vars", "prepare_connection", "prepare_jinja2_environment", "register_routes", "render_cell"]

View = Callable[[Datasette, Request], Awaitable[Response]]
_EXTENSION = r"\.(?P<extension>csv|json)"


@hookimpl
def register_routes(datasette: Datasette) -> list[tuple[str, View]]:
    if not config(datasette):
        return []
    query = f"(?P<name>{'|'.join(config(datasette)['queries'])})"
    routes = {
        "/": home_page,
        "/search": search_page,
        f"/rank(?:{_EXTENSION})?": ranking_page,
        r"/trial/(?P<article>\d{1,16})": trial_page,
        "/questions": questions_page,
        r"/question/(?P<question>\d{1,16})": question_page,
        rf"/{DATABASE}/{query}(?:\.(?P<extension>csv))?": query_page,
        f"/download/{query}{_EXTENSION}": query_page,
        rf"/download/(?P<name>\w+){_EXTENSION}": table_download,
        f"/download{_EXTENSION}": sql_download,
    }
    return [(f"^{path}$", _if_allowed(view)) for path, view in routes.items()]


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    """A filter under a facet reads rows out of order, which is slow through SQLite's small cache."""
    conn.execute(f"PRAGMA mmap_size = {2**30}")


@hookimpl
def prepare_jinja2_environment(env: Environment, datasette: Datasette) -> None:
    for name in ("capital", "citation", "confidence", "counted", "day", "label", "number", "percent", "pubmed_url"):
        env.filters[name] = getattr(formatting, name)
    env.filters |= {"estimate": formatting.estimate, "from_json": json.loads, "outside_links": formatting.outside_links}
    env.filters |= {"plain_sentence": wording.plain_sentence, "tone": wording.tone, "cautions": wording.cautions}
    env.globals |= {
        "cell_text": formatting.cell_text,
        "is_on": is_on,
        "with_arguments": formatting.with_arguments,
        "site": config(datasette),
    }
    env.globals["site_title"] = datasette.metadata("title")
    env.globals["cell"] = partial(cell, datasette, _kinds(datasette))


@hookimpl
def extra_template_vars(datasette: Datasette) -> Callable[[], Awaitable[Row]] | None:
    async def variables() -> Row:
        return {"facts": await facts(datasette)}

    return variables if config(datasette) else None


@hookimpl
def render_cell(value: Any, column: str, datasette: Datasette) -> Any:
    kinds = _kinds(datasette)
    return cell(datasette, kinds, column, value) if kinds else None


@cache
def _kinds(datasette: Datasette) -> Row:
    return config(datasette).get("kinds", {})


def _if_allowed(view: View) -> View:
    """A publisher may restrict the site with Datasette's `allow` rules."""

    async def checked(datasette: Datasette, request: Request) -> Response:
        await datasette.ensure_permissions(request.actor, [("view-database", DATABASE), "view-instance"])
        return await view(datasette, request)

    return checked
