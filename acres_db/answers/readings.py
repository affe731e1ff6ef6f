"""Read what an article says of the question's outcome: from its numbers where it has them, else from its words."""

from dataclasses import dataclass, replace

from acres_db.answers.answer import TRUSTED, Benefit, Direction, Finding
from acres_db.answers.candidate import Candidate, Comparison
from acres_db.answers.from_numbers import (
    best_row,
    contradicts,
    design_only,
    polarity_of,
    sense_of,
    sign_of,
    vote_of,
    with_numbers,
)
from acres_db.answers.from_words import HIGHER, name_of, praise_for, read_conclusion, read_outcome
from acres_db.answers.matching import Search
from acres_db.answers.pairs import Pair, assumed_pair, find_pairs
from acres_db.answers.screening import misses_intervention
from acres_db.evidence.quality import sort_level
from acres_db.vocabulary import is_patient_oriented

BETTER: dict[Benefit, int] = {"better": 1, "worse": -1, "no difference": 0}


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

    @property
    def size(self) -> int:
        return self.finding.size


def read_article(search: Search, candidate: Candidate) -> list[Reading]:
    """One reading for each treatment and comparator of which the article reports the outcome."""
    pairs = find_pairs(search, candidate)
    if not pairs and not _is_about_another_drug(search, candidate) and (pair := assumed_pair(search, candidate)):
        pair.named = not search.intervention or not misses_intervention(search, search.intervention, candidate)
        pairs = [pair]
    return [reading for pair in pairs if (reading := _read_pair(search, candidate, pair))]


def harms_of(reading: Reading) -> list[Finding]:
    """Other bad outcomes of the same two groups that were significantly commoner with the treatment, if trusted."""
    return [
        replace(with_numbers(None, reading.candidate, row), benefit="worse")
        for row in reading.pair.rows
        if row is not reading.row
        and row["subgroup"] is None
        and row["confidence"] >= TRUSTED
        and row["significant"]
        and row["nnh"]
        and row["polarity"] == "bad"
    ]


def _is_about_another_drug(search: Search, candidate: Candidate) -> bool:
    """An article chosen by hand is trusted to be on the question, unless it never names the drug."""
    element = search.intervention
    return element is not None and element.names_drug and not candidate.mentions(element)


def _read_pair(search: Search, candidate: Candidate, pair: Pair) -> Reading | None:
    row = best_row(search, pair)
    if row and (vote := vote_of(search, row)) is not None:
        return _reading(search, candidate, pair, vote, row, with_numbers(search, candidate, row))
    if not candidate.document.sentences:
        return None
    said = read_outcome(candidate, pair, search.outcome) if search.outcome else read_conclusion(candidate, pair)
    if not said or any(said.sentence in rejected for rejected in candidate.rejected_sentences):
        return None
    if row and row["sentence"] == said.sentence and not contradicts(said.vote * sense_of(search, row), row):
        confidence = min(said.confidence, row["confidence"])
        finding = replace(with_numbers(search, candidate, row), basis="words", confidence=confidence)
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


def _reading(
    search: Search, candidate: Candidate, pair: Pair, vote: int, row: Comparison | None, finding: Finding
) -> Reading:
    direction: Direction | None
    if search.outcome:
        polarity = polarity_of(search.question)
        sign = sign_of(polarity) or (sign_of(row["polarity"]) if row else 0)
        direction, benefit = name_of(HIGHER, vote), name_of(BETTER, vote * sign) if sign or not vote else "unknown"
        patient_oriented = is_patient_oriented(search.outcome.text) and (not row or _is_felt(row))
    else:
        direction = name_of(HIGHER, vote * sign_of(row["polarity"])) if row else finding.direction
        benefit = name_of(BETTER, vote)
        patient_oriented = _is_felt(row) if row else _main_outcome_is_felt(candidate)
    level = sort_level(candidate.quality, patient_oriented)
    non_inferior = candidate.noninferiority and vote == 0 and praise_for(candidate, pair) >= 0.5
    finding = replace(finding, direction=direction, benefit=benefit, level=level)
    return Reading(candidate, pair, finding, vote, row, patient_oriented, non_inferior)


def _is_felt(row: Comparison) -> bool:
    return bool(row["orientation"] != "disease")


def _main_outcome_is_felt(candidate: Candidate) -> bool:
    outcomes = [outcome for outcome in candidate.outcomes if outcome.is_primary] or candidate.outcomes
    if outcomes:
        return 2 * sum(outcome.orientation == "patient" for outcome in outcomes) >= len(outcomes)
    return candidate.source.level != 3 or candidate.quality == "other"
