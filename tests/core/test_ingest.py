import gzip
import subprocess
import sys

import duckdb
import pytest
from nbib_files import all_rows, other_record, trial_record, write_records

import acres_db
from acres_db.article import Article
from acres_db.etl.ingest import ingest_records


def stored_pmids(db):
    return list(acres_db.query("SELECT pmid FROM articles ORDER BY pmid", db=db)["pmid"])


def test_a_folder_is_loaded_and_its_other_files_are_named(acres, db, tmp_path):
    folder = tmp_path / "search"
    folder.mkdir()
    write_records(folder / "a.nbib", [1, 2])
    (folder / "SOURCE.md").write_text("# Where these came from\n")
    ran = acres("ingest", folder)
    assert (ran.exit_code, ran.stdout) == (0, "2 read, 2 stored, 0 replaced, 0 without abstract, 0 rejected\n")
    assert "SOURCE.md" in ran.stderr
    assert stored_pmids(db) == [1, 2]


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n" + bytes(100)], ids=["missing", "empty", "foreign"])
def test_a_bad_file_gets_one_message_and_no_database(acres, tmp_path, content):
    path = tmp_path / "records.xml"
    if content is not None:
        path.write_bytes(content)
    ran = acres("ingest", path, "--db", tmp_path / "new.duckdb")
    assert (ran.exit_code, len(ran.stderr.splitlines())) == (1, 1)
    assert "records.xml" in ran.stderr
    assert not (tmp_path / "new.duckdb").exists()


def test_a_truncated_file_fails_but_its_whole_records_are_kept(acres, db, tmp_path):
    record = "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><ArticleTitle>T</ArticleTitle></Article>"
    text = "".join(record.format(pmid) + "</MedlineCitation></PubmedArticle>" for pmid in (1, 2)) + record.format(3)
    path = tmp_path / "cut.xml.gz"
    path.write_bytes(gzip.compress(f"<PubmedArticleSet>{text}".encode()))
    ran = acres("ingest", path)
    assert ran.exit_code == 1
    assert "cut.xml.gz" in ran.stderr
    assert ran.stdout.startswith("2 read, 2 stored")
    assert stored_pmids(db) == [1, 2]


@pytest.mark.parametrize(("only", "workers", "kept"), [("trials", 1, [1, 4]), ("evidence", 2, [1, 2, 4])])
def test_only_keeps_its_kinds_and_retraction_notices(db, tmp_path, only, workers, kept):
    (tmp_path / "1.nbib").write_text(trial_record(1) + other_record(2, "Systematic Review") + other_record(3))
    (tmp_path / "2.nbib").write_text(other_record(4, "Retraction of Publication", "ROF - J. 2020. PMID: 1\n"))
    tally = acres_db.ingest(tmp_path / "1.nbib", tmp_path / "2.nbib", db=db, only=only, workers=workers)
    assert stored_pmids(db) == kept
    assert tally["filtered_out"].item() == 4 - len(kept)
    assert list(acres_db.query("SELECT pmid FROM articles WHERE retracted", db=db)["pmid"]) == [1]


def test_only_still_revises_a_stored_article_that_proves_not_to_be_a_trial(db, tmp_path):
    (tmp_path / "revised.nbib").write_text(other_record(1, "Meta-Analysis"))
    acres_db.ingest(write_records(tmp_path / "a.nbib", [1]), tmp_path / "revised.nbib", db=db, only="trials", workers=1)
    assert list(acres_db.query("SELECT design FROM articles", db=db)["design"]) == ["meta-analysis"]


def test_reextract_gives_the_rows_of_a_fresh_ingest(acres, db, tmp_path):
    acres("ingest", write_records(tmp_path / "a.nbib", range(1, 6)))
    before = all_rows(db)
    assert "up to date" in acres("reextract").stdout
    assert acres("reextract", "--all").stdout == "5 extracted again\n"
    assert all_rows(db) == before


def test_workers_give_the_same_rows_and_need_no_main_guard(db, tmp_path):
    records = write_records(tmp_path / "a.nbib", range(1, 260), trial_every=4)
    script = tmp_path / "script.py"
    script.write_text("import acres_db\nacres_db.ingest('a.nbib', db='shared.duckdb', workers=2)\n")
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True, timeout=300)
    acres_db.ingest(records, db=db, workers=1)
    assert all_rows(tmp_path / "shared.duckdb") == all_rows(db)


def test_a_retraction_reaches_the_saved_answers(acres, db, tmp_path):
    acres("ingest", write_records(tmp_path / "a.nbib", [5]))
    acres("ask", "Does aspirin reduce mortality in pneumonia?")
    included = "SELECT pmid FROM question_articles WHERE included"
    assert list(acres_db.query(included, db=db)["pmid"]) == [5]
    (tmp_path / "b.nbib").write_text(other_record(6, "Retraction of Publication", "ROF - J. 2020. PMID: 5\n"))
    assert "Changed in question" in acres("ingest", tmp_path / "b.nbib").stderr
    assert acres_db.query(included, db=db).empty


def test_answers_are_refreshed_by_the_next_run_if_this_one_is_stopped(acres, db, tmp_path, monkeypatch):
    acres("ingest", write_records(tmp_path / "a.nbib", [5]))
    acres("ask", "Does aspirin reduce mortality in pneumonia?")
    (tmp_path / "b.nbib").write_text(trial_record(5).replace("and 20 of", "and 60 of"))
    with monkeypatch.context() as patch:
        patch.setattr("acres_db.etl.ingest.refresh_answers", lambda *_: None)
        acres("ingest", tmp_path / "b.nbib")
    again = acres("ingest", tmp_path / "b.nbib")
    assert "1 unchanged" in again.stdout
    assert "Changed in question" in again.stderr


def test_only_loading_is_held_to_a_fixed_amount_of_memory(connection):
    limit = "SELECT current_setting('memory_limit')"
    ingest_records(connection, [Article("Thoughts on ward rounds", pmid=1)], workers=1)
    assert connection.execute(limit).fetchall() == duckdb.connect().execute(limit).fetchall()
