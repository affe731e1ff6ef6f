"""The direction in which a study found an intervention to move an outcome."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from acres_db.evidence.claims import POLARITY_SIGNS, Claim
from acres_db.evidence.linear import LinearModel, load_arrays, load_model, sigmoid, softmax
from acres_db.evidence.matching import Reading, read
from acres_db.evidence.roles import Roles
from acres_db.evidence.summary import cue_counts
from acres_db.text.document import Document
from acres_db.text.sentences import Sentence
from acres_db.vocabulary import find_concepts, normalise, outcome_polarity, section_category

Direction = Literal["higher", "lower", "no difference"]
Benefit = Literal["better", "worse", "no difference", "unknown"]

DIRECTIONS: tuple[Direction, ...] = ("higher", "lower", "no difference")
_NAMED = 0.55  # the share of an outcome's words that a sentence must hold
_COMPOSITE = re.compile(r"composite|combined (?:end|outcome|risk)|primary (?:end|outcome)")
_JOINED_AFTER = re.compile(r",? or |, [\w ,-]{3,60} or |/")
_JOINED_BEFORE = re.compile(r"(?: or |/|free )$")
_OPPOSITES = {"mortality": "survival", "survival": "mortality"}


@dataclass(frozen=True, slots=True)
class ExtractedResult:
    """A row of `comparisons`."""

    outcome: str
    treatment: str
    comparator: str
    treatment_risk: float | None
    comparator_risk: float | None
    significant: bool | None
    sentence: str


@dataclass(frozen=True, slots=True)
class Finding:
    direction: Direction  # of the outcome, with the intervention; "no difference" is "none shown"
    confidence: float
    sentence: Sentence | None
    basis: Literal["numbers", "words"]
    outcome_found: bool  # if not, the direction is that of some other finding
    benefit: Benefit
    outcome_match: float = 0.0  # the share of the outcome's words that the sentence holds


def find_effect(
    document: Document,
    intervention: str,
    comparator: str | None,
    outcome: str | None,
    results: Sequence[ExtractedResult] = (),
    sentence_classes: Sequence[str] | None = None,
) -> Finding:
    """From the extracted results if they settle it, else from the words. No comparator means placebo or usual care."""
    if not document.sentences:
        return Finding("no difference", 0.0, None, "words", outcome_found=False, benefit="unknown")
    reading, outcome = read(document), outcome or ""
    reading.recall_classes(sentence_classes)
    comparators = [comparator] if comparator else []
    polarity = POLARITY_SIGNS[outcome_polarity(outcome)]
    name = normalise(outcome, "outcome", document.abbreviations)
    if results and (found := _from_numbers(Roles(reading, intervention, comparators), name, results)):
        direction, sentence = found
        return Finding(direction, 1.0, sentence, "numbers", True, _benefit(direction, polarity), 1.0)

    # A trial that speaks only of survival answers a question on mortality, the other way round.
    reverse = name in _OPPOSITES and not _reports(reading, outcome) and _reports(reading, _OPPOSITES[name])
    roles = Roles(reading, intervention, comparators, _OPPOSITES[name] if reverse else outcome)
    chances, at = from_words(roles)
    chances = chances[[1, 0, 2]] if reverse else chances
    direction, match = (
        DIRECTIONS[int(chances.argmax())],
        _shares(reading, roles.outcome_name)[at] * (reading.classes[at] == "outcome"),
    )
    benefit = _benefit(direction, polarity) if match >= _NAMED else "unknown"
    return Finding(direction, float(chances.max()), document.sentences[at], "words", match >= _NAMED, benefit, match)


def from_words(
    roles: Roles, model: LinearModel | None = None, ranker: np.ndarray | None = None
) -> tuple[np.ndarray, int]:
    """The chance of each direction, over the sentences likeliest to give it, and the likeliest of those sentences."""
    model = model or load_model("direction")
    sentences = roles.reading.document.sentences
    likely = softmax(evidence_features(roles) @ (load_arrays("evidence")["weights"] if ranker is None else ranker))
    best = [int(at) for at in np.argsort(-likely)[:3] if likely[at] >= likely.max() / 8]
    chances = np.zeros(len(DIRECTIONS))
    for at in best:
        claim = Claim(roles.mark(sentences[at].text))
        differ = sigmoid(model.score(*claim.difference_features())[0])
        higher = sigmoid(model.score(*claim.sign_features(roles.outcome_name))[1])
        chances += likely[at] * np.array([differ * higher, differ * (1 - higher), 1 - differ])
    return chances / chances.sum(), best[0]


def evidence_features(roles: Roles) -> np.ndarray:
    reading = roles.reading
    outcome = np.array(_shares(reading, roles.outcome_name))
    is_finding = np.array(reading.classes) == "outcome"
    share = outcome / max((outcome * is_finding).max(), 0.1)
    counts = cue_counts(reading)
    columns = [
        outcome,
        outcome > 0,
        np.minimum(share, 1) ** 4,
        np.cumsum((share >= 1) & is_finding) * (share >= 1) * is_finding == 1,
        is_finding,
        np.array(reading.classes) == "background",
        np.array(reading.coverage(roles.intervention)) > 0,
        np.array(reading.coverage(roles.comparator)) > 0,
        np.arange(len(outcome)) / len(outcome),
        [section_category(sentence.heading) == "CONCLUSIONS" for sentence in reading.document.sentences],
    ]
    return np.hstack([np.array(columns, dtype=np.float32).T, counts > 0])


@lru_cache(maxsize=16)
def _shares(reading: Reading, outcome: str) -> list[float]:
    """The share of the outcome's words in each sentence, cut where they only make up some other outcome."""
    name = normalise(outcome, "outcome")
    shares = zip(reading.coverage(reading.wording(outcome)), reading.document.sentences, strict=True)
    return [share / 2 if share and _is_other_outcome(name, sentence.text) else share for share, sentence in shares]


