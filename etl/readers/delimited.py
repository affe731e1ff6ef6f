"""CSV and TSV, with whichever separator the header uses."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from acres_db.etl.readers import limits
from acres_db.etl.readers.columns import HEADER_SEARCH_ROWS, Header, find_header, read_rows
from acres_db.etl.readers.records import BadFile, BadRecord, Record
from acres_db.etl.readers.source import whole_text

_SEPARATORS = ",;\t|"


def read_delimited(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    lines = split_lines(whole_text(stream))
    found = find_layout(lines)
    if found is None:
        raise BadFile("its header cannot be read; save it as UTF-8")
    header, separator = found
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    yield from read_rows(header, _rows(lines, header, separator), file)


def split_lines(text: str) -> list[str]:
    return io.StringIO(text, newline=None).readlines()


def find_layout(lines: list[str]) -> tuple[Header, str] | None:
    """The header and its separator. Lines are split singly, so that a stray quote in a title row does no harm."""
    opening = [line[:20_000] for line in lines[:HEADER_SEARCH_ROWS]]
    layouts = [
        (header, separator)
        for separator in _SEPARATORS
        if (header := find_header(next(csv.reader([line], delimiter=separator), []) for line in opening))
    ]
    return max(layouts, key=lambda layout: (len(layout[0].columns), len(layout[0].names)), default=None)


def _rows(lines: list[str], header: Header, separator: str) -> Iterator[tuple[str, list[str] | BadRecord]]:
    width, at = len(header.names), header.row + 1
    after_bad_quote = short_rows_seen = False
    while at < len(lines):
        place = f"line {at + 1}"
        following = map(lines.__getitem__, range(at, len(lines)))
        reader = csv.reader(
            islice(following, limits.ROW_LINES), delimiter=separator, strict=True, skipinitialspace=True
        )
        row: list[str] | BadRecord
        try:
            row, used = next(reader), reader.line_num
        except csv.Error as error:
            # Only this line is given up: an unclosed quote would otherwise swallow the rows after it.
            row, used = lines[at].rstrip("\n").split(separator), 1
            if separator != "\t" or len(row) != width:  # TSV is often written with no quoting at all
                if "end of data" in str(error) and at + 1 == len(lines) and not lines[at].endswith("\n"):
                    raise _truncated(place) from None
                row, after_bad_quote = BadRecord("a quotation mark in it is not closed, or not doubled"), True
        at += used
        if isinstance(row, list) and "".join(row).strip():
            if "".join(row[width:]).strip():
                row = BadRecord(
                    f"it has {len(row)} cells under {width} headings; put text that holds {separator!r} in quotes"
                )
            elif len(row) >= width:
                after_bad_quote = False
            elif after_bad_quote:
                row = BadRecord("it continues a row whose quotation marks are wrong")
            elif len(row) > 1 and not short_rows_seen and not lines[at - 1].endswith("\n") and at > header.row + 2:
                raise _truncated(place)
            else:
                short_rows_seen = True
        yield place, row


def _truncated(place: str) -> BadFile:
    return BadFile(f"it is truncated: the row at {place} stops short; save or copy it again")
