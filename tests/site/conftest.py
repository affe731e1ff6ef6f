import shutil

import pytest
from builders import store
from site_helpers import QUESTION, Visitor, sample_trials

from acres_db.etl.database import open_database
from acres_db.etl.questions.asking import ask


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample trials and one question. Tests that write use `sample_db`."""
    path = tmp_path_factory.mktemp("sample") / "trials.duckdb"
    with open_database(path, create=True) as connection:
        store(connection, *sample_trials())
        ask(connection, QUESTION)
    return path


@pytest.fixture
def sample_db(sample, db):
    shutil.copyfile(sample, db)
    return db


@pytest.fixture(scope="session")
def reader(sample):
    visitor = Visitor(sample)
    yield visitor
    visitor.close()


@pytest.fixture
def reviewer(sample_db):
    visitor = Visitor(sample_db)
    yield visitor
    visitor.close()
