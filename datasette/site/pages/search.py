"""The home page, and its ranked search."""

import re

from datasette import Response
from datasette.app import Datasette
from datasette.utils.asgi import Request

from .snapshot import Row, config, fetch, fetch_one, is_on, page, page_number, whole_number

PAGE_SIZE = 20
_MOST_WORDS = 30
_LONGEST_SYNONYM = 4  # in words
_QUESTIONS_AT_HOME = 6
_CONDITIONS_AT_HOME = 5
_TERM = re.compile(r'"([^"]+)"|([^\W_]+(?:[-./\'][^\W_]+)*)')
_STOP_WORD = re.compile(
    "a|an|and|are|as|at|be|by|can|do|does|for|from|how|in|is|it|of|on|or|should|than|that|the|to|versus|vs|what|when"
    "|which|who|with"
)

# The title counts most, then the names that were extracted. An article with numbers to show is moved up.
_RANKED = """
    SELECT rowid AS article_id FROM articles_fts WHERE articles_fts MATCH :match {only}
    ORDER BY bm25(articles_fts, 6, 4, 1, 1, 0.25)
        * (1 + coalesce((SELECT 0.3 + 0.3 * max(trusted) FROM comparisons WHERE article_id = articles_fts.rowid), 0))
    LIMIT :limit OFFSET :offset
"""
_COUNT = "SELECT count(*) AS hits FROM articles_fts WHERE articles_fts MATCH :match {only}"
_WITH_RESULTS = "AND EXISTS (SELECT 1 FROM comparisons WHERE article_id = articles_fts.rowid)"
_HIT = """
    SELECT article_id, pmid, title, authors, journal, year, volume, issue, pages, design, participants, retracted,
        acronym, (SELECT count(*) FROM comparisons WHERE article_id = :article_id) AS results
    FROM articles WHERE article_id = :article_id
"""
_MAIN_RESULT = """
    SELECT * FROM comparisons WHERE article_id = :article_id AND trusted AND subgroup IS NULL AND NOT retracted
    ORDER BY NOT is_primary, sentence_start, treatment_start LIMIT 1
"""
_COMMON_CONDITIONS = """
    SELECT conditions AS name FROM comparisons
    WHERE hidden_because IS NULL AND nnt IS NOT NULL AND conditions NOT LIKE '%;%'
    GROUP BY conditions ORDER BY count(*) DESC, conditions LIMIT 20
"""


async def home_page(datasette: Datasette, request: Request) -> Response:
    common = [row["name"] for row in await fetch(datasette, _COMMON_CONDITIONS)]
    broadest = [name for name in common if not any(other in name for other in common if other != name)]
    return await page(
        datasette,
        request,
        "home.html",
        questions=await fetch(
            datasette, "SELECT * FROM questions ORDER BY answered_at DESC LIMIT ?", [_QUESTIONS_AT_HOME]
        ),
        conditions=broadest[:_CONDITIONS_AT_HOME],
    )


async def search_page(datasette: Datasette, request: Request) -> Response:
    words = request.args.get("q", "").strip()
    pmid = whole_number(re.sub(r"(?i)^pmid:?", "", words))
    if article := await fetch_one(datasette, "SELECT article_id FROM articles WHERE pmid = ?", [pmid]):
        return Response.redirect(datasette.urls.path(f"/trial/{article['article_id']}"))
    only = _WITH_RESULTS if is_on(request, "results") else ""
    terms = await _terms(datasette, words)
    total, match, all_words = 0, "", True
    for joiner in (" AND ", " OR ")[: len(terms)]:
        match, all_words = joiner.join(terms), joiner == " AND "
        if total := (await fetch(datasette, _COUNT.format(only=only), {"match": match}))[0]["hits"]:
            break
    number = page_number(request)
    window = {"match": match, "limit": PAGE_SIZE, "offset": (number - 1) * PAGE_SIZE}
    hits: list[Row] = []
    for found in await fetch(datasette, _RANKED.format(only=only), window) if total else []:
        [hit] = await fetch(datasette, _HIT, found)
        hits.append(hit | {"main_result": await fetch_one(datasette, _MAIN_RESULT, found)})
    paging = {"number": number, "size": PAGE_SIZE, "total": total}
    return await page(datasette, request, "search.html", words=words, hits=hits, all_words=all_words, paging=paging)


async def _terms(datasette: Datasette, words: str) -> list[str]:
    """One FTS5 expression for each word or known phrase: "heart attack" also finds myocardial infarction."""
    typed = [quoted or word for quoted, word in _TERM.findall(words.replace("\0", " "))][:_MOST_WORDS]
    terms = []
    while typed:
        for length in range(min(_LONGEST_SYNONYM, len(typed)), 0, -1):
            phrase = " ".join(typed[:length])
            if _STOP_WORD.fullmatch(phrase.lower()) and phrase != "A":  # as in vitamin A
                break
            names = await fetch(datasette, config(datasette)["sql"]["synonyms"], {"phrase": phrase})
            if names or length == 1:
                spellings = [phrase, *(row["name"].strip() for row in names)]
                terms.append("(" + " OR ".join('"{}"'.format(text.replace('"', " ")) for text in spellings) + ")")
                break
        del typed[:length]
    return terms
