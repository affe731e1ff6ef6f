"""Turn a query into SQL that stock Datasette can run on the snapshot, where there are no macros."""

import re
from collections.abc import Sequence
from functools import cache

import sqlglot
from sqlglot import exp

from acres_db.queries.named import YES, Parameter, dollar_parameters
from acres_db.schema import migrations

_PORTABLE = ("search_key", "matches", "ranking_exclusion")
_MACRO = re.compile(
    rf"^CREATE (?:OR REPLACE )?MACRO ({'|'.join(_PORTABLE)})\((.*?)\) AS (.*?);$", re.DOTALL | re.MULTILINE
)


def to_sqlite(sql: str, parameters: Sequence[Parameter] = ()) -> str:
    """Datasette passes every parameter as text, and a blank box as ''. Those listed get their type and default."""
    typed = {parameter.name: parameter for parameter in parameters if parameter.kind != "text"}
    tree = _expanded(sqlglot.parse_one(dollar_parameters(sql), read="duckdb"))
    for placeholder in list(tree.find_all(exp.Placeholder)):
        if placeholder.name in typed:
            placeholder.replace(_from_text(typed[placeholder.name]))
    return tree.sql("sqlite", pretty=True, max_text_width=400, comments=False)


def _from_text(parameter: Parameter) -> exp.Expr:
    text = f"trim(:{parameter.name})"
    if parameter.kind == "switch":
        sql = f"(lower({text}) IN {YES})"
    else:
        # SQLite casts a word to 0, which would let everything into a ranking.
        sql = f"(CASE WHEN {text} GLOB '[0-9.]*' THEN CAST({text} AS REAL) ELSE {parameter.default or 'NULL'} END)"
    return sqlglot.parse_one(sql, read="sqlite")


def _expanded(tree: exp.Expr) -> exp.Expr:
    while call := next((node for node in tree.find_all(exp.Anonymous) if node.name in _PORTABLE), None):
        names, body = _macros()[call.name]
        arguments = dict(zip(names, call.expressions, strict=True))
        inlined = exp.paren(body)
        for column in list(inlined.find_all(exp.Column)):
            if not column.table and column.name in arguments:
                argument = arguments[column.name]
                column.replace(exp.paren(argument) if isinstance(argument, exp.Binary) else argument.copy())
        call.replace(inlined)
    return tree


@cache
def _macros() -> dict[str, tuple[list[str], exp.Expr]]:
    schema = "\n".join(path.read_text(encoding="utf-8") for path in migrations().values())
    return {
        name: (re.findall(r"\w+", arguments), sqlglot.parse_one(body, read="duckdb"))
        for name, arguments, body in _MACRO.findall(schema)
    }
