"""The questions that answers are scored on, and scratch databases to ask them of."""

import html
import os
import random
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from acres_db.article import Article, Section
from acres_db.etl.database import Connection, open_database
from acres_db.etl.ingest import ingest_records
from acres_db.etl.load import Loader
from acres_db.etl.readers import read
from training.data import DATA, SEED, article_of, read_jsonl

DISTRACTORS = 3000


@dataclass(frozen=True)
class Case:
    question: str
    sources: tuple[Article, ...]
    answer: str | None = None
    needs_full_text: bool = False

    @property
    def pmids(self) -> frozenset[int]:
        return frozenset(source.pmid for source in self.sources if source.pmid)


def medevidence() -> list[Case]:
    """For scoring only: nothing is tuned on these."""
    return [
        Case(
            row["question"],
            tuple(
                Article(
                    source["title"], tuple(Section(None, line) for line in source["content"].splitlines()), int(pmid)
                )
                for pmid, source in row["sources"].items()
            ),
            row["answer"],
            row["fulltext_required"] != "no",
        )
        for row in read_jsonl("medevidence/questions.jsonl.gz")
    ]


def evidence_inference(split: str) -> list[Case]:
    """The prompts of Evidence Inference, worded as questions."""
    answers = {"increased": "higher", "decreased": "lower", "no difference": "no difference"}
    return [
        Case(
            html.unescape(
                f"Is {row['outcome']} higher, lower, or the same "
                f"when comparing {row['intervention']} to {row['comparator']}?"
            ),
            (article_of(row),),
            answers[row["direction"]],
        )
        for row in read_jsonl("evidence-inference/prompts.jsonl.gz")
        if row["split"] == split and row["pmid"]
    ]


@contextmanager
def bulk_database() -> Iterator[Path]:
    """The file of a database of the bulk data. ACRES_BULK_DB names one that already holds it, and is only read."""
    if path := os.environ.get("ACRES_BULK_DB"):
        yield Path(path)
        return
    with tempfile.TemporaryDirectory() as folder:
        with open_database(Path(folder) / "bulk.duckdb", create=True) as connection:
            ingest_records(connection, read(DATA / "bulk"))
        yield Path(folder) / "bulk.duckdb"


@contextmanager
def among_distractors(bulk: Path, cases: Iterable[Case]) -> Iterator[Connection]:
    """The cases' sources among a sample of the bulk abstracts, which is copied so as not to be extracted again."""
    sources = {source.pmid: source for case in cases for source in case.sources}
    with tempfile.TemporaryDirectory() as folder, open_database(shutil.copy(bulk, folder), write=True) as connection:
        stored = connection.execute("SELECT article_id, pmid, abstract <> '' FROM articles ORDER BY 1").fetchall()
        others = [key for key, pmid, has_abstract in stored if has_abstract and pmid not in sources]
        kept = random.Random(SEED).sample(others, DISTRACTORS)
        Loader(connection).load([], remove={key for key, _, _ in stored}.difference(kept))
        ingest_records(connection, sources.values(), workers=1)
        yield connection
