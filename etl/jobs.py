"""What workers are asked to do. The extractors are imported only by a process that runs them."""

from collections.abc import Iterable, Iterator, Mapping

from acres_db.article import Article
from acres_db.errors import AcresError
from acres_db.etl.load import RETRACTION_NOTICE_LINKS, Prepared
from acres_db.etl.planning import Item, Unwanted
from acres_db.etl.readers import Source, read_source

FILTERS = ("trials", "evidence")


def analyse_articles(articles: Mapping[int, Article]) -> list[Prepared]:
    from acres_db.etl.article_rows import prepare

    return prepare(articles)


def read_file(source: Source, only: str | None) -> tuple[list[Item], AcresError | None]:
    """A file's records, and the error that ended it early, if one did."""
    items: list[Item] = []
    try:
        for item in filtered(read_source(source), only):
            items.append(item)
    except AcresError as error:
        return items, error
    return items, None


def filtered(items: Iterable[Item], only: str | None) -> Iterator[Item]:
    for item in items:
        yield Unwanted(item) if only and isinstance(item, Article) and not _is_wanted(item, only) else item


def _is_wanted(article: Article, only: str) -> bool:
    from acres_db.evidence.design import classify_design
    from acres_db.text.document import Document

    if any(link.kind in RETRACTION_NOTICE_LINKS for link in article.links):
        return True
    design = classify_design(Document(article))
    return design.is_trial if only == "trials" else design.is_evidence
