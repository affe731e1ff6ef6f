"""A three-sentence summary that is focused on a question, after QSpec (Sarker 2014).

As in QSpec, each of the three slots has its own weights for a sentence's position, length, class, concepts and
similarity to the question, and overlap between sentences is weighed. Here the three are chosen together, and a
second model adds the chance that a sentence is the very finding which the question asks about.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from acres_db.evidence.linear import load_arrays, load_model
from acres_db.evidence.matching import Reading, read
from acres_db.evidence.sentence_classes import CLASSES
from acres_db.probabilities import softmax
from acres_db.text.document import Document
from acres_db.text.sentences import Sentence
from acres_db.vocabulary import section_category, word_class

SLOTS = 3
_EVIDENCE_WEIGHT = 1.2
_MOST_SENTENCES = 60  # triples grow as the cube

_CUE_WORDS = {
    "statistic": "p ci hr rr",
    "comparison": "vs versus than compared respectively",
    "significance": "significant significantly",
    "change": "higher lower greater reduced increased decreased improved reduction increase less more fewer better",
    "no change": "no not similar difference differences differ",
    "allocation": "randomized randomised randomly assigned allocated enrolled included",
    "design": "trial trials rcts cohort blind placebo controlled",
    "people": "patients women men children adults participants subjects infants",
    "aim": "aim objective purpose determine evaluate assess investigate whether",
    "measuring": "primary secondary measured assessed outcomes analysis recorded endpoint",
    "verdict": "effective conclude conclusion suggest suggests may should recommended evidence",
    "search": "searched medline embase search databases reviewers extracted",
    "housekeeping": "registration registered clinicaltrials funded funding copyright further future",
}
_CUES = {word: column for column, words in enumerate(_CUE_WORDS.values()) for word in words.split()}
_CONCEPTS = {kind: len(_CUE_WORDS) + column for column, kind in enumerate(("drug", "disease", "procedure"))}
_NUMBER = len(_CUE_WORDS) + len(_CONCEPTS)
_TWO_FIGURES = re.compile(r"%[^%]{1,80}%")


def summarise(
    document: Document,
    question: str,
    result_sentences: Collection[str] = (),
    sentence_classes: Sequence[str] | None = None,
) -> tuple[Sentence, ...]:
    """Up to three sentences, in the abstract's order. `result_sentences` are those that results were extracted from."""
    sentences = document.sentences
    if len(sentences) <= SLOTS:
        return sentences
    features, overlap = describe(document, question, result_sentences, sentence_classes)
    skipped = len(sentences) - len(features)
    chosen = triples(len(features))[:, best_triple(features, overlap, load_arrays("summary"))]
    return tuple(sentences[skipped + at] for at in chosen)


def best_triple(features: np.ndarray, overlap: np.ndarray, model: Mapping[str, np.ndarray]) -> int:
    # The first feature says how sharply the question points at a sentence, so a broad question adds little.
    evidence = _EVIDENCE_WEIGHT * softmax(features @ model["evidence"]) * features[:, 0]
    scores = features @ model["slots"] + evidence[:, None]
    first, second, third = triples(len(features))
    return int(
        (scores[first, 0] + scores[second, 1] + scores[third, 2] + model["overlap"] * triple_overlap(overlap)).argmax()
    )


@lru_cache(maxsize=_MOST_SENTENCES)
def triples(count: int) -> np.ndarray:
    """Every choice of three in rising order, one a column."""
    at = np.arange(count)
    return np.array(np.nonzero((at[:, None, None] < at[:, None]) & (at[:, None] < at)))


def triple_overlap(overlap: np.ndarray) -> np.ndarray:
    first, second, third = triples(len(overlap))
    return overlap[first, second] + overlap[first, third] + overlap[second, third]


