"""From stored trials to verdicts, grades and pooled results."""

from dataclasses import replace

import pytest
from builders import result, store, trial

from acres_db.analysis import appraised
from acres_db.answers.meta_analysis import Counts, meta_analyse
from acres_db.answers.rewording import nearest_wording
from acres_db.article import Article, Section
from acres_db.etl.corrections.results import reviewable_results, ticket
from acres_db.etl.corrections.saving import Decision, save_decisions
from acres_db.etl.ingest import ingest_records
from acres_db.etl.questions.asking import ask, refresh_questions
from acres_db.etl.questions.store import load_answer
from acres_db.text.document import Document

QUESTION = "Do beta-blockers reduce mortality in heart failure?"


def sized(pmid, treated, control, size, outcome="death", others=(), **options):
    """A double-blind trial with `size` patients in each group."""
    names = ("polarity", "orientation", "confidence", "time", "basis", "subgroup")
    of_result = {name: options.pop(name) for name in names if name in options}
    flags = {"blinding": "double"} | options.pop("flags", {})
    main = result(outcome, (treated, size), (control, size), **of_result)
    return trial(pmid, main, *others, sizes=(size, size), flags=flags, **options)


def works(pmid, **options):
    return sized(pmid, 100 + 3 * pmid, 160, 1000 + pmid, **options)


def first(connection, *trials, question=QUESTION, **options):
    if trials:
        store(connection, *trials)
    return ask(connection, question, **options)[0].recommendations[0]


def verdict(advice):
    return advice.verdict, advice.direction, advice.sor_grade


def test_two_good_trials_of_a_class_give_grade_a(connection):
    advice = first(connection, works(1), works(2, treatment="metoprolol"))
    assert verdict(advice) == ("favoured", "lower", "A")
    assert advice.reasons[0] == "2 consistent randomized trials, 4,006 patients, patient-oriented outcome"
    assert (advice.intervention, sorted(advice.pmids), advice.pooled) == ("beta-blockers", [1, 2], None)


@pytest.mark.parametrize(
    ("trials", "expected"),
    [
        ([(100, 160, 1001)], ("favoured", "lower", "B")),
        ([(5, 20, 41), (6, 21, 42)], ("favoured", "lower", "B")),
        ([(150, 155, 1001), (151, 149, 1002)], ("no difference shown", "no difference", "A")),
        ([(5, 20, 41), (6, 21, 42), (150, 155, 1001)], ("no difference shown", "no difference", "B")),
        ([(100, 160, 901), (150, 155, 1001)], ("conflicting", "uncertain", "B")),
        ([(100, 160, 1001), (160, 100, 902)], ("conflicting", "uncertain", "B")),
        ([(160, 100, 1001), (161, 101, 1002)], ("harmful", "higher", "A")),
        ([(1, 9, 10)], ("insufficient", "lower", "B")),
    ],
)
def test_studies_are_weighed_by_size_and_level(connection, trials, expected):
    assert verdict(first(connection, *(sized(pmid, *t) for pmid, t in enumerate(trials, 1)))) == expected


def test_a_surrogate_outcome_is_grade_c(connection):
    trials = [works(pmid, outcome="raised serum creatinine", orientation="disease") for pmid in (1, 2)]
    advice = first(connection, *trials, question="Does bisoprolol prevent raised serum creatinine in heart failure?")
    assert verdict(advice) == ("favoured", "lower", "C")


def test_reports_of_one_trial_count_once(connection):
    advice = first(connection, *(works(pmid, registry_ids=("NCT00000001",)) for pmid in (1, 2, 3)))
    assert (advice.sor_grade, len(advice.pmids), advice.pooled) == ("B", 1, None)
    assert sum("another report" in (finding.note or "") for finding in advice.findings) == 2


def test_a_positive_post_hoc_report_does_not_outweigh_a_main_report(connection):
    advice = first(connection, sized(1, 30, 31, 201), works(2, flags={"secondary": True}))
    assert (advice.verdict, advice.pmids) == ("no difference shown", [1])


