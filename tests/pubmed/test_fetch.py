import json

import pytest
from input_samples import ABSTRACT, write, xml_record, xml_set
from replay_server import Reply

import acres_db


def test_a_search_is_stored_and_saved(acres, pubmed, column):
    pubmed.add([1, 2, 3])
    pubmed.add([4], terms=("other",))
    result = acres("fetch", "zorvastatin")
    assert "PubMed finds 3 records" in result.stderr
    assert "zorvastatin[All Fields]" in result.stderr
    assert "3 read, 3 stored" in result.stdout
    assert column() == [1, 2, 3]
    [saved] = json.loads(acres("update", "--list", "--format", "json").stdout)
    assert (saved["query"], saved["found"], saved["completed_on"]) == ("zorvastatin", 3, saved["saved_on"])


def test_no_results_is_said_with_pubmeds_reason(acres, pubmed):
    reply = "<eSearchResult><Count>0</Count><ErrorList><PhraseNotFound>zzz</PhraseNotFound></ErrorList></eSearchResult>"
    pubmed.faults["esearch"].append(Reply(reply))
    result = acres("fetch", "zzz")
    assert result.exit_code == 0
    assert "does not know the term: zzz" in result.stderr


@pytest.mark.parametrize("arguments", [["1", "2", "3"], ["1,2", "--pmid", "3"], ["PMID: 1", "2.0", "3"]])
def test_pmids_as_people_type_them(acres, pubmed, column, arguments):
    pubmed.add([1, 2, 3, 4])
    assert acres("fetch", "--pmid", *arguments).exit_code == 0
    assert column() == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either"),
        ([" "], "Give either"),
        (["x", "--missing"], "Give either"),
        (["--pmid", "x1"], "not a PMID"),
    ],
)
def test_a_wrong_request_sends_nothing(acres, pubmed, arguments, message):
    result = acres("fetch", *arguments)
    assert (result.exit_code, pubmed.requests) == (1, [])
    assert message in result.stderr


def test_an_unknown_pmid_is_named_and_the_rest_stored(acres, pubmed, column):
    pubmed.add([1])
    result = acres("fetch", "--pmid", 1, 7)
    assert result.exit_code == 1
    assert "PubMed has no record with PMID 7." in result.stderr
    assert column() == [1]


def test_a_short_batch_is_asked_for_again(acres, pubmed, column):
    pubmed.add([1, 2, 3])
    pubmed.faults["efetch"] += [Reply(xml_set(xml_record(2), xml_record(99))), Reply(xml_set())]
    assert acres("fetch", "zorvastatin").exit_code == 0
    assert column() == [1, 2, 3]
    assert pubmed.downloaded() == [1, 2, 3, 1, 3, 1, 3]


def test_a_record_that_never_comes_fails_the_run(acres, pubmed, column):
    pubmed.add([1, 2, 3])
    pubmed.add([4], xml=xml_record(4, "Salt & water"))
    pubmed.withheld = {2}
    result = acres("fetch", "zorvastatin")
    assert result.exit_code == 1
    assert "did not send a usable record for PMIDs 2, 4" in result.stderr
    assert "(PMID 4): its XML is malformed" in result.stderr
    assert column() == [1, 3]
    assert column("SELECT completed_on FROM searches") == [None]


def test_fewer_pmids_than_the_count_fails_the_run(acres, pubmed, column):
    pubmed.add([1, 2])
    pubmed.faults["esearch"].append(lambda body: Reply(body.replace("<Count>2", "<Count>5")))
    result = acres("fetch", "zorvastatin")
    assert result.exit_code == 1
    assert "counted 5 records for 'zorvastatin' but listed only 2" in result.stderr
    assert column() == [1, 2]


@pytest.mark.parametrize("arguments", [["zorvastatin"], ["--pmid", *range(1, 251)]])
def test_a_stopped_run_goes_on_where_it_stopped(acres, pubmed, column, arguments):
    pubmed.add(range(1, 251))
    pubmed.faults["efetch"] += [None] + [Reply("", 503)] * 6
    assert acres("fetch", *arguments, "--workers", 1).exit_code == 1
    assert len(column()) == 200
    pubmed.requests.clear()
    assert acres("fetch", *arguments).exit_code == 0
    assert pubmed.downloaded() == list(range(201, 251))
    assert len(column()) == 250


def test_missing_fills_in_citations(acres, pubmed, column, tmp_path):
    pubmed.add([1, 2])
    result = acres("ingest", write(tmp_path, "PMID,Title\n1,First\n2,Second\n3,Gone\n"))
    assert "acres fetch --missing" in result.stderr
    assert pubmed.requests == []
    result = acres("fetch", "--missing")
    assert result.exit_code == 0
    assert "no record with PMID 3" in result.stderr
    assert column("SELECT abstract FROM articles ORDER BY pmid") == [ABSTRACT, ABSTRACT, ""]


def test_pmids_from_a_file(acres, pubmed, column, tmp_path):
    pubmed.add([1, 2, 3])
    result = acres("fetch", "--from", write(tmp_path, "PMID\n1\n3\nsee notes\n"))
    assert "line 4: 'see notes' is not a PMID" in result.stderr
    assert column() == [1, 3]


def test_count_limit_and_no_save(acres, pubmed, column):
    pubmed.add([1, 2, 3])
    assert acres("fetch", "zorvastatin", "--count").stdout == "3\n"
    assert "more than the limit of 2" in acres("fetch", "zorvastatin", "--max-records", 2).stderr
    assert pubmed.downloaded() == []
    acres("fetch", "zorvastatin", "--no-save")
    assert (column(), column("SELECT query FROM searches")) == ([1, 2, 3], [])


def test_python_api(pubmed, db):
    pubmed.add([1, 2])
    assert acres_db.fetch(pmids=1, db=db)["stored"].item() == 1
    assert acres_db.fetch("zorvastatin", db=db)["stored"].item() == 1
    assert list(acres_db.searches(db=db)["query"]) == ["zorvastatin"]
    with pytest.raises(acres_db.AcresError, match="PMID 7"):
        acres_db.fetch(pmids=[7], db=db)
