"""From the readings of one intervention, comparator and outcome to a graded recommendation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from acres_db.answers.answer import Direction, Pooled, Recommendation, Verdict
from acres_db.answers.candidate import TRIAL
from acres_db.answers.from_numbers import polarity_of
from acres_db.answers.from_words import SURE, SURE_OF_WORDS
from acres_db.answers.grade import describe_studies, sort_grade
from acres_db.answers.pairs import INACTIVE
from acres_db.answers.pooling import pool
from acres_db.answers.question import Question
from acres_db.answers.readings import Reading, harms_of
from acres_db.answers.weighing import NO_CLEAR_RESULT, Balance, count_once, weigh
from acres_db.vocabulary import normalise

MAIN_OUTCOME = "each study's main outcome"
FEWEST_PATIENTS = 30
_UNSURE = "the abstracts could not be read with confidence; see the sentences"
_LIKELY = 0.6  # three readings this sure do in place of one that is SURE


def recommend(
    question: Question, intervention: str, comparator: str, readings: Sequence[Reading], *, inactive: bool
) -> Recommendation:
    """`inactive` says that the comparator is placebo or usual care."""
    noted = count_once(_on_one_level(readings) if question.outcome else readings)
    studies = [reading for reading in noted if not reading.finding.note]
    trials = {
        r.candidate.study_id for r in noted if r.finding.design == TRIAL and r.finding.note in (None, NO_CLEAR_RESULT)
    }
    pooled, studies = pool(studies, eligible=len(trials)) if question.outcome else (None, studies)
    balance = weigh(studies, pooled, _pooled_vote(question, pooled))
    agreeing = [r for r in studies if r.vote == balance.vote and balance.state != "conflicting"]
    doubt = _doubt(studies, agreeing, balance)
    verdict = "insufficient" if doubt else _verdict(question, balance, agreeing or studies, inactive)
    if verdict == "insufficient" and not doubt:
        doubt = f"it is not known whether more {question.outcome} is good or bad"
    direction = _direction(question, balance, agreeing)

    findings = [reading.finding for reading in studies]
    sure = [r.finding for r in agreeing if _is_sure(r) and not doubt]
    grade, why = sort_grade(findings, sure, balance.consistent)
    if grade == "A" and question.type == "harm" and balance.vote == 0:
        grade, why = "B", "trials are seldom large or long enough to rule out a harm"
    felt = sum(reading.patient_oriented for reading in studies)
    orientation = (
        "patient-oriented" if felt == len(studies) else "partly patient-oriented" if felt else "disease-oriented"
    )
    is_unanimous = len(agreeing) == len(studies)
    described = describe_studies(findings, "consistent " if is_unanimous else "")
    reasons = [
        f"{described}{';' if ';' in described else ','} {orientation} outcome",
        *([] if is_unanimous else _tally(question, studies)),
        *_on_pooling(balance, pooled),
        *([f"No verdict: {doubt}"] if doubt else []),
        f"Grade {grade}: {why}",
        *_limits(studies, grade),
        *_not_counted(noted),
    ]
    outcome = question.outcome or MAIN_OUTCOME
    return Recommendation(
        intervention=intervention,
        comparator=comparator,
        outcome=outcome,
        direction=direction,
        verdict=verdict,
        sor_grade=grade,
        statement=_statement(intervention, comparator, question.outcome, direction, verdict),
        reasons=tuple(reasons),
        findings=(*findings, *(reading.finding for reading in noted if reading.finding.note)),
        harms=tuple(harm for reading in studies for harm in harms_of(reading)),
        pooled=pooled,
    )


def _on_one_level(readings: Sequence[Reading]) -> Sequence[Reading]:
    """An outcome that the extractor mostly found disease-oriented is so in the studies that give only words too."""
    felt = [reading.patient_oriented for reading in readings if reading.row]
    if 2 * sum(felt) >= len(felt):
        return readings
    return [r if r.row else replace(r, patient_oriented=False, finding=replace(r.finding, level=3)) for r in readings]


def _is_sure(reading: Reading) -> bool:
    """Whether it can carry grade A. A conclusion's preference for one of two active treatments cannot."""
    finding = reading.finding
    if not reading.pair.named or (finding.outcome is None and reading.pair.against != INACTIVE):
        return False
    return (finding.confidence or 0) >= (SURE if finding.basis == "numbers" else SURE_OF_WORDS)


def _pooled_vote(question: Question, pooled: Pooled | None) -> int:
    if not pooled or not question.outcome:
        return 0
    rise = (pooled.low > 1) - (pooled.high < 1)
    is_opposite = {polarity_of(question), pooled.polarity} == {"good", "bad"}
    return -rise if is_opposite and pooled.outcome != normalise(question.outcome, "outcome") else rise


