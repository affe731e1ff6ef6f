"""Find the row of `comparisons` that answers the question, and read which way it points."""

import re
from dataclasses import replace
from typing import Literal

from acres_db.answers.answer import Finding
from acres_db.answers.candidate import Candidate, Comparison
from acres_db.answers.grade import known_design
from acres_db.answers.matching import Element, Passage, Search
from acres_db.answers.pairs import NAMES_IT, Pair
from acres_db.answers.phrasing import EMPTY_TERMS
from acres_db.answers.question import Question
from acres_db.vocabulary import find_concepts, normalise, outcome_polarity

Polarity = Literal["good", "bad", "unknown"]
USABLE = 0.5  # a row less likely than this to be right is not shown
LIFE_AND_DEATH = ("mortality", "survival")
_NUMBERS = (
    *("treatment", "comparator", "outcome", "timepoint", "confidence", "sentence"),
    *(f"{group}_{figure}" for group in ("treatment", "comparator") for figure in ("events", "total", "risk")),
)
_BENEFITS = ("arr", "arr_low", "arr_high", "nnt", "nnh", "nnt_interval", "interval_approximate")
_PARTS = re.compile(r",| (?:or|and|and/or|plus) |/", re.IGNORECASE)
_CARDIOVASCULAR_EVENTS = re.compile(r"(?:major )?(?:adverse )?(?:cardio)?vascular (?:event|outcome)")
_THEIR_COMPOSITE = re.compile(r"myocardial infarction.*stroke|stroke.*myocardial infarction")
_HOW_LONG = re.compile(r"\b(?:time (?:to|until)|duration|length of)\b")  # more who recover means a shorter time
_RETURNS = re.compile(r"\b(?:recurr|relaps)")
_FALLS = re.compile(r"\b(?:reduction|decrease)", re.IGNORECASE)  # more whose level falls means a lower level
_FATAL = re.compile(r"^(?!.*non[- ]?fatal).*\bfatal\b")
_OF_ONE_CAUSE = re.compile(r"\b(?:sudden|cardi|coronary|vascular|arrhythmic|specific|related|due to|free|pump)", re.I)


def polarity_of(question: Question) -> Polarity:
    polarity = outcome_polarity(question.outcome) if question.outcome else "unknown"
    return "bad" if polarity == "unknown" and question.outcome_is_bad else polarity


def sign_of(polarity: str) -> int:
    return {"good": 1, "bad": -1}.get(polarity, 0)


def best_row(search: Search, pair: Pair) -> Comparison | None:
    """The row closest to the outcome and time asked; never the one with the most striking result."""
    asked_days = search.question.days
    ranked = []
    for row in pair.rows:
        distance = _distance(search.outcome, row) if search.outcome else 0 if row["is_primary"] else None
        if distance is None or row["subgroup"] is not None or row["confidence"] < USABLE:
            continue
        days = row["timepoint_days"] or 0
        key = (
            distance,
            -row.get("fit", 0.0),
            abs(days - asked_days) if asked_days else 0,
            row["analysis"] == "per-protocol",
            row["review"] is None,
            not row["is_primary"],
            -days,
            -(row["treatment_total"] or 0),
            -row["confidence"],
        )
        ranked.append((key, row))
    return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def vote_of(search: Search, row: Comparison) -> int | None:
    """None if the row does not show whether the groups differed, or which did better."""
    treated, control, sense = row["treatment_risk"], row["comparator_risk"], sense_of(search, row)
    if row["significant"] is None or treated is None or control is None or not sense:
        return None
    return int(((treated > control) - (treated < control)) * row["significant"] * sense)


def contradicts(rise: int, row: Comparison) -> bool:
    risks = row["treatment_risk"], row["comparator_risk"]
    return None not in risks and rise * (risks[0] - risks[1]) < 0


