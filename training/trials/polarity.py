"""Fit the model of outcome phrases."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from acres_db.text.tokens import words_of
from acres_db.trials.polarity import HASHES, phrase_features
from acres_db.trials.row_words import is_generic
from acres_db.trials.wording import spell_out
from training.data import MODELS
from training.trials.corpus import LABELS, Record, document_of


def train_polarity(records: list[Record]) -> None:
    labelled = set(_written_phrases())
    for record in records:
        document = document_of(record)
        for result in record["results"]:
            names = [name for name in result["outcome"] if name and not is_generic(words_of(name))]
            labelled.update((spell_out(name, document), result["polarity"]) for name in names[:1])
    phrases, polarities = zip(*sorted(item for item in labelled if item[1] != "neutral"), strict=True)
    hashes, dense = zip(*map(phrase_features, phrases), strict=True)
    columns, starts = np.concatenate(hashes), np.cumsum([0, *map(len, hashes)])
    grams = sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(phrases), HASHES))
    model = LogisticRegression(C=3, fit_intercept=False, solver="liblinear", random_state=0)
    model.fit(sparse.hstack([grams, np.array(dense)]), np.array(polarities) == "good")
    np.savez_compressed(MODELS / "outcome_polarity.npz", weights=model.coef_[0].astype(np.float16))


def _written_phrases() -> list[tuple[str, str]]:
    lines = (line.partition(": ") for line in (LABELS / "outcome_phrases.txt").read_text("utf-8").splitlines())
    return [
        (phrase.strip(), label.split()[0]) for label, _, phrases in lines if phrases for phrase in phrases.split("|")
    ]
