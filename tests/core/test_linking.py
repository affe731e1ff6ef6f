from itertools import permutations

import pytest
from builders import store, trial

from acres_db.linking import Report, link_reports


def together(*fields):
    """Which of the reports, numbered from 1, share a study. Every order must give the same answer."""
    reports = [Report(number, **{"main": True, **some}) for number, some in enumerate(fields, 1)]
    first, *others = (link_reports(order) for order in permutations(reports))
    assert all(other == first for other in others)
    return [first.get(report.article_id, report.article_id) for report in reports]


MERIT = {"acronym": "MERIT-HF", "participants": 3991, "agents": ["metoprolol"], "conditions": ["heart failure"]}
ASYMPTOMATIC = MERIT | {"participants": 2569, "conditions": ["left ventricular dysfunction"]}
SIZES = {"groups_key": 7, "sizes": [1990, 2001]}
SMALL = {"groups_key": 8, "sizes": [30, 30], "authors": ["Sato Y"]}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"registry_ids": ["NCT01"]}, {"registry_ids": ["NCT01", "ISRCTN5"]}),
        (MERIT, MERIT),
        (MERIT, MERIT | {"main": False, "participants": 741}),
        (MERIT, {"acronym": "MERIT-HF", "main": False, "conditions": ["heart failure"]}),
        (MERIT, MERIT | {"participants": 41, "conditions": ["chronic heart failure"]}),
        (MERIT, MERIT | {"acronym": None}),
        (MERIT, MERIT | {"title": "MERIT-HF: a phase III trial"}),
        (SIZES, SIZES),
        (SMALL | {"sizes": [31, 28]}, SMALL | {"sizes": [31, 28]}),
    ],
)
def test_reports_of_one_trial_are_linked(one, other):
    assert together(one, other) == [1, 1]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (MERIT | {"registry_ids": ["NCT01"]}, MERIT | {"registry_ids": ["NCT02"]}),
        (MERIT, MERIT | {"agents": ["insulin"], "conditions": ["diabetes"]}),
        (MERIT, ASYMPTOMATIC),
        (MERIT, MERIT | {"participants": 60, "title": "A pilot study"}),
        (MERIT, MERIT | {"participants": 5000, "title": "Metoprolol again: the MERIT-HF Study II"}),
        (MERIT, MERIT | {"title": "Survival in MERIT-HF II"}),
        ({"participants": 412, "agents": ["aspirin"]},) * 2,
        (SMALL, SMALL),
        (SIZES | {"acronym": "ONE"}, SIZES | {"acronym": "TWO"}),
    ],
)
def test_doubtful_reports_stay_apart(one, other):
    assert together(one, other) == [1, 2]


def test_a_pooled_analysis_does_not_join_two_trials():
    assert together(*({"registry_ids": ids} for ids in (["NCT01"], ["NCT01", "NCT02"], ["NCT02"]))) == [1, 2, 3]


def test_a_subgroup_report_does_not_join_two_trials_of_one_name():
    assert together(MERIT, ASYMPTOMATIC, MERIT | {"main": False, "participants": 300}) == [1, 2, 1]


def test_studies_names_the_main_report_and_leaves_reviews_out(connection):
    named = {"acronym": "ALPHA"}
    store(connection, trial(5, sizes=(512, 507), flags=named | {"secondary": True}, year=2001))
    store(connection, trial(9, sizes=(512, 507), flags=named, year=2002, registry_ids=("NCT00000001",)))
    store(connection, trial(2, flags={"design": "meta-analysis"}, registry_ids=("NCT00000001",)))
    found = connection.execute("SELECT study_id, acronym, reports, main_article_id FROM studies ORDER BY 1").fetchall()
    assert found == [(2, None, 1, 2), (5, "ALPHA", 2, 9)]
