"""Turn a reviewer's decision on one result into a row of `corrections`."""

import re

from acres_db.errors import AcresError
from acres_db.etl.corrections.anchors import SIDES, digest, locate
from acres_db.etl.corrections.fields import FIELDS, FIGURES, check_estimate, check_figures, tidy
from acres_db.etl.database import Connection
from acres_db.etl.naming import comparison_names
from acres_db.etl.rows import Row
from acres_db.trials.times import days_in
from acres_db.vocabulary import is_patient_oriented

_NAMED = ("outcome", *SIDES)
_ESTIMATE = {"reported_kind", "reported_value", "reported_low", "reported_high"}
_REPORTED = {"reported_kind", "reported_low", "reported_high", "reported_p"}
_NUMBER = re.compile(r"(?<![\w.·])\d+(?:,\d{3})*(?:[.·]\d+)?")


def quoted(result: Row, abstract: str) -> Row:
    """The result with its quotations taken from the abstract as it now stands."""
    row = result | {"abstract_md5": digest(abstract), "abstract_changed": False}
    start, end = result["sentence_start"], result["sentence_end"]
    if start is None:
        return row
    row["sentence"] = abstract[start:end]
    for side in SIDES:
        first, last = result.get(f"{side}_start"), result.get(f"{side}_end")
        row[f"{side}_at"] = None if first is None else first - start
        row[f"{side}_quote"] = None if first is None else abstract[first:last]
    return row


def edited(connection: Connection, result: Row, changes: Row) -> Row:
    """The result with new values, and with everything that follows from them."""
    row = result | changes
    check_figures(row)
    if _ESTIMATE & changes.keys():
        check_estimate(row)
    _drop_outdated_percentages(connection, result, row, changes)
    if "timepoint" in changes:
        row["timepoint_days"] = days_in(row["timepoint"]) if row["timepoint"] else None
    if row["orientation"] is None:
        row["orientation"] = "patient" if is_patient_oriented(row["outcome"]) else "disease"
    if _REPORTED & changes.keys() and changes.get("reported_significant") is None:
        row["reported_significant"] = _reported_significance(connection, row)
    # A name that was not edited keeps the form that the abstract's abbreviations and MeSH headings gave it.
    if renamed := [name for name in _NAMED if name in changes]:
        names = comparison_names(*(row[name] for name in _NAMED))
        row |= {column: value for column, value in names.items() if column.partition("_")[0] in renamed}
    return row


def added(connection: Connection, values: Row, sentence: str, abstract: str, others: list[Row]) -> Row:
    """A new result, tied to its figures in the sentence so that a later extraction of it is not shown as well."""
    found = re.search(r"\s+".join(map(re.escape, sentence.split())), abstract) if sentence.strip() else None
    if not found:
        problem = f"“{tidy(sentence)[:60]}” is not in the abstract" if sentence.strip() else "No sentence is given"
        raise AcresError(f"{problem}. A new result needs the words that its numbers come from.")
    row = edited(connection, dict.fromkeys(field.name for field in FIELDS), values)
    row["sentence"] = found[0]
    figures = [_find_figure(found[0], row[f"{side}_events"], row[f"{side}_percent"]) for side in SIDES]
    for side, figure in zip(SIDES, figures, strict=True):
        row |= {f"{side}_at": figure and figure.start(), f"{side}_quote": figure and figure[0]}
    row |= locate(row, abstract)
    if any(all(any(same_figure(row, a, other, b) for b in SIDES) for a in SIDES) for other in others):
        # Two outcomes can share their figures, and the new one must not displace the other.
        row |= {f"{side}_{part}": None for side in SIDES for part in ("start", "end")}
    return quoted(row, abstract)


def same_figure(first: Row, first_side: str, second: Row, second_side: str) -> bool:
    a, b = (first[f"{first_side}_{edge}"] for edge in ("start", "end"))
    c, d = (second[f"{second_side}_{edge}"] for edge in ("start", "end"))
    return a is not None and c is not None and a < d and c < b


def _find_figure(sentence: str, events: int | None, percent: float | None) -> re.Match[str] | None:
    for value in (events, percent):
        found = [n for n in _NUMBER.finditer(sentence) if float(n[0].replace(",", "").replace("·", ".")) == value]
        if len(found) == 1:
            return found[0]
    return None


def _drop_outdated_percentages(connection: Connection, before: Row, row: Row, changes: Row) -> None:
    """A stated percentage overrides a count that disagrees with it, which would silently undo a corrected count."""

    def disagrees(result: Row, side: str) -> bool:
        figures = [result[f"{side}_{figure}"] for figure in FIGURES]
        return connection.execute("SELECT count_disagrees(?::BIGINT, ?::BIGINT, ?::DOUBLE)", figures).fetchall()[0][0]

    untouched = [side for side in SIDES if f"{side}_percent" not in changes]
    recounted = [side for side in untouched if {f"{side}_events", f"{side}_total"} & changes.keys()]
    if any(
        disagrees(row, side) and (row["basis"] == "proportion" or row[f"{side}_events"] != before[f"{side}_events"])
        for side in recounted
    ):
        row |= {f"{side}_percent": None for side in untouched if disagrees(row, side)}


def _reported_significance(connection: Connection, row: Row) -> bool | None:
    relation, _, p_value = (row["reported_p"] or "").partition(" ")
    interval = [row.get(f"reported_{part}") for part in ("kind", "low", "high", "level")]
    tests = connection.execute(
        "SELECT interval_significant(no_effect_value(?::VARCHAR), ?::DOUBLE, ?::DOUBLE, ?::DOUBLE), "
        "p_significant(?::VARCHAR, ?::DOUBLE)",
        [*interval, relation, p_value or None],
    ).fetchall()[0]
    known = [test for test in tests if test is not None]
    return all(known) if known else None
