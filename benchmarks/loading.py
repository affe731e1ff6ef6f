"""Reading and ingesting, beside their references."""

import gzip
import os
import shutil
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from lxml import etree

from acres_db.etl.jobs import read_file
from acres_db.etl.readers import find_sources, read
from benchmarks import inputs
from benchmarks.measuring import markdown, median_seconds, run
from benchmarks.workspace import COPIES, Workspace, count_articles
from training.data import DATA

ENCODER_BASELINE = DATA.parent / "tools" / "encoder_baseline.py"
PUBMED_RECORDS, PUBMED_TRIALS = 40_000_000, 1_000_000


def ingest(workspace: Workspace) -> str:
    """The ingest of trial abstracts beside the cheapest transformer, and the same file again."""
    first, database = workspace.trials_run, workspace.folder / "trials.duckdb"
    again, count = workspace.ingest(database, workspace.trials_file), count_articles(database)
    rows = [
        [f"`acres ingest`, {count:,} trial abstracts", f"{first.seconds:.1f}", f"{count / first.seconds:,.0f}", ""],
        ["the same file again", f"{again.seconds:.1f}", f"{count / again.seconds:,.0f}", ""],
    ]
    rows[1][-1] = f"{first.seconds / again.seconds:.1f} times the first run"
    try:
        reference = float(run(sys.executable, ENCODER_BASELINE).output)
    except RuntimeError as error:
        print(f"The reference could not be timed: {error}", file=sys.stderr)
    else:
        rows[0][-1] = f"{count / first.seconds / reference:.1f} times the reference"
        rows.append(["reference: one pass of a 6-layer int8 MiniLM", "", f"{reference:.1f}", ""])
    return markdown(["", "seconds", "abstracts a second", "ratio"], rows)


def reading(workspace: Workspace) -> str:
    """Real PubMed XML into articles on one core, beside pubmed_parser and bare lxml."""
    from pubmed_parser import parse_medline_xml

    def bare_lxml(path: Path) -> None:
        with gzip.open(path) as file:
            for _, element in etree.iterparse(file, tag="PubmedArticle"):
                element.clear()

    readers: dict[str, Callable[[Path], object]] = {
        "acres-db": lambda path: list(read(path)),
        "pubmed_parser": lambda path: list(parse_medline_xml(str(path))),
        "lxml alone, keeping nothing": bare_lxml,
    }
    files = [path for path in _real_xml() if all(_can_read(reader, path) for reader in readers.values())]
    count = sum(1 for _ in read(*files))
    rates = {
        name: count / median_seconds(lambda reader=reader: [reader(path) for path in files])  # type: ignore[misc]
        for name, reader in readers.items()
    }
    rows = [[name, f"{rate:,.0f}", f"{rate / rates['pubmed_parser']:.1f}"] for name, rate in rates.items()]
    return markdown([f"{count:,} records in {len(files)} files", "records a second", "times pubmed_parser"], rows)


def scale(workspace: Workspace) -> str:
    """Ingest the bulk data into an empty database and into one that holds it nine times; then add 100 articles."""
    records = inputs.write_xml(workspace.folder / "tenth.xml.gz", inputs.bulk_copy(COPIES - 1))
    few = inputs.write_xml(
        workspace.folder / "few.xml.gz", islice(inputs.renumbered(inputs.trial_abstracts(), COPIES), 100)
    )
    empty, large = workspace.fresh("first_tenth"), workspace.fresh("large")
    rows = []

    def measure(label: str, database: Path, source: Path) -> None:
        before = count_articles(database) if database.exists() else 0
        timed = workspace.ingest(database, source)
        added = count_articles(database) - before
        figures = [f"{timed.seconds:.1f}", f"{1000 * timed.seconds / added:.2f}", f"{timed.peak_bytes / 1e6:,.0f}"]
        rows.append([label, f"{before:,}", f"{added:,}", *figures, f"{database.stat().st_size / 1e6:,.0f}"])

    measure("the first tenth", empty, records)
    inputs.multiply(workspace.database("bulk"), large, COPIES - 1)
    measure("the last tenth", large, records)
    shutil.copy(large, extended := workspace.fresh("extended"))
    measure("100 more", extended, few)
    extended.unlink()
    return markdown(["", "stored before", "added", "seconds", "ms an article", "peak MB", "file MB"], rows)


def bulk(workspace: Workspace) -> str:
    """The bulk folder as it is."""
    timed, database = workspace.bulk_run, workspace.folder / "bulk.duckdb"
    figures = [f"{timed.seconds:.1f}", f"{timed.peak_bytes / 1e6:,.0f}", f"{database.stat().st_size / 1e6:,.0f}"]
    return markdown(["articles", "seconds", "peak MB", "file MB"], [[f"{count_articles(database):,}", *figures]])


def projection(workspace: Workspace) -> str:
    """NLM's whole baseline with --only trials, projected from the cost of a record dropped and of a trial kept."""
    sources, _ = find_sources(_real_xml())
    count = sum(1 for _ in read(*_real_xml()))
    dropping = median_seconds(lambda: [read_file(source, "trials") for source in sources]) / count
    timed, database, cores = workspace.trials_run, workspace.folder / "trials.duckdb", os.cpu_count() or 1
    keeping, size = (amount / count_articles(database) for amount in (timed.seconds * cores, database.stat().st_size))
    steps = [("read and classify", PUBMED_RECORDS, dropping), ("extract and store", PUBMED_TRIALS, keeping)]
    rows = [
        [step, f"{number:,}", f"{1000 * cost:.2f}", *(f"{number * cost / 3600 / n:.1f}" for n in (cores, 8))]
        for step, number, cost in steps
    ]
    header = ["projection", "records", "measured ms of one core each", f"hours on {cores} cores", "hours on 8"]
    return f"{markdown(header, rows)}\n\nProjected size: {PUBMED_TRIALS * size / 1e9:.0f} GB."


def _real_xml() -> list[Path]:
    return sorted((inputs.BULK / "pubmed").glob("*.xml.gz"))


def _can_read(reader: Callable[[Path], object], path: Path) -> bool:
    try:
        reader(path)
    except Exception:
        return False
    return True
