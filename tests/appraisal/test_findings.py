import pytest
from invented import TRIAL, document, trial

from acres_db.evidence.findings import ExtractedResult, find_effect
from acres_db.evidence.polarity import recommends
from acres_db.evidence.summary import summarise

OPENING = "We randomly assigned 300 adults with migraine to naproxen or sumatriptan. "


@pytest.mark.parametrize(
    ("outcome", "word"),
    [("dizziness", "Dizziness"), ("quality of life", "Quality of life"), ("death", "Mortality was")],
)
def test_a_summary_holds_the_finding_that_was_asked_about(outcome, word):
    summary = summarise(trial(), f"What is the effect of beta-blockers on {outcome}?")
    assert len(summary) == 3 and [s.start for s in summary] == sorted({s.start for s in summary})
    assert any(sentence.text.startswith(word) for sentence in summary)


def test_short_and_very_long_abstracts_are_summarised():
    assert [s.text for s in summarise(document("Gout", "It hurts. Rest helps."), "gout")] == [
        "It hurts.",
        "Rest helps.",
    ]
    assert len(summarise(trial(" ".join([TRIAL] * 30)), "Does bisoprolol cause dizziness?")) == 3


@pytest.mark.parametrize(
    ("outcome", "direction", "benefit"),
    [
        ("death", "lower", "better"),
        ("survival", "higher", "better"),
        ("dizziness", "higher", "worse"),
        ("quality of life", "no difference", "no difference"),
        ("hospital admissions", "lower", "better"),
    ],
)
@pytest.mark.parametrize("intervention", ["bisoprolol", "beta-blockers"])
def test_direction_from_the_wording(intervention, outcome, direction, benefit):
    finding = find_effect(trial(), intervention, None, outcome)
    assert (finding.direction, finding.benefit, finding.basis, finding.outcome_found) == (
        direction,
        benefit,
        "words",
        True,
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Nausea was significantly less common with naproxen than with sumatriptan (P=0.01).",
        "Compared with naproxen, sumatriptan significantly increased nausea (P=0.01).",
        "Nausea occurred in 21% of the sumatriptan group and 9% of the naproxen group (P=0.004).",
        "Naproxen gave a greater reduction in nausea than sumatriptan (P<0.001).",
        "Pain was similar in both groups, but nausea was lower with naproxen (P=0.02).",
    ],
)
def test_the_direction_turns_with_the_groups(sentence):
    article = document("Naproxen or sumatriptan for migraine", OPENING + sentence)
    assert find_effect(article, "naproxen", "sumatriptan", "nausea").direction == "lower"
    assert find_effect(article, "sumatriptan", "naproxen", "nausea").direction == "higher"


@pytest.mark.parametrize("outcome", ["hip fracture", "cardiovascular death", "major dizziness or syncope", None])
def test_an_outcome_that_is_not_reported(outcome):
    finding = find_effect(trial(), "bisoprolol", "placebo", outcome)
    assert not finding.outcome_found and finding.benefit == "unknown"


def test_an_outcome_that_only_the_background_names_is_not_reported():
    article = trial(TRIAL.replace("is common in old age", "often leads to falls"))
    assert not find_effect(article, "bisoprolol", "placebo", "falls").outcome_found


def result(outcome="all-cause mortality", groups=("bisoprolol 10 mg", "placebo"), risks=(0.2, 0.1), significant=True):
    return ExtractedResult(outcome, *groups, *risks, significant, trial().sentences[4].text)


@pytest.mark.parametrize(
    ("extracted", "direction"),
    [
        (result(), "higher"),
        (result(groups=("placebo", "bisoprolol")), "lower"),
        (result("overall survival"), "lower"),
        (result(significant=False), "no difference"),
    ],
)
def test_extracted_results_come_before_the_wording(extracted, direction):
    finding = find_effect(trial(), "beta-blocker", "placebo", "death", [extracted])
    assert (finding.direction, finding.basis, finding.sentence) == (direction, "numbers", trial().sentences[4])


@pytest.mark.parametrize(
    "extracted",
    [
        [result("stroke or death")],
        [result(groups=("bisoprolol", "enalapril"))],
        [result(significant=None)],
        [result(), result(risks=(0.1, 0.2))],
    ],
)
def test_results_that_do_not_settle_it_are_left_aside(extracted):
    assert find_effect(trial(), "bisoprolol", "placebo", "death", extracted).basis == "words"


@pytest.mark.parametrize(
    ("conclusion", "naproxen", "sumatriptan"),
    [
        ("Naproxen was more effective than sumatriptan and was well tolerated.", True, False),
        ("Sumatriptan was superior to naproxen for the relief of migraine.", False, True),
        ("Naproxen did not improve pain, and there was no significant difference between the groups.", False, False),
    ],
)
def test_a_conclusion_is_positive_for_one_group_only(conclusion, naproxen, sumatriptan):
    article = document("Two drugs for migraine", f"{OPENING}CONCLUSIONS: {conclusion}")
    assert (recommends(article, "naproxen", ["sumatriptan"]) >= 0.5) is naproxen
    assert (recommends(article, "sumatriptan", ["naproxen"]) >= 0.5) is sumatriptan


def test_placebo_is_not_recommended():
    assert recommends(trial(), "placebo", ["bisoprolol"]) < 0.2 < 0.8 < recommends(trial(), "bisoprolol", ["placebo"])


@pytest.mark.parametrize("other", ["Sudden death", "The risk of death or stroke", "Cardiovascular mortality"])
def test_a_composite_or_a_kind_of_death_is_not_mortality(other):
    article = document("Naproxen", f"{OPENING}RESULTS: {other} was significantly lower with naproxen (P=0.01).")
    assert not find_effect(article, "naproxen", "sumatriptan", "mortality").outcome_found
