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
from benchmarks.measuring import ACRES, Run, markdown, median_seconds, run
from benchmarks.workspace import COPIES, Workspace, count_articles
from training.data import DATA

ENCODER_BASELINE = DATA.parent / "tools" / "encoder_baseline.py"
PUBMED_RECORDS, PUBMED_TRIALS = 40_000_000, 1_000_000


def ingest(workspace: Workspace) -> str:
    """The ingest of trial abstracts beside the cheapest transformer, the same file again, and the demo."""
    first, database = workspace.trials_run, workspace.path("trials")
    again, count = workspace.ingest(database, workspace.trials_file), count_articles(database)
    demo = run(ACRES, "demo", "--no-serve", "--db", workspace.fresh("new_demo"))
    gain = f"{first.seconds / again.seconds:.1f} times the first run"
    rows = [
        [f"`acres ingest`, {count:,} trial abstracts", f"{first.seconds:.1f}", f"{count / first.seconds:,.0f}", ""],
        ["the same file again", f"{again.seconds:.1f}", f"{count / again.seconds:,.0f}", gain],
        ["`acres demo --no-serve`", f"{demo.seconds:.1f}", "", ""],
    ]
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
    few = inputs.write_xml(
        workspace.folder / "few.xml.gz", inputs.renumbered(islice(inputs.trial_abstracts(), 100), COPIES)
    )

    def row(label: str, timed: Run, before: int, database: Path) -> list[str]:
        added = count_articles(database) - before
        figures = [f"{timed.seconds:.1f}", f"{1000 * timed.seconds / added:.2f}", f"{timed.peak_bytes / 1e6:,.0f}"]
        return [label, f"{before:,}", f"{added:,}", *figures, f"{database.stat().st_size / 1e6:,.0f}"]

    def add(label: str, source: Path, database: Path) -> list[str]:
        before = count_articles(database)
        return row(label, workspace.ingest(database, source), before, database)

    rows = [row("the first tenth", workspace.bulk_run, 0, workspace.path("bulk"))]
    with workspace.building("large") as large:
        inputs.multiply(workspace.path("bulk"), large, range(1, COPIES))
        rows.append(add("the last tenth", inputs.BULK, large))
    shutil.copy(workspace.path("large"), extended := workspace.fresh("extended"))
    rows.append(add("100 more", few, extended))
    extended.unlink()
    return markdown(["", "stored before", "added", "seconds", "ms an article", "peak MB", "file MB"], rows)


def bulk(workspace: Workspace) -> str:
    """The bulk folder as it is."""
    timed, database = workspace.bulk_run, workspace.path("bulk")
    figures = [f"{timed.seconds:.1f}", f"{timed.peak_bytes / 1e6:,.0f}", f"{database.stat().st_size / 1e6:,.0f}"]
    return markdown(["articles", "seconds", "peak MB", "file MB"], [[f"{count_articles(database):,}", *figures]])


def projection(workspace: Workspace) -> str:
    """NLM's whole baseline with --only trials, projected from the cost of a record dropped and of a trial kept."""
    sources, _ = find_sources(_real_xml())
    count = sum(len(read_file(source, "trials")[0]) for source in sources)  # loads the design model too
    dropping = median_seconds(lambda: [read_file(source, "trials") for source in sources], repeats=1) / count
    timed, database, cores = workspace.trials_run, workspace.path("trials"), os.cpu_count() or 1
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
