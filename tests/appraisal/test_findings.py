import pytest
from invented import TRIAL, document, trial

from acres_db.evidence.claims import Claim
from acres_db.evidence.findings import read_effects
from acres_db.evidence.polarity import recommends
from acres_db.evidence.summary import summarise

OPENING = "We randomly assigned 300 adults with migraine to naproxen or sumatriptan. "


def find_effect(*arguments):
    return next(read_effects(*arguments))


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
    ("outcome", "direction"),
    [
        ("death", "lower"),
        ("survival", "higher"),
        ("dizziness", "higher"),
        ("quality of life", "no difference"),
        ("hospital admissions", "lower"),
    ],
)
@pytest.mark.parametrize("intervention", ["bisoprolol", "beta-blockers"])
def test_direction_from_the_wording(intervention, outcome, direction):
    effect = find_effect(trial(), intervention, None, outcome)
    assert (effect.direction, effect.outcome_found) == (direction, True)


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


@pytest.mark.parametrize("outcome", ["hip fracture", "cardiovascular death", "major dizziness or syncope"])
def test_an_outcome_that_is_not_reported(outcome):
    assert not find_effect(trial(), "bisoprolol", "placebo", outcome).outcome_found


def test_an_outcome_that_only_the_background_names_is_not_reported():
    article = trial(TRIAL.replace("is common in old age", "often leads to falls"))
    assert not find_effect(article, "bisoprolol", "placebo", "falls").outcome_found


@pytest.mark.parametrize(
    ("sentence", "direction"),
    [
        ("Naproxen reduced nausea, with a relative risk associated with naproxen of 0.78 (P=0.001).", "lower"),
        ("Nausea was 7% with naproxen and 12% with placebo, a 40% proportional reduction (P=0.004).", "lower"),
        ("Nausea occurred in 14% of the placebo group compared to 31% of the naproxen group (P=0.004).", "higher"),
        ("Naproxen was less effective than placebo in reducing nausea (P=0.01).", "higher"),
        ("Naproxen gave a significant reduction in nausea (P=0.01), resulting in lower costs.", "lower"),
        ("Naproxen, but not placebo, significantly reduced nausea (P=0.01).", "lower"),
        ("Naproxen gave a significantly greater improvement in nausea than placebo (P=0.01).", "lower"),
        ("Nausea was modest with naproxen but was significantly higher than with placebo (P=0.02).", "higher"),
        ("Hazard ratios were as follows: rash, 0.60 (0.41-0.88); nausea, 1.41 (1.07-1.85).", "higher"),
        ("Hazard ratios were as follows: rash, 0.60 (0.41-0.88); nausea, 1.11 (0.87-1.42).", "no difference"),
    ],
)
def test_wordings_that_are_easily_turned_round(sentence, direction):
    article = document("Naproxen for migraine", f"{OPENING.replace('sumatriptan', 'placebo')}RESULTS: {sentence}")
    assert find_effect(article, "naproxen", "placebo", "nausea").direction == direction


@pytest.mark.parametrize(
    ("sentence", "denies"),
    [
        ("_O did not differ between the groups", True),
        ("_O fell , but the difference was not significant", True),
        ("_O is common in heart failure", False),
        ("_I should not be started or continued by women who are at risk of _O", False),
        ("_I reduced _O , with no side effects", False),
    ],
)
def test_only_a_denial_states_that_there_is_no_difference(sentence, denies):
    assert Claim(sentence.split()).denies_difference is denies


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
