"""Everything that is worked out from one article's text. Pure: documents in, frozen dataclasses out."""

from collections.abc import Sequence
from dataclasses import dataclass

from acres_db.evidence.appraisal import APPRAISAL_VERSION, Appraisal, appraise
from acres_db.evidence.design import StudyDesign, classify_design
from acres_db.text.document import Document
from acres_db.trials.extract import EXTRACTOR_VERSION, extract_trial
from acres_db.trials.report import TrialReport

VERSION = f"{EXTRACTOR_VERSION}.{APPRAISAL_VERSION}"


@dataclass(frozen=True, slots=True)
class Analysis:
    document: Document
    design: StudyDesign
    report: TrialReport
    appraisal: Appraisal


def analyse(documents: Sequence[Document]) -> list[Analysis]:
    analyses = []
    for document in documents:
        design = classify_design(document)
        report = extract_trial(document) if reports_trial(document, design) else TrialReport()
        analyses.append(appraised(document, design, report))
    return analyses


def appraised(document: Document, design: StudyDesign, report: TrialReport) -> Analysis:
    return Analysis(document, design, report, appraise(document, design, report))


def reports_trial(document: Document, design: StudyDesign) -> bool:
    """The gate to the trial extractor: a cohort study, a review or a protocol must never give an NNT."""
    return design.is_trial and bool(document.abstract)
