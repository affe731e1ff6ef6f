from dataclasses import replace

import pytest

from acres_db import analysis
from acres_db.article import Article, Link, Section
from acres_db.etl import ingest, jobs, planning
from acres_db.etl.ingest import ingest_records, outdated_articles, reextract_articles
from acres_db.etl.load import ARTICLE_TABLES
from acres_db.etl.readers import Deletion, Rejected
from acres_db.etl.stored import stored_articles

FULL = Article(
    "Honey for night cough in children: a randomized trial",
    (
        Section("METHODS", "We randomly assigned 200 children with cough to honey (n=100) or placebo (n=100)."),
        Section(None, "Cough persisted in 20 children (20%) given honey and 40 (40%) given placebo. 🍯\x00"),
    ),
    pmid=11,
    doi="10.1000/honey",
    authors=("Okafor N", "Lindqvist Å"),
    year=2020,
    publication_types=("Randomized Controlled Trial",),
    mesh=("Cough",),
    links=(Link("ErratumIn", None),),
    revised="2021-01-01",
)
FROM_RIS = Article(FULL.title.upper() + ".", FULL.sections[:1], doi=FULL.doi, year=2020, journal="Hive", format="ris")
COMPANION_TEXT = (Section("METHODS", "We randomly assigned 80 adults with cough to honey (n=41) or codeine (n=39)."),)
OTHER_TEXT = (Section(None, "Knee surgery waiting lists lengthened across three regions last winter."),)


@pytest.fixture(params=["one batch", "a batch each", "a run each"])
def load(request, connection, monkeypatch):
    """Load records and return the articles. However they are split up, the result must be the same."""
    if request.param == "a batch each":
        monkeypatch.setattr(ingest, "BATCH", 1)
    monkeypatch.setattr(ingest, "refresh_cache", lambda connection: None)

    def run(*records):
        for some in [[record] for record in records] if request.param == "a run each" else [records]:
            assert not ingest_records(connection, some, workers=1).not_analysed
        return articles(connection)

    return run


def articles(connection):
    ids = [row[0] for row in connection.execute("SELECT article_id FROM articles").fetchall()]
    return list(stored_articles(connection, ids).values())


def test_a_record_comes_back_as_it_went_in_and_is_replaced_by_its_revision(load):
    assert load(FULL) == [FULL]
    revised = replace(FULL, sections=FULL.sections[:1], revised="2022-01-01")
    assert load(revised) == [revised]


@pytest.mark.parametrize("doi", [FULL.doi, None])
@pytest.mark.parametrize("order", [1, -1])
def test_copies_from_two_databases_are_one_article_and_the_richer_wins(load, order, doi):
    assert load(*[FULL, replace(FROM_RIS, doi=doi)][::order]) == [replace(FULL, journal="Hive")]


def test_a_poorer_or_older_copy_never_overwrites(load):
    poorer = [
        Article("", pmid=11, format="pmid-list"),
        replace(FULL, sections=(), mesh=()),
        Article(FULL.title, OTHER_TEXT, pmid=11),
        replace(FULL, sections=OTHER_TEXT, format="table"),
        replace(FULL, sections=OTHER_TEXT, revised="2020-06-01"),
    ]
    assert load(FULL, *poorer) == [FULL]


def test_of_two_copies_in_one_format_the_fuller_wins_and_an_edit_replaces(load):
    fuller = replace(FROM_RIS, title=FULL.title, authors=FULL.authors)
    assert load(fuller, FROM_RIS) == [fuller]
    assert load(replace(fuller, sections=COMPANION_TEXT)) == [replace(fuller, sections=COMPANION_TEXT)]


def test_a_cut_abstract_does_not_replace_a_whole_one(load):
    whole = replace(FROM_RIS, sections=FULL.sections, format="table")
    assert [article.abstract for article in load(whole, FROM_RIS)] == [FULL.abstract]


def test_a_record_that_joins_two_stored_copies_leaves_one(load):
    assert load(Article("", pmid=11, format="pmid-list"), FROM_RIS, FULL) == [replace(FULL, journal="Hive")]


def test_different_articles_stay_apart(load):
    records = [
        FULL,
        replace(FULL, pmid=12),
        replace(FROM_RIS, doi="10.1000/other"),
        replace(FROM_RIS, doi=None, year=2015),
        replace(FROM_RIS, title="Another abstract from one conference supplement", sections=OTHER_TEXT),
        replace(FROM_RIS, title="Honey for night cough in adults: a randomized trial", sections=COMPANION_TEXT),
        Article("Reply", authors=("Okafor N",), year=2020, format="ris"),
        Article("Reply", authors=("Brandt K",), year=2020, format="ris"),
        Article("A trial of honey in adults", registry_ids=("UMIN000000001",), year=2020, format="ris"),
        Article("A trial of honey in adults", registry_ids=("UMIN000000002",), year=2020, format="ris"),
        Article("", OTHER_TEXT, format="plain-text"),
        Article("", FULL.sections, format="plain-text"),
    ]
    assert sorted(map(repr, load(*records, *records))) == sorted(map(repr, records))


