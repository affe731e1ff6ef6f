import logging
import os
from contextlib import closing
from datetime import date, timedelta

import pytest
from replay_server import Reply

from acres_db.errors import AcresError
from acres_db.etl.pubmed import search
from acres_db.etl.pubmed.client import RETRY_WAITS, Client, Settings

KEY = "0123456789abcdef0123456789abcdef0123"
TRIES = len(RETRY_WAITS) + 1
FAULTS = {
    "throttled": (Reply(f'{{"error":"API rate limit exceeded","api-key":"{KEY}"}}', 429), "limiting the rate"),
    "throttled in a 200": (Reply(f'{{"error":"API rate limit exceeded","api-key":"{KEY}"}}'), "limiting the rate"),
    "outage": (Reply("", 502), "HTTP 502"),
    "error in a 200": (Reply(f"<eFetchResult><ERROR>Backend failed for {KEY}</ERROR></eFetchResult>"), "Backend"),
    "web page": (Reply("<!DOCTYPE html><html><body>Down for maintenance</body></html>"), "web page"),
    "empty body": (Reply(""), "its reply"),
    "cut short": (lambda body: Reply(body[:-30]), "cut short"),
    "dropped in mid-reply": (lambda body: Reply(body[:50], headers={"Content-Length": len(body)}), "connection"),
    "hung up": (lambda body: None, "connection"),
}


def list_all(query="zorvastatin"):
    with closing(Client(Settings.from_environment(), print)) as client:
        return search.list_all(client, query, search.first_page(client, query), date(2020, 1, 1))


def test_pubmed_is_switched_off_for_every_test_without_a_server():
    assert os.environ["ACRES_EUTILS_URL"] == "off"
    with pytest.raises(AcresError, match="set to off"):
        Settings.from_environment()


@pytest.mark.parametrize("utility", ["esearch", "efetch"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(acres, pubmed, column, utility, fault):
    pubmed.add([1, 2])
    pubmed.faults[utility] += [FAULTS[fault][0]] * 2
    assert acres("fetch", "zorvastatin").exit_code == 0
    assert column() == [1, 2]


@pytest.mark.parametrize("utility", ["esearch", "efetch"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_is_an_error_that_hides_the_key(acres, pubmed, monkeypatch, caplog, utility, fault):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    reply, cause = FAULTS[fault]
    pubmed.add([1, 2])
    pubmed.faults[utility] += [reply] * TRIES
    result = acres("fetch", "zorvastatin")
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
    assert KEY not in result.output + caplog.text + "".join(path for path, _ in pubmed.requests)


def test_requests_say_who_sends_them(acres, pubmed, monkeypatch, db):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    pubmed.add([1])
    acres("fetch", "zorvastatin", "--email", "me@example.org")
    assert {(form["tool"], form["email"], form["api_key"]) for _, form in pubmed.requests} == {
        ("acres-db", "me@example.org", KEY)
    }
    assert KEY not in repr(Settings.from_environment())
    assert KEY.encode() not in db.read_bytes()


def test_a_wrong_key_is_named_and_not_retried(acres, pubmed, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    pubmed.faults["esearch"].append(Reply(f'{{"error":"API key invalid","api-key":"{KEY}"}}', 400))
    result = acres("fetch", "zorvastatin")
    assert "does not accept the key in NCBI_API_KEY" in result.stderr
    assert len(pubmed.requests) == 1


@pytest.mark.parametrize(("key", "a_second"), [("", 3), (KEY, 10)])
def test_requests_keep_to_the_rate_limit(pubmed, waits, monkeypatch, key, a_second):
    monkeypatch.setenv("NCBI_API_KEY", key)
    pubmed.add(range(1, 6))
    pubmed.page_size = 1
    assert len(list_all().pmids) == 5
    assert len(waits) == 5
    assert all(1 / a_second < wait < 1.2 / a_second for wait in waits[1:])


def test_retry_after_is_obeyed(pubmed, waits):
    pubmed.faults["esearch"].append(Reply("", 429, {"Retry-After": "30"}))
    list_all()
    assert waits == [0, 30]


def test_a_search_past_the_cap_is_split_on_dates(pubmed):
    for day in range(25):
        pubmed.add(range(day * 1000 + 1, day * 1000 + 1001), edat=date(2010, 1, 1) + timedelta(days=day), xml="")
    hits = list_all()
    assert hits.pmids == set(range(1, 25_001))
    assert hits.shortfall == 0


def test_one_day_past_the_cap_is_a_shortfall(pubmed):
    pubmed.add(range(1, 10_101), xml="")
    assert list_all().shortfall == 101


def test_recorded_searches(shared_data):
    replies = shared_data / "inputs" / "eutils-replies"
    large = search.parse_hits((replies / "esearch2.xml").read_bytes())
    assert (large.count, len(large.pmids)) == (42249, 100)
    nothing = search.parse_hits((replies / "esearch8.xml").read_bytes())
    assert (nothing.count, nothing.warnings) == (0, ("PubMed does not know the term: abcXYZ",))


@pytest.mark.parametrize("utility", ["esearch", "efetch"])
@pytest.mark.parametrize("name", ["epost2.xml", "epost3.xml", "esummary8.xml", "pubmed3.html", "espell.xml"])
def test_recorded_wrong_replies_are_errors(acres, pubmed, shared_data, utility, name):
    pubmed.add([1])
    pubmed.faults[utility] += [Reply((shared_data / "inputs" / "eutils-replies" / name).read_bytes())] * TRIES
    result = acres("fetch", "zorvastatin")
    assert result.exit_code == 1
    assert f"PubMed failed {TRIES} times" in result.stderr


def test_a_recorded_record_is_stored(acres, pubmed, shared_data, column):
    pubmed.faults["efetch"].append(Reply((shared_data / "inputs" / "efetch-xml" / "pubmed-29768149.xml").read_bytes()))
    assert acres("fetch", "--pmid", 29768149).exit_code == 0
    assert column("SELECT doi FROM articles") == ["10.1056/nejmoa1715274"]
