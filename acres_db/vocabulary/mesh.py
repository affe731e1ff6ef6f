"""Look up MeSH 2024 (courtesy of the U.S. National Library of Medicine) by any entry term.

The file is one sorted line a term, "key, name, kind", searched by bisection, so that loading builds nothing. The name
is empty where it equals the key.
"""

from bisect import bisect_left
from functools import cache, lru_cache

from acres_db.vocabulary.files import read_lines


@cache
def _lines() -> list[str]:
    return read_lines("mesh.tsv.gz")


@lru_cache(maxsize=50_000)
def look_up(key: str) -> tuple[str, str] | None:
    """The name and kind of the descriptor that has this entry term."""
    line = _first_from(f"{key}\t")
    if not line.startswith(f"{key}\t"):
        return None
    _, name, kind = line.split("\t")
    return name or key, kind


@lru_cache(maxsize=50_000)
def begins_term(key: str) -> bool:
    return _first_from(f"{key} ").startswith(f"{key} ")


def entry_terms(name: str) -> list[str]:
    return _keys_by_name().get(name, [])


def drug_names() -> list[str]:
    return [line.partition("\t")[0] for line in _lines() if line.endswith("\t\tdrug")]


@cache
def _keys_by_name() -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for line in _lines():
        key, name, _ = line.split("\t")
        keys.setdefault(name, []).append(key)
    return keys


def _first_from(prefix: str) -> str:
    lines = _lines()
    at = bisect_left(lines, prefix)
    return lines[at] if at < len(lines) else ""
