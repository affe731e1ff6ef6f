from dataclasses import replace

import pytest
from builders import result, store, trial
from site_helpers import decide

from acres_db.analysis import appraised
from acres_db.errors import AcresError
from acres_db.etl.corrections.anchors import locate
from acres_db.etl.corrections.fields import FIELDS
from acres_db.etl.corrections.results import reviewable_results, ticket
from acres_db.etl.corrections.saving import Decision, save_decisions
from acres_db.etl.load import Loader
from acres_db.etl.rows import fetch_dicts
from acres_db.trials.report import Contrast, TrialReport

NEW_RESULT = {
    "outcome": "death",
    "polarity": "bad",
    "treatment": "bisoprolol",
    "comparator": "placebo",
    "treatment_events": 10,
    "treatment_total": 100,
    "comparator_events": 30,
    "comparator_total": 100,
}


def rows(connection, columns):
    return connection.execute(f"SELECT {columns} FROM comparisons ORDER BY sentence_start, treatment").fetchall()


def with_report(analysis, report):
    return appraised(analysis.document, analysis.design, report)


def test_a_corrected_count_gives_the_statistics_of_a_trial_that_reported_it(connection):
    store(connection, trial(1), trial(2, result("death", (20, 100), (30, 100)), treatment="carvedilol"))
    decide(connection, "edit", 1, treatment_events=20)
    corrected, reported = rows(connection, "nnt, arr_low, arr_high, risk_ratio, odds_ratio_low, significant")
    assert corrected == reported and corrected[0] == 10
    [stored] = fetch_dicts(connection, "FROM corrections")
    assert (stored["reviewer"], stored["treatment_quote"], stored["pmid"]) == ("Ann", "10/100", 1)
    assert stored["reviewed_at"] is not None


def test_the_old_percentage_does_not_override_a_corrected_count(connection):
    store(connection, trial(1, result("death", (10, 100, 10.0), (30, 100, 30.0))))
    decide(connection, "edit", 1, treatment_events=20)
    assert rows(connection, "nnt, treatment_percent, comparator_percent") == [(10, None, 30.0)]


def test_adding_totals_keeps_the_percentages_of_a_survival_curve(connection):
    store(connection, trial(1, result("death", (10, None, 15.0), (30, None, 40.0), basis="survival curve")))
    decide(connection, "edit", 1, treatment_total=100, comparator_total=100)
    assert rows(connection, "nnt, interval_approximate") == [(4, True)]


def test_confirming_makes_a_result_trusted_and_changes_nothing_else(connection):
    effect = {"kind": "hazard ratio", "value": 0.4, "low": 0.2, "high": 0.7, "p_value": 0.003, "p_relation": "="}
    store(connection, trial(1, result(confidence=0.3, effects=[effect], time=("30 days", 30))))
    kept = """* EXCLUDE (comparison_id, correction_id, review, confidence, trusted, result_id, outcome_id,
        treatment_group_id, comparator_group_id)"""
    before = rows(connection, kept)
    decide(connection, "confirm", 1)
    assert rows(connection, kept) == before
    assert rows(connection, "trusted, review") == [(True, "confirm")]


def test_rejecting_drops_only_that_result_even_if_another_has_the_same_names(connection):
    analysis = trial(1, result(), result("death", (3, 100), (8, 100)))
    first, second = analysis.report.results
    both = replace(first.sentence, end=second.sentence.end)
    both = replace(both, text=analysis.document.article.abstract[both.start : both.end])
    results = (replace(first, sentence=both), replace(second, sentence=both))
    store(connection, with_report(analysis, replace(analysis.report, results=results)))
    decide(connection, "reject", 1)
    assert rows(connection, "treatment_events") == [(3,)]


def test_undo_returns_to_what_was_extracted(connection):
    store(connection, trial(1))
    decide(connection, "edit", 1, treatment_events=20)
    decide(connection, "reject", 1)
    assert rows(connection, "nnt") == []
    decide(connection, "undo", 1)
    assert rows(connection, "nnt, review") == [(5, None)]


def test_edited_words_are_normalised_and_found_by_their_synonyms(connection):
    store(connection, trial(1))
    decide(connection, "edit", 1, outcome="MI", treatment="atorvastatin", timepoint="6 weeks")
    found = "matches(outcome_terms, 'heart attack') AND matches(treatment_terms, 'statins')"
    assert rows(connection, f"outcome_name, timepoint_days, {found}") == [("myocardial infarction", 42, True)]


def test_a_corrected_p_value_decides_significance(connection):
    store(connection, trial(1, result(effects=[{"p_value": 0.001, "p_relation": "<"}])))
    decide(connection, "edit", 1, reported_p="P = .4")
    assert rows(connection, "reported_p, significant") == [("= 0.4", False)]


@pytest.mark.parametrize("action", ["edit", "reject", "confirm"])
def test_a_review_survives_a_different_extraction(connection, action):
    analysis = trial(1)
    store(connection, analysis)
    decide(connection, action, 1, **({"treatment_events": 20} if action == "edit" else {}))
    reviewed = rows(connection, "outcome, treatment, nnt, abstract_changed")
    report = analysis.report
    swapped = replace(report.results[0], contrasts=(Contrast(1, 0, 0.99),))
    renamed = replace(report.outcomes[0], name="something else")
    for other in (report, replace(report, results=(swapped,), outcomes=(renamed,)), TrialReport()):
        store(connection, with_report(analysis, other))
        assert rows(connection, "outcome, treatment, nnt, abstract_changed") == reviewed


