import json
from datetime import UTC, datetime

import pytest
from input_samples import write, xml_record, xml_set
from replay_server import Reply

import acres_db
from acres_db.etl.pubmed.updating import RETRACTED

TODAY = datetime.now(UTC).date()
RCT = "<PublicationTypeList><PublicationType>Randomized Controlled Trial</PublicationType></PublicationTypeList>"
RETRACTION = '<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"/></CommentsCorrectionsList>'


def retract(pubmed, pmid, terms=()):
    xml = pubmed.entries[pmid].xml.replace("</Article>", f"</Article>{RETRACTION}")
    pubmed.add([pmid], xml=xml, terms=(RETRACTED, *terms), mdat=TODAY)


def test_only_what_is_new_or_revised_is_downloaded(acres, pubmed, column):
    pubmed.add([1, 2, 3])
    acres("fetch", "zorvastatin")
    pubmed.add([2], xml=xml_record(2, "Corrected"), mdat=TODAY)
    pubmed.add([4])
    pubmed.requests.clear()
    result = acres("update")
    assert result.exit_code == 0
    assert "2 read, 1 stored, 1 replaced" in result.stdout
    assert pubmed.downloaded() == [2, 4]
    assert column("SELECT title FROM articles ORDER BY pmid") == ["Trial 1", "Corrected", "Trial 3", "Trial 4"]


def test_retractions_reach_articles_however_they_were_loaded(acres, pubmed, column, tmp_path):
    pubmed.add([1, 5])
    pubmed.add([2, 3, 4], terms=())
    acres("fetch", "zorvastatin")
    acres("fetch", "--pmid", 2)
    acres("ingest", write(tmp_path, xml_set(xml_record(3, "Trial 3"))))
    retract(pubmed, 1, ["zorvastatin"])
    for pmid in (2, 3, 4):
        retract(pubmed, pmid)
    assert "Retracted: PMID 3, Trial 3" in acres("update").stdout
    assert column("SELECT pmid FROM articles WHERE retracted ORDER BY 1") == [1, 2, 3]
    assert column() == [1, 2, 3, 5]
    assert "Retracted" not in acres("update").stdout


def test_a_record_gone_from_pubmed_is_reported_and_kept(acres, pubmed, column):
    pubmed.add([1, 2])
    acres("fetch", "zorvastatin")
    del pubmed.entries[2]
    assert "No longer in PubMed, but kept: PMID 2" in acres("update").stdout
    assert column() == [1, 2]


@pytest.fixture
def question(acres, pubmed):
    """A saved question whose answer rests on PMID 1."""
    abstract = (
        "We randomised 2000 patients with heart failure to spironolactone or placebo. Mortality was significantly "
        "lower with spironolactone than with placebo (10% vs 20%, P&lt;0.001). Spironolactone reduced mortality."
    )
    pubmed.add([1], xml=xml_record(1, "Spironolactone in heart failure: a randomised trial", abstract, article=RCT))
    acres("fetch", "zorvastatin")
    question = "Does spironolactone reduce mortality in heart failure?"
    assert json.loads(acres("ask", question, "--format", "json").stdout)["recommendations"]
    return question


def test_a_fetch_leaves_no_answer_on_a_retracted_article(acres, pubmed, question, column):
    retract(pubmed, 1)
    assert "Changed in question" in acres("fetch", "--pmid", 1).output
    assert column("SELECT pmid FROM question_articles WHERE included") == []


def test_a_changed_answer_is_named(acres, pubmed, question):
    assert "No saved answer changed." in acres("update").stdout
    retract(pubmed, 1, ["zorvastatin"])
    retraction, answer = json.loads(acres("update", "--format", "json").stdout)["changes"]
    assert (retraction["kind"], retraction["id"]) == ("retracted", 1)
    assert (answer["kind"], answer["subject"]) == ("answer", question)
    assert answer["details"]


def test_an_update_that_stops_still_tells_what_changed(pubmed, db):
    pubmed.add([1, 2])
    acres_db.fetch("zorvastatin", db=db)
    retract(pubmed, 1, ["zorvastatin"])
    pubmed.faults["esearch"] += [None, None] + [Reply("", 503)] * 6
    with pytest.raises(acres_db.AcresError, match="stopped early.*HTTP 503") as raised:
        acres_db.update(db=db)
    assert list(raised.value.changes["id"]) == [1]


def test_an_outage_is_not_reported_as_no_change(acres, pubmed):
    pubmed.add([1])
    acres("fetch", "zorvastatin")
    pubmed.faults["esearch"] += [Reply("<html>Busy</html>")] * 6
    result = acres("update")
    assert result.exit_code == 1
    assert "No saved answer changed" not in result.output


def test_all_downloads_articles_from_files_too(acres, pubmed, column, tmp_path):
    pubmed.add([1])
    acres("ingest", write(tmp_path, xml_set(xml_record(1, "Old"))))
    acres("update")
    assert column("SELECT title FROM articles") == ["Old"]
    acres("update", "--all")
    assert column("SELECT title FROM articles") == ["Trial 1"]


def test_a_forgotten_search_keeps_its_articles(acres, pubmed, column):
    pubmed.add([1])
    acres("fetch", "zorvastatin")
    acres("fetch", " zorvastatin ")
    assert column("SELECT search_id FROM searches") == [1]
    assert acres("update", "--forget", 1).exit_code == 0
    assert "no saved search 1" in acres("update", "--forget", 1).stderr
    pubmed.add([2])
    pubmed.requests.clear()
    acres("update")
    assert (column(), pubmed.downloaded()) == ([1], [])
