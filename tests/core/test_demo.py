import pytest

import acres_db


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return acres_db.demo(tmp_path_factory.mktemp("demo") / "demo.duckdb")


@pytest.mark.parametrize(
    ("treatment", "nnt"),
    [("spironolactone", 9), ("bisoprolol", 19), ("ramipril", 27), ("icosapent ethyl", 21), ("dapagliflozin", 21)],
)
def test_the_demo_gives_the_published_nnts(demo, treatment, nnt):
    assert nnt in list(acres_db.query("rank_by_nnt", treatment=treatment, db=demo)["nnt"])


def test_the_demo_is_marked_as_paraphrase_and_can_be_built_again(demo):
    titles = acres_db.query("SELECT title FROM articles", db=acres_db.demo(demo))["title"]
    assert [title.endswith("[paraphrase]") for title in titles] == [True] * 12


def test_the_demo_refuses_a_database_with_other_articles(acres, db, tmp_path):
    (tmp_path / "real.nbib").write_text("PMID- 10023943\nTI  - The real record.\n")
    acres("ingest", tmp_path / "real.nbib")
    assert "database of its own" in acres("demo", "--no-serve").stderr
    assert list(acres_db.query("SELECT title FROM articles", db=db)["title"]) == ["The real record."]
