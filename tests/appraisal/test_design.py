import pytest
from invented import COHORT, REVIEW, TRIAL, document, trial

from acres_db.evidence.design import classify_design

RCT = ("Journal Article", "Randomized Controlled Trial")
PLAN = (
    "We will recruit 400 adults with gout, who will be randomly assigned to colchicine or placebo in a double-blind "
    "trial. The primary outcome will be the number of flares at one year."
)
RATS = (
    "Sixty rats were randomly assigned to melatonin or placebo after ligation of a coronary artery. Mortality was "
    "lower with melatonin than in the control group (10% vs 37%, P=0.01)."
)


def test_a_trial_with_no_publication_types():
    design = classify_design(trial())
    assert (design.design, design.basis, design.blinding) == ("randomized trial", "text", "double")
    assert design.trial_probability > 0.9 and design.is_trial and design.is_evidence
    assert not (design.cluster or design.crossover or design.noninferiority or design.secondary)


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        (
            "Cimetidine in duodenal ulcer.",
            "In a double-blind study, 64 patients with duodenal ulcer received cimetidine or placebo for four weeks. "
            "Ulcers healed in 78% of the cimetidine group and in 34% of the placebo group (p less than 0.01).",
        ),
        (
            "Ten-year outcomes of endovascular versus open repair of aortic aneurysm",
            "We report the extended follow-up of 880 patients who had been randomly assigned to endovascular or open "
            "repair. At ten years 41% of the endovascular group and 39% of the open group had died (P=0.5).",
        ),
    ],
)
def test_old_and_follow_up_reports_are_trials(title, abstract):
    assert classify_design(document(title, abstract)).is_trial


@pytest.mark.parametrize(
    ("expected", "title", "abstract"),
    [
        ("cohort study", "Statins and stroke in atrial fibrillation", COHORT),
        ("systematic review", "Zinc for the common cold", REVIEW),
        ("meta-analysis", "Zinc for colds: a meta-analysis of randomized trials", REVIEW),
        ("protocol", "Colchicine for gout: a randomized trial", PLAN),
        ("protocol", "Bisoprolol in old age: study protocol for a randomised controlled trial", TRIAL),
        ("animal or laboratory study", "Melatonin after myocardial infarction", RATS),
        ("non-randomized trial", "Bisoprolol in old age: a non-randomized comparison", TRIAL),
        ("case-control study", "Coffee and gallstones: a case-control study", COHORT),
        ("case series", "Lithium toxicity after surgery: a case report and literature review", "A man was confused."),
        ("guideline", "Clinical practice guideline for the management of gout", "We recommend allopurinol."),
        ("other", "Correction: Bisoprolol in old age: a randomised trial", "A figure was wrong."),
        ("other", "Notes on gout", ""),
    ],
)
def test_what_is_not_a_trial(expected, title, abstract):
    design = classify_design(document(title, abstract))
    assert design.design.replace("meta-analysis", "systematic review") == expected.replace(
        "meta-analysis", "systematic review"
    )


@pytest.mark.parametrize(
    "title", ["Two protocols of insulin titration: a randomized trial", "Adherence to guidelines for asthma: a trial"]
)
def test_a_trial_may_be_about_a_protocol_or_a_guideline(title):
    assert classify_design(trial(title=title)).is_trial


def test_publication_types_come_first_and_in_order():
    assert classify_design(trial(publication_types=(*RCT, "Meta-Analysis"))).design == "meta-analysis"
    assert classify_design(trial(publication_types=RCT)).basis == "publication type"
    assert classify_design(document("Bisoprolol in old age", publication_types=RCT)).is_trial


def test_the_tag_of_a_trial_does_not_let_through_what_compares_no_arms():
    assert not classify_design(document("Statins and stroke", COHORT, publication_types=RCT)).is_trial
    assert not classify_design(document("Colchicine for gout", PLAN, publication_types=RCT)).is_trial
    assert not classify_design(trial(publication_types=RCT, mesh=("Animals", "Dogs"))).is_trial


def test_a_vendors_types_do_not_count_against_a_trial():
    assert classify_design(trial(publication_types=("Conference Abstract",))).is_trial
    assert classify_design(trial(publication_types=("Trial registry record",))).design == "protocol"


@pytest.mark.parametrize(
    ("flag", "sentence", "expected"),
    [
        ("cluster", "This was a cluster-randomised trial.", True),
        ("cluster", "Twenty general practices were randomly allocated to the two arms.", True),
        ("cluster", "Patients at twenty hospitals were randomly allocated to the two arms.", False),
        ("cluster", "This was a parallel-group randomized trial.", False),
        ("cluster", "Adults with cluster headache were randomized.", False),
        ("crossover", "We used a two-period crossover design.", True),
        ("crossover", "Each patient took both drugs in random order.", True),
        ("crossover", "Crossover was allowed after progression.", False),
        ("noninferiority", "The non-inferiority margin was 10 percentage points.", True),
        ("noninferiority", "Inferior infarcts were excluded.", False),
        ("secondary", "This post hoc analysis was limited to women.", True),
        ("secondary", "Means were compared with post hoc Tukey tests.", False),
    ],
)
def test_flags(flag, sentence, expected):
    design = classify_design(trial(TRIAL.replace("METHODS: ", f"METHODS: {sentence} ")))
    assert design.is_trial and getattr(design, flag) is expected


def test_other_trials_in_the_background_set_no_flag():
    design = classify_design(trial(TRIAL.replace("BACKGROUND: ", "BACKGROUND: Small crossover trials disagree. ")))
    assert not design.crossover


@pytest.mark.parametrize(("words", "blinding"), [("open-label", "open"), ("assessor-blinded", "single"), ("", None)])
def test_blinding(words, blinding):
    assert classify_design(trial(TRIAL.replace("double-blind", words))).blinding == blinding


@pytest.mark.parametrize(
    ("title", "acronym"),
    [
        ("Bisoprolol in old age: the HARBOUR-2 trial", "HARBOUR-II"),
        ("The Heart And Rhythm Bisoprolol Study II (HARBS II): a randomised trial", "HARBS-II"),
        ("Bisoprolol in old age (QUAY-HF): a double-blind trial", "QUAY-HF"),
        ("QUAY-II: a randomized trial of bisoprolol", "QUAY-II"),
        ("RALES: a randomized trial of bisoprolol", "RALES"),
        ("RETRACTED: Bisoprolol in old age", None),
        ("Bisoprolol in old age. QUAY Study Group.", "QUAY"),
        ("Bisoprolol in chronic obstructive pulmonary disease (COPD): a randomized trial", None),
        ("Bisoprolol in old age: a randomized controlled trial (RCT)", None),
    ],
)
def test_acronym(title, acronym):
    assert classify_design(trial(title=title)).acronym == acronym


def test_acronym_from_a_group_of_authors():
    assert (
        classify_design(trial(title="Bisoprolol in old age", authors=("Li A", "QUAY Investigators"))).acronym == "QUAY"
    )