def _is_other_outcome(name: str, text: str) -> bool:
    """Neither "sudden death" nor "death or stroke" is mortality, and "progression-free survival" is not survival."""
    if name not in _OPPOSITES and not _COMPOSITE.search(text):
        return False
    own = [concept for concept in find_concepts(text) if concept.name in (name, f"in-hospital {name}")]
    if not own:
        return name in _OPPOSITES
    return all(
        _JOINED_AFTER.match(text, c.end) or _JOINED_BEFORE.search(text, max(0, c.start - 8), c.start) for c in own
    )


def _reports(reading: Reading, outcome: str) -> bool:
    coverage = _shares(reading, outcome)
    return any(share >= _NAMED and kind == "outcome" for share, kind in zip(coverage, reading.classes, strict=True))


def _from_numbers(
    roles: Roles, outcome: str, results: Sequence[ExtractedResult]
) -> tuple[Direction, Sentence | None] | None:
    """What the results for this very outcome and pair of groups show, if they agree."""
    document = roles.reading.document
    directions: dict[Direction, str] = {}
    for result in results:
        name = normalise(result.outcome, "outcome", document.abbreviations)
        sign = (1 if name == outcome else -1 if name == _OPPOSITES.get(outcome) else 0) * roles.order(
            result.treatment, result.comparator
        )
        if not sign or result.significant is None or result.treatment_risk is None or result.comparator_risk is None:
            continue
        change = sign * (result.treatment_risk - result.comparator_risk)
        direction = DIRECTIONS[2 if not result.significant or not change else int(change < 0)]
        directions.setdefault(direction, result.sentence)
    if len(directions) != 1:
        return None
    ((direction, words),) = directions.items()
    return direction, next((s for s in document.sentences if s.text in words or words in s.text), None)


def _benefit(direction: Direction, polarity: int) -> Benefit:
    if direction == "no difference":
        return direction
    if not polarity:
        return "unknown"
    return "better" if (direction == "higher") == (polarity > 0) else "worse"
