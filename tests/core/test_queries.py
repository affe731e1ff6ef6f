import csv
import io
import json
import re
import sqlite3
import subprocess
import sys

import pytest
from builders import result, store, trial
from hypothesis import given, settings
from hypothesis import strategies as st

import acres_db
from acres_db.etl.catalog import empty_database
from acres_db.etl.database import open_database
from acres_db.etl.naming import search_key
from acres_db.etl.querying import run_named
from acres_db.etl.ranking import cache_is_current, refresh_cache
from acres_db.etl.rows import fetch_table
from acres_db.queries.named import named_queries

RETRACTED = ("Randomized Controlled Trial", "Retracted Publication")
NCT = ("NCT00000001",)
PER_PROTOCOL = result("stroke", (5, 90), (30, 90), analysis="per-protocol")


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    path = tmp_path_factory.mktemp("queries") / "evidence.duckdb"
    with open_database(path, create=True) as connection:
        store(
            connection,
            trial(1, result("All-cause mortality"), result("bradycardia", (25, 100), (5, 100)), registry_ids=NCT),
            trial(2, result("myocardial infarction", (5, 100), (55, 100)), treatment="simvastatin", condition="angina"),
            trial(3, result(confidence=0.6), treatment="nystatin", condition="anemia"),
            trial(4, result("death", (10, 100), (12, 100)), treatment="digoxin"),
            trial(5, result(subgroup="women"), treatment="enalapril"),
            trial(6, result(), treatment="atenolol", publication_types=RETRACTED),
            trial(7, result("death", (11, 100), (30, 100)), registry_ids=NCT, year=2005),
            trial(8, result("stroke", (10, 100), (35, 100)), PER_PROTOCOL, treatment="apixaban", comparator="warfarin"),
            trial(9, result(), treatment="=ramipril", flags={"secondary": True}),
        )
        refresh_cache(connection)
    return path


def pmids(db, name="rank_by_nnt", **parameters):
    return list(acres_db.query(name, db=db, **parameters)["pmid"])


def test_ranking_is_safe_by_default_and_says_what_it_left_out(acres, trials):
    ran = acres("query", "rank_by_nnt", "--format", "json", "--db", trials)
    assert [(row["pmid"], row["nnt"]) for row in json.loads(ran.stdout)] == [(2, 2), (8, 4), (1, 5)]
    assert "7 rows left out: 2 repeated, 2 subgroup or post hoc, 1 not shown" in ran.stderr


@pytest.mark.parametrize(
    ("parameter", "value", "added"),
    [
        ("min_confidence", 0.5, [3]),
        ("include_nonsignificant", True, [4]),
        ("include_subgroups", "yes", [5, 9]),
        ("include_retracted", "1", [6]),
        ("include_repeats", "TRUE", [7, 8]),
    ],
)
def test_each_parameter_lets_in_its_own_rows(trials, parameter, value, added):
    assert sorted(pmids(trials, **{parameter: value})) == sorted([1, 2, 8, *added])


def test_the_view_hides_what_the_query_hides(trials):
    sql = "SELECT pmid FROM ranked_comparisons WHERE nnt > 0 AND hidden_because IS NULL ORDER BY nnt"
    assert pmids(trials, sql) == pmids(trials)


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"treatment": "beta-blocker"}, [1]),
        ({"treatment": " Beta Blockers "}, [1]),
        ({"treatment": "statin"}, [2]),
        ({"outcome": "death"}, [1, 3]),
        ({"outcome": "heart attack"}, [2]),
        ({"outcome": "MI"}, [2]),
        ({"condition": "mi"}, []),
        ({"condition": "Heart Failure", "outcome": "strokes"}, [8]),
        ({"treatment": "%"}, []),
        ({"treatment": "' OR 1=1 --"}, []),
    ],
)
def test_filters_match_whole_words_classes_and_synonyms(trials, parameters, expected):
    assert pmids(trials, min_confidence=0, **parameters) == expected


def test_the_other_named_queries(trials):
    assert acres_db.query("rank_by_nnh", db=trials)[["outcome", "nnh"]].values.tolist() == [["bradycardia", 5]]
    assert pmids(trials, "trial_results", pmid=8) == [8, 8]
    assert pmids(trials, "trials_of_treatment", treatment="beta-blocker") == [1, 7]
    assert pmids(trials, "head_to_head", treatment="warfarin", comparator="apixaban") == [8]
    assert pmids(trials, "head_to_head", treatment="apixaban", comparator="warfarin") == [8]
    assert acres_db.query("overview", db=trials)[["articles", "studies"]].values.tolist() == [[9, 8]]


def test_doses_time_points_and_factors_of_one_study_are_not_repeats(connection):
    early = result("death", (2, 100), (15, 100), time=("30 days", 30))
    store(
        connection,
        trial(1, result(), early, registry_ids=NCT),
        trial(2, result("death", (12, 100), (28, 100)), treatment="vitamin E", registry_ids=NCT),
    )
    assert connection.execute("SELECT count(*) FROM ranked_comparisons WHERE NOT repeated").fetchone() == (3,)


def test_a_significant_per_protocol_result_does_not_stand_in_for_intention_to_treat(connection):
    store(connection, trial(1, result("stroke", (20, 100), (28, 100)), PER_PROTOCOL))
    assert connection.execute("SELECT count(*) FROM ranked_comparisons WHERE hidden_because IS NULL").fetchone() == (0,)


