"""Keep text as text in files that a spreadsheet will open."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def csv_cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, so that text gets an apostrophe first."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def xml_text(text: str) -> str:
    """Without the characters that .xlsx and .docx cannot hold."""
    return _NOT_IN_XML.sub(" ", text)


def append_row(sheet: Worksheet, values: Iterable[Any]) -> None:
    """Add a row in which no string is a formula or an error value."""
    from openpyxl.cell import Cell

    cells = [Cell(sheet, value=xml_text(value) if isinstance(value, str) else value) for value in values]
    for cell in cells:
        if isinstance(cell.value, str):
            cell.data_type = "s"
    sheet.append(cells)
