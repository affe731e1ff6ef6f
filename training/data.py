"""Where the training data and the shipped models are."""

import gzip
import json
import os
from pathlib import Path
from typing import Any

from acres_db.article import Article, Section

CHECKOUT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("ACRES_DATA", CHECKOUT.parent / "shared" / "data"))
MODELS = CHECKOUT / "acres_db" / "models"
SEED = 2014


def read_jsonl(name: str) -> list[dict[str, Any]]:
    """The records of a JSON Lines file, plain or gzipped, named relative to the data folder."""
    opener = gzip.open if name.endswith(".gz") else open
    with opener(DATA / name, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def article_of(row: dict[str, Any]) -> Article:
    sections = tuple(Section(section["label"] or None, section["text"]) for section in row["sections"])
    return Article(row["title"], sections, int(row["pmid"]))
