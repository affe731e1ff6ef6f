"""Results go to stdout as a table, CSV or JSON; messages go to stderr."""

from __future__ import annotations

import csv
import json
import math
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import click

from acres_db.etl.spreadsheets import csv_cell

if TYPE_CHECKING:
    from acres_db.etl.rows import Table

TABLE_FORMATS = ("table", "csv", "json")
_NARROWEST_TEXT = 9
_GAP = "  "
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def note(message: object) -> None:
    click.echo(str(message), err=True)


def print_table(table: Table, output_format: str = "table") -> None:
    if output_format == "json":
        print_json(table.dicts())
    elif output_format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(table.columns)
        writer.writerows([_csv_cell(value) for value in row] for row in table.rows)
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        click.echo("\n".join(text_table(table, width)))


def print_json(value: Any) -> None:
    click.echo(json.dumps(_plain(value), ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))


def text_table(table: Table, width: int | None = None) -> Iterator[str]:
    """Aligned columns, wrapped to `width`. Where even that is too wide, one block of lines for each row."""
    cells = [[_text_cell(value) for value in row] for row in table.rows]
    widths = [max(map(len, column)) for column in zip(table.columns, *cells, strict=True)]
    if width:
        floors = [
            min(needed, max(len(name), _NARROWEST_TEXT)) for name, needed in zip(table.columns, widths, strict=True)
        ]
        room = width - len(_GAP) * (len(widths) - 1)
        if sum(floors) > room:
            yield from _blocks(table.columns, cells, width)
            return
        while sum(widths) > room:
            widths[max((i for i, floor in enumerate(floors) if widths[i] > floor), key=widths.__getitem__)] -= 1
    numeric = [any(_is_number(row[i]) for row in table.rows) for i in range(len(widths))]
    for row in (table.columns, ["-" * size for size in widths], *cells):
        wrapped = [_wrap(cell, size) for cell, size in zip(row, widths, strict=True)]
        for line in range(max(map(len, wrapped))):
            parts = [lines[line] if line < len(lines) else "" for lines in wrapped]
            yield _GAP.join(
                part.rjust(size) if right else part.ljust(size)
                for part, size, right in zip(parts, widths, numeric, strict=True)
            ).rstrip()


def _blocks(columns: Sequence[str], cells: list[list[str]], width: int) -> Iterator[str]:
    margin = max(map(len, columns)) + len(_GAP)
    for row in cells:
        for name, cell in zip(columns, row, strict=True):
            if cell:
                yield name.ljust(margin) + f"\n{' ' * margin}".join(_wrap(cell, max(width - margin, _NARROWEST_TEXT)))
        yield ""


def _wrap(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    import textwrap

    return textwrap.wrap(text, width) or [""]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _text_cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1 else f"{value:.4f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        return "; ".join(map(_text_cell, value))
    return _CONTROL.sub(" ", str(value))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(_plain(value), ensure_ascii=False)
    if isinstance(value, bool):
        return str(value).lower()
    return csv_cell(value)


def _plain(value: Any) -> Any:
    """The value in JSON's own types."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
