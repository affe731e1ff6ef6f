"""Rebuild the trial extractor's models. Each network leaves out one fold, on which confidence is then fitted."""

import gc
import gzip
import json
import multiprocessing

from acres_db.trials.reading import NETWORKS
from training.data import MODELS, SEED, read_jsonl
from training.trials.calibrate import fit_weights, held_out_drafts, judged_evidence
from training.trials.corpus import fold_of, invented_records, training_records
from training.trials.examples import outcome_example, trial_example
from training.trials.export import export
from training.trials.fit import fit
from training.trials.polarity import train_polarity
from training.trials.vectors import train_vectors

EPOCHS = 14


def main() -> None:
    train_vectors()
    train_networks()
    train_judges()


def train_networks() -> None:
    with multiprocessing.get_context("spawn").Pool(NETWORKS) as pool:
        pool.map(_train_network, range(NETWORKS))


def train_judges() -> None:
    """The small models that follow the networks. Run this alone after a change to the rules."""
    train_polarity([record for record in training_records() if fold_of(record) >= NETWORKS] + invented_records())
    weights = fit_weights([judged_evidence(record, draft) for record, draft in held_out_drafts()])
    (MODELS / "trial_confidence.json.gz").write_bytes(
        gzip.compress(json.dumps(weights.round(5).tolist()).encode(), mtime=0)
    )


def _train_network(number: int) -> None:
    scored = {record["pmid"] for record in read_jsonl("trials/dev.jsonl.gz")}
    outcomes = [
        r for r in read_jsonl("outcome-mentions/abstracts.jsonl.gz") if r["split"] != "test" and r["pmid"] not in scored
    ]
    examples = [trial_example(record) for record in training_records() if fold_of(record) != number]
    examples += [outcome_example(record) for record in outcomes if fold_of(record) != number]
    examples += [trial_example(record, invented=True) for record in invented_records()]
    gc.freeze()
    sample = next(example for example in examples if example.has_results)
    export(fit(examples, EPOCHS, SEED + number), sample, MODELS, number)
