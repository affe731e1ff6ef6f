import csv
import io

import pytest
from builders import result, trial
from site_helpers import SCRIPT, Visitor, load, texts

import acres_db
from acres_db.etl.catalog import describe_tables
from acres_db.etl.questions.exports import FORMATS
from acres_db.etl.snapshot.layout import TABLES
from acres_db.queries.named import named_queries
from acres_db.site.pages.charts import Hundred
from acres_db.site.pages.highlighting import highlighted
from acres_db.site.pages.wording import plain_sentence

QUERIES = [
    ("rank_by_nnt", {}),
    ("rank_by_nnt", {"treatment": "Beta-Blockers", "outcome": "DEATH"}),
    ("rank_by_nnt", {"outcome": "heart attack"}),
    ("rank_by_nnt", {"treatment": "%"}),
    ("rank_by_nnt", {"min_confidence": "0.3", "include_nonsignificant": "yes", "include_retracted": "1"}),
    ("rank_by_nnh", {"condition": "heart failure"}),
    ("trial_results", {"pmid": "1"}),
    ("trials_of_treatment", {"treatment": "placebo", "include_retracted": "true"}),
    ("head_to_head", {"treatment": "placebo", "comparator": "beta-blocker"}),
    ("overview", {}),
]


def ranked(reader, arguments=""):
    links = reader.page(f"/rank?{arguments}").xpath("//td[@class='what']/a/@href")
    return [int(link.partition("#")[0].rpartition("/")[2]) for link in links]


def found(reader, words):
    return [
        int(link.rpartition("/")[2]) for link in reader.page(f"/search?q={words}").xpath("//a[@class='title']/@href")
    ]


def test_every_named_query_is_compared():
    assert {name for name, _ in QUERIES} == set(named_queries())


@pytest.mark.parametrize(("name", "parameters"), QUERIES)
def test_named_queries_give_the_same_rows_as_in_duckdb(reader, sample, name, parameters):
    frame = acres_db.query(name, db=sample, **parameters)
    expected = frame.astype(object).where(frame.notna(), None).to_dict("records")
    assert expected or parameters == {"treatment": "%"}
    assert reader.get(f"/evidence/{name}.json", params={**parameters, "_shape": "array"}).json() == expected
    assert reader.get(f"/download/{name}.json", params=parameters).json() == expected
    assert reader.get(f"/evidence/{name}", params=parameters).text.count("<td class=") >= len(expected)


def test_each_table_is_in_the_snapshot_or_left_out_on_purpose(connection):
    absent = {row["name"] for row in describe_tables(connection).dicts()} - set(TABLES)
    assert absent == {
        *("acres_meta", "ranked_comparisons", "ranking_cache", "ranking_fingerprints", "revised_citations"),
        *("terms", "sentences", "mentions", "searches", "search_results", "pubmed_checks"),
    }


@pytest.mark.parametrize("table", TABLES)
def test_each_table_has_a_page_and_a_whole_download(reader, table):
    page = reader.page(f"/evidence/{table}")
    assert page.findtext(".//h1") == TABLES[table].title and not page.xpath("//script")
    count = reader.get(f"/evidence/{table}.json").json()["filtered_table_rows_count"]
    assert len(reader.get(f"/download/{table}.json").json()) == count
    if count:
        assert len(page.xpath("//thead//th")) == len(TABLES[table].shown.split())
        assert reader.get(f"/evidence/{table}?_columns=all").status_code == 200


def test_tables_are_labelled_rounded_linked_and_described(reader):
    page = reader.page("/evidence/comparisons?pmid=1&outcome=death")
    cells = dict(
        zip(*([e.text_content().strip() for e in page.xpath(f"//table//{tag}")] for tag in ("th", "td")), strict=True)
    )
    assert (cells["Treatment risk"], cells["ARR"], cells["NNT"], cells["Confidence"]) == ("11.8%", "5.5%", "19", "97%")
    assert page.xpath("//td/a/@href") == ["/trial/1"]
    assert "Absolute risk reduction" in page.xpath("//th[contains(., 'ARR')]/@title")[0]


