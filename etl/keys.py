"""Keys that depend on the record alone, so that loading it again, or on another machine, gives the same rows."""

import re
import unicodedata
from hashlib import blake2b

from acres_db.article import Article

ROWS_PER_ARTICLE = 1000  # a child row's key is article_id * 1000 + its position
_FIRST_HASHED_ID = 10**12  # above any PMID; every key stays under 2**53, so that JavaScript reads it exactly
_HASHED_IDS = 8 * 10**12
_SHORTEST_DISTINCTIVE_TITLE = 4
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def stable_hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def plain_words(text: str) -> list[str]:
    """Without the case, accents and punctuation in which databases differ."""
    return _WORD.findall((text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold())


def title_key(article: Article) -> int | None:
    """A title such as "Reply" needs its author, or else its text, to tell it from others."""
    words = plain_words(article.title)
    if len(words) < _SHORTEST_DISTINCTIVE_TITLE:
        words += plain_words(article.authors[0])[:1] if words and article.authors else plain_words(article.abstract)
    return stable_hash("".join(words)) if words else None


def new_article_id(article: Article) -> int:
    if article.pmid is not None and article.pmid < _FIRST_HASHED_ID:
        return article.pmid
    identity = (article.pmid, article.doi, article.title, article.year, article.authors[:1], article.abstract)
    return _FIRST_HASHED_ID + stable_hash(repr(identity)) % _HASHED_IDS