def describe(
    document: Document,
    question: str,
    result_sentences: Collection[str] = (),
    sentence_classes: Sequence[str] | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """A row of features for each sentence (the last 60 of a longer abstract), and the overlap of each pair."""
    reading, sentences = read(document), document.sentences
    reading.recall_classes(sentence_classes)
    count = len(sentences)
    is_class = np.array(reading.classes)[:, None] == np.array(CLASSES)
    is_outcome = is_class[:, CLASSES.index("outcome")]
    place = np.arange(count)
    length = np.array([len(words) for words in reading.words]) / 30
    concludes = [section_category(sentence.heading) == "CONCLUSIONS" for sentence in sentences]
    counts = cue_counts(reading)
    asked = reading.found(reading.wording(question))
    similarity = np.array(reading.coverage(asked))
    own_similarity = _own_similarity(reading, asked, is_outcome)
    overlap = _overlap(reading)
    columns: list[Any] = [
        np.minimum(own_similarity, 3) / 3,
        5 * overlap.mean(axis=0),
        2 * overlap[(np.array(concludes) | (place == count - 1))[-_MOST_SENTENCES:]].mean(axis=0),
        place / count,
        place == 0,
        place == count - 1,
        place == count - 2,
        np.cumsum(concludes) * concludes == 1,
        concludes,
        np.cumsum(is_outcome) * is_outcome == 1,
        np.minimum(length, 2.5),
        length < 0.4,
        *_summary_words(reading, length),
        np.log1p(counts[:, _NUMBER]) / 2,
        [_holds_result(sentence, result_sentences) for sentence in sentences],
        similarity,
        *_among(similarity, is_outcome),
        *_among(own_similarity, is_outcome),
        reading.coverage(reading.found(reading.wording(document.title))),
    ]
    columns += [*is_class.T, *(counts[:, :_NUMBER] > 0).T]
    return np.array([column[-_MOST_SENTENCES:] for column in columns], dtype=np.float32).T, overlap


def cue_counts(reading: Reading) -> np.ndarray:
    """For each sentence, its number of cue words of each kind, of concepts of each kind, and of figures."""
    counts = [np.bincount([*map(_column, words), _NUMBER + 1]) for words in reading.words]
    return np.array(counts)[:, :-1]


@lru_cache(maxsize=100_000)
def _column(word: str) -> int:
    if word[0].isdigit():
        return _NUMBER
    return _CUES.get(word, _CONCEPTS.get(word_class(word) or "", _NUMBER + 1))


def _summary_words(reading: Reading, length: np.ndarray) -> list[np.ndarray]:
    """How many of a sentence's words a clinician's summary would be expected to have: in all, and for its length."""
    model = load_model("summary_words")
    chances = model.weights[:, 0]
    expected = np.array(
        [chances.take([model.rows.get(word, 0) for word in set(words)]).sum() for words in reading.words]
    )
    return [expected / 3, expected / (length + 0.2) / 2]


def _holds_result(sentence: Sentence, result_sentences: Collection[str]) -> bool:
    return any(sentence.text in text for text in result_sentences) or _TWO_FIGURES.search(sentence.text) is not None


def _among(similarity: np.ndarray, is_outcome: np.ndarray) -> list[np.ndarray]:
    """How a sentence's similarity stands against that of the best sentence with findings."""
    share = similarity * is_outcome / max((similarity * is_outcome).max(), 1e-6)
    return [share, share**4]


def _own_similarity(reading: Reading, asked: frozenset[str], is_outcome: np.ndarray) -> np.ndarray:
    """Similarity in which each word of the question is shared out among the findings that hold it."""
    findings = [stems & asked for stems, outcome in zip(reading.sentences, is_outcome, strict=True) if outcome]
    worth = {stem: 1 / max(sum(stem in stems for stems in findings), 1) for stem in asked}
    return np.array([sum(worth[stem] for stem in stems & asked) for stems in reading.sentences])


def _overlap(reading: Reading) -> np.ndarray:
    """The cosine of each pair of sentences' stems, and 0 on the diagonal."""
    columns: dict[str, int] = {}
    places = [
        [columns.setdefault(stem, len(columns)) for stem in stems] for stems in reading.sentences[-_MOST_SENTENCES:]
    ]
    vectors = np.zeros((len(places), len(columns)), dtype=np.float32)
    for vector, held in zip(vectors, places, strict=True):
        vector[held] = max(len(held), 1) ** -0.5
    overlap = vectors @ vectors.T
    np.fill_diagonal(overlap, 0)
    return overlap