def test_downloads_keep_the_filters_and_go_past_datasettes_limits(db):
    many = [result(f"symptom {number}", (10, 100), (30 + number % 50, 100)) for number in range(400)]
    load(db, trial(1, *many), trial(2, *many, treatment="aspirin"), trial(3, *many, treatment="honey"))
    visitor = Visitor(db)
    for path, count in {
        "/download/comparisons.csv": 1200,
        "/download/comparisons.csv?_search=aspirin&_sort=nnt&comparator_events=30": 8,
        "/evidence/rank_by_nnt.csv": 1200,
        "/rank.csv": 1200,
        "/download.csv?sql=select+*+from+comparisons": 1200,
    }.items():
        assert len(list(csv.DictReader(io.StringIO(visitor.get(path).text)))) == count, path
    assert len(ranked(visitor, "page=24")) == 50 and ranked(visitor, "page=25") == []
    visitor.close()


def test_text_in_a_download_is_never_a_formula(reader):
    [row] = csv.DictReader(io.StringIO(reader.get("/download/comparisons.csv?pmid=10").text))
    assert row["treatment"] == f"'=1+1 {SCRIPT}"


def test_ranking_has_the_defaults_of_the_named_query_and_counts_what_it_hides(reader, sample):
    assert ranked(reader) == list(acres_db.query("rank_by_nnt", db=sample)["pmid"])
    assert ranked(reader, "by=nnh") == [1]
    [tally] = texts(reader.page("/rank"), "tally")
    assert "6 results. 4 more hidden" in tally
    assert set(ranked(reader, "all=1")) - set(ranked(reader)) == {6, 7, 8, 9}
    assert len(reader.page("/rank?all=1").find_class("untrusted")) == 1


@pytest.mark.parametrize(
    ("arguments", "articles"),
    [
        ("condition=angina", {4, 5}),
        ("treatment=beta-blockers", {1, 2, 3}),
        ("outcome=heart+attack", {4, 5}),
        ("year_from=2001&year_to=2004", {2}),
        ("size=2,000", {1, 2}),
        ("patient_oriented=1", {1, 2, 3, 4, 5}),
        ("patient_oriented=0&all=0", {1, 2, 3, 4, 5, 10}),
        ("design=cohort+study", set()),
        ("condition_is=angina&treatment_is=aspirin", {4}),
        ("treatment=' OR 1=1 --", set()),
    ],
)
def test_ranking_filters(reader, arguments, articles):
    assert set(ranked(reader, arguments)) == articles


def test_spellings_of_an_outcome_are_one_facet_value(reader):
    assert "Outcome myocardial infarction 2" in texts(reader.page("/rank?condition=angina"), "facets")[0]


def test_a_number_that_is_not_one_is_reported(reader):
    assert "must be a whole number, not “recent”" in reader.get("/rank?year_from=recent").text
    assert "from 0 to 1" in reader.get("/evidence/rank_by_nnt?min_confidence=90").text
    assert reader.get("/download/rank_by_nnt.csv?min_confidence=high").status_code == 400


def test_search(reader):
    assert found(reader, "carvedilol heart failure") == [2]
    assert set(found(reader, "heart attack")) == {4, 5}
    assert set(found(reader, "beta-blockers")) == {1, 2, 3}
    assert found(reader, "NCT00000001") == found(reader, "angstrom") == [1]
    assert found(reader, "Does carvedilol help in heart failure?")[0] == 2
    assert reader.get("/search?q=PMID: 3").url.path == "/trial/3"


@pytest.mark.parametrize("words", ["", '"', "NEAR(", "a AND", "title:*", "%00", '"."', "x " * 2000, "9" * 40, "²"])
def test_search_takes_anything_as_words(reader, words):
    assert reader.get(f"/search?q={words}").status_code == 200