def _doubt(studies: Sequence[Reading], agreeing: Sequence[Reading], balance: Balance) -> str | None:
    """Why the studies, though they agree, cannot carry a verdict."""
    tier = studies[0].candidate.tier
    if tier == 3:
        return "no controlled study or systematic review reports this"
    if not any(reading.pair.named for reading in agreeing or studies):
        return "the articles do not name their groups as the question does; check that they are the same"
    if balance.by_pooling:
        return None
    if balance.state == "conflicting":
        return None if _are_enough([reading for reading in studies if reading.vote]) else _UNSURE
    if tier == 2 and len(agreeing) == 1:
        return "one study without randomization"
    if all(reading.candidate.secondary_report for reading in agreeing):
        return "only subgroup or post hoc reports"
    if all(reading.size for reading in agreeing) and sum(reading.size for reading in agreeing) < FEWEST_PATIENTS:
        return f"fewer than {FEWEST_PATIENTS} patients"
    return None if _are_enough(agreeing) else _UNSURE


def _are_enough(agreeing: Sequence[Reading]) -> bool:
    """Words are sometimes read the wrong way round, so a lone difference that was read from them must be surer."""
    confidences = [reading.finding.confidence or 0 for reading in agreeing]
    alone = [SURE_OF_WORDS if r.vote and r.finding.basis == "words" else SURE for r in agreeing]
    return (
        any(confidence >= least for confidence, least in zip(confidences, alone, strict=True))
        or sum(confidence >= SURE for confidence in confidences) >= 2
        or sum(confidence >= _LIKELY for confidence in confidences) >= 3
    )


def _verdict(question: Question, balance: Balance, agreeing: Sequence[Reading], inactive: bool) -> Verdict:
    if balance.state == "conflicting":
        return "conflicting"
    if balance.state == "no difference":
        shown = sum(reading.size or 1 for reading in agreeing if reading.non_inferior)
        is_shown = not inactive and 2 * shown > sum(reading.size or 1 for reading in agreeing)
        return "non-inferior" if is_shown else "no difference shown"
    benefits = {reading.finding.benefit for reading in agreeing} & {"better", "worse"}
    if question.outcome and (polarity := polarity_of(question)) != "unknown":
        benefits = {"better" if (balance.vote > 0) == (polarity == "good") else "worse"}
    if benefits == {"better"}:
        return "favoured"
    return "insufficient" if benefits != {"worse"} else "harmful" if inactive else "less effective"


def _direction(question: Question, balance: Balance, agreeing: Sequence[Reading]) -> Direction:
    if balance.state != "difference":
        return "uncertain" if balance.state == "conflicting" else "no difference"
    if question.outcome:
        return "higher" if balance.vote > 0 else "lower"
    # The main outcomes differ from study to study, and so may the way that is better.
    directions = {reading.finding.direction for reading in agreeing}
    return "higher" if directions == {"higher"} else "lower" if directions == {"lower"} else "uncertain"


def _statement(intervention: str, comparator: str, outcome: str | None, direction: Direction, verdict: Verdict) -> str:
    subject = f"{intervention[:1].upper()}{intervention[1:]} versus {comparator}"
    if not outcome:
        return f"{subject}: {'insufficient evidence' if verdict == 'insufficient' else verdict}, on {MAIN_OUTCOME}."
    phrases = {
        "insufficient": f"insufficient evidence on {outcome}",
        "conflicting": f"conflicting evidence on {outcome}",
        "non-inferior": f"non-inferior for {outcome}",
        "no difference shown": f"no difference shown in {outcome}",
    }
    return f"{subject}: {phrases.get(verdict, f'{verdict} ({outcome} {direction})')}."


def _tally(question: Question, studies: Sequence[Reading]) -> list[str]:
    names = {1: "Higher", -1: "Lower"} if question.outcome else {1: "Better", -1: "Worse"}
    return [
        f"{name}: {describe_studies(findings)}"
        for vote, name in (*names.items(), (0, "No difference shown"))
        if (findings := [reading.finding for reading in studies if reading.vote == vote])
    ]


def _on_pooling(balance: Balance, pooled: Pooled | None) -> list[str]:
    if balance.by_pooling:
        return ["The difference shows when the trials are pooled, though many are not significant alone"]
    if pooled and pooled.low < 1 < pooled.high and balance.state == "difference":
        return [f"The pooled interval of {pooled.trials} trials includes no difference; the verdict weighs every study"]
    return []


def _limits(studies: Sequence[Reading], grade: str) -> list[str]:
    """What keeps the largest of the limited studies from level 1."""
    limited = [reading for reading in studies if reading.finding.level == 2 and reading.candidate.quality_reasons]
    return [f"{r.finding.label}: {'; '.join(r.candidate.quality_reasons)}" for r in limited[: 2 if grade == "B" else 0]]


def _not_counted(readings: Sequence[Reading]) -> list[str]:
    kinds = Counter(
        "further report of a study already counted" if note.startswith("another") else note
        for reading in readings
        if (note := reading.finding.note)
    )
    return [f"Not counted: {'; '.join(f'{kind} ({count})' for kind, count in kinds.items())}"] if kinds else []