def test_versions_and_deletions_apply_in_order(load, connection):
    second = replace(FULL, version=2, title="Second version")
    assert load(second, FULL, Deletion(11, 1), Deletion(99)) == [second]
    assert load(Deletion(11, 2), FULL) == [FULL]
    assert load(replace(FULL, year=2021), Deletion(11)) == []
    assert all(not connection.execute(f"FROM {table}").fetchall() for table in ARTICLE_TABLES)


@pytest.mark.parametrize("order", [1, -1])
def test_a_retraction_notice_marks_its_target_for_good(load, connection, order):
    notice = Article("Retraction", pmid=50, links=(Link("RetractionOf", 11),))
    load(*[FULL, notice][::order], replace(FULL, year=2021))
    assert connection.execute("SELECT pmid FROM articles WHERE retracted").fetchall() == [(11,)]


def test_a_copy_from_before_the_retraction_does_not_undo_it(load):
    [article] = load(replace(FULL, publication_types=("Retracted Publication",), format="nbib"), FULL)
    assert article.retracted


def test_every_record_is_accounted_for(connection):
    records = [FULL, FULL, replace(FULL, year=2021), FROM_RIS, FROM_RIS, Article("No text", pmid=2), Deletion(2)]
    tally = ingest_records(connection, [*records, Rejected("a.xml", "record 8", "no title")], workers=1)
    assert str(tally) == (
        "7 read, 2 stored, 2 replaced, 1 unchanged, 1 poorer copies, 1 without abstract, 1 rejected, 1 deleted"
    )


def test_unchanged_records_are_not_extracted_again(connection, monkeypatch):
    ingest_records(connection, [FULL], workers=1)
    monkeypatch.setattr(jobs, "analyse_articles", lambda articles: pytest.fail("extracted again"))
    assert ingest_records(connection, [FULL], workers=1).unchanged == 1


@pytest.mark.parametrize("batch", [1, 10])
def test_equal_copies_that_differ_in_spelling_do_not_replace_each_other_again(connection, monkeypatch, batch):
    monkeypatch.setattr(ingest, "BATCH", batch)
    records = [FROM_RIS, Article("No text", pmid=2), Article("None", pmid=3), replace(FROM_RIS, journal="The Hive")]
    assert ingest_records(connection, records, workers=1).replaced == 1
    monkeypatch.setattr(jobs, "analyse_articles", lambda articles: pytest.fail("extracted again"))
    tally = ingest_records(connection, records, workers=1)
    assert (tally.replaced, tally.unchanged) == (0, 4)
    assert articles(connection)[-1].journal == "The Hive"


def test_more_revisions_than_can_wait_are_all_applied(load, monkeypatch):
    monkeypatch.setattr(planning, "_MOST_WAITING", 1)
    first, second = ([Article(title, pmid=pmid) for pmid in (1, 2, 3)] for title in ("First", "Second"))
    load(*first)
    assert load(*second, first[0]) == [first[0], *second[1:]]


def test_an_abstract_that_breaks_the_extractor_is_stored_and_can_be_extracted_later(connection, monkeypatch):
    extract = analysis.extract_trial

    def fragile(document):
        if document.article.pmid == 11:
            raise IndexError("odd abstract")
        return extract(document)

    monkeypatch.setattr(analysis, "extract_trial", fragile)
    tally = ingest_records(connection, [FULL, replace(FULL, pmid=12)], workers=1)
    assert (tally.stored, tally.not_analysed) == (2, ["PMID 11: IndexError: odd abstract"])
    assert outdated_articles(connection) == [11]
    monkeypatch.undo()
    reextract_articles(connection, [11], workers=1)
    assert outdated_articles(connection) == []
    assert connection.execute("SELECT count(*) FROM trial_reports").fetchone() == (2,)
    assert articles(connection)[0] == FULL


def test_only_trial_reports_reach_the_extractor(connection):
    kinds = ("Randomized Controlled Trial", "Meta-Analysis", "Clinical Trial Protocol")
    records = [replace(FULL, pmid=at, title="Honey", publication_types=(kind,)) for at, kind in enumerate(kinds, 1)]
    ingest_records(connection, records, workers=1)
    assert connection.execute("SELECT article_id FROM trial_reports").fetchall() == [(1,)]
