"""PubMed XML: efetch replies, NLM's baseline and update files (the 2016 layout too) and book records."""

import io
import re
from collections.abc import Iterator
from typing import Any

from acres_db.article import Article, Link, Section
from acres_db.etl.readers import fields
from acres_db.etl.readers.markup import element_text, plain_text
from acres_db.etl.readers.records import BadRecord, Deletion, Record, Rejected
from acres_db.etl.readers.source import as_text
from acres_db.etl.readers.xml_records import new_parser, parse_record, split_records

# Links that bear on whether a result can be relied on. Comments and citations are left out.
LINK_KINDS = {
    "RIN": "RetractionIn",
    "ROF": "RetractionOf",
    "EIN": "ErratumIn",
    "EFR": "ErratumFor",
    "ECI": "ExpressionOfConcernIn",
    "ECF": "ExpressionOfConcernFor",
    "RRI": "RetractedandRepublishedIn",
    "RRF": "RetractedandRepublishedFrom",
    "CRI": "CorrectedandRepublishedIn",
    "CRF": "CorrectedandRepublishedFrom",
    "UIN": "UpdateIn",
    "UOF": "UpdateOf",
}

_KEPT_LINKS = frozenset(LINK_KINDS.values())
_FIRST_PMID = re.compile(r"<PMID[^<>]{0,40}>\s*([0-9]{1,12})\s*<")
_DECLARED_LATIN = re.compile(rb"""<\?xml[^>]*encoding=["'](iso-8859-15?|latin-?1|windows-1252)["']""", re.IGNORECASE)


def read_pubmed_xml(stream: io.BufferedReader, file: str) -> Iterator[Record]:
    declared = _DECLARED_LATIN.match(stream.peek(100))
    parser = new_parser()
    for number, text in enumerate(split_records(as_text(stream, declared[1].decode() if declared else None)), 1):
        if text.startswith("<Delete"):
            yield from _deletions(text, parser, file, f"record {number} (deletions)")
        else:
            pmid = _FIRST_PMID.search(text, 0, 500)
            yield fields.checked(file, fields.record_place(number, pmid and pmid[1]), _article, text, parser)


def _deletions(text: str, parser: Any, file: str, place: str) -> Iterator[Record]:
    try:
        pmids = parse_record(text, parser).findall("PMID")
    except BadRecord as error:
        yield Rejected(file, place, str(error))
        return
    for pmid in pmids:
        try:
            yield Deletion(*_pmid_and_version(pmid))
        except BadRecord as error:
            yield Rejected(file, place, str(error))


def _article(text: str, parser: Any) -> Article:
    root = parse_record(text, parser)
    record = _children(root)
    citation = _children(record.get("MedlineCitation", record.get("BookDocument", root)))
    pmid, version = _pmid_and_version(citation.get("PMID"))
    is_book = "Book" in citation
    if not is_book and "Article" not in citation:
        raise BadRecord("it has no Article element")
    article = citation if is_book else _children(citation["Article"])
    venue = _children(article.get("Book" if is_book else "Journal"))
    issue = venue if is_book else _children(venue.get("JournalIssue"))
    abstract = article.get("Abstract")
    sections = _sections(abstract) or _other_abstract(root)
    types = root.iter("PublicationType") if is_book else article.get("PublicationTypeList", ())
    return Article(
        title=(title := _title(article, venue)),
        sections=sections,
        pmid=pmid,
        version=version,
        doi=_doi(root),
        authors=_authors(article.get("AuthorList", venue.get("AuthorList", ()))),
        journal=_first_text(_children(citation.get("MedlineJournalInfo")), "MedlineTA")
        or _first_text(venue, "ISOAbbreviation", "Title", "BookTitle"),
        year=_year(article.get("ContributionDate"), issue.get("PubDate"), article.get("ArticleDate")),
        publication_types=fields.distinct(map(element_text, types)),
        mesh=fields.distinct(map(element_text, _descendants(citation.get("MeshHeadingList"), "DescriptorName"))),
        registry_ids=fields.find_registry_ids(title, sections, _registrations(article.get("DataBankList", ()))),
        links=_links(citation.get("CommentsCorrectionsList", ())),
        copyright=_first_text(_children(abstract), "CopyrightInformation"),
        volume=_first_text(issue, "Volume"),
        issue=_first_text(issue, "Issue"),
        pages=_first_text(_children(article.get("Pagination")), "MedlinePgn", "StartPage"),
        revised=_date(citation.get("DateRevised")),
    )


