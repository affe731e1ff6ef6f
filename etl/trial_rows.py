"""A TrialReport as rows of the trial tables."""

from collections.abc import Iterator
from itertools import count

from acres_db.analysis import Analysis
from acres_db.etl.keys import ROWS_PER_ARTICLE, stable_hash
from acres_db.etl.naming import group_names, names
from acres_db.etl.rows import Row
from acres_db.text.span import Span
from acres_db.trials.report import Count, Effect, Result, Time

TableRow = tuple[str, Row]


def trial_rows(article_id: int, analysis: Analysis) -> Iterator[TableRow]:
    """Each row with the name of its table. The caller adds `article_id`."""
    report, abbreviations = analysis.report, analysis.document.abbreviations
    base = article_id * ROWS_PER_ARTICLE
    conditions = [
        {"condition_id": base + at, **names(span.text, "condition", abbreviations), **_place(span)}
        for at, span in enumerate(report.conditions)
    ]
    groups = [
        {
            "group_id": base + at,
            **group_names(group.name, abbreviations, analysis.document.article.mesh),
            "words": group.words,
            "role": group.role,
            "size": group.size and group.size.value,
            **_place(group.span),
            **_place(group.size, "size", in_title=False),
        }
        for at, group in enumerate(report.groups)
    ]
    yield "trial_reports", _whole_trial(analysis, conditions, groups)
    for condition in conditions:
        yield "conditions", {column: value for column, value in condition.items() if column != "terms"}
    for age in report.ages:
        yield "ages", {"kind": age.kind, "value": age.value, "unit": age.unit, **_place(age.span)}
    for row, group in zip(groups, report.groups, strict=True):
        yield "groups", row
        yield from _mentions("group", row["group_id"], (group.span, *group.mentions))
    for at, (outcome, level) in enumerate(zip(report.outcomes, analysis.appraisal.outcome_levels, strict=True)):
        row = {"outcome_id": base + at, "polarity": outcome.polarity, "orientation": outcome.orientation}
        row |= {"is_primary": outcome.primary, "sort_level": level}
        yield "outcomes", row | names(outcome.name, "outcome", abbreviations) | _place(outcome.span)
        yield from _mentions("outcome", base + at, (outcome.span, *outcome.mentions))
    ids: dict[str, Iterator[int]] = {table: count(base) for table in ("measurements", "contrasts", "effects")}
    for at, result in enumerate(report.results):
        for table, row in _result(result, base, ids):
            yield table, {"result_id": base + at, **row}


def _whole_trial(analysis: Analysis, conditions: list[Row], groups: list[Row]) -> Row:
    randomized, follow_up = analysis.report.randomized, analysis.report.follow_up
    sized = len(groups) > 1 and all(group["size"] for group in groups)
    return {
        "conditions": "; ".join(dict.fromkeys(condition["name"] for condition in conditions)) or None,
        "condition_terms": "|".join(condition["terms"] for condition in conditions),
        "randomized": randomized and randomized.value,
        **_place(randomized, "randomized"),
        "follow_up": follow_up and follow_up.span.text,
        "follow_up_days": follow_up and follow_up.days,
        **_place(follow_up, "follow_up"),
        "groups_key": stable_hash(repr(sorted((row["agents"], row["size"]) for row in groups))) if sized else None,
    }


def _result(result: Result, base: int, ids: dict[str, Iterator[int]]) -> Iterator[TableRow]:
    row = {
        "outcome_id": base + result.outcome,
        "timepoint": result.time and result.time.words,
        "timepoint_days": result.time and result.time.days,
        "subgroup": result.subgroup and result.subgroup.text,
        "analysis": result.analysis,
        "basis": result.basis,
        "counts_people": result.counts_people,
        "sentence": result.sentence.text,
        **_place(result.sentence, in_title=False),
        **_place(result.time, "timepoint", in_title=False),
        **_place(result.subgroup, "subgroup"),
    }
    yield "results", row
    for measurement in result.measurements:
        row = {
            "measurement_id": next(ids["measurements"]),
            "group_id": base + measurement.group,
            "events": measurement.events,
            "total": measurement.total and measurement.total.value,
            "percent": measurement.percent,
            "words": measurement.span.text,
            **_place(measurement.span, in_title=False),
            **_place(measurement.total, "total", in_title=False),
        }
        yield "measurements", row
    contrast_id = None
    for contrast in result.contrasts:
        contrast_id = next(ids["contrasts"])
        row = {"contrast_id": contrast_id, "confidence": round(float(contrast.confidence), 4)}
        yield "contrasts", row | {"first_group_id": base + contrast.first, "second_group_id": base + contrast.second}
        yield from (_effect(effect, next(ids["effects"]), contrast_id) for effect in contrast.effects)
    # With two groups, a statistic of the result can only be about that pair.
    only_pair = contrast_id if len(result.contrasts) == 1 and len(result.measurements) <= 2 else None
    yield from (_effect(effect, next(ids["effects"]), only_pair) for effect in result.effects)


def _effect(effect: Effect, effect_id: int, contrast_id: int | None) -> TableRow:
    columns = ("kind", "value", "low", "high", "level", "p_relation", "p_value", "for_noninferiority")
    row = {"effect_id": effect_id, "contrast_id": contrast_id, "words": effect.span.text}
    return "effects", row | {name: getattr(effect, name) for name in columns} | _place(effect.span, in_title=False)


def _mentions(kind: str, entity_id: int, spans: tuple[Span, ...]) -> Iterator[TableRow]:
    return (("mentions", {"kind": kind, f"{kind}_id": entity_id, **_place(span)}) for span in dict.fromkeys(spans))


def _place(found: Span | Count | Time | None, prefix: str = "", in_title: bool = True) -> Row:
    """The offset columns. `in_title` says whether the table can record a place in the title."""
    span = found.span if isinstance(found, Count | Time) else found
    if span is None or (span.in_title and not in_title):
        return {}
    if prefix:
        place = {f"{prefix}_start": span.start, f"{prefix}_end": span.end}
        return place | {f"{prefix}_in_title": span.in_title} if in_title else place
    place = {"start_offset": span.start, "end_offset": span.end}
    return place | {"in_title": span.in_title} if in_title else place
