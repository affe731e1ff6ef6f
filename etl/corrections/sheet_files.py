"""A review sheet as an Excel workbook or a CSV file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from pathlib import Path
from typing import Any

from acres_db.errors import AcresError
from acres_db.etl.readers.records import BadFile
from acres_db.etl.readers.source import whole_bytes, whole_text
from acres_db.etl.spreadsheets import csv_cell

SUFFIXES = (".xlsx", ".csv")

_GUARD = re.compile(r"^'(?=[=+\-@])")  # what csv_cell puts before text that looks like a formula
_WIDTHS = {"sentence": 70, "title": 36, "outcome": 30, "treatment": 22, "comparator": 22, "note": 20, "key": 25}
_SPARE_ROWS = 200  # under the results, with the same drop-down lists

Cell = str | float | None
Grid = list[list[str]]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    with path.open("w", newline="", encoding="utf-8-sig") as file:  # Excel needs the byte-order mark
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(map(csv_cell, row) for row in rows)


def write_workbook(
    path: Path,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    options: Mapping[str, Sequence[str]],
    read_only: Sequence[str],
    instructions: Sequence[str],
) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(rows) + 1}"
    for number, column in enumerate(columns, 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = _WIDTHS.get(column, max(len(column) + 4, 12))
        if column in options:
            choices = DataValidation(type="list", formula1=f'"{",".join(options[column])}"', allow_blank=True)
            choices.add(f"{letter}2:{letter}{len(rows) + _SPARE_ROWS}")
            sheet.data_validations.append(choices)
    wrapped, bold, grey = Alignment(wrap_text=True, vertical="top"), Font(bold=True), PatternFill("solid", "EFEFEF")

    def cell(column: str, value: Cell, heading: bool = False) -> Any:
        if value is None:
            return None
        made = WriteOnlyCell(sheet, value)
        made.alignment = wrapped
        if isinstance(value, str):
            made.data_type = "s"  # never a formula
        if column in read_only:
            made.fill = grey
        if heading:
            made.font = bold
        return made

    sheet.append([cell(column, column, heading=True) for column in columns])
    for row in rows:
        sheet.append([cell(column, value) for column, value in zip(columns, row, strict=True)])
    guide = book.create_sheet("How to review")
    guide.column_dimensions["A"].width = 140
    for line in instructions:
        guide.append([line])
    book.save(path)


def read_grids(path: Path) -> Iterator[Grid]:
    """Each way to read the file as rows of text: a workbook's sheets, or CSV with each usual separator."""
    try:
        with path.open("rb") as file:
            if file.peek(2).startswith(b"PK"):
                yield from _sheets(whole_bytes(file))
                return
            text = whole_text(file)
        for separator in ",;\t|":
            rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
            yield [[_GUARD.sub("", cell) for cell in row] for row in rows]
    except (BadFile, csv.Error) as error:
        raise AcresError(f"Cannot read {path}: {error}.") from None


def _sheets(content: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            sheet.reset_dimensions()
        return [[[_text(cell) for cell in row] for row in sheet.iter_rows()] for sheet in book.worksheets]
    except Exception as error:  # openpyxl passes on whatever zipfile or the XML parser raises
        raise BadFile(f"it is not a whole .xlsx workbook ({error})") from None


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date | time):
        raise BadFile(f"Excel has turned cell {cell.coordinate} into a date; format it as text and type it again")
    if isinstance(value, int | float) and "%" in cell.number_format:  # Excel stores a typed 12% as 0.12
        return f"{value * 100:.10g}%"
    return "" if value is None else str(value)
