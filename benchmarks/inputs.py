"""The benchmarks' inputs, made from ../shared/data."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from acres_db.article import Article
from acres_db.etl.database import open_database
from acres_db.etl.keys import ROWS_PER_ARTICLE
from acres_db.etl.load import ARTICLE_TABLES
from acres_db.etl.ranking import refresh_cache
from training.data import DATA, article_of, read_jsonl

BULK = DATA / "bulk"
PMID_STEP = 50_000_000  # above every real PMID
_CHILD_KEYS = ("condition_id", "group_id", "outcome_id", "result_id", "measurement_id", "contrast_id", "effect_id")


def trial_abstracts() -> Iterator[Article]:
    for name in ("train", "unlabelled"):
        yield from map(article_of, read_jsonl(f"trials/{name}.jsonl.gz"))


def renumbered(articles: Iterable[Article], copy: int) -> Iterator[Article]:
    return (replace(article, pmid=article.pmid + copy * PMID_STEP) for article in articles if article.pmid)


def write_xml(path: Path, articles: Iterable[Article]) -> Path:
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        file.write("<PubmedArticleSet>\n")
        file.writelines(map(_record, articles))
        file.write("</PubmedArticleSet>\n")
    return path


def multiply(source: Path, target: Path, copies: Iterable[int]) -> None:
    """Copy every stored row under new PMIDs: the rows that an ingest would write, without the time to extract them.

    Each copy's trials are studies of their own, as they would be in a real database of this size.
    """
    with open_database(target, create=True) as connection:
        connection.execute(f"ATTACH '{source}' AS source (READ_ONLY)")
        connection.execute("INSERT INTO synonyms FROM source.synonyms")
        for copy in copies:
            for table in ARTICLE_TABLES:
                columns = ", ".join(_copied(column, copy) for column in connection.table(table).columns)
                connection.execute(f"INSERT INTO {table} SELECT {columns} FROM source.{table}")
        connection.execute("UPDATE acres_meta SET loaded_at = now()")
        connection.execute("DETACH source")
        refresh_cache(connection)


def _copied(column: str, copy: int) -> str:
    if column in ("article_id", "study_id", "pmid", "groups_key"):
        return f"{column} + {copy * PMID_STEP}"
    if column.endswith(_CHILD_KEYS):
        return f"{column} + {copy * PMID_STEP * ROWS_PER_ARTICLE}"
    if column == "participants":  # reports are also linked by an unusual total
        return f"participants + {10 * copy}"
    if copy and column == "registry_ids":
        return f"[number || '{copy}' FOR number IN registry_ids]"
    return f"acronym || '-{copy}'" if copy and column == "acronym" else f'"{column}"'


def _record(article: Article) -> str:
    sections = "".join(
        f"<AbstractText Label={quoteattr(section.label or '')}>{escape(section.text)}</AbstractText>"
        for section in article.sections
    )
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{article.pmid}</PMID><Article>"
        f"<ArticleTitle>{escape(article.title)}</ArticleTitle><Abstract>{sections}</Abstract>"
        "</Article></MedlineCitation></PubmedArticle>\n"
    )
