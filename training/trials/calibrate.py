"""Fit the confidence model to the mistakes that networks make on abstracts that they were not trained on."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from acres_db.text.tokens import Tokens
from acres_db.trials.confidence import Evidence, as_vector
from acres_db.trials.drafts import Draft, draft_trial
from acres_db.trials.extract import report_of
from acres_db.trials.reading import NETWORKS, read_abstract, shipped_networks
from training.trials.corpus import Record, document_of, fold_of, training_records
from training.trials.scoring import claims_of, verdicts


def held_out_drafts() -> list[tuple[Record, Draft]]:
    """The abstracts of each left-out fold, as read by the one network that never saw them."""
    return [
        (record, draft_trial(read_abstract(Tokens(document_of(record)), [shipped_networks()[fold_of(record)]])))
        for record in training_records()
        if fold_of(record) < NETWORKS
    ]


def judged_evidence(record: Record, draft: Draft) -> list[tuple[Evidence, bool]]:
    """The evidence for each comparison of a draft, and whether it was right."""
    seen: list[Evidence] = []

    def numbering_judge(evidence: Evidence) -> float:
        seen.append(evidence)
        return len(seen)

    claims = claims_of(report_of(draft, numbering_judge))
    return [(seen[claim["confidence"] - 1], verdict == "right") for claim, verdict, _ in verdicts(record, claims)]


def fit_weights(abstracts: list[list[tuple[Evidence, bool]]]) -> np.ndarray:
    """The rows of one abstract go wrong together, so each of many counts for less."""
    evidence, right = zip(*(item for judged in abstracts for item in judged), strict=True)
    weights = np.array([len(judged) ** -0.5 for judged in abstracts for _ in judged])
    model = LogisticRegression(C=0.25, max_iter=500)
    model.fit([as_vector(one)[:-1] for one in evidence], right, weights / weights.mean())
    return np.append(model.coef_[0], model.intercept_)
