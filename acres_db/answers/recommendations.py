"""Group the evidence by intervention, comparator and outcome, with the group closest to the question first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from acres_db.answers.answer import NO_EVIDENCE, TRUSTED, UNCLEAR, Finding, Recommendation
from acres_db.answers.candidate import REVIEWS, Candidate
from acres_db.answers.from_numbers import design_only
from acres_db.answers.grade import describe_studies, sort_grade
from acres_db.answers.matching import Search, read_element
from acres_db.answers.pairs import INACTIVE, agent_of
from acres_db.answers.readings import Reading, read_article
from acres_db.answers.verdict import recommend
from acres_db.evidence.design import classify_design
from acres_db.evidence.quality import assess_quality, sort_level
from acres_db.trials.report import TrialReport
from acres_db.vocabulary import treatment_agents

_WORSE = ("harmful", "less effective")
SHARED_OUTCOMES = 3  # how many named outcomes follow the verdict on a question that names none


def build_recommendations(
    search: Search, evidence: Sequence[Candidate], readings: Sequence[Reading]
) -> list[Recommendation]:
    if not evidence:
        return []
    if search.question.purpose != "treatment":
        return [_grade_alone(search, evidence)]
    if not readings:
        return [] if search.intervention or search.outcome else [_grade_alone(search, evidence)]
    closest = _closest(search, readings)
    in_closest = set(map(id, closest))
    groups = defaultdict(list)
    for reading in readings:
        groups[reading.pair.agent, reading.pair.against].append(reading)
    asked = agent_of(search.intervention.text) if search.intervention else None
    others = [
        recommend(search.question, agent, against, group, inactive=against == INACTIVE)
        for (agent, against), group in groups.items()
        # A group that is all of the closest, or is named as they are, would only repeat the first recommendation.
        if not all(id(reading) in in_closest for reading in group)
        or (len(group) < len(closest) and agent_of(agent) != asked and treatment_agents(agent))
    ]
    clear = [advice for advice in others if any((f.confidence or 0) >= UNCLEAR for f in advice.findings)]
    others = clear if clear or closest else others
    others.sort(key=lambda advice: _rank(advice, by_verdict=not search.intervention))
    if not closest or not search.intervention:
        return others
    comparator = search.comparator.text if search.comparator else INACTIVE
    inactive = search.comparator.inactive if search.comparator else True
    first = recommend(search.question, search.intervention.text, comparator, closest, inactive=inactive)
    return [first, *([] if search.outcome else _by_outcome(search, first, closest, inactive)), *others]


def bottom_line(search: Search, recommendations: Sequence[Recommendation], included: int) -> str:
    if not recommendations:
        outcome = search.outcome.text if search.outcome else "this question"
        return f"{NO_EVIDENCE} The abstracts that were read give no finding on {outcome}." if included else NO_EVIDENCE
    favoured = [advice for advice in recommendations if advice.verdict == "favoured" and advice.comparator == INACTIVE]
    if search.intervention or len(favoured) < 2:
        shown = list(recommendations[:1])
        # Silence about a harm against placebo must not hide one that shows against another treatment.
        if search.question.type == "harm" and shown[0].verdict not in _WORSE:
            shown += [advice for advice in recommendations if advice.verdict in _WORSE][:1]
        return " ".join(f"{advice.statement} Grade {advice.sor_grade}." for advice in shown)
    names = ", ".join(f"{advice.intervention} ({advice.sor_grade})" for advice in favoured[:6])
    more = f", and {len(favoured) - 6} more" if len(favoured) > 6 else ""
    return f"Favoured over {INACTIVE}, with the grade of the evidence: {names}{more}. This does not say which is best."


def _closest(search: Search, readings: Sequence[Reading]) -> list[Reading]:
    """The readings that answer the question as it was asked. With no comparator named, that is against no treatment."""
    if not search.intervention:
        return []
    return [r for r in readings if r.pair.direct and (search.comparator or r.pair.against == INACTIVE)]


def _rank(advice: Recommendation, by_verdict: bool) -> tuple[object, ...]:
    counted = [finding for finding in advice.findings if not finding.note]
    return (
        advice.verdict == "insufficient",
        advice.comparator != INACTIVE,
        by_verdict and advice.verdict != "favoured",
        advice.sor_grade,
        -len(counted),
        -sum(finding.participants or 0 for finding in counted),
        advice.intervention,
        advice.comparator,
    )


def _by_outcome(
    search: Search, first: Recommendation, readings: Sequence[Reading], inactive: bool
) -> list[Recommendation]:
    """A recommendation for each of the outcomes that most of the patients were counted for."""
    reporting: dict[str, dict[int, int]] = defaultdict(dict)
    for reading in readings:
        for row in reading.pair.rows:
            if row["confidence"] >= TRUSTED and row["subgroup"] is None:
                reporting[row["outcome_name"]][reading.candidate.study_id] = reading.size
    shared = sorted(
        (name for name, studies in reporting.items() if len(studies) > 1),
        key=lambda name: (-sum(reporting[name].values()), name),
    )
    recommendations = []
    for name in shared[:SHARED_OUTCOMES]:
        narrowed = replace(
            search, question=replace(search.question, outcome=name), outcome=read_element(name, "outcome")
        )
        # Abstracts give numbers for what went well, so those that report the outcome only in words are read too.
        found = [
            r
            for candidate in {id(r.candidate): r.candidate for r in readings}.values()
            for r in read_article(narrowed, candidate)
        ]
        if narrowed.outcome and (closest := _closest(narrowed, found)):
            names = first.intervention or "", first.comparator or ""
            recommendations.append(recommend(narrowed.question, *names, closest, inactive=inactive))
    return recommendations


def _grade_alone(search: Search, evidence: Sequence[Candidate]) -> Recommendation:
    """The strength of the studies, with no verdict: for diagnosis and prognosis, and where no treatment is named."""
    question = search.question
    findings = []
    counted: dict[int, Finding] = {}
    for candidate in sorted(evidence, key=lambda candidate: candidate.secondary_report):
        finding = design_only(candidate, level_for(search, candidate))
        first = counted.setdefault(candidate.study_id, finding)
        findings.append(finding if first is finding else replace(finding, note=f"another report of {first.label}"))
    studies = sorted(counted.values(), key=lambda finding: finding.level)
    # Whether separate studies of a test or a prognosis agree is not read, so only a good review can show it.
    reviews = [study for study in studies if study.design in REVIEWS]
    grade, why = sort_grade(studies, reviews, consistent=True)
    if grade == "B" and studies[0].level == 1:
        why = "there are level 1 studies, but no good systematic review to show that they agree"
    return Recommendation(
        intervention=question.intervention,
        comparator=question.comparator,
        outcome=question.outcome,
        direction=None,
        verdict=None,
        sor_grade=grade,
        statement=f"Evidence on {question.purpose} was found; the summaries give its results.",
        reasons=(describe_studies(studies), f"Grade {grade}: {why}"),
        findings=tuple(sorted(findings, key=lambda finding: (finding.note is not None, finding.level))),
    )


def level_for(search: Search, candidate: Candidate) -> int:
    """The stored level is that of a study of treatment; SORT rates diagnosis and prognosis by other rules."""
    if search.question.purpose == "treatment":
        return candidate.source.level or 3
    document = candidate.document
    quality = assess_quality(document, classify_design(document), TrialReport(), purpose=search.question.purpose)
    return sort_level(quality.rating, True)
