"""Download records by PMID, and account for each one that was asked for."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from acres_db.article import Article
from acres_db.errors import AcresError
from acres_db.etl.pubmed.client import BadReply, Client
from acres_db.etl.pubmed.search import existing
from acres_db.etl.readers import Record, Rejected
from acres_db.etl.readers.pubmed_xml import read_pubmed_xml
from acres_db.etl.readers.records import BadFile

BATCH = 200
SHORT_BATCH_WAITS = (1, 4)  # seconds before each further try for the records that a reply left out


@dataclass
class Receipt:
    received: set[int] = field(default_factory=set)
    unknown: set[int] = field(default_factory=set)  # a search for them confirms that PubMed has no such records
    withheld: set[int] = field(default_factory=set)  # PubMed has them, but did not send a usable record


def download(
    client: Client, pmids: Sequence[int], receipt: Receipt, progress: Callable[[int], object]
) -> Iterator[Record]:
    for start in range(0, len(pmids), BATCH):
        batch = pmids[start : start + BATCH]
        yield from _download_batch(client, set(batch), receipt)
        if len(batch) == BATCH and receipt.withheld.issuperset(batch):
            raise AcresError(f"PubMed keeps sending none of the {BATCH} records that it is asked for.")
        progress(len(batch))


def _download_batch(client: Client, wanted: set[int], receipt: Receipt) -> Iterator[Record]:
    for wait in (*SHORT_BATCH_WAITS, None):
        parameters = {"id": ",".join(map(str, sorted(wanted))), "retmode": "xml"}
        records = client.request("efetch", parameters, _parse_records)
        for record in records:
            if isinstance(record, Article) and record.pmid in wanted:
                receipt.received.add(record.pmid)
                yield record
        wanted -= receipt.received
        if wanted and wait == SHORT_BATCH_WAITS[0]:
            known = existing(client, wanted)
            receipt.unknown |= wanted - known
            wanted &= known
        if not wanted:
            return
        client.pause(wait or 0)
    receipt.withheld |= wanted
    yield from (record for record in records if isinstance(record, Rejected))


def _parse_records(body: bytes) -> list[Record]:
    if b"<PubmedArticleSet" not in body[:2000]:
        raise BadReply("its reply is not PubMed XML")
    try:
        return list(read_pubmed_xml(io.BufferedReader(io.BytesIO(body)), "PubMed's reply"))
    except BadFile:
        raise BadReply("its reply was cut short") from None
