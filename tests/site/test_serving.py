import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from builders import result, trial
from lxml import html
from site_helpers import Visitor, load, running, texts

import acres_db
from acres_db.errors import AcresError
from acres_db.etl.database import open_database
from acres_db.site import live
from acres_db.site.live import LiveSnapshot


def corrections(db):
    return list(acres_db.query("SELECT action FROM corrections", db=db)["action"])


@contextmanager
def locked(db):
    script = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", script, db], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield


def test_a_correction_reaches_every_page_with_no_new_snapshot(reviewer, sample_db):
    address, form = reviewer.correction_form(1)
    reply = reviewer.post(address, form | {"action": "edit", "treatment_events": "100", "reviewer": "Zoë; Bell"})
    page = html.fromstring(reply.text)
    assert texts(page, "needed")[0] == "NNT 11" and "Corrected by Zoë; Bell" in reply.text
    assert reviewer.get("/rank.json?treatment=bisoprolol").json()[0]["nnt"] == 11
    assert "NNT 11" in reviewer.get("/question/1").text
    assert reviewer.correction_form(2)[1]["reviewer"] == "Zoë; Bell"
    assert reviewer.snapshot.is_current and LiveSnapshot(sample_db).is_current
    patched = reviewer.get("/download/comparisons.json").json()
    load(sample_db)
    sample_db.touch()
    reviewer.snapshot.refresh()
    assert reviewer.get("/download/comparisons.json").json() == patched


def test_reject_restore_and_add_from_the_page(reviewer, sample_db):
    address, form = reviewer.form("/trial/2")
    assert "Rejected results" in reviewer.post(address, form | {"action": "reject"}).text
    assert reviewer.get("/rank.json?treatment=carvedilol").json() == []
    address, form = reviewer.form("/trial/2")
    assert "Confirmed by" in reviewer.post(address, form | {"action": "confirm"}).text
    address, form = reviewer.form("/trial/2/correct")
    form |= {"action": "add", "sentence": "Follow-up lasted 2 years.", "outcome": "cough", "polarity": "bad"}
    reply = reviewer.post(address, form | {"treatment_percent": "6", "comparator_percent": "2"})
    assert "For every 25 people given carvedilol rather than placebo, one more had cough" in reply.text


def test_a_mistake_in_the_form_is_named_and_what_was_typed_is_kept(reviewer):
    address, form = reviewer.correction_form(1)
    reply = reviewer.post(address, form | {"action": "edit", "treatment_events": "5000", "note": "see table 2"})
    assert reply.status_code == 400 and "more events (5,000) than its total" in reply.text
    assert 'value="5000"' in reply.text and 'value="see table 2"' in reply.text
    assert reviewer.snapshot.is_current


