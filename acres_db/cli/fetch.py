from pathlib import Path

import click

from acres_db.cli.ingest import print_tally
from acres_db.cli.options import db_option, workers_option
from acres_db.cli.output import note
from acres_db.etl.pubmed import MAX_RECORDS

email_option = click.option(
    "--email", metavar="ADDRESS", help="Your address, which NCBI asks for.  [env var: NCBI_EMAIL]"
)


@click.command()
@click.argument("words", metavar='["QUERY"]', nargs=-1)
@click.option("--pmid", "pmids", metavar="N...", multiple=True, help="Fetch these records.")
@click.option("--from", "files", metavar="FILE", multiple=True, help="Fetch the PMIDs in a list or any export.")
@click.option("--missing", is_flag=True, help="Fetch the stored citations that came without an abstract.")
@click.option("--count", is_flag=True, help="Only say how many records the search finds.")
@click.option(
    "--max-records",
    type=click.IntRange(min=1),
    metavar="N",
    default=MAX_RECORDS,
    show_default=True,
    help="Refuse a search that finds more.",
)
@click.option("--no-save", is_flag=True, help="Do not save the search for `acres update`.")
@email_option
@workers_option
@db_option
def fetch(
    words: tuple[str, ...],
    pmids: tuple[str, ...],
    files: tuple[str, ...],
    missing: bool,
    count: bool,
    max_records: int,
    no_save: bool,
    email: str | None,
    workers: int | None,
    db: Path,
) -> None:
    """Download records from PubMed, and extract their results.

    QUERY is written as on PubMed's site, and is saved for `acres update`. If a run is interrupted, run it again: it
    goes on where it stopped. An NCBI key in NCBI_API_KEY makes it faster.
    """
    from acres_db.etl.pubmed.fetching import parse_request, run_fetch
    from acres_db.etl.pubmed.search import first_page
    from acres_db.etl.pubmed.session import describe_hits, open_client, open_session

    request = parse_request(None if pmids else " ".join(words), (*pmids, *words) if pmids else (), files, missing)
    if count:
        if not request.query:
            raise click.UsageError("--count needs a search.")
        with open_client(email, note) as client:
            hits = first_page(client, request.query)
            note("\n".join(describe_hits(client, request.query, hits)))
        click.echo(hits.count)
        return
    with open_session(db, create=not missing, email=email, workers=workers, note=note) as session:
        run_fetch(session, request, max_records, save=not no_save)
    print_tally(session.tally)
    session.raise_problems()
