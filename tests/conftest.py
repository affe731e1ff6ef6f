import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from acres_db.cli import main
from acres_db.etl.database import open_database

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# No test, nor any process that it starts, may reach PubMed or see the user's key.
os.environ["ACRES_EUTILS_URL"] = "off"
for _name in ("NCBI_API_KEY", "NCBI_EMAIL"):
    os.environ.pop(_name, None)


@pytest.fixture(autouse=True)
def _no_default_database(monkeypatch):
    monkeypatch.delenv("ACRES_DB", raising=False)


@pytest.fixture(scope="session")
def _empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "evidence.duckdb"
    with open_database(path, create=True):
        pass
    return path.read_bytes()


@pytest.fixture
def db(tmp_path, _empty_database):
    """The path of a database with no articles."""
    path = tmp_path / "evidence.duckdb"
    path.write_bytes(_empty_database)
    return path


@pytest.fixture
def connection(db):
    """A writable connection to `db`. It locks the file, so do not use it together with `acres`."""
    with open_database(db, write=True) as opened:
        yield opened


@pytest.fixture
def acres(db):
    """Run a command on `db`. An exception that a user would see as a traceback fails the test."""

    def run(*arguments, **options):
        arguments = [str(argument) for argument in arguments]
        database = [] if "--db" in arguments else ["--db", str(db)]
        return CliRunner().invoke(main, arguments + database, catch_exceptions=False, **options)

    return run


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED_DATA