@pytest.mark.parametrize(
    "change",
    [
        lambda connection: connection.execute("UPDATE measurements SET events = 5 WHERE events = 10"),
        lambda connection: store(connection, trial(1, result("dying"), registry_ids=NCT)),
        lambda connection: store(connection, trial(3, result(), registry_ids=NCT, year=1990)),
        lambda connection: store(connection, trial(1, result())),
        lambda connection: connection.execute("DELETE FROM articles WHERE pmid = 1"),
    ],
    ids=["count edited", "words replaced", "earlier report added", "study split", "deleted"],
)
def test_the_cached_ranking_is_never_stale(connection, change):
    store(connection, trial(1, registry_ids=NCT), trial(2, registry_ids=NCT, year=2010), trial(4))
    refresh_cache(connection)
    assert cache_is_current(connection)
    change(connection)
    assert not cache_is_current(connection)
    refresh_cache(connection)
    assert cache_is_current(connection)
    cached, live = (
        fetch_table(connection, f"FROM {name} ORDER BY 1") for name in ("ranking_cache", "ranked_comparisons")
    )
    assert cached == live


@pytest.mark.parametrize("name", named_queries())
@pytest.mark.parametrize("optional", [{}, {"outcome": "Deaths", "include_repeats": "on", "min_confidence": "0.5"}])
def test_sqlite_gives_the_same_rows(trials, name, optional):
    query = named_queries()[name]
    required = {"pmid": "1", "treatment": "anticoagulants", "comparator": "warfarin"}
    if name == "head_to_head":
        required["treatment"] = "apixaban"
    given = {p.name: (required if p.required else optional).get(p.name, "") for p in query.parameters}
    assert set(given) == set(re.findall(r":(\w+)", query.sql))
    snapshot = sqlite3.connect(":memory:")
    with open_database(trials) as connection:
        expected = run_named(connection, query, query.bind(given)).table
        for table in ("ranked_comparisons", "articles", "groups", "trial_reports", "synonyms"):
            copied = fetch_table(connection, f"FROM {table}")
            snapshot.execute(f'CREATE TABLE "{table}" ({", ".join(copied.columns)})')
            rows = [[str(value) if isinstance(value, list) else value for value in row] for row in copied.rows]
            snapshot.executemany(f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(copied.columns))})', rows)
    assert expected.rows or optional
    assert snapshot.execute(query.sqlite(), given).fetchall() == expected.rows


def test_stored_and_typed_words_get_the_same_key():
    connection = empty_database()

    @settings(derandomize=True, deadline=None)
    @given(st.from_regex(r"[a-zA-Zβ0-9sS.]{1,6}((-|/|, |; | \(|\) |'| )[a-zA-Z0-9sS]{1,6}){0,4}", fullmatch=True))
    def check(text):
        assert connection.execute("SELECT search_key(?)", [text]).fetchone() == (search_key(text),)

    check()


def test_own_sql_with_a_parameter(acres, trials):
    sql = "SELECT pmid, authors, ':year' AS text FROM articles WHERE year > :year"
    ran = acres("query", sql, "-p", "year", "2001", "--format", "json", "--db", trials)
    assert json.loads(ran.stdout) == [{"pmid": 7, "authors": [], "text": ":year"}]


def test_columns_of_one_name_are_all_kept(acres):
    ran = acres("query", "SELECT 1 AS n, 2 AS n, 3 AS n_1", "--format", "json")
    assert json.loads(ran.stdout) == [{"n": 1, "n_2": 2, "n_1": 3}]


def test_redirected_output_is_utf8_whatever_the_locale(db, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "acres_db", "query", "SELECT chr(8734) AS n", "--format", "csv", "--db", db]
    assert subprocess.check_output(command).decode().split() == ["n", "∞"]


def test_csv_keeps_a_formula_as_text_and_a_negative_number_as_a_number(acres, trials):
    ran = acres("query", "SELECT treatment, -1 FROM comparisons WHERE pmid = 9", "--format", "csv", "--db", trials)
    assert list(csv.reader(io.StringIO(ran.stdout)))[1] == ["'=ramipril", "-1"]


def test_a_limit_says_how_many_rows_there_are(acres, trials):
    ran = acres("query", "rank_by_nnt", "--limit", 1, "--format", "json", "--db", trials)
    assert len(json.loads(ran.stdout)) == 1
    assert "first 1 of 3 rows" in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["SELEC 1"], "syntax error"),
        (["SELECT nope FROM articles"], "nope"),
        (["DELETE FROM articles"], "read-only"),
        (["SELECT 1; DROP TABLE articles"], "one SQL statement"),
        (["SELECT :missing"], "-p NAME VALUE"),
        (["rank_by_nt"], "Did you mean rank_by_nnt"),
        (["rank_by_nnt", "-p", "drug", "x"], "no parameter drug"),
        (["rank_by_nnt", "-p", "min_confidence", "90"], "from 0 to 1"),
        (["rank_by_nnt", "-p", "include_subgroups", "perhaps"], "true or false"),
        (["trial_results"], "pmid is needed"),
    ],
)
def test_mistakes_get_one_clear_message(acres, trials, arguments, message):
    ran = acres("query", *arguments, "--db", trials)
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert message in ran.stderr
    assert len(acres_db.query("FROM articles", db=trials)) == 9


def test_own_sql_touches_no_other_file(acres, tmp_path):
    (tmp_path / "notes.csv").write_text("a\n1\n")
    assert acres("query", f"FROM '{tmp_path}/notes.csv'").exit_code == 1
    assert acres("query", f"COPY articles TO '{tmp_path}/copy.csv'").exit_code == 1
    assert not (tmp_path / "copy.csv").exists()


def test_list_and_schema_describe_what_there_is(acres):
    assert "-p min_confidence NUMBER" in acres("query", "--list").stdout
    assert "Number needed to treat" in acres("schema", "comparisons").stdout
    assert "newcombe_limit(" in acres("schema", "--macros").stdout
    assert "no table or view 'nope'" in acres("schema", "nope").stderr
