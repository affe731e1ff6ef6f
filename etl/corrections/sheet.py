"""The review sheet: results out, one a row, and the reviewer's decisions back in."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from acres_db.errors import AcresError
from acres_db.etl.corrections.fields import FIELDS, Field, tidy
from acres_db.etl.corrections.results import ticket, version
from acres_db.etl.corrections.saving import ACTIONS, Decision, refusal
from acres_db.etl.corrections.sheet_files import Cell, read_grids, write_csv, write_workbook
from acres_db.etl.database import Connection
from acres_db.etl.rows import Row, any_of

_FOR_READING = ("nnt", "nnh", "confidence", "status", "title", "key")
COLUMNS = ("action", "pmid", "sentence", *(field.name for field in FIELDS), "note", *_FOR_READING, "article_id")

_STATUS = {"confirm": "confirmed", "edit": "edited", "add": "added", "reject": "rejected"}
_INSTRUCTIONS = (
    "Check each row of Results against its sentence. Rows that you leave alone are not changed.",
    "Right: set action to confirm.",
    "Wrong values: type over them. The action may stay blank.",
    "Not a result at all: set action to reject. Deleting the row does nothing.",
    "Missing: fill a new row, or copy one, and set action to add. It needs its pmid and a sentence of the abstract.",
    "To take a review back: set action to undo.",
    "Enter only numbers that the abstract states. Percentages run from 0 to 100.",
    "polarity says whether the thing counted is good (cure) or bad (death).",
    "Grey columns are only for reading. Keep the key column as it is.",
    "Save the file, then run: acres review import FILE",
)
_ARTICLE_NUMBER = re.compile(r"(\d{1,13}|\d{1,3}(?:[,. ]\d{3})+)(?:[.,]0{1,2})?")


def write_sheet(connection: Connection, results: list[Row], path: Path) -> None:
    articles = any_of({result["article_id"] for result in results})
    titles = dict(
        connection.execute(f"SELECT article_id, title FROM articles WHERE article_id IN {articles}").fetchall()
    )
    rows = [_row(result, titles.get(result["article_id"], "")) for result in results]
    if path.suffix.lower() == ".csv":
        write_csv(path, COLUMNS, rows)
    else:
        options = {"action": ACTIONS} | {field.name: field.options for field in FIELDS if field.options}
        write_workbook(path, COLUMNS, rows, options, (*_FOR_READING, "article_id"), _INSTRUCTIONS)


def read_sheet(connection: Connection, path: Path) -> list[Decision]:
    """A decision for each row that has an action, a note or a changed value."""
    decisions, problems = [], []
    rows = list(_rows(path))
    uses = Counter(tidy(cells["key"]) for _, cells in rows if tidy(cells["action"]).lower() != "add")
    for place, cells in rows:
        action, key = tidy(cells["action"]).lower(), tidy(cells["key"])
        values = {field.name: cells[field.name] for field in FIELDS}
        if not action and key and _is_untouched(values, key):
            if tidy(cells.get("note", "")):
                problems.append(f"{place}: It has a note but no action and no changed value. Set its action.")
            continue
        if key and action != "add" and uses[key] > 1:
            problems.append(
                f"{place}: Another row has the same key. To make a copy a new result, set its action to add."
            )
            continue
        try:
            article_id = _article_id(connection, cells, by_pmid=action == "add" or not key)
        except AcresError as error:
            problems.append(f"{place}: {error}")
            continue
        action = action or ("edit" if key else "add")
        decisions.append(
            Decision(action, article_id, key, values, cells.get("sentence", ""), cells.get("note", ""), place)
        )
    if problems:
        raise refusal(problems)
    return decisions


def _row(result: Row, title: str) -> list[Cell]:
    status = _STATUS.get(result["review"], "") + (", abstract has changed since" if result["abstract_changed"] else "")
    cells: dict[str, Cell] = {field.name: _cell(field, result[field.name]) for field in FIELDS} | {
        "sentence": tidy(result["sentence"]),
        "confidence": round(result["confidence"], 2),
        "status": status or None,
        "title": tidy(title) or None,
        "key": ticket(result),
        # With a letter, since Excel shortens a long number to 1.23E+12.
        "article_id": f"a{result['article_id']}",
        **{name: result[name] for name in ("pmid", "nnt", "nnh")},
    }
    return [cells.get(column) for column in COLUMNS]


def _cell(field: Field, value: object) -> Cell:
    if isinstance(value, int | float) and field.kind != "switch":
        return value if field.kind == "count" else float(field.show(value))
    return field.show(value) or None


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    for grid in read_grids(path):
        for at, row in enumerate(grid):
            names = [re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in row]
            if not {"key", "action"} <= set(names):
                continue
            if missing := [
                column for column in ("article_id", *(field.name for field in FIELDS)) if column not in names
            ]:
                raise AcresError(f"{path} has lost its column {missing[0]}. Hide columns instead of deleting them.")
            if twice := [column for column in COLUMNS if names.count(column) > 1]:
                raise AcresError(f"{path} has more than one column headed {twice[0]}.")
            for number, cells in enumerate(grid[at + 1 :], at + 2):
                if any(map(tidy, cells)) and cells != row:
                    yield f"{path.name}, row {number}", dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
            return
    raise AcresError(
        f"{path} is not a review sheet: it has no columns action and key. `acres review export` makes one."
    )


def _is_untouched(values: dict[str, str], key: str) -> bool:
    """Judged by the values that were exported, since the database may have moved on."""
    exported = key.partition("-")[2]
    read = {}
    for field in FIELDS:
        try:
            read[field.name] = field.read(values[field.name])
        except AcresError:
            read[field.name] = values[field.name] or None
    try:
        return version(read) == exported
    except ValueError:  # text where a number belongs
        return False


def _article_id(connection: Connection, cells: dict[str, str], by_pmid: bool) -> int:
    """A copied row may still hold the article_id of its original, so a new result goes by its PMID."""
    pmid = tidy(cells.get("pmid", "")) if by_pmid else ""
    found = _ARTICLE_NUMBER.fullmatch(pmid or tidy(cells["article_id"]).removeprefix("a"))
    if not found:
        raise AcresError("It does not say which article it is about. Fill in its pmid or article_id.")
    number = int(re.sub(r"\D", "", found[1]))
    if not pmid:
        return number
    for (article_id,) in connection.execute("SELECT article_id FROM articles WHERE pmid = ?", [number]).fetchall():
        return article_id
    raise AcresError(f"PMID {number} is not in the database.")