def sense_of(search: Search, row: Comparison) -> int:
    """-1 if the row counts the opposite of what is asked: "free of pain" for pain, or deaths for survival.

    0 if that cannot be told.
    """
    if not search.outcome:
        return sign_of(row["polarity"])
    if row["outcome_name"] == normalise(search.outcome.text, "outcome"):
        return 1
    extracted, named = sign_of(row["polarity"]), sign_of(outcome_polarity(row["outcome"]))
    if extracted * named < 0 and not row["review"]:
        return 0
    if sense := sign_of(polarity_of(search.question)) * (extracted or named):
        return sense
    return -1 if _FALLS.search(row["outcome"]) and not _FALLS.search(search.outcome.text) else 1


def design_only(candidate: Candidate, level: int) -> Finding:
    source = candidate.source
    design = known_design(source.design, candidate.document.article)
    return Finding(source.article_id, source.pmid, source.label, design, level, source.participants, basis="design")


def with_numbers(search: Search | None, candidate: Candidate, row: Comparison) -> Finding:
    figures = {name: row[name] for name in _NUMBERS}
    # Where the extractor and the question disagree on whether the outcome is good, an NNT might be an NNH.
    asked = sign_of(polarity_of(search.question)) * sense_of(search, row) if search else 0
    if asked in (0, sign_of(row["polarity"])):
        figures |= {name: row[name] for name in _BENEFITS}
    finding = design_only(candidate, row["sort_level"] or 3)
    return replace(finding, **figures, basis="numbers", reported=_reported(row))


def _reported(row: Comparison) -> str | None:
    parts = []
    if row["reported_kind"] and row["reported_value"] is not None:
        scale, unit = (100, "%") if row["reported_kind"] in ("risk difference", "relative risk reduction") else (1, "")
        value, low, high = (row[f"reported_{name}"] for name in ("value", "low", "high"))
        interval = f" ({low * scale:g} to {high * scale:g})" if low is not None and high is not None else ""
        parts.append(f"{row['reported_kind']} {value * scale:g}{unit}{interval}")
    if row["reported_p"]:
        parts.append(f"P {row['reported_p']}")
    return ", ".join(parts) or None


def _distance(outcome: Element, row: Comparison) -> int | None:
    """How many words the row's outcome has beyond the question's, or None if it is another outcome."""
    asked, name = normalise(outcome.text, "outcome"), row["outcome_name"]
    if name == asked:
        return 0
    if _is_another_measure(asked, name):
        return None
    if _CARDIOVASCULAR_EVENTS.fullmatch(asked) and row["is_primary"] and _THEIR_COMPOSITE.search(name):
        return 1
    parts = [Passage(part) for part in _PARTS.split(row["outcome"]) if part.strip()]
    whole = Passage(f"{row['outcome']} {name}")
    if outcome.coverage(whole) <= NAMES_IT:
        return None
    is_composite = len(parts) > 1 and not _PARTS.search(outcome.text)
    if is_composite and not all(outcome.coverage(part) > NAMES_IT for part in parts):
        return None
    if asked in LIFE_AND_DEATH and name not in LIFE_AND_DEATH and _has_one_cause(row["outcome"]):
        return None
    return 1 + len(Passage(name).terms - Passage(asked).terms - EMPTY_TERMS)


def _is_another_measure(asked: str, name: str) -> bool:
    """Whether a row that has the outcome's words counts something else: its return, say, or only its fatal cases."""
    return bool(
        (_HOW_LONG.search(asked) and not _HOW_LONG.search(name))
        or (_FATAL.search(name) and not _FATAL.search(asked) and asked not in LIFE_AND_DEATH)
        or (
            _RETURNS.search(name)
            and outcome_polarity(asked) == "good"
            and outcome_polarity(name) == "bad"
            and not _RETURNS.search(asked)
        )
    )


def _has_one_cause(outcome: str) -> bool:
    return bool(_OF_ONE_CAUSE.search(outcome)) or any(concept.kind == "disease" for concept in find_concepts(outcome))
