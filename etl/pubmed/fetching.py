"""What `acres fetch` is asked for: a search, or records by PMID."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from acres_db.article import Article
from acres_db.errors import AcresError
from acres_db.etl.ingest import refresh_answers
from acres_db.etl.pubmed import MAX_RECORDS
from acres_db.etl.pubmed.saved import stored_pmids
from acres_db.etl.pubmed.session import Session, name_pmids
from acres_db.etl.readers import Rejected, read
from acres_db.etl.readers.fields import parse_pmid
from acres_db.etl.readers.records import BadRecord

_MAY_HAVE_AN_ABSTRACT = "abstract = '' AND format NOT IN ('pubmed-xml', 'nbib')"


@dataclass(frozen=True)
class Request:
    query: str
    pmids: frozenset[int]
    missing: bool
    unreadable: tuple[Rejected, ...]  # entries of the files that were to give PMIDs
    without_pmid: int


def parse_request(query: str | None, pmids: Iterable[int | str], files: Iterable[str | Path], missing: bool) -> Request:
    """Check the request before the database or PubMed is touched."""
    query = " ".join((query or "").split())
    if re.search("[\ud800-\udfff]", query):
        raise AcresError("The search holds characters that are not valid in this terminal's encoding.")
    try:
        entries = re.split(r"[\s,;]+", " ".join(map(str, pmids)).replace("PMID:", ""))
        wanted = {parse_pmid(entry) for entry in entries if entry}
    except BadRecord as error:
        raise AcresError(f"{error}.") from None
    unreadable, without_pmid = [], 0
    for file in files:
        listed: set[int] = set()
        for record in read(file):
            if isinstance(record, Rejected):
                unreadable.append(record)
            elif isinstance(record, Article):
                listed.update(filter(None, [record.pmid]))
                without_pmid += record.pmid is None
        if not listed:
            raise AcresError(f"There are no PMIDs in {file}.")
        wanted |= listed
    if bool(query) == bool(wanted or missing):
        raise AcresError("Give either a PubMed search in quotes, or records by --pmid, --from or --missing.")
    return Request(query, frozenset(wanted), missing, tuple(unreadable), without_pmid)


def run_fetch(session: Session, request: Request, max_records: int = MAX_RECORDS, save: bool = True) -> None:
    if request.query:
        session.run_search(request.query, max_records, save)
    else:
        _fetch_pmids(session, request)
    refresh_answers(session.connection, session.tally)


def _fetch_pmids(session: Session, request: Request) -> None:
    session.tally.read += len(request.unreadable)
    session.tally.rejected += request.unreadable
    if request.without_pmid:
        session.note(f"{request.without_pmid:,} records in the files have no PMID, and cannot be fetched.")
    lacking = stored_pmids(session.connection, _MAY_HAVE_AN_ABSTRACT) if request.missing else set()
    session.fetch((request.pmids - session.already_fetched(request.pmids)) | lacking)
    if gone := session.receipt.unknown - request.pmids:
        session.note(f"PubMed has no record with {name_pmids(gone)}.")
    if mistaken := session.receipt.unknown & request.pmids:
        session.problems.append(f"PubMed has no record with {name_pmids(mistaken)}.")
