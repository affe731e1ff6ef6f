"""PubMed format (.nbib), also called MEDLINE format, as PubMed and PubMed Central export it.

Bio.Medline is not used: it splits a wrapped retraction link or author into two, and gives no line numbers.
"""

import io
import re
from collections.abc import Iterator

from acres_db.article import Article, Link, Section
from acres_db.etl.readers import fields
from acres_db.etl.readers.pubmed_xml import LINK_KINDS
from acres_db.etl.readers.records import BadFile, BadRecord, Record
from acres_db.etl.readers.source import lines_of
from acres_db.etl.readers.tagged import TaggedRecord

_TAG = re.compile(r"([A-Z]{4}|[A-Z]{3} |[A-Z]{2}  )-(?:\s|$)")
_LINKED_PMID = re.compile(r"PMID: ?(\d+)")


def read_nbib(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    for number, record in enumerate(_split_records(lines_of(stream)), 1):
        yield fields.checked(file, fields.record_place(number, line=record.line), _article, record)


def _split_records(lines: Iterator[str]) -> Iterator[TaggedRecord]:
    record, after_blank, sources_seen, line = None, False, False, ""
    for number, line in enumerate(lines, 1):
        if not (text := line.strip()):
            after_blank = True
            continue
        if found := _TAG.match(line):
            tag = found[1].rstrip()
            if record is None or _starts_record(tag, record, after_blank):
                if record is not None:
                    sources_seen |= "SO" in record
                    yield record
                record = TaggedRecord(number)
            record.add(tag, line[5:].strip())
        elif record is not None:
            record.add(None, text)
        after_blank = False
    if record is not None:
        # The format has no end mark, but PubMed closes each journal article with SO and a line end.
        signs = [sources_seen, "OWN" in record, not line.endswith("\n")]
        if "SO" not in record and "BTI" not in record and sum(signs) >= 2:
            raise BadFile(f"it is truncated: the record at line {record.line} stops short; export or copy it again")
        yield record


def _starts_record(tag: str, record: TaggedRecord, after_blank: bool) -> bool:
    if tag == "PMID" and tag in record:
        return True
    return after_blank and (
        record.last_tag == "SO" or tag == record.first_tag or (tag in ("OWN", "TI") and tag in record)
    )


def _article(record: TaggedRecord) -> Article:
    record.check_size()
    pmid, title = record.first("PMID"), record.first("TI")
    if pmid is None and "PMC" not in record:
        raise BadRecord("it has no PMID")
    if title in (None, "[Not Available]."):
        title = record.first("TT", "TI", "BTI")
    sections = fields.split_sections(record.raw("AB")) or _other_abstract(record)
    if not (title or sections):
        raise BadRecord("it has no title or abstract")
    registrations = (entry.partition("/") for entry in record.all("SI"))
    return Article(
        title=title or "",
        sections=sections,
        pmid=fields.parse_pmid(pmid) if pmid else None,
        doi=fields.find_doi(*(entry for entry in record.raw("LID", "AID") if entry.endswith("[doi]"))),
        authors=(*(record.all("AU") or record.all("FAU")), *record.all("CN")),
        journal=record.first("TA", "JT", "BTI"),
        year=fields.find_year(*record.all("CTDT", "DP", "DEP")),
        publication_types=fields.distinct(record.all("PT")),
        mesh=fields.distinct(map(fields.mesh_descriptor, record.all("MH"))),
        registry_ids=fields.find_registry_ids(
            title, sections, (number for databank, _, number in registrations if fields.is_trial_registry(databank))
        ),
        links=tuple(_link(kind, text) for tag, kind in LINK_KINDS.items() if tag in record for text in record.raw(tag)),
        copyright=record.first("CI"),
        volume=record.first("VI"),
        issue=record.first("IP"),
        pages=record.first("PG"),
        revised=fields.iso_date(record.first("LR") or ""),
        format="nbib",
    )


def _other_abstract(record: TaggedRecord) -> tuple[Section, ...]:
    languages = record.all("OABL")
    for position, abstract in enumerate(record.raw("OAB")):
        if languages[position : position + 1] in ([], ["eng"]):
            return fields.split_sections([abstract])
    return ()


def _link(kind: str, citation: str) -> Link:
    found = _LINKED_PMID.search(citation)
    return Link(kind, fields.optional_pmid(found[1]) if found else None)
