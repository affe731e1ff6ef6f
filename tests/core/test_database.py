import sqlite3
import subprocess
import sys

import duckdb
import pytest

from acres_db.errors import AcresError
from acres_db.etl import database
from acres_db.etl.catalog import describe_columns, describe_macros, describe_tables
from acres_db.etl.database import format_version, migrate, open_database
from acres_db.schema import migrations

CURRENT = max(migrations())


def test_everything_has_a_description(connection):
    for described in (describe_tables, describe_columns, describe_macros):
        assert [row for row in described(connection).rows if not row[-1]] == []


@pytest.mark.parametrize("version", migrations())
def test_every_format_opens(tmp_path, connection, version):
    path = tmp_path / "old.duckdb"
    with duckdb.connect(path) as old:
        migrate(old, up_to=version)
        old.execute("INSERT INTO article_links VALUES (1, 0, 'ErratumIn', 2)")
        assert format_version(old) == version
    with open_database(path) as opened:
        assert format_version(opened) == CURRENT
        assert opened.execute("SELECT pmid FROM article_links").fetchall() == [(2,)]
        assert describe_columns(opened) == describe_columns(connection)


def test_a_failed_migration_changes_nothing(db, tmp_path, monkeypatch):
    step = tmp_path / "step.sql"
    step.write_text("DROP TABLE ages; SELECT * FROM no_such_table;")
    monkeypatch.setattr(database, "migrations", lambda: migrations() | {CURRENT + 1: step})
    with pytest.raises(AcresError, match="left as it was"), open_database(db):
        pass
    monkeypatch.undo()
    with open_database(db) as connection:
        assert connection.execute("SELECT count(*) FROM ages").fetchone() == (0,)


def newer(path):
    with open_database(path, create=True) as connection:
        connection.execute("UPDATE acres_meta SET format_version = 999")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (newer, "upgrade acres-db"),
        (lambda path: duckdb.connect(path).execute("CREATE TABLE articles (a INT)").close(), "not an acres-db"),
        (lambda path: sqlite3.connect(path).execute("CREATE TABLE t (a)").connection.close(), "not an acres-db"),
        (lambda path: path.write_text("My notes.\n" * 1000), "not an acres-db"),
        (lambda path: path.touch(), "is empty"),
    ],
    ids=["newer", "foreign", "sqlite", "text", "empty"],
)
def test_other_files_are_refused_untouched(tmp_path, make, message):
    path = tmp_path / "other.duckdb"
    make(path)
    before = path.read_bytes()
    with pytest.raises(AcresError, match=message), open_database(path, create=True):
        pass
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_truncated_database_gets_a_message(acres, db):
    db.write_bytes(db.read_bytes()[:20_000])
    ran = acres("query", "overview")
    assert ran.exit_code == 1
    assert str(db) in ran.stderr


def test_reading_does_not_create_a_database(acres, tmp_path):
    ran = acres("query", "overview", "--db", tmp_path / "typo.duckdb")
    assert "There is no database" in ran.stderr
    assert not (tmp_path / "typo.duckdb").exists()


def test_a_reader_that_meets_a_writer_is_told_so(db, connection):
    ran = subprocess.run(
        [sys.executable, "-m", "acres_db", "query", "overview", "--db", db], capture_output=True, text=True
    )
    assert ran.returncode == 1
    assert "running `acres ingest`" in ran.stderr
    assert len(ran.stderr.splitlines()) == 1


def test_a_brief_lock_is_waited_for(db):
    script = "import duckdb, sys, time; held = duckdb.connect(sys.argv[1]); print(flush=True); time.sleep(0.5)"
    with subprocess.Popen([sys.executable, "-c", script, db], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with open_database(db, wait=60) as connection:
            assert format_version(connection) == CURRENT


def test_help_imports_nothing_heavy():
    script = "import sys, acres_db.cli as cli; cli.main(['--help'], standalone_mode=False); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"duckdb", "numpy", "pandas", "lxml", "sqlglot", "datasette"} & set(modules)
