from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented import COHORT, REVIEW, TRIAL, document, trial

from acres_db.evidence.appraisal import appraise
from acres_db.evidence.design import classify_design
from acres_db.evidence.findings import read_effects
from acres_db.evidence.polarity import recommends
from acres_db.evidence.quality import assess_quality
from acres_db.evidence.summary import summarise
from acres_db.text.document import Document
from acres_db.text.span import Span
from acres_db.trials.report import Count, Effect, Group, Outcome, Result, TrialReport

SPAN = Span(0, 1, "B")
DEATH = Outcome("death", SPAN, "bad", "patient", primary=True)
CREATININE = Outcome("serum creatinine", SPAN, "bad", "disease")
REPORT = TrialReport(outcomes=(DEATH, CREATININE))
OPEN = TRIAL.replace("double-blind", "open-label").replace("placebo", "usual care")


def appraisal(article, report=REPORT):
    return appraise(article, classify_design(article), report)


def test_the_level_belongs_to_the_outcome():
    found = appraisal(trial())
    assert (found.quality, found.level, found.outcome_levels, found.participants) == ("good", 1, (1, 3), 1240)
    assert found.reasons == (
        "randomized trial",
        "1,240 participants",
        "double-blind",
        "concealment of allocation not reported",
    )
    assert appraisal(trial(), TrialReport(outcomes=(CREATININE,))).level == 3


def test_a_small_trial_is_limited_unless_it_is_precise():
    small = replace(REPORT, randomized=Count(150, SPAN))
    assert "only 150 participants" in appraisal(trial(), small).reasons
    for low, level in [(0.3, 2), (0.5, 1)]:
        result = Result(0, SPAN, effects=(Effect(SPAN, "risk ratio", 0.7, low, 0.95),))
        assert appraisal(trial(), replace(small, results=(result,))).level == level


def test_the_size_of_one_group_is_not_that_of_the_trial():
    groups = tuple(Group("drug", SPAN, "experimental", Count(size, SPAN)) for size in (151, 149))
    assert appraisal(trial(), replace(REPORT, randomized=Count(151, SPAN), groups=groups)).participants == 300


@pytest.mark.parametrize(("journal", "level"), [("Cochrane Database Syst Rev", 1), ("Headache", 3)])
def test_a_cochrane_review_is_known_by_its_journal(journal, level):
    plain = document("Feverfew for migraine", "Feverfew is widely used. It did no better than placebo.")
    review = Document(replace(plain.article, journal=journal, publication_types=("Review",)))
    assert appraisal(review, TrialReport()).level == level


def test_an_open_trial_needs_a_hard_outcome():
    assert appraisal(trial(OPEN)).quality == "good"
    found = appraisal(trial(OPEN), TrialReport(outcomes=(replace(DEATH, name="pain"), replace(DEATH, primary=False))))
    assert found.quality == "limited" and "not blinded" in found.reasons


@pytest.mark.parametrize(
    ("article", "quality", "reason"),
    [
        (
            trial(title="Bisoprolol in women: a subgroup analysis of a trial"),
            "limited",
            "subgroup, post hoc or pooled report",
        ),
        (
            trial(TRIAL.replace("RESULTS: ", "RESULTS: In all, 31% were lost to follow-up. ")),
            "limited",
            "31% lost to follow-up",
        ),
        (trial(publication_types=("Retracted Publication",)), "other", "retracted"),
        (document("Zinc for colds", REVIEW), "good", "of randomized trials"),
        (
            document("Zinc for colds", REVIEW.replace("no significant", "substantial")),
            "limited",
            "its studies disagree",
        ),
        (
            document("Zinc for colds", REVIEW + " The evidence was of low quality."),
            "limited",
            "rates its studies as weak",
        ),
        (document("Statins and stroke", COHORT), "limited", "5,210 participants"),
        (document("Gout: a case report", "A man had a sore toe."), "other", "case series"),
    ],
)
def test_quality_and_its_reason(article, quality, reason):
    found = appraisal(article, TrialReport())
    assert found.quality == quality and reason in found.reasons


def test_a_prospective_cohort_is_good_evidence_on_prognosis():
    for abstract, rating in [(COHORT, "good"), (COHORT.replace("prospective", "retrospective"), "limited")]:
        cohort = document("Stroke in atrial fibrillation", abstract)
        assert assess_quality(cohort, classify_design(cohort), TrialReport(), "prognosis").rating == rating


def test_sentence_classes_without_headings():
    abstract = (
        "Little is known about the treatment of cough in children. "
        "Ninety children aged 2 to 12 years with acute cough were enrolled. "
        "They received 10 ml of honey or placebo orally at bedtime for three days. "
        "Cough scores fell significantly more with honey (P<0.01). "
        "These results suggest that honey relieves cough."
    )
    classes = appraisal(document("Honey for cough", abstract), TrialReport()).sentence_classes
    assert classes == ("background", "population", "intervention", "outcome", "outcome")


def test_headings_rule_classes_out():
    classes = appraisal(trial()).sentence_classes
    assert classes[0] == "background" and "outcome" not in classes[:4] and set(classes[4:]) == {"outcome"}


PIECES = [
    "randomized",
    "placebo",
    "(",
    ")",
    "95% CI",
    "0.5",
    "-",
    "to",
    ". ",
    "\n",
    "RESULTS:",
    "vs",
    "²",
    "١",
    "group A",
]
ODD_TEXT = st.lists(
    st.sampled_from([*PIECES, "death", "lower", "%", "patients"]) | st.text(max_size=6), max_size=50
).map(" ".join)


@given(ODD_TEXT, ODD_TEXT, ODD_TEXT)
@settings(derandomize=True, deadline=None, max_examples=150)
def test_any_text_can_be_appraised(title, abstract, phrase):
    article = document(title, abstract, publication_types=("Randomized Controlled Trial",))
    assert len(appraisal(article, TrialReport()).sentence_classes) == len(article.sentences)
    assert len(summarise(article, phrase)) == min(3, len(article.sentences))
    assert all(0 <= effect.confidence <= 1 for effect in read_effects(article, phrase, title, "death"))
    assert 0 <= recommends(article, phrase, [title]) <= 1
