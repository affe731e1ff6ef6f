"""List the PMIDs that a search finds, past PubMed's cap of 9,999 by splitting it on dates."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

from lxml import etree

from acres_db.etl.pubmed.client import BadReply, Client
from acres_db.etl.readers.xml_records import new_parser

CAP = 9_999

_FIRST_DAY = date(1700, 1, 1)  # PubMed's oldest records are from 1781
_LAST_DAY = date(3000, 12, 31)
_NOT_FOUND = {
    "PhraseNotFound": "PubMed does not know the term",
    "QuotedPhraseNotFound": "PubMed does not know the phrase",
    "FieldNotFound": "PubMed does not know the field",
    "PhraseIgnored": "PubMed ignored",
    "OutputMessage": "PubMed says",
}
_ROUTINE_MESSAGES = ("No items found", "Restrictions achieved")

Dates = tuple[str, date, date]  # which date (edat or mdat), from and to


@dataclass(frozen=True)
class Hits:
    count: int  # as PubMed gives it, however many PMIDs were listed
    pmids: frozenset[int]
    translation: str = ""
    warnings: tuple[str, ...] = ()

    @property
    def shortfall(self) -> int:
        return max(0, self.count - len(self.pmids))


def first_page(client: Client, query: str, dates: Dates | None = None) -> Hits:
    return _page(client, query, dates, 0)


def list_all(client: Client, query: str, first: Hits, today: date) -> Hits:
    """Complete the first page of a search. Whoever calls must check `shortfall`."""
    if first.count <= CAP:
        pmids = _paged(client, query, None, first)
    else:
        # The entry date, since a publication date changes when the issue appears.
        pmids = first.pmids | _split(client, query, _FIRST_DAY, today + timedelta(days=366))
    return Hits(first.count, pmids, first.translation, first.warnings)


def revised_since(client: Client, query: str, day: date) -> frozenset[int] | None:
    """The hits that NLM has modified on or after a day, or None if they cannot all be listed."""
    dates = ("mdat", day, _LAST_DAY)
    first = first_page(client, query, dates)
    if first.count > CAP:
        return None
    pmids = _paged(client, query, dates, first)
    return pmids if len(pmids) >= first.count else None


def existing(client: Client, pmids: Collection[int]) -> frozenset[int]:
    """Those of a few hundred PMIDs that PubMed has."""
    hits = first_page(client, " OR ".join(f"{pmid}[uid]" for pmid in sorted(pmids)))
    return frozenset(pmids) if hits.shortfall else hits.pmids.intersection(pmids)


def _split(client: Client, query: str, start: date, end: date) -> frozenset[int]:
    middle = start + (end - start) // 2
    pmids: frozenset[int] = frozenset()
    for low, high in ((start, middle), (middle + timedelta(days=1), end)):
        hits = first_page(client, query, ("edat", low, high))
        if hits.count > CAP and low < high:
            pmids |= _split(client, query, low, high)
        else:
            pmids |= _paged(client, query, ("edat", low, high), hits)
    return pmids


def _paged(client: Client, query: str, dates: Dates | None, first: Hits) -> frozenset[int]:
    """One page should hold them all, but a server may give fewer than were asked for."""
    pmids = first.pmids
    while len(pmids) < min(first.count, CAP) and (more := _page(client, query, dates, len(pmids)).pmids - pmids):
        pmids |= more
    return pmids


def _page(client: Client, query: str, dates: Dates | None, start: int) -> Hits:
    parameters: dict[str, object] = {"term": query, "retstart": start, "retmax": CAP - start, "retmode": "xml"}
    if dates:
        kind, low, high = dates
        parameters |= {"datetype": kind, "mindate": f"{low:%Y/%m/%d}", "maxdate": f"{high:%Y/%m/%d}"}
    return client.request("esearch", parameters, parse_hits)


def parse_hits(body: bytes) -> Hits:
    try:
        root = etree.fromstring(body, new_parser())
        count = int(root.findtext("Count", "") if root.tag == "eSearchResult" else "")
        pmids = frozenset(int(pmid.text or "") for pmid in root.iterfind("IdList/Id"))
    except (etree.XMLSyntaxError, ValueError):
        raise BadReply("its reply to a search was cut short or is not a search result") from None
    warnings = tuple(
        f"{_NOT_FOUND[str(element.tag)]}: {element.text}"
        for element in root.iter(*_NOT_FOUND)
        if element.text and not element.text.startswith(_ROUTINE_MESSAGES)
    )
    return Hits(count, pmids, root.findtext("QueryTranslation", ""), warnings)
