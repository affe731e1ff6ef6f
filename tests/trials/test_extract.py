"""The whole extractor, with the shipped models, on invented abstracts."""

import pytest

from acres_db.analysis import analyse
from acres_db.article import Article, Section
from acres_db.text.document import Document
from acres_db.trials.extract import extract_trial

TWO_ARMS = (
    "We randomly assigned 400 adults aged 40 to 80 years with chronic heart failure to receive velotrigine (n=201) or "
    "placebo (n=199). The primary end point was death or hospital admission."
)
THREE_ARMS = (
    "In a double-blind trial, 150 patients with migraine were randomized to zorvatriptan 25 mg (n=50), zorvatriptan "
    "50 mg (n=50) or placebo (n=50)."
)


def extract(results, methods=TWO_ARMS):
    sections = (Section("METHODS", methods), Section("RESULTS", results), Section("CONCLUSIONS", "It was effective."))
    document = Document(Article("A randomized controlled trial.", sections))
    return document, extract_trial(document)


def table(report):
    return [
        (report.outcomes[result.outcome].name.lower(), report.groups[m.group].name.lower(), m.events, m.percent)
        for result in report.results
        for m in result.measurements
    ]


def test_a_whole_summary():
    document, report = extract(
        "At 12 months, the primary end point occurred in 30 patients (14.9%) in the velotrigine group and in 50 "
        "(25.1%) in the placebo group (hazard ratio, 0.57; 95% CI, 0.36 to 0.89; P=0.01)."
    )
    assert [(g.name, g.role, g.size.value) for g in report.groups] == [
        ("velotrigine", "experimental", 201),
        ("placebo", "control", 199),
    ]
    assert "heart failure" in report.conditions[0].text
    assert [(age.kind, age.value, age.unit) for age in report.ages] == [("min", 40, "years"), ("max", 80, "years")]
    assert report.randomized.value == 400
    (result,) = report.results
    outcome = report.outcomes[result.outcome]
    assert (outcome.name, outcome.polarity, outcome.primary) == ("death or hospital admission", "bad", True)
    assert [(m.events, m.total.value) for m in result.measurements] == [(30, 201), (50, 199)]
    assert result.time.days == 365.25
    (contrast,) = result.contrasts
    assert contrast.confidence >= 0.9
    assert [(e.kind, e.value, e.p_value) for e in contrast.effects] == [("hazard ratio", 0.57, 0.01)]
    spans = [result.sentence, outcome.span, *(m.span for m in result.measurements), contrast.effects[0].span]
    assert all(document.abstract[span.start : span.end] == span.text for span in spans)


def test_groups_named_in_another_sentence():
    _, report = extract("Mortality was lower with velotrigine than with placebo. Stroke occurred in 3% vs 7%.")
    assert table(report) == [("stroke", "velotrigine", None, 3), ("stroke", "placebo", None, 7)]


def test_the_control_may_come_first():
    _, report = extract("Mortality fell from 20% with placebo to 12% with velotrigine (P=0.03).")
    assert table(report) == [("mortality", "placebo", None, 20), ("mortality", "velotrigine", None, 12)]
    assert report.groups[report.results[0].contrasts[0].second].name == "placebo"


def test_each_dose_is_compared_with_the_control_under_the_name_of_its_drug():
    _, report = extract(
        "Headache relief at 2 hours was achieved by 52%, 64% and 30% of patients in the 25 mg, 50 mg and placebo "
        "groups, respectively (P<0.01).",
        THREE_ARMS,
    )
    (result,) = report.results
    assert [row[1::2] for row in table(report)] == [
        ("zorvatriptan 25 mg", 52),
        ("zorvatriptan 50 mg", 64),
        ("placebo", 30),
    ]
    assert report.outcomes[result.outcome].polarity == "good"
    assert [contrast.effects for contrast in result.contrasts] == [(), ()]  # the P value is of no one pair


@pytest.mark.parametrize(
    "sentence",
    [
        "LDL cholesterol fell by 30% with velotrigine and by 5% with placebo.",
        "Mean ejection fraction was 45% in the velotrigine group and 40% in the placebo group.",
        "Overall, 25% of patients were women and 40% had diabetes.",
    ],
)
def test_look_alikes_give_no_comparison(sentence):
    assert table(extract(sentence)[1]) == []


def test_a_subgroup_is_marked_and_does_not_take_the_sizes_of_the_groups():
    _, report = extract("Among patients with diabetes, mortality was 10% with velotrigine and 22% with placebo.")
    (result,) = report.results
    assert "diabetes" in result.subgroup.text
    assert [m.total for m in result.measurements] == [None, None]


