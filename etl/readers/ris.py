"""RIS, in the dialects of Embase, Cochrane CENTRAL, Ovid, Scopus, EndNote, Zotero, Covidence, Rayyan and others."""

import io
import re
from collections.abc import Iterator

from acres_db.article import Article, Link
from acres_db.etl.readers import fields
from acres_db.etl.readers.authors import author_name
from acres_db.etl.readers.pubmed_xml import LINK_KINDS
from acres_db.etl.readers.records import BadFile, Record
from acres_db.etl.readers.source import lines_of
from acres_db.etl.readers.tagged import TaggedRecord

_TAG = re.compile(r"([A-Z][A-Z0-9])(\s\s?)[-–—](?:\s|$)")
_NOTED_PMID = re.compile(r"(?:^|<p>|; )(?:PMID|PubMed ?ID):? ?(\d+)", re.MULTILINE | re.IGNORECASE)
_CENTRAL_PMID = re.compile(r"\bPUBMED (\d+)")
_OVID_PMID = re.compile(r"[?&]id=pmid:(\d+)|[?&]D=(?:med|pre?m|pmnm|mes)\w*&\S{0,40}AN=(\d+)")
_VENDOR = re.compile(r"(embase|scopus)\.com")
_OVID_LINK = re.compile(r"\(([A-Z]{3})\)")
_EBSCO_CREDIT = re.compile(r"\[ABSTRACT FROM [A-Z]+\]")
# EndNote's PubMed filter puts the publication types among its notes, one a line.
_NOTED_TYPE = re.compile(
    r"Journal Article"
    r"|(?:Randomized Controlled|Controlled Clinical|Pragmatic Clinical|Equivalence|Clinical) Trial.{0,12}"
    r"|Meta-Analysis|(?:Systematic )?Review|(?:Practice )?Guideline|Case Reports|Retracted Publication"
    r"|(?:Observational|Comparative|Multicenter) Study|Letter|Editorial|Comment"
)


def read_ris(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    for number, record in enumerate(_split_records(lines_of(stream)), 1):
        yield fields.checked(file, fields.record_place(number, line=record.line), _article, record)


def _split_records(lines: Iterator[str]) -> Iterator[TaggedRecord]:
    """Untagged lines between records, such as Ovid's numbers and Wiley's headers, are passed over."""
    record, gap = None, 0
    for number, line in enumerate(lines, 1):
        found = _TAG.match(line)
        if found and found[1] == "TY":
            gap = len(found[2])
        elif found and found[1] != "ER" and len(found[2]) < gap:  # wrapped text that only looks like a tag
            found = None
        tag = found[1] if found else None
        if record is not None and tag in ("TY", "ER") and (tag == "ER" or "TY" in record):
            yield record
            record = None
        if found and tag != "ER":
            record = record or TaggedRecord(number)
            record.add(tag, line[found.end() :].strip())
        elif record is not None and line.strip():
            record.add(None, line.strip())
    if record is not None:
        raise BadFile(f"it is truncated: the record at line {record.line} has no ER line; export or copy it again")


def _article(record: TaggedRecord) -> Article:
    record.check_size()
    addresses = " ".join(record.raw("UR", "L2"))
    provider = " ".join([*record.raw("DB", "DP"), *_VENDOR.findall(addresses)]).casefold()
    from_nlm = "embase" not in provider and any(name in provider for name in ("medline", "pubmed", "nlm"))
    paragraphs, notice = _abstract(record)
    sections = fields.split_sections(paragraphs)
    notes = record.lines("N1")
    types = [name for entry in record.lines("PT", "M3") for name in fields.split_types(entry)]
    first_page, last_page = record.first("SP"), record.first("EP")
    journals = record.all("J2", "JA", "JO", "JF", "T2", "BT")
    return Article(
        title=(title := record.first("TI", "T1", "CT", "TT", "ST", "BT") or ""),
        sections=sections,
        pmid=_pmid(record, addresses, provider, from_nlm),
        doi=fields.find_doi(
            *record.raw("DO", "DI", "L3"), *(address for address in addresses.split() if "doi.org/" in address)
        ),
        authors=tuple(filter(None, map(author_name, record.lines("AU") or record.lines("A1")))),
        journal=next((name for name in journals if not name.startswith("http")), None),
        year=fields.find_year(*record.raw("PY", "Y1", "DA")),
        publication_types=fields.distinct([*types, *filter(_NOTED_TYPE.fullmatch, notes)]),
        mesh=fields.distinct(map(fields.mesh_descriptor, record.lines("KW"))) if from_nlm else (),
        registry_ids=fields.find_registry_ids(title, sections, fields.registry_ids_in(" ".join(record.raw("C3")))),
        links=tuple(
            Link(LINK_KINDS[tag], None) for tag in _OVID_LINK.findall(" ".join(notes)) if from_nlm and tag in LINK_KINDS
        ),
        copyright=notice,
        volume=record.first("VL"),
        issue=record.first("IS"),
        pages=f"{first_page}-{last_page}" if first_page and last_page else first_page,
        format="ris",
    )


def _abstract(record: TaggedRecord) -> tuple[list[str], str | None]:
    paragraphs, notice = [], None
    for paragraph in dict.fromkeys(record.raw("AB") or record.raw("N2")):
        text, found = fields.split_copyright(_EBSCO_CREDIT.sub("", paragraph))
        if text.startswith("Copyright of "):  # EBSCO gives its notice as a second abstract
            text, found = "", paragraph
        paragraphs.append(text)
        notice = notice or found
    return paragraphs, notice


def _pmid(record: TaggedRecord, addresses: str, provider: str, from_nlm: bool) -> int | None:
    """Only from where the exporting database is known to put it.

    AN and ID usually hold a program's own record number, and taking one for a PMID would overwrite another article.
    """
    candidates = [*record.raw("PM"), *_CENTRAL_PMID.findall(" ".join(record.raw("C3")))]
    if "embase" in provider:
        candidates += record.raw("C5")
    if "scopus" in provider:
        candidates += record.raw("C2")
    candidates += [linked or accession for linked, accession in _OVID_PMID.findall(addresses)]
    candidates += [address for address in addresses.split() if "pubmed" in address]
    candidates += _NOTED_PMID.findall("\n".join(record.raw("AN", "N1", "M2", "U1", "U2", joiner="\n")))
    if from_nlm:
        candidates += record.raw("AN")
        if "ovid" in provider and "T1" in record:  # Ovid's own export; EndNote would have renumbered ID
            candidates += record.raw("ID")
    return next(filter(None, map(fields.optional_pmid, candidates)), None)
