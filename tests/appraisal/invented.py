"""Invented abstracts."""

from acres_db.article import Article, Section
from acres_db.text.document import Document


def document(title, abstract="", **fields):
    return Document(Article(title, (Section(None, abstract),) if abstract else (), **fields))


TRIAL_TITLE = "Bisoprolol in older adults with heart failure: the HARBOUR-2 trial"
TRIAL = (
    "BACKGROUND: Heart failure is common in old age, and its treatment is uncertain. "
    "METHODS: In this double-blind trial we randomly assigned 1,240 patients older than 75 years to bisoprolol or "
    "placebo. Bisoprolol was started at 1.25 mg daily and doubled every two weeks. "
    "The primary outcome was death from any cause. "
    "RESULTS: Mortality was lower with bisoprolol than with placebo (12% vs 18%; P=0.003). "
    "Dizziness was more frequent in the bisoprolol group than in the placebo group (14% vs 8%; P=0.001). "
    "Quality of life did not differ between the groups (P=0.61). "
    "Patients given placebo had more hospital admissions than those given bisoprolol (P=0.01). "
    "Serum creatinine was similar in the two groups. "
    "CONCLUSIONS: Bisoprolol reduced mortality in older adults with heart failure and was well tolerated."
)
COHORT = (
    "We studied a prospective cohort of 5,210 adults with atrial fibrillation, who were followed for a median of six "
    "years. Stroke occurred in 4% of statin users and 7% of non-users. After adjustment for age, sex and smoking, "
    "statin use was associated with a lower risk of stroke. Randomized trials are needed to confirm this association."
)
REVIEW = (
    "We searched MEDLINE, Embase and the Cochrane Library for randomized trials of zinc for the common cold. "
    "Fourteen trials with 2,310 participants met the inclusion criteria. Zinc shortened colds by a day, with no "
    "significant heterogeneity. Zinc is modestly effective."
)


def trial(abstract=TRIAL, title=TRIAL_TITLE, **fields):
    return document(title, abstract, **fields)
