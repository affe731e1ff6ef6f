"""Open, create and migrate the DuckDB file, and turn its failures into plain messages."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import duckdb

from acres_db.errors import AcresError
from acres_db.location import DatabasePath, database_path
from acres_db.schema import migrations

Connection = duckdb.DuckDBPyConnection

_DATA_FILES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".gz", ".zst")
_LOCKED = re.compile("set lock on file|used by another process|different configuration|already open in")
_NO_DOWNLOADS = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}


class DatabaseLocked(AcresError):
    """Another process has the file open. Nothing was changed."""


@contextmanager
def open_database(
    db: DatabasePath = None, *, write: bool = False, create: bool = False, wait: float = 3
) -> Iterator[Connection]:
    """Connect to an acres-db file, bringing an older format up to date. `create` implies `write`.

    A lock is waited for up to `wait` seconds, since `acres serve` takes one for a moment after every change.
    """
    path = database_path(db)
    if path.suffix.lower() in _DATA_FILES:  # DuckDB would open it as a view in a database in memory
        raise AcresError(f"{path} is named like a data file. Give the database a name that ends in .duckdb.")
    with _plain_errors(path):
        if create and not path.exists():
            _create(path)
        _check_file(path)
        # Look through a read-only connection first, so that a file which is not ours stays untouched.
        connection = _connect(path, read_only=True, wait=wait)
        try:
            outdated = _checked_version(connection, path) < max(migrations())
            if outdated or write or create:
                connection.close()
                connection = _connect(path, read_only=False, wait=wait)
                _upgrade(connection, path)
            if outdated and not (write or create):
                connection.close()
                connection = _connect(path, read_only=True, wait=wait)
            yield connection
        finally:
            connection.close()


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    connection.begin()
    try:
        yield
        connection.commit()
    except BaseException:
        with suppress(duckdb.Error):  # a failed commit has already rolled back
            connection.rollback()
        raise


def migrate(connection: Connection, up_to: int | None = None) -> None:
    """Apply the migrations that the database lacks, all or none."""
    current = format_version(connection) or 0
    pending = {number: path for number, path in migrations().items() if current < number <= (up_to or number)}
    if pending:
        with transaction(connection):
            for path in pending.values():
                connection.execute(path.read_text(encoding="utf-8"))
            _describe_copied_columns(connection)
            connection.execute("UPDATE acres_meta SET format_version = ?", [max(pending)])


def format_version(connection: Connection) -> int | None:
    try:
        row = connection.execute("SELECT format_version FROM acres_meta").fetchone()
    except (duckdb.CatalogException, duckdb.BinderException):
        return None
    return row[0] if row else None


def last_changed(connection: Connection) -> datetime | None:
    """When articles were last loaded or deleted, in UTC."""
    return connection.execute("SELECT loaded_at FROM acres_meta").fetchall()[0][0]


def _upgrade(connection: Connection, path: Path) -> None:
    try:
        migrate(connection)
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as error:
        reason = str(error).splitlines()[0]
        raise AcresError(f"{path} could not be brought up to date, and was left as it was: {reason}") from error


def _describe_copied_columns(connection: Connection) -> None:
    """The ranking view and its cache repeat the columns of `comparisons`, whose descriptions are written once."""
    sql = """
        SELECT table_name, column_name, comment FROM duckdb_columns()
        WHERE table_name IN ('comparisons', 'ranked_comparisons', 'ranking_cache')
    """
    columns = connection.execute(sql).fetchall()
    comments = {column: comment.replace("'", "''") for _, column, comment in columns if comment}
    for table, column, comment in columns:
        if not comment and column in comments:
            connection.execute(f"COMMENT ON COLUMN {table}.{column} IS '{comments[column]}'")


def _connect(path: Path, read_only: bool, wait: float = 0) -> Connection:
    deadline = time.monotonic() + wait
    while True:
        try:
            # An absolute path, since DuckDB reads names such as "md:x" and ":memory:" as something other than a file.
            connection = duckdb.connect(str(path.resolve()), read_only=read_only, config={**_NO_DOWNLOADS})
            break
        except duckdb.OperationalError as error:
            if not _LOCKED.search(str(error)) or time.monotonic() >= deadline:
                raise
            time.sleep(0.1)
    connection.execute("SET enable_progress_bar = false")
    return connection


def _create(path: Path) -> None:
    """Build the file under another name, so that a crash never leaves half a database."""
    if not path.parent.is_dir():
        raise AcresError(f"Cannot create {path}: there is no folder {path.parent}.")
    draft = path.with_name(f".acres-{os.getpid()}.duckdb")
    try:
        with _connect(draft, read_only=False) as connection:
            migrate(connection)
            connection.execute("CHECKPOINT")
        if not path.exists():
            Path(f"{path}.wal").unlink(missing_ok=True)  # the log of a deleted database would be replayed into this one
            draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
        Path(f"{draft}.wal").unlink(missing_ok=True)


def _check_file(path: Path) -> None:
    if not path.exists():
        raise AcresError(f"There is no database at {path}. Make one with `acres ingest`, or name another with --db.")
    if path.is_dir():
        raise AcresError(f"{path} is a folder, not a database file.")
    if not path.stat().st_size:
        raise AcresError(f"{path} is empty, not an acres-db database. Delete it, or name another file with --db.")


def _checked_version(connection: Connection, path: Path) -> int:
    version = format_version(connection)
    if version is None:
        raise _not_ours(path)
    if version > max(migrations()):
        raise AcresError(
            f"{path} has format {version}, and this acres-db reads formats up to {max(migrations())}. "
            "It was left untouched: upgrade acres-db to use it."
        )
    return version


def _not_ours(path: Path) -> AcresError:
    return AcresError(f"{path} is not an acres-db database, so it was left untouched. Name another file with --db.")


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from error
        raise
    except (duckdb.OperationalError, duckdb.FatalException, duckdb.PermissionException) as error:
        raise _explained(path, str(error)) from error


def _explained(path: Path, message: str) -> AcresError:
    if _LOCKED.search(message):
        process = re.search(r"PID (\d+)", message)
        holder = f"another program (process {process[1]})" if process else "another connection"
        return DatabaseLocked(
            f"{path} is locked: it is in use by {holder}, such as a running `acres ingest`. "
            "Nothing was changed. Try again when that has finished."
        )
    if re.search(r"No space left|quota exceeded|File too large|not enough space", message):
        return AcresError(
            f"The disk is full, so {path} could not be written. What was stored is safe: "
            "free some space and run the same command again."
        )
    if "not a valid DuckDB database" in message or "sqlite" in message.replace(str(path.resolve()), ""):
        return _not_ours(path)
    return AcresError(f"Cannot use the database {path}: {message.splitlines()[0]}")
