"""Train and score the summaries.

The slots' weights predict ROUGE-L against the summaries that clinicians wrote (Mollá et al. 2016). The evidence
weights predict the sentence that doctors marked in Evidence Inference.
"""

import re
import zlib
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from lxml import etree
from rapidfuzz.distance import LCSseq

from acres_db.evidence.linear import LinearModel, load_arrays, save_arrays
from acres_db.evidence.matching import WORD
from acres_db.evidence.summary import SLOTS, best_triple, describe, summarise, triple_overlap, triples
from acres_db.text.document import Document
from acres_db.text.sentences import split_sentences
from training.appraisal.fitting import fit_ranker
from training.appraisal.prompts import Prompt, prompts
from training.data import DATA, read_jsonl
from training.trials.corpus import document_of

FOLDS = 10
OWN_SHARE = 0.5
PENALTY = 10


@dataclass(frozen=True)
class Case:
    question: str
    features: np.ndarray
    overlap: np.ndarray
    rouge: np.ndarray  # of each triple; the last is that of the last three sentences


def rouge_l(sentences: list[str], reference: str, choices: np.ndarray) -> np.ndarray:
    """Summary-level ROUGE-L F (Lin 2004) of each choice of sentences: the union of longest common subsequences."""
    candidates = [_tokens(sentence) for sentence in sentences]
    parts = [_tokens(sentence.text) for sentence in split_sentences(reference)]
    words = [word for part in parts for word in part]
    hits = np.zeros((len(candidates), len(words)), dtype=bool)
    for start, part in zip(accumulate(map(len, parts), initial=0), parts, strict=False):
        for row, candidate in enumerate(candidates):
            for block in LCSseq.editops(part, candidate).as_matching_blocks():
                hits[row, start + block.a : start + block.a + block.size] = True
    # A word counts no more often than the summary has it.
    distinct = sorted(set(words))
    supply = np.array([[candidate.count(word) for word in distinct] for candidate in candidates])[choices].sum(axis=0)
    demand = hits[choices].any(axis=0) @ (np.array(words)[:, None] == np.array(distinct)).astype(np.float32)
    lengths = np.array([len(candidate) for candidate in candidates])[choices].sum(axis=0)
    return 2 * np.minimum(supply, demand).sum(axis=1) / (lengths + len(words))


def _tokens(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _inquiries() -> list[etree._Element]:
    return list(etree.parse(DATA / "clinical-inquiries/ClinicalInquiries.xml").iter("record"))


def written_summaries() -> list[tuple[str, Document, str]]:
    """Each question, cited abstract and clinician's summary of it."""
    documents = {record["pmid"]: document_of(record) for record in read_jsonl("clinical-inquiries/abstracts.jsonl.gz")}
    return [
        (record.findtext("question", ""), documents[reference.get("id")], long.findtext("longtext", ""))
        for record in _inquiries()
        for long in record.iter("long")
        for reference in long.iter("ref")
        if reference.get("id") in documents
    ]


def word_chances() -> LinearModel:
    """How often clinicians use each word in summing up a study, from the questions that have no abstract here."""
    scored = {question for question, _, _ in written_summaries()}
    records = [record for record in _inquiries() if record.findtext("question") not in scored]
    texts = [set(WORD.findall((text.text or "").lower())) for record in records for text in record.iter("longtext")]
    counts = Counter(word for text in texts for word in text)
    words = sorted(word for word, count in counts.items() if count >= 20)
    chances = np.array([0, *(counts[word] / len(texts) for word in words)], dtype=np.float32)
    return LinearModel(["chance"], {word: row for row, word in enumerate(words, 1)}, chances[:, None])


def rouge_cases() -> list[Case]:
    cases = []
    for question, document, written in written_summaries():
        if len(document.sentences) >= SLOTS:
            features, overlap = describe(document, question)
            sentences = [sentence.text for sentence in document.sentences[-len(features) :]]
            cases.append(Case(question, features, overlap, rouge_l(sentences, written, triples(len(sentences)))))
    return cases


def fit_evidence(examples: list[Prompt]) -> np.ndarray:
    usable = [prompt for prompt in examples if len(prompt.document.sentences) > SLOTS]
    features = [describe(prompt.document, prompt.question)[0] for prompt in usable]
    # Counted from the end, since only the last sentences of a very long abstract are described.
    return fit_ranker(features, [prompt.evidence - len(prompt.document.sentences) for prompt in usable])


def fit_slots(cases: list[Case]) -> dict[str, np.ndarray]:
    """Ridge regression of a triple's ROUGE-L, within each abstract. The slots' weights share a common part."""
    baseline = np.mean([case.rouge[-1] for case in cases])
    squares, products = [], []
    for case in cases:
        by_slot = case.features[triples(len(case.features))]
        inputs = np.hstack([by_slot.sum(axis=0), *(OWN_SHARE * by_slot), triple_overlap(case.overlap)[:, None]])
        inputs -= inputs.mean(axis=0)
        squares.append(inputs.T @ inputs / len(inputs))
        products.append(inputs.T @ case.rouge / len(inputs) / baseline)
    weights = np.linalg.solve(np.sum(squares, axis=0) + PENALTY * np.eye(len(products[0])), np.sum(products, axis=0))
    common, *own = weights[:-1].reshape(SLOTS + 1, -1)
    return {"slots": (common + OWN_SHARE * np.array(own)).T, "overlap": weights[-1]}


def train() -> None:
    word_chances().save("summary_words")
    save_arrays("summary", evidence=fit_evidence(prompts("train", "validation")), **fit_slots(rouge_cases()))


def cross_validate(cases: list[Case]) -> list[float]:
    """The ROUGE-L of each case under weights that were fitted without its question."""
    folds = [zlib.crc32(case.question.encode()) % FOLDS for case in cases]
    models = [
        load_arrays("summary") | fit_slots([case for case, own in zip(cases, folds, strict=True) if own != fold])
        for fold in range(FOLDS)
    ]
    return [
        case.rouge[best_triple(case.features, case.overlap, models[fold])]
        for case, fold in zip(cases, folds, strict=True)
    ]


def evaluate() -> None:
    written = rouge_cases()
    found = np.mean(cross_validate(written))
    last = np.mean([case.rouge[-1] for case in written])
    print(f"Summaries, ROUGE-L F: clinical-inquiries ({len(written)} pairs, cross-validated by question)")
    for name, score in {
        "ours": found,
        "baseline: last three": last,
        "best possible": np.mean([c.rouge.max() for c in written]),
    }.items():
        print(f"  {name:36} {score:.3f}, {score / last:.3f} times the baseline")
    test = prompts("test")
    held = [p.document.sentences[p.evidence] in summarise(p.document, p.question) for p in test]
    print(f"Evidence sentence among the three: evidence-inference test ({len(test)} prompts)")
    print(f"  {'ours':36} {np.mean(held):.3f}")
    print(
        f"  {'baseline: last three':36} {np.mean([p.evidence >= len(p.document.sentences) - SLOTS for p in test]):.3f}"
    )