@pytest.mark.parametrize("pmids", [(), (1, 2)])
def test_a_retracted_paper_counts_for_nothing(connection, pmids):
    store(connection, works(1, publication_types=("Retracted Publication",)), sized(2, 30, 31, 201))
    answer, _ = ask(connection, QUESTION, pmids)
    assert (answer.recommendations[0].verdict, answer.recommendations[0].pmids) == ("no difference shown", [2])
    assert [(source.pmid, source.reason) for source in answer.excluded_articles] == [(1, "retracted")]
    assert not answer.near_misses


@pytest.mark.parametrize(
    ("question", "expected", "nnt", "nnh"),
    [
        ("Does carvedilol reduce mortality compared with metoprolol?", ("favoured", "lower"), 18, None),
        ("Does metoprolol reduce mortality compared with carvedilol?", ("less effective", "higher"), None, 18),
        ("Does carvedilol improve survival more than metoprolol?", ("favoured", "higher"), 18, None),
    ],
)
def test_the_answer_is_turned_to_face_the_question(connection, question, expected, nnt, nnh):
    advice = first(connection, works(1, treatment="carvedilol", comparator="metoprolol"), question=question)
    finding = advice.findings[0]
    assert ((advice.verdict, advice.direction), finding.nnt, finding.nnh) == (expected, nnt, nnh)
    assert finding.nnt_interval.startswith("NNT" if nnt else "NNH")
    assert finding.treatment in question.split()[1]


def test_other_outcomes_do_not_stand_in_for_mortality(connection):
    others = [result(name, (50, 1001), (150, 1001)) for name in ("death or hospitalization", "sudden death")]
    assert first(connection, sized(1, 150, 155, 1001, others=others)).verdict == "no difference shown"


def test_a_drug_gets_no_credit_for_its_class_or_for_a_combination(connection):
    trials = [
        works(1),
        sized(2, 150, 155, 1002, treatment="bucindolol"),
        works(3, treatment="bucindolol plus enalapril"),
    ]
    advice = first(connection, *trials, question="Does bucindolol reduce mortality in heart failure?")
    assert (advice.verdict, advice.pmids) == ("no difference shown", [2])


def test_a_class_finds_a_drug_that_is_known_by_its_stem_alone(connection):
    assert sorted(first(connection, works(1), works(2, treatment="bucindolol")).pmids) == [1, 2]


def test_adding_a_drug_to_another_tests_the_added_drug(connection):
    store(connection, works(1, treatment="bisoprolol plus enalapril", comparator="enalapril alone"))
    assert ask(connection, QUESTION)[0].recommendations[0].verdict == "favoured"
    assert not ask(connection, "Does enalapril reduce mortality in heart failure?")[0].recommendations


@pytest.mark.parametrize(("drug", "pmids"), [("nebivolol", ()), ("nebivolol", (1,)), ("zorbatrexin", ())])
def test_a_drug_that_is_not_there_has_no_evidence(connection, drug, pmids):
    store(connection, works(1), works(2))
    answer, _ = ask(connection, f"Does {drug} reduce mortality in heart failure?", pmids)
    assert answer.recommendations == answer.near_misses == ()
    assert answer.bottom_line.startswith("No evidence found in this database.")


def test_articles_chosen_by_hand_give_no_verdict_on_what_they_do_not_name(connection):
    advice = first(connection, works(1), works(2), question="Does zorbatrexin reduce mortality?", pmids=[1, 2])
    assert verdict(advice) == ("insufficient", "lower", "B")


def test_articles_about_something_else_stay_out(connection):
    hypertension = works(2, condition="hypertension", others=[result("heart failure")])
    background = works(3, treatment="valsartan", title="Valsartan in heart failure patients receiving beta-blockers")
    store(connection, works(1), hypertension, background, works(4, outcome="fatigue"))
    answer, _ = ask(connection, QUESTION)
    assert [source.pmid for source in answer.articles] == [1]
    assert {source.pmid: source.reason for source in answer.excluded_articles} == {
        2: "not a study of heart failure",
        3: "not a study of beta-blockers",
        4: "does not report mortality",
    }


