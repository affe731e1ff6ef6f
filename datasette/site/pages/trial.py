"""The page of one article: its results, each beside the words that it came from."""

import json
import re
from collections.abc import Iterator

from datasette import NotFound, Response
from datasette.app import Datasette
from datasette.utils.asgi import Request
from markupsafe import Markup

from .charts import Hundred
from .highlighting import Mark, highlighted, passages
from .snapshot import Row, fetch, fetch_one, page

_SIDES = ("treatment", "comparator")
_INLINE_HEADING = re.compile(r"(?:^|(?<=[.)] ))[A-Z]{3}[A-Z ,/&]{1,40}:(?= [A-Z\d])")
_PARTS = {
    "results": """SELECT c.*, fix.reviewer, fix.reviewed_at, fix.note, fix.carried_from, fix.result_key
        FROM comparisons c LEFT JOIN corrections fix USING (correction_id) WHERE c.article_id = :article_id
        ORDER BY NOT c.trusted, c.subgroup IS NOT NULL, NOT c.is_primary,
            c.sentence_start, c.treatment_start, c.comparator_start""",
    "rejected": "SELECT * FROM corrections WHERE article_id = :article_id AND action = 'reject'",
    "reports": "SELECT * FROM trial_reports WHERE article_id = :article_id",
    "conditions": "SELECT * FROM conditions WHERE article_id = :article_id",
    "groups": 'SELECT * FROM "groups" WHERE article_id = :article_id',
    "outcomes": "SELECT * FROM outcomes WHERE article_id = :article_id",
    "ages": "SELECT * FROM ages WHERE article_id = :article_id",
    "effects": """SELECT r.*, e.start_offset, e.end_offset,
            s.start_offset AS sentence_start, s.end_offset AS sentence_end,
            EXISTS (SELECT 1 FROM contrasts k WHERE k.result_id = r.result_id) AS has_figures
        FROM reported_effects r JOIN effects e USING (effect_id) JOIN results s ON s.result_id = r.result_id
        WHERE r.article_id = :article_id""",
    "notices": "SELECT kind, pmid FROM article_links WHERE article_id = :article_id ORDER BY position",
    "other_reports": """SELECT article_id, title, year FROM articles
        WHERE study_id = :study_id AND article_id <> :article_id ORDER BY year, article_id""",
    "questions": """SELECT question_id, question FROM questions WHERE question_id IN (
        SELECT question_id FROM question_articles WHERE article_id = :article_id AND included)""",
}


async def trial_page(datasette: Datasette, request: Request) -> Response:
    return await page(datasette, request, "trial.html", **await load_trial(datasette, int(request.url_vars["article"])))


async def load_trial(datasette: Datasette, number: int) -> Row:
    """`number` is an article_id or a PMID."""
    article = await fetch_one(datasette, "SELECT * FROM articles WHERE article_id = :n OR pmid = :n", {"n": number})
    if article is None:
        raise NotFound(f"Article {number} is not in this database.")
    trial: Row = {name: await fetch(datasette, sql, article) for name, sql in _PARTS.items()}
    trial |= {"article": article, "report": next(iter(trial["reports"]), None)}
    quoting = [row for row in (*trial["results"], *trial["effects"]) if row["sentence_start"] is not None]
    quoted = passages((row["sentence_start"], row["sentence_end"]) for row in quoting) if article["abstract"] else []
    for row in quoting:
        row["anchor"] = next((f"at-{start}" for start, end in quoted if start <= row["sentence_start"] < end), None)
    for result in trial["results"]:
        result |= {"quotation": quotation(result), "hundred": Hundred.of(result)}
    trial["abstract"] = highlighted(article["abstract"], _marks(trial), quoted)
    return trial


def quotation(result: Row) -> Markup:
    """A result's sentence, with its two figures marked."""
    shift = result["sentence_start"]
    sides = [] if shift is None or result["abstract_changed"] else _SIDES
    figures = [(result[f"{side}_start"], result[f"{side}_end"]) for side in sides]
    return highlighted(result["sentence"], [(a - shift, b - shift, "figure") for a, b in figures if a is not None])


def _marks(trial: Row) -> Iterator[Mark]:
    def spans(rows: list[Row], kind: str, start: str = "start_offset", end: str = "end_offset") -> Iterator[Mark]:
        return ((row[start], row[end], kind) for row in rows if row[start] is not None and not row.get("in_title"))

    for section in json.loads(trial["article"]["sections"]):
        if section["label"]:
            yield section["start_offset"] - len(section["label"]) - len(": "), section["start_offset"] - 1, "label"
    yield from ((*heading.span(), "label") for heading in _INLINE_HEADING.finditer(trial["article"]["abstract"]))
    for kind in ("condition", "group", "outcome"):
        yield from spans(trial[f"{kind}s"], kind)
    for report in trial["reports"]:
        yield from ((one["start"], one["end"], one["kind"]) for one in json.loads(report["mentions"] or "[]"))
        if not report["randomized_in_title"]:
            yield from spans([report], "figure", "randomized_start", "randomized_end")
    yield from spans(trial["effects"], "figure")
    yield from spans(trial["groups"], "figure", "size_start", "size_end")
    for side in _SIDES:
        yield from spans(trial["results"], "figure", f"{side}_start", f"{side}_end")
