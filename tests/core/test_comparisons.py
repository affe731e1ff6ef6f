import pytest
from builders import result, store, trial

from acres_db.etl.rows import fetch_dicts


@pytest.fixture
def row(connection):
    def only_row(*results, **options):
        store(connection, trial(1, *results, **options))
        [found] = fetch_dicts(connection, "SELECT * FROM comparisons")
        return found

    return only_row


def ratio(low, high, level=0.95):
    return {"kind": "hazard ratio", "value": 0.8, "low": low, "high": high, "level": level}


def p(relation, value, **more):
    return {"p_relation": relation, "p_value": value, **more}


def test_worked_example(row):
    found = row(result("death", (6, 51), (10, 52)))
    assert [round(100 * found[name], 2) for name in ("arr", "arr_low", "arr_high")] == [7.47, -6.89, 21.60]
    assert (found["nnt"], found["nnh"], found["nnt_interval"]) == (14, None, "NNT 5 to ∞ to NNH 15")
    assert (found["significant"], found["significance_source"]) == (False, "calculated")
    assert found["risk_ratio"] == pytest.approx(6 / 51 / (10 / 52))
    assert found["odds_ratio"] == pytest.approx(6 / 45 / (10 / 42))


@pytest.mark.parametrize(
    ("polarity", "arr", "nnt", "nnh"),
    [("bad", 0.1, 10, None), ("good", -0.1, None, 10), ("neutral", None, None, None), ("unknown", None, None, None)],
)
def test_polarity_gives_the_sign(row, polarity, arr, nnt, nnh):
    found = row(result("the event", (None, 200, 20), (None, 200, 30), polarity=polarity))
    assert (found["arr"], found["nnt"], found["nnh"]) == (pytest.approx(arr), nnt, nnh)
    assert found["treatment_risk"] == 0.2
    assert found["treatment_events"] is None
    assert arr is None or found["arr_low"] < arr < found["arr_high"]


def test_equal_risks_have_no_number_needed(row):
    found = row(result("death", (59, 500), (None, 500, 11.8)))
    assert (str(found["arr"]), found["nnt"], found["nnh"]) == ("0.0", None, None)


def test_counts_are_used_where_they_agree_with_the_percentages(row):
    found = row(result("death", (284, 822, 35), (386, 841, 46)))
    assert (found["treatment_risk"], found["nnt"], found["interval_approximate"]) == (284 / 822, 9, False)


def test_percentages_are_used_for_both_groups_where_a_count_disagrees(row):
    found = row(result("death", (80, 1000, 9.3), (111, 999, 11.1)))
    assert (found["treatment_risk"], found["comparator_risk"]) == pytest.approx((0.093, 0.111))
    assert found["interval_approximate"]


def test_no_totals_no_interval(row):
    found = row(result("death", (651, None, 14.0), (826, None, 17.8)))
    assert (found["nnt"], found["arr_low"], found["nnt_interval"], found["significant"]) == (27, None, None, None)


@pytest.mark.parametrize("figure", [(120, 100), (0, 0), (5, None), (None, None, 140)])
def test_impossible_or_incomplete_figures_give_no_risk(row, figure):
    found = row(result("death", figure, (10, 100)))
    assert (found["treatment_risk"], found["arr"], found["nnt"], found["nnh"]) == (None,) * 4


def test_interval_on_a_survival_curve_is_approximate(row):
    assert row(result("death", (None, 100, 10), (None, 100, 30), basis="survival curve"))["interval_approximate"]


@pytest.mark.parametrize(
    ("flags", "people"), [({"cluster": True}, True), ({"crossover": True}, True), ({}, False)], ids=str
)
def test_dependent_counts_get_no_interval_of_ours(row, flags, people):
    found = row(result(counts_people=people), flags=flags)
    assert (found["nnt"], found["independent"]) == (5, False)
    assert [found[name] for name in ("arr_low", "risk_ratio_low", "odds_ratio_low", "significant")] == [None] * 4


@pytest.mark.parametrize(
    ("effects", "significant"),
    [
        ([ratio(0.7, 0.9)], True),
        ([ratio(0.7, 1.1)], False),
        ([ratio(0.7, 1.0)], None),
        ([ratio(0.7, 1.0), p("=", 0.04)], True),
        ([ratio(0.7, 0.9, level=0.9)], None),
        ([ratio(0.7, 1.1, level=0.9)], False),
        ([ratio(0.7, 0.9, level=0.99)], True),
        ([{"kind": "risk difference", "value": -0.1, "low": -0.2, "high": 0.01}], False),
        ([{"kind": "relative risk reduction", "value": 0.35, "low": 0.19, "high": 0.48}], True),
        ([p("<", 0.05)], True),
        ([p("=", 0.05)], None),
        ([p("<", 0.1)], None),
        ([p(">", 0.05)], False),
        ([p("<", 0.001, for_noninferiority=True)], None),
        ([ratio(0.7, 1.1), p("<", 0.001)], False),
    ],
)
def test_significance_as_reported(row, effects, significant):
    assert row(result("death", (None, None, 10), (None, None, 12), effects=effects))["significant"] is significant


def test_reported_significance_comes_before_ours(row):
    found = row(result(effects=[ratio(0.3, 1.2), p("=", 0.00009, for_noninferiority=True), p("=", 0.2)]))
    assert found["arr_low"] > 0
    assert (found["significant"], found["significance_source"]) == (False, "reported")
    assert (found["reported_kind"], found["reported_high"], found["reported_p"]) == ("hazard ratio", 1.2, "= 0.2")


def test_a_bare_p_value_shows_no_difference_in_a_noninferiority_trial(row):
    found = row(result("death", (10, 100), (11, 100), effects=[p("<", 0.001)]), flags={"noninferiority": True})
    assert found["significant"] is False


def test_with_no_control_the_better_group_is_first(row):
    found = row(result("death", (30, 100), (10, 101)), comparator="carvedilol", roles=("experimental",) * 2)
    assert (found["treatment"], found["treatment_events"], found["treatment_total"]) == ("carvedilol", 10, 101)
    assert (found["comparator"], found["comparator_quote"], found["nnt"]) == ("bisoprolol", "30/100", 5)


def test_time_falls_back_on_follow_up(row):
    columns = ("timepoint", "timepoint_days", "timepoint_source")
    assert [row(result())[name] for name in columns] == ["2 years", 730, "follow-up"]
    assert [row(result(time=("discharge", None)))[name] for name in columns] == ["discharge", None, "result"]


def test_a_corrected_count_corrects_every_statistic(row, connection):
    row(result())
    connection.execute("UPDATE measurements SET events = 20 WHERE events = 10")
    assert connection.execute("SELECT nnt, significant FROM comparisons").fetchall() == [(10, False)]


def test_offsets_lead_back_to_the_words(row, connection):
    found = row(result("naïve β relapse"))
    [(abstract,)] = connection.execute("SELECT abstract FROM articles").fetchall()
    assert abstract[found["sentence_start"] : found["sentence_end"]] == found["sentence"]
    assert abstract[found["treatment_start"] : found["treatment_end"]] == "10/100"
