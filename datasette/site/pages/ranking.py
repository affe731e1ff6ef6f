"""Rank by NNT or NNH. What is hidden by default is decided by the view, as it is for the named queries."""

from collections import Counter

from datasette import Response
from datasette.app import Datasette
from datasette.utils.asgi import Request

from .charts import Axis
from .downloads import download
from .formatting import label
from .snapshot import PAGE_SIZE, Row, config, fetch, is_on, page, page_number, whole_number

_FACET_SIZE = 8
_WORDS = ("condition", "treatment", "outcome")
_NUMBERS = {"year_from": "year >= :year_from", "year_to": "year <= :year_to", "size": "participants >= :size"}
_EXACT = {
    "design": "design = :design",
    "condition_is": "instr('; ' || conditions || '; ', '; ' || :condition_is || '; ')",
    "treatment_is": "treatment_agents = :treatment_is",
    "outcome_is": "outcome_name = :outcome_is",
}
_FACETS = {"condition": "conditions", "treatment": "treatment_agents", "outcome": "outcome_name"}
_DOWNLOADED = (
    "nnt, nnh, nnt_interval, treatment, comparator, outcome, timepoint, conditions, subgroup, treatment_events, "
    "treatment_total, treatment_risk, comparator_events, comparator_total, comparator_risk, arr, arr_low, arr_high, "
    "interval_approximate, significant, confidence, hidden_because, participants, year, pmid, article_id, sentence"
)
# Only a reviewer can give a result to an article of another design.
_DESIGNS = "SELECT 'randomized trial' AS design UNION SELECT design FROM comparisons WHERE review > ''"


async def ranking_page(datasette: Datasette, request: Request) -> Response:
    measure = "nnh" if request.args.get("by") == "nnh" else "nnt"
    tests, values, problems = _filters(datasette, request)
    matching = " AND ".join([f"FROM comparisons WHERE {measure} IS NOT NULL", *tests])
    everything = is_on(request, "all")
    shown = matching if everything else f"{matching} AND hidden_because IS NULL"
    order = f"ORDER BY {measure}, abs(arr) DESC, comparison_id"
    if extension := request.url_vars.get("extension"):
        sql = f"SELECT {_DOWNLOADED} {shown} {order}"
        return await download(datasette, f"rank_by_{measure}", extension, sql, values)

    counts = await fetch(
        datasette, f"SELECT hidden_because, count(*) AS n {matching} GROUP BY 1 ORDER BY 2 DESC", values
    )
    hidden = {row["hidden_because"]: row["n"] for row in counts}
    total = hidden.pop(None, 0) + (sum(hidden.values()) if everything else 0)
    number = page_number(request)
    window = f"SELECT comparison_id {shown} {order} LIMIT {PAGE_SIZE} OFFSET {(number - 1) * PAGE_SIZE}"
    results = await fetch(
        datasette,
        f"""SELECT c.*, a.acronym FROM comparisons c JOIN articles a USING (article_id)
        WHERE comparison_id IN ({window}) {order}""",
        values,
    )
    return await page(
        datasette,
        request,
        "ranking.html",
        measure=measure,
        results=results,
        axis=Axis.of(results),
        hidden=hidden,
        everything=everything,
        problems=problems,
        facets={name: await _facet(datasette, column, shown, values) for name, column in _FACETS.items()},
        designs=await fetch(datasette, _DESIGNS),
        paging={"number": number, "size": PAGE_SIZE, "total": total},
    )


def _filters(datasette: Datasette, request: Request) -> tuple[list[str], Row, list[str]]:
    """The conditions in SQL, their values, and what was wrong with the request."""
    known = {name: config(datasette)["sql"][name] for name in _WORDS} | _NUMBERS | _EXACT
    values: Row = {name: text for name in known if (text := request.args.get(name, "").strip())}
    problems = []
    for name in [name for name in _NUMBERS if name in values]:
        typed, values[name] = values[name], whole_number(values[name])
        if values[name] is None:
            problems.append(f"{label(name)} must be a whole number, not “{typed}”.")
    tests = [f"({known[name]})" for name in values]
    if is_on(request, "patient_oriented"):
        tests.append("orientation = 'patient'")
    return tests, values, problems


async def _facet(datasette: Datasette, column: str, shown: str, values: Row) -> list[tuple[str, int]]:
    """The commonest normalised names. A trial may have several conditions."""
    several = column == "conditions"
    limit = "" if several else f"ORDER BY 2 DESC, 1 LIMIT {_FACET_SIZE}"
    counts: Counter[str] = Counter()
    # The + stops SQLite from grouping by another index, which would make it read every row of the table.
    for row in await fetch(datasette, f"SELECT +{column} AS name, count(*) AS n {shown} GROUP BY 1 {limit}", values):
        for name in filter(None, (row["name"] or "").split("; ") if several else [row["name"]]):
            counts[name] += row["n"]
    return counts.most_common(_FACET_SIZE)