def test_trial_page(reader):
    page = reader.page("/trial/1")
    assert texts(page, "in-words") == [
        "For every 19 people given bisoprolol rather than placebo, one fewer died over 1.3 years.",
        "For every 21 people given bisoprolol rather than placebo, one more had dizziness over 1.3 years.",
    ]
    death = page.find_class("result")[0]
    assert [cell.text_content() for cell in death.xpath(".//tbody/tr[1]/td")] == ["156", "1,171", "1,327", "11.8%"]
    assert len(death.xpath(".//use")) == 100 and len(death.xpath(".//use[@class='changed']")) == 6
    target = page.get_element_by_id(death.xpath(".//blockquote/a/@href")[0].removeprefix("#"))
    assert target.text_content().startswith("We recorded death in 156/1327")
    marks = {(mark.get("class"), mark.text) for mark in page.find_class("prose")[0].iter("mark")}
    assert {("condition", "heart failure"), ("group", "placebo"), ("outcome", "death"), ("figure", "130/1327")} <= marks
    outside = page.xpath("//a[@class='outside']/@href")
    assert outside == ["https://pubmed.ncbi.nlm.nih.gov/1/", "https://clinicaltrials.gov/study/NCT00000001"]


def test_a_trial_with_many_results_opens_with_a_summary_that_puts_trusted_ones_first(db):
    doubtful = result("rash", (30, 100), (10, 100), confidence=0.5)
    load(db, trial(1, doubtful, result("death", (10, 100), (30, 100)), result("gout", (10, 100), (11, 100))))
    visitor = Visitor(db)
    page = visitor.page("/trial/1")
    visitor.close()
    rows = page.find_class("overview")[0].xpath("tbody/tr")
    assert [(row.findtext(".//a"), row[2].text_content()) for row in rows] == [
        ("Death", "NNT 5"),
        ("Gout", "no clear difference"),
        ("Rash", "NNH 5"),
    ]
    assert [page.get_element_by_id(row.find(".//a").get("href")[1:]) for row in rows] == page.find_class("result")


def test_only_results_that_can_be_believed_are_coloured(reader):
    coloured = reader.page("/rank?all=1").xpath("//*[contains(@class, 'benefit')]//td[@class='what']/a/strong/text()")
    assert "Aspirin" in coloured and not {"Warfarin", "Heparin", "Ginkgo"} & set(coloured)
    assert texts(reader.page("/evidence/comparisons?pmid=9"), "tag") == ["Retracted"]


def test_doubtful_results_say_so(reader):
    assert "Not trusted" in texts(reader.page("/trial/6"), "untrusted")[0]
    assert texts(reader.page("/trial/7"), "in-words")[0].startswith("No clear difference was shown")
    assert texts(reader.page("/trial/8"), "in-words")[0].startswith("In a subgroup (women)")
    assert "has been retracted" in texts(reader.page("/trial/9"), "retraction")[0]


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({"outcome": "Pain relief", "polarity": "good", "treatment_risk": 0.5}, "one more had pain relief at 2 hours."),
        ({"timepoint": None}, "one fewer had nausea (time not found)."),
        ({"timepoint": "Day 28"}, "one fewer had nausea at day 28."),
        ({"timepoint": None, "outcome": "30-day mortality", "outcome_name": "mortality"}, "died (30-day mortality)."),
        ({"significant": None}, "whether this is more than chance."),
        ({"nnt": None}, "10.0% of those given A and 30.0% of those given placebo had nausea at 2 hours."),
        (
            {"significant": 0},
            "was shown: 10.0% of those given A and 30.0% of those given placebo had nausea at 2 hours.",
        ),
        (
            {"nnt": 2, "comparator_risk": 0.97},
            "100 people given A rather than placebo, 87 fewer had nausea at 2 hours.",
        ),
        ({"nnt": 2, "treatment_risk": 0.9, "outcome_name": "survival"}, "60 more were alive at 2 hours."),
        ({"outcome": "Stopped treatment", "timepoint": "4-week"}, "one fewer stopped treatment at 4 weeks."),
        ({"outcome": "pain was relieved"}, "one fewer had the outcome “pain was relieved” at 2 hours."),
        ({"outcome": "bleeding", "timepoint": "first 14 days"}, "one fewer had bleeding in the first 14 days."),
    ],
)
def test_plain_sentence(changes, ending):
    row = {"treatment": "A", "comparator": "Placebo", "outcome": "nausea", "outcome_name": "", "polarity": "bad"}
    row |= {"timepoint": "2 hours", "timepoint_days": 0.08, "timepoint_source": "result", "subgroup": None}
    row |= {"nnt": 5, "nnh": None, "treatment_risk": 0.1, "comparator_risk": 0.3, "significant": 1, "counts_people": 1}
    assert plain_sentence(row | changes).endswith(ending)


