"""What a reader is told about a trial, in words. Text and HTML lay out the same outline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

Summary = dict[str, Any]
Facts = list[tuple[str, str]]

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_AGES = {"min": "from", "max": "up to", "mean": "mean", "median": "median"}
_FLAGS = {
    "cluster": "cluster-randomized",
    "crossover": "cross-over",
    "noninferiority": "non-inferiority",
    "secondary_report": "subgroup or post hoc report",
}
_REVIEWS = {"confirm": "confirmed", "edit": "corrected", "add": "added"}
_SIGNIFICANCE = {True: "significant", False: "not significant", None: "significance unknown"}


@dataclass(frozen=True, slots=True)
class Finding:
    heading: str
    facts: Facts
    sentence: str
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    citation: str
    link: str | None
    warnings: list[str]
    facts: Facts
    findings: list[Finding]
    closing: list[str]


def outline(summary: Summary) -> Outline:
    findings = [*map(_comparison, summary["comparisons"]), *map(_effect, summary["unpaired_effects"])]
    warnings = ["RETRACTED. Do not rely on these results."] if summary["retracted"] else []
    return Outline(
        summary["title"] or "(no title)",
        _citation(summary),
        link(summary),
        warnings,
        [(label, value) for label, value in _trial_facts(summary) if value],
        findings,
        list(_closing(summary, findings)),
    )


def link(summary: Summary) -> str | None:
    if summary["pmid"]:
        return f"https://pubmed.ncbi.nlm.nih.gov/{summary['pmid']}/"
    return summary["doi"] and f"https://doi.org/{quote(summary['doi'])}"


def printable(text: str) -> str:
    """Control characters would act on a terminal, and XML forbids them."""
    return _UNPRINTABLE.sub(" ", text)


def _citation(summary: Summary) -> str:
    authors = summary["authors"]
    parts = [authors and authors[0] + " et al" * (len(authors) > 1), summary["journal"], summary["year"]]
    parts.append(f"PMID {summary['pmid']}" if summary["pmid"] else f"article_id {summary['article_id']}")
    return ". ".join(str(part).rstrip(".") for part in parts if part)


def _trial_facts(summary: Summary) -> Iterator[tuple[str, str | None]]:
    yield "Design", ", ".join([summary["design"], *(words for flag, words in _FLAGS.items() if summary[flag])])
    yield "Registration", ", ".join(summary["registry_ids"])
    yield "Conditions", "; ".join(condition["words"] for condition in summary["conditions"])
    yield "Ages", ", ".join(f"{_AGES[age['kind']]} {age['value']:g} {age['unit']}" for age in summary["ages"])
    yield "Randomized", summary["randomized"] and f"{summary['randomized']:,}"
    for group in summary["groups"]:
        size = f", n = {group['size']:,}" if group["size"] else ""
        yield "Group", f"{group['words']} ({group['role']}{size})"
    yield "Follow-up", summary["follow_up"]
    yield "Other reports", ", ".join(str(other["pmid"] or other["article_id"]) for other in summary["other_reports"])


def _comparison(row: Summary) -> Finding:
    facts = [(side.capitalize(), f"{row[side]}: {_figures(row, side)}") for side in ("treatment", "comparator")]
    facts += _differences(row)
    if reported := _reported(row):
        facts.append(("Reported", reported))
    if row["review"]:
        changed = "; the abstract has changed since" if row["abstract_changed"] else ""
        facts.append(("Review", f"{_REVIEWS[row['review']]} by a reviewer{changed}"))
    facts.append(
        ("Confidence", f"{int(row['confidence'] * 100 + 1e-6) / 100:.2f}{'' if row['trusted'] else ', not trusted'}")
    )
    return Finding(_heading(row), facts, row["sentence"], doubtful=not row["trusted"])


def _heading(row: Summary) -> str:
    details = [row["timepoint"] or "time not stated", row["subgroup"] and f"subgroup: {row['subgroup']}"]
    details += [row.get("analysis"), row.get("is_primary") and "primary outcome"]
    return f"{row['outcome']} ({'; '.join(filter(None, details))})"


def _figures(row: Summary, side: str) -> str:
    events, total, risk = (row[f"{side}_{name}"] for name in ("events", "total", "risk"))
    percent = "" if risk is None else f"{100 * risk:.1f}%" if risk >= 0.01 or not risk else f"{100 * risk:.2g}%"
    if events is None:
        return f"{percent}{f' of {total:,}' if total else ''}" if percent else "not stated"
    return f"{events:,}{f'/{total:,}' if total else ''}{f' ({percent})' if percent else ''}"


def _differences(row: Summary) -> Facts:
    arr, significance = row["arr"], _SIGNIFICANCE[row["significant"]]
    if arr is None:
        known = row["treatment_risk"] is not None and row["comparator_risk"] is not None
        return [("ARR", f"none: {'the outcome is not clearly good or bad' if known else 'a risk is not known'}")]
    if row["arr_low"] is not None:
        label = "approximate 95% CI" if row["interval_approximate"] else "95% CI"
        interval = f"{label} {100 * row['arr_low']:.2f} to {100 * row['arr_high']:.2f}"
    else:
        interval = "no interval: " + (
            "the totals are not stated" if row["independent"] else "counts are not independent"
        )
    facts = [("Better", f"{row['better']}, over {row['worse']} ({significance})" if arr else "neither")]
    facts.append(("ARR", f"{100 * arr:.2f}% ({interval})"))
    if arr:
        spread = f" ({row['nnt_interval']})" if row["nnt_interval"] else ""
        facts.append(("NNT" if arr > 0 else "NNH", f"{row['nnt'] or row['nnh']}{spread}"))
    return facts


def _reported(row: Summary) -> str:
    parts = []
    if row["reported_kind"] and row["reported_value"] is not None:
        parts.append(f"{row['reported_kind']} {row['reported_value']:g}")
        if row["reported_low"] is not None and row["reported_high"] is not None:
            level = f"{100 * row['reported_level']:g}% CI " if row["reported_level"] else ""
            parts[0] += f" ({level}{row['reported_low']:g} to {row['reported_high']:g})"
    return ", ".join([*parts, f"P {row['reported_p']}"] if row["reported_p"] else parts)


def _effect(row: Summary) -> Finding:
    return Finding(_heading(row), [("Reported", row["words"])], row["sentence"])


def _closing(summary: Summary, findings: list[Finding]) -> Iterator[str]:
    shown = {row["outcome"] for row in (*summary["comparisons"], *summary["unpaired_effects"])}
    if others := [outcome for outcome in summary["outcomes"] if outcome["words"] not in shown]:
        names = (outcome["words"] + " (primary)" * outcome["is_primary"] for outcome in others)
        yield f"Outcomes named without comparable figures: {'; '.join(names)}."
    if findings:
        yield "These results were extracted by machine. Check each against its sentence before you act on it."
    elif not summary["has_abstract"]:
        yield "No results: this record has no abstract."
    elif summary["design"] != "randomized trial":
        yield "No results: they are extracted only from reports of randomized trials."
    else:
        yield "No counts or percentages for two groups were found in the abstract."
