"""Read what an article says of the question's outcome: from its numbers where it has them, else from its words."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeVar

from acres_db.answers.answer import TRUSTED, Benefit, Direction, Finding
from acres_db.answers.candidate import Candidate, Comparison
from acres_db.answers.matching import Element, Passage, Search
from acres_db.answers.pairs import INACTIVE, NAMES_IT, Pair, assumed_pair, find_pairs
from acres_db.answers.phrasing import EMPTY_TERMS
from acres_db.answers.question import Question
from acres_db.answers.screening import misses_intervention
from acres_db.evidence.findings import find_effect
from acres_db.evidence.polarity import conclusion, recommends
from acres_db.evidence.quality import sort_level
from acres_db.vocabulary import find_concepts, is_patient_oriented, normalise, outcome_polarity

Polarity = Literal["good", "bad", "unknown"]
Name = TypeVar("Name")

USABLE = 0.5  # a row less likely than this to be right is not shown
SURE = 0.7  # the confidence at which one reading can carry a verdict or a grade
LIFE_AND_DEATH = ("mortality", "survival")
BETTER: dict[Benefit, int] = {"better": 1, "worse": -1, "no difference": 0}
HIGHER: dict[Direction, int] = {"higher": 1, "lower": -1, "no difference": 0}

_NUMBERS = (
    *("treatment", "comparator", "outcome", "timepoint", "confidence", "sentence"),
    *(f"{group}_{figure}" for group in ("treatment", "comparator") for figure in ("events", "total", "risk")),
)
_BENEFITS = ("arr", "arr_low", "arr_high", "nnt", "nnh", "nnt_interval", "interval_approximate")
_AS_GOOD = re.compile(
    r"\b(?:as (?:\w+ ){1,3}as|similar|comparabl|equivalent|equal|non-?inferior|both|alternative)", re.I
)
_PARTS = re.compile(r",| (?:or|and|and/or|plus) |/", re.IGNORECASE)
_OF_ONE_CAUSE = re.compile(r"\b(?:sudden|cardi|coronary|vascular|arrhythmic|specific|related|due to|free|pump)", re.I)


@dataclass(frozen=True, slots=True)
class Reading:
    """`vote` is 1 for a higher outcome, -1 for a lower, 0 for no difference. With no outcome asked, 1 is better."""

    candidate: Candidate
    pair: Pair
    finding: Finding
    vote: int
    row: Comparison | None = None
    patient_oriented: bool = True
    non_inferior: bool = False


def polarity_of(question: Question) -> Polarity:
    polarity = outcome_polarity(question.outcome) if question.outcome else "unknown"
    return "bad" if polarity == "unknown" and question.outcome_is_bad else polarity


def read_article(search: Search, candidate: Candidate) -> list[Reading]:
    """One reading for each treatment and comparator of which the article reports the outcome."""
    pairs = find_pairs(search, candidate)
    if not pairs and not _is_about_another_drug(search, candidate) and (pair := assumed_pair(search, candidate)):
        pair.named = not search.intervention or not misses_intervention(search, search.intervention, candidate)
        pairs = [pair]
    return [reading for pair in pairs if (reading := _read_pair(search, candidate, pair))]


def harms_of(reading: Reading) -> list[Finding]:
    """Other trusted results of the same two groups that were significantly worse with the treatment."""
    return [
        replace(_with_numbers(None, reading.candidate, row), benefit="worse")
        for row in reading.pair.rows
        if row is not reading.row
        and row["subgroup"] is None
        and row["confidence"] >= TRUSTED
        and row["significant"]
        and row["nnh"]
    ]


def design_only(candidate: Candidate, level: int) -> Finding:
    source = candidate.source
    return Finding(
        source.article_id, source.pmid, source.label, source.design, level, source.participants, basis="design"
    )


def _is_about_another_drug(search: Search, candidate: Candidate) -> bool:
    """An article chosen by hand is trusted to be on the question, unless it never names the drug."""
    element = search.intervention
    return element is not None and element.names_drug and not element.coverage(candidate.whole)


def _read_pair(search: Search, candidate: Candidate, pair: Pair) -> Reading | None:
    row = _best_row(search, pair)
    if row and (vote := _vote_of(search, row)) is not None:
        return _reading(search, candidate, pair, vote, row, _with_numbers(search, candidate, row))
    if not candidate.document.sentences:
        return None
    said = _on_outcome(candidate, pair, search.outcome.text) if search.outcome else _on_the_whole(candidate, pair)
    if not said:
        return None
    if row and row["sentence"] == said.sentence and not _contradicts(said.vote * _sense(search, row), row):
        confidence = min(said.confidence, row["confidence"])
        finding = replace(_with_numbers(search, candidate, row), basis="words", confidence=confidence)
        return _reading(search, candidate, pair, said.vote, row, finding)
    finding = replace(
        design_only(candidate, 3),
        treatment=pair.treatment,
        comparator=pair.comparator,
        outcome=said.outcome,
        direction=said.direction,
        basis="words",
        confidence=said.confidence,
        sentence=said.sentence,
    )
    return _reading(search, candidate, pair, said.vote, None, finding)


def _vote_of(search: Search, row: Comparison) -> int | None:
    """None if the row does not show whether the groups differed, or which did better."""
    treated, control, sense = row["treatment_risk"], row["comparator_risk"], _sense(search, row)
    if row["significant"] is None or treated is None or control is None or not sense:
        return None
    return int(((treated > control) - (treated < control)) * row["significant"] * sense)


class _Said(NamedTuple):
    vote: int
    confidence: float
    sentence: str | None
    outcome: str | None = None
    direction: Direction | None = None


def _on_outcome(candidate: Candidate, pair: Pair, outcome: str) -> _Said | None:
    effect = find_effect(candidate.document, pair.treatment, pair.comparator, outcome)
    if not effect.outcome_found or not effect.sentence:
        return None
    return _Said(HIGHER[effect.direction], effect.confidence, effect.sentence.text, outcome, effect.direction)


def _on_the_whole(candidate: Candidate, pair: Pair) -> _Said:
    """The authors' conclusion, unless it is kinder than what they report of their primary outcome."""
    document, others = candidate.document, [pair.comparator] if pair.comparator else []
    praise = recommends(document, pair.treatment, others)
    primary = next((named.words for named in candidate.outcomes if named.is_primary), None)
    said = _on_outcome(candidate, pair, primary) if primary else None
    if said and primary and said.confidence >= SURE:
        vote = said.vote * _sign(outcome_polarity(primary))
        if said.vote == 0 or (vote and (vote > 0) == (praise >= 0.5)):
            return said._replace(vote=vote)
    sentence = conclusion(document)[0].text
    if praise >= 0.5:
        # A non-inferior treatment is recommended, but is no better.
        is_as_good = pair.against != INACTIVE and (candidate.noninferiority or _AS_GOOD.search(sentence))
        return _Said(0 if is_as_good else 1, praise, sentence)
    rival = recommends(document, pair.comparator, [pair.treatment]) if pair.comparator else 0.0
    return _Said(-1, rival, sentence) if rival >= 0.5 else _Said(0, 1 - praise, sentence)


