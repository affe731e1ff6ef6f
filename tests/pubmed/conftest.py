import pytest
from replay_server import ReplayServer

from acres_db.etl.database import open_database
from acres_db.etl.pubmed import client


@pytest.fixture
def waits(monkeypatch):
    """The client's pauses, which pass on a clock of their own and so take no time."""
    taken = []
    monkeypatch.setattr(client, "sleep", taken.append)
    monkeypatch.setattr(client, "monotonic", lambda: sum(taken))
    return taken


@pytest.fixture
def pubmed(monkeypatch, waits):
    with ReplayServer() as server:
        monkeypatch.setenv("ACRES_EUTILS_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def column(db):
    def select(sql="SELECT pmid FROM articles ORDER BY 1"):
        with open_database(db) as connection:
            return [value for (value,) in connection.execute(sql).fetchall()]

    return select
