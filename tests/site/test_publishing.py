import sqlite3
import subprocess
import zipfile
from contextlib import closing
from dataclasses import replace

import httpx
import pytest
from builders import result, store, trial
from site_helpers import QUESTION, decide, running

import acres_db
from acres_db.analysis import appraised
from acres_db.article import Section
from acres_db.etl.database import open_database
from acres_db.etl.questions.asking import ask
from acres_db.etl.ranking import refresh_cache
from acres_db.text.document import Document
from acres_db.text.sentences import split_sentences

# Stock Datasette, with acres_db made impossible to import.
DATASETTE = "import sys; sys.modules['acres_db'] = None; from datasette.cli import cli; cli()"
BACKGROUND = " Zebrafinch keepers first noticed the problem, which has been debated for many years since then." * 2


def with_background(analysis):
    article = analysis.document.article
    longer = replace(article, sections=(Section(None, article.abstract + BACKGROUND),))
    return appraised(Document(longer), analysis.design, analysis.report)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Article 2 is nearly all results, and the question's summaries quote the rest of it."""
    path = tmp_path_factory.mktemp("source") / "evidence.duckdb"
    results = [result(outcome, (10 + at, 100), (30, 100)) for at, outcome in enumerate(("death", "stroke", "gout"))]
    with open_database(path, create=True) as connection:
        store(connection, with_background(trial(1)), trial(2, *results, treatment="carvedilol", follow_up=None))
        for which in range(3):
            decide(connection, "confirm", 2, which, reviewer="Secret Name")
        connection.execute("UPDATE corrections SET note = 'private remark'")
        connection.execute("CREATE TABLE my_copy AS SELECT abstract FROM articles")
        ask(connection, QUESTION)
        refresh_cache(connection)
    return path


@pytest.fixture(scope="module")
def published(source, tmp_path_factory):
    return acres_db.publish(tmp_path_factory.mktemp("published") / "site", db=source)


def every_byte(folder):
    parts = []
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        parts.append(file.read_bytes())
        if file.suffix in (".docx", ".xlsx"):
            with zipfile.ZipFile(file) as archive:
                parts += map(archive.read, archive.namelist())
    return b"\n".join(parts)


def test_no_file_holds_more_than_half_of_an_abstract(source, published):
    content = every_byte(published)
    for abstract in acres_db.query("SELECT abstract FROM articles", db=source)["abstract"]:
        quoted = sum(len(one.text) for one in split_sentences(abstract) if one.text.encode() in content)
        assert 0 < quoted <= len(abstract) / 2


def test_the_search_index_knows_no_word_that_is_only_in_an_abstract(published):
    with closing(sqlite3.connect(published / "evidence.db")) as snapshot:
        count = "SELECT count(*) FROM articles_fts WHERE articles_fts MATCH ?"
        assert snapshot.execute(count, ["zebrafinch OR randomly"]).fetchone() == (0,)
        assert snapshot.execute(count, ["gout"]).fetchone() == (1,)
        assert snapshot.execute("PRAGMA freelist_count").fetchone() == (0,)


def test_reviewers_names_and_notes_stay_private(published):
    content = every_byte(published)
    assert b"Secret Name" not in content and b"private remark" not in content


def test_publishing_leaves_the_database_and_its_figures_as_they_were(source, published):
    sql = "SELECT pmid, outcome, nnt FROM ranked_comparisons WHERE hidden_because IS NULL ORDER BY 1, 2"
    with closing(sqlite3.connect(published / "evidence.db")) as snapshot:
        assert snapshot.execute(sql).fetchall() == list(acres_db.query(sql, db=source).itertuples(index=False))
    assert "Zebrafinch" in acres_db.query("SELECT abstract FROM articles WHERE pmid = 1", db=source)["abstract"][0]


@pytest.mark.parametrize("base", ["/", "/under/a/path/"])
def test_datasette_alone_serves_it_read_only(published, base):
    with running(
        "-c", DATASETTE, published, "--port", 0, "--setting", "base_url", base, stdout=subprocess.DEVNULL
    ) as address:
        client = httpx.Client(base_url=address + base, trust_env=False)
        pages = ["", "search?q=carvedilol", "rank", "trial/2", "questions", "question/1", "evidence/comparisons"]
        for path in pages:
            reply = client.get(path)
            assert reply.status_code == 200, path
            assert "National Library of Medicine" in reply.text and "Published on" in reply.text
            assert 'method="post"' not in reply.text
            assert reply.text.count('href="/') == reply.text.count(f'href="{base}')
        assert "Read the sentence in PubMed" in client.get("trial/2").text
        assert client.get("static/answers/question-1.docx").content.startswith(b"PK")
        assert len(client.get("download/comparisons.json").json()) == 4
        assert client.get("-/databases.json").json()[0]["is_mutable"] is False
        assert client.get("trial/2/correct").status_code == 404


def test_publishing_again_replaces_its_own_files_and_keeps_the_users(source, tmp_path):
    folder = acres_db.publish(tmp_path / "site", include_abstracts=True, db=source)
    assert b"Zebrafinch keepers" in (folder / "evidence.db").read_bytes()
    (folder / "Dockerfile").write_text("mine")
    with open_database(tmp_path / "empty.duckdb", create=True):
        pass
    acres_db.publish(folder, db=tmp_path / "empty.duckdb")
    assert b"zebrafinch" not in every_byte(folder).lower() and not list(folder.rglob("question-*"))
    assert (folder / "Dockerfile").read_text() == "mine"


def test_a_folder_with_other_files_is_refused(acres, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    reply = acres("publish", tmp_path)
    assert reply.exit_code == 1 and "new or empty folder" in reply.stderr
    assert (tmp_path / "README.md").read_text() == "mine"
