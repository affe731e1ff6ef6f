"""The snapshot behind `acres serve`, kept in step with the database.

A change made on the site is patched into the snapshot at once. Any other change starts a new snapshot in the
background, which then replaces the old one in a single SQLite transaction.
"""

import logging
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from acres_db.etl.corrections.saving import Decision, save_decisions
from acres_db.etl.database import Connection, DatabaseLocked, open_database
from acres_db.etl.questions.asking import ask, refresh_questions
from acres_db.etl.questions.store import load_choices, load_question
from acres_db.etl.ranking import refresh_cache
from acres_db.etl.rows import Row, any_of
from acres_db.etl.snapshot.build import DATABASE_NAME, build_snapshot, private_copy, read_fact, sqlite_errors, stamp
from acres_db.etl.snapshot.patching import patch_answers, patch_results, save_facts

_POLL_SECONDS = 1
_ABANDONED_SECONDS = 3600  # after which a draft cannot be another server's work in hand

log = logging.getLogger(__name__)


class _Stopped(Exception):
    pass


@dataclass
class _Changes:
    articles: set[int] = field(default_factory=set)
    questions: set[int] = field(default_factory=set)


@dataclass
class _Draft:
    path: Path
    stamp: str
    changes: list[_Changes] = field(default_factory=list)


class LiveSnapshot:
    def __init__(self, database: Path) -> None:
        self.database = database.resolve()
        self.folder = Path(f"{self.database}.site")
        self.path = self.folder / f"{DATABASE_NAME}.db"
        self.problem: str | None = None  # why the last refresh failed
        self._stamp: str | None = read_fact(self.path, "stamp")
        self._lock = threading.Lock()  # one process cannot open a DuckDB file to read and to write at once
        self._stopping = threading.Event()
        self._draft: _Draft | None = None

    @property
    def is_current(self) -> bool:
        try:
            return self._stamp == stamp(self.database)
        except FileNotFoundError:  # a writer has just removed its log
            return False

    @property
    def is_writing(self) -> bool:
        return self._lock.locked()

    def prepare(self) -> None:
        """Have a snapshot to serve. While another program holds the database, an older one will do."""
        try:
            self.refresh()
        except DatabaseLocked:
            if self._stamp is None:
                raise

    def refresh(self) -> None:
        if self.is_current:
            return
        if not self.folder.is_dir():
            with open_database(self.database):  # refuses a missing or foreign file before a folder is made
                self.folder.mkdir(exist_ok=True)
        for old in self.folder.glob("draft-*"):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="draft-", dir=self.folder) as folder:
            with self._lock:
                copy, copied = private_copy(self.database, Path(folder), wait=0)
                self._draft = draft = _Draft(Path(folder) / self.path.name, copied)
            try:
                build_snapshot(copy, draft.path, checkpoint=self._check_stopping)
                copy.unlink()
                with self._lock:
                    self._install(draft)
            finally:
                self._draft = None

    @contextmanager
    def following(self) -> Iterator[None]:
        """Watch the database for changes, in the background."""
        watcher = threading.Thread(target=self._watch, name="snapshot")
        watcher.start()
        try:
            yield
        finally:
            self._stopping.set()
            watcher.join()

    def correct(self, decision: Decision, reviewer: str, shown: Callable[[list[Row]], object]) -> None:
        """Store a decision, call `shown` once the trial's page has it, then answer again the questions that cite it."""
        with self._writing() as (connection, changed):
            saved = save_decisions(connection, [decision], reviewer)
            changed.articles.add(decision.article_id)
            self._patch(connection, self.path, changed.articles, set())
            shown(saved)
            citing = f"SELECT question_id FROM question_articles WHERE article_id IN {any_of(changed.articles)}"
            changed.questions.update(row[0] for row in connection.execute(citing).fetchall())
            refresh_questions(connection, changed.articles)
            self._patch(connection, self.path, set(), changed.questions)
            refresh_cache(connection)

    def ask(self, question: str, question_id: int | None = None) -> tuple[int, list[str]]:
        """Answer a new question, or a saved one again. Returns its id and what changed."""
        with self._writing() as (connection, changed):
            pmids: frozenset[int] = frozenset()
            if question_id is not None:
                question = load_question(connection, question_id)["question"]
                pmids = load_choices(connection, question_id).pmids
            answer, changes = ask(connection, question, pmids)
            changed.questions.add(answer.question_id)
            self._patch(connection, self.path, set(), changed.questions)
        return answer.question_id, changes

    @contextmanager
    def _writing(self) -> Iterator[tuple[Connection, _Changes]]:
        """If anything fails part-way the stamp is left behind, and so a whole new snapshot follows."""
        with self._lock:
            changed = _Changes()
            with open_database(self.database, write=True, wait=1) as connection:
                before = stamp(self.database)
                if draft := self._draft:
                    draft.changes.append(changed)
                yield connection, changed
            after = stamp(self.database)
            if draft and draft.stamp == before:
                draft.stamp = after
            if self._stamp == before:
                self._set_stamp(after)

    def _install(self, draft: _Draft) -> None:
        if draft.changes:  # made on the site while the draft was being built
            with open_database(self.database) as connection:
                for changed in draft.changes:
                    self._patch(connection, draft.path, changed.articles, changed.questions)
        if read_fact(self.path, "built_on") is None:
            for leftover in self.folder.glob(f"{self.path.name}*"):
                leftover.unlink()
            draft.path.replace(self.path)
        else:
            with self._snapshot(draft.path) as new, self._snapshot(self.path) as served:
                new.backup(served)
                served.execute("PRAGMA busy_timeout = 500")  # a long download must not hold up corrections
                served.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._set_stamp(draft.stamp)

    def _patch(self, connection: Connection, path: Path, articles: set[int], questions: set[int]) -> None:
        with self._snapshot(path) as snapshot:
            if articles:
                patch_results(connection, snapshot, articles)
            if questions:
                patch_answers(connection, snapshot, questions)
            save_facts(snapshot)

    def _set_stamp(self, current: str) -> None:
        with self._snapshot(self.path) as snapshot:
            snapshot.execute("PRAGMA journal_mode = WAL")  # readers never wait for a patch
            save_facts(snapshot, stamp=current)
        self._stamp = current

    @contextmanager
    def _snapshot(self, path: Path) -> Iterator[sqlite3.Connection]:
        with sqlite_errors(path), closing(sqlite3.connect(path, timeout=30)) as snapshot, snapshot:
            yield snapshot

    def _watch(self) -> None:
        seen = failed = ""
        while not self._stopping.wait(_POLL_SECONDS):
            try:
                previous, seen = seen, stamp(self.database)
                # Wait for a quiet moment, so as not to come between two commands of a script.
                if seen == previous and seen != failed:
                    self.refresh()
                    self.problem = None
            except (DatabaseLocked, FileNotFoundError, _Stopped):
                continue
            except Exception as error:  # or the pages would promise for ever to catch up
                failed, self.problem = seen, str(error)
                log.warning("The site cannot follow the database: %s", error)

    def _check_stopping(self) -> None:
        if self._stopping.is_set():
            raise _Stopped
