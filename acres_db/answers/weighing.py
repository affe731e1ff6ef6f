"""Weigh the studies of one intervention, comparator and outcome by size and level, to see which way they point."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from acres_db.answers.answer import UNCLEAR, Pooled
from acres_db.answers.candidate import REVIEWS, TRIAL
from acres_db.answers.from_words import SURE
from acres_db.answers.readings import BETTER, Reading

NO_CLEAR_RESULT = "no clear result for this outcome"
UNKNOWN_SIZE = 50
GOOD_STUDY_WEIGHT = 2
DOUBT_POWER = 3  # a reading with an even chance of being right is close to a guess, and weighs an eighth
CONSISTENT_SHARE = 2 / 3

_THOUSANDS = re.compile(
    r"\b(\d{1,3},?\d{3}) (?:\(\d+%\) )?(?:\w+ )?(?:(?:patients|participants|subjects|people|women|men)\b|random)"
)
_SEQUEL = re.compile(r"[ -](?:[IVX]+|\d)$")


@dataclass(frozen=True, slots=True)
class Balance:
    state: Literal["difference", "no difference", "conflicting"]
    vote: int  # the way that most of the significant weight points
    consistent: bool
    by_pooling: bool = False


def count_once(readings: Sequence[Reading]) -> list[Reading]:
    """Note on each reading that does not count why not. The readings that count come first, the weightiest on top."""
    clear = [reading for reading in readings if not _is_unclear(reading)]
    best_tier = min(reading.candidate.tier for reading in readings)
    has_clear = any(reading.candidate.tier == best_tier for reading in clear)
    has_main_report = any(_is_trial(r) and not r.candidate.secondary_report for r in clear)
    sure_votes = {r.vote for r in clear if r.vote and r.candidate.tier == best_tier and _confidence(r) >= SURE}
    counted: dict[object, Reading] = {}
    noted = []
    for reading in sorted(readings, key=_precedence):
        identities = _identities(reading)
        earlier = next((counted[key] for key in (*identities, *_sizes_quoted(reading)) if key in counted), None)
        note = None
        if earlier and earlier.candidate is reading.candidate:
            note = "another comparison of the same trial"
        elif earlier:
            note = f"another report of {earlier.finding.label}"
        elif reading.candidate.tier > best_tier:
            note = "weaker design than the other evidence"
        elif reading.candidate.secondary_report and _is_trial(reading) and has_main_report:
            note = "subgroup or post hoc report"
        elif has_clear and _is_unclear(reading):
            note = NO_CLEAR_RESULT
        elif sure_votes == {-reading.vote} and reading.finding.basis == "words" and _confidence(reading) < SURE:
            note = "a doubtful reading, at odds with the sure ones"
        else:
            counted |= dict.fromkeys(identities, reading)
        noted.append(replace(reading, finding=replace(reading.finding, note=note)))
    return sorted(noted, key=lambda r: (r.finding.note is not None, _is_review(r), r.finding.level, -r.size))


def weigh(studies: Sequence[Reading], pooled: Pooled | None = None, pooled_vote: int = 0) -> Balance:
    """`studies` holds one reading for each study. `pooled_vote` is 0 where the pooled interval includes 1."""
    weights = _weights(studies)
    share = {vote: sum(w for r, w in zip(studies, weights, strict=True) if r.vote == vote) for vote in (1, 0, -1)}
    lead = 1 if share[1] >= share[-1] else -1
    agreeing, opposing = share[lead], share[-lead]
    in_pool = sum(r.size for r in studies if r.finding.pooled_weight is not None)
    pool_speaks = pooled is not None and in_pool >= CONSISTENT_SHARE * sum(r.size for r in studies if _is_trial(r))

    if opposing >= 0.15 and opposing >= agreeing / 3:
        return Balance("conflicting", lead, consistent=False)
    if pool_speaks and pooled_vote and share[-pooled_vote] < 0.1:
        by_pooling = share[pooled_vote] <= 0.5
        return Balance("difference", pooled_vote, _coheres(studies, pooled_vote) and not by_pooling, by_pooling)
    # A pooled interval that includes 1 yields only to studies that clearly agree.
    if agreeing > 0.5 and not _is_outranked(studies, lead) and (not pool_speaks or _coheres(studies, lead)):
        return Balance("difference", lead, _coheres(studies, lead) and opposing < 0.1)
    # A large study's "no difference" may be a misread sentence. Only numbers can overrule most of the other studies.
    leading = sum(reading.vote == lead for reading in studies)
    is_outvoted = leading > 1 and leading >= sum(reading.vote == 0 for reading in studies)
    by_numbers = sum(w for r, w in zip(studies, weights, strict=True) if r.vote == 0 and r.finding.basis == "numbers")
    if agreeing >= 1 - CONSISTENT_SHARE or (is_outvoted and by_numbers <= 0.5):
        return Balance("conflicting", lead, consistent=False)
    largest = max(filter(_is_trial, studies), key=lambda reading: reading.size, default=None)
    return Balance("no difference", 0, _coheres(studies, 0) and not is_outvoted and not (largest and largest.vote))


def _coheres(studies: Sequence[Reading], vote: int) -> bool:
    """SORT's consistency, which is that of the good studies where there are several that can be read with confidence.

    A result that is not significant, but points the same way, counts half.
    """
    good = [r for r in studies if r.candidate.quality == "good" and _confidence(r) >= SURE]
    judged = good if len(good) > 1 else studies
    # One large study that was misread must not overrule many, so findings from words need a majority too.
    agreeing = [reading for reading in judged if reading.vote == vote]
    if 2 * len(agreeing) <= len(judged) and all(reading.finding.basis == "words" for reading in agreeing):
        return False
    benefit = next((BETTER.get(r.finding.benefit, 0) for r in studies if r.vote == vote), 0)
    credits = [1.0 if r.vote == vote else 0.5 * (r.vote == 0 and (r.finding.arr or 0) * benefit > 0) for r in judged]
    return sum(credit * weight for credit, weight in zip(credits, _weights(judged), strict=True)) >= CONSISTENT_SHARE


def _is_outranked(studies: Sequence[Reading], vote: int) -> bool:
    """Whether the good studies, or a larger study than a lone supporter, say otherwise."""
    supporters = [reading for reading in studies if reading.vote == vote]
    if len(supporters) == 1 and any(r.size > supporters[0].size for r in studies if r.vote != vote):
        return True
    good = [reading for reading in studies if reading.candidate.quality == "good"]
    return bool(good) and sum(w for r, w in zip(good, _weights(good), strict=True) if r.vote == vote) < 0.5


def _weights(studies: Sequence[Reading]) -> list[float]:
    """Shares of 1. Reviews cover the same trials over again, so together they weigh as one: as the largest of them."""
    weights = [
        (r.size or UNKNOWN_SIZE)
        * (GOOD_STUDY_WEIGHT if r.candidate.quality == "good" else 1)
        * (r.finding.confidence or 1.0) ** DOUBT_POWER
        for r in studies
    ]
    of_reviews = [weight for r, weight in zip(studies, weights, strict=True) if _is_review(r)]
    if of_reviews:
        of_trials = sum(weights) - sum(of_reviews)
        scale = max(*of_reviews, of_trials / 2) / sum(of_reviews)
        weights = [weight * scale if _is_review(r) else weight for r, weight in zip(studies, weights, strict=True)]
    total = sum(weights)
    return [weight / total for weight in weights]


def _precedence(reading: Reading) -> tuple[object, ...]:
    candidate, finding = reading.candidate, reading.finding
    return (
        candidate.tier,
        _is_unclear(reading),
        candidate.secondary_report,
        reading.row is None or reading.row["review"] is None,
        finding.basis != "numbers" or (not candidate.main_report and 2 * reading.size < candidate.study_size),
        not candidate.main_report,
        -reading.size,
        candidate.source.year or 9999,
        finding.article_id,
        -reading.pair.fit,
        -(finding.treatment_total or 0),
    )


def _identities(reading: Reading) -> list[object]:
    """Besides the stored link, reports with the same acronym, large size or counts are taken for one trial."""
    finding = reading.finding
    identities: list[object] = [reading.candidate.study_id]
    if _is_trial(reading) and reading.size >= 200 and reading.size % 50:
        identities.append((reading.pair.agent if reading.size < 1000 else None, reading.size))
    if _is_trial(reading) and reading.candidate.acronym:
        identities.append(reading.candidate.acronym)
        if reading.size:  # a sequel does not always give its number
            identities.append((_SEQUEL.sub("", reading.candidate.acronym), reading.size))
    counts = (finding.treatment_events, finding.treatment_total, finding.comparator_events, finding.comparator_total)
    if None not in counts:
        identities.append((reading.pair.agent, counts))
    return identities


def _sizes_quoted(reading: Reading) -> list[object]:
    """A substudy that does not name its trial usually still says how many that enrolled."""
    numbers = _THOUSANDS.findall(reading.candidate.document.abstract) if _is_trial(reading) else []
    return [(None, int(number.replace(",", ""))) for number in numbers]


def _is_unclear(reading: Reading) -> bool:
    return _confidence(reading) < UNCLEAR


def _confidence(reading: Reading) -> float:
    return reading.finding.confidence or 0


def _is_trial(reading: Reading) -> bool:
    return reading.finding.design == TRIAL


def _is_review(reading: Reading) -> bool:
    return reading.finding.design in REVIEWS