def _children(element: Any) -> dict[str, Any]:
    """The first child of each name. One pass over the children is several times faster than a `find` for each."""
    return {} if element is None else {child.tag: child for child in reversed(element)}


def _descendants(element: Any, tag: str) -> Any:
    return () if element is None else element.iter(tag)


def _first_text(children: dict[str, Any], *tags: str) -> str | None:
    for tag in tags:
        if text := element_text(children.get(tag)):
            return text
    return None


def _pmid_and_version(element: Any) -> tuple[int, int]:
    if element is None:
        raise BadRecord("it has no PMID")
    version = element.get("Version", "1")
    if not (version.isdecimal() and len(version) < 5):
        raise BadRecord(f"{version[:40]!r} is not a version number")
    return fields.parse_pmid(element.text or ""), int(version)


def _title(article: dict[str, Any], venue: dict[str, Any]) -> str:
    title = _first_text(article, "ArticleTitle")
    if title in (None, "[Not Available]."):
        return _first_text(article, "VernacularTitle") or title or _first_text(venue, "BookTitle") or ""
    return title or ""


def _sections(abstract: Any) -> tuple[Section, ...]:
    sections = []
    for part in _descendants(abstract, "AbstractText"):
        label, text = plain_text(part.get("Label", "")), element_text(part)
        if label.upper() in ("UNLABELLED", "UNASSIGNED"):
            label = ""
        if text or label:  # a label with no text heads the sections after it, or is itself a line of the abstract
            sections.append(Section(label or None, text) if text else Section(None, f"{label}:"))
    return tuple(sections)


def _other_abstract(root: Any) -> tuple[Section, ...]:
    """Some records have only an abstract from a collaborating indexer, or a plain-language one."""
    for abstract in root.iter("OtherAbstract"):
        sections = _sections(abstract)
        if abstract.get("Language", "eng") == "eng" and sections and not fields.is_placeholder(sections[0].text):
            return sections
    return ()


def _doi(root: Any) -> str | None:
    for identifier in root.iter("ArticleId", "ELocationID"):
        is_doi = "doi" in (identifier.get("IdType"), identifier.get("EIdType")) and identifier.get("ValidYN") != "N"
        if (
            is_doi
            and identifier.getparent().getparent().tag != "Reference"
            and (doi := fields.find_doi(identifier.text))
        ):
            return doi
    return None


def _authors(authors: Any) -> tuple[str, ...]:
    names = []
    for author in authors:
        if author.get("ValidYN") != "N":
            parts = author.iterchildren("LastName", "Initials", "Suffix", "CollectiveName")
            names.append(" ".join([element_text(part) if len(part) else part.text or "" for part in parts]))
    return tuple(filter(None, map(plain_text, names)))


def _year(*dates: Any) -> int | None:
    for date in dates:
        if year := fields.find_year(_first_text(_children(date), "Year", "MedlineDate")):
            return year
    return None


def _date(element: Any) -> str | None:
    return None if element is None else fields.iso_date("".join([(part.text or "").zfill(2) for part in element]))


def _registrations(databanks: Any) -> Iterator[str]:
    for databank in databanks:
        if fields.is_trial_registry(databank.findtext("DataBankName", "")):
            yield from map(element_text, databank.iter("AccessionNumber"))


def _links(corrections: Any) -> tuple[Link, ...]:
    return tuple(
        Link(kind, fields.optional_pmid(correction.findtext("PMID")))
        for correction in corrections
        if (kind := correction.get("RefType")) in _KEPT_LINKS
    )
