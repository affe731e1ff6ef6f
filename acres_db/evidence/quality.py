"""The quality of a study, with reasons, and its level in SORT (Ebell et al., American Family Physician, 2004).

Abstracts almost never mention concealment of allocation, so a good trial is one that meets rules which they can meet.
"""

import re
from dataclasses import dataclass
from typing import Literal

from acres_db.evidence.design import StudyDesign
from acres_db.evidence.design_rules import is_cochrane_review
from acres_db.evidence.participants import count_participants
from acres_db.text.document import Document
from acres_db.trials.report import TrialReport
from acres_db.vocabulary import normalise, section_category

Rating = Literal["good", "limited", "other"]
Purpose = Literal["treatment", "diagnosis", "prognosis"]
Check = tuple[bool, str]  # whether a criterion is met, and the reason to show

ENOUGH_PARTICIPANTS = 200
ENOUGH_FOR_DIAGNOSIS = 100
MOST_LOST = 20  # percent

_LEVELS = {"good": 1, "limited": 2, "other": 3}
_HARD_OUTCOME = re.compile(
    r"mortality|death|(?<!free )survival|myocardial infarction|stroke|live birth|fracture|amputation"
)
_PRIMARY = re.compile(r"(?:primary|main) (?:\w+ ){0,2}(?:outcome|end ?-?point)[^.]{0,150}")
_PLACEBO = re.compile(r"(?:or|versus|with) (?:a )?(?:matching )?placebo\b|placebo group")
_LOST = re.compile(r"(\d+(?:\.\d+)?) ?%\)?(?: of [a-z ]{1,25}?)? (?:were |was )?lost to follow")
_OF_TRIALS = re.compile(
    r"randomi[sz]ed|\brcts?\b|(?<!un)controlled (?:clinical )?trials|placebo-controlled|double-blind"
)
_WITH_OBSERVATIONAL = re.compile(r"observational|cohort|case.control|non.?randomi[sz]ed|retrospective|case series")
_INCONSISTENT = re.compile(
    r"(?:substantial|considerable|significant|high|marked|large)(?: \w+)? heterogeneity|inconsistent|conflicting"
    r"|highly heterogeneous"
)
_DENIED = re.compile(r"\b(?:no|not|without|nor)\b[^.;]{0,30}$")
_WEAK_STUDIES = re.compile(
    r"(?:low|poor)[- ](?:methodological )?(?:quality|certainty)|(?:quality|certainty)[^.]{0,50}\b(?:low|poor)\b"
    r"|high risk of bias"
)
_SOUND_STUDIES = re.compile(r"(?:high|moderate)[- ](?:quality|certainty)")
_REFERENCE_STANDARD = re.compile(r"(?:reference|gold|criterion) (?:standard|test)|confirmed (?:by|with)|validation")


@dataclass(frozen=True, slots=True)
class Quality:
    rating: Rating
    reasons: tuple[str, ...]
    participants: int | None


def sort_level(rating: str, patient_oriented: bool) -> int:
    """Quality belongs to the study, but the level to the outcome: one that patients do not feel is always 3."""
    return _LEVELS[rating] if patient_oriented else 3


def assess_quality(
    document: Document, design: StudyDesign, report: TrialReport, purpose: Purpose = "treatment"
) -> Quality:
    if document.article.retracted:
        return Quality("other", (design.design, "retracted"), None)
    if design.design in ("review", "guideline", "protocol", "animal or laboratory study", "other"):
        return Quality("other", (design.design,), None)
    if design.design == "case series" and purpose != "prognosis":
        return Quality("other", (design.design,), None)

    participants = count_participants(document, report)
    checks: list[Check]
    if design.design in ("meta-analysis", "systematic review"):
        checks = _review_checks(document, purpose)
    elif design.is_trial:
        checks = _trial_checks(document, design, report, participants)
    elif purpose == "diagnosis" and design.design in ("cohort study", "cross-sectional study"):
        checks = _diagnosis_checks(document, participants)
    elif purpose == "prognosis" and design.design == "cohort study":
        checks = [_prospective(document), _size(participants, ENOUGH_PARTICIPANTS), *_follow_up(document)]
    else:
        checks = [(False, _size(participants, 0)[1])]  # its design alone keeps it from being good
    reasons = (design.design, *(reason for _, reason in checks))
    return Quality("good" if all(met for met, _ in checks) else "limited", reasons, participants)


