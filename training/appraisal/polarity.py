"""Train and score the polarity of a conclusion for a group."""

import numpy as np
from sklearn.metrics import f1_score

from acres_db.evidence.linear import Features, LinearModel
from acres_db.evidence.polarity import polarity_features, recommends
from training.appraisal.fitting import feature_matrix, feature_rows, fit_weights
from training.data import read_jsonl
from training.trials.corpus import Record, document_of, training_records


def groups_of(record: Record) -> list[tuple[str, list[str]]]:
    """Each arm's name with those of the others. Its role is not given away."""
    names = [next(iter(arm["names"]), "") for arm in record.get("arms", ())]
    return [(name, names[:at] + names[at + 1 :]) for at, name in enumerate(names)]


def examples_of(records: list[Record]) -> list[tuple[Features, bool, bool]]:
    """The features of each arm, whether it is recommended, and whether any arm of its trial is."""
    examples = []
    for record in records:
        document, arms = document_of(record), record.get("arms", ())
        for arm, (name, others) in zip(arms, groups_of(record), strict=True):
            bag, values = polarity_features(document, name, tuple(others))
            # Each arm is seen with its role and without, since a caller may not know it.
            for role in (arm["role"], None):
                features = (bag, values | {f"role {role}": 1.0})
                examples.append((features, arm["recommended"], any(arm["recommended"] for arm in arms)))
    return examples


def fit(examples: list[tuple[Features, bool, bool]]) -> LinearModel:
    """Column 0 is for whether the trial recommends any arm, and column 1 for whether it is this one, if it does."""
    features, recommended, positive = zip(*examples, strict=True)
    rows = feature_rows(features, at_least=16)
    matrix, chosen = feature_matrix(features, rows), np.flatnonzero(positive)
    columns = [fit_weights(matrix, positive, c=0.5), fit_weights(matrix[chosen], np.array(recommended)[chosen], c=1)]
    return LinearModel(["positive trial", "this group"], rows, np.hstack(columns))


def train() -> None:
    fit(examples_of(training_records())).save("polarity")


def evaluate() -> None:
    records = read_jsonl("trials/dev.jsonl.gz")
    arms = [arm for record in records for arm in record.get("arms", ())]
    truth = [arm["recommended"] for arm in arms]
    groups = [
        (document, *group) for record in records for document in [document_of(record)] for group in groups_of(record)
    ]
    roles = [arm["role"] for arm in arms]
    print(f'Polarity for a group, F1 of "recommended": trials dev ({len(arms)} arms)')
    for name, found in {
        "given the labelled names": [recommends(*group) >= 0.5 for group in groups],
        "given the labelled roles too": [
            recommends(*group, role) >= 0.5 for group, role in zip(groups, roles, strict=True)
        ],
        "baseline: every experimental arm": [role == "experimental" for role in roles],
    }.items():
        print(f"  {name:36} {f1_score(truth, found):.3f}")
