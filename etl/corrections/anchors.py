"""Keep each correction tied to the words that it quotes, as articles are loaded again."""

import re
from difflib import SequenceMatcher
from hashlib import md5

from acres_db.etl.database import Connection
from acres_db.etl.rows import Row, any_of, fetch_dicts

SIDES = ("treatment", "comparator")
OFFSETS = tuple(f"{part}_{edge}" for part in ("sentence", *SIDES) for edge in ("start", "end"))

_TOKEN = re.compile(r"\d+(?:[.,·]\d+)*|\w+|\S")
_LEAST_SHARED = 0.6  # of a sentence's tokens, for it to count as reworded and not as gone

Extent = tuple[int, int]


def digest(text: str) -> str:
    return md5(text.encode(), usedforsecurity=False).hexdigest()


def relocate(connection: Connection) -> None:
    """Flag the corrections whose abstract has changed, and find their quotations in the new text."""
    article_ids = [row[0] for row in connection.execute("SELECT DISTINCT article_id FROM corrections").fetchall()]
    if not article_ids:
        return
    abstracts = dict(
        connection.execute(
            f"SELECT article_id, abstract FROM articles WHERE article_id IN {any_of(article_ids)}"
        ).fetchall()
    )
    abstracts |= _relink(connection, set(article_ids) - set(abstracts))
    for correction in fetch_dicts(connection, "SELECT * FROM corrections"):
        abstract = abstracts.get(correction["article_id"], "")
        changed = digest(abstract) != correction["abstract_md5"]
        if not changed and not correction["abstract_changed"]:
            continue
        update = {"abstract_changed": changed, **locate(correction, abstract)}
        if not update.items() <= correction.items():
            connection.execute(
                f"UPDATE corrections SET {', '.join(f'{name} = ?' for name in update)} WHERE correction_id = ?",
                [*update.values(), correction["correction_id"]],
            )


def locate(correction: Row, abstract: str) -> Row:
    """The OFFSETS of a correction's sentence and two figures in `abstract`; None for what is not there."""
    sentence = correction["sentence"]
    parts = {"sentence": (0, len(sentence))}
    for side in SIDES:
        if (at := correction[f"{side}_at"]) is not None:
            parts[side] = (at, at + len(correction[f"{side}_quote"]))
    offsets: Row = dict.fromkeys(OFFSETS)
    pairs = _align(sentence, abstract)
    for part, (start, end) in parts.items():
        if found := [new for old, new in pairs if start < old[1] and old[0] < end]:
            offsets |= {f"{part}_start": found[0][0], f"{part}_end": found[-1][1]}
    return offsets


def _align(sentence: str, abstract: str) -> list[tuple[Extent, Extent]]:
    """Pair the tokens of a sentence with those of its counterpart in the abstract, which may have been revised."""
    old = list(_TOKEN.finditer(sentence))
    if (shift := abstract.find(sentence)) >= 0:
        return [(token.span(), (token.start() + shift, token.end() + shift)) for token in old]
    new = list(_TOKEN.finditer(abstract))
    matcher = SequenceMatcher(None, _folded(old), _folded(new), autojunk=False)
    # Look only around the longest shared run, so that stray words elsewhere do not count.
    core = matcher.find_longest_match()
    slack = len(old) // 3
    new = new[max(0, core.b - core.a - slack) : core.b - core.a + len(old) + slack]
    matcher.set_seq2(_folded(new))
    if sum(block.size for block in matcher.get_matching_blocks()) < _LEAST_SHARED * len(old):
        return []
    pairs = []
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            pairs += [(a.span(), b.span()) for a, b in zip(old[old_start:old_end], new[new_start:new_end], strict=True)]
        elif tag == "replace" and old_start > 0 and old_end < len(old):
            extent = (new[new_start].start(), new[new_end - 1].end())
            pairs += [(token.span(), extent) for token in old[old_start:old_end]]
    return pairs


def _folded(tokens: list[re.Match[str]]) -> list[str]:
    return [token[0].lower().replace("·", ".") for token in tokens]


def _relink(connection: Connection, missing: set[int]) -> dict[int, str]:
    """Move corrections to an article that was deleted and has come back under another id; give its abstract."""
    if not missing:
        return {}
    moves = connection.execute(
        f"""
        WITH lost AS (SELECT DISTINCT article_id, pmid, doi FROM corrections WHERE article_id IN {any_of(missing)})
        SELECT a.article_id, lost.article_id FROM lost JOIN articles a ON a.pmid = lost.pmid
        UNION
        SELECT a.article_id, lost.article_id FROM lost JOIN articles a ON a.doi = lost.doi
        WHERE a.pmid IS NULL OR lost.pmid IS NULL
        """
    ).fetchall()
    for move in moves:
        connection.execute("UPDATE corrections SET article_id = ? WHERE article_id = ?", move)
    found = any_of(new for new, _ in moves)
    return dict(connection.execute(f"SELECT article_id, abstract FROM articles WHERE article_id IN {found}").fetchall())
