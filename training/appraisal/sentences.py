"""Train and score the PIBOSO sentence classes.

The labelled corpus is small, so the linear model also learns to predict the headings that authors give their own
sentences, and the network sees both.
"""

import re
import warnings
from collections.abc import Mapping
from itertools import chain

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import f1_score
from sklearn.neural_network import MLPClassifier

from acres_db.article import Article
from acres_db.etl.readers import read
from acres_db.evidence.linear import Features, LinearModel, save_arrays
from acres_db.evidence.sentence_classes import CLASSES, class_scores, context, sentence_features
from acres_db.text.document import Document
from acres_db.vocabulary import section_category
from training.appraisal.fitting import feature_matrix, feature_rows, fit_weights
from training.data import DATA, SEED, read_jsonl
from training.trials.corpus import document_of

Abstract = list[tuple[str, str]]  # the class and text of each sentence

METHODS_HEADINGS = {
    "DESIGN": r"(?:STUDY |RESEARCH |TRIAL )?DESIGN",
    "SETTING": r"SETTINGS?",
    "PARTICIPANTS": r"(?:PATIENT|PARTICIPANT|SUBJECT|POPULATION)(?:S|\(S\))?",
    "INTERVENTION": r"INTERVENTION(?:S|\(S\))?",
    "MEASURES": r"(?:MAIN )?OUTCOME(?: MEASURE|S AND MEASURE)(?:S|\(S\))?",
}
FOLDS = 5
NETWORKS = 4


def piboso(split: str) -> dict[str, Abstract]:
    abstracts: dict[str, Abstract] = {}
    for block in (DATA / f"piboso/{split}.txt").read_text(encoding="utf-8").split("###")[1:]:
        pmid, *lines = block.strip().split("\n")
        abstracts[pmid] = [(label, text) for label, _, text in (line.partition("\t") for line in lines)]
    return abstracts


def headed_sentences() -> Abstract:
    """Sentences of structured abstracts, with the category of their heading."""
    scored = {int(pmid) for split in ("dev", "test") for pmid in piboso(split) if pmid.isdigit()}
    documents = [document_of(record) for record in read_jsonl("trials/train.jsonl.gz")]
    documents += [Document(record) for record in read(DATA / "bulk/pubmed") if isinstance(record, Article)]
    headed = []
    for document in documents:
        headings = {sentence.heading for sentence in document.sentences}
        if document.article.pmid not in scored and len(headings) > 3:
            headed += [(label, s.text) for s in document.sentences if (label := _heading_label(s.heading))]
    return headed


def _heading_label(heading: str | None) -> str | None:
    part = (name for name, pattern in METHODS_HEADINGS.items() if re.fullmatch(pattern, heading or ""))
    return next(part, section_category(heading))


def _features(sentences: Abstract) -> list[Features]:
    return [(sentence_features(text), {}) for _, text in sentences]


def fit(abstracts: list[Abstract], headed: Abstract) -> tuple[LinearModel, dict[str, np.ndarray]]:
    sentences = list(chain.from_iterable(abstracts))
    own, borrowed = _features(sentences), _features(headed)
    rows = feature_rows(own * 3 + borrowed, at_least=6, most=15_000)
    matrix, labels = feature_matrix(own, rows), np.array([label for label, _ in sentences])
    headings = fit_weights(feature_matrix(borrowed, rows), [label for label, _ in headed], c=5)

    # The network learns from scores on sentences that the linear model has not seen, as it will meet them.
    folds = np.repeat(np.arange(len(abstracts)) % FOLDS, [len(abstract) for abstract in abstracts])
    scores = np.hstack([np.zeros((len(labels), len(CLASSES))), headings[0] + matrix @ headings[1:]])
    for fold in range(FOLDS):
        weights = fit_weights(matrix[folds != fold], labels[folds != fold], c=20)
        scores[folds == fold, : len(CLASSES)] = weights[0] + matrix[folds == fold] @ weights[1:]
    parts = np.split(scores, np.cumsum([len(abstract) for abstract in abstracts])[:-1])
    inputs = [
        context(part, [len(text) for _, text in abstract]) for part, abstract in zip(parts, abstracts, strict=True)
    ]

    names = [*CLASSES, *sorted({label for label, _ in headed})]
    model = LinearModel(names, rows, np.hstack([fit_weights(matrix, labels, c=20), headings]))
    return model, _fit_network(np.vstack(inputs).astype(np.float32), labels)


def _fit_network(inputs: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    """Several small networks, side by side as one."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the regularisation
        networks = [
            MLPClassifier((32,), alpha=0.03, max_iter=40, learning_rate_init=0.002, random_state=SEED + number).fit(
                inputs, labels
            )
            for number in range(NETWORKS)
        ]
    return {
        "hidden": np.hstack([network.coefs_[0] for network in networks]),
        "hidden_bias": np.hstack([network.intercepts_[0] for network in networks]),
        "output": np.vstack([network.coefs_[1] for network in networks]) / NETWORKS,
        "output_bias": np.mean([network.intercepts_[1] for network in networks], axis=0),
    }


def train() -> None:
    model, network = fit([*piboso("train").values(), *piboso("dev").values()], headed_sentences())
    model.save("sentences")
    save_arrays("sentence_context", **network)


def predictions(
    abstracts: list[Abstract], model: LinearModel | None = None, network: Mapping[str, np.ndarray] | None = None
) -> tuple[list[str], list[str]]:
    scores = np.vstack([class_scores([text for _, text in abstract], model, network) for abstract in abstracts])
    return [label for abstract in abstracts for label, _ in abstract], [CLASSES[best] for best in scores.argmax(axis=1)]


def evaluate() -> None:
    truth, found = predictions(list(piboso("test").values()))
    print(f"Sentence class, F1: piboso test ({len(truth)} sentences, no headings)")
    print(f"  {'weighted':36} {f1_score(truth, found, average='weighted'):.3f}")
    print(f"  {'baseline: always outcome':36} {f1_score(truth, ['outcome'] * len(truth), average='weighted'):.3f}")
    for name, f1 in zip(CLASSES, f1_score(truth, found, labels=CLASSES, average=None), strict=True):
        print(f"  {name:36} {f1:.3f}")
