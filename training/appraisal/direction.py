"""Train and score the direction of effect.

Evidence Inference is small, so the results of trials/train add to it: their figures say which group had more.
So do made-up sentences, which hold the wordings that are rare in both.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from acres_db.evidence.claims import Claim
from acres_db.evidence.findings import evidence_features, read_effects
from acres_db.evidence.linear import LinearModel, save_arrays
from acres_db.evidence.matching import read
from acres_db.evidence.roles import Roles
from training.appraisal.fitting import feature_matrix, feature_rows, fit_ranker, fit_weights
from training.appraisal.invented import invented_sentences
from training.appraisal.prompts import Prompt, prompts
from training.data import read_jsonl
from training.trials.corpus import Record, document_of

BORROWED_WEIGHT = 0.25
INVENTED, INVENTED_WEIGHT = 4_000, 0.1
SURE = 0.8


@dataclass(frozen=True)
class Example:
    claim: Claim
    outcome: str
    differs: bool | None
    higher: bool | None
    weight: float = 1.0


def roles_of(prompt: Prompt) -> Roles:
    return Roles(read(prompt.document), prompt.intervention, [prompt.comparator], prompt.outcome)


def marked_example(prompt: Prompt) -> Example:
    claim = Claim(roles_of(prompt).mark(prompt.document.sentences[prompt.evidence].text))
    differs = prompt.direction != "no difference"
    return Example(claim, prompt.outcome, differs, prompt.direction == "higher" if differs else None)


def borrowed_examples() -> Iterator[Example]:
    scored = {str(prompt.document.article.pmid) for prompt in prompts("validation", "test")}
    for record in read_jsonl("trials/train.jsonl.gz"):
        if record["pmid"] not in scored and len(record.get("arms", ())) == 2:
            reading = read(document_of(record))
            tested, other = sorted(record["arms"], key=lambda arm: arm["role"] == "control")
            for result in record["results"]:
                cells = {cell["arm"]: cell for cell in result["measurements"]}
                z = _z_score([(cells[arm["id"]], arm["size"]) for arm in (tested, other)])
                if z is not None and not 1.6 < abs(z) < 2.4:  # near 1.96, the authors' test may differ from ours
                    outcome = result["outcome"][0]
                    roles = Roles(reading, tested["names"][0], other["names"][:1], outcome)
                    claim = Claim(roles.mark(result["sentences"][0]))
                    yield Example(claim, outcome, abs(z) > 2, z > 0 if abs(z) > 2 else None, BORROWED_WEIGHT)


def invented_examples() -> Iterator[Example]:
    for words, outcome, higher in invented_sentences(INVENTED):
        yield Example(Claim(words), outcome, higher is not None, higher, INVENTED_WEIGHT)


def _z_score(groups: list[tuple[Record, int | None]]) -> float | None:
    totals = [cell["total"] or size for cell, size in groups]
    if not totals[0] or not totals[1]:
        return None
    first, second = (
        min(1, cell["percent"] / 100 if cell["percent"] is not None else cell["events"] / total)
        for (cell, _), total in zip(groups, totals, strict=True)
    )
    pooled = (first + second) / 2
    return (first - second) / math.sqrt(pooled * (1 - pooled) * (1 / totals[0] + 1 / totals[1]) or 1)


def fit(examples: list[Example]) -> LinearModel:
    """Column 0 is for whether the groups differ, and column 1 for whether the intervention's is the higher."""
    signed = [example for example in examples if example.higher is not None]
    differences = [example.claim.difference_features() for example in examples]
    signs = [example.claim.sign_features(example.outcome) for example in signed]
    rows = feature_rows(differences + signs, at_least=3)
    columns = [
        fit_weights(
            feature_matrix(differences, rows), [e.differs for e in examples], 1.5, [e.weight for e in examples]
        ),
        fit_weights(feature_matrix(signs, rows), [e.higher for e in signed], 0.5, [e.weight for e in signed]),
    ]
    return LinearModel(["differs", "higher"], rows, np.hstack(columns))


def fit_evidence(examples: list[Prompt]) -> np.ndarray:
    return fit_ranker(
        [evidence_features(roles_of(prompt)) for prompt in examples], [p.evidence for p in examples], 1e-3
    )


def train() -> None:
    examples = prompts("train", "validation")
    fit([*map(marked_example, examples), *borrowed_examples(), *invented_examples()]).save("direction")
    save_arrays("evidence", weights=fit_evidence(examples))


def evaluate() -> None:
    test = prompts("test")
    findings = [next(read_effects(p.document, p.intervention, p.comparator, p.outcome)) for p in test]
    pairs = [(prompt.direction, finding.direction) for prompt, finding in zip(test, findings, strict=True)]
    print(f"Direction of effect, from the wording alone: evidence-inference test ({len(test)} prompts)")
    for name, share in {
        "accuracy": np.mean([truth == found for truth, found in pairs]),
        "baseline: always no difference": np.mean([truth == "no difference" for truth, _ in pairs]),
        "higher taken for lower, or reverse": np.mean(
            [{truth, found} == {"higher", "lower"} for truth, found in pairs]
        ),
    }.items():
        print(f"  {name:36} {share:.3f}")
    sure = [
        pair
        for pair, finding in zip(pairs, findings, strict=True)
        if finding.outcome_found and finding.confidence >= SURE
    ]
    right, turned = sum(truth == found for truth, found in sure), sum({*pair} == {"higher", "lower"} for pair in sure)
    print(f"  outcome found, confidence >= {SURE}: {len(sure)} prompts, {right} right, {turned} reversed")