def _contradicts(rise: int, row: Comparison) -> bool:
    risks = row["treatment_risk"], row["comparator_risk"]
    return None not in risks and rise * (risks[0] - risks[1]) < 0


def _reading(
    search: Search, candidate: Candidate, pair: Pair, vote: int, row: Comparison | None, finding: Finding
) -> Reading:
    if search.outcome:
        polarity = polarity_of(search.question)
        sign = _sign(polarity) or (_sign(row["polarity"]) if row else 0)
        direction, benefit = _name(HIGHER, vote), _name(BETTER, vote * sign) if sign or not vote else "unknown"
        patient_oriented = is_patient_oriented(search.outcome.text) and (not row or _is_felt(row))
    else:
        direction = _name(HIGHER, vote * _sign(row["polarity"])) if row else finding.direction
        benefit = _name(BETTER, vote)
        patient_oriented = _is_felt(row) if row else _main_outcome_is_felt(candidate)
    level = sort_level(candidate.quality, patient_oriented)
    non_inferior = (
        candidate.noninferiority
        and vote == 0
        and recommends(candidate.document, pair.treatment, [pair.comparator] if pair.comparator else []) >= 0.5
    )
    finding = replace(finding, direction=direction, benefit=benefit, level=level)
    return Reading(candidate, pair, finding, vote, row, patient_oriented, non_inferior)


def _is_felt(row: Comparison) -> bool:
    return bool(row["orientation"] != "disease")


def _main_outcome_is_felt(candidate: Candidate) -> bool:
    outcomes = [outcome for outcome in candidate.outcomes if outcome.is_primary] or candidate.outcomes
    if outcomes:
        return 2 * sum(outcome.orientation == "patient" for outcome in outcomes) >= len(outcomes)
    return candidate.source.level != 3 or candidate.quality == "other"


def _name(votes: dict[Name, int], vote: int) -> Name:
    return next(name for name, value in votes.items() if value == vote)


def _sign(polarity: str) -> int:
    return {"good": 1, "bad": -1}.get(polarity, 0)


def _sense(search: Search, row: Comparison) -> int:
    """-1 if the row counts the opposite of what is asked: "free of pain" for pain, or deaths for survival."""
    if not search.outcome:
        return _sign(row["polarity"])
    if row["outcome_name"] == normalise(search.outcome.text, "outcome"):
        return 1
    counted = row["polarity"] if row["review"] else outcome_polarity(row["outcome"])
    return _sign(polarity_of(search.question)) * (_sign(counted) or _sign(row["polarity"])) or 1


def _with_numbers(search: Search | None, candidate: Candidate, row: Comparison) -> Finding:
    figures = {name: row[name] for name in _NUMBERS}
    # Where the extractor and the question disagree on whether the outcome is good, an NNT might be an NNH.
    asked = _sign(polarity_of(search.question)) * _sense(search, row) if search else 0
    if asked in (0, _sign(row["polarity"])):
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


def _best_row(search: Search, pair: Pair) -> Comparison | None:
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


def _distance(outcome: Element, row: Comparison) -> int | None:
    """How many words the row's outcome has beyond the question's, or None if it is another outcome."""
    asked, name = normalise(outcome.text, "outcome"), row["outcome_name"]
    if name == asked:
        return 0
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


def _has_one_cause(outcome: str) -> bool:
    return bool(_OF_ONE_CAUSE.search(outcome)) or any(concept.kind == "disease" for concept in find_concepts(outcome))
