"""Score the vocabulary's word lists against the labels of trials dev."""

import numpy as np

from acres_db.vocabulary import is_patient_oriented, outcome_polarity
from training.data import read_jsonl


def main() -> None:
    results = [result for record in read_jsonl("trials/dev.jsonl.gz") for result in record.get("results", ())]
    polar = [(outcome_polarity(r["outcome"][-1]), r["polarity"]) for r in results if r["polarity"] != "neutral"]
    oriented = [(is_patient_oriented(r["outcome"][-1]), r["orientation"] == "patient") for r in results]
    print(f"An outcome judged by its name alone: trials dev ({len(results)} results)")
    for name, shares in {
        "polarity given": [found != "unknown" for found, _ in polar],
        "polarity right, where given": [found == truth for found, truth in polar if found != "unknown"],
        "baseline: always bad": [truth == "bad" for _, truth in polar],
        "orientation right": [found == truth for found, truth in oriented],
        "baseline: always patient-oriented": [truth for _, truth in oriented],
    }.items():
        print(f"  {name:36} {np.mean(shares):.3f}")


if __name__ == "__main__":
    main()
