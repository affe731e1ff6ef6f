"""The labelled trial abstracts."""

import zlib
from typing import Any

from acres_db.text.document import Document
from training.data import CHECKOUT, article_of, read_jsonl

Record = dict[str, Any]
FOLDS = 7
LABELS = CHECKOUT / "training" / "labels"


def document_of(record: Record) -> Document:
    return Document(article_of(record))


def fold_of(record: Record) -> int:
    return zlib.crc32(record["pmid"].encode()) % FOLDS


def training_records() -> list[Record]:
    """The `train` split, and the abstracts of `unlabelled` that this project has labels for."""
    texts = {record["pmid"]: record for record in read_jsonl("trials/unlabelled.jsonl.gz")}
    own = [texts[labels["pmid"]] | labels for labels in read_jsonl(str(LABELS / "trials.jsonl.gz"))]
    for record in own:
        # The labels hold no sentences, which belong to the publishers, only offsets into title and abstract.
        document = document_of(record)
        text = f"{document.title}\n{document.abstract}"
        for result in record["results"]:
            result["sentences"] = [text[start:end] for start, end in result["sentences"]]
    return read_jsonl("trials/train.jsonl.gz") + own


def invented_records() -> list[Record]:
    """Made-up abstracts that are dense in hard sentences. They are trained on, and never scored."""
    return read_jsonl(str(LABELS / "invented_trials.jsonl.gz"))