def test_shares_of_the_events_are_not_risks():
    _, report = extract("Of 60 strokes, 20 (33%) occurred in the velotrigine group and 40 (67%) in the placebo group.")
    assert all(percent is None for *_, percent in table(report))


def test_another_outcome_keeps_its_own_p_value():
    _, report = extract(
        "Mortality was 10% with velotrigine and 11% with placebo, whereas the mean length of hospital stay was "
        "shorter with velotrigine (P=0.001)."
    )
    assert report.results[0].contrasts[0].effects == ()


def test_a_ratio_without_figures_is_kept_for_its_outcome():
    _, report = extract("Velotrigine reduced the risk of stroke (hazard ratio 0.60, 95% CI 0.40-0.90).")
    (result,) = report.results
    assert ("stroke" in report.outcomes[result.outcome].name, result.effects[0].value) == (True, 0.6)


def test_intention_to_treat_and_per_protocol_are_told_apart():
    _, report = extract(
        "Remission rates were 60% with velotrigine and 40% with placebo by intention to treat, and 66% and 44%, "
        "respectively, per protocol."
    )
    assert [result.analysis for result in report.results] == ["intention-to-treat", "per-protocol"]


def test_a_group_carries_the_label_that_the_results_use():
    _, report = extract(
        "Healing occurred in 80% of group A and in 55% of group B (P<0.01).",
        "Sixty patients with duodenal ulcer were randomized to omeprazole (group A, n=30) or placebo (group B, n=30).",
    )
    assert [(group.name, group.words) for group in report.groups] == [
        ("omeprazole", "omeprazole (group A)"),
        ("placebo", "placebo (group B)"),
    ]


@pytest.mark.parametrize("wording", ["had no bleeding", "did not experience any nausea", "were free of angina"])
def test_a_negation_is_part_of_the_outcome(wording):
    _, report = extract(f"In all, 63% of the velotrigine group {wording}, as compared with 20% of the placebo group.")
    assert report.outcomes[report.results[0].outcome].polarity == "good"


def test_the_limits_of_a_percentage_are_no_groups_figures():
    _, report = extract(
        "Response rates were 63.4% (56.8%; 69.7%) with velotrigine and 40.2% (33.5%; 47.1%) with placebo."
    )
    assert [percent for *_, percent in table(report)] == [63.4, 40.2]


def test_the_number_enrolled_is_the_size_of_each_group_only_in_a_crossover_trial():
    methods = "In this randomized {} trial, 52 patients with migraine received zorvatriptan {} placebo."
    results = "Relief was reported by 60% with zorvatriptan and 30% with placebo."
    sizes = [
        [group.size and group.size.value for group in extract(results, methods.format(*words))[1].groups]
        for words in (("crossover", "and"), ("parallel-group", "or"))
    ]
    assert sizes == [[52, 52], [None, None]]


def test_a_part_of_the_primary_composite_is_not_primary():
    _, report = extract(
        "Death, stroke or reinfarction occurred in 15% with velotrigine and 25% with placebo. Stroke occurred in "
        "3% and 5%, respectively.",
        "We randomly assigned 400 adults to velotrigine or placebo. The primary outcome was a composite of death, "
        "stroke or reinfarction.",
    )
    assert [report.outcomes[result.outcome].primary for result in report.results] == [True, False]


def test_groups_that_were_not_randomized_give_no_result():
    abstract = (
        "We retrospectively reviewed the charts of 400 patients who had undergone resection (n=201) or ablation "
        "(n=199). Recurrence occurred in 7% after resection and 60% after ablation (hazard ratio 0.2, 0.1-0.4)."
    )
    document = Document(Article("Resection or ablation: a retrospective cohort study.", (Section(None, abstract),)))
    assert analyse([document])[0].report.results == ()


def test_a_result_that_its_own_ratio_contradicts_is_not_trusted():
    sentence = "Death occurred in 30 patients (14.9%) given velotrigine and 50 (25.1%) given placebo (RR {})."
    agreeing, contradicted = (
        extract(sentence.format(ratio))[1].results[0].contrasts[0].confidence
        for ratio in ("0.59; 95% CI, 0.39 to 0.89", "0.98; 95% CI, 0.80 to 1.20")
    )
    assert contradicted < 0.9 <= agreeing


def test_a_time_in_a_list_has_its_unit():
    _, report = extract("Remission at 3 and 6 months was 40% and 60% with velotrigine, and 20% and 30% with placebo.")
    assert [result.time.words for result in report.results] == ["3 months", "6 months"]


def test_the_ratio_of_a_risk_factor_is_no_effect_of_the_treatment():
    _, report = extract("Diabetes was an independent predictor of stroke (hazard ratio 1.60, 95% CI 1.20-2.10).")
    assert report.results == ()