def test_a_locked_database_is_reported_and_the_form_can_be_sent_again(reviewer, sample_db):
    address, form = reviewer.correction_form(1)
    with locked(sample_db):
        reply = reviewer.post(address, form | {"action": "edit", "treatment_events": "100"})
        assert reply.status_code == 503 and "is locked" in reply.text
        assert reviewer.get("/rank").status_code == 200
    again = dict(html.fromstring(reply.text).forms[0].form_values())
    assert "one fewer died" in reviewer.post(address, again | {"action": "edit"}).text
    assert list(acres_db.query("SELECT treatment_events FROM corrections", db=sample_db)["treatment_events"]) == [100]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "elsewhere.example:8001"},
        {"host": "127.0.0.1.elsewhere.example"},
        {"origin": "https://elsewhere.example"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_a_write_from_another_site_is_refused(reviewer, sample_db, headers):
    address, form = reviewer.form("/trial/1")
    assert reviewer.post(address, form | {"action": "reject"}, headers=headers).status_code == 403
    assert corrections(sample_db) == []


def test_a_write_needs_the_token_with_or_without_cookies(reviewer, sample_db):
    address, form = reviewer.form("/trial/1")
    form |= {"action": "reject", "question": "Does aspirin work?"}
    assert reviewer.post(address, form | {"csrftoken": "guess"}).status_code == 403
    for path in (address, "/ask"):
        reviewer.client.cookies.clear()
        assert reviewer.post(path, form).status_code == 403
    assert reviewer.get(address, params=form).status_code == 200
    assert corrections(sample_db) == []


def test_reading_under_another_name_and_framing_are_refused(reader):
    assert reader.get("/", headers={"host": "elsewhere.example"}).status_code == 403
    assert reader.get("/", headers={"host": "localhost:8001"}).headers["x-frame-options"] == "DENY"


def test_an_oversized_form_is_refused(reader):
    assert reader.post("/ask", {"question": "x" * 1_100_000}).status_code == 413


def test_asking_from_the_page(reviewer):
    address, form = reviewer.form("/questions")
    reply = reviewer.post(address, form | {"question": "Does aspirin prevent myocardial infarction in angina?"})
    assert reply.url.path == "/question/2" and "../trial/4" in reply.text
    assert "Does aspirin prevent" in reviewer.get("/").text
    assert "has not changed" in reviewer.post(*reviewer.form("/question/2")).text
    assert reviewer.post(address, form | {"question": "?"}).status_code == 400


def test_a_correction_made_while_a_snapshot_is_being_built_is_kept(reviewer, sample_db, monkeypatch):
    load(sample_db, trial(11, treatment="nebivolol"))
    address, form = reviewer.correction_form(1)
    build = live.build_snapshot

    def build_slowly(*arguments, **options):
        reviewer.post(address, form | {"action": "edit", "treatment_events": "100"})
        build(*arguments, **options)

    monkeypatch.setattr(live, "build_snapshot", build_slowly)
    reviewer.snapshot.refresh()
    assert {row["pmid"]: row["nnt"] for row in reviewer.get("/rank.json").json()}.items() >= {1: 11, 11: 5}.items()
    assert reviewer.snapshot.is_current


def test_a_retraction_loaded_after_a_question_reaches_its_answer(reviewer, sample_db):
    def cited():
        return {row["pmid"] for row in reviewer.get("/download/findings.json").json() if not row["note"]}

    assert 2 in cited()
    retracted = ("Randomized Controlled Trial", "Retracted Publication")
    load(sample_db, trial(2, treatment="carvedilol", publication_types=retracted))
    reviewer.snapshot.refresh()
    assert 2 not in cited()


def test_a_database_in_a_folder_with_an_awkward_name(sample_db, tmp_path):
    folder = tmp_path / "trials #2 (100%25 é)"
    folder.mkdir()
    visitor = Visitor(sample_db.rename(folder / "my trials.duckdb"))
    assert len(visitor.get("/download/articles.json").json()) == 10
    visitor.close()


def test_a_snapshot_is_reused_until_the_database_changes(sample_db):
    LiveSnapshot(sample_db).prepare()
    assert LiveSnapshot(sample_db).is_current
    load(sample_db, trial(11))
    assert not LiveSnapshot(sample_db).is_current
    with locked(sample_db):
        LiveSnapshot(sample_db).prepare()  # the older snapshot is served meanwhile


def test_a_damaged_snapshot_is_replaced(sample_db):
    snapshot = LiveSnapshot(sample_db)
    snapshot.prepare()
    snapshot.path.write_bytes(b"not a database" * 100)
    LiveSnapshot(sample_db).prepare()
    assert LiveSnapshot(sample_db).is_current
    assert [file.name for file in snapshot.folder.iterdir()] == ["evidence.db"]


def test_a_broken_link_between_tables_is_reported(sample_db):
    with open_database(sample_db, write=True) as connection:
        connection.execute("DELETE FROM outcomes WHERE article_id = 2")
    with pytest.raises(AcresError, match="results points to a row of outcomes"):
        LiveSnapshot(sample_db).prepare()


def test_the_server_follows_the_database_without_a_restart(sample_db):
    with running("-m", "acres_db", "serve", "--port", 0, "--db", sample_db) as address:
        client = httpx.Client(base_url=address, trust_env=False)
        assert client.get("/trial/11").status_code == 404
        load(sample_db, trial(11, result("death", (5, 100), (30, 100))))
        deadline = time.monotonic() + 60
        while client.get("/trial/11").status_code == 404 and time.monotonic() < deadline:
            assert client.get("/rank").status_code == 200
            time.sleep(0.2)
        assert "For every 4 people" in client.get("/trial/11").text
        assert client.get("/evidence/articles.json").json()["filtered_table_rows_count"] == 11


def test_a_missing_database_and_a_busy_port_get_one_message(acres, tmp_path):
    reply = acres("serve", "--port", 0, "--db", tmp_path / "absent.duckdb")
    assert reply.exit_code == 1 and "There is no database" in reply.stderr
    assert not (tmp_path / "absent.duckdb.site").exists()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in acres("serve", "--port", taken.getsockname()[1]).stderr
