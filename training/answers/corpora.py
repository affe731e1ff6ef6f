"""The questions that answers are scored on, and scratch databases to ask them of."""

import os
import random
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from acres_db.article import Article, Section
from acres_db.etl.database import Connection, open_database
from acres_db.etl.ingest import ingest_records
from acres_db.etl.readers import read
from training.data import DATA, SEED, read_jsonl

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


def development_cases() -> list[Case]:
    """The validation prompts of Evidence Inference, worded as questions."""
    answers = {"increased": "higher", "decreased": "lower", "no difference": "no difference"}
    return [
        Case(
            f"Is {row['outcome']} higher, lower, or the same "
            f"when comparing {row['intervention']} to {row['comparator']}?",
            (article_of(row),),
            answers[row["direction"]],
        )
        for row in read_jsonl("evidence-inference/prompts.jsonl.gz")
        if row["split"] == "validation" and row["pmid"]
    ]


def article_of(row: dict[str, Any]) -> Article:
    sections = tuple(Section(section["label"] or None, section["text"]) for section in row["sections"])
    return Article(row["title"], sections, int(row["pmid"]))


@cache
def distractors() -> list[Article]:
    articles = [item for item in read(DATA / "bulk" / "abstracts.xml.gz") if isinstance(item, Article)]
    return random.Random(SEED).sample(articles, DISTRACTORS)


@contextmanager
def database_of(articles: Iterable[Article]) -> Iterator[Connection]:
    """Of two records with one PMID, the later is kept."""
    with (
        tempfile.TemporaryDirectory() as folder,
        open_database(Path(folder) / "evidence.duckdb", create=True) as connection,
    ):
        ingest_records(connection, {article.pmid: article for article in articles}.values(), workers=1)
        yield connection


@contextmanager
def bulk_database() -> Iterator[Connection]:
    """The bulk data. ACRES_BULK_DB names a database that already holds it, which saves a few minutes."""
    if path := os.environ.get("ACRES_BULK_DB"):
        with open_database(path) as connection:
            yield connection
    else:
        with database_of([]) as connection:
            ingest_records(connection, read(DATA / "bulk"))
            yield connection
