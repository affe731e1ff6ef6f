"""Decide, in file order, what a batch of records does to the stored articles."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from acres_db.article import Article
from acres_db.etl.database import Connection
from acres_db.etl.keys import new_article_id, title_key
from acres_db.etl.merging import FROM_PUBMED, merge, overlap, same_by_doi, same_by_title
from acres_db.etl.readers import Deletion, Rejected
from acres_db.etl.rows import any_of
from acres_db.etl.stored import stored_articles
from acres_db.etl.tally import Tally


@dataclass(frozen=True, slots=True)
class Unwanted:
    """A record that --only filters out. It still revises an article that is already stored."""

    article: Article


Item = Article | Unwanted | Deletion | Rejected


@dataclass(frozen=True)
class Plan:
    write: dict[int, Article] = field(default_factory=dict)
    remove: frozenset[int] = frozenset()  # stored articles that are deleted or written anew


def plan_batch(connection: Connection, items: Sequence[Item], unwritten: Plan, tally: Tally) -> Plan:
    """`unwritten` is the plan for the batch before, which is still being analysed."""
    stored = stored_articles(connection, _candidates(connection, items))
    before = {key: article for key, article in stored.items() if key not in unwritten.remove} | unwritten.write
    catalog = _Catalog(before, tally)
    for item in items:
        if isinstance(item, Deletion):
            catalog.delete(item)
            continue
        tally.read += 1
        if isinstance(item, Rejected):
            tally.rejected.append(item)
        elif isinstance(item, Unwanted):
            catalog.add(item.article, wanted=False)
        else:
            catalog.add(item, wanted=True)
    after = catalog.articles
    return Plan(
        {key: article for key, article in after.items() if before.get(key) != article},
        frozenset(key for key, article in before.items() if after.get(key) != article),
    )


def _candidates(connection: Connection, items: Sequence[Item]) -> set[int]:
    """The stored articles that may be copies of these records, or that hold a key that one of them would take."""
    articles = [item.article if isinstance(item, Unwanted) else item for item in items]
    pmids = [item.pmid for item in articles if isinstance(item, Article | Deletion) and item.pmid is not None]
    found = connection.execute(f"SELECT article_id FROM articles WHERE pmid IN {any_of(pmids)}").fetchall()
    records = [item for item in articles if isinstance(item, Article)]
    among = "true" if any(record.pmid is None for record in records) else "pmid IS NULL"
    if connection.execute(f"SELECT 1 FROM articles WHERE {among} LIMIT 1").fetchall():
        found += connection.execute(
            f"""SELECT article_id FROM articles WHERE {among} AND (
                doi IN (SELECT unnest(?::VARCHAR[]))
                OR title_key IN {any_of(filter(None, map(title_key, records)))}
                OR article_id IN {any_of(map(new_article_id, records))})""",
            [[record.doi for record in records if record.doi]],
        ).fetchall()
    return {article_id for (article_id,) in found}


class _Catalog:
    """Articles by key, found by PMID, then DOI, then title and year."""

    def __init__(self, articles: dict[int, Article], tally: Tally) -> None:
        self.articles: dict[int, Article] = {}
        self._tally = tally
        self._index: dict[tuple[str, object], set[int]] = defaultdict(set)
        for key, article in articles.items():
            self._put(key, article)

    def add(self, record: Article, wanted: bool) -> None:
        tally, copies = self._tally, self._copies(record)
        if not copies and not wanted:
            tally.filtered += 1
            return
        if copies:
            key, before = copies[0], self.articles[copies[0]]
            article = merge(before, record)
            for duplicate in copies[1:]:
                article = merge(self.articles.pop(duplicate), article)
            if article != before:
                tally.replaced += 1
            elif record == before:
                tally.unchanged += 1
            else:
                tally.kept += 1
        else:
            key, article = new_article_id(record), record
            while key in self.articles:
                key += 1
            tally.stored += 1
        if article is not self.articles.get(key):
            self._put(key, article)
        if not article.sections:
            tally.without_abstract += 1
            tally.fetchable += article.pmid is not None and article.format not in FROM_PUBMED

    def delete(self, deletion: Deletion) -> None:
        keys = [key for key, found in self._under("pmid", deletion.pmid) if found.version <= deletion.version]
        for key in keys:
            del self.articles[key]
        self._tally.deleted += len(keys)
        self._tally.deletions_ignored += not keys

    def _copies(self, record: Article) -> list[int]:
        """The article that the record is a copy of, then any others that it shows to be the same article."""
        same_pmid = [key for key, _ in self._under("pmid", record.pmid)]
        by_doi = [(key, found) for key, found in self._under("doi", record.doi) if same_by_doi(found, record)]
        titled = [pair for pair in self._under("title", title_key(record)) if record.pmid is None or not pair[1].pmid]
        by_title = [(key, found) for key, found in titled if same_by_title(found, record)]
        if record.pmid is None:
            return _closest(by_doi or by_title, record)
        # Two different PMIDs are never one article.
        return same_pmid + _closest([pair for pair in by_doi if pair[1].pmid is None] or by_title, record)

    def _under(self, kind: str, value: object) -> list[tuple[int, Article]]:
        keys = self._index.get((kind, value), ()) if value is not None else ()
        return [(key, self.articles[key]) for key in sorted(keys) if key in self.articles]

    def _put(self, key: int, article: Article) -> None:
        self.articles[key] = article
        for entry in (("pmid", article.pmid), ("doi", article.doi), ("title", title_key(article))):
            self._index[entry].add(key)


def _closest(candidates: Iterable[tuple[int, Article]], record: Article) -> list[int]:
    def likeness(candidate: tuple[int, Article]) -> tuple[bool, float, float]:
        found = candidate[1]
        return found == record, overlap(found.title, record.title), overlap(found.abstract, record.abstract)

    return [key for key, _ in sorted(candidates, key=likeness, reverse=True)[:1]]