def _trial_checks(
    document: Document, design: StudyDesign, report: TrialReport, participants: int | None
) -> list[Check]:
    checks = [(False, "subgroup, post hoc or pooled report")] if design.secondary else []
    large, size = _size(participants, ENOUGH_PARTICIPANTS)
    checks.append((True, f"{size}, but a precise main result") if not large and _is_precise(report) else (large, size))
    text = document.abstract.lower()
    blinding = {
        "double": "double-blind",
        "single": "single-blind",
        "open": "not blinded",
        None: "blinding not reported",
    }
    if design.blinding in ("double", "single"):
        checks.append((True, blinding[design.blinding]))
    elif design.blinding is None and "placebo" in text and _has_placebo(text, report):
        checks.append((True, "placebo-controlled (blinding not reported)"))
    elif _has_hard_outcome(document, report):
        checks.append((True, f"{blinding[design.blinding]}, but its main outcome is a hard one"))
    else:
        checks.append((False, blinding[design.blinding]))
    concealed = "conceal" in text and not _DENIED.search(text[: text.index("conceal")]) and "unconceal" not in text
    checks.append((True, "allocation concealed" if concealed else "concealment of allocation not reported"))
    return checks + _follow_up(document)


def _is_precise(report: TrialReport) -> bool:
    """Whether the upper limit of a ratio for the primary outcome is at most twice its lower one."""
    return any(
        effect.kind in ("hazard ratio", "risk ratio") and effect.low and effect.high and effect.high <= 2 * effect.low
        for result in report.results
        if report.outcomes[result.outcome].primary and result.subgroup is None
        for effect in (*result.effects, *(effect for contrast in result.contrasts for effect in contrast.effects))
    )


def _has_placebo(text: str, report: TrialReport) -> bool:
    return any("placebo" in group.name.lower() for group in report.groups) or _PLACEBO.search(text) is not None


def _has_hard_outcome(document: Document, report: TrialReport) -> bool:
    """Whether the main outcome is one that knowing the treatment can hardly sway."""
    names = [normalise(outcome.name, "outcome") for outcome in report.outcomes if outcome.primary]
    names = names or _PRIMARY.findall(document.abstract.lower())
    names = names or [normalise(outcome.name, "outcome") for outcome in report.outcomes[:1]]
    return any(_HARD_OUTCOME.search(name.replace("-free", " free")) for name in names)


def _size(participants: int | None, enough: int) -> Check:
    if participants is None:
        return False, "size not reported"
    return participants >= enough, f"{'' if participants >= enough else 'only '}{participants:,} participants"


def _follow_up(document: Document) -> list[Check]:
    lost = _LOST.search(document.abstract) if "lost to" in document.abstract else None
    return [(float(lost[1]) <= MOST_LOST, f"{lost[1]}% lost to follow-up")] if lost else []


def _review_checks(document: Document, purpose: Purpose) -> list[Check]:
    # A review's background often calls earlier studies conflicting, which is why it was done.
    sentences = document.sentences
    own = [
        sentence.text
        for place, sentence in enumerate(sentences)
        if section_category(sentence.heading) != "BACKGROUND" and (sentence.heading or place >= len(sentences) // 5)
    ]
    text = " ".join([f"{document.title}.", *own]).lower()
    checks: list[Check] = []
    if purpose == "prognosis":
        checks.append(
            (True, "of cohort studies")
            if "cohort" in text or "prospective" in text
            else (False, "not stated to be of cohort studies")
        )
    elif purpose == "treatment" and not _OF_TRIALS.search(text) and not is_cochrane_review(document.article):
        checks.append((False, "not stated to be of randomized trials"))
    elif purpose == "treatment":
        mixed = _WITH_OBSERVATIONAL.search(text)
        checks.append((False, "includes non-randomized studies") if mixed else (True, "of randomized trials"))
    if any(
        not _DENIED.search(text[max(0, found.start() - 40) : found.start()]) for found in _INCONSISTENT.finditer(text)
    ):
        checks.append((False, "its studies disagree"))
    if _WEAK_STUDIES.search(text) and not _SOUND_STUDIES.search(text):
        checks.append((False, "rates its studies as weak"))
    return checks


def _diagnosis_checks(document: Document, participants: int | None) -> list[Check]:
    standard = _REFERENCE_STANDARD.search(document.abstract.lower()) is not None
    return [
        _prospective(document),
        (standard, "has a reference standard" if standard else "reference standard not reported"),
        _size(participants, ENOUGH_FOR_DIAGNOSIS),
    ]


def _prospective(document: Document) -> Check:
    text = " ".join([document.title, document.abstract, *document.article.mesh]).lower()
    if "retrospective" in text:
        return False, "retrospective"
    return (True, "prospective") if "prospective" in text else (False, "not stated to be prospective")
