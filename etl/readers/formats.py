"""Tell a file's format from its content, since names mislead: PubMed format comes as .ris, and XML as .txt."""

import io
import re
from collections.abc import Callable, Iterator

from acres_db.etl.readers.nbib import read_nbib
from acres_db.etl.readers.pubmed_xml import read_pubmed_xml
from acres_db.etl.readers.records import BadFile, Record
from acres_db.etl.readers.source import Source, as_text, open_bytes
from acres_db.etl.readers.xml_records import RECORD_TAGS, SET_TAGS

READERS: dict[str, Callable[[io.BufferedReader, str], Iterator[Record]]] = {
    "pubmed-xml": read_pubmed_xml,
    "nbib": read_nbib,
}

_PUBMED_XML = re.compile(rf"<(?:{SET_TAGS}|{RECORD_TAGS})[\s>/]")
_NBIB = re.compile(r"^PMID- ", re.MULTILINE)


def detect_format(source: Source) -> str:
    with open_bytes(source) as stream:
        head = as_text(stream).read(4000).strip()
    if not head:
        raise BadFile("it is empty")
    if head.startswith("<") and _PUBMED_XML.search(head):
        return "pubmed-xml"
    if _NBIB.search(head):
        return "nbib"
    raise BadFile("it is not in a format that acres reads")
