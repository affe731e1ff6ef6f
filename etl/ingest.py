"""Read, analyse and load records. While workers analyse one batch, the writer loads the last and reads the next."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from acres_db.errors import AcresError
from acres_db.etl import jobs
from acres_db.etl.database import Connection
from acres_db.etl.load import Loader, Prepared
from acres_db.etl.planning import Item, Plan, Planner, Unwanted
from acres_db.etl.ranking import refresh_cache
from acres_db.etl.readers import Source, read_source
from acres_db.etl.stored import stored_articles
from acres_db.etl.studies import link_studies
from acres_db.etl.tally import Tally
from acres_db.etl.workers import Workers, open_workers

Progress = Callable[[int], object]

BATCH = 1024  # records in one transaction, for up to four workers
JOB = 64  # most articles in one job
_FEWEST_TO_SHARE = 50  # fewer are analysed before a worker would have started
_LARGEST_FILE_FOR_A_WORKER = 100_000_000  # a worker returns its file whole; NLM's are smaller than this
_FILES_READ_AHEAD = 8
_UNWANTED_COST = 1 / 16
# DuckDB's default is 80% of the machine's memory, which a long ingest would fill with cached blocks. The limit is only
# for loading: a query over the whole database needs memory in proportion to it, and cannot always spill to disk.
_LOADING_MEMORY = "1GB"


def ingest_sources(
    connection: Connection,
    sources: Sequence[Source],
    *,
    workers: int | None = None,
    only: str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    tally: Tally | None = None,
) -> Tally:
    """`progress` is told of bytes read. Pass a `tally` to have the account even if a damaged file ends the run."""
    if only not in (None, *jobs.FILTERS):
        raise AcresError(f"`only` must be {' or '.join(jobs.FILTERS)}, not {only!r}.")
    with open_workers(workers, scheduler) as pool:
        tally = _ingest(connection, _read(sources, only, pool, progress), pool, tally or Tally())
    refresh_answers(connection, tally)
    return tally


def ingest_records(connection: Connection, records: Iterable[Item], workers: int | None = None) -> Tally:
    with open_workers(workers) as pool:
        return _ingest(connection, records, pool, Tally())


def reextract_articles(
    connection: Connection, article_ids: Sequence[int], workers: int | None = None, progress: Progress | None = None
) -> Tally:
    tally = Tally()
    with open_workers(workers) as pool:
        writer = _Writer(connection, pool, tally)
        for start in range(0, len(article_ids), writer.batch_size):
            articles = stored_articles(connection, article_ids[start : start + writer.batch_size])
            writer.write(Plan(articles, frozenset(articles)))
            tally.read += len(articles)
            tally.replaced += len(articles)
            if progress:
                progress(len(articles))
        writer.finish()
    refresh_answers(connection, tally)
    return tally


def outdated_articles(connection: Connection, everything: bool = False) -> list[int]:
    from acres_db.analysis import VERSION

    sql = "SELECT article_id FROM articles WHERE ? OR extractor_version <> ? ORDER BY rowid"
    return [article_id for (article_id,) in connection.execute(sql, [everything, VERSION]).fetchall()]


def _ingest(connection: Connection, items: Iterable[Item], pool: Workers, tally: Tally) -> Tally:
    planner, writer = Planner(connection, tally), _Writer(connection, pool, tally)
    failures: list[AcresError] = []
    remaining = until_failure(items, failures)
    while batch := _next_batch(remaining, writer.batch_size):
        writer.write(planner.plan(batch))
    writer.write(planner.plan([], last=True))
    writer.finish()
    if failures:
        raise failures[0]
    return tally


def refresh_answers(connection: Connection, tally: Tally) -> None:
    """A saved answer must not go on resting on an article that has been revised, deleted or retracted."""
    sql = """SELECT article_id FROM question_articles JOIN articles USING (article_id) WHERE included AND retracted
        UNION FROM revised_citations"""
    if stale := [article_id for (article_id,) in connection.execute(sql).fetchall()]:
        from acres_db.etl.questions.asking import refresh_questions

        for answer in refresh_questions(connection, stale):
            tally.changed_answers += [
                f"Changed in question {answer.question_id}: {change}" for change in answer.changes
            ]
        connection.execute("DELETE FROM revised_citations")


def _next_batch(items: Iterator[Item], size: int) -> list[Item]:
    """Records that are filtered out cost little, so a batch holds many more of them."""
    batch, room = [], float(size)
    for item in items:
        batch.append(item)
        room -= _UNWANTED_COST if isinstance(item, Unwanted) else 1
        if room <= 0:
            break
    return batch


def until_failure(items: Iterable[Item], failures: list[AcresError]) -> Iterator[Item]:
    """Hold back a source's error until the whole records that came before it are stored."""
    try:
        yield from items
    except AcresError as error:
        failures.append(error)


class _Writer:
    """Starts the analysis of each plan, and then loads the plan before it."""

    def __init__(self, connection: Connection, pool: Workers, tally: Tally) -> None:
        self.batch_size = BATCH * min(max(1, pool.count // 4), 8)
        self._unwritten = Plan()
        self._connection, self._pool, self._tally = connection, pool, tally
        self._loader = Loader(connection)
        connection.execute(f"SET memory_limit = '{_LOADING_MEMORY}'")
        self._results: list[Callable[[], list[Prepared]]] = []
        self._started = 0

    def write(self, plan: Plan) -> None:
        articles = list(plan.write.items())
        self._started += len(articles)
        shared = self._pool.remote or self._started >= _FEWEST_TO_SHARE
        size = min(JOB, len(articles) // self._pool.count + 1) if shared else JOB
        shares = [dict(articles[first : first + size]) for first in range(0, len(articles), size)]
        start = self._pool.start if shared else partial
        results = [start(jobs.analyse_articles, share) for share in shares]
        prepared = [some for result in self._results for some in result()]
        self._loader.load(prepared, self._unwritten.remove)
        self._tally.not_analysed += [some.failure for some in prepared if some.failure]
        self._unwritten, self._results = plan, results

    def finish(self) -> None:
        self.write(Plan())
        self._connection.execute("RESET memory_limit")
        link_studies(self._connection)
        refresh_cache(self._connection)
        self._tally.complete = True


def _read(sources: Sequence[Source], only: str | None, pool: Workers, progress: Progress | None) -> Iterator[Item]:
    """Every record in file order. Workers read where reading is most of the work, or where they are a cluster."""
    share = pool.remote or (only is not None and pool.count > 1 and len(sources) > 1)

    def start(source: Source) -> Iterator[Item]:
        if not share or source.size > _LARGEST_FILE_FOR_A_WORKER:
            return jobs.filtered(read_source(source, progress), only)
        if pool.remote and source.path:  # a cluster need not see our disk
            source = replace(source, path=None, content=source.path.read_bytes())
        return collect(pool.start(jobs.read_file, source, only), source.size)

    def collect(result: Callable[[], tuple[list[Item], AcresError | None]], size: int) -> Iterator[Item]:
        items, error = result()
        yield from items
        if progress:
            progress(size)
        if error:
            raise error

    ahead: deque[Iterator[Item]] = deque()
    for source in sources:
        ahead.append(start(source))
        if len(ahead) > min(pool.count, _FILES_READ_AHEAD):
            yield from ahead.popleft()
    while ahead:
        yield from ahead.popleft()
