"""Everything that is judged about an article at ingest, once its design is known and its results are extracted."""

from dataclasses import dataclass

from acres_db.evidence.design import StudyDesign
from acres_db.evidence.quality import Rating, assess_quality, sort_level
from acres_db.evidence.sentence_classes import classify_sentences
from acres_db.text.document import Document
from acres_db.trials.report import TrialReport

APPRAISAL_VERSION = 2


@dataclass(frozen=True, slots=True)
class Appraisal:
    quality: Rating
    reasons: tuple[str, ...]
    participants: int | None
    level: int  # the best of its outcomes' levels
    outcome_levels: tuple[int, ...]  # one for each of the report's outcomes
    sentence_classes: tuple[str, ...]  # one for each of the document's sentences


def appraise(document: Document, design: StudyDesign, report: TrialReport) -> Appraisal:
    """Judge the article as evidence on treatment. Pass an empty report for one that is not a trial."""
    quality = assess_quality(document, design, report)
    levels = tuple(sort_level(quality.rating, outcome.orientation == "patient") for outcome in report.outcomes)
    return Appraisal(
        quality.rating,
        quality.reasons,
        quality.participants,
        min(levels, default=sort_level(quality.rating, patient_oriented=True)),
        levels,
        classify_sentences(document),
    )
