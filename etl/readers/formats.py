"""Tell a file's format from its content, since names mislead: PubMed format comes as .ris, and XML as .txt."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator

from acres_db.etl.readers.abstract_text import CITATION, PMID_LINE, read_abstract_text
from acres_db.etl.readers.columns import Header
from acres_db.etl.readers.delimited import find_layout, read_delimited, split_lines
from acres_db.etl.readers.nbib import read_nbib
from acres_db.etl.readers.plain import read_plain_text, reads_like_abstract
from acres_db.etl.readers.pmid_list import is_pmid_list, read_pmid_list
from acres_db.etl.readers.pubmed_xml import read_pubmed_xml
from acres_db.etl.readers.records import BadFile, Record
from acres_db.etl.readers.ris import read_ris
from acres_db.etl.readers.source import Source, open_bytes
from acres_db.etl.readers.workbook import find_tables, read_workbook
from acres_db.etl.readers.xml_records import RECORD_TAGS, SET_TAGS

READERS: dict[str, Callable[[io.BufferedReader, str], Iterator[Record]]] = {
    "pubmed-xml": read_pubmed_xml,
    "nbib": read_nbib,
    "ris": read_ris,
    "abstract-text": read_abstract_text,
    "csv": read_delimited,
    "xlsx": read_workbook,
    "pmid-list": read_pmid_list,
    "plain-text": read_plain_text,
}

_HEAD_BYTES = 1 << 16
_FOREIGN_SIGNATURES = {
    b"%PDF": "it is a PDF; acres reads abstracts and citation exports, not papers",
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file; save it as .xlsx or CSV",
    b"BZh9": "it is packed with bzip2; unpack it first",
    b"\xfd7zXZ": "it is packed with xz; unpack it first",
}
_PUBMED_XML = re.compile(rf"<(?:{SET_TAGS}|{RECORD_TAGS})[\s>/]")
_NBIB = re.compile(r"^(?:PMID-\s.*\n+[A-Z ]{4}-\s|PMC - PMC\d)|\APMID- ", re.MULTILINE)
_RIS = re.compile(r"^TY\s\s?[-–—]\s", re.MULTILINE)
_NOTES_NAME = re.compile(r"read_?me|licen[cs]e|notes?\b|sources?\b|change|search|protocol", re.IGNORECASE)
_NO_HEADER = "no row near its top names an abstract column, a PMID column, or title and DOI columns"


def detect_format(source: Source) -> str:
    """A key of READERS. Raises BadFile, with the reason, for any other file."""
    head = _head(source)
    if head.startswith(b"PK\x03\x04"):
        with open_bytes(source) as stream:
            _check_headers([header for _, header in find_tables(stream)], source)
        return "xlsx"
    for signature, reason in _FOREIGN_SIGNATURES.items():
        if head.startswith(signature):
            raise BadFile(reason)
    if head[257:262] == b"ustar":
        raise BadFile("it is a tar archive; unpack it first")
    lines = split_lines(head.decode(json.detect_encoding(head), errors="replace"))
    return _text_format(lines, source)


def _head(source: Source) -> bytes:
    head = b""
    try:
        with open_bytes(source) as stream:
            while len(head) < _HEAD_BYTES and (more := stream.read1()):
                head += more
    except BadFile:
        if len(head) < 200:  # else the records before the damage are read, and the damage is reported then
            raise
    return head


def _text_format(lines: list[str], source: Source) -> str:
    text = "".join(lines).strip()
    if not text:
        raise BadFile("it is empty")
    if text.startswith("<") and _PUBMED_XML.search(text):
        return "pubmed-xml"
    if re.match(r"<(?:\?xml|!doctype|html)", text, re.IGNORECASE):
        raise BadFile("it is a web page, or XML that is not PubMed's; from other programs, export RIS")
    if _NBIB.search(text):
        return "nbib"
    if _RIS.search(text):
        return "ris"
    if len(re.findall("[\x00-\x08]", text[:1000])) > 3:
        raise BadFile("it is not a text file or an .xlsx workbook")
    layout = find_layout(lines)
    if layout and (len(layout[0].columns) > 1 or layout[0].row == 0) and sum(map(bool, layout[0].names)) > 1:
        _check_headers([layout[0]], source)
        return "csv"
    if is_pmid_list(lines[:200]):
        return "pmid-list"
    if (
        layout
        and not layout[0].has_text
        and layout[0].row + 1 < len(lines)
        and is_pmid_list(lines[layout[0].row :][:200])
    ):
        _check_headers([layout[0]], source)
        return "csv"
    if _is_abstract_text(text):
        return "abstract-text"
    if _is_table(lines):
        raise BadFile(f"it looks like a table, but {_NO_HEADER}")
    if reads_like_abstract(text) and (source.named or _may_be_abstract(source)):
        return "plain-text"
    raise BadFile("it is not PubMed XML or text, RIS, a table of citations, a list of PMIDs or an abstract")


def _check_headers(headers: Iterable[Header], source: Source) -> None:
    headers = list(headers)
    if not headers:
        raise BadFile(_NO_HEADER)
    # In a folder, a table that has PMIDs among other things is more likely an index or a screening log.
    if not source.named and not any(header.has_text or sum(map(bool, header.names)) == 1 for header in headers):
        raise BadFile("it is a table with no title or abstract column; name it by itself to load its PMIDs")


def _is_abstract_text(text: str) -> bool:
    numbered, cited = re.match(r"\d+[.:] ", text), CITATION.match(text)
    return bool((numbered and cited) or ((numbered or cited) and PMID_LINE.search(text)))


def _is_table(lines: list[str]) -> bool:
    """The first line is short cells, and the next has as many."""
    first, second, *_ = [*filter(str.strip, lines[:20]), "", ""]
    return any(
        0 < first.count(separator) <= second.count(separator)
        and f"{separator} " not in first
        and max(len(cell.split()) for cell in first.split(separator)) <= 4
        for separator in ",;\t"
    )


def _may_be_abstract(source: Source) -> bool:
    name = source.path.name if source.path else ""
    return name.lower().removesuffix(".gz").endswith(".txt") and not _NOTES_NAME.match(name)
