"""Score reports with the shared scorer, without going through a database."""

import importlib.util
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

from acres_db.trials.report import Contrast, Measurement, Result, TrialReport
from acres_db.trials.results import rough_risk
from training.data import DATA
from training.trials.corpus import Record

Claim = dict[str, Any]


@cache
def scorer() -> ModuleType:
    spec = importlib.util.spec_from_file_location("score_comparisons", DATA.parent / "tools" / "score_comparisons.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def claims_of(report: TrialReport) -> list[Claim]:
    """The rows of `comparisons` that would have an ARR."""
    claims = (_claim(report, result, contrast) for result in report.results for contrast in result.contrasts)
    return [claim for claim in claims if claim]


def _claim(report: TrialReport, result: Result, contrast: Contrast) -> Claim | None:
    outcome, time = report.outcomes[result.outcome], result.time or report.follow_up
    by_group: dict[int, Measurement] = {measurement.group: measurement for measurement in result.measurements}
    sides = by_group[contrast.first], by_group[contrast.second]
    treated, compared = map(rough_risk, sides)
    if treated is None or compared is None or outcome.polarity not in ("good", "bad"):
        return None
    claim: Claim = {
        "outcome": outcome.name,
        "timepoint": time and time.words,
        "subgroup": result.subgroup and result.subgroup.text,
        "arr": (compared - treated) * (1 if outcome.polarity == "bad" else -1),
        "confidence": contrast.confidence,
        "sentence": result.sentence.text,
    }
    for role, side in zip(("treatment", "comparator"), sides, strict=True):
        claim |= {
            role: report.groups[side.group].words,
            f"{role}_risk": rough_risk(side),
            f"{role}_total": side.total and side.total.value,
        }
    return claim


def verdicts(record: Record, claims: list[Claim]) -> Iterator[tuple[Claim, str, bool]]:
    """Each claim, "right" or its fault, and whether the scorer counts it."""
    unmatched = sorted(scorer().gold_pairs(record), key=lambda pair: not pair["required"])
    for claim in claims:
        judged = [(scorer().judge(claim, pair, record["arms"])[0], pair) for pair in unmatched]
        hit = next((pair for verdict, pair in judged if verdict == "right"), None)
        unmatched = [pair for pair in unmatched if pair is not hit]
        fault = next((verdict for verdict, _ in judged if verdict), "no such pair")
        yield claim, "right" if hit else fault, hit["required"] if hit else True
