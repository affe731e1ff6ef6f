"""Stored articles, as the records that they were loaded from."""

from collections import defaultdict
from collections.abc import Iterable

from acres_db.article import Article, Link, Section
from acres_db.etl.database import Connection
from acres_db.etl.rows import any_of_many, fetch_dicts

RECORD_COLUMNS = tuple(name for name in Article.__dataclass_fields__ if name not in ("sections", "links"))


def stored_articles(connection: Connection, article_ids: Iterable[int]) -> dict[int, Article]:
    if not (ids := list(article_ids)):
        return {}
    wanted = f"article_id IN {any_of_many(ids)}"
    links = defaultdict(list)
    sql = f"SELECT article_id, kind, pmid FROM article_links WHERE {wanted} ORDER BY position"
    for article_id, kind, pmid in connection.execute(sql).fetchall():
        links[article_id].append(Link(kind, pmid))
    articles = {}
    sql = f"SELECT article_id, abstract, sections, {', '.join(RECORD_COLUMNS)} FROM articles WHERE {wanted}"
    for row in fetch_dicts(connection, sql):
        article_id, abstract = row.pop("article_id"), row.pop("abstract")
        row["sections"] = [Section(s["label"], abstract[s["start_offset"] : s["end_offset"]]) for s in row["sections"]]
        row["links"] = links[article_id]
        for name, value in row.items():
            if isinstance(value, list):
                row[name] = tuple(value)
        articles[article_id] = Article(**row)
    return dict(sorted(articles.items()))