def test_a_missing_total_and_a_test_at_odds_with_the_interval_are_explained(reviewer):
    assert not texts(reviewer.page("/trial/2"), "caution")
    for changes, caution in (
        ({"reported_p": "0.2"}, "disagree on significance"),
        ({"treatment_total": "", "treatment_percent": "10"}, "total was not found"),
    ):
        address, values = reviewer.correction_form(2)
        reviewer.post(address, values | changes | {"action": "edit"})
        [shown] = texts(reviewer.page("/trial/2"), "caution")
        assert caution in shown


def test_icon_array_never_exceeds_a_hundred():
    hundred = Hundred.of({"treatment_risk": 1.0, "comparator_risk": 0.875})
    assert (hundred.either_way, hundred.changed, hundred.neither, hundred.fewer) == (87, 13, 0, False)


def test_overlapping_marks_keep_the_text_whole():
    marked = highlighted("a <b> c", [(0, 5, "outcome"), (2, 7, "figure"), (3, 99, "group")], [(0, 4)])
    assert marked.striptags() == "a <b> c" and "<b>" not in marked


@pytest.mark.parametrize(
    "path",
    [
        "/evidence/groups",
        "/trial/10",
        "/trial/10/correct",
        "/search?q=eczema",
        "/rank",
        "/evidence/articles/10",
        f"/search?q={SCRIPT}",
    ]
    + [f"/rank?outcome_is={SCRIPT}&size={SCRIPT}", "/evidence/rank_by_nnt", "/evidence?sql=select+*+from+articles"],
)
def test_markup_stays_text(reader, path):
    page = reader.page(path)
    assert not page.xpath("//script") and "window.broken" in page.text_content()


def test_question_page_has_the_answer_and_every_download(reader):
    page = reader.page("/question/1")
    assert "favoured" in texts(page, "boxed")[0] and texts(page, "grade")[0].startswith("SORT grade")
    assert page.xpath("//svg") and "../trial/2" in page.xpath("//a/@href")
    downloads = page.xpath("//a[@download]/@href")
    assert [link.rpartition(".")[2] for link in downloads] == list(FORMATS)
    assert all(len(reader.get(link).content) > 200 for link in downloads)


@pytest.mark.parametrize(
    "path", ["/trial/404", "/question/404", "/nothing", "/download/terms.csv", "/static/answers/question-404.csv"]
)
def test_what_is_not_there_gets_a_page_that_says_so(reader, path):
    reply = reader.get(path)
    assert reply.status_code == 404 and "Not found" in reply.text


def test_an_empty_database_has_working_pages(db):
    visitor = Visitor(db)
    assert "holds no articles yet" in visitor.get("/").text
    assert [visitor.get(path).status_code for path in ("/rank", "/search?q=x", "/questions", "/evidence")] == [200] * 4
    visitor.close()
