"""The databases that the benchmarks share. Each is built when first needed, and found again in a kept folder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import acres_db
from acres_db.etl.demonstration import QUESTION
from benchmarks import inputs
from benchmarks.measuring import ACRES, Run, run

COPIES = 10


class Workspace:
    def __init__(self, folder: Path, sizes: tuple[str, ...]) -> None:
        self.folder, self.sizes = folder, sizes

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.duckdb"

    def fresh(self, name: str) -> Path:
        self.path(name).unlink(missing_ok=True)
        return self.path(name)

    @contextmanager
    def building(self, name: str) -> Iterator[Path]:
        """Under another name until it is whole, so that a failed build is never reused."""
        draft = self.fresh(f"{name}_draft")
        yield draft
        draft.replace(self.path(name))

    def ingest(self, database: Path, *arguments: object) -> Run:
        print(f"Ingesting into {database.name}…", file=sys.stderr)
        return run(ACRES, "ingest", *arguments, "--db", database)

    @cached_property
    def trials_file(self) -> Path:
        return inputs.write_xml(self.folder / "trials.xml.gz", inputs.trial_abstracts())

    @cached_property
    def trials_run(self) -> Run:
        return self.ingest(self.fresh("trials"), self.trials_file)

    @cached_property
    def bulk_run(self) -> Run:
        with self.building("bulk") as draft:
            return self.ingest(draft, inputs.BULK)

    def database(self, size: str) -> Path:
        """The demo, the bulk data, or the bulk data ten times over; each with one saved question."""
        path = self.path(size)
        if not path.exists():
            if size == "demo":
                acres_db.demo(path)
            elif size == "bulk":
                _ = self.bulk_run
            else:
                with self.building(size) as draft:
                    inputs.multiply(self.database("bulk"), draft, range(COPIES))
        if acres_db.questions(db=path).empty:
            acres_db.ask(QUESTION, db=path)
        return path

    def headings(self) -> list[str]:
        return [f"{count_articles(self.database(size)):,} articles" for size in self.sizes]


def count_articles(database: Path) -> int:
    return int(acres_db.query("SELECT count(*) FROM articles", db=database).iloc[0, 0])
