"""What Datasette is told about a snapshot: titles, descriptions, facets, named queries and settings."""

import json
from dataclasses import asdict
from functools import cache
from hashlib import blake2b
from pathlib import Path

from acres_db.etl.catalog import describe_tables, empty_database
from acres_db.etl.questions.exports import ANSWER_CSS, FORMATS
from acres_db.etl.rows import Row
from acres_db.etl.snapshot.build import DATABASE_NAME
from acres_db.etl.snapshot.copying import snapshot_columns
from acres_db.etl.snapshot.layout import SEARCH_TABLE, TABLES
from acres_db.queries.named import YES, NamedQuery, left_out_sql, named_queries
from acres_db.queries.sqlite import to_sqlite

TEMPLATES = Path(__file__).with_name("templates")
STATIC = Path(__file__).with_name("static")

SETTINGS = {
    "default_page_size": 50,
    "default_facet_size": 8,
    "suggest_facets": False,  # a second for each page
    "sql_time_limit_ms": 10_000,
    "facet_time_limit_ms": 3000,
    "max_csv_mb": 0,  # a limit cuts the file short without an error
}

_HIDDEN = ("site_facts", "answer_pages", "ranked_comparisons")
_SEARCHABLE = ("articles", "comparisons", "trial_reports", "reported_effects")


@cache
def site_metadata() -> Row:
    queries = named_queries()
    return {
        "title": "ACRES evidence",
        "source": "PubMed, U.S. National Library of Medicine",
        "source_url": "https://pubmed.ncbi.nlm.nih.gov/",
        "databases": {
            DATABASE_NAME: {
                "tables": _tables() | {name: {"hidden": True} for name in _HIDDEN},
                "queries": {name: _canned(query) for name, query in queries.items()},
            }
        },
        # As one string, since Datasette copies all its metadata for each check of a permission.
        "acres": json.dumps(_for_pages()),
    }


def _for_pages() -> Row:
    queries = named_queries()
    return {
        "tables": {name: {"title": one.title, "shown": one.shown.split()} for name, one in TABLES.items()},
        "queries": {name: _described(query) for name, query in queries.items()},
        "kinds": {
            column.name: "list" if column.is_list else "boolean"
            for columns in snapshot_columns().values()
            for column in columns
            if column.is_list or column.type == "BOOLEAN"
        },
        "sql": {
            "synonyms": to_sqlite("SELECT name FROM synonyms WHERE synonym = search_key(:phrase)"),
            **{
                name: to_sqlite(f"SELECT matches({name}_terms, :{name})").removeprefix("SELECT")
                for name in ("condition", "treatment", "outcome")
            },
        },
        "formats": {extension: one.label for extension, one in FORMATS.items()},
        "answer_css": ANSWER_CSS,
        "style_version": blake2b((STATIC / "site.css").read_bytes(), digest_size=4).hexdigest(),
    }


def _tables() -> Row:
    with empty_database() as connection:
        descriptions = {row["name"]: row["description"] for row in describe_tables(connection).dicts()}
    tables = {}
    for name, layout in TABLES.items():
        tables[name] = {
            "title": layout.title,
            "description": descriptions[name],
            "columns": {column.name: column.description for column in snapshot_columns()[name]},
            "facets": layout.facets.split(),
        }
        if layout.label:
            tables[name]["label_column"] = layout.label
        if name in _SEARCHABLE:
            tables[name] |= {"fts_table": SEARCH_TABLE, "fts_pk": "article_id"}
    return tables


def _canned(query: NamedQuery) -> Row:
    canned = {"title": query.title, "description": query.description, "sql": query.sqlite()}
    return canned | {"params": [parameter.name for parameter in query.parameters]}


def _described(query: NamedQuery) -> Row:
    left_out = left_out_sql(query.sql)
    return {
        "title": query.title,
        "description": query.description,
        "parameters": [asdict(parameter) for parameter in query.parameters],
        "brief": list(query.brief),
        "yes": list(YES),
        "left_out": left_out and to_sqlite(left_out, query.parameters),
    }
