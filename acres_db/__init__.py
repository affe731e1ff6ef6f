"""Turn Medline abstracts into a database of trial results. Each function here mirrors a command of `acres`."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `import acres_db` and `acres --help` are instant.
_API = {
    "AcresError": "acres_db.errors",
    "demo": "acres_db.etl.demonstration",
    "ingest": "acres_db.etl.api",
    "reextract": "acres_db.etl.api",
    "fetch": "acres_db.etl.pubmed.api",
    "update": "acres_db.etl.pubmed.api",
    "searches": "acres_db.etl.pubmed.api",
    "forget_search": "acres_db.etl.pubmed.api",
    "query": "acres_db.etl.api",
    "list_queries": "acres_db.etl.api",
    "describe": "acres_db.etl.api",
    "show": "acres_db.etl.api",
    "ask": "acres_db.etl.questions.api",
    "questions": "acres_db.etl.questions.api",
    "export": "acres_db.etl.questions.api",
    "export_review": "acres_db.etl.corrections.api",
    "import_review": "acres_db.etl.corrections.api",
    "serve": "acres_db.site.server",
    "publish": "acres_db.site.publishing",
}

__all__ = list(_API)


def __getattr__(name: str) -> Any:
    if name not in _API:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_API[name]), name)


def __dir__() -> list[str]:
    return __all__
