"""Every command, function and page, on each size of database."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import acres_db
from acres_db.etl.demonstration import QUESTION
from benchmarks.measuring import ACRES, markdown, median_seconds, run_quickly
from benchmarks.workspace import Workspace

CIBIS_II = 10023943
_BARE_DUCKDB = "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).execute('SELECT 1')"

Timings = Mapping[str, float]


def commands(workspace: Workspace) -> str:
    """Whole commands, from the shell."""

    def measure(database: Path) -> Timings:
        def acres(*arguments: object, repeats: int = 3) -> float:
            return median_seconds(partial(run_quickly, ACRES, *arguments, "--db", database), repeats)

        sheet, site = workspace.folder / "review.xlsx", workspace.folder / "published"
        shutil.rmtree(site, ignore_errors=True)
        pair = ("-p", "treatment", "carvedilol", "-p", "comparator", "metoprolol")
        return {
            "reference: Python opens the file with DuckDB": median_seconds(
                partial(run_quickly, sys.executable, "-c", _BARE_DUCKDB, database)
            ),
            "`--help`": median_seconds(partial(run_quickly, ACRES, "--help")),
            "`query rank_by_nnt`, every row": acres("query", "rank_by_nnt"),
            "`query rank_by_nnt --limit 50`": acres("query", "rank_by_nnt", "--limit", 50),
            "`query rank_by_nnt -p treatment statin`": acres("query", "rank_by_nnt", "-p", "treatment", "statin"),
            "`query rank_by_nnh`, every row": acres("query", "rank_by_nnh"),
            "`query trial_results`": acres("query", "trial_results", "-p", "pmid", CIBIS_II),
            "`query trials_of_treatment`": acres("query", "trials_of_treatment", "-p", "treatment", "statin"),
            "`query head_to_head`": acres("query", "head_to_head", *pair),
            "`query` with SQL over `comparisons`": acres("query", "SELECT median(nnt) FROM comparisons"),
            "`schema`": acres("schema"),
            "`show`": acres("show", CIBIS_II),
            "`ask`": acres("ask", QUESTION),
            "`questions`": acres("questions"),
            "`export` to .docx": acres("export", _question(database), "--output", workspace.folder / "table.docx"),
            "`review export`, one trial": acres("review", "export", sheet, "--pmid", CIBIS_II, "--overwrite"),
            "`review import`, no change": acres("review", "import", sheet),
            "`reextract`, nothing to do": acres("reextract"),
            "`update --list`": acres("update", "--list"),
            "`publish`": acres("publish", site, repeats=1),
        }

    return _table(workspace, "`acres …`, seconds", measure, 1)


def api(workspace: Workspace) -> str:
    """The Python API, once its modules are imported."""

    def measure(db: Path) -> Timings:
        calls: dict[str, Callable[[], object]] = {
            'reference: `query("SELECT 1")`': partial(acres_db.query, "SELECT 1"),
            '`query("rank_by_nnt")`': partial(acres_db.query, "rank_by_nnt"),
            "`describe`": acres_db.describe,
            "`show`": partial(acres_db.show, CIBIS_II),
            "`ask`": partial(acres_db.ask, QUESTION),
            "`questions`": acres_db.questions,
            "`export`": partial(acres_db.export, _question(db)),
        }
        return {name: median_seconds(partial(call, db=db)) for name, call in calls.items()}  # type: ignore[call-arg]

    return _table(workspace, "`acres_db.…`, seconds", measure, 1)


def pages(workspace: Workspace) -> str:
    """The site's pages, after the snapshot is built."""
    opener = build_opener(ProxyHandler({}))

    def measure(database: Path) -> Timings:
        paths = {
            "reference: Datasette's version page": "-/versions",
            "home": "",
            "search, a rare word": "search?q=bisoprolol",
            "search, common words": "search?q=heart+failure",
            "ranking": "rank",
            "ranking, filtered": "rank?treatment=beta-blocker&outcome=death",
            "trial": f"trial/{CIBIS_II}",
            "questions": "questions",
            "question": f"question/{_question(database)}",
            "list of tables": "evidence",
            "table of comparisons, with facets": "evidence/comparisons",
            "table of articles, with facets": "evidence/articles",
            "named query": "evidence/rank_by_nnt?treatment=statin",
        }
        shutil.rmtree(f"{database}.site", ignore_errors=True)
        start = time.perf_counter()
        with _serving(database) as address:
            starting = {"`acres serve` builds the snapshot and starts": time.perf_counter() - start}

            def get(path: str) -> None:
                with opener.open(address + path) as response:
                    response.read()

            return {name: median_seconds(partial(get, path)) for name, path in paths.items()} | starting

    return _table(workspace, "page, milliseconds", measure, 1000)


@contextmanager
def _serving(database: Path) -> Iterator[str]:
    command = [str(ACRES), "serve", "--port", "0", "--db", str(database)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr or () if (found := re.search(r"http://127\S+/", line)))
        finally:
            server.terminate()


def _question(database: Path) -> int:
    return int(acres_db.questions(db=database)["question_id"].iloc[0])


def _table(workspace: Workspace, title: str, measure: Callable[[Path], Timings], scale: int) -> str:
    columns = [measure(workspace.database(size)) for size in workspace.sizes]
    decimals = 2 if scale == 1 else 0
    rows = [[name, *(f"{scale * column[name]:,.{decimals}f}" for column in columns)] for name in columns[0]]
    return markdown([title, *workspace.headings()], rows)
