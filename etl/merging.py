"""Whether two records are copies of one article, and what to keep of them."""

from dataclasses import fields, replace

from acres_db.article import FORMATS, Article
from acres_db.etl.keys import plain_words
from acres_db.linking import registrations

FROM_PUBMED = ("nbib", "pubmed-xml")
_RETRACTED = "Retracted Publication"
_ALIKE = 0.5
_NEARLY_EQUAL = 0.8
_CUT_SHORT = 0.9


def same_by_doi(one: Article, other: Article) -> bool:
    """A DOI settles it, except that all the abstracts of a conference may share one."""
    if plain_words(one.title) == plain_words(other.title):
        return True
    if one.abstract and other.abstract:
        # Trials in one disease share half their words, so the text must be all but the same.
        shorter, longer = sorted((one.abstract, other.abstract), key=len)
        return _nearly_equal(shorter, longer) or _is_excerpt(shorter, longer)
    if not one.title or not other.title or _nearly_equal(one.title, other.title):
        return True
    same_author = bool(one.authors and other.authors) and _surname(one) == _surname(other)
    return overlap(one.title, other.title) >= (_ALIKE if same_author else 1)


def same_by_title(one: Article, other: Article) -> bool:
    """For records with the same title key."""
    if (one.doi and other.doi and one.doi != other.doi) or _unlike(one.abstract, other.abstract):
        return False
    if _registered_apart(one, other):
        return False
    return one.year == other.year or (None in (one.year, other.year) and bool(one.abstract and other.abstract))


def merge(stored: Article, new: Article) -> Article:
    """The better copy, with its gaps filled from the other. A retraction is never forgotten."""
    if new == stored:
        return stored
    best, other = (new, stored) if _supersedes(new, stored) else (stored, new)
    gaps = {field.name: getattr(other, field.name) for field in fields(best) if not getattr(best, field.name)}
    if best.format not in FROM_PUBMED and _is_excerpt(best.abstract, other.abstract):
        gaps["sections"] = other.sections
    gaps["copyright"] = other.copyright if gaps.get("sections") else best.copyright
    merged = replace(best, **gaps)
    links = tuple(link for link in other.links if link.kind.startswith("Retract") and link not in merged.links)
    merged = replace(merged, links=merged.links + links)
    if other.retracted and not merged.retracted:
        merged = replace(merged, publication_types=(*merged.publication_types, _RETRACTED))
    return merged


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's words that the longer one has too."""
    first, second = set(plain_words(one)), set(plain_words(other))
    return len(first & second) / min(len(first), len(second)) if first and second else 0.0


def _supersedes(new: Article, stored: Article) -> bool:
    if new.format in FROM_PUBMED and stored.format in FROM_PUBMED:
        # Only XML states the version.
        if new.format == stored.format and new.version != stored.version:
            return new.version > stored.version
        if new.revised and stored.revised and new.revised != stored.revised:
            return new.revised > stored.revised
        # A record that another program has rebuilt as XML lacks NLM's date, and much else.
        dated, undated = (new, stored) if new.revised else (stored, new)
        if dated.revised and not undated.revised and _fields_filled(dated) > _fields_filled(undated) + 1:
            return dated is new
    elif new.format == stored.format:  # RIS from Embase and RIS from Zotero are not equally rich
        return _fields_filled(new) >= _fields_filled(stored)
    return FORMATS.index(new.format) >= FORMATS.index(stored.format)


def _fields_filled(article: Article) -> int:
    return sum(bool(getattr(article, field.name)) for field in fields(article))


def _surname(article: Article) -> list[str]:
    return plain_words(article.authors[0])[:1]


def _nearly_equal(one: str, other: str) -> bool:
    first, second = set(plain_words(one)), set(plain_words(other))
    return len(first & second) >= _NEARLY_EQUAL * len(first | second)


def _registered_apart(one: Article, other: Article) -> bool:
    """A team may register several trials under one title."""
    in_one_registry = registrations(one.registry_ids).keys() & registrations(other.registry_ids).keys()
    return bool(in_one_registry) and set(one.registry_ids).isdisjoint(other.registry_ids)


def _unlike(one: str, other: str) -> bool:
    return bool(one and other) and one != other and overlap(one, other) < _ALIKE


def _is_excerpt(text: str, whole: str) -> bool:
    return len(text) < _CUT_SHORT * len(whole) and overlap(text, whole) >= _CUT_SHORT
