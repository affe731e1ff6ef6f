"""A list of PMIDs, one a line or divided by spaces, commas or semicolons."""

import io
import re
from collections.abc import Iterable, Iterator

from acres_db.article import Article
from acres_db.etl.readers import fields
from acres_db.etl.readers.records import Record
from acres_db.etl.readers.source import lines_of

_LABEL = re.compile(r"\b(?:PMIDs?|PubMed[ _]?IDs?)(?![a-z]):?", re.IGNORECASE)


def read_pmid_list(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    for line, entry in _entries(lines_of(stream)):
        yield fields.checked(file, f"line {line}", _article, entry)


def is_pmid_list(lines: list[str]) -> bool:
    """Most lines hold nothing but PMIDs."""
    only_pmids: dict[int, bool] = {}
    for line, entry in _entries(lines):
        only_pmids[line] = only_pmids.get(line, True) and fields.optional_pmid(entry) is not None
    return sum(only_pmids.values()) * 2 > len(only_pmids)


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        line = _LABEL.sub("", line.partition("#")[0]).strip().strip(',;"')
        entries = [line] if fields.optional_pmid(line) else re.split(r'[\s,;"]+', line)
        if not any(map(fields.optional_pmid, entries)):
            entries = [line]
        yield from ((number, entry) for entry in entries if entry)


def _article(entry: str) -> Article:
    return Article("", pmid=fields.parse_pmid(entry), format="pmid-list")
