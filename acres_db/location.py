"""Which database file a command or function uses."""

import os
from pathlib import Path

DatabasePath = str | os.PathLike[str] | None

DEFAULT_DATABASE = "evidence.duckdb"
DEMO_DATABASE = "demo.duckdb"
DATABASE_VARIABLE = "ACRES_DB"


def database_path(db: DatabasePath = None) -> Path:
    return Path(db or os.environ.get(DATABASE_VARIABLE) or DEFAULT_DATABASE).expanduser()
