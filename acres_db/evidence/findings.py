"""The direction in which a study found an intervention to move an outcome, read from its wording."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import numpy as np

from acres_db.evidence.claims import Claim
from acres_db.evidence.linear import LinearModel, load_arrays, load_model
from acres_db.evidence.matching import Reading, read
from acres_db.evidence.roles import Roles
from acres_db.evidence.summary import cue_counts
from acres_db.probabilities import chance_of, softmax
from acres_db.text.document import Document
from acres_db.text.sentences import Sentence
from acres_db.vocabulary import find_concepts, normalise, section_category

Direction = Literal["higher", "lower", "no difference"]

DIRECTIONS: tuple[Direction, ...] = ("higher", "lower", "no difference")
_NAMED = 0.55  # the share of an outcome's words that a sentence must hold
_MOST_SENTENCES = 4
_LEAST_LIKELY = 0.05  # beside the likeliest sentence
_BY_INTERVAL = 0.95
_COMPOSITE = re.compile(r"composite|combined (?:end|outcome|risk)|primary (?:end|outcome)")
_JOINED_AFTER = re.compile(r",? or |, [\w ,-]{3,60} or |/")
_JOINED_BEFORE = re.compile(r"(?: or |/|free )$")
_WHAT_IS_COMPARED = [
    re.compile(cue, re.IGNORECASE)
    for cue in (
        r"(?:at|^the|^) ?baseline\b(?! (?:to|and))|before (?:the )?(?:intervention|treatment)\b(?! and)",
        r"between[ -](?:the )?(?:\w+ ){0,2}(?:group|arm|treatment)|group difference",
        r"(?:in|for|with|within) (?:both|all|each) (?:\w+ )?(?:group|arm|treatment)|within[ -]group",
        r"subgroup|post[ -]hoc|associat|correlat|predict",
    )
]
_OPPOSITES = {"mortality": "survival", "survival": "mortality"}


@dataclass(frozen=True, slots=True)
class Effect:
    direction: Direction  # of the outcome, with the intervention; "no difference" is "none shown"
    confidence: float
    sentence: Sentence
    outcome_found: bool  # if not, the direction is that of some other finding
    stated: bool  # "no difference" is also what the model says where it sees nothing


def read_effects(
    document: Document,
    intervention: str,
    comparator: str | None,
    outcome: str,
    sentence_classes: Sequence[str] | None = None,
) -> Iterator[Effect]:
    """What each of the sentences likeliest to give the result says, the likeliest first.

    No comparator means placebo or usual care.
    """
    if not document.sentences:
        return
    reading = read(document)
    reading.recall_classes(sentence_classes)
    name = normalise(outcome, "outcome", document.abbreviations)
    # A trial that speaks only of survival answers a question on mortality, the other way round.
    reverse = name in _OPPOSITES and not _reports(reading, outcome) and _reports(reading, _OPPOSITES[name])
    roles = Roles(reading, intervention, [comparator] if comparator else [], _OPPOSITES[name] if reverse else outcome)
    for at, claim, chances in read_sentences(roles):
        chances = chances[[1, 0, 2]] if reverse else chances
        found = _shares(reading, roles.outcome_name)[at] >= _NAMED and reading.classes[at] == "outcome"
        direction = DIRECTIONS[int(chances.argmax())]
        is_stated = direction != "no difference" or claim.denies_difference
        yield Effect(direction, round(float(chances.max()), 3), document.sentences[at], found, is_stated)


def read_sentences(
    roles: Roles, model: LinearModel | None = None, ranker: np.ndarray | None = None
) -> Iterator[tuple[int, Claim, np.ndarray]]:
    """Each likely sentence's place and claim, and the chance of each direction, tempered by the less likely ones."""
    model = model or load_model("direction")
    sentences = roles.reading.document.sentences
    likely = softmax(evidence_features(roles) @ (load_arrays("evidence")["weights"] if ranker is None else ranker))
    best = [int(at) for at in np.argsort(-likely)[:_MOST_SENTENCES] if likely[at] >= likely.max() * _LEAST_LIKELY]

    @cache
    def claim_of(at: int) -> Claim:
        return Claim(roles.mark(sentences[at].text))

    @cache
    def chances(at: int) -> np.ndarray:
        claim = claim_of(at)
        differ = chance_of(model.score(*claim.difference_features())[0])
        higher = chance_of(model.score(*claim.sign_features(roles.outcome_name))[1])
        if (ratio := claim.own_ratio) is not None:
            differ = max(differ, _BY_INTERVAL) if ratio else min(differ, 1 - _BY_INTERVAL)
            if ratio * (higher - 0.5) > 0:  # a ratio may be given either way round, so it only confirms the words
                higher = max(higher, _BY_INTERVAL) if ratio > 0 else min(higher, 1 - _BY_INTERVAL)
        return np.array([differ * higher, differ * (1 - higher), 1 - differ])

    for rank, at in enumerate(best):
        close = [other for other in best[rank:] if likely[other] >= likely[at] / 4]
        yield at, claim_of(at), np.average([chances(other) for other in close], axis=0, weights=likely[close] ** 2)


def evidence_features(roles: Roles) -> np.ndarray:
    reading = roles.reading
    outcome = np.array(_shares(reading, roles.outcome_name))
    is_finding = np.array(reading.classes) == "outcome"
    share = outcome / max((outcome * is_finding).max(), 0.1)
    counts = cue_counts(reading)
    tested, other = (np.array(reading.coverage(group)) > 0 for group in (roles.intervention, roles.comparator))
    columns = [
        outcome,
        outcome > 0,
        np.minimum(share, 1) ** 4,
        np.cumsum((share >= 1) & is_finding) * (share >= 1) * is_finding == 1,
        is_finding,
        np.array(reading.classes) == "background",
        tested,
        other,
        tested & other,
        *([bool(cue.search(sentence.text)) for sentence in reading.document.sentences] for cue in _WHAT_IS_COMPARED),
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
