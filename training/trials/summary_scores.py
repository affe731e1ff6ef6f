"""Score the rest of an ACRES summary by partial match: groups, sizes, conditions, ages and outcomes."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from acres_db.trials.report import TrialReport
from training.trials.corpus import Record
from training.trials.scoring import scorer


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()

    def match(self, name: str, found: Sequence, wanted: Sequence, fits: Callable[[Any, Any], bool]) -> list[tuple]:
        """Pair each thing found with a different labelled thing that it fits."""
        left, pairs = list(wanted), []
        for item in found:
            if fitting := [other for other in left if fits(item, other)]:
                left.remove(fitting[0])
                pairs.append((item, fitting[0]))
        self.counts.update({(name, "right"): len(pairs), (name, "found"): len(found), (name, "wanted"): len(wanted)})
        return pairs

    def check(self, name: str, right: bool) -> None:
        self.counts.update({(name, "right"): right, (name, "found"): 1, (name, "wanted"): 1})

    def table(self) -> str:
        lines = ["| what | labelled | precision | recall | F1 |", "|---|---|---|---|---|"]
        for name in dict.fromkeys(name for name, _ in self.counts):
            right, found, wanted = (self.counts[name, part] for part in ("right", "found", "wanted"))
            shares = (right / max(found, 1), right / max(wanted, 1), 2 * right / max(found + wanted, 1))
            lines.append(f"| {name} | {wanted} | " + " | ".join(f"{share:.3f}" for share in shares) + " |")
        return "\n".join(lines)


def score_summary(tally: Tally, record: Record, report: TrialReport) -> None:
    words, arms = scorer().words, [arm for arm in record["arms"] if arm["names"]]
    pairs = tally.match("groups", report.groups, arms, lambda group, arm: scorer().names_arm(group.words, arm, arms))
    sized = [group for group in report.groups if group.size], [arm for arm in arms if arm["size"]]
    tally.match("group sizes", *sized, lambda group, arm: (group, arm) in pairs and group.size.value == arm["size"])
    for group, arm in pairs:
        tally.check("role of a group found (accuracy)", group.role == arm["role"])
    tally.match(
        "conditions", report.conditions, record["conditions"], lambda span, quote: bool(words(span.text) & words(quote))
    )
    ages = [(kind, age["value"], age["unit"]) for kind, age in record["ages"].items()]
    tally.match("ages with units", report.ages, ages, lambda age, wanted: (age.kind, age.value, age.unit) == wanted)
    sizes = [arm["size"] for arm in arms]
    if sizes and all(sizes) and str(sum(sizes)) in " ".join(section["text"] for section in record["sections"]):
        found = [report.randomized.value] if report.randomized else []
        tally.match("number randomized (where the sizes add up to a stated total)", found, [sum(sizes)], int.__eq__)
    _score_results(tally, record, report)


def _score_results(tally: Tally, record: Record, report: TrialReport) -> None:
    """Results are matched by their numbers alone, so that a wrong polarity cannot hide."""
    labelled = {
        frozenset((m["events"], m["percent"]) for m in result["measurements"]): result for result in record["results"]
    }
    for result in report.results:
        if labels := labelled.get(frozenset((m.events, m.percent) for m in result.measurements)):
            outcome = report.outcomes[result.outcome]
            tally.check("polarity of a result (accuracy)", outcome.polarity == labels["polarity"])
            tally.check("patient- or disease-oriented (accuracy)", outcome.orientation == labels["orientation"])
            tally.match("primary outcome of a result", [1] * outcome.primary, [1] * labels["primary"], int.__eq__)
