"""Stop a real `acres ingest` part-way, in each way that it can be stopped."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from nbib_files import all_rows, write_records

import acres_db
from acres_db.etl.load import ARTICLE_TABLES

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")
RECORDS = 6000


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    return write_records(tmp_path_factory.mktemp("crashes") / "records.nbib", range(1, RECORDS + 1), trial_every=25)


@pytest.fixture(scope="module")
def clean_rows(records):
    db = records.with_name("clean.duckdb")
    acres_db.ingest(records, db=db, workers=1)
    return all_rows(db)


def start(records, db, *options, **popen):
    command = [sys.executable, "-m", "acres_db", "ingest", records, "--db", db, *map(str, options)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **popen)


def wait_until_written(process, db, size):
    log = db.with_name(f"{db.name}.wal")
    while not (log.exists() and log.stat().st_size > size):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


def assert_whole_and_resumable(db, records, clean_rows):
    rows = all_rows(db)
    stored = {row[0] for row in rows["articles"]}
    assert len(stored) < RECORDS
    for table in ARTICLE_TABLES:
        columns = list(acres_db.describe(table, db=db)["column"])
        expected = [row for row in clean_rows[table] if row[columns.index("article_id")] in stored]
        assert rows[table] == expected, table
    acres_db.ingest(records, db=db, workers=1)
    assert all_rows(db) == clean_rows


@pytest.mark.parametrize("written", [0, 600_000], ids=["in the first commit", "later"])
def test_kill(db, records, clean_rows, written):
    process = start(records, db, "--workers", 2)
    wait_until_written(process, db, written)
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=60)  # ends only when the workers, which share its stderr, have gone too
    assert workers
    assert_whole_and_resumable(db, records, clean_rows)


def test_ctrl_c(db, records, clean_rows):
    process = start(records, db, "--workers", 2, start_new_session=True, preexec_fn=default_ctrl_c)
    wait_until_written(process, db, 0)
    os.killpg(process.pid, signal.SIGINT)
    _, message = process.communicate(timeout=60)
    assert (process.returncode, message.strip()) == (130, "Interrupted. What was already stored is kept.")
    assert_whole_and_resumable(db, records, clean_rows)


def default_ctrl_c():
    """A shell starts background jobs, such as a test run, with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_full_disk(db, records, clean_rows):
    limit = 1_000_000
    process = start(
        records, db, "--workers", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    _, message = process.communicate(timeout=300)
    assert (process.returncode, len(message.splitlines())) == (1, 1)
    assert "disk is full" in message
    assert_whole_and_resumable(db, records, clean_rows)


def test_a_dask_cluster_that_loses_a_worker_gives_the_rows_of_a_local_run(db, tmp_path, clean_rows):
    distributed = pytest.importorskip("distributed")
    folder = tmp_path / "files"
    folder.mkdir()
    for first in range(1, RECORDS, 1000):
        write_records(folder / f"{first}.nbib", range(first, first + 1000), trial_every=25)
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with (
        distributed.LocalCluster(
            n_workers=0, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **loopback
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--no-nanny"]
        command += ["--nthreads=1", "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            process = start(folder, db, "--scheduler", cluster.scheduler_address)
            wait_until_written(process, db, 0)
            workers[0].kill()
            assert process.poll() is None
            _, message = process.communicate(timeout=300)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert process.returncode == 0, message
    assert all_rows(db) == clean_rows
