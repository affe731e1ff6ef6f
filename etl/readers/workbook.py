"""Excel workbooks (.xlsx): every sheet that has a header is read."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from acres_db.etl.readers.columns import Header, find_header, read_rows
from acres_db.etl.readers.records import BadFile, Record
from acres_db.etl.readers.source import check_compression, check_whole_size, whole_bytes

_SCRIPT_TAGS = {"superscript": "sup", "subscript": "sub"}


def read_workbook(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    for sheet, header in find_tables(stream):
        rows = islice(_rows(sheet), header.row + 1, None)
        yield from read_rows(header, ((f"sheet {sheet.title!r}, row {at}", row) for at, row in rows), file)


def find_tables(stream: IO[bytes]) -> list[tuple[Any, Header]]:
    """A sheet of PMIDs alone counts only where no sheet has titles or abstracts."""
    from openpyxl import load_workbook

    content = whole_bytes(stream)
    with _damage_reported():
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise BadFile("it is a zip archive or office document, not an .xlsx workbook; unpack it or export CSV")
            unpacked = sum(member.file_size for member in archive.infolist())
        check_compression(len(content), unpacked)
        check_whole_size(unpacked)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not used
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False, rich_text=True)
    tables = [(sheet, header) for sheet in book.worksheets if (header := find_header(row for _, row in _rows(sheet)))]
    return [table for table in tables if table[1].has_text] or tables


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile, the XML parser or its own checks raise
        raise BadFile(f"it is not a whole .xlsx workbook, and may be truncated ({error})") from None


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """The rows that exist, with their numbers.

    `iter_rows` would flatten the superscripts of inline strings, and trust a stated range that may be too small.
    """
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    with _damage_reported(), sheet._get_source() as xml:
        parser = WorkSheetParser(
            xml,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            rich_text=True,
        )
        for number, cells in parser.parse():
            texts = {cell["column"]: _cell_text(cell["value"]) for cell in cells if cell["value"] is not None}
            yield number, [texts.get(column, "") for column in range(1, max(texts, default=0) + 1)]


def _cell_text(value: Any) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, list):
        return "".join(map(_run_text, value))
    return "" if value is None else unescape(str(value)).encode(errors="replace").decode()


def _run_text(run: Any) -> str:
    """Part of a cell with its own font: a raised 9 after 10 must not give 109."""
    tag = _SCRIPT_TAGS.get(getattr(getattr(run, "font", None), "vertAlign", ""))
    return f"<{tag}>{_cell_text(str(run))}</{tag}>" if tag else _cell_text(str(run))
