"""Choose the trials that are alike enough to pool. When in doubt, a trial is left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from acres_db.answers.answer import TRUSTED, Finding, Pooled
from acres_db.answers.candidate import TRIAL, Comparison
from acres_db.answers.meta_analysis import Counts, meta_analyse
from acres_db.answers.readings import Reading
from acres_db.vocabulary import normalise

FEWEST_TRIALS = 3
SIMILAR_TIME = 2.5  # the longest time to the outcome is at most this many times the shortest


def pool(studies: Sequence[Reading], eligible: int) -> tuple[Pooled | None, list[Reading]]:
    """The pooled result, and the studies with their weights in it. One reading a study, so no control group twice."""
    alike = defaultdict(list)
    for reading in studies:
        if (row := reading.row) and _has_trusted_counts(reading, row):
            outcome, polarity = (
                ("mortality", "bad") if _is_survival(reading.finding) else (row["outcome_name"], row["polarity"])
            )
            alike[outcome, polarity, row["comparator_kind"]].append((reading, row))
    sets = [(key, chosen) for key, members in alike.items() for chosen in _at_similar_times(members)]
    if not sets:
        return None, list(studies)
    (outcome, polarity, _), chosen = max(sets, key=lambda entry: (len(entry[1]), sum(map(_people, entry[1]))))
    counts = [pooled_counts(reading.finding) for reading, _ in chosen]
    control_risk = median(trial.control_events / trial.control_total for trial in counts)
    if len(chosen) < FEWEST_TRIALS or control_risk == 0:
        return None, list(studies)

    result = meta_analyse(counts)
    sign = 1 if polarity == "good" else -1
    arr, *limits = (sign * (min(1.0, control_risk * ratio) - control_risk) for ratio in result.pooled)
    days = [row["timepoint_days"] for _, row in chosen if row["timepoint_days"]]
    pooled = Pooled(
        outcome=outcome,
        polarity=polarity,
        trials=len(chosen),
        eligible=eligible,
        participants=sum(map(_people, chosen)),
        risk_ratio=result.pooled.value,
        low=result.pooled.low,
        high=result.pooled.high,
        tau_squared=result.tau_squared,
        i_squared=result.i_squared,
        control_risk=control_risk,
        arr=arr,
        arr_low=min(limits),
        arr_high=max(limits),
        shortest_days=min(days, default=None),
        longest_days=max(days, default=None),
    )
    weighted = {
        reading.finding: replace(
            reading.finding,
            risk_ratio=ratio.value,
            risk_ratio_low=ratio.low,
            risk_ratio_high=ratio.high,
            pooled_weight=weight,
        )
        for (reading, _), ratio, weight in zip(chosen, result.trials, result.weights, strict=True)
    }
    return pooled, [replace(reading, finding=weighted.get(reading.finding, reading.finding)) for reading in studies]


def pooled_counts(finding: Finding) -> Counts:
    """The counts as they are pooled: survivors are turned into deaths."""
    stated = (finding.treatment_events, finding.treatment_total, finding.comparator_events, finding.comparator_total)
    a, n1, c, n2 = (count or 0 for count in stated)
    return Counts(n1 - a, n1, n2 - c, n2) if _is_survival(finding) else Counts(a, n1, c, n2)


def _is_survival(finding: Finding) -> bool:
    return normalise(finding.outcome or "", "outcome") == "survival"


def _has_trusted_counts(reading: Reading, row: Comparison) -> bool:
    return (
        reading.finding.design == TRIAL
        and not reading.candidate.secondary_report
        and reading.finding.arr is not None
        and row["confidence"] >= TRUSTED
        and row["independent"]
        and not row["interval_approximate"]
        and None
        not in (row[f"{group}_{count}"] for group in ("treatment", "comparator") for count in ("events", "total"))
    )


Member = tuple[Reading, Comparison]


def _people(member: Member) -> int:
    return int(member[1]["treatment_total"] + member[1]["comparator_total"])


def _at_similar_times(members: Sequence[Member]) -> list[list[Member]]:
    """For each trial, those whose time is like its own. A time that is no length ("at discharge") must be the same."""
    sets = []
    for _, first in members:
        if days := first["timepoint_days"]:
            sets.append([m for m in members if days <= (m[1]["timepoint_days"] or 0) <= days * SIMILAR_TIME])
        elif words := first["timepoint"]:
            sets.append([m for m in members if (m[1]["timepoint"] or "").lower() == words.lower()])
    return sets
