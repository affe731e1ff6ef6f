"""Screen the articles that were found, summarise them, and draw the recommendations."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from acres_db.answers import screening
from acres_db.answers.answer import UNCLEAR, Recommendation, Source
from acres_db.answers.candidate import Candidate
from acres_db.answers.matching import Search
from acres_db.answers.readings import read_article
from acres_db.answers.recommendations import build_recommendations, level_for
from acres_db.evidence.summary import summarise

ENOUGH_TRIALS = 5  # to answer a question of treatment without observational studies
SHORT_LIST = 10  # with fewer articles than this, the nearest misses are listed after them
_PROMINENCE = {1: 1.25, 2: 1.0, 3: 0.9}  # by SORT level


@dataclass(frozen=True, slots=True)
class Appraised:
    articles: tuple[Source, ...]
    excluded_articles: tuple[Source, ...]
    recommendations: tuple[Recommendation, ...]


def appraise_candidates(
    search: Search, candidates: Sequence[Candidate], exclude: Collection[int], *, hand_picked: bool
) -> Appraised:
    """`candidates` come best match first. Those picked by hand are not asked whether they are on the question."""
    reasons: dict[int, str | None] = {}
    open_to_doubt = set()
    included = Counter[int]()
    for candidate in sorted(candidates, key=_tier):
        key = candidate.source.article_id
        reasons[key] = screening.BY_HAND if candidate.source.pmid in exclude else screening.unusable(candidate)
        if not reasons[key] and not hand_picked:
            open_to_doubt.add(key)
            reasons[key] = _outclassed(search, candidate, included) or screening.off_question(search, candidate)
            included[_tier(candidate)] += not reasons[key]
    if all(reasons.values()):
        doubted = [candidate for candidate in candidates if candidate.source.article_id in open_to_doubt]
        reasons |= {c.source.article_id: None for c in doubted if screening.is_close(search, c)}
    evidence = [candidate for candidate in candidates if not reasons[candidate.source.article_id]]

    is_of_treatment = search.question.purpose == "treatment"
    readings = [reading for candidate in evidence if is_of_treatment for reading in read_article(search, candidate)]
    # Where plenty of articles give a result, one that merely has the outcome's words is about something else.
    clear = {r.finding.article_id for r in readings if r.row or (r.finding.confidence or 0) >= UNCLEAR}
    if search.outcome and not hand_picked and len(clear) >= ENOUGH_TRIALS:
        silent = {candidate.source.article_id for candidate in evidence} - clear
        reasons |= dict.fromkeys(silent, f"no clear result on {search.outcome.text}")
        evidence = [candidate for candidate in evidence if candidate.source.article_id in clear]
        readings = [reading for reading in readings if reading.finding.article_id in clear]

    recommendations = build_recommendations(search, evidence, readings)
    levels = {f.article_id: f.level for advice in reversed(recommendations) for f in advice.findings}
    counted = {f.article_id for advice in recommendations[:1] for f in advice.findings if not f.note}
    articles = [
        replace(c.source, level=levels.get(c.source.article_id) or level_for(search, c), summary=_summary(search, c))
        for c in evidence
    ]
    articles.sort(
        key=lambda source: (
            -source.score * _PROMINENCE[source.level or 3] * (1.25 if source.article_id in counted else 1)
        )
    )
    missed = [key for c in candidates if (key := c.source.article_id) in open_to_doubt and reasons[key]]
    nearest = missed[: max(0, SHORT_LIST - len(articles))]
    excluded = [
        replace(c.source, reason=reason, summary=_summary(search, c) if c.source.article_id in nearest else ())
        for c in candidates
        if (reason := reasons[c.source.article_id])
    ]
    return Appraised(tuple(articles), tuple(excluded), tuple(recommendations))


def _tier(candidate: Candidate) -> int:
    """A guideline is worth reading beside any trials, and so is whatever a reviewer has added results to."""
    return 1 if candidate.source.design == "guideline" or candidate.comparisons else candidate.tier


def _outclassed(search: Search, candidate: Candidate, included: Counter[int]) -> str | None:
    """Why the design is not eligible, given how many articles of each tier are already included."""
    question, tier = search.question, _tier(candidate)
    if question.purpose == "treatment" and tier == 3 and included[1] + included[2]:
        return "not a controlled study or systematic review"
    if question.type in ("treatment", "prevention") and tier == 2 and included[1] >= ENOUGH_TRIALS:
        return "not randomized"
    return None


def _summary(search: Search, candidate: Candidate) -> tuple[str, ...]:
    results = {row["sentence"] for row in candidate.comparisons}
    sentences = summarise(candidate.document, search.question.text, results, candidate.sentence_classes or None)
    return tuple(sentence.text for sentence in sentences)
