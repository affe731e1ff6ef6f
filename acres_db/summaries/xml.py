"""A trial's summary in the XML of ACRES (Summerscales, PhD thesis, Illinois Institute of Technology, 2013).

Rates and risks are fractions. We add the time, subgroup, confidence and sentence of each endpoint, and give the count
of a good outcome as Good, since the number without it is not stated.
"""

from datetime import date
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from acres_db.summaries.outline import Summary, link, printable

_SIDES = ("treatment", "comparator")
_COUNTS = {"bad": "Bad", "good": "Good"}


def as_xml(summary: Summary) -> str:
    study = Element("Study", {"retracted": "true"} if summary["retracted"] else {})
    created, today = _add(study, "Created"), date.today()
    for name in ("Month", "Day", "Year"):
        _add(created, name, getattr(today, name.lower()))
    _add(study, "Name", summary["pmid"] or summary["article_id"])
    _add(study, "Title", summary["title"])
    _add(study, "AbstractLink", link(summary))
    group_ids = _add_subjects(_add(study, "Subjects"), summary)
    _add_outcomes(_add(study, "Outcomes"), summary, group_ids)
    indent(study)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(study, encoding="unicode")}'


def _add_subjects(subjects: Element, summary: Summary) -> dict[object, str]:
    """Returns each group's Id, by its key and by its words: a reviewer's row has only the words."""
    eligibility = _add(subjects, "Eligibility")
    if summary["ages"]:
        ages = _add(eligibility, "Age")
        for age in summary["ages"]:
            _add(ages, "AgeValue", age["value"], type=age["kind"], units=age["unit"])
    for at, condition in enumerate(summary["conditions"]):
        _add(_add(eligibility, "Criteria", Id=f"c{at}", type="inclusion"), "Name", condition["words"])
    known = {group["words"] for group in summary["groups"]}
    added = dict.fromkeys(row[side] for row in summary["comparisons"] for side in _SIDES if row[side] not in known)
    ids: dict[object, str] = {}
    for at, group in enumerate([*summary["groups"], *({"words": words} for words in added)]):
        element = _add(subjects, "Group", Id=f"g{at}", role=group.get("role"))
        _add(element, "Size", group.get("size"))
        _add(element, "Name", group["words"])
        ids[group["words"]] = ids[group.get("group_id")] = f"g{at}"
    return ids


def _add_outcomes(outcomes: Element, summary: Summary, group_ids: dict[object, str]) -> None:
    named = [*summary["outcomes"], *({**row, "words": row["outcome"]} for row in summary["comparisons"])]
    some_primary = any(outcome["is_primary"] for outcome in named)
    elements: dict[tuple[str, str], Element] = {}
    for outcome in named:
        if (key := (outcome["words"], outcome["polarity"])) not in elements:
            element = elements[key] = _add(outcomes, "Outcome", Id=f"o{len(elements)}", polarity=outcome["polarity"])
            _add(element, "Type", "primary" if outcome["is_primary"] else "secondary" if some_primary else "unknown")
            _add(element, "Name", outcome["words"])
    for at, row in enumerate(summary["comparisons"]):
        details = {name: row[name] for name in ("timepoint", "subgroup", "analysis", "confidence")}
        endpoint = _add(elements[row["outcome"], row["polarity"]], "Endpoint", id=f"e{at}", **details)
        ids = [group_ids[row[f"{side}_group_id"] or row[side]] for side in _SIDES]
        for side, group_id in zip(_SIDES, ids, strict=True):
            group = _add(endpoint, "Group", Id=group_id)
            _add(group, _COUNTS.get(row["polarity"], "Events"), row[f"{side}_events"])
            _add(group, "GroupSize", row[f"{side}_total"])
            _add(group, "EventRate", row[f"{side}_risk"])
        statistics = _add(endpoint, "SummaryStatistics")
        if row["arr"] is not None:
            _add_statistic(statistics, row, *ids)
        _add(endpoint, "Sentence", row["sentence"])


def _add_statistic(statistics: Element, row: Summary, treatment: str, comparator: str) -> None:
    benefit = row["arr"] >= 0
    better, worse = (None, None) if not row["arr"] else (treatment, comparator) if benefit else (comparator, treatment)
    statistic = _add(statistics, "Statistic", Better=better, Worse=worse, significant=row["significant"])
    risk = _add(statistic, "AbsoluteRisk", Type="ARR" if benefit else "ARI")
    _add(risk, "Value", abs(row["arr"]))
    if row["arr_low"] is not None:
        lower, upper = (row["arr_low"], row["arr_high"]) if benefit else (-row["arr_high"], -row["arr_low"])
        _add(risk, "Interval", lower=lower, upper=upper, approximate=row["interval_approximate"] or None)
    if row["arr"]:
        needed = _add(statistic, "NumberNeeded", Type="NNT" if benefit else "NNH")
        _add(needed, "Value", row["nnt"] or row["nnh"])
        if interval := row["nnt_interval"]:
            numbers = [word for word in interval.split() if word.isdecimal()]
            limits = (numbers[0 if benefit else -1], "INF") if "∞" in interval else numbers
            _add(needed, "Interval", interval, lower=limits[0], upper=limits[1])


def _add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    element = SubElement(parent, tag, {name: _text(value) for name, value in attributes.items() if value is not None})
    element.text = None if text is None else _text(text)
    return element


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}" if isinstance(value, float) else printable(str(value))
