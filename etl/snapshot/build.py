"""Write a whole snapshot."""

import json
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from acres_db import __version__
from acres_db.errors import AcresError
from acres_db.etl.database import Connection, last_changed, open_database
from acres_db.etl.questions.asking import current_answer
from acres_db.etl.questions.store import load_choices, save_answer
from acres_db.etl.snapshot.copying import copy_tables, new_file
from acres_db.etl.snapshot.patching import save_facts, write_answer_pages
from acres_db.etl.snapshot.redaction import redact
from acres_db.schema import migrations

DATABASE_NAME = "evidence"

_SITE_TABLES = """
    CREATE TABLE site_facts (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE answer_pages (question_id INTEGER PRIMARY KEY, html TEXT);
    CREATE VIEW ranked_comparisons AS SELECT * FROM comparisons;
"""
_OUTDATED_QUESTIONS = """
    SELECT question_id FROM questions q
    WHERE answered_at::TIMESTAMP <= greatest(
        (SELECT loaded_at FROM acres_meta),
        (SELECT max(reviewed_at) FROM corrections JOIN question_articles cited USING (article_id)
            WHERE cited.question_id = q.question_id)
    )
"""
_HOLDINGS = "SELECT min(year), max(year), count(*) FILTER (design = 'randomized trial') FROM articles"


def stamp(database: Path) -> str:
    """Changes when the database does, or the way in which a snapshot is made from it."""
    states = [(state.st_size, state.st_mtime_ns) for file in _files(database) if (state := file.stat()).st_size]
    return repr([_recipe(), *states])


def private_copy(database: Path, folder: Path, wait: float = 3) -> tuple[Path, str]:
    """A copy to build from, and its stamp. A reader locks writers out, and copying is far quicker than building."""
    copy = folder / "copy.duckdb"
    with open_database(database, wait=wait):
        copied = stamp(database)
        for file in _files(database):
            shutil.copyfile(file, f"{copy}.wal" if file != database else copy)
    return copy, copied


def build_snapshot(
    copy: Path,
    target: Path,
    *,
    abstracts: bool = True,
    public: bool = False,
    checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """Write a new file from a `private_copy`. What must not be in it is taken out of the copy first."""
    with open_database(copy, write=True) as connection, sqlite_errors(target), closing(new_file(target)) as snapshot:
        _answer_again(connection, checkpoint)
        redact(connection, abstracts=not abstracts, reviewers=public)
        copy_tables(connection, snapshot, copy.with_name("tables.db"), checkpoint)
        snapshot.executescript(_SITE_TABLES)
        _check_links(snapshot)
        write_answer_pages(snapshot, [row[0] for row in snapshot.execute("SELECT question_id FROM questions")])
        holdings = connection.execute(_HOLDINGS).fetchall()[0]
        loaded = last_changed(connection)
        save_facts(
            snapshot,
            **dict(zip(("first_year", "last_year", "trials"), holdings, strict=True)),
            loaded_on=loaded and loaded.date().isoformat(),
            built_on=datetime.now(UTC).date().isoformat(),
            has_abstracts=abstracts,
        )
        snapshot.commit()


def read_fact(snapshot: Path, name: str) -> Any:
    """None if the snapshot is missing or damaged."""
    try:
        with closing(sqlite3.connect(f"{snapshot.resolve().as_uri()}?mode=rw", uri=True)) as connection:
            row = connection.execute("SELECT value FROM site_facts WHERE name = ?", [name]).fetchone()
    except sqlite3.DatabaseError:
        return None
    return row and json.loads(row[0])


@contextmanager
def sqlite_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise AcresError(f"Cannot write the site's copy of the database, {path}: {error}.") from error


def _answer_again(connection: Connection, checkpoint: Callable[[], None]) -> None:
    """As in an export, so that no answer on the site misses a new trial or a retraction."""
    for (question_id,) in connection.execute(_OUTDATED_QUESTIONS).fetchall():
        save_answer(connection, current_answer(connection, question_id), load_choices(connection, question_id))
        checkpoint()


def _check_links(snapshot: sqlite3.Connection) -> None:
    """DuckDB's tables declare no foreign keys, so this is where a broken link would show."""
    if broken := snapshot.execute("PRAGMA foreign_key_check").fetchone():
        table, row, parent, _ = broken
        raise AcresError(
            f"Row {row} of {table} points to a row of {parent} that is not there. "
            "If rows were deleted by hand, `acres reextract --all` rebuilds what depends on them."
        )


def _files(database: Path) -> list[Path]:
    return [file for file in (Path(f"{database}.wal"), database) if file.exists()]


@cache
def _recipe() -> str:
    here = Path(__file__).parent
    sources = [*migrations().values(), *sorted(here.glob("*.py")), *sorted(here.parent.glob("questions/exports/*.py"))]
    return __version__ + blake2b(b"".join(source.read_bytes() for source in sources), digest_size=6).hexdigest()