def test_every_eligible_study_is_used(connection):
    advice = first(connection, *(sized(pmid, 100 + pmid % 30, 170, 1000 + 100 * pmid + 1) for pmid in range(1, 61)))
    assert (len(advice.pmids), advice.pooled.trials, advice.pooled.eligible) == (60, 60, 60)


def test_pooling_turns_survival_into_death(connection):
    survivors = sized(3, 1003 - 140, 1003 - 170, 1003, outcome="survival", polarity="good")
    pooled = first(connection, works(1), works(2), survivors).pooled
    expected = meta_analyse([Counts(103, 1001, 160, 1001), Counts(106, 1002, 160, 1002), Counts(140, 1003, 170, 1003)])
    assert (pooled.risk_ratio, pooled.low, pooled.high) == pytest.approx(expected.pooled)
    assert (pooled.outcome, pooled.control_risk) == ("mortality", 160 / 1001)
    assert pooled.nnt == -(-1 // (160 / 1001 * (1 - pooled.risk_ratio)))


@pytest.mark.parametrize(
    "unlike",
    [
        {"confidence": 0.8},
        {"time": ("30 days", 30)},
        {"follow_up": None},
        {"basis": "survival curve"},
        {"comparator": "usual care"},
        {"flags": {"cluster": True}},
        {"flags": {"crossover": True}},
    ],
)
def test_when_in_doubt_a_trial_is_not_pooled(connection, unlike):
    assert first(connection, works(1), works(2), works(3, **unlike)).pooled is None
    pooled = first(connection, works(4)).pooled
    assert (pooled.trials, pooled.eligible) == (3, 4)


def test_corrections_win(connection):
    assert first(connection, works(1), works(2), works(3)).pooled.risk_ratio < 0.7
    edited, rejected = (ticket(reviewable_results(connection, f"article_id = {pmid}")[0]) for pmid in (1, 2))
    decisions = [Decision("edit", 1, edited, {"treatment_events": "158"}), Decision("reject", 2, rejected)]
    save_decisions(connection, decisions, "A reviewer")
    [refreshed] = refresh_questions(connection, article_ids=[1])
    assert "The result of PMID 1 has changed" in refreshed.changes
    findings = load_answer(connection, refreshed.question_id).recommendations[0].findings
    assert {f.pmid: (f.treatment_events, f.direction) for f in findings} == {
        1: (158, "no difference"),
        3: (109, "lower"),
    }


def test_an_active_drug_with_a_dummy_is_no_placebo(connection):
    advice = first(connection, works(1, comparator="enalapril plus placebo"))
    assert advice.comparator == "enalapril + placebo"


def test_harms_stand_beside_the_benefit(connection):
    advice = first(connection, works(1, others=[result("bradycardia", (90, 1001), (20, 1001))]))
    assert [(harm.outcome, harm.nnh) for harm in advice.harms] == [("bradycardia", 15)]


def test_an_open_question_gets_a_verdict_on_each_treatment(connection):
    store(connection, sized(1, 150, 155, 1001, treatment="digoxin"), works(2, treatment="enalapril"))
    answer, _ = ask(connection, "What is the best treatment for heart failure?")
    found = [(advice.intervention, advice.verdict) for advice in answer.recommendations]
    assert found == [("enalapril", "favoured"), ("digoxin", "no difference shown")]


def test_a_review_of_many_treatments_gives_no_verdict_on_one_that_it_only_lists(connection):
    text = (
        "We did a meta-analysis of randomized trials of ribavirin, interferon and oseltamivir in pneumonia. "
        "Compared with placebo, antiviral treatment significantly reduced mortality (RR 0.65, 95% CI 0.44 to 0.96). "
        "In conclusion, antiviral treatment is effective."
    )
    ingest_records(
        connection, [Article("Options for pneumonia: a meta-analysis", (Section(None, text),), 7)], workers=1
    )
    assert first(connection, question="Does ribavirin reduce mortality in pneumonia?").verdict == "insufficient"


@pytest.mark.parametrize(("yardstick", "expected"), [("placebo", "favoured"), ("naproxen", "insufficient")])
def test_a_sentence_about_a_third_group_is_no_finding(connection, yardstick, expected):
    analysis = works(1, treatment="celecoxib", condition="arthritis")
    said = f" Pain was significantly lower with celecoxib than with {yardstick} (P < 0.001). Celecoxib is effective."
    article = replace(analysis.document.article, sections=(Section(None, analysis.document.abstract + said),))
    analysis = appraised(Document(article), analysis.design, analysis.report)
    assert first(connection, analysis, question="Does celecoxib reduce pain in arthritis?").verdict == expected


def worded(pmid, sentence, size=500):
    """A trial of celecoxib whose result on pain is given only in words."""
    analysis = sized(pmid, 50, 51, size + pmid, treatment="celecoxib", condition="arthritis")
    article = replace(analysis.document.article, sections=(Section(None, f"{analysis.document.abstract} {sentence}"),))
    return appraised(Document(article), analysis.design, analysis.report)


ON_PAIN = "Does celecoxib reduce pain in arthritis?"
LESS_PAIN = "Pain was significantly lower with celecoxib than with placebo (P < 0.001). Celecoxib is effective."
DOUBTFUL_HARM = "Pain was more common with celecoxib. In conclusion, celecoxib is safe and effective."


def test_one_doubtful_reading_of_words_carries_no_verdict(connection):
    assert first(connection, worded(1, DOUBTFUL_HARM), question=ON_PAIN).verdict == "insufficient"


def test_a_doubtful_reading_does_not_make_sure_ones_conflict(connection):
    advice = first(connection, worded(1, LESS_PAIN), worded(2, DOUBTFUL_HARM, size=5000), question=ON_PAIN)
    assert (advice.verdict, advice.pmids) == ("favoured", [1])
    assert "doubtful" in advice.findings[1].note


def test_one_large_null_in_words_does_not_overrule_several_differences(connection):
    null = worded(3, "Pain did not differ significantly between the groups (P = 0.6).", size=9000)
    advice = first(connection, worded(1, LESS_PAIN), worded(2, LESS_PAIN, size=700), null, question=ON_PAIN)
    assert verdict(advice) == ("conflicting", "uncertain", "B")


def test_a_trial_that_shut_out_the_condition_is_not_a_study_of_it(connection):
    title = "Bisoprolol in patients who did not have left ventricular dysfunction or heart failure"
    store(connection, works(1), works(2, condition="diabetes", title=title))
    excluded = ask(connection, QUESTION)[0].excluded_articles
    assert [(source.pmid, source.reason) for source in excluded] == [(2, "not a study of heart failure")]


def test_naming_the_outcome_is_not_showing_no_difference(connection):
    advice = first(connection, worded(1, "Pain was recorded daily, as was heart failure."), question=ON_PAIN)
    assert advice.verdict == "insufficient"


@pytest.mark.parametrize(
    ("asked", "words"),
    [("pain intensity", "pain"), ("kidney function", "renal function"), ("blood loss", None), ("stroke", None)],
)
def test_the_nearest_wording_of_an_outcome(asked, words):
    assert nearest_wording(asked, ["Pain was lower.", "Renal function was stable.", "Hearing loss was rare."]) == words


def test_an_outcome_in_like_words_gives_a_direction_and_no_verdict(connection):
    sentences = "Function was tested daily. Renal function was significantly lower with celecoxib (P = 0.01)."
    question = "P: arthritis; I: celecoxib; O: kidney function"
    advice = first(connection, worded(1, sentences), question=question, pmids=[1])
    assert (advice.verdict, advice.direction, advice.findings[0].outcome) == ("insufficient", "lower", "renal function")


def test_more_patients_whose_level_falls_is_a_lower_level(connection):
    falls = sized(1, 300, 100, 500, outcome="ferritin reduction of 50%", polarity="good")
    question = "P: heart failure; I: beta-blockers; O: ferritin"
    assert first(connection, falls, question=question).direction == "lower"


@pytest.mark.parametrize(("types", "grade"), [((), "B"), (("Editorial",), "C")])
def test_an_unknown_design_is_not_taken_for_opinion(connection, types, grade):
    ingest_records(connection, [Article("Ultrasound in appendicitis", pmid=7, publication_types=types)], workers=1)
    advice = first(connection, question="How accurate is ultrasound for diagnosing appendicitis?", pmids=[7])
    assert (advice.sor_grade, "by default" in advice.reasons[-1]) == (grade, grade == "B")


def test_the_report_with_the_figures_speaks_for_its_trial(connection):
    commentary = worded(1, "Pain did not differ between the groups.")
    article = replace(commentary.document.article, registry_ids=("NCT00000001",), year=1999)
    commentary = appraised(Document(article), commentary.design, commentary.report)
    main = sized(2, 50, 120, 501, "pain", treatment="celecoxib", condition="arthritis", registry_ids=("NCT00000001",))
    advice = first(connection, commentary, main, question=ON_PAIN)
    assert (advice.verdict, advice.pmids) == ("favoured", [2])


def test_fatal_cases_do_not_stand_in_for_all_cases(connection):
    major = result("major bleeding in hospital", (129, 5001), (70, 5001))
    analysis = sized(1, 7, 8, 5001, "fatal bleeding", [major], treatment="aspirin")
    assert first(connection, analysis, question="Does aspirin cause bleeding?").verdict == "harmful"


def test_a_group_may_have_a_shorter_name_than_the_question_gives_it(connection):
    analysis = works(1, treatment="hydrotherapy", title="Weekly supervised hydrotherapy sessions in heart failure")
    question = "Do weekly supervised hydrotherapy sessions reduce mortality in heart failure?"
    assert first(connection, analysis, question=question).verdict == "favoured"


def test_the_absence_of_a_harm_is_not_grade_a(connection):
    trials = [sized(pmid, 50, 51, 1000 + pmid, outcome="depression") for pmid in (1, 2)]
    advice = first(connection, *trials, question="Do beta-blockers cause depression?")
    assert verdict(advice) == ("no difference shown", "no difference", "B")


def test_a_substudy_that_quotes_its_trial_is_that_trial(connection):
    advice = first(connection, works(1), sized(2, 20, 50, 301, condition="heart failure, of 2,002 patients enrolled,"))
    assert (advice.sor_grade, advice.pmids) == ("B", [1])


def test_a_diagnosis_question_gets_a_grade_and_no_verdict(connection):
    text = (
        "In this prospective cohort study we enrolled 640 consecutive patients with suspected appendicitis. "
        "Ultrasound was compared with histology as the reference standard. Its sensitivity was 84%."
    )
    article = Article("Accuracy of ultrasound in appendicitis: a prospective cohort study", (Section(None, text),), 7)
    ingest_records(connection, [article], workers=1)
    answer, _ = ask(connection, "How accurate is ultrasound for diagnosing appendicitis?")
    assert [verdict(advice) for advice in answer.recommendations] == [(None, None, "B")]
    assert (answer.articles[0].level, len(answer.articles[0].summary)) == (1, 3)


def test_an_answer_is_read_back_as_it_was_saved(connection):
    store(connection, works(1), works(2), works(3, others=[result("bradycardia", (90, 1003), (20, 1003))]), works(4))
    answer, _ = ask(connection, QUESTION, exclude=[4])
    assert answer.recommendations[0].pooled and answer.recommendations[0].harms and answer.excluded == 1
    assert load_answer(connection, answer.question_id) == answer


def test_refreshing_says_what_changed_and_keeps_exclusions(connection):
    store(connection, works(1), works(3))
    answer, changes = ask(connection, QUESTION, exclude=[3])
    assert changes == refresh_questions(connection) == []
    store(connection, works(2))
    [refreshed] = refresh_questions(connection)
    assert "was favoured, grade B; now favoured, grade A" in " ".join(refreshed.changes)
    assert "Added to the evidence: PMID 2" in refreshed.changes
    again, changes = ask(connection, QUESTION.upper())
    assert (again.question_id, changes, sorted(again.recommendations[0].pmids)) == (answer.question_id, [], [1, 2])