def test_a_changed_abstract_flags_the_review_which_still_wins(connection):
    store(connection, trial(1))
    decide(connection, "edit", 1, treatment_events=20)
    store(connection, trial(1, result("death", (12, 100), (30, 100)), condition="severe chronic heart failure"))
    assert rows(connection, "treatment_events, abstract_changed") == [(20, True)]
    decide(connection, "confirm", 1)
    assert rows(connection, "treatment_events, abstract_changed, treatment_quote") == [(20, False, "12/100")]


def test_a_review_outlives_the_deletion_of_its_article(connection):
    store(connection, trial(1))
    decide(connection, "edit", 1, treatment_events=20)
    Loader(connection).load([], remove=[1])
    assert rows(connection, "nnt") == []
    store(connection, trial(1))
    assert rows(connection, "nnt, abstract_changed") == [(10, False)]


def test_a_sentence_that_is_gone_is_not_found_elsewhere():
    quoted = {"sentence": "Death occurred in 10 and 30.", "treatment_at": 18, "treatment_quote": "10"}
    offsets = locate(quoted | {"comparator_at": None}, "Rash was seen in 10 children. Nobody withdrew.")
    assert set(offsets.values()) == {None}


def test_an_added_result_is_not_shown_twice_once_the_extractor_finds_it(connection):
    analysis = trial(1)
    store(connection, with_report(analysis, TrialReport()))
    sentence = analysis.report.results[0].sentence.text
    decide(connection, "add", 1, sentence=sentence, **NEW_RESULT | {"outcome": "death from any cause"})
    store(connection, analysis)
    assert rows(connection, "nnt, review, orientation, sentence") == [(5, "add", "patient", sentence)]


def test_an_added_result_does_not_displace_one_with_the_same_figures(connection):
    analysis = trial(1)
    store(connection, analysis)
    decide(
        connection, "add", 1, sentence=analysis.report.results[0].sentence.text, **NEW_RESULT | {"outcome": "stroke"}
    )
    assert sorted(rows(connection, "outcome")) == [("death",), ("stroke",)]


def test_an_added_result_must_quote_the_abstract(connection):
    store(connection, trial(1))
    with pytest.raises(AcresError, match="is not in the abstract"):
        decide(connection, "add", 1, sentence="Everyone was cured.", **NEW_RESULT)


def test_a_shared_control_count_is_corrected_in_both_comparisons(connection):
    analysis = trial(1, result(confidence=0.5), result("stroke", (15, 100), (1, 100)))
    report = analysis.report
    first, second = report.results
    third = replace(second.measurements[0], group=2)
    sentence = replace(first.sentence, end=second.sentence.end)
    three_arms = replace(
        first,
        sentence=replace(sentence, text=analysis.document.article.abstract[sentence.start : sentence.end]),
        measurements=(*first.measurements, third),
        contrasts=(*first.contrasts, Contrast(2, 1, 0.5)),
    )
    groups = (*report.groups, replace(report.groups[0], name="carvedilol"))
    store(connection, with_report(analysis, replace(report, groups=groups, results=(three_arms,))))
    decide(connection, "edit", 1, comparator_events=35)
    assert rows(connection, "treatment, nnt, trusted") == [("bisoprolol", 4, True), ("carvedilol", 5, False)]
    decide(connection, "undo", 1)
    assert rows(connection, "comparator_events, review") == [(30, None), (30, None)]


def test_a_stale_form_cannot_undo_a_later_correction(connection):
    store(connection, trial(1))
    stale = ticket(reviewable_results(connection, "true")[0])
    decide(connection, "edit", 1, treatment_events=20)
    others = ("confirm", "reject", "undo")
    for decision in (Decision("edit", 1, stale, {"treatment_events": "10"}), *(Decision(a, 1, stale) for a in others)):
        with pytest.raises(AcresError, match="has changed since"):
            save_decisions(connection, [decision], "Bob")
    assert rows(connection, "treatment_events") == [(20,)]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"treatment_events": 101}, "more events"),
        ({"treatment_events": -1}, "whole number"),
        ({"treatment_events": "1.327"}, "whole number"),
        ({"treatment_events": "9" * 30}, "whole number"),
        ({"treatment_events": ""}, "events or a percentage"),
        ({"treatment_total": 0}, "cannot be 0"),
        ({"comparator_percent": 120}, "0 to 100"),
        ({"comparator_percent": "nan"}, "0 to 100"),
        ({"polarity": "great"}, "good, bad"),
        ({"outcome": " "}, "Outcome is missing"),
        ({"outcome": "x" * 3000}, "limit"),
        ({"reported_p": "2"}, "such as 0.03"),
        ({"reported_value": "0.7"}, "needs its kind"),
        ({"reported_kind": "risk ratio", "reported_low": "0.9", "reported_high": "0.5"}, "above its upper limit"),
        ({"reported_kind": "risk difference", "reported_value": "-5.5"}, "5% or 0.05"),
        ({"reported_kind": "relative risk reduction", "reported_value": "25"}, "25% or 0.25"),
        ({"reviewer": ""}, "name is missing"),
    ],
)
def test_impossible_values_are_refused_by_name(connection, values, message):
    store(connection, trial(1))
    with pytest.raises(AcresError, match=message):
        decide(connection, "edit", 1, **values)
    assert rows(connection, "review") == [(None,)]


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("treatment_total", "1,327", 1327),
        ("treatment_total", "1\u202f327", 1327),
        ("treatment_total", "1327.0", 1327),
        ("treatment_events", "0", 0),
        ("treatment_percent", "11,8 %", 11.8),
        ("treatment_percent", "0", 0),
        ("treatment_percent", "7.40E+01", 74),
        ("reported_value", "−5%", -0.05),
        ("polarity", " Bad", "bad"),
        ("is_primary", "FALSE", False),
    ],
)
def test_values_are_read_as_people_type_them(name, typed, value):
    assert next(field for field in FIELDS if field.name == name).read(typed) == value
