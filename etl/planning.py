"""Decide, in file order, what a batch of records does to the stored articles."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from acres_db.article import Article
from acres_db.etl.database import Connection
from acres_db.etl.keys import new_article_id, title_key
from acres_db.etl.merging import FROM_PUBMED, merge, overlap, same_by_doi, same_by_title
from acres_db.etl.readers import Deletion, Rejected
from acres_db.etl.rows import any_of_many
from acres_db.etl.stored import stored_articles
from acres_db.etl.tally import Tally

_MOST_WAITING = 2_000


@dataclass(frozen=True, slots=True)
class Unwanted:
    """A record that --only filters out. It still revises an article that is already stored."""

    article: Article


Item = Article | Unwanted | Deletion | Rejected


@dataclass(frozen=True)
class Plan:
    write: dict[int, Article] = field(default_factory=dict)
    remove: frozenset[int] = frozenset()  # stored articles that are deleted or written anew


class Planner:
    """Plans one batch after another. Each plan is taken to be unwritten while the next is made.

    Revisions of stored articles wait for the end of the run, since a later copy may undo them: two exports that spell
    one record differently would otherwise replace each other every time that they were loaded.
    """

    def __init__(self, connection: Connection, tally: Tally) -> None:
        self._connection, self._tally = connection, tally
        self._unwritten = Plan()
        self._waiting: dict[int, tuple[Article, Article]] = {}  # as stored, and as revised
        self._replacements: Counter[int] = Counter()  # records not yet in the tally, by the article they changed

    def plan(self, items: Sequence[Item], last: bool = False) -> Plan:
        stored = stored_articles(self._connection, _candidates(self._connection, items))
        before = {key: article for key, article in stored.items() if key not in self._unwritten.remove}
        before |= self._unwritten.write | {key: old for key, (old, _) in self._waiting.items()}
        revised = {key: new for key, (_, new) in self._waiting.items()}
        catalog = _Catalog(before | revised, self._tally, self._replacements)
        for item in items:
            catalog.apply(item)
        changed = {key: article for key, article in catalog.articles.items() if before.get(key) != article}
        # An article that took in a stored duplicate must be written as that one is removed.
        waiting = changed.keys() & before.keys() - catalog.joined
        if last or len(waiting) > _MOST_WAITING:
            waiting = set()
        self._waiting = {key: (before[key], changed.pop(key)) for key in sorted(waiting)}
        remove = frozenset(key for key in before if key in changed or key not in catalog.articles)
        for key in self._replacements.keys() - waiting:
            if key in before and key not in remove:
                self._tally.unchanged += self._replacements.pop(key)
            else:
                self._tally.replaced += self._replacements.pop(key)
        self._unwritten = Plan(changed, remove)
        return self._unwritten


def _candidates(connection: Connection, items: Sequence[Item]) -> set[int]:
    """The stored articles that may be copies of these records, or that hold a key that one of them would take."""
    articles = [item.article if isinstance(item, Unwanted) else item for item in items]
    pmids = [item.pmid for item in articles if isinstance(item, Article | Deletion) and item.pmid is not None]
    found = connection.execute(f"SELECT article_id FROM articles WHERE pmid IN {any_of_many(pmids)}").fetchall()
    records = [item for item in articles if isinstance(item, Article)]
    among = "true" if any(record.pmid is None for record in records) else "pmid IS NULL"
    if connection.execute(f"SELECT 1 FROM articles WHERE {among} LIMIT 1").fetchall():
        found += connection.execute(
            f"""SELECT article_id FROM articles WHERE {among} AND (
                doi IN (SELECT unnest(?::VARCHAR[]))
                OR title_key IN {any_of_many(filter(None, map(title_key, records)))}
                OR article_id IN {any_of_many(map(new_article_id, records))})""",
            [[record.doi for record in records if record.doi]],
        ).fetchall()
    return {article_id for (article_id,) in found}


class _Catalog:
    """Articles by key, found by PMID, then DOI, then title and year."""

    def __init__(self, articles: dict[int, Article], tally: Tally, replacements: Counter[int]) -> None:
        self.articles: dict[int, Article] = {}
        self.joined: set[int] = set()  # articles that a duplicate was merged into
        self._tally, self._replacements = tally, replacements
        self._index: dict[tuple[str, object], set[int]] = defaultdict(set)
        for key, article in articles.items():
            self._put(key, article)

    def apply(self, item: Item) -> None:
        if isinstance(item, Deletion):
            return self._delete(item)
        self._tally.read += 1
        if isinstance(item, Rejected):
            self._tally.rejected.append(item)
        elif isinstance(item, Unwanted):
            self._add(item.article, wanted=False)
        else:
            self._add(item, wanted=True)

    def _add(self, record: Article, wanted: bool) -> None:
        tally, copies = self._tally, self._copies(record)
        if not copies and not wanted:
            tally.filtered += 1
            return
        if copies:
            key, before = copies[0], self.articles[copies[0]]
            article = merge(before, record)
            for duplicate in copies[1:]:
                article = merge(self.articles.pop(duplicate), article)
                self.joined.add(key)
            if article != before:
                self._replacements[key] += 1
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

    def _delete(self, deletion: Deletion) -> None:
        keys = [key for key, found in self._under("pmid", deletion.pmid) if found.version <= deletion.version]
        for key in keys:
            del self.articles[key]
        self._tally.deleted += len(keys)
        self._tally.deletions_ignored += not keys

    def _copies(self, record: Article) -> list[int]:
        """The article that the record is a copy of, then any others that it shows to be the same article."""
        same_pmid = [key for key, _ in self._under("pmid", record.pmid)]
        for kind, value, same in (("doi", record.doi, same_by_doi), ("title", title_key(record), same_by_title)):
            # Two different PMIDs are never one article.
            others = [pair for pair in self._under(kind, value) if None in (record.pmid, pair[1].pmid)]
            if alike := [(key, found) for key, found in others if same(found, record)]:
                return [*same_pmid, _closest(alike, record)]
        return same_pmid

    def _under(self, kind: str, value: object) -> list[tuple[int, Article]]:
        keys = self._index.get((kind, value), ()) if value is not None else ()
        return [(key, self.articles[key]) for key in sorted(keys) if key in self.articles]

    def _put(self, key: int, article: Article) -> None:
        self.articles[key] = article
        for entry in (("pmid", article.pmid), ("doi", article.doi), ("title", title_key(article))):
            self._index[entry].add(key)


def _closest(candidates: Sequence[tuple[int, Article]], record: Article) -> int:
    def likeness(candidate: tuple[int, Article]) -> tuple[bool, float, float]:
        found = candidate[1]
        return found == record, overlap(found.title, record.title), overlap(found.abstract, record.abstract)

    key, _ = max(candidates, key=likeness) if len(candidates) > 1 else candidates[0]
    return key
