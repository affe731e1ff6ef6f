"""One run of `acres fetch` or `acres update`: search, download what is needed, store it, and keep the account."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from datetime import UTC, datetime, timedelta

from tqdm import tqdm

from acres_db.errors import AcresError
from acres_db.etl.database import Connection, open_database
from acres_db.etl.ingest import ingest_records, until_failure
from acres_db.etl.pubmed import saved, search
from acres_db.etl.pubmed.client import Client, Settings
from acres_db.etl.pubmed.download import BATCH, Receipt, download
from acres_db.etl.tally import Tally
from acres_db.location import DatabasePath

Note = Callable[[str], object]

_RESUME = "What was downloaded is stored; run the same command again to get the rest."

_CHECKPOINT = 2_000  # records between notes of progress; a killed run downloads at most these again
_OVERLAP = timedelta(days=2)  # NLM's day is not ours, and a revision is indexed some hours after its date


class Session:
    def __init__(self, connection: Connection, client: Client, workers: int | None, note: Note | None) -> None:
        self.connection, self.client = connection, client
        self.today = datetime.now(UTC).date()
        self.tally, self.receipt = Tally(), Receipt()
        self.problems: list[str] = []  # why the run is not complete
        self.notes: list[str] = []
        self._workers, self._show = workers, note

    def note(self, message: str) -> None:
        self.notes.append(message)
        if self._show:
            self._show(message)

    def run_search(self, query: str, most: int | None = None, save: bool = True) -> None:
        """Bring every record that the search finds up to date."""
        first = search.first_page(self.client, query)
        for line in describe_hits(self.client, query, first):
            self.note(line)
        if most is not None and first.count > most:
            raise AcresError(
                f"The search finds {first.count:,} records, more than the limit of {most:,}. Narrow it, raise "
                "--max-records, or load NLM's baseline files with `acres ingest`."
            )
        hits = self.list_all(query, first)
        search_id = saved.save_search(self.connection, query, hits, self.today) if save else None
        current = self._unrevised(query, hits.pmids)
        saved.mark_checked(self.connection, current, self.today)
        if current:
            self.note(f"{len(current):,} of them are stored and have not been revised.")
        self.fetch(hits.pmids - current)
        if lost := hits.pmids & self.receipt.unknown:
            self.problems.append(f"The search listed {name_pmids(lost)}, which PubMed then said it does not have.")
        if search_id is not None and not hits.shortfall and hits.pmids <= current | self.receipt.received:
            saved.complete_search(self.connection, search_id, self.today)

    def list_all(self, query: str, first: search.Hits) -> search.Hits:
        hits = search.list_all(self.client, query, first, self.today)
        if hits.shortfall:
            self.problems.append(
                f"PubMed counted {hits.count:,} records for {query!r} but listed only {len(hits.pmids):,}."
                + (f" It lists at most {search.CAP:,} from one day: divide the search." * (hits.count > search.CAP))
            )
        return hits

    def fetch(self, pmids: Collection[int]) -> None:
        """Download and store these records, except any that this run has already tried."""
        receipt = self.receipt
        wanted = sorted(set(pmids) - receipt.received - receipt.unknown - receipt.withheld)
        hidden = None if self._show and wanted else True
        with tqdm(total=len(wanted), unit=" records", desc="Downloading", leave=False, disable=hidden) as bar:
            for start in range(0, len(wanted), _CHECKPOINT):
                part = wanted[start : start + _CHECKPOINT]
                failures: list[AcresError] = []
                records = until_failure(download(self.client, part, receipt, bar.update), failures)
                self._count(ingest_records(self.connection, records, self._workers))
                saved.mark_checked(self.connection, receipt.received.intersection(part), self.today)
                if failures:
                    raise AcresError(f"{failures[0]} {_RESUME}")
        if withheld := receipt.withheld.intersection(wanted):
            self.problems.append(f"PubMed did not send a usable record for {name_pmids(withheld)}; try again later.")

    def already_fetched(self, pmids: frozenset[int]) -> frozenset[int]:
        """What an interrupted run stored earlier today. A short list is simply downloaded again."""
        if len(pmids) <= BATCH:
            return frozenset()
        checked = saved.last_checked(self.connection)
        done = frozenset(pmid for pmid in pmids if checked.get(pmid) == self.today)
        if done:
            self.note(f"{len(done):,} of them were already downloaded today.")
        return done

    def raise_problems(self) -> None:
        if self.problems:
            raise AcresError(" ".join(self.problems))

    def _unrevised(self, query: str, pmids: frozenset[int]) -> frozenset[int]:
        checked = saved.last_checked(self.connection)
        stored = pmids.intersection(checked)
        if not stored:
            return stored
        revised = search.revised_since(self.client, query, min(checked[pmid] for pmid in stored) - _OVERLAP)
        return frozenset() if revised is None else stored - revised

    def _count(self, tally: Tally) -> None:
        for name in (field.name for field in fields(Tally) if field.name != "complete"):
            total, more = getattr(self.tally, name), getattr(tally, name)
            setattr(self.tally, name, total + more)


@contextmanager
def open_session(
    db: DatabasePath, *, create: bool, email: str | None, workers: int | None, note: Note | None = None
) -> Iterator[Session]:
    """With a `note` to take messages, a progress bar is shown too."""
    with open_client(email, note) as client, open_database(db, write=True, create=create) as connection:
        yield Session(connection, client, workers, note)


def open_client(email: str | None, note: Note | None = None) -> closing[Client]:
    settings = Settings.from_environment(email)
    if note and not settings.email:
        note("NCBI asks for an address to write to if there is a problem: give --email, or set NCBI_EMAIL.")
    return closing(Client(settings, note or _ignore))


def describe_hits(client: Client, query: str, hits: search.Hits) -> list[str]:
    lines = [f"PubMed finds {hits.count:,} record{'s' * (hits.count != 1)} for: {query}"]
    if hits.translation and hits.translation != query:
        lines.append(f"It searched for: {client.printable(hits.translation, 2000)}")
    return lines + [client.printable(warning) for warning in hits.warnings]


def name_pmids(pmids: Collection[int], most: int = 20) -> str:
    shown = ", ".join(map(str, sorted(pmids)[:most]))
    return f"PMID{'s' * (len(pmids) > 1)} {shown}" + (f" and {len(pmids) - most:,} more" if len(pmids) > most else "")


def _ignore(message: str) -> None:
    pass
